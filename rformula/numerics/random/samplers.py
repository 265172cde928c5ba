"""Running the methods that use a varying number of uniforms for each value.

Where one value starts in the stream depends on all before it, so no such method vectorises whole. Most have
a first step that usually settles the matter. That step is worked out for every start at once, which leaves
only a walk from each start to the next, and the full method for the few starts where the step fails.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from rformula.base.numbers import Floats
from rformula.numerics.random.stream import Stream, Uniform, in_blocks
from rformula.values.vectors import Positions

_WORTH_A_WALK = 200
_WALKED_AT_ONCE = 4096
WORTH_INVERTING_AT_ONCE = 100
_SPARE = 400  # uniforms beyond the expected need, far more than any one value takes


class Sampler(NamedTuple):
    """A method that is set up for single parameters."""

    one: Callable[[Uniform], float]
    # For each start but the last few: the value, and how many uniforms it used, or 0 if it is unsettled.
    first_step: Callable[[Floats], tuple[Floats, Positions]] | None = None
    appetite: int = 2  # about how many uniforms a value takes


def _walk(stream: Stream, sampler: Sampler, wanted: int) -> Floats:
    assert sampler.first_step
    uniforms = stream.take(wanted * sampler.appetite + _SPARE)
    values, used = sampler.first_step(uniforms)
    steps, source = used.astype(np.uint8).tobytes(), _Reader(uniforms)
    starts, place = [], 0
    try:
        for _ in range(wanted):
            if step := steps[place]:
                starts.append(place)
                place += step
            else:
                source.place = place
                values[place] = sampler.one(source.uniform)
                starts.append(place)
                place = source.place
    except IndexError:  # out of uniforms: the next block begins with the unfinished value
        pass
    stream.give_back(len(uniforms) - place)
    return values[np.fromiter(starts, np.intp, len(starts))]


class _Reader:
    def __init__(self, uniforms: Floats) -> None:
        self._uniforms: Any = uniforms.data
        self.place = 0

    def uniform(self) -> float:
        self.place += 1
        return self._uniforms[self.place - 1]


def run(set_up: Callable[..., Sampler], stream: Stream, count: int, *parameters: Any) -> Floats:
    """Draw in turn, setting the method up afresh for each value where the parameters are arrays."""
    if np.ndarray in map(type, parameters):
        samplers = map(set_up, *(np.broadcast_to(each, count).tolist() for each in parameters))
        return np.array(stream.one_by_one(lambda uniform: (s.one(uniform) for s in samplers), count), float)
    sampler = set_up(*parameters)
    if sampler.first_step and count >= _WORTH_A_WALK:
        return in_blocks(lambda wanted: _walk(stream, sampler, min(wanted, _WALKED_AT_ONCE)), count)
    return np.array(stream.one_by_one(lambda uniform: map(sampler.one, repeat(uniform, count)), count), float)


def inverted(method: Callable[..., Floats], stream: Stream, count: int, *parameters: Any) -> Floats:
    """Draw by a method that takes the parameters and then exactly one uniform for each value."""
    if any(map(np.ndim, parameters)):
        return method(*parameters, stream.take(count))
    return in_blocks(lambda size: method(*parameters, stream.take(size)), count)
