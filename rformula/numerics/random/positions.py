"""Zero-based positions drawn with equal or with given probabilities, in the order that R draws them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from rformula.base.numbers import Floats
from rformula.numerics.random.stream import Stream, Uniform, in_blocks
from rformula.values.vectors import Positions

_PIECE = 65536  # each uniform gives 16 bits
_MANY_LIKELY = 200  # ?sample: Walker's method is for more than this many reasonably probable values


def _below(n: int, uniform: Uniform) -> int:
    """The first number below `n`, at most 2³¹, among those with just enough bits to reach it."""
    bits = (n - 1).bit_length()
    while True:
        number = int(uniform() * _PIECE)
        if bits >= 16:
            number = number << 16 | int(uniform() * _PIECE)
        if (number := number & (1 << bits) - 1) < n:
            return number


def with_replacement(stream: Stream, n: int, size: int) -> Positions:
    """`_below` for many values at once, and for any `n`."""
    bits = (n - 1).bit_length()
    pieces = bits // 16 + 1

    def block(wanted: int) -> Any:
        tries = int(wanted * 2**bits / n) + 8
        parts = (stream.take(tries * pieces) * _PIECE).astype(np.int64)
        numbers = parts[::pieces]
        for piece in range(1, pieces):
            numbers = numbers << 16 | parts[piece::pieces]
        numbers = numbers & (1 << bits) - 1
        kept = (numbers < n).nonzero()[0][:wanted]
        if len(kept) == wanted:
            stream.give_back((tries - 1 - int(kept[-1])) * pieces)
        return numbers[kept]

    return in_blocks(block, size).astype(np.intp)


def without_replacement(stream: Stream, n: int, size: int) -> Positions:
    """The last of the remaining positions fills the gap that each draw leaves."""

    def shuffle(uniform: Uniform) -> Iterator[int]:
        pool = list(range(n)) if n < 50 * size else _Unmoved()
        for left in range(n, n - size, -1):
            chosen = _below(left, uniform)
            yield pool[chosen]
            pool[chosen] = pool[left - 1]

    return np.array(stream.one_by_one(shuffle, size), np.intp)


class _Unmoved(dict[int, int]):
    """A pool too large to list, in which a position holds itself until something else is put there."""

    def __missing__(self, position: int) -> int:
        return position


def without_repeats(stream: Stream, n: int, size: int) -> Positions:
    """R's hash version: draw with replacement, and pass over what has been seen."""
    seen: dict[int, None] = {}
    while len(seen) < size:
        seen.update(dict.fromkeys(with_replacement(stream, n, size - len(seen)).tolist()))
    return np.fromiter(seen, np.intp, size)


def _most_likely_first(chances: Floats) -> Positions:
    """R leaves equal chances in the order that Williams' heapsort does, so only ties need that sort."""
    order = np.argsort(-chances)
    if np.diff(chances[order]).all():
        return order
    keys, heap = chances.tolist(), list(range(len(chances)))

    def sink(item: int, place: int, end: int) -> None:
        while (child := 2 * place + 1) < end:
            if child + 1 < end and keys[heap[child + 1]] < keys[heap[child]]:
                child += 1
            if keys[item] <= keys[heap[child]]:
                break
            heap[place], place = heap[child], child
        heap[place] = item

    for place in reversed(range(len(heap) // 2)):
        sink(heap[place], place, len(heap))
    for end in range(len(heap) - 1, 0, -1):
        item, heap[end] = heap[end], heap[0]
        sink(item, 0, end)
    return np.array(heap, np.intp)


def _alias_table(chances: Floats) -> tuple[list[float], list[int]]:
    """Walker's table (Ripley 1987): each short cell is topped up from a long one, which may become short."""
    scaled = chances * len(chances)
    short = np.flatnonzero(scaled < 1).tolist()
    long = np.flatnonzero(scaled >= 1).tolist()
    shares, aliases = scaled.tolist(), list(range(len(chances)))
    for cell in short:
        if not long:
            break
        donor = aliases[cell] = long[-1]
        shares[donor] += shares[cell] - 1
        if shares[donor] < 1:
            short.append(long.pop())
    return shares, aliases


def weighted_with_replacement(stream: Stream, chances: Floats, size: int) -> Positions:
    n = len(chances)
    if np.count_nonzero(n * chances > 0.1) > _MANY_LIKELY:
        shares, aliases = _alias_table(chances)

        def by_alias(uniform: Uniform) -> Iterator[int]:
            for _ in range(size):
                cell = _below(n, uniform)
                yield cell if uniform() < shares[cell] else aliases[cell]

        return np.array(stream.one_by_one(by_alias, size), np.intp)
    order = _most_likely_first(chances)
    return order[chances[order].cumsum()[:-1].searchsorted(stream.take(size))]


def weighted_without_replacement(stream: Stream, chances: Floats, size: int) -> Positions:
    order = _most_likely_first(chances)
    left, candidates, total, drawn = chances[order], order.tolist(), 1.0, []
    for uniform in stream.take(size).tolist():
        place = left[:-1].cumsum().searchsorted(total * uniform)
        drawn.append(candidates.pop(place))
        total -= left[place]
        left[place:-1] = left[place + 1 :]
        left = left[:-1]
    return np.array(drawn, np.intp)
