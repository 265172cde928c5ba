"""Covariances of coefficients that allow correlation within clusters (Zeileis, Köll and Graham, 2020)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rformula.base.checks import check_flags, choose
from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.design.formulas import is_formula
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import builtin
from rformula.models.addons.scores import Scores
from rformula.models.addons.variables import frame_beside, vector_beside
from rformula.values.coercion import distinct_values
from rformula.values.vectors import Factor, Positions, Vector

_LEVERAGE_POWERS = {"HC2": -0.5, "HC3": -1.0}
_CELLS_AT_ONCE = 2**20


class _Clustering(NamedTuple):
    codes: Positions  # each row's cluster
    clusters: int

    @classmethod
    def of_single_rows(cls, size: int) -> _Clustering:
        return cls(np.arange(size), size)


@builtin
@sees_caller
def vcovCL(
    site: CallSite,
    x: Any,
    cluster: Any = None,
    type: str | None = None,
    sandwich: bool = True,
    fix: bool = False,
    *,
    cadjust: bool = True,
    multi0: bool = False,
) -> pd.DataFrame:
    """Clustered covariances. `cluster` is a formula, a column, or several in a frame, a dict or a list.

    `type` is "HC0" to "HC3", by default "HC1" for a linear model and "HC0" otherwise. `cadjust` multiplies
    by G / (G - 1). With several clusterings, `multi0` subtracts the plain HC0 matrix last, and `fix` sets
    negative eigenvalues to zero.

    >>> from rformula import lm, vcovCL
    >>> from rformula.datasets import mtcars
    >>> print(round(vcovCL(lm("mpg ~ wt", mtcars), cluster="~cyl").loc["wt", "wt"], 4))
    0.9223
    """
    check_flags(sandwich=sandwich, fix=fix, cadjust=cadjust, multi0=multi0)
    scores = Scores.of(x)
    default = "HC1" if x.r_class[0] == "lm" else "HC0"
    kind = default if type is None else choose(type, ("HC", "HC0", "HC1", "HC2", "HC3"), "type")
    clusterings = _clusterings(site, scores, cluster)
    total = np.zeros((x.rank, x.rank))
    with np.errstate(all="ignore"):
        correction = np.divide(scores.size - 1, scores.size - x.rank) if kind == "HC1" else 1
        for count in range(1, len(clusterings) + 1):
            for chosen in combinations(clusterings, count):
                if multi0 and count == len(clusterings):
                    last = chosen[0] if count == 1 else _Clustering.of_single_rows(scores.size)
                    products = _products(scores, last, kind, cadjust=False)
                else:
                    products = correction * _products(scores, _crossed(chosen), kind, cadjust)
                total -= (-1) ** count * products  # by inclusion and exclusion
    covariance = scores.covariance(total, sandwich)
    return scores.named(_semi_definite(covariance.to_numpy())) if fix else covariance


def _clusterings(site: CallSite, scores: Scores, cluster: Any) -> list[_Clustering]:
    if cluster is None:
        return [_Clustering.of_single_rows(scores.size)]
    if is_formula(cluster):
        variables = frame_beside(site, scores.fit, cluster).columns()
    else:
        variables = [vector_beside(scores.fit, own, "cluster") for own in _members(cluster)]
    if any(variable.missing().any() for variable in variables):
        raise RFormulaError(
            "cannot handle NAs in 'cluster': either refit the model without the NA observations in "
            "'cluster' or impute the NAs"
        )
    return [_numbered(variable) for variable in variables]


def _members(cluster: Any) -> Sequence[Any]:
    if isinstance(cluster, pd.DataFrame | Mapping):
        return [column for _, column in cluster.items()]
    if isinstance(cluster, Vector):
        if cluster.kind == "list":
            return list(cluster.data)
        return [Vector(cluster.kind, column) for column in cluster.array.T] if cluster.dim else [cluster]
    if isinstance(cluster, np.ndarray) and cluster.ndim == 2:
        return list(cluster.T)
    return cluster if isinstance(cluster, list | tuple) and cluster and np.ndim(cluster[0]) else [cluster]


def _numbered(variable: Vector) -> _Clustering:
    if isinstance(variable, Factor):  # as in R, a level that no row has still counts
        return _Clustering(variable.codes.astype(np.intp), len(variable.levels))
    codes, values = distinct_values(variable)
    return _Clustering(codes, len(values))


def _crossed(clusterings: Sequence[_Clustering]) -> _Clustering:
    codes, count = clusterings[0]
    for other, other_count in clusterings[1:]:
        codes, distinct = pd.factorize(codes * other_count + other)
        count = len(distinct)
    return _Clustering(codes, count)


def _products(scores: Scores, clustering: _Clustering, kind: str, cadjust: bool) -> Floats:
    """The summed outer products of the clusters' sums of scores."""
    codes, count = clustering
    adjustment = np.divide(count, count - 1) if cadjust else 1
    if kind not in _LEVERAGE_POWERS:
        columns, solution = scores.design.matrix().T, scores.fit.solution
        totals = [np.bincount(codes, columns[own] * scores.residuals, count) for own in solution.kept]
        sums = solution.inverse_factor.T @ np.reshape(totals, (-1, count))
        return adjustment * sums @ sums.T
    sums = _corrected_sums(scores, codes, _LEVERAGE_POWERS[kind])
    return adjustment * (count - 1) / count * sums.T @ sums


def _corrected_sums(scores: Scores, codes: Positions, power: float) -> Floats:
    """Each cluster's sum of scores, with its residuals times a power of I - H (Bell and McCaffrey, 2002).

    H is Q Q'W for the cluster's rows Q, so Q' f(H) needs only the small matrix Q'WQ. Clusters of one size
    are worked together.
    """
    rows, sizes = scores.rows(), np.bincount(codes)
    order = np.lexsort((codes, sizes[codes]))
    sums, start = [], 0
    for size, count in zip(*np.unique(sizes[sizes > 0], return_counts=True)):
        members = order[start : start + size * count].reshape(count, size)
        start += members.size
        step = max(1, _CELLS_AT_ONCE // (size * rows.shape[1]))
        for own in np.split(members, range(step, count, step)):
            sums.append(_corrected(rows[own], scores.weights[own], scores.residuals[own], power))
    return np.concatenate(sums)


def _corrected(rows: Floats, weights: Floats, residuals: Floats, power: float) -> Floats:
    """With √W Q = U S V', f(H) is I + Q V ((f(S²) - 1) / S²) V' Q'W."""
    _, singular, axes = np.linalg.svd(rows * np.sqrt(weights)[..., None], full_matrices=False)
    leverages = np.square(singular)
    gains = np.where(leverages > 1e-12, np.expm1(power * np.log1p(-leverages)) / leverages, -power)
    gains[leverages > 1 - 1e-13] = np.nan
    along = rows @ axes.transpose(0, 2, 1)
    added = np.einsum("gik,gk->gi", along, gains * np.einsum("gik,gi->gk", along, weights * residuals))
    return np.einsum("gij,gi->gj", rows, residuals + added)


def _semi_definite(covariance: Floats) -> Floats:
    if not np.isfinite(covariance).all():
        return covariance
    values, vectors = np.linalg.eigh(covariance)
    return (vectors * np.maximum(values, 0)) @ vectors.T if (values < 0).any() else covariance
