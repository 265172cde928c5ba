"""R's global options."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from numbers import Real
from opcode import opname
from types import FrameType
from typing import Any

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, suggestion
from rformula.base.limits import LARGEST_INTEGER
from rformula.base.names import dotted_name, python_name

NA_ACTIONS = ("na.omit", "na.exclude", "na.fail", "na.pass")


@dataclass(frozen=True, slots=True)
class Options:
    digits: int = 7
    width: int = 80
    scipen: int = 0
    max_print: int = 99999
    show_signif_stars: bool = True
    useFancyQuotes: bool = True
    contrasts: tuple[str, str] = ("contr.treatment", "contr.poly")
    na_action: str = "na.omit"


@dataclass(slots=True)
class _Scope:
    settings: Options


# One scope serves the whole process; a `with` block opens another for its own thread.
_scope: ContextVar[_Scope] = ContextVar("options", default=_Scope(Options()))  # noqa: B039


def current_options() -> Options:
    return _scope.get().settings


@contextmanager
def using(settings: Options) -> Iterator[None]:
    """Work under the options of another thread or process."""
    token = _scope.set(_Scope(settings))
    try:
        yield
    finally:
        _scope.reset(token)


def _whole(low: int, high: int) -> Callable[[str, Any], int]:
    def check(name: str, value: Any) -> int:
        if not isinstance(value, Real) or not low <= float(value) <= high:
            raise RFormulaError(f"invalid '{name}' parameter, allowed {low}...{high}")
        return int(float(value))

    return check


def _flag(name: str, value: Any) -> bool:
    if value not in (True, False):
        raise RFormulaError(f"invalid value for '{name}'", hint="It must be True or False.")
    return bool(value)


def _r_name(value: Any) -> str:
    return dotted_name(str(getattr(value, "__name__", value)))


def _contrasts(name: str, value: Any) -> tuple[str, ...]:
    pair = list(value.values()) if isinstance(value, Mapping) else value
    if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) != 2:
        hint = 'Give one name for unordered factors and one for ordered: ["contr.sum", "contr.poly"].'
        raise RFormulaError(f"invalid value for '{name}'", hint=hint)
    return tuple(map(_r_name, pair))


def na_action_name(value: Any) -> str:
    """R's name for a missing-value policy, given as the function or as its name."""
    return choose(_r_name(value), NA_ACTIONS, "na_action")


_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "digits": _whole(0, 22),
    "width": _whole(10, 10000),
    "scipen": _whole(-9, 9999),
    "max_print": _whole(1, LARGEST_INTEGER),
    "show_signif_stars": _flag,
    "useFancyQuotes": _flag,
    "contrasts": _contrasts,
    "na_action": lambda _, value: na_action_name(value),
}


def _heads_a_block(caller: FrameType) -> bool:
    """Whether the call that the frame is making is the subject of a `with` statement."""
    following = caller.f_code.co_code[caller.f_lasti + 2 :: 2].lstrip(b"\0")  # past the call's inline cache
    names = [opname[code] for code in following[:2]]
    return names[:1] == ["BEFORE_WITH"] or names == ["COPY", "LOAD_SPECIAL"]  # the second since Python 3.14


class options(dict[str, Any]):
    """Set R's options. The result holds the values they had, so `options(old)` puts them back.

    The options are `digits`, `width`, `scipen`, `max_print`, `show_signif_stars`, `useFancyQuotes`,
    `contrasts` and `na_action`. As a context manager it affects its own thread only, and restores every
    option on exit, including any set inside the block.

    >>> from rformula import options, rprint
    >>> with options(digits=3):
    ...     rprint(3.14159)
    [1] 3.14
    """

    def __init__(self, saved: Mapping[str, Any] | None = None, /, **settings: Any) -> None:
        changes = {}
        for spelling, value in {**(saved or {}), **settings}.items():
            name = python_name(spelling)
            if name not in _CHECKS:
                hint = suggestion(name, _CHECKS) or f"The options are {', '.join(_CHECKS)}."
                raise RFormulaError(f"unsupported option '{spelling}'", hint=hint)
            changes[name] = _CHECKS[name](name, value)
        scope = _scope.get()
        self._before = scope.settings
        self._after = replace(self._before, **changes)
        # Set now and undone on entry, a block's options would reach any thread that ran in between.
        self._is_applied = not _heads_a_block(sys._getframe(1))
        if self._is_applied:
            scope.settings = self._after
        super().__init__({name: getattr(self._before, name) for name in changes or _CHECKS})

    def __enter__(self) -> options:
        if self._is_applied:
            _scope.get().settings = self._before
        self._token = _scope.set(_Scope(self._after))
        return self

    def __exit__(self, *exception: object) -> None:
        _scope.reset(self._token)


def getOption(x: str, default: Any = None) -> Any:
    """The value of one option.

    >>> from rformula import getOption
    >>> getOption("digits")
    7
    """
    name = python_name(x)
    return getattr(current_options(), name) if name in _CHECKS else default
