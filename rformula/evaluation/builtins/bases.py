"""Bases that depend on the data they were made from, and how to make them again on new data."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.evaluation.builtins.matrices import as_matrix
from rformula.evaluation.functions import builtin
from rformula.values.clocks import as_fields
from rformula.values.coercion import as_numbers
from rformula.values.vectors import Value, Vector, doubles

_SPLINE_STATE = {"knots": "knots", "Boundary_knots": "Boundary.knots", "intercept": "intercept"}
# For each function, the attribute of its result that fixes each argument.
_STATE = {
    "scale": {"center": "scaled:center", "scale": "scaled:scale"},
    "poly": {"coefs": "coefs"},
    "ns": _SPLINE_STATE,
    "bs": _SPLINE_STATE | {"degree": "degree"},
}


def replay_arguments(function_name: str | None, result: Value) -> dict[str, Value]:
    """R's `makepredictcall`: the arguments with which the same call gives this basis on other data.

    >>> state = replay_arguments("scale", scale(doubles([1, 2, 3])))
    >>> {name: value.data.tolist() for name, value in state.items()}
    {'center': [2.0], 'scale': [1.0]}
    """
    attributes = result.attributes if isinstance(result, Vector) else {}
    sources = _STATE.get(function_name or "", {})
    return {argument: attributes[source] for argument, source in sources.items() if source in attributes}


def _column_totals(values: Floats) -> tuple[Floats, Floats]:
    """The sum and the number of the values that are present in each column."""
    missing = np.isnan(values)
    if not missing.any():
        return values.sum(0, np.longdouble), np.full(values.shape[1], float(len(values)))
    return np.where(missing, 0, values).sum(0, np.longdouble), len(values) - missing.sum(0)


def _column_centres(values: Floats) -> Floats:
    totals, counts = _column_totals(values)
    return (totals / counts).astype(float)


def _column_spreads(values: Floats) -> Floats:
    """The root mean square of each column, on n - 1: its standard deviation once it is centred."""
    totals, counts = _column_totals(values * values)
    return np.sqrt(totals.astype(float) / np.maximum(counts - 1, 1))


def _per_column(
    name: str, given: Vector | None, x: Vector, values: Floats, measure: Callable[[Floats], Floats]
) -> Vector | None:
    """An argument of `scale` as a number for each column: measured if TRUE, and None if FALSE."""
    if given is None or (given.kind == "logical" and len(given) == 1):
        if given is not None and given.missing()[0]:
            raise RFormulaError("missing value where TRUE/FALSE needed")
        return doubles(measure(values), x.dimnames(1)) if given is None or given.data[0] else None
    if len(given) != values.shape[1]:
        raise RFormulaError(f"length of '{name}' must equal the number of columns of 'x'")
    return given


@builtin
def scale(x: Value, center: Vector | None = None, scale: Vector | None = None) -> Vector:
    x = as_matrix(as_fields(x))
    if not x.holds_numbers:
        raise RFormulaError("'x' must be numeric or complex")
    values = x.array
    if centres := _per_column("center", center, x, values, _column_centres):
        values = values - as_numbers(centres)
    if spreads := _per_column("scale", scale, x, values, _column_spreads):
        values = values / as_numbers(spreads)
    result = Vector("double", values.ravel(order="F"), x.attributes)
    return result.with_attributes({"scaled:center": centres, "scaled:scale": spreads})
