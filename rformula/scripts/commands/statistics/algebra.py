"""Matrix algebra: products, inverses, determinants and norms."""

from __future__ import annotations

from sys import float_info

import numpy as np
from scipy import linalg

from rformula.base.errors import RFormulaError, choose, warn
from rformula.base.numbers import NA, Floats
from rformula.evaluation.builtins.arithmetic import matrix_product
from rformula.evaluation.builtins.matrices import as_matrix, t
from rformula.scripts.registry import command
from rformula.values.labels import Labels, take_labels
from rformula.values.vectors import Frame, Vector, doubles, integers, logicals, matrix, r_list


def numeric_matrix(x: Vector, argument: str = "x") -> Vector:
    x = as_matrix(x)
    if not x.holds_numbers:
        raise RFormulaError(f"'{argument}' must be a numeric matrix")
    return x


def finite_cells(x: Vector) -> Floats:
    cells = numeric_matrix(x).array
    if not np.isfinite(cells).all():
        raise RFormulaError("infinite or missing values in 'x'")
    if not cells.size:
        raise RFormulaError("a dimension is zero")
    return cells


def _square(x: Vector, argument: str) -> Floats:
    cells = numeric_matrix(x, argument).array
    if len(cells) != cells.shape[1]:
        raise RFormulaError(f"'{argument}' ({len(cells)} x {cells.shape[1]}) must be square")
    return cells


def _operand(x: Vector) -> Vector:
    if isinstance(x, Frame):
        raise RFormulaError("requires numeric/complex matrix/vector arguments")
    return x


@command
def crossprod(x: Vector, y: Vector | None = None) -> Vector:
    left = numeric_matrix(_operand(x))
    if y is None:
        return matrix(left.array.T @ left.array, left.dimnames(1), left.dimnames(1))
    return matrix_product(t(left), _operand(y))


@command
def tcrossprod(x: Vector, y: Vector | None = None) -> Vector:
    left = numeric_matrix(_operand(x))
    if y is None:
        return matrix(left.array @ left.array.T, x.dim and left.row_labels, x.dim and left.row_labels)
    return matrix_product(
        x if y.dim else left.with_attributes({} if x.dim else {"dimnames": None}),
        t(y) if y.dim or not x.dim else y,
    )


def solved(a: Floats, b: Floats, tol: float = float_info.epsilon) -> Floats:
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
    cells = _square(a, "a")
    if not len(cells):
        raise RFormulaError("'a' is 0-diml")
    if b is None:
        return matrix(solved(cells, np.eye(len(cells)), tol), a.dimnames(1), a.dimnames(0))
    right = numeric_matrix(b, "b")
    if right.row_count != len(cells):
        rows, columns = right.array.shape
        raise RFormulaError(
            f"'b' ({rows} x {columns}) must be compatible with 'a' ({len(cells)} x {len(cells)})"
        )
    return like(b, solved(cells, right.array, tol), a.dimnames(1))


def like(model: Vector, columns: Floats, rows: Labels | None = None) -> Vector:
    """A result for each column of `model`: a vector where the model is one."""
    if isinstance(model, Frame) or len(model.dim or ()) == 2:
        return matrix(columns, rows, as_matrix(model).dimnames(1))
    return doubles(columns, rows)


def _log_determinant(x: Vector) -> tuple[float, float]:
    if not x.dim or len(x.dim) != 2 or x.dim[0] != x.dim[1]:
        raise RFormulaError("'x' must be a square matrix")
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


def _pivoted_cholesky(x: Vector, tol: float) -> Vector:
    triangle, order, rank, deficient = linalg.lapack.dpstrf(np.triu(x.array), tol)
    if deficient:
        warn("the matrix is either rank-deficient or not positive definite")
    names = x.dimnames(1) and take_labels(x.dimnames(1) or (), order - 1)
    factor = matrix(triangle, x.row_labels, names)
    return factor.with_attributes({"pivot": integers(order), "rank": integers(rank)})


@command
def chol(x: Vector, pivot: bool = False, *, tol: float = -1) -> Vector:
    x = numeric_matrix(x, "a")
    if x.row_count != x.array.shape[1]:
        raise RFormulaError("'a' must be a square matrix")
    if pivot:
        return _pivoted_cholesky(x, tol)
    triangle, order = linalg.lapack.dpotrf(x.array)
    if order > 0:
        raise RFormulaError(f"the leading minor of order {order} is not positive")
    return matrix(triangle).with_attributes(x.shape_attributes())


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
    orders = {"O": 1, "1": 1, "I": np.inf, "F": "fro", "E": "fro", "2": 2, "M": None}
    order = orders[choose(type[:1].upper(), list(orders), "type")]
    if not x.dim and order != 2:
        raise RFormulaError("'A' must be a numeric matrix")
    cells = numeric_matrix(x, "A").array
    if np.isnan(cells).any():
        return doubles(NA)
    return doubles(np.abs(cells).max() if order is None else np.linalg.norm(cells, order))  # type: ignore[call-overload]


@command
def rcond(x: Vector) -> Vector:
    cells = _square(x, "x")
    factors, _, zero = linalg.lapack.dgetrf(cells)
    return doubles(0 if zero else linalg.lapack.dgecon(factors, np.linalg.norm(cells, 1))[0])


@command
def toeplitz(x: Vector) -> Vector:
    return matrix(linalg.toeplitz(x.data), kind=x.kind)


@command
def mahalanobis(x: Vector, center: Vector, cov: Vector, inverted: bool = False) -> Vector:
    rows = numeric_matrix(x) if x.dim or isinstance(x, Frame) else matrix(x.data[None, :])
    precision = numeric_matrix(cov) if inverted else solve(cov)
    if len(center) not in (1, rows.array.shape[1]) or precision.row_count != rows.array.shape[1]:
        raise RFormulaError("non-conformable arguments")
    centred = rows.array - center.data
    return doubles((centred @ precision.array * centred).sum(axis=1, dtype=np.longdouble), rows.row_labels)


@command
def ginv(X: Vector, tol: float = float_info.epsilon**0.5) -> Vector:
    u, d, vt = linalg.svd(finite_cells(X), full_matrices=False)
    kept = d > max(tol * d[0], 0)
    return matrix(vt[kept].T @ (1 / d[kept, None] * u[:, kept].T))


@command
def cov2cor(V: Vector) -> Vector:
    if not V.dim or len(V.dim) != 2 or V.dim[0] != V.dim[1] or not V.holds_numbers:
        raise RFormulaError("'V' is not a square numeric matrix")
    scales = np.sqrt(1 / V.array.diagonal())
    correlations = scales[:, None] * V.array * scales
    np.fill_diagonal(correlations, 1)
    return matrix(correlations).with_attributes(V.shape_attributes())
