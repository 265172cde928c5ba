"""Orthogonal polynomials, by the three-term recurrence of Kennedy and Gentle (1980, pp. 343-4)."""

from __future__ import annotations

from math import comb
from typing import NamedTuple

import numpy as np

from rformula.base.errors import RFormulaError, invalid_argument
from rformula.base.limits import MAX_BASIS_COLUMNS, checked_size
from rformula.base.numbers import Floats
from rformula.evaluation.builtins.operands import element_labels
from rformula.evaluation.builtins.summaries import average
from rformula.evaluation.functions import builtin
from rformula.numerics import elementary
from rformula.numerics.householder import decompose
from rformula.values.coercion import as_numbers
from rformula.values.vectors import Vector, doubles, integers, is_matrix, matrix, r_list

_RANK_TOLERANCE = 1e-7
# Up to these sizes the columns have R's last bits. Beyond them the recurrence is quicker, and loses less.
_SHORT, _LOW_DEGREE = 2048, 10
_TOO_HIGH = "'degree' must be less than number of unique points"


class Recurrence(NamedTuple):
    """R's `coefs`: p[k+1] = (x - alpha[k]) p[k] - norm2[k+1] / norm2[k] p[k-1], and norm2[k+1] = |p[k]|^2."""

    alpha: Floats
    norm2: Floats


def _fit_recurrence(x: Floats, degree: int) -> Recurrence:
    """The recurrence of the polynomials that are orthogonal over these points."""
    if not np.isfinite(x).all():
        raise RFormulaError("NA/NaN/Inf in foreign function call (arg 1)")
    # The first few points nearly always settle it.
    if len(set(x[: 50 * degree].tolist())) <= degree and len(np.unique(x)) <= degree:
        raise RFormulaError(_TOO_HIGH)
    centre = x.mean()
    x = x - centre
    alpha, norm2 = np.zeros(degree), np.ones(degree + 2)
    norm2[1] = len(x)
    previous, current, power, lost = np.zeros(1), np.ones(1), np.ones(1), 0
    for k in range(degree):
        alpha[k] = (x * current) @ current / norm2[k + 1] if k else x.mean()
        previous, current = current, (x - alpha[k]) * current - norm2[k + 1] / norm2[k] * previous
        norm2[k + 2] = current @ current
        # R gives up once two of the powers are, by its rank rule, combinations of the lower ones.
        power = power * x
        lost += not norm2[k + 2] >= _RANK_TOLERANCE**2 * (power @ power)
        if lost > 1:
            raise RFormulaError(_TOO_HIGH, hint=f"These points carry a degree of at most {k - 1}.")
    return Recurrence(alpha + centre, norm2)


def _orthogonal_columns(x: Floats, recurrence: Recurrence, degree: int) -> Floats:
    """The polynomials of degrees 1 to `degree` at any points."""
    alpha, norm2 = recurrence
    columns = np.empty((len(x), degree), order="F")
    for k in range(degree):
        np.subtract(x, alpha[k], out=columns[:, k])
        if k:
            columns[:, k] *= columns[:, k - 1]
            columns[:, k] -= norm2[k + 1] / norm2[k] * (columns[:, k - 2] if k > 1 else 1)
    columns /= np.sqrt(norm2[2 : degree + 2])
    return columns


def orthogonal_powers(x: Floats, degree: int) -> Floats:
    """The same columns at the points themselves, by reflections. Their rounding errors are R's."""
    centred = x - average(x)
    powers = np.column_stack([elementary.power(centred, k) for k in range(degree + 1)])
    factors = decompose(powers, _RANK_TOLERANCE)
    columns = factors.rotated(np.eye(len(x), degree + 1) * factors.compact.diagonal())[:, 1:]
    return columns / np.sqrt(np.square(columns).sum(0, np.longdouble).astype(float))


def _given_recurrence(coefs: Vector, degree: int) -> Recurrence:
    parts = dict(zip(getattr(coefs, "names", None) or (), getattr(coefs, "data", ())))
    sizes = {"alpha": degree, "norm2": degree + 2}
    if not all(isinstance(parts.get(name), Vector) and len(parts[name]) >= n for name, n in sizes.items()):
        raise RFormulaError("invalid 'coefs' argument", hint='It must be the "coefs" of an earlier poly().')
    return Recurrence(as_numbers(parts["alpha"]), as_numbers(parts["norm2"]))


def _columns(x: Vector, degree: int, coefs: Vector | None, raw: bool) -> tuple[Floats, Vector | None]:
    """The columns for one variable, with the `coefs` that give them."""
    if x.kind in ("character", "list"):
        raise RFormulaError("non-numeric argument to binary operator")
    if raw:
        return (x.data ** np.arange(1.0, degree + 1)[:, None]).T, None
    if coefs is None:
        if x.missing().any():
            hint = "Drop those rows from the data first, or use raw = TRUE."
            raise RFormulaError("missing values are not allowed in 'poly'", hint=hint)
        coefs = r_list(map(doubles, _fit_recurrence(x.data, degree)), Recurrence._fields)
        if len(x) <= _SHORT and degree <= _LOW_DEGREE:
            return orthogonal_powers(x.data, degree), coefs
    return _orthogonal_columns(x.data, _given_recurrence(coefs, degree), degree), coefs


def _check_size(rows: int, variables: int, degree: int) -> None:
    if degree < 1:
        raise RFormulaError("'degree' must be at least 1")
    checked_size(degree, MAX_BASIS_COLUMNS, "columns")
    checked_size(rows * checked_size(comb(variables + degree, degree) - 1, MAX_BASIS_COLUMNS, "columns"))


def _marked(basis: Vector, degrees: Vector, coefs: Vector | None) -> Vector:
    return basis.with_attributes({"coefs": coefs, "degree": degrees, "class": ("poly", "matrix")})


@builtin
def poly(
    x: Vector,
    *others: Vector,
    degree: int | None = None,
    coefs: Vector | None = None,
    raw: bool = False,
    simple: bool = False,
) -> Vector:
    # A lone number is the degree, unless it is the second variable of a single new row.
    if len(others) == 1 and len(others[0]) == 1 and (degree is None or len(x) > 1):
        if not np.isfinite(number := as_numbers(others[0])[0]):
            raise invalid_argument("degree", "one number")
        degree, others = int(number), ()
    degree = 1 if degree is None else degree
    if is_matrix(x) and (others or x.array.shape[1] > 1):
        return polym(*(Vector(x.kind, c) for c in x.array.T), *others, degree=degree, coefs=coefs, raw=raw)
    if others:
        return polym(x, *others, degree=degree, coefs=coefs, raw=raw)
    if not raw and coefs is None and degree >= max(len(x), 1) and not x.missing().any():
        raise RFormulaError(_TOO_HIGH)
    _check_size(len(x), 1, degree)
    labels = element_labels(x) if raw or coefs is None else None
    values, coefs = _columns(x, degree, coefs, raw)
    degrees = range(1, degree + 1)
    basis = matrix(values, labels, list(map(str, degrees)))
    return basis if simple else _marked(basis, integers(degrees), coefs)


def _exponents(variables: int, degree: int) -> list[tuple[int, ...]]:
    """Every way to share at most `degree` among the variables, with the first varying fastest."""
    shares: list[tuple[int, ...]] = [()]
    for _ in range(variables):
        shares = [(*low, k) for k in range(degree + 1) for low in shares if sum(low) + k <= degree]
    return shares[1:]


@builtin
def polym(*variables: Vector, degree: int = 1, coefs: Vector | None = None, raw: bool = False) -> Vector:
    if not variables:
        raise RFormulaError("must supply one or more vectors")
    if len(set(map(len, variables))) > 1:
        raise RFormulaError("arguments must have the same length")
    if coefs is not None and (coefs.kind != "list" or len(coefs) != len(variables)):
        raise RFormulaError("wrong number of columns in new data")
    _check_size(len(variables[0]), len(variables), degree)
    given = [None] * len(variables) if coefs is None else coefs.data
    singles = [_columns(x, degree, own, raw) for x, own in zip(variables, given)]
    exponents = _exponents(len(variables), degree)
    values = np.ones((len(variables[0]), len(exponents)), order="F")
    for column, powers in zip(values.T, exponents):
        for (single, _), power in zip(singles, powers):
            if power:
                column *= single[:, power - 1]
    labels = element_labels(variables[0]) if raw or coefs is None else None
    basis = matrix(values, labels, [".".join(map(str, powers)) for powers in exponents])
    degrees = doubles([sum(powers) for powers in exponents])
    basis = basis.with_attributes({"degree": degrees})  # which here comes before the `coefs`
    return _marked(basis, degrees, None if raw else r_list(own for _, own in singles))
