"""Values as the code that would make them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import singledispatch

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.limits import MAX_LEVELS, checked_size
from rformula.base.numbers import is_true_nan
from rformula.syntax.tree import Argument, Call, Constant, Data, Node, Symbol, call
from rformula.values.labels import NA_NAME, counts_rows, is_automatic, label_texts
from rformula.values.vectors import Factor, Frame, Value, Vector, integers, r_list, texts


@singledispatch
def tree_of(value: Value) -> Node:
    """Code that makes the value, as `deparse` writes it. Functions register their own."""
    if value is None:
        return Constant(None, "NULL")
    if isinstance(tree := getattr(value, "tree", None), Node):
        return tree
    if not isinstance(value, Vector):
        raise RFormulaError(f"cannot write an object of type '{getattr(value, 'r_type', 'list')}' as code")
    if "POSIXlt" in value.classes:
        raise RFormulaError("cannot write a POSIXlt time as code", hint="Convert it with as.POSIXct().")
    attributes = _attributes(value)
    names = None if "names" in attributes else value.names
    if value.kind == "list":
        bare: Node = Data(Symbol("list"), _arguments(names, map(tree_of, value.data)))
    else:
        bare = _elements(value, names)
    if not attributes:
        return bare
    settings = _arguments(attributes, map(tree_of, attributes.values()))
    return Data(Symbol("structure"), (Argument(None, bare), *settings))


def outline_of(value: Value) -> Node:
    """`tree_of` with no attributes but names, as `as.character` writes the items of a list."""
    if not isinstance(value, Vector):
        return tree_of(value)
    if value.kind == "list":
        return Call(Symbol("list"), _arguments(value.names, map(outline_of, value.data)))
    return _elements(value, value.names)


def _arguments(names: Iterable[str] | None, nodes: Iterable[Node]) -> tuple[Argument, ...]:
    labels = iter(names or ())
    return tuple(Argument(next(labels, None) or None, node) for node in nodes)


def _labels(labels: Sequence[str] | None) -> Vector | None:
    return None if labels is None else texts(None if label == NA_NAME else label for label in labels)


def _attributes(x: Vector) -> dict[str, Value]:
    found: dict[str, Value] = {}
    if x.names is not None and (NA_NAME in x.names or not any(x.names) or _is_range(x)):  # not as tags
        found["names"] = _labels(x.names)
    if x.dim:
        found["dim"] = integers(x.dim)
    if "dimnames" in x.attributes:
        sides = (_labels(x.dimnames(axis)) for axis in range(len(x.dim or ())))
        found["dimnames"] = r_list(sides, x.attributes.get("dimnames_names"))
    if isinstance(x, Factor):
        found["levels"] = texts(x.level_texts)
    others = {name: value for name, value in x.other_attributes().items() if not isinstance(value, tuple)}
    others.pop("dimnames_names", None)
    classes = {"class": texts(x.classes)} if x.classes else {}
    found |= classes | others if {"POSIXt", "difftime"} & {*x.classes} else others | classes
    if isinstance(x, Frame):  # whose attributes come in another order once rows have been chosen
        found["row.names"] = _row_names(x)
        if x.was_subsetted:
            found["class"] = found.pop("class")
    return found


def _row_names(frame: Frame) -> Vector:
    if is_automatic(frame.index) and frame.row_count > (0 if frame.given_row_names is None else 2):
        return integers([np.nan, frame.row_count * (-1 if frame.given_row_names is None else 1)])
    return integers(frame.index + 1) if counts_rows(frame.index) else texts(label_texts(frame.index))


def _is_range(x: Vector) -> bool:
    return x.kind == "integer" and set(np.diff(x.data).tolist()) in ({1}, {-1})


def _elements(x: Vector, names: Sequence[str] | None) -> Node:
    assert x.kind != "list"
    if not len(x):
        return call("numeric" if x.kind == "double" else x.kind, Constant(0.0, "double"))
    if _is_range(x):
        return call(":", *(Constant(float(x.data[end]), "double") for end in (0, -1)))
    checked_size(len(x), MAX_LEVELS, "elements of code")
    missing = x.missing() & ~is_true_nan(np.ascontiguousarray(x.data)) if x.kind == "double" else x.missing()
    gap = Constant(None, x.kind if missing.all() else "logical")
    nodes = [gap if absent else Constant(item, x.kind) for item, absent in zip(x.data.tolist(), missing)]
    return nodes[0] if len(x) == 1 and not names else Data(Symbol("c"), _arguments(names, nodes))
