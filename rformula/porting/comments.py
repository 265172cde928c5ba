"""Keeping a script's comments and blank lines in their places."""

from __future__ import annotations

import re
from collections import deque
from typing import NamedTuple

_TEXT_OR_COMMENT = re.compile(
    r"""\b[rR](["'])(-*)[(\[{].*?[)\]}]\2\1|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|%[^%\n]*%|(?P<comment>#[^\n]*)""",
    re.DOTALL,
)


def comment(text: str) -> str:
    """The text as one Python comment, without anything that Python would take for the end of the line."""
    text = "".join(character if character.isprintable() or character == "\t" else " " for character in text)
    return (text if text.startswith("#") else f"# {text}").rstrip()


class _Comment(NamedTuple):
    start: int
    end: int
    text: str


class Comments:
    def __init__(self, source: str) -> None:
        self._source = source
        found = (match for match in _TEXT_OR_COMMENT.finditer(source) if match["comment"])
        self._pending = deque(_Comment(*match.span(), comment(match[0])) for match in found)
        self._done = 0

    def saved(self) -> tuple[deque[_Comment], int]:
        return self._pending.copy(), self._done

    def restore(self, state: tuple[deque[_Comment], int]) -> None:
        self._pending, self._done = state

    def before(self, start: int, end: int | None = None) -> list[str]:
        """The comments and blank lines up to a statement, and then the comments inside it, up to `end`."""
        lines: list[str] = []
        while self._pending and self._pending[0].start < start:
            own = self._pending.popleft()
            lines += [*self._blank(own.start), own.text]
            self._done = own.end
        lines += self._blank(start)
        while end is not None and self._pending and self._pending[0].start < end:
            lines.append(self._pending.popleft().text)
        self._done = max(self._done, start if end is None else end)
        return lines

    def _blank(self, up_to: int) -> list[str]:
        return [""] * bool(self._done and re.search(r"\n[ \t\r]*\n", self._source[self._done : up_to]))

    def after(self, end: int) -> str:
        """The comment that ends the statement's line."""
        if self._pending and not self._source[end : self._pending[0].start].strip(" \t;"):
            own = self._pending.popleft()
            self._done = own.end
            return f"  {own.text}"
        return ""

    def skip_to(self, end: int) -> None:
        while self._pending and self._pending[0].start < end:
            self._pending.popleft()
        self._done = end
