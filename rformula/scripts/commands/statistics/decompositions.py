"""Eigenvalues, singular values and QR."""

from __future__ import annotations

from sys import float_info

import numpy as np
from scipy import linalg

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.numbers import Floats
from rformula.models.fits import Fit
from rformula.numerics.householder import Householder, decompose
from rformula.numerics.random import rnorm
from rformula.printing.values import value_lines
from rformula.scripts.commands.data.records import field, printer, record, show
from rformula.scripts.commands.statistics.algebra import finite_cells, like, numeric_matrix
from rformula.scripts.registry import command, method
from rformula.values import results
from rformula.values.from_python import as_vector
from rformula.values.labels import take_labels
from rformula.values.vectors import Value, Vector, doubles, integers, matrix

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
    if len(object.dim or ()) != 2:
        return False
    rows, columns = (list(object.dimnames(axis) or ()) for axis in (0, 1))
    return (rows == columns or not check_attributes) and _is_symmetric(numeric_matrix(object).array, tol)


def _symmetric_eigen(cells: Floats) -> tuple[Floats, Floats]:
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
    values, vectors = (_symmetric_eigen if symmetric else _general_eigen)(cells)
    if only_values:
        return record(values=doubles(values), vectors=None)
    return record("eigen", values=doubles(values), vectors=matrix(vectors))


@printer("eigen")
def print_eigen(x: Vector, digits: int | None = None) -> None:
    show("eigen() decomposition", *value_lines(x.with_attributes({"class": None}), digits=digits))


@command
def svd(x: Vector, nu: int | None = None, nv: int | None = None) -> Vector:
    cells = finite_cells(x)
    least = min(cells.shape)
    nu, nv = (least if count is None else count for count in (nu, nv))
    u, d, vt = linalg.svd(cells, full_matrices=max(nu, nv) > least)
    sides = {"u": u[:, :nu], "v": vt[:nv].T}
    return record(d=doubles(d), **{name: matrix(side) for name, side in sides.items() if side.size})


@command
def mvrnorm(
    n: int = 1,
    mu: Vector | None = None,
    Sigma: Vector | None = None,
    tol: float = 1e-6,
    empirical: bool = False,
) -> Vector:
    if mu is None or Sigma is None:
        raise RFormulaError(f'argument "{"mu" if mu is None else "Sigma"}" is missing, with no default')
    covariance = numeric_matrix(Sigma, "Sigma")
    if covariance.dim != (len(mu), len(mu)):
        raise RFormulaError("incompatible arguments")
    values, vectors = _symmetric_eigen(finite_cells(covariance))
    if (values < -tol * abs(values[0])).any():
        raise RFormulaError("'Sigma' is not positive definite")
    normal = np.reshape(rnorm(n * len(mu)), (n, len(mu)), order="F")
    if empirical:
        normal = normal - normal.mean(axis=0)
        normal = normal @ linalg.svd(normal, full_matrices=False)[2].T
        normal /= normal.std(axis=0, ddof=1)
    draws = mu.data + normal @ (vectors * np.sqrt(values.clip(min=0))).T
    names = mu.names or covariance.dimnames(0)
    return doubles(draws, names) if n == 1 else matrix(draws, None, names)


def qr_fields(factors: Householder, x: Vector) -> dict[str, Vector]:
    names = x.dimnames(1) and take_labels(x.dimnames(1) or (), factors.pivot)
    return {
        "qr": matrix(factors.compact, x.row_labels, names),
        "rank": integers(factors.rank),
        "qraux": doubles(factors.leading),
        "pivot": integers(factors.pivot + 1),
    }


def decomposed(x: Vector, tol: float) -> Householder:
    if not np.isfinite(x.data).all():
        raise RFormulaError("NA/NaN/Inf in foreign function call (arg 1)")
    return decompose(x.array, tol)


@command
def qr(x: Value, tol: float = 1e-7) -> Vector:
    if isinstance(x, Fit):
        return results.field(x, "qr")
    x = numeric_matrix(as_vector(x, "x"))
    return record("qr", **qr_fields(decomposed(x, tol), x))


def _factors(qr: Vector, y: Vector | None = None) -> Householder:
    if "qr" not in qr.classes:
        raise RFormulaError("argument is not a QR decomposition")
    compact, leading, pivot, rank = (field(qr, name).array for name in ("qr", "qraux", "pivot", "rank"))
    if y is not None and y.row_count != len(compact):
        raise RFormulaError("'qr' and 'y' must have the same number of rows")
    return Householder(compact, leading, pivot.astype(np.intp) - 1, int(rank[0]))


@command
def qr_Q(qr: Vector, complete: bool = False) -> Vector:
    factors = _factors(qr)
    rows, columns = factors.compact.shape
    return matrix(factors.rotated(np.eye(rows, rows if complete else min(rows, columns))))


@command
def qr_R(qr: Vector, complete: bool = False) -> Vector:
    triangle = np.triu(_factors(qr).compact)
    whole = matrix(triangle).with_attributes(field(qr, "qr").shape_attributes())
    return whole if complete else whole.take_rows(np.arange(min(triangle.shape)))


@command
def qr_X(qr: Vector) -> Vector:
    factors, triangle = _factors(qr), qr_R(qr, complete=True)
    unpivoted, names = np.argsort(factors.pivot), triangle.dimnames(1)
    return matrix(
        factors.rotated(triangle.array)[:, unpivoted],
        triangle.row_labels,
        names and take_labels(names, unpivoted),
    )


@command
def qr_coef(qr: Vector, y: Vector) -> Vector:
    factors, names = _factors(qr, y), field(qr, "qr").dimnames(1)
    labels = names and take_labels(names, np.argsort(factors.pivot))
    return like(y, factors.coefficients(numeric_matrix(y, "y").array), labels)


@command
@method("solve", "qr")
def qr_solve(a: Vector, b: Vector | None = None, tol: float = 1e-7) -> Vector:
    a = a if "qr" in a.classes else qr(a, tol)
    factors = _factors(a)
    rows, columns = factors.compact.shape
    if factors.rank != min(rows, columns):
        raise RFormulaError("singular matrix 'a' in solve")
    if b is None and rows != columns:
        raise RFormulaError("only square matrices can be inverted")
    found = qr_coef(a, matrix(np.eye(rows), None, field(a, "qr").row_labels) if b is None else b)
    return Vector("double", np.nan_to_num(found.data), found.attributes)


@command
def qr_qy(qr: Vector, y: Vector) -> Vector:
    return like(y, _factors(qr, y).rotated(numeric_matrix(y, "y").array), y.row_labels)


@command
def qr_qty(qr: Vector, y: Vector) -> Vector:
    return like(y, _factors(qr, y).rotated(numeric_matrix(y, "y").array, transposed=True), y.row_labels)


@command
def qr_fitted(qr: Vector, y: Vector) -> Vector:
    return like(y, _factors(qr, y).projected(numeric_matrix(y, "y").array), y.row_labels)


@command
def qr_resid(qr: Vector, y: Vector) -> Vector:
    return like(y, _factors(qr, y).projected(numeric_matrix(y, "y").array, residual=True), y.row_labels)


def _condition_estimate(triangle: Floats) -> float:
    """Of an upper triangle in the 1-norm, after Cline, Moler, Stewart and Wilkinson (1979).

    The signs on the right of `R' y = e` are chosen one by one to make `y` large. Then `R z = y` is solved.
    """
    if not triangle.diagonal().all():
        return np.inf
    y, sign = np.zeros(len(triangle)), 1  # beyond the step, `y` holds the sums so far
    for step, row in enumerate(triangle):
        sign = -np.sign(y[step]) or sign
        sides = np.array([sign, -sign]) - y[step]
        tried = y[step + 1 :] + np.outer(sides / row[step], row[step + 1 :])
        best = np.argmax(np.abs(sides) + np.abs(tried).sum(axis=1))
        y[step], y[step + 1 :] = sides[best] / row[step], tried[best]
    return np.linalg.norm(triangle, 1) * np.abs(linalg.solve_triangular(triangle, y)).sum() / np.abs(y).sum()


@command
def kappa(z: Value, exact: bool = False) -> Vector:
    if isinstance(z, Fit) or "qr" in getattr(z, "classes", ()):
        z = qr_R(qr(z) if isinstance(z, Fit) else z)
    elif not exact:
        cells = finite_cells(as_vector(z, "z"))
        z = qr_R(qr(matrix(cells.T if len(cells) < cells.shape[1] else cells)))
    cells = finite_cells(as_vector(z, "z"))
    if not exact:
        return doubles(_condition_estimate(cells[:, : len(cells)]))
    values = linalg.svdvals(cells)
    return doubles(values[0] / values[-1] if values[-1] else np.inf)
