"""Keeping a script's comments and blank lines in their places."""

from __future__ import annotations

import re
from typing import NamedTuple

_TEXT_OR_COMMENT = re.compile(
    r"""\b[rR](["'])(-*)[(\[{].*?[)\]}]\2\1"""
    r"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|%[^%\n]*%|(?P<comment>#[^\n]*)""",
    re.DOTALL,
)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
# What Python, its linters or a notebook would take for an order.
_DIRECTIVE = re.compile(
    r"#(?=\s*(noqa|%%|(ruff|flake8|fmt|isort|yapf|type|mypy|pyright)\s*:)|!)", re.IGNORECASE
)


def comment(text: str) -> str:
    """The text as one Python comment that stays a mere comment."""
    text = "".join(character if character.isprintable() or character == "\t" else " " for character in text)
    return _DIRECTIVE.sub("# (R)", text if text.startswith("#") else f"# {text}").rstrip()


class _Comment(NamedTuple):
    start: int
    end: int
    text: str


class Comments:
    def __init__(self, source: str, marks: dict[int, str]) -> None:
        """`marks` are comments of our own, by where they start."""
        self._source = source
        found = (match for match in _TEXT_OR_COMMENT.finditer(source) if match["comment"])
        self._all = [_Comment(*own.span(), marks.get(own.start()) or comment(own[0])) for own in found]
        self._all.append(_Comment(len(source) + 1, 0, ""))
        self.state = 0, 0  # the next comment, and how far the text has been dealt with

    def before(self, start: int, end: int | None = None) -> list[str]:
        """The comments and blank lines up to a statement, and then the comments inside it, up to `end`."""
        place, done = self.state
        lines: list[str] = []
        while (own := self._all[place]).start < start:
            lines += [*self._blank(done, own.start), own.text]
            place, done = place + 1, own.end
        lines += self._blank(done, start)
        while end is not None and (own := self._all[place]).start < end:
            lines.append(own.text)
            place += 1
        self.state = place, max(done, start if end is None else end)
        return lines

    def _blank(self, done: int, up_to: int) -> list[str]:
        return [""] if done and _BLANK_LINE.search(self._source, done, up_to) else []

    def after(self, end: int) -> str:
        """The comment that ends the statement's line."""
        own = self._all[self.state[0]]
        if own.start < end or not own.text or self._source[end : own.start].strip(" \t;"):
            return ""
        self.state = self.state[0] + 1, own.end
        return "" if own.text == "#" else f"  {own.text}"
