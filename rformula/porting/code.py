"""A piece of Python, and what it holds when it runs."""

from __future__ import annotations

import keyword
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from rformula.porting.tracing import Seen


class NoIdiom(Exception):
    """There is no Python for this expression that is sure to mean the same."""


class Form(Enum):
    SCALAR = auto()
    LITERAL = auto()  # a list of scalars, which only our functions take for a vector
    ARRAY = auto()  # of any dimension, with no names; text, factors and gappy integers are pandas' arrays
    COLUMN = auto()  # a Series whose index is its frame's, and no names of R's
    NAMED = auto()  # a Series or a DataFrame whose labels are R's names
    FRAME = auto()
    OPAQUE = auto()  # only fit to be handed back to rformula


class Binding(IntEnum):
    """Python's precedence, loosest first."""

    CHOICE = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    COMPARISON = auto()
    BIT_OR = auto()
    BIT_AND = auto()
    SUM = auto()
    PRODUCT = auto()
    SIGN = auto()
    POWER = auto()
    ATOM = auto()


class Code(NamedTuple):
    text: str
    form: Form = Form.OPAQUE
    binding: Binding = Binding.ATOM
    is_int: bool = False  # sure to be Python's or NumPy's integers
    owner: str | None = None  # the variable whose memory it may share

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"

    @property
    def atom(self) -> str:
        return self.within(Binding.ATOM)

    def then(self, suffix: str, form: Form) -> Code:
        """An attribute, an item or a method of this."""
        return Code(self.atom + suffix, form, owner=self.owner)


def usual_form(seen: Seen) -> Form:
    """The form in which rformula hands such a value to Python, and so in which variables hold it."""
    if seen.shape in ("vector", "matrix", "factor"):
        return Form.NAMED if seen.named else Form.SCALAR if seen.is_single else Form.ARRAY
    return Form.FRAME if seen.shape == "frame" else Form.OPAQUE


def string(text: str) -> str:
    """A Python literal that holds exactly this text, in double quotes unless they need more escapes."""
    literal = repr(text)
    return f'"{literal[1:-1]}"' if literal[0] == "'" and '"' not in text else literal


def is_plain_name(name: str) -> bool:
    return name.isascii() and name.isidentifier() and not keyword.iskeyword(name)
