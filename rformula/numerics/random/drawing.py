"""From a distribution's description to R's result: recycling, degenerate cases, types and the warning."""

from __future__ import annotations

from collections.abc import Callable
from math import nan
from typing import Any, NamedTuple

import numpy as np

from rformula.base.errors import warn
from rformula.base.limits import LARGEST_INTEGER
from rformula.base.numbers import NA, Floats, with_nan_marked
from rformula.numerics.distributions.arguments import Values
from rformula.numerics.random.arguments import draw_count, parameter
from rformula.numerics.random.stream import current_stream
from rformula.values.to_python import to_python
from rformula.values.vectors import integers


class Law(NamedTuple):
    """Each function takes the parameters last, as floats or as arrays with a value for each draw."""

    varies: Callable[..., Any]  # whether the parameters are valid and leave anything to chance
    draw: Callable[..., Floats]  # from a stream and a count, for parameters that vary
    certain: Callable[..., float]  # for single parameters that do not: the one possible value, or NaN
    counts: bool = False


def draw_values(law: Law, count: int, *parameters: Any) -> Floats:
    """A draw that is invalid or certain takes nothing from the stream."""
    stream = current_stream()
    if np.ndarray not in map(type, parameters):
        if not law.varies(*parameters):
            value = law.certain(*parameters)
            return np.full(count, value if value == value else nan, float)
        with stream.lock:
            return law.draw(stream, count, *parameters)
    if not all(map(np.size, parameters)):
        return np.full(count, NA)
    columns = [
        np.resize(each, count) if np.ndim(each) else np.broadcast_to(each, count) for each in parameters
    ]
    varies = law.varies(*columns)
    with stream.lock:
        if varies.all():
            return law.draw(stream, count, *columns)
        values = np.empty(count)
        values[varies] = law.draw(stream, int(varies.sum()), *(each[varies] for each in columns))
    values[~varies] = list(map(law.certain, *(each[~varies].tolist() for each in columns)))
    values[np.isnan(values)] = nan  # even an NA parameter gives NaN
    return values


def as_result(values: Floats, counts: bool = False) -> Values:
    """An array, or a Python number for a single draw. Counts are integers where R's integers hold them."""
    if not len(values):
        return values.astype(np.int64) if counts else values
    largest = values.item() if len(values) == 1 else values.max()
    if largest != largest:
        warn("NAs produced")
        if counts and not (values > LARGEST_INTEGER).any():
            return to_python(integers(np.where(np.isnan(values), NA, values)))
        values = with_nan_marked(values)
    elif counts and largest <= LARGEST_INTEGER:
        values = values.astype(np.int64)
    return values.item() if len(values) == 1 else values


@np.errstate(all="ignore")
def draw(law: Law, n: Any, *parameters: Any) -> Values:
    return as_result(draw_values(law, draw_count(n), *map(parameter, parameters)), law.counts)
