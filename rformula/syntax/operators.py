"""How tightly each operator binds, and how R writes it."""

from __future__ import annotations

from enum import IntEnum, auto
from typing import NamedTuple

from rformula.syntax.tree import Call, Constant, Lambda, Node, Symbol


class Level(IntEnum):
    """Precedence, from the loosest to the tightest."""

    KEYWORD = auto()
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


BINARY = {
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
_PREFIXES = {"~": Level.FORMULA, "!": Level.NOT, "+": Level.SIGN, "-": Level.SIGN}
_KEYWORD_OPERANDS = {"if": (2, 3), "for": (3,), "while": (2,), "repeat": (1,)}
_RIGHT_TO_LEFT = frozenset({Level.EQUALS, Level.ASSIGN, Level.POWER})
_NOT_LEFT_TO_RIGHT = _RIGHT_TO_LEFT | {Level.COMPARISON}


def infix(node: Node | None) -> Operator | None:
    """The operator between the two arguments of the node, if R writes it that way."""
    if not (isinstance(node, Call) and len(node.arguments) == 2 and isinstance(node.function, Symbol)):
        return None
    name, (left, right) = node.function.name, node.arguments
    if operator := BINARY.get(name):
        return operator if operator.level < Level.MEMBER or _can_name_member(right.value) else None
    if len(name) > 1 and name[0] == name[-1] == "%" and not (left.name or right.name):
        return Operator(f" {name} ", Level.SPECIAL, may_break=True)
    return None


def _can_name_member(node: Node | None) -> bool:
    return isinstance(node, Symbol) or (isinstance(node, Constant) and node.kind == "character")


def prefix_level(node: Node | None) -> Level | None:
    """How tightly the node binds what follows, if it starts with an operator or a keyword."""
    if isinstance(node, Lambda):
        return Level.KEYWORD
    if not isinstance(node, Call) or node.name is None:
        return None
    if len(node.arguments) in _KEYWORD_OPERANDS.get(node.name, ()):
        return Level.KEYWORD
    return _PREFIXES.get(node.name) if len(node.arguments) == 1 else None


def needs_parentheses_before(operand: Node | None, level: Level) -> bool:
    """Whether the left operand of an operator at `level` would be misread without them."""
    if inner := infix(operand):
        return inner.level < level or (inner.level == level and level in _NOT_LEFT_TO_RIGHT)
    return _swallows(operand, level)


def needs_parentheses_after(operand: Node | None, level: Level, following: Level | None) -> bool:
    """The same for a right operand, which comes just before an operator at `following`, if any."""
    if inner := infix(operand):
        return inner.level < level or (inner.level == level and level not in _RIGHT_TO_LEFT)
    return following is not None and _swallows(operand, following)


def _swallows(operand: Node | None, following: Level) -> bool:
    prefix = prefix_level(operand)
    return prefix is not None and prefix < following


def takes_else(node: Node | None) -> bool:
    """Whether it ends in an `if` that would claim an `else` which is written after it."""
    while infix(node) or prefix_level(node):
        if isinstance(node, Lambda):
            node = node.body
        elif isinstance(node, Call):
            if node.name == "if" and len(node.arguments) == 2:
                return True
            node = node.arguments[-1].value
    return False
