"""Errors and warnings: R's words first, then the place and a suggestion."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import NamedTuple

from rformula.base.names import dotted_name

_CONTEXT = 40  # characters shown on each side of a caret in a long line
_ERRSTATE = "numpy._core._ufunc_config"  # where `@np.errstate` calls our functions from
_warning_handler: ContextVar[Callable[[str], None] | None] = ContextVar("warning_handler", default=None)


class Span(NamedTuple):
    """A stretch of R source text."""

    source: str
    start: int
    end: int

    @property
    def line(self) -> int:
        """The number of the line on which it starts."""
        return self.source.count("\n", 0, self.start) + 1

    def underlined(self) -> str:
        """The line that holds the start of the span, with carets beneath the span."""
        from wcwidth import wcswidth

        line_start = self.source.rfind("\n", 0, self.start) + 1
        before = self.source[line_start : self.start].replace("\t", " ")
        rest = self.source[self.start :].partition("\n")[0].replace("\t", " ")
        if len(before) > _CONTEXT:
            before = "..." + before[-_CONTEXT:]
        marked = rest[: min(self.end - self.start, _CONTEXT)]
        if len(rest) > 2 * _CONTEXT:
            rest = rest[: 2 * _CONTEXT] + "..."
        return f"  {before}{rest}\n  {' ' * wcswidth(before)}{'^' * max(wcswidth(marked), 1)}"


class RFormulaError(Exception):
    """The base of every error that rformula raises.

    >>> from rformula import RFormulaError, terms
    >>> try:
    ...     terms("y ~ .")
    ... except RFormulaError as error:
    ...     print(error.message)
    '.' in formula and no 'data' argument
    """

    def __init__(self, message: str, *, span: Span | None = None, hint: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.span = span
        self.hint = hint
        self.place: str | None = None  # the file and line, in a script

    def __str__(self) -> str:
        parts = (
            self.message,
            self.place and f"In {self.place}:",
            self.span and self.span.underlined(),
            self.hint,
        )
        return "\n".join(part for part in parts if part)


class Unsupported(RFormulaError):
    """Something that R would do and we refuse. A script cannot catch it, and so go another way than in R."""


def missing_argument(name: str, hint: str | None = None) -> RFormulaError:
    return RFormulaError(f'argument "{name}" is missing, with no default', hint=hint)


def invalid_argument(name: str, wanted: str) -> RFormulaError:
    return RFormulaError(f"invalid '{dotted_name(name)}' argument", hint=f"It must be {wanted}.")


def unused_argument(name: str, hint: str | None = None) -> Unsupported:
    """An argument that we do not honour. R may have it, or let it through `...` unheeded."""
    return Unsupported(f"unused argument ({name})", hint=hint)


class RFormulaWarning(UserWarning):
    """The category of every warning that rformula gives."""


def in_package(frame: FrameType) -> bool:
    """Whether the frame runs rformula's own code. A doctest borrows a module's globals, and does not."""
    name = frame.f_globals.get("__name__")
    ours = isinstance(name, str) and name.startswith(("rformula.", _ERRSTATE))
    return ours and not frame.f_code.co_filename.startswith("<doctest")


@contextmanager
def warnings_to(handler: Callable[[str], None]) -> Iterator[None]:
    """Hand this thread's warnings to a function. One that it gives itself goes where it would have gone."""
    outer = _warning_handler.get()

    def handle(message: str) -> None:
        inner = _warning_handler.set(outer)
        try:
            handler(message)
        finally:
            _warning_handler.reset(inner)

    token = _warning_handler.set(handle)
    try:
        yield
    finally:
        _warning_handler.reset(token)


def calling_frame(frame: FrameType) -> FrameType:
    """The innermost frame, from this one outwards, that is not the package's own."""
    while in_package(frame) and frame.f_back is not None:
        frame = frame.f_back
    return frame


@contextmanager
def held_warnings() -> Iterator[list[str]]:
    """Collect this thread's warnings in a list, in place of giving them."""
    held: list[str] = []
    with warnings_to(held.append):
        yield held


def warn(message: str) -> None:
    """Give one of R's warnings, pointing at the line that called the package."""
    if (handler := _warning_handler.get()) is not None:
        handler(message)
        return
    frame, level = sys._getframe(), 1
    while frame.f_back is not None and in_package(frame):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, RFormulaWarning, stacklevel=level)


def suggestion(name: str, known: Iterable[str]) -> str | None:
    """A hint that offers the known name nearest to a misspelt one, if any is near."""
    from difflib import get_close_matches

    by_lower_case = {candidate.lower(): candidate for candidate in known}
    nearest = get_close_matches(name.lower(), by_lower_case, n=1)
    return f"Did you mean '{by_lower_case[nearest[0]]}'?" if nearest else None
