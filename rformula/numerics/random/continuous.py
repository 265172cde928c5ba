"""Draws from continuous distributions."""

from __future__ import annotations

from math import inf, nan
from typing import Any

from rformula.base.numbers import Floats
from rformula.numerics.distributions.arguments import Values
from rformula.numerics.random.drawing import Law, draw
from rformula.numerics.random.normal import normals
from rformula.numerics.random.stream import Stream, in_blocks


def _placed(values: Floats, location: Values, scale: Values) -> Floats:
    values *= scale
    values += location
    return values


def _uniforms(stream: Stream, count: int) -> Floats:
    return in_blocks(stream.take, count)


_UNIFORM = Law(
    lambda low, high: (-inf < low) & (low < high) & (high < inf),
    lambda stream, count, low, high: _placed(_uniforms(stream, count), low, high - low),
    lambda low, high: low if low == high and abs(low) < inf else nan,
)
_NORMAL = Law(
    lambda mean, sd: (abs(mean) < inf) & (sd > 0) & (sd < inf),
    lambda stream, count, mean, sd: _placed(normals(stream, count), mean, sd),
    lambda mean, sd: mean if 0 <= sd < inf and mean == mean else nan,
)


def runif(n: Any, min: Any = 0, max: Any = 1) -> Values:
    """Uniform draws between `min` and `max`."""
    return draw(_UNIFORM, n, min, max)


def rnorm(n: Any, mean: Any = 0, sd: Any = 1) -> Values:
    """Normal draws."""
    return draw(_NORMAL, n, mean, sd)
