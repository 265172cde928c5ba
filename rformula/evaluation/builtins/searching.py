"""Running a regular expression against the clock, since some backtrack for longer than anyone can wait."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from time import thread_time
from typing import Any

from rformula.base.caches import bounded_cache
from rformula.base.errors import RFormulaError

_SECONDS = 1.0  # of processor time for all the strings of one call, which each add an allowance
_SECONDS_PER_CHARACTER = 2e-5
_LONGEST = 200_000  # characters of a pattern, with its counted repeats written out
_PARTS = re.compile(r"\\.|\[(?:\\.|[^\]\\])*+\]|\{(\d{1,9})(?:,\d*)?\}|.", re.DOTALL)
_LOOKS_BACK = re.compile(r"(?<!\[)\^|\\[AbBGmM]|\(\?<")


def _written_length(pattern: str) -> int:
    """How long the engine makes a pattern, as it writes `a{3}` out as `aaa`."""
    groups, last = [0], 0
    for part in _PARTS.finditer(pattern):
        if part[0] == "(":
            groups.append(0)
            continue
        if part[1]:
            last *= max(int(part[1]) - 1, 0)
        else:
            last = groups.pop() if part[0] == ")" and len(groups) > 1 else 1
        groups[-1] += last
        if groups[-1] > _LONGEST:
            break
    return sum(groups)


@bounded_cache(256, lambda _, pattern, flags: 500 * _written_length(pattern))
def _program(pattern: str, flags: int) -> Any:
    import regex  # which is slow to import

    if _written_length(pattern) > _LONGEST:
        raise re.error(f"With its repeats written out, a pattern may have {_LONGEST:,} characters")
    try:
        return regex.compile(pattern, flags, cache_pattern=False)
    except (regex.error, RecursionError) as error:
        raise re.error(str(error)) from None


class Searcher:
    """A compiled pattern, and the time that is left to the call that uses it."""

    def __init__(self, pattern: str, flags: int = 0) -> None:
        self._program = _program(pattern, int(flags))
        self._seconds = _SECONDS
        self._looks_back = _LOOKS_BACK.search(pattern) is not None

    @property
    def group_names(self) -> list[str]:
        """Empty for a group that has none."""
        named = {number: name for name, number in self._program.groupindex.items()}
        return [named.get(number + 1, "") for number in range(self._program.groups)]

    def search(self, text: str) -> re.Match[str] | None:
        return self._timed(self._program.search, text)

    def span_after(self, text: str, start: int) -> tuple[int, int] | None:
        """The first match in the rest of the text, taken as a string of its own."""
        if self._looks_back:
            found = self.search(text[start:])
            return found and (start + found.start(), start + found.end())
        found = self._timed(partial(self._program.search, pos=start), text)  # which spares a copy
        return found and found.span()

    def finditer(self, text: str) -> list[re.Match[str]]:
        return self._timed(lambda text, **limits: list(self._program.finditer(text, **limits)), text)

    def _timed(self, run: Callable[..., Any], text: str) -> Any:
        self._seconds += _SECONDS_PER_CHARACTER * (len(text) + 1)
        start = thread_time()
        try:
            return run(text, timeout=max(self._seconds, 0), concurrent=False)
        except TimeoutError:
            hint = "The pattern backtracks too much. Avoid a repeat inside a repeat, such as (a|aa)+."
            raise RFormulaError("match limit exceeded", hint=hint) from None
        finally:
            self._seconds -= thread_time() - start
