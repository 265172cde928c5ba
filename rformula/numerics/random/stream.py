"""The one stream of uniform numbers that every draw comes from: R's default Mersenne Twister."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import chain
from operator import length_hint
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.limits import LARGEST_INTEGER
from rformula.base.numbers import Floats
from rformula.numerics.random.arguments import single_number

Uniform: TypeAlias = Callable[[], float]

BLOCK = 16_384  # values worked on at once, so that intermediate arrays stay in the cache
_WORDS = 624
_DISCARDED = 51
_INSTEAD_OF_ZERO = 0.5 * 2.328306437080797e-10


@cache
def _congruential_steps() -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """R fills the state by repeating `69069 x + 1`. Each word is then `factor * seed + shift`."""
    powers = np.cumprod(np.array([1] + [69069] * (_DISCARDED + _WORDS), np.uint32), dtype=np.uint32)
    return powers[-_WORDS:], np.cumsum(powers[:-1], dtype=np.uint32)[-_WORDS:]


class Stream:
    """Uniform numbers in R's order. They are made ahead of need, so a draw can look before it takes."""

    def __init__(self, seed: int | None) -> None:
        self.lock = threading.RLock()
        self._twister: Any = None
        self.restart(seed)

    def restart(self, seed: int | None) -> None:
        self._seed: int | None = int.from_bytes(os.urandom(4)) if seed is None else seed % 2**32
        self._ahead: Floats = np.empty(0)
        self._used = 0

    def _words(self, count: int) -> NDArray[np.uint64]:
        if self._seed is not None:
            factors, shifts = _congruential_steps()
            state = {"key": (factors * np.uint32(self._seed) + shifts).tolist(), "pos": _WORDS}
            self._twister = self._twister or np.random.MT19937(0)
            self._twister.state = {"bit_generator": "MT19937", "state": state}
            self._seed = None
        return self._twister.random_raw(count)

    def take(self, count: int) -> Floats:
        """The next values, which the caller must not change."""
        lacking = self._used + count - len(self._ahead)
        if lacking > 0:
            fresh: Any = self._words(max(lacking, _WORDS)).view(np.int64) * 2.0**-32
            if not fresh.min():
                fresh[fresh == 0] = _INSTEAD_OF_ZERO
            left = self._ahead[self._used :]
            self._ahead, self._used = np.concatenate([left, fresh]) if len(left) else fresh, 0
        self._used += count
        return self._ahead[self._used - count : self._used]

    def give_back(self, count: int) -> None:
        """Return the unused end of what was last taken."""
        self._used -= count

    def one_by_one(self, draw: Callable[[Uniform], Iterable[float]], expected: int) -> list[float]:
        """Run `draw` on a source of single uniforms, for methods that use an unforeseeable number."""
        size = min(2 * expected + 6, BLOCK)
        current: Iterator[float] = iter(())

        def refill() -> Iterator[float]:
            nonlocal current
            current = iter(self.take(size).tolist())
            return current

        drawn = list(draw(chain.from_iterable(iter(refill, None)).__next__))
        self.give_back(length_hint(current))
        return drawn


def in_blocks(draw: Callable[[int], Floats], count: int) -> Floats:
    """A new array of `count` values, from calls of `draw(size)` that each give at most that many."""
    values, filled = np.empty(count), 0
    while filled < count:
        block = draw(min(count - filled, BLOCK))
        values[filled : filled + len(block)] = block
        filled += len(block)
    return values


_shared = Stream(None)
_private: ContextVar[Stream | None] = ContextVar("private_stream", default=None)


def current_stream() -> Stream:
    """Hold its `lock` for the whole of a draw."""
    return _private.get() or _shared


def _as_seed(seed: Any) -> int:
    number = single_number(seed)
    if not abs(number) < LARGEST_INTEGER + 1:
        hint = f"A seed is a whole number within ±{LARGEST_INTEGER}, and this is {seed!r:.60}."
        raise RFormulaError("supplied seed is not a valid integer", hint=hint)
    return int(number)


def set_seed(
    seed: Any, kind: str | None = None, normal_kind: str | None = None, sample_kind: str | None = None
) -> None:
    """Start the stream where R's `set.seed` starts it, or afresh for None. Only R's default kinds exist.

    >>> from rformula import runif, set_seed
    >>> set_seed(1)
    >>> round(runif(1), 7)
    0.2655087
    """
    for argument, given, default in (
        ("kind", kind, "Mersenne-Twister"),
        ("normal.kind", normal_kind, "Inversion"),
        ("sample.kind", sample_kind, "Rejection"),
    ):
        if given is not None:
            try:
                choose(given, (default, "default"), argument)
            except RFormulaError:
                hint = f"Only R's default, '{default}', is."
                raise Unsupported(f"{argument} = {given!r} is not supported", hint=hint) from None
    stream = current_stream()
    with stream.lock:
        stream.restart(None if seed is None else _as_seed(seed))


@contextmanager
def seeded(seed: Any) -> Iterator[None]:
    """Draw from this seed inside the block, and leave the stream outside it, and other threads, as they were.

    With None the block draws from the stream as usual, as in R's `simulate(seed = NULL)`.

    >>> from rformula import runif, seeded
    >>> with seeded(1):
    ...     round(runif(1), 7)
    0.2655087
    """
    token = _private.set(_private.get() if seed is None else Stream(_as_seed(seed)))
    try:
        yield
    finally:
        _private.reset(token)
