"""R's arguments as Python's: in an order that it allows, and with whole numbers of the right type."""

from __future__ import annotations

import keyword
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from rformula.base.errors import RFormulaError
from rformula.base.names import python_name
from rformula.porting.analysis.arguments import matched
from rformula.porting.reading.scanning import text_of
from rformula.porting.tracing.facts import Doubles, Varies
from rformula.porting.writing.code import NAMED_DOTS, POSITIONAL_DOTS, Code, Form, NoIdiom, keywords
from rformula.porting.writing.translator import Translator
from rformula.syntax.tree import Argument, Call, Constant, Node

_FIRST_SCIENTIFIC = 1e5  # R prints this double as 1e+05, and the integer in full


class Passed(NamedTuple):
    formal: str | None  # the parameter that takes it, or None where `...` does
    label: str | None
    text: str


def only_arguments(node: Call, *labels: str, optional: int = 0) -> list[Node]:
    """The arguments of a call that gives these and no others, in this order."""
    is_in_order = all(own.value and own.name in (None, label) for own, label in zip(node.arguments, labels))
    are_enough = len(labels) - optional <= len(node.arguments) <= len(labels)
    if not (is_in_order and are_enough) or "..." in map(text_of, node.operands):
        raise NoIdiom
    return node.operands


def flag(t: Translator, node: Node | None) -> bool:
    """An argument that is TRUE or FALSE as written, and FALSE if it is left out."""
    text = "False" if node is None else t.code(node).text
    if text not in ("True", "False"):
        raise NoIdiom
    return text == "True"


def as_printed(t: Translator, node: Node, code: Code) -> Code:
    """A double that Python may hold as an int is made a float, if it may be so large that it would show."""
    facts = t.facts(node)
    if facts.doubles is not Doubles.IN_R or code.form is not Form.SCALAR or isinstance(node, Constant):
        return code
    size = max(-facts.least, facts.most)
    if size < _FIRST_SCIENTIFIC or (size == inf and facts.varies is not Varies.WITH_DATA):
        return code
    return code.as_float() if facts.complete else Code(f"{t.use('R')}.as_numeric({code.text})", Form.SCALAR)


def as_typed(t: Translator, node: Node, code: Code) -> Code:
    """For a function that keeps the type of its argument, and would take Python's int for a double."""
    if code.form is Form.SCALAR and code.is_int and t.facts(node).kind == "integer":
        return Code(f"{t.use('np')}.int64({code.text})", Form.SCALAR, is_int=True)
    return code


def takers_of(formals: Sequence[str], arguments: Sequence[Argument]) -> list[str | None]:
    try:
        return matched(formals, arguments)
    except RFormulaError:
        raise NoIdiom from None


def for_python_function(parameters: dict[str, str], by_position: int, given: list[Passed]) -> list[str]:
    """By position as far as R's positions are Python's, and then by name.

    `parameters` has Python's name for each of R's, and the first `by_position` can be given by position.
    """
    formals = list(parameters)[:by_position]

    def rank(own: Passed) -> int:
        return formals.index(own.formal) if own.formal in formals else len(formals) + bool(own.label)

    # With an unnamed argument for `...`, every parameter before that has to be filled by position.
    has_extra = any(own.formal is None and own.label is None for own in given)
    positional: list[str] = []
    named: dict[str, str] = {}
    for formal, label, text in sorted(given, key=rank) if has_extra else given:
        is_next = formal == next(iter(formals[len(positional) :]), None)
        name = parameters[formal] if formal else label and python_name(label)
        if is_next and not named and (label is None or (has_extra and formal)):
            positional.append(text)
        elif name and name not in named:
            named[name] = text
        else:
            raise NoIdiom
    return [*positional, *keywords(named.items())]


def for_r_function(t: Translator, given: list[Passed], keeps_labels: bool) -> list[str]:
    """In an order that Python allows, and that R reads as it reads the original."""
    labels = [own.label for own in given if own.label is not None]
    is_repeated = len(set(labels)) < len(labels)
    last_bare = max((i for i, own in enumerate(given) if own.formal is own.label is None), default=-1)
    positional, named = [], []
    for place, (formal, label, text) in enumerate(given):
        if label is None:
            positional.append(text)
        elif formal is None and (is_repeated or (place < last_bare if keeps_labels else "_" in label)):
            positional.append(f"{t.use('R')}.named({keywords([(label, text)])[0]})")
        else:
            spelt = label if keeps_labels and formal is None else python_name(label)
            named.append((f"{spelt}_" if keyword.iskeyword(spelt) else spelt, text))
    dots = [NAMED_DOTS] if POSITIONAL_DOTS in positional else []
    return [*positional, *keywords(named), *dots]
