"""Making and reshaping arrays, and numbering their cells."""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError
from rformula.base.limits import checked_size
from rformula.base.numbers import NA
from rformula.evaluation.builtins.indexing import part
from rformula.evaluation.builtins.kinds import as_vector
from rformula.evaluation.builtins.labelling import with_dimnames
from rformula.evaluation.builtins.matrices import as_matrix
from rformula.evaluation.builtins.operands import recycled
from rformula.evaluation.builtins.shapes import shape_of
from rformula.evaluation.builtins.sides import as_one_way, axes_of, shaped, sides_of
from rformula.evaluation.matching import EMPTY
from rformula.numerics.random.continuous import runif
from rformula.scripts.registry import command
from rformula.values.coercion import as_factor
from rformula.values.vectors import Frame, Value, Vector, integers, logicals, matrix

_TIE_TOLERANCE = 1e-5  # of the largest entry of a row, in `max.col`


@command
def array(data: Vector | None = None, dim: Vector | None = None, dimnames: Vector | None = None) -> Vector:
    cells = logicals(NA) if data is None else as_vector(data)
    shape = (len(cells),) if dim is None else tuple(dim.data.astype(int).tolist())
    if not shape:
        raise RFormulaError("'dim' cannot be of length 0")
    if min(shape) < 0:
        raise RFormulaError("negative length vectors are not allowed")
    checked_size(prod(shape))
    return with_dimnames(Vector(cells.kind, recycled(cells.data, prod(shape)), {"dim": shape}), dimnames)


command("as.array")(as_one_way)


@command
def aperm(a: Vector, perm: Vector | None = None) -> Vector:
    if not a.dim:
        raise RFormulaError("invalid first argument, must be an array")
    titles, axes = a.attributes.get("dimnames_names", ()), list(range(len(a.dim)))[::-1]
    if perm is not None and perm.kind == "character":
        axes = [titles.index(title) if title in titles else -1 for title in perm.data]
    elif perm is not None:
        axes = (perm.data.astype(int) - 1).tolist()
    if len(axes) != len(a.dim):
        raise RFormulaError("'perm' is of wrong length")
    if sorted(axes) != list(range(len(a.dim))):
        raise RFormulaError("invalid 'perm' argument")
    sides = sides_of(a)
    turned = shaped(Vector(a.kind, a.array.transpose(axes).ravel(order="F")), [sides[axis] for axis in axes])
    return turned.with_attributes({"class": a.classes}) if "table" in a.classes else turned


@command
def drop(x: Value) -> Value:
    shape = getattr(x, "dim", None) or ()
    return part(x, *[EMPTY] * len(shape)) if len(shape) > 1 and 1 in shape else x


def _coordinates(x: Value, function: str) -> np.ndarray:
    if len(shape := shape_of(x) or ()) != 2:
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
    slack = _TIE_TOLERANCE * np.abs(row[np.isfinite(row)]).max(initial=0)
    top, best, ties = row[0], 0, 1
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
def embed(x: Vector, dimension: int = 1) -> Vector:
    """The series beside its lags."""
    x = as_matrix(x)
    if not 1 <= dimension <= x.row_count:
        raise RFormulaError("wrong embedding dimension")
    lagged = [x.array[dimension - 1 - lag : x.row_count - lag] for lag in range(dimension)]
    return matrix(np.hstack(lagged), kind=x.kind)
