"""`sample` and `sample.int`."""

from __future__ import annotations

from math import inf
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError
from rformula.base.limits import LARGEST_INTEGER, checked_size
from rformula.base.numbers import Floats
from rformula.numerics.random import positions
from rformula.numerics.random.arguments import LONGEST, PLAIN_NUMBERS, single_number
from rformula.numerics.random.stream import current_stream
from rformula.values.coercion import as_numbers
from rformula.values.from_python import as_r, as_vector
from rformula.values.to_python import to_python
from rformula.values.vectors import Frame, Positions, Vector

_LARGEST_POPULATION = 4.5e15
_HASHED_FROM = 1e7


def _single(value: Any, argument: str) -> float:
    """A number that is not negative, from an argument that must have exactly one element."""
    several = type(value) not in PLAIN_NUMBERS and len(as_vector(value, argument)) != 1
    if several or not 0 <= (number := single_number(value)) <= LONGEST:
        raise RFormulaError(f"invalid '{argument}' argument", hint=f"It was given as {value!r:.60}.")
    return number


def _chances(prob: Any, n: int, needed: int) -> Floats:
    weights = as_numbers(as_vector(prob, "prob"))
    if len(weights) != n:
        raise RFormulaError(
            "incorrect number of probabilities", hint=f"There are {len(weights)} for {n} values."
        )
    if not np.isfinite(weights).all():
        raise RFormulaError("NA in probability vector")
    if (weights < 0).any():
        raise RFormulaError("negative probability")
    if np.count_nonzero(weights) < max(needed, 1):
        raise RFormulaError("too few positive probabilities")
    return weights / weights.cumsum()[-1]  # summed in order, to round as R does


@np.errstate(all="ignore")
def _positions(n: float, size: Any, replace: Any, prob: Any, use_hash: Any = None) -> Positions:
    whole = int(n)
    count = whole if size is None else int(_single(size, "size"))
    replace = bool(_single(replace, "replace"))
    if count and n < 1:
        raise RFormulaError("invalid first argument", hint="There is nothing to sample from.")
    if count > n and not replace:
        hint = f"It asks for {count} of {whole} values."
        raise RFormulaError(
            "cannot take a sample larger than the population when 'replace = FALSE'", hint=hint
        )
    checked_size(count)
    use_hash = None if use_hash is None else _single(use_hash, "useHash")
    can_hash = not replace and prob is None and count <= n / 2
    if use_hash and not can_hash:
        raise RFormulaError("This algorithm is for size <= n/2", hint="It takes neither replace nor prob.")
    stream = current_stream()
    with stream.lock:
        if prob is not None:
            chances = _chances(prob, whole, 0 if replace else count)
            if replace:
                return positions.weighted_with_replacement(stream, chances, count)
            return positions.weighted_without_replacement(stream, chances, count)
        if not count:
            return np.empty(0, np.intp)
        wants_hash = n > _HASHED_FROM if use_hash is None else use_hash
        if can_hash and (wants_hash or n > LARGEST_INTEGER):
            return positions.without_repeats(stream, whole, count)
        if replace or count < 2:
            return positions.with_replacement(stream, whole, count)
        return positions.without_replacement(stream, whole, count)


def _plain(values: Any) -> Any:
    if len(values) != 1 or not isinstance(values, np.ndarray):
        return values
    return values[0] if values.dtype.kind in "Mm" else values.item()


def sample_int(n: Any, size: Any = None, replace: Any = False, prob: Any = None, useHash: Any = None) -> Any:
    """Draw `size` of the numbers from 1 to `n`. Subtract one to use them as Python's positions.

    >>> from rformula import sample_int, set_seed
    >>> set_seed(1)
    >>> sample_int(10, 3)
    array([9, 4, 7])
    """
    population = single_number(n)
    if not 0 <= population <= _LARGEST_POPULATION or (type(n) not in PLAIN_NUMBERS and len(as_r(n)) != 1):
        raise RFormulaError("invalid first argument", hint=f"It was given as {n!r:.60}.")
    drawn = _positions(population, size, replace, prob, useHash) + 1
    return _plain(drawn if population <= LARGEST_INTEGER else drawn.astype(float))


def _population(x: Any) -> Any:
    """An array where Python's own type can be kept, and otherwise R's vector."""
    if isinstance(x, pd.Series) and (x.name is not None or x.index.dtype.kind in "iu"):
        x = x.to_numpy() if isinstance(x.dtype, np.dtype) else x.array
    elif isinstance(x, range | list | tuple) and all(type(item) is int for item in x):
        x = np.array(x)
    if type(x) is np.ndarray and x.dtype.kind in "biuf":
        return x.ravel("F")
    return as_vector([] if x is None else x, "x")


def _counts_to(population: Any) -> bool:
    """Whether R reads it as the last of the numbers from 1."""
    if len(population) != 1:
        return False
    vector = as_r(population)
    numeric = vector.holds_numbers and vector.kind != "logical" and not vector.classes
    return bool(numeric and 1 <= vector.data[0] < inf)


def sample(x: Any, size: Any = None, replace: Any = False, prob: Any = None) -> Any:
    """Draw `size` elements of `x`, or of the numbers from 1 to `x` where it is a single number.

    A frame's column comes back without its row labels, so that pandas does not align it into its old order.

    >>> from rformula import sample, set_seed
    >>> set_seed(1)
    >>> sample([10, 20, 30, 40, 50])
    array([10, 40, 30, 50, 20])
    """
    if type(x) is int and x >= 1:
        return sample_int(x, size, replace, prob)
    population = _population(x)
    if _counts_to(population):
        return sample_int(population, size, replace, prob)
    chosen = _positions(len(population), size, replace, prob)
    if isinstance(population, np.ndarray):
        return _plain(population[chosen])
    if isinstance(population, Frame):
        drawn: Vector = Frame(
            [population.names[i] for i in chosen], population.data[chosen], population.index
        )
    else:
        drawn = population.take(chosen)
    return drawn if isinstance(x, Vector) else to_python(drawn)
