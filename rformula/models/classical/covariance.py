"""Correlations and covariances of vectors, matrices and data frames."""

from __future__ import annotations

from itertools import product
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, invalid_argument, warn
from rformula.base.limits import checked_size
from rformula.base.numbers import NA, Floats
from rformula.evaluation.builtins.summaries import average, variance
from rformula.evaluation.functions import builtin
from rformula.models.classical.arguments import is_numeric
from rformula.numerics.ranks import average_ranks, kendall_counts
from rformula.values.coercion import frame_as_matrix
from rformula.values.from_python import as_r
from rformula.values.scalars import Named
from rformula.values.to_python import to_python
from rformula.values.vectors import Frame, Mask, Value, Vector, doubles, is_matrix, matrix

METHODS = ("pearson", "kendall", "spearman")
ZERO_DEVIATION = "the standard deviation is zero"

_USES = ("all.obs", "complete.obs", "pairwise.complete.obs", "everything", "na.or.complete")
# R sums in extended precision, and that shows in print where a result is zero or one but for rounding.
# Beyond this many products, BLAS in double precision is so much the faster that it is used instead.
_EXTENDED_PRODUCTS = 200_000
_EXTENDED_VALUES = 2_000  # the same, for a variance alone


@builtin
def cor(x: Value, y: Value = None, use: str = "everything", method: str = "pearson") -> Any:
    """The correlation of two vectors, or of every column of `x` with every column of `y` or of `x`.

    `method` is "pearson", "kendall" or "spearman". `use` says what missing values do: "everything" gives
    NA, "all.obs" is an error, "complete.obs" and "na.or.complete" drop incomplete rows, and
    "pairwise.complete.obs" drops them for each pair of columns. Rows are paired by position, as in R.

    >>> from rformula import cor, rprint
    >>> from rformula.datasets import cars
    >>> rprint(cor(cars))
              speed      dist
    speed 1.0000000 0.8068949
    dist  0.8068949 1.0000000
    """
    return _association(x, y, use, method, scaled=True)


@builtin
def cov(x: Value, y: Value = None, use: str = "everything", method: str = "pearson") -> Any:
    """The covariance of two vectors, or of the columns of matrices or data frames. See `cor`.

    >>> from rformula import cov, rprint
    >>> from rformula.datasets import cars
    >>> rprint(cov(cars["speed"], cars["dist"]))
    [1] 109.9469
    """
    return _association(x, y, use, method, scaled=False)


@builtin
def var(x: Vector | None, y: Vector | None = None, na_rm: bool = False, use: str | None = None) -> Value:
    if x is None:
        raise RFormulaError("'x' is NULL")
    is_table = isinstance(x, Frame) or is_matrix(x)
    if y is None and use is None and not is_table:
        return doubles(variance(x, na_rm))
    use = use or ("na.or.complete" if na_rm else "everything")
    return cov(x, x if y is None and not is_table else y, use)


def _association(x: Value, y: Value, use: str, method: str, scaled: bool) -> Any:
    try:
        use = choose(use, _USES, "use")
    except RFormulaError:
        raise invalid_argument("use", f"one of {', '.join(_USES)}") from None
    method = choose(method, METHODS, "method")
    if use == "pairwise.complete.obs" and method != "pearson" and not scaled:
        raise RFormulaError("cannot handle 'pairwise.complete.obs'", hint='Use "complete.obs" with ranks.')
    first = _operand(x, "x", scaled)
    second = first if y is None else _operand(y, "y", scaled)
    if y is None and not is_matrix(first):
        raise RFormulaError("supply both 'x' and 'y' or a matrix-like 'x'")
    left = _variables(first)
    right = left if y is None else _variables(second)
    if left.shape[1] != right.shape[1]:
        hint = f"'x' has {left.shape[1]} observations and 'y' has {right.shape[1]}."
        raise RFormulaError("incompatible dimensions", hint=hint)
    checked_size(len(left) * len(right))
    values, constant = _with_missing(left, right, use, method, scaled)
    if constant:
        warn(ZERO_DEVIATION)
    if not is_matrix(first) and not is_matrix(second):
        return Named(values[0, 0])
    if method != "pearson" and use in ("complete.obs", "na.or.complete") and _has_one_row(left, right):
        return to_python(matrix(values))  # R loses the names in ranking
    rows, columns = (each.dimnames(1) if is_matrix(each) else None for each in (first, second))
    return to_python(matrix(values, rows, columns))


def _has_one_row(x: Floats, y: Floats) -> bool:
    return bool(np.count_nonzero(~(np.isnan(x).any(axis=0) | np.isnan(y).any(axis=0))) == 1)


def _operand(given: Value, name: str, scaled: bool) -> Vector:
    value = as_r(given)
    columns = value.by_name() if isinstance(value, Frame) else {None: value}
    for column, contents in columns.items():
        if not is_numeric(contents):
            message = (
                f"'{name}' must be numeric"
                if scaled
                else f"is.numeric({name}) || is.logical({name}) is not TRUE"
            )
            raise RFormulaError(message, hint=column and f"Column '{column}' does not hold numbers.")
    return frame_as_matrix(value) if isinstance(value, Frame) else value


def _variables(operand: Vector) -> Floats:
    """One row for each variable."""
    return operand.array.T if is_matrix(operand) else operand.data[None]


def _with_missing(x: Floats, y: Floats, use: str, method: str, scaled: bool) -> tuple[Floats, bool]:
    """The matrix under a policy for missing values, and whether a variable was constant."""
    x_absent = np.isnan(x)
    y_absent = x_absent if y is x else np.isnan(y)
    if not x.size and use == "pairwise.complete.obs" and method != "pearson":
        if y is not x:
            raise RFormulaError("both 'x' and 'y' must be non-empty")
    elif not x.size and use in ("all.obs", "pairwise.complete.obs"):
        raise RFormulaError("'x' is empty")
    if use == "pairwise.complete.obs":
        return _pairwise(x, y, x_absent, y_absent, method, scaled)
    if use == "everything":
        values, constant = _whole_variables(x, y, _whole(x_absent), _whole(y_absent), method, scaled)
        return _with_unit_diagonal(values, y is x and scaled and x.shape[1] > 1), constant
    kept = ~(x_absent.any(axis=0) | y_absent.any(axis=0))
    if use == "all.obs" and not kept.all():
        raise RFormulaError("missing observations in cov/cor", hint='use="complete.obs" drops them.')
    if use == "complete.obs" and not kept.any():
        raise RFormulaError("no complete element pairs")
    left = x if kept.all() else x.compress(kept, axis=1)
    values, constant = _complete(left, left if y is x else y.compress(kept, axis=1), method, scaled)
    return _with_unit_diagonal(values, y is x and scaled and left.shape[1] > 1), constant


def _with_unit_diagonal(values: Floats, applies: bool) -> Floats:
    if applies:
        np.fill_diagonal(values, 1)
    return values


def _whole(absent: Mask) -> Mask:
    """Which variables have no missing value."""
    return np.asarray(~absent.any(axis=1))


def _whole_variables(
    x: Floats, y: Floats, x_whole: Mask, y_whole: Mask, method: str, scaled: bool
) -> tuple[Floats, bool]:
    """The matrix with NA for every variable that has a missing value."""
    values = np.full((len(x), len(y)), NA)
    left = x if x_whole.all() else x[x_whole]
    right = left if y is x else y if y_whole.all() else y[y_whole]
    values[np.ix_(x_whole, y_whole)], constant = _complete(left, right, method, scaled)
    return values, constant


def _pairwise(
    x: Floats, y: Floats, x_absent: Mask, y_absent: Mask, method: str, scaled: bool
) -> tuple[Floats, bool]:
    x_whole, y_whole = _whole(x_absent), _whole(y_absent)
    values, constant = _whole_variables(x, y, x_whole, y_whole, method, scaled)
    for i, j in product(range(len(x)), range(len(y))):
        if y is x and j < i:
            values[i, j] = values[j, i]
        elif not (x_whole[i] and y_whole[j]):
            both = ~(x_absent[i] | y_absent[j])
            pair, flat = _complete(x[i][both][None], y[j][both][None], method, scaled)
            values[i, j], constant = pair[0, 0], constant or flat
    return values, constant


def _complete(x: Floats, y: Floats, method: str, scaled: bool) -> tuple[Floats, bool]:
    """The matrix for variables with no missing value, and whether one of them is constant."""
    if x.shape[1] < 2 or not len(x) or not len(y):
        return np.full((len(x), len(y)), NA), False
    if method == "spearman":
        ranks = np.array([average_ranks(variable) for variable in x])
        x, y = ranks, ranks if y is x else np.array([average_ranks(variable) for variable in y])
    with np.errstate(all="ignore"):
        products, x_spread, y_spread = _concordances(x, y) if method == "kendall" else _covariances(x, y)
        if not scaled:
            return products, False
        constant = (x_spread == 0)[:, None] | (y_spread == 0)
        correlations = np.clip(products / np.outer(x_spread, y_spread), -1, 1)
    return np.where(constant, NA, correlations), bool(constant.any())


def _covariances(x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    """The covariances, and the standard deviations of each side."""
    extended = x.size * len(y) <= _EXTENDED_PRODUCTS
    left = _deviations(x, extended)
    right = left if y is x else _deviations(y, extended)
    df = np.longdouble(x.shape[1] - 1)
    x_spread, y_spread = (np.sqrt(np.vecdot(side, side) / df).astype(float) for side in (left, right))
    return (left @ right.T / df).astype(float), x_spread, y_spread


def _deviations(variables: NDArray[np.floating], extended: bool) -> NDArray[np.floating]:
    """The values less their mean. A second pass corrects the mean, so a constant gives exact zeros."""
    values = variables.astype(np.longdouble, copy=False) if extended else variables
    count = values.shape[1]
    mean = values.sum(axis=1, keepdims=True) / count
    if not extended:
        values = values - mean
        values -= values.sum(axis=1, keepdims=True) / count
        return values
    mean += (values - mean).sum(axis=1, keepdims=True) / count
    return values - mean.astype(float)


def _concordances(x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    """Kendall's counterpart of `_covariances`. R counts each pair of observations in both orders."""
    scores, x_spread, y_spread = np.empty((len(x), len(y))), np.empty(len(x)), np.empty(len(y))
    for i, j in product(range(len(x)), range(len(y))):
        if y is x and j < i:
            scores[i, j] = scores[j, i]
        else:
            counts = kendall_counts(x[i], y[j])
            scores[i, j] = 2 * counts.score
            x_spread[i], y_spread[j] = sqrt(2 * counts.untied_x), sqrt(2 * counts.untied_y)
    return scores, x_spread, y_spread


def mean_and_variance(x: Floats) -> tuple[np.float64, np.float64]:
    """Of a vector with no missing values. The variance of one value is NaN."""
    mean = np.float64(average(x))
    deviations = (x.astype(np.longdouble) if len(x) <= _EXTENDED_VALUES else x) - mean
    return mean, np.float64(np.square(deviations, out=deviations).sum() / (len(x) - 1))


def pearson(x: Floats, y: Floats, mean: float | None = None) -> float:
    """The correlation of two vectors with no missing values: NA, with a warning, if one is constant.

    `mean` is that of both, where it is known, as it is for ranks.
    """
    if len(x) > _EXTENDED_PRODUCTS:
        return cor(Vector("double", x), Vector("double", y))
    with np.errstate(all="ignore"):
        values = np.array((x, y), np.longdouble)
        deviations = _deviations(values, extended=True) if mean is None else values - mean
        xx, xy, _, yy = (deviations @ deviations.T / (len(x) - 1)).flat
        if xx == 0 or yy == 0:
            warn(ZERO_DEVIATION)
            return NA
        r = float(np.float64(xy) / (float(np.sqrt(xx)) * float(np.sqrt(yy))))
    return max(min(r, 1.0), -1.0)
