"""Decompositions of a matrix: eigenvalues, singular values, Cholesky's and QR."""

from __future__ import annotations

from sys import float_info

import numpy as np
from scipy import linalg

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.numbers import Floats
from rformula.models.fits import Fit
from rformula.numerics.conditioning import condition_estimate
from rformula.numerics.householder import Householder, decompose
from rformula.numerics.least_squares import RANK_TOLERANCE
from rformula.scripts.commands.statistics.arguments import finite_cells, numeric_matrix, shaped_like
from rformula.scripts.records import field, record
from rformula.scripts.registry import command, method
from rformula.values import results
from rformula.values.from_python import as_vector
from rformula.values.labels import take_labels
from rformula.values.vectors import Value, Vector, doubles, integers, is_matrix, matrix

_ASYMMETRY = 100 * float_info.epsilon


def _is_symmetric(cells: Floats, tol: float = _ASYMMETRY) -> bool:
    """As `all.equal` judges: by the cells that differ, and relative to their size unless they are tiny."""
    if len(cells) != cells.shape[1] or (np.isnan(cells) != np.isnan(cells.T)).any():
        return False
    if not (differing := (cells != cells.T) & ~np.isnan(cells)).any():
        return True
    size = np.abs(cells[differing]).mean()
    return bool(np.abs(cells - cells.T)[differing].mean() <= tol * (size if size > tol else 1))


@command
def isSymmetric(object: Vector, tol: float = _ASYMMETRY, *, check_attributes: bool = True) -> bool:
    if not is_matrix(object):
        return False
    rows, columns = (list(object.dimnames(axis) or ()) for axis in (0, 1))
    return (rows == columns or not check_attributes) and _is_symmetric(numeric_matrix(object).array, tol)


def symmetric_eigen(cells: Floats) -> tuple[Floats, Floats]:
    # The signs of the vectors depend on the driver, and this one is R's.
    values, vectors = linalg.eigh(cells, lower=True, driver="evr")
    return values[::-1], vectors[:, ::-1]


def _general_eigen(cells: Floats) -> tuple[Floats, Floats]:
    values, vectors = linalg.eig(cells)
    if (np.abs(values.imag) > 10 * float_info.epsilon * np.abs(values.real)).any():
        raise Unsupported("complex numbers are not supported", hint="This matrix has complex eigenvalues.")
    order = np.argsort(-np.abs(values), kind="stable")
    return values.real[order], vectors.real[:, order]


@command
def eigen(x: Vector, symmetric: bool | None = None, only_values: bool = False) -> Vector:
    cells = finite_cells(x)
    if len(cells) != cells.shape[1]:
        raise RFormulaError("non-square matrix in 'eigen'")
    symmetric = _is_symmetric(cells) if symmetric is None else symmetric
    values, vectors = (symmetric_eigen if symmetric else _general_eigen)(cells)
    if only_values:
        return record(values=doubles(values), vectors=None)
    return record("eigen", values=doubles(values), vectors=matrix(vectors))


@command
def svd(x: Vector, nu: int | None = None, nv: int | None = None) -> Vector:
    cells = finite_cells(x)
    least = min(cells.shape)
    nu, nv = (least if count is None else count for count in (nu, nv))
    u, d, vt = linalg.svd(cells, full_matrices=max(nu, nv) > least)
    sides = {"u": u[:, :nu], "v": vt[:nv].T}
    return record(d=doubles(d), **{name: matrix(side) for name, side in sides.items() if side.size})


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
    if not len(x):
        raise RFormulaError("'a' must have dims > 0")
    if pivot:
        return _pivoted_cholesky(x, tol)
    triangle, order = linalg.lapack.dpotrf(x.array)
    if order > 0:
        raise RFormulaError(f"the leading minor of order {order} is not positive")
    return matrix(triangle).with_attributes(x.shape_attributes())


def _qr_fields(factors: Householder, x: Vector) -> dict[str, Vector]:
    names = x.dimnames(1) and take_labels(x.dimnames(1) or (), factors.pivot)
    return {
        "qr": matrix(factors.compact, x.row_labels, names).with_attributes(x.other_attributes()),
        "rank": integers(factors.rank),
        "qraux": doubles(factors.leading),
        "pivot": integers(factors.pivot + 1),
    }


def qr_record(factors: Householder, x: Vector, tol: float) -> Vector:
    """The `qr` of a fit, which notes its tolerance too."""
    parts = _qr_fields(factors, x)
    rank = parts.pop("rank")
    return record("qr", **parts, tol=tol, rank=rank)


def decomposed(x: Vector, tol: float = RANK_TOLERANCE) -> Householder:
    if not np.isfinite(x.data).all():
        raise RFormulaError("NA/NaN/Inf in foreign function call (arg 1)")
    return decompose(x.array, tol)


@command
def qr(x: Value, tol: float = RANK_TOLERANCE) -> Vector:
    if isinstance(x, Fit):
        return results.field(x, "qr")
    x = numeric_matrix(as_vector(x, "x"))
    return record("qr", **_qr_fields(decomposed(x, tol), x))


def householder_of(qr: Vector, y: Vector | None = None) -> Householder:
    if "qr" not in qr.classes:
        raise RFormulaError("argument is not a QR decomposition")
    compact, leading, pivot, rank = (field(qr, name).array for name in ("qr", "qraux", "pivot", "rank"))
    if y is not None and y.row_count != len(compact):
        raise RFormulaError("'qr' and 'y' must have the same number of rows")
    return Householder(compact, leading, pivot.astype(np.intp) - 1, int(rank[0]))


@command
def qr_Q(qr: Vector, complete: bool = False) -> Vector:
    factors = householder_of(qr)
    rows, columns = factors.compact.shape
    return matrix(factors.rotated(np.eye(rows, rows if complete else min(rows, columns))))


@command
def qr_R(qr: Vector, complete: bool = False) -> Vector:
    triangle = np.triu(householder_of(qr).compact)
    whole = matrix(triangle).with_attributes(field(qr, "qr").shape_attributes())
    return whole if complete else whole.take_rows(np.arange(min(triangle.shape)))


@command
def qr_X(qr: Vector) -> Vector:
    factors, triangle = householder_of(qr), qr_R(qr, complete=True)
    unpivoted, names = np.argsort(factors.pivot), triangle.dimnames(1)
    return matrix(
        factors.rotated(triangle.array)[:, unpivoted],
        triangle.row_labels,
        names and take_labels(names, unpivoted),
    )


@command
def qr_coef(qr: Vector, y: Vector) -> Vector:
    factors, names = householder_of(qr, y), field(qr, "qr").dimnames(1)
    labels = names and take_labels(names, np.argsort(factors.pivot))
    return shaped_like(y, factors.coefficients(numeric_matrix(y, "y").array), labels)


@command
@method("solve", "qr")
def qr_solve(a: Vector, b: Vector | None = None, tol: float = RANK_TOLERANCE) -> Vector:
    a = a if "qr" in a.classes else qr(a, tol)
    factors = householder_of(a)
    rows, columns = factors.compact.shape
    if factors.rank != min(rows, columns):
        raise RFormulaError("singular matrix 'a' in solve")
    if b is None and rows != columns:
        raise RFormulaError("only square matrices can be inverted")
    found = qr_coef(a, matrix(np.eye(rows), None, field(a, "qr").row_labels) if b is None else b)
    return Vector("double", np.nan_to_num(found.data), found.attributes)


@command
def qr_qy(qr: Vector, y: Vector) -> Vector:
    return shaped_like(y, householder_of(qr, y).rotated(numeric_matrix(y, "y").array), y.row_labels)


@command
def qr_qty(qr: Vector, y: Vector) -> Vector:
    return shaped_like(
        y, householder_of(qr, y).rotated(numeric_matrix(y, "y").array, transposed=True), y.row_labels
    )


@command
def qr_fitted(qr: Vector, y: Vector) -> Vector:
    return shaped_like(y, householder_of(qr, y).projected(numeric_matrix(y, "y").array), y.row_labels)


@command
def qr_resid(qr: Vector, y: Vector) -> Vector:
    return shaped_like(
        y, householder_of(qr, y).projected(numeric_matrix(y, "y").array, residual=True), y.row_labels
    )


@command
def kappa(z: Value, exact: bool = False) -> Vector:
    if isinstance(z, Fit):
        z = qr(z)
    is_decomposed = "qr" in getattr(z, "classes", ())
    cells = finite_cells(qr_R(z) if is_decomposed else as_vector(z, "z"))
    if exact:
        values = linalg.svdvals(cells)
        return doubles(values[0] / values[-1] if values[-1] else np.inf)
    if not is_decomposed:
        cells = qr_R(qr(matrix(cells.T if len(cells) < cells.shape[1] else cells))).array
    return doubles(condition_estimate(cells[:, : len(cells)]))
