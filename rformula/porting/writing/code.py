"""A piece of Python, and what it holds when it runs."""

from __future__ import annotations

import keyword
from collections.abc import Iterable
from enum import Enum, IntEnum, auto
from typing import NamedTuple

import numpy as np

from rformula.porting.tracing.facts import Facts

POSITIONAL_DOTS, NAMED_DOTS = "*args", "**kwargs"  # R's `...`
SOME_VARIABLE = "?"  # the owner of a value that may be any variable's


class NoIdiom(Exception):
    """There is no Python for this expression that is sure to mean the same."""


class Form(Enum):
    SCALAR = auto()
    LITERAL = auto()  # a list of scalars, which only our functions take for a vector
    ARRAY = auto()  # with no names. Text may be a list, and a vector of any size may come as a scalar
    COLUMN = auto()  # a Series whose index is its frame's, and no names of R's
    NAMED = auto()  # a Series or a DataFrame whose labels are R's names
    FRAME = auto()
    RECORD = auto()  # a dict
    OPAQUE = auto()  # only fit to be handed back to rformula


class Binding(IntEnum):
    """Python's precedence, loosest first."""

    LAMBDA = auto()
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
    rows: str | None = None  # the frame whose index a column has
    items: tuple[Code, ...] = ()  # of a literal

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"

    @property
    def atom(self) -> str:
        return f"({self.text})" if self.text.isdigit() else self.within(Binding.ATOM)

    def then(self, suffix: str, form: Form) -> Code:
        """An attribute, an item or a method of this. Editing a container leaves its old parts alone."""
        is_container = self.form in (Form.FRAME, Form.RECORD)
        return Code(self.atom + suffix, form, owner=SOME_VARIABLE if is_container else self.owner)

    def by_position(self) -> Code:
        """R pairs elements by position, where pandas would align a column by its labels."""
        if self.form is not Form.COLUMN:
            return self
        return self.then(".values", Form.ARRAY)._replace(owner=self.owner or SOME_VARIABLE)

    def as_float(self) -> Code:
        """For a double of R's that Python may hold as an integer."""
        if self.form is Form.LITERAL:
            return literal(item.as_float() if item.is_int else item for item in self.items)
        if self.text.lstrip("-").isdigit():
            return self._replace(text=f"{self.text}.0", is_int=False)
        text = f"float({self.text})" if self.form is Form.SCALAR else f"{self.atom}.astype(float)"
        return Code(text, self.form, rows=self.rows)


def usual_form(facts: Facts) -> Form:
    """The form in which rformula hands such a value to Python, and so in which variables hold it."""
    if facts.shape in ("vector", "matrix", "factor"):
        return Form.NAMED if facts.named else Form.SCALAR if facts.is_single else Form.ARRAY
    return {"frame": Form.FRAME, "record": Form.RECORD}.get(facts.shape, Form.OPAQUE)


def literal(items: Iterable[Code]) -> Code:
    listed = tuple(items)
    return Code(f"[{', '.join(item.text for item in listed)}]", Form.LITERAL, items=listed)


def integer(value: int) -> Code:
    return Code(str(value), Form.SCALAR, Binding.ATOM if value >= 0 else Binding.SIGN, is_int=True)


def floating(value: float) -> Code:
    plain = repr(value)
    short = np.format_float_scientific(value, trim="-", exp_digits=1).replace("+", "")
    return Code(short if "e" in plain or len(short) + 2 < len(plain) else plain, Form.SCALAR)


def plus(code: Code, amount: int) -> str:
    """An integer expression moved by a constant, as simply as it can be written."""
    head, _, last = code.text.rpartition(" ")
    is_sum = code.binding is Binding.SUM and head[-2:] in (" +", " -")
    if not head and last.lstrip("-").isdigit():
        return str(int(last) + amount)
    if is_sum and last.isdigit():
        amount, code = amount + int(head[-1] + last), code._replace(text=head[:-2])
    return f"{code.within(Binding.SUM)} {'+' if amount > 0 else '-'} {abs(amount)}" if amount else code.text


def string(text: str) -> str:
    """A Python literal that holds exactly this text, in double quotes unless they need more escapes."""
    spelt = repr(text)
    return f'"{spelt[1:-1]}"' if spelt[0] == "'" and '"' not in text else spelt


def long_string(text: str) -> str:
    """`string`, with the line breaks as they are."""
    if "\n" not in text:
        return string(text)
    lines = ("".join(own if own == "\t" else repr(own)[1:-1] for own in line) for line in text.split("\n"))
    body = "\n".join(lines).replace('"""', r"\"\"\"")
    return f'"""{body}\n"""' if body.endswith('"') else f'"""{body}"""'


def keywords(arguments: Iterable[tuple[str, str]]) -> list[str]:
    """Named arguments in their order, by way of a dict where Python could not spell the name."""
    return [
        f"{name}={text}"
        if name.isascii() and name.isidentifier() and not keyword.iskeyword(name)
        else f"**{{{string(name)}: {text}}}"
        for name, text in arguments
    ]
