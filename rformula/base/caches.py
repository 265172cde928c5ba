"""Caches that are bounded in bytes as well as in entries."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
MOST_BYTES = 16 << 20


def bounded_cache(entries: int, footprint: Callable[..., int]) -> Callable[[Function], Function]:
    """An `lru_cache` that is emptied each time it has taken in MOST_BYTES. The newest entry always stays.

    `footprint` estimates the bytes of an entry from the result and the arguments. Only a miss pays for it.
    """

    def decorate(function: Function) -> Function:
        taken = 0

        @lru_cache(maxsize=entries)
        @wraps(function)
        def cached(*arguments: Any) -> Any:
            nonlocal taken
            result = function(*arguments)
            size = footprint(result, *arguments)
            taken += size
            if taken > MOST_BYTES:
                cached.cache_clear()
                taken = size
            return result

        return cast(Function, cached)

    return decorate


def text_bytes(texts: tuple[str, ...]) -> int:
    """About what the strings take, each with its header and the pointer to it."""
    return sum(map(len, texts)) + 64 * len(texts)
