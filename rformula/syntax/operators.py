"""How tightly each operator binds, and how R writes it."""

from __future__ import annotations

from enum import IntEnum, auto
from typing import NamedTuple


class Level(IntEnum):
    """Precedence, from the loosest to the tightest."""

    KEYWORD = auto()
    HELP = auto()
    EQUALS = auto()
    ASSIGN = auto()
    FORMULA = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    COMPARISON = auto()
    SUM = auto()
    PRODUCT = auto()
    SPECIAL = auto()
    SEQUENCE = auto()
    SIGN = auto()
    POWER = auto()
    INDEX = auto()
    MEMBER = auto()
    NAMESPACE = auto()


class Operator(NamedTuple):
    text: str
    level: Level
    may_break: bool = False  # whether a full line may end after it


def _spaced(names: str, level: Level, may_break: bool = True) -> dict[str, Operator]:
    return {name: Operator(f" {name} ", level, may_break) for name in names.split()}


def _tight(names: str, level: Level) -> dict[str, Operator]:
    return {name: Operator(name, level) for name in names.split()}


_BINARY = {
    **_tight("?", Level.HELP),
    **_spaced("=", Level.EQUALS, may_break=False),
    **_spaced("<- <<-", Level.ASSIGN, may_break=False),
    **_spaced("~", Level.FORMULA),
    **_spaced("| ||", Level.OR),
    **_spaced("& &&", Level.AND),
    **_spaced("< <= > >= == !=", Level.COMPARISON),
    **_spaced("+ -", Level.SUM),
    **_spaced("*", Level.PRODUCT),
    **_tight("/", Level.PRODUCT),
    **_tight("%% %/%", Level.SPECIAL),
    **_spaced("%*%", Level.SPECIAL),
    **_tight(":", Level.SEQUENCE),
    **_tight("^", Level.POWER),
    **_tight("$ @", Level.MEMBER),
    **_tight(":: :::", Level.NAMESPACE),
}
PREFIXES = {"?": Level.HELP, "~": Level.FORMULA, "!": Level.NOT, "+": Level.SIGN, "-": Level.SIGN}
RIGHT_TO_LEFT = frozenset({Level.EQUALS, Level.ASSIGN, Level.POWER})
SPECIAL_FORMS = frozenset(
    {"(", "{", "[", "[[", "!", "if", "for", "while", "repeat", "break", "next", "function", "return"}
)


def binary_operator(name: str) -> Operator | None:
    if name in _BINARY:
        return _BINARY[name]
    if len(name) > 1 and name[0] == name[-1] == "%":
        return Operator(f" {name} ", Level.SPECIAL, may_break=True)
    return None
