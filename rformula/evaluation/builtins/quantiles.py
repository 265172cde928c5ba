"""Sample quantiles by the nine definitions of Hyndman and Fan (1996), and what is built on them."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from rformula.base.caches import bounded_cache
from rformula.base.errors import RFormulaError
from rformula.base.numbers import NA, Floats
from rformula.evaluation.builtins.arithmetic import arithmetic
from rformula.evaluation.builtins.factors import as_codes
from rformula.evaluation.builtins.operands import sort_keys, time_attributes
from rformula.evaluation.builtins.summaries import mean, without_missing
from rformula.evaluation.functions import builtin
from rformula.values.coercion import as_numbers, cannot_order
from rformula.values.vectors import Factor, Frame, Positions, Vector, doubles, texts

_EPSILON = float(np.finfo(float).eps)
# The k-th of n values is the quantile at (k - a) / (n + 1 - a - b).
_PLOTTING_POSITIONS = {4: (0, 1), 5: (0.5, 0.5), 6: (0, 0), 8: (1 / 3, 1 / 3), 9: (3 / 8, 3 / 8)}


def _rank_and_weight(n: int, probs: Floats, type: int) -> tuple[Floats, Floats]:
    """The order statistic below each quantile, counted from one, and the weight of the next."""
    if type == 7:
        weight, rank = np.modf(1 + (n - 1) * probs)
        return rank, weight
    if type in _PLOTTING_POSITIONS:
        a, b = _PLOTTING_POSITIONS[type]
        place = a + probs * (n + 1 - a - b)
        rank = np.floor(place + 4 * _EPSILON)
        return rank, np.where(np.abs(place - rank) < 4 * _EPSILON, 0, place - rank)
    place = n * probs - (0.5 if type == 3 else 0)
    rank = np.floor(place * (1 + 4 * _EPSILON))
    on_a_value = rank % 2 if type == 3 else {1: 0.0, 2: 0.5}[type]
    return rank, np.where(place > rank, 1.0, on_a_value)


def quantiles(values: Floats, probs: ArrayLike, type: int = 7) -> Floats:
    """R's `quantile` of numbers with none missing.

    >>> quantiles(np.array([1.0, 2.0, 4.0, 8.0]), [0.25, 0.5]).tolist()
    [1.75, 3.0]
    """
    return quantiles_by_rank(len(values), np.sort(values).take, probs, type)


def quantiles_by_rank(
    count: int, at_ranks: Callable[[Positions], Floats], probs: ArrayLike, type: int = 7
) -> Floats:
    """Quantiles of `count` values, given a way to find those at some zero-based ranks."""
    if type not in range(1, 10):
        raise RFormulaError("'type' must be an integer in 1..9")
    wanted = tuple(np.ravel(probs).tolist())
    if not count:
        return np.full(len(wanted), NA)
    ranks, weights = _neighbours(count, wanted, type)
    found = at_ranks(ranks).tolist()
    return np.array(list(map(_between, found[: len(wanted)], found[len(wanted) :], weights)), float)


@bounded_cache(32, lambda _, count, probs, type: 80 * len(probs))
def _neighbours(count: int, probs: tuple[float, ...], type: int) -> tuple[Positions, list[float]]:
    """The ranks below all the quantiles and then those above, and the weights of those above."""
    rank, weight = _rank_and_weight(count, np.array(probs, float), type)
    return np.concatenate([rank - 1, rank]).astype(np.intp).clip(0, count - 1), weight.tolist()


def _between(below: float, above: float, weight: float) -> float:
    if weight == 0 or below == above:
        return below
    return above if weight == 1 else (1 - weight) * below + weight * above


def percent_label(probability: float) -> str:
    if probability != probability:
        return ""
    return np.format_float_positional(float(f"{100 * probability:.7g}"), trim="-") + "%"


@builtin
def quantile(
    x: Vector, probs: Vector | None = None, na_rm: bool = False, names: bool = True, type: int = 7
) -> Vector:
    if isinstance(x, Factor) and not x.ordered:
        raise RFormulaError("(unordered) factors are not allowed")
    if isinstance(x, Factor) and type not in (1, 3):
        raise RFormulaError("'type' must be 1 or 3 for ordered factors")
    columns = x.data if isinstance(x, Frame) else [x]
    if not na_rm and any(column.missing().any() for column in columns):
        raise RFormulaError("missing values and NaN's not allowed if 'na.rm' is FALSE")
    if isinstance(x, Frame):
        raise cannot_order(x)
    if x.kind == "list":
        raise RFormulaError("'x' must be atomic")
    if x.kind == "character":
        return _of_text(x, probs, names, type)
    if "Date" in x.classes and type == 7:
        raise RFormulaError('* not defined for "Date" objects', hint="Dates take type = 1 or type = 3.")
    wanted = np.linspace(0, 1, 5) if probs is None else as_numbers(probs)
    if ((wanted < -100 * _EPSILON) | (wanted > 1 + 100 * _EPSILON)).any():
        raise RFormulaError("'probs' outside [0,1]")
    wanted, known = wanted.clip(0, 1), ~np.isnan(wanted)
    result = wanted.copy()
    result[known] = quantiles(without_missing(x).data, wanted[known], type)
    labels = {"names": list(map(percent_label, wanted.tolist()))} if names and len(wanted) else {}
    if isinstance(x, Factor):
        return Factor(as_codes(result), x.levels, True, labels)
    return Vector("double", result, time_attributes(x) | labels)


@builtin
def median(x: Vector | None, na_rm: bool = False) -> Vector | None:
    return None if x is None else _middle(x, na_rm)


def _middle(x: Vector, na_rm: bool = False) -> Vector:
    if isinstance(x, Factor | Frame):
        raise RFormulaError("need numeric data")
    x = x.with_attributes({"names": None})
    present = without_missing(x)
    if not len(present) or (len(present) < len(x) and not na_rm):
        return x.take(np.array([-1]))
    if x.kind == "list":
        raise RFormulaError("'x' must be atomic")
    middle = sorted({(len(present) - 1) // 2, len(present) // 2})
    central = present.take(np.argpartition(sort_keys(present), middle)[middle])
    return central if len(central) == 1 else mean(central)


@builtin
def IQR(x: Vector, na_rm: bool = False, type: int = 7) -> Vector:
    return doubles(np.diff(quantile(doubles(as_numbers(x)), doubles([0.25, 0.75]), na_rm, False, type).data))


@builtin
def mad(
    x: Vector,
    center: Vector | None = None,
    constant: float = 1.4826,
    na_rm: bool = False,
    low: bool = False,
    high: bool = False,
) -> Vector:
    """`low` and `high` take one of the two middle deviations in place of their mean."""
    x = without_missing(x) if na_rm else x
    differences = arithmetic("-", x, _middle(x) if center is None else center)
    sizes = np.abs(as_numbers(differences))
    if (low or high) and len(sizes) % 2 == 0 and len(sizes) and not np.isnan(sizes).any():
        if low and high:
            raise RFormulaError("'low' and 'high' cannot be both TRUE")
        middle = np.sort(sizes)[len(sizes) // 2 - low]
    else:
        middle = _middle(doubles(sizes)).data
    return doubles(constant * middle).with_attributes(time_attributes(differences))


def _of_text(x: Vector, probs: Vector | None, names: bool, type: int) -> Vector:
    """Text has those quantiles that need no interpolation, but for the usual type."""
    ranks = sort_keys(x)
    found = quantile(doubles(ranks), probs, True, names, type)
    if type == 7 or (found.data % 1 != 0).any():
        raise RFormulaError("non-numeric argument to binary operator")
    return texts((x.data[ranks == rank][0] for rank in found.data), found.names)
