"""Making factors and rearranging their levels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rformula.base.errors import RFormulaError, suggestion, warn
from rformula.base.limits import MAX_LEVELS, checked_size
from rformula.base.notation import format_number
from rformula.base.numbers import Floats
from rformula.evaluation.builtins.labelling import as_labels
from rformula.evaluation.builtins.operands import first_places, names_attribute, no_method, paired, recycled
from rformula.evaluation.functions import Dots, builtin
from rformula.evaluation.matching import EMPTY
from rformula.values.coercion import as_factor, as_numbers, as_texts
from rformula.values.vectors import KINDS, NA_LEVEL, Factor, Frame, Positions, Value, Vector, integers, texts


def as_levels(x: Vector) -> list[str]:
    return [NA_LEVEL if text is None else text for text in as_texts(x)]


def level_labels(x: Factor) -> list[str]:
    return as_labels(texts(x.level_texts))


def as_codes(numbers: Floats) -> Positions:
    """R's numbers of levels, from one and with NA, as a Factor's codes."""
    return np.nan_to_num(numbers).astype(np.intp) - 1


def level_codes(factor: Factor, values: Vector) -> NDArray[np.signedinteger]:
    """The codes of values that are to go into a factor."""
    code_of = {level: code for code, level in enumerate(factor.level_texts)}
    codes = np.array([code_of.get(text, -1) for text in as_texts(values)], factor.codes.dtype)
    if ((codes < 0) & ~values.missing()).any():
        warn("invalid factor level, NA generated")
    return codes


def _with_na_level(x: Factor) -> Factor:
    levels = x.levels if NA_LEVEL in x.levels else (*x.levels, NA_LEVEL)
    codes = np.where(x.codes < 0, np.intp(levels.index(NA_LEVEL)), x.codes)
    return Factor(codes, levels, x.ordered, names_attribute(x))


def relabelled(x: Factor, labels: Sequence[str], ordered: bool) -> Factor:
    """New names for the levels. Those that get the same name merge."""
    return Factor(x.codes, labels, ordered, names_attribute(x)).recoded(list(dict.fromkeys(labels)))


def _to_match(x: Vector, levels: Vector) -> Vector:
    """The values in a form whose text can be looked up among the levels."""
    if x.kind == "list":
        return texts(as_texts(x), x.names)
    if x.holds_numbers and levels.holds_numbers and KINDS.index(x.kind) < KINDS.index(levels.kind):
        return Vector(levels.kind, x.data, x.attributes)  # as text, 100000L would not match 1e+05, nor TRUE 1
    return x


@builtin
def factor(
    x: Vector | None = None,
    levels: Vector = EMPTY,
    labels: Vector | None = None,
    exclude: Vector | None = EMPTY,
    ordered: bool | None = None,
) -> Factor:
    x = texts([]) if x is None else x
    found = as_factor(x if levels is EMPTY else _to_match(x, levels))
    if found is not x and levels is EMPTY and labels is None and exclude is EMPTY and not ordered:
        return found
    excluded = {NA_LEVEL} if exclude is EMPTY else set(as_levels(exclude or texts([])))
    if NA_LEVEL not in excluded:
        found = _with_na_level(found)
    if levels is not EMPTY:
        offered: Sequence[str] = as_levels(levels)
    else:
        offered = found.levels if found is not x and exclude is EMPTY else found.used_levels()
    kept = [level for level in offered if level not in excluded]
    if labels is None and len(set(kept)) < len(kept):
        first = first_places(kept)
        again = next(place for place, level in enumerate(kept) if first[level] < place)
        raise RFormulaError(f"factor level [{again + 1}] is duplicated")
    codes = found.codes if tuple(kept) == found.levels else found.recoded(kept).codes
    result = Factor(codes, kept, found.ordered if ordered is None else ordered, names_attribute(found))
    return result if labels is None else relabelled(result, _labels(labels, len(kept)), result.ordered)


def _labels(labels: Vector, count: int) -> list[str]:
    given = as_levels(labels)
    if len(given) == count:
        return given
    if len(given) == 1:
        return [f"{given[0]}{number}" for number in range(1, count + 1)]
    raise RFormulaError(f"invalid 'labels'; length {len(given)} should be 1 or {count}")


@builtin("ordered")
def ordered_(
    x: Vector | None = None,
    levels: Vector = EMPTY,
    labels: Vector | None = None,
    exclude: Vector | None = EMPTY,
) -> Factor:
    return factor(x, levels, labels, exclude, ordered=True)


@builtin("as.factor")
def to_factor(x: Vector) -> Factor:
    return as_factor(x)


@builtin
def as_ordered(x: Vector) -> Factor:
    return x if isinstance(x, Factor) and x.ordered else ordered_(x)


@builtin
def relevel(x: Vector, ref: Vector) -> Factor:
    if not isinstance(x, Factor):
        raise RFormulaError("'relevel' only for (unordered) factors", hint="Write relevel(factor(x), ...).")
    if x.ordered:
        raise RFormulaError("'relevel' only for unordered factors")
    if len(ref) != 1:
        raise RFormulaError("'ref' must be of length one")
    if ref.kind == "character":
        first = as_levels(ref)[0]
        if first not in x.levels:
            hint = suggestion(first, x.levels) or f"There is no level '{first}'."
            raise RFormulaError("'ref' must be an existing level", hint=hint)
    elif 1 <= (number := as_numbers(ref)[0]) <= len(x.levels):
        first = x.levels[int(number) - 1]
    else:
        hint = "A number is a position among the levels. Put a level's name in quotes."
        raise RFormulaError(f"ref = {format_number(number)} must be in 1L:{len(x.levels)}", hint=hint)
    return x.recoded([first, *(level for level in x.levels if level != first)])


def group_rows(groups: Factor) -> list[Positions]:
    """The rows of each level, in their own order."""
    sizes = np.bincount(groups.codes.astype(np.intp) + 1, minlength=len(groups.levels) + 1)
    return np.split(np.argsort(groups.codes, kind="stable"), sizes.cumsum()[:-1])[1:]


@builtin
def droplevels(x: Vector | None, exclude: Vector | None = EMPTY) -> Vector:
    if isinstance(x, Frame):
        columns = [droplevels(each, exclude) if isinstance(each, Factor) else each for each in x.data]
        return x.like(x.names, columns)
    if not isinstance(x, Factor):
        raise no_method("droplevels", x)
    return factor(x, exclude=None if exclude is EMPTY and NA_LEVEL in x.levels else exclude)


@builtin
def levels(x: Value) -> Value:
    return texts(x.level_texts) if isinstance(x, Factor) else getattr(x, "attributes", {}).get("levels")


@builtin
def nlevels(x: Value) -> Vector:
    return integers(len(x.levels) if isinstance(x, Factor) else 0)


@builtin
def addNA(x: Vector, ifany: bool = False) -> Factor:
    found = as_factor(x)
    return found if ifany and not found.missing().any() else _with_na_level(found)


def spread_over(groups: Factor, count: int) -> Factor:
    """The groups recycled over so many values, as R's `split` does."""
    if count and not len(groups):
        raise RFormulaError("group length is 0 but data length > 0")
    if count and count % len(groups):
        warn("data length is not a multiple of split variable")
    return Factor(recycled(groups.codes, count), groups.levels)


def crossed(vectors: Iterable[Vector], drop: bool, sep: str, lex_order: bool) -> Factor:
    """A level for each combination. The first factor varies fastest, or slowest in lexical order."""
    if not (factors := list(map(as_factor, vectors))):
        hint = "The list of groups is empty."
        raise RFormulaError("attempt to select less than one element in integerOneIndex", hint=hint)
    result, *others = factors
    if not drop:
        checked_size(prod(len(each.levels) for each in (result, *others)), MAX_LEVELS, "levels")
    for other in others:
        slow, fast = (result, other) if lex_order else (other, result)
        outer, inner = paired(slow.codes.astype(np.int64), fast.codes)
        codes = np.where((outer < 0) | (inner < 0), -1, outer * len(fast.levels) + inner)
        if drop:
            cells = np.sort(pd.unique(codes[codes >= 0]))
            codes = np.where(codes < 0, -1, np.searchsorted(cells, codes))
        else:
            cells = np.arange(len(slow.levels) * len(fast.levels))
        pairs = (divmod(cell, len(fast.levels)) for cell in cells.tolist())
        parts = ((slow.levels[i], fast.levels[j]) for i, j in pairs)
        labels = [sep.join(part if lex_order else part[::-1]) for part in parts]
        result = relabelled(Factor(codes, labels), labels, ordered=False)
    plain = Factor(result.codes, result.levels)
    return plain.recoded(plain.used_levels()) if drop and not others else plain


@builtin
def interaction(factors: Dots, drop: bool = False, sep: str = ".", lex_order: bool = False) -> Factor:
    vectors = [texts([]) if each.value is None else each.value for each in factors]
    if len(vectors) == 1 and getattr(vectors[0], "kind", None) == "list":
        vectors = list(vectors[0].data)
    if not vectors or not all(isinstance(each, Vector) for each in vectors):
        raise RFormulaError("No factors specified")
    return crossed(vectors, drop, sep, lex_order)


@builtin
def gl(
    n: int, k: int, length: int | None = None, labels: Vector | None = None, ordered: bool = False
) -> Factor:
    if min(n, k, length or 0) < 0:
        raise RFormulaError("invalid 'times' value")
    checked_size(n, MAX_LEVELS, "levels")
    names = [str(number + 1) for number in range(n)] if labels is None else as_levels(labels)
    if len(names) < n:
        raise RFormulaError("malformed factor", hint=f"There must be a label for each of the {n} levels.")
    size = checked_size(n * k if length is None else length)
    if size and not n * k:
        raise RFormulaError("attempt to replicate non-vector")
    return Factor(np.arange(size) // min(k, size) % n, names, ordered)
