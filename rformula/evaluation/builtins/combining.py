"""Joining values into one vector or list."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rformula.base.limits import checked_size
from rformula.evaluation.builtins.dates import duration, in_units_of
from rformula.evaluation.builtins.factors import addNA
from rformula.evaluation.builtins.labelling import spelt_out
from rformula.evaluation.builtins.operands import bare, check_not_fields, element_labels, time_attributes
from rformula.evaluation.functions import Dot, Dots, builtin
from rformula.values.clocks import as_fields
from rformula.values.coercion import as_kind, common_kind
from rformula.values.labels import label_texts
from rformula.values.results import as_data, has_fields
from rformula.values.times import is_time, seconds_per_unit, time_class, zone_of
from rformula.values.vectors import NA_LEVEL, Factor, Kind, Value, Vector, r_list


def bare_data(x: Vector, kind: Kind) -> NDArray[Any]:
    """The data as another kind with the class ignored: a factor gives its codes, and a date its number."""
    check_not_fields(x)
    return x.data if x.kind == kind else as_kind(Vector(x.kind, x.data), kind)


def _concatenated_times(parts: Sequence[Vector]) -> Vector:
    """Durations in different units become seconds, and time stamps in different zones lose them."""
    model = parts[0]
    units = {seconds_per_unit(part) for part in parts if "difftime" in part.classes}
    if len(units) > 1 and not is_time(model):
        model = duration(np.empty(0), "secs")
    name = "X[[i]]" if "POSIXlt" in model.classes else "e"  # what R's error calls a part
    data = np.concatenate([in_units_of(model, part, name) for part in parts])
    result = Vector("double", data, time_attributes(model))
    return result.with_attributes({"tzone": None}) if len(set(map(zone_of, parts))) > 1 else result


def joined_factors(parts: Sequence[Factor], ordered: bool) -> Factor:
    """Factors that have the same levels, end to end. Where NA is a level, every missing value takes it."""
    joined = Factor(np.concatenate([part.codes for part in parts]), parts[0].levels, ordered)
    return addNA(joined) if NA_LEVEL in joined.levels else joined


def concatenated(parts: Sequence[Vector]) -> Vector:
    """R's `c` without names. Factors stay factors only among their own kind; the first part rules times."""
    checked_size(sum(map(len, parts)))
    if time_class(parts[0]):
        return _concatenated_times(parts)
    factors = [part for part in parts if isinstance(part, Factor)]
    if len(factors) == len(parts):
        levels = list(dict.fromkeys(level for part in factors for level in part.levels))
        ordered = all(part.ordered and part.levels == factors[0].levels for part in factors)
        return joined_factors([part.recoded(levels) for part in factors], ordered)
    kind = common_kind(parts)
    return Vector(kind, np.concatenate([bare_data(part, kind) for part in parts]))


def _part_names(tag: str | None, part: Vector) -> Sequence[str]:
    labels = element_labels(part)
    own = [""] * len(part) if labels is None else label_texts(labels)
    if not tag:
        return own
    if list(own) == [""]:
        return [tag]
    stem = spelt_out(tag)
    return [f"{stem}.{spelt_out(name)}" if name else f"{stem}{number}" for number, name in enumerate(own, 1)]


@builtin
def c(values: Dots, recursive: bool = False, use_names: bool = True) -> Vector | None:
    spliced = [
        item._replace(value=as_data(item.value)) if has_fields(item.value) else item for item in values
    ]
    return _joined(spliced, recursive or (bool(values) and isinstance(values[0].value, Factor)), use_names)


def _joined(values: Dots, recursive: bool, use_names: bool) -> Vector | None:
    given = [(item.name, unlist(item.value) if recursive else item.value) for item in values]
    tagged = [(tag, v if isinstance(v, Vector) else r_list([v])) for tag, v in given if v is not None]
    if not tagged:
        return None
    if given[0][1] is None or not time_class(tagged[0][1]):
        tagged = [(tag, as_fields(part)) for tag, part in tagged]
    if given[0][1] is None:  # the class of the first decides, and NULL has none
        tagged = [(tag, bare(part)) for tag, part in tagged]
    result = concatenated([part for _, part in tagged])
    if use_names and len(result) and any(tag or element_labels(part) is not None for tag, part in tagged):
        names = {"names": [name for pair in tagged for name in _part_names(*pair)]}
        if "difftime" in result.classes:  # R lists its names before its units
            return Vector(result.kind, result.data, {**names, **result.attributes})
        return result.with_attributes(names)
    return result


def _holds_only_factors(x: Value, recursive: bool) -> bool:
    if recursive and isinstance(x, Vector) and x.kind == "list":
        return all(_holds_only_factors(item, recursive) for item in x.data)
    return isinstance(x, Factor)


def _classless(item: Value) -> Value:
    item = as_fields(item)
    return bare(item) if isinstance(item, Vector) and item.classes and item.kind != "list" else item


@builtin
def unlist(x: Value, recursive: bool = True, use_names: bool = True) -> Value:
    """Factors that have only each other make a factor, which is never ordered. Other classes are lost."""
    if not isinstance(x := as_data(as_fields(x)), Vector) or x.kind != "list":
        return x
    items = x.data.tolist()
    checked_size(sum(len(item) for item in items if isinstance(item, Vector)))
    if not all(_holds_only_factors(item, recursive) for item in items):
        items = [_classless(unlist(item) if recursive else item) for item in items]
    named = [Dot(name, item, None) for name, item in zip(x.names or [""] * len(x), items)]
    result = _joined(named, recursive, use_names)
    if use_names and x.names and result and result.names is None:  # even names that are all empty
        result = result.with_attributes({"names": [""] * len(result)})
    if isinstance(result, Factor):
        return Factor(result.codes, result.levels, ordered=False, attributes=result.attributes)
    return result


@builtin
def list_(values: Dots) -> Vector:
    names = [item.name or "" for item in values]
    return r_list([item.value for item in values], names if any(names) else None)
