"""Making and reshaping arrays, and taking the ends of anything."""

from __future__ import annotations

from collections.abc import Callable
from math import ceil, prod
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError, choose
from rformula.base.limits import checked_size
from rformula.base.numbers import NA
from rformula.evaluation.builtins import shapes
from rformula.evaluation.builtins.combining import c
from rformula.evaluation.builtins.indexing import extract, labels_of
from rformula.evaluation.builtins.kinds import as_vector
from rformula.evaluation.builtins.matrices import as_matrix
from rformula.evaluation.builtins.operands import recycled
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dot
from rformula.evaluation.matching import EMPTY
from rformula.numerics.random.continuous import runif
from rformula.scripts.closures import Closure
from rformula.scripts.commands.data.attributes import with_dimnames
from rformula.scripts.commands.data.margins import axes_of, sides_of
from rformula.scripts.commands.language.mapping import as_sequence, called, size_of
from rformula.scripts.commands.language.quoting import function_lines
from rformula.scripts.registry import command
from rformula.values.coercion import as_factor
from rformula.values.results import has_fields
from rformula.values.vectors import Frame, Value, Vector, doubles, integers, logicals, matrix, objects


def _part(x: Value, *indices: Value, drop: bool | None = None) -> Value:
    return extract(x, [Dot(None, index, None) for index in indices], drop)


@command
def array(data: Vector | None = None, dim: Vector | None = None, dimnames: Value = None) -> Vector:
    cells = logicals(NA) if data is None else as_vector(data)
    shape = (len(cells),) if dim is None else tuple(dim.data.astype(int).tolist())
    if not shape or min(shape) < 0:
        raise RFormulaError(
            "negative length vectors are not allowed" if shape else "'dim' cannot be of length 0"
        )
    checked_size(prod(shape))
    return with_dimnames(Vector(cells.kind, recycled(cells.data, prod(shape)), {"dim": shape}), dimnames)


@command
def as_array(x: Vector) -> Vector:
    return (
        x
        if x.dim
        else x.with_attributes({"dim": (len(x),), "dimnames": x.names and (x.names,), "names": None})
    )


@command
def aperm(a: Vector, perm: Vector | None = None) -> Vector:
    if not a.dim:
        raise RFormulaError("invalid first argument, must be an array")
    titles, axes = a.attributes.get("dimnames_names", ()), list(range(len(a.dim)))[::-1]
    if perm is not None and perm.kind == "character":
        axes = [titles.index(title) if title in titles else -1 for title in perm.data]
    elif perm is not None:
        axes = (perm.data.astype(int) - 1).tolist()
    if sorted(axes) != list(range(len(a.dim))):
        raise RFormulaError(
            "invalid 'perm' argument" if len(axes) == len(a.dim) else "'perm' is of wrong length"
        )
    keys = [key for key in ("dim", "dimnames", "dimnames_names") if key in a.attributes]
    shape = {key: tuple(a.attributes[key][axis] for axis in axes) for key in keys}
    turned = Vector(a.kind, a.array.transpose(axes).ravel(order="F"), shape)
    return turned.with_attributes({"class": a.classes}) if "table" in a.classes else turned


@command
def drop(x: Value) -> Value:
    shape = getattr(x, "dim", None) or ()
    return _part(x, *[EMPTY] * len(shape)) if len(shape) > 1 and 1 in shape else x


def _coordinates(x: Value, function: str) -> np.ndarray:
    if len(shape := shapes.shape_of(x) or ()) != 2:
        raise RFormulaError(f"a matrix-like object is required as argument to '{function}'")
    return np.indices(shape) + 1


@command
def row(x: Value) -> Vector:
    return matrix(_coordinates(x, "row")[0], kind="integer")


@command
def col(x: Value) -> Vector:
    return matrix(_coordinates(x, "col")[1], kind="integer")


def _register_numbering(name: str, axis: int) -> None:
    @command(name)
    def numbers(dim: Vector) -> Vector:
        shape = dim.data.astype(int).tolist()
        checked_size(prod(shape))
        return matrix(np.indices(shape)[axis] + 1, kind="integer")


_register_numbering(".row", 0)
_register_numbering(".col", 1)


@command
def slice_index(x: Vector, MARGIN: Vector) -> Vector:
    shape, axes = x.array.shape, axes_of(sides_of(x), MARGIN)
    places = np.ravel_multi_index(tuple(np.indices(shape)[axes]), [shape[axis] for axis in axes], order="F")
    return matrix(places + 1, kind="integer")


@command
def arrayInd(ind: Vector, _dim: Vector) -> Vector:
    shape = _dim.data.astype(int).tolist()
    places = np.unravel_index((ind.data.astype(np.intp) - 1) % prod(shape), shape, "F")
    return matrix(np.array(places).T + 1, kind="integer")


def _largest_at_random(row: np.ndarray) -> int:
    """Each value that ties with the best so far takes its place with the chance that makes all equal."""
    slack, best, ties = 1e-5 * np.abs(row[np.isfinite(row)]).max(initial=0), 0, 1
    top = row[0]
    for place, value in enumerate(row[1:].tolist(), 1):
        if value > top + slack:
            top, best, ties = value, place, 1
        elif value >= top - slack:
            ties += 1
            best = place if ties * np.ravel(runif(1))[0] < 1 else best
    return best


@command
def max_col(m: Vector, ties_method: str = "random") -> Vector:
    rules: dict[str, Callable[[np.ndarray], Any]] = {
        "random": _largest_at_random,
        "first": np.argmax,
        "last": lambda row: len(row) - 1 - row[::-1].argmax(),
    }
    largest = rules[choose(ties_method, list(rules), "ties.method")]
    return integers([NA if np.isnan(row).any() else largest(row) + 1 for row in as_matrix(m).array])


@command
def lower_tri(x: Vector, diag: bool = False) -> Vector:
    rows, columns = _coordinates(as_matrix(x), "row")
    return matrix(rows + diag > columns, kind="logical")


@command
def upper_tri(x: Vector, diag: bool = False) -> Vector:
    rows, columns = _coordinates(as_matrix(x), "row")
    return matrix(rows < columns + diag, kind="logical")


@command
def data_matrix(frame: Vector) -> Vector:
    """Factors and text become their codes."""
    if not isinstance(frame, Frame):
        return as_matrix(frame)
    columns = [as_factor(column) if column.kind == "character" else column for column in frame.data]
    numbers = [
        Vector("double" if each.kind == "double" else "integer", each.data, each.shape_attributes())
        for each in columns
    ]
    return as_matrix(frame.like(frame.names, numbers))


@command
def append(x: Value, values: Value, after: int | None = None) -> Value:
    parts = [x, values]
    if (size_of(x) if after is None else after) == 0:
        parts.reverse()  # so the class of the new values decides
    elif after is not None and x is not None:
        leading = np.arange(len(x)) < after
        parts = [_part(x, logicals(leading)), values, _part(x, logicals(~leading))]
    return c([Dot(None, part, None) for part in parts])


@command
def lengths(scope: Environment, x: Value, use_names: bool = True) -> Vector:
    x = as_sequence(x, scope)
    counts = (
        [called("length", scope, item).data[0] for item in x.data] if x.kind == "list" else np.ones(len(x))
    )
    return integers(counts).with_attributes(x.shape_attributes() if use_names else {"dim": x.dim})


@command
def anyNA(x: Vector, recursive: bool = False) -> bool:
    if x.kind == "list" and (recursive or isinstance(x, Frame)):
        return any(isinstance(item, Vector) and anyNA(item, recursive) for item in x.data)
    return bool(x.missing().any())


def _end(x: Value, n: Vector | None, is_tail: bool, keepnums: bool = False) -> Value:
    """`n` has a count for each dimension, where NA or none is all and a negative one is all but so many."""
    if isinstance(x, Closure):
        lines = function_lines(x)
        listing = matrix(objects(lines)[:, None], [str(i + 1) for i in range(len(lines))], [""], "character")
        return _end(listing, n, is_tail).with_attributes({"class": ("noquote",)})
    if not isinstance(x, Vector) and not has_fields(x):
        return x
    shape = shapes.shape_of(x) or (int(shapes.length(x).data[0]),)
    counts = [6.0] if n is None else n.data.tolist()
    if not 0 < len(counts) <= len(shape):
        raise RFormulaError(f"invalid 'n' - must have length one when dim(x) is NULL, got {len(counts)}")
    indices = [EMPTY] * len(shape)
    for axis, (count, extent) in enumerate(zip(counts, shape)):
        wanted = extent if count != count else min(count, extent) if count >= 0 else max(extent + count, 0)
        kept = ceil(wanted) if is_tail else int(wanted)
        indices[axis] = doubles(np.arange(kept) + 1 + (extent - kept) * is_tail)
    if keepnums and len(getattr(x, "dim", None) or ()) > 1:
        x = x.with_attributes(
            {"dimnames": tuple(map(_numbered, labels_of(x), range(len(shape)), shape, indices))}
        )
    return _part(x, *indices, drop=False)


def _numbered(labels: Value, axis: int, extent: int, index: Value) -> Value:
    """The end of an array shows where in the whole it lay."""
    if labels is not None or index is EMPTY:
        return labels
    numbers = range(1, extent + 1)
    if axis == 0:
        return [f"[{number},]".rjust(len(f"[{extent},]")) for number in numbers]
    return [f"[,{number}]" if axis == 1 else str(number) for number in numbers]


@command
def head(x: Value, n: Vector | None = None) -> Value:
    return _end(x, n, is_tail=False)


@command
def tail(x: Value, n: Vector | None = None, keepnums: bool = True) -> Value:
    return _end(x, n, is_tail=True, keepnums=keepnums)
