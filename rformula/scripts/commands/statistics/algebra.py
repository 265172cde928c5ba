"""Matrix algebra: products, inverses, determinants and norms."""

from __future__ import annotations

from sys import float_info
from typing import Any

import numpy as np
from scipy import linalg

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.numbers import NA, Floats
from rformula.evaluation.builtins.arithmetic import matrix_product
from rformula.evaluation.builtins.matrices import t
from rformula.scripts.commands.statistics.arguments import finite_cells, numeric_matrix, shaped_like
from rformula.scripts.registry import command
from rformula.values.vectors import Frame, Vector, doubles, integers, logicals, matrix, r_list

_NORMS: dict[str, Any] = {"O": 1, "1": 1, "I": np.inf, "F": "fro", "E": "fro", "2": 2, "M": None}


def _operand(x: Vector) -> Vector:
    if not x.holds_numbers:
        raise RFormulaError("requires numeric/complex matrix/vector arguments")
    return x


def _with_side(square: Floats, x: Vector, axis: int) -> Vector:
    """The rows and the columns both take the names and the title of one side of `x`."""
    names, titles = x.dimnames(axis), x.attributes.get("dimnames_names")
    named = matrix(square, names, names)
    return named.with_attributes({"dimnames_names": (titles[axis],) * 2}) if names and titles else named


@command
def crossprod(x: Vector, y: Vector | None = None) -> Vector:
    left = numeric_matrix(_operand(x))
    if y is None:
        return _with_side(left.array.T @ left.array, left, 1)
    return matrix_product(t(left), _operand(y))


@command
def tcrossprod(x: Vector, y: Vector | None = None) -> Vector:
    left = numeric_matrix(_operand(x))
    if y is None:
        return _with_side(left.array @ left.array.T, x, 0)
    if y.dim:
        return matrix_product(x, t(y))
    if x.dim:
        return matrix_product(left, y)
    return matrix_product(left.with_attributes({"dimnames": None}), t(y))


def _solved(a: Floats, b: Floats, tol: float) -> Floats:
    factors, _, solution, zero = linalg.lapack.dgesv(a, b)
    if zero > 0:
        raise RFormulaError(f"Lapack routine dgesv: system is exactly singular: U[{zero},{zero}] = 0")
    if tol > 0 and np.isfinite(a).all():
        reciprocal, _ = linalg.lapack.dgecon(factors, np.abs(a).sum(axis=0).max())
        if reciprocal < tol:
            raise RFormulaError(
                f"system is computationally singular: reciprocal condition number = {reciprocal:g}"
            )
    return solution


@command
def solve(a: Vector, b: Vector | None = None, tol: float = float_info.epsilon) -> Vector:
    a = numeric_matrix(a, "a")
    cells = a.array
    if len(cells) != cells.shape[1]:
        raise RFormulaError(f"'a' ({len(cells)} x {cells.shape[1]}) must be square")
    if not len(cells):
        raise RFormulaError("'a' is 0-diml")
    if b is None:
        return matrix(_solved(cells, np.eye(len(cells)), tol), a.dimnames(1), a.dimnames(0))
    right = numeric_matrix(b, "b")
    if right.row_count != len(cells):
        rows, columns = right.array.shape
        raise RFormulaError(
            f"'b' ({rows} x {columns}) must be compatible with 'a' ({len(cells)} x {len(cells)})"
        )
    return shaped_like(b, _solved(cells, right.array, tol), a.dimnames(1))


def _log_determinant(x: Vector) -> tuple[float, float]:
    """The sign, and the logarithm of the size."""
    if not x.dim or len(x.dim) != 2 or x.dim[0] != x.dim[1]:
        raise RFormulaError("'x' must be a square matrix")
    if not len(x):
        return 1, 0
    factors, pivots, zero = linalg.lapack.dgetrf(numeric_matrix(x).array)
    diagonal = factors.diagonal()
    flips = np.count_nonzero(pivots != np.arange(len(pivots))) + np.count_nonzero(diagonal < 0)
    return (1.0, -np.inf) if zero > 0 else ((-1.0) ** flips, np.log(np.abs(diagonal)).cumsum()[-1])


@command
def det(x: Vector) -> Vector:
    sign, modulus = _log_determinant(x)
    return doubles(sign * np.exp(modulus))


@command
def determinant(x: Vector, logarithm: bool = True) -> Vector:
    sign, modulus = _log_determinant(x)
    size = doubles(modulus if logarithm else np.exp(modulus)).with_attributes(
        {"logarithm": logicals(logarithm)}
    )
    return r_list([size, integers(sign)], ["modulus", "sign"]).with_attributes({"class": ("det",)})


def _leading_block(x: Vector, size: int | None, argument: str) -> Floats:
    cells = numeric_matrix(x).array
    size = cells.shape[1] if size is None else size
    if not 1 <= size <= min(cells.shape):
        raise RFormulaError(f"invalid '{argument}' argument")
    return cells[:size, :size]


@command
def chol2inv(x: Vector, size: int | None = None) -> Vector:
    inverse, zero = linalg.lapack.dpotri(_leading_block(x, size, "size"))
    if zero > 0:
        raise RFormulaError(f"element ({zero}, {zero}) is zero, so the inverse cannot be computed")
    return matrix(np.triu(inverse) + np.triu(inverse, 1).T)


@command
def backsolve(
    r: Vector, x: Vector, k: int | None = None, upper_tri: bool = True, transpose: bool = False
) -> Vector:
    triangle, right = _leading_block(r, k, "k"), numeric_matrix(x).array
    if len(right) < len(triangle):
        raise RFormulaError("invalid 'k' argument")
    if len(zeros := np.flatnonzero(triangle.diagonal() == 0)):
        raise RFormulaError(f"singular matrix in 'backsolve'. First zero in diagonal [{zeros[0] + 1}]")
    solution = linalg.blas.dtrsm(
        1.0, triangle, right[: len(triangle)], lower=not upper_tri, trans_a=transpose
    )
    return matrix(solution) if x.dim else doubles(solution)


@command
def forwardsolve(
    l_: Vector, x: Vector, k: int | None = None, upper_tri: bool = False, transpose: bool = False
) -> Vector:
    return backsolve(l_, x, k, upper_tri, transpose)


@command
def norm(x: Vector, type: str = "O") -> Vector:
    order = _NORMS[choose(type[:1].upper(), list(_NORMS), "type")]
    if not x.dim and order != 2:
        raise RFormulaError("'A' must be a numeric matrix")
    cells = numeric_matrix(x, "A").array
    if np.isnan(cells).any():
        return doubles(NA)
    return doubles(
        np.abs(cells).max(initial=0) if order is None or not len(x) else np.linalg.norm(cells, order)
    )


@command
def rcond(x: Vector) -> Vector:
    cells = numeric_matrix(x).array
    if len(cells) != cells.shape[1]:
        raise Unsupported("a matrix that is not square is not supported in rcond()")
    factors, _, zero = linalg.lapack.dgetrf(cells)
    return doubles(0 if zero else linalg.lapack.dgecon(factors, np.linalg.norm(cells, 1))[0])


@command
def toeplitz(x: Vector) -> Vector:
    return matrix(x.data[linalg.toeplitz(np.arange(len(x)))], kind=x.kind)


@command
def ginv(X: Vector, tol: float = float_info.epsilon**0.5) -> Vector:
    u, d, vt = linalg.svd(finite_cells(X), full_matrices=False)
    kept = d > max(tol * d[0], 0)
    return matrix(vt[kept].T @ (1 / d[kept, None] * u[:, kept].T))


@command
def mahalanobis(x: Vector, center: Vector, cov: Vector, inverted: bool = False) -> Vector:
    rows = numeric_matrix(x) if x.dim or isinstance(x, Frame) else matrix(x.data[None, :])
    precision = numeric_matrix(cov) if inverted else solve(cov)
    if len(center) not in (1, rows.array.shape[1]) or precision.row_count != rows.array.shape[1]:
        raise RFormulaError("non-conformable arguments")
    centred = rows.array - center.data
    return doubles((centred @ precision.array * centred).sum(axis=1, dtype=np.longdouble), rows.row_labels)


@command
def cov2cor(V: Vector) -> Vector:
    if not V.dim or len(V.dim) != 2 or V.dim[0] != V.dim[1] or not V.holds_numbers:
        raise RFormulaError("'V' is not a square numeric matrix")
    if not (V.array.diagonal() > 0).all():
        warn("diag(V) had non-positive or NA entries; the non-finite result may be dubious")
    scales = np.sqrt(1 / V.array.diagonal())
    correlations = scales[:, None] * V.array * scales
    np.fill_diagonal(correlations, 1)
    return matrix(correlations).with_attributes(V.shape_attributes())
