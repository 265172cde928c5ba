"""Whether R prints the value of a statement at the top level."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from rformula.porting.reading.scanning import ASSIGNMENTS, LOOPS, called_name, has_default, is_call, parts
from rformula.porting.tracing.facts import Varies
from rformula.porting.writing.context import Context
from rformula.scripts.library import function_named
from rformula.syntax.tree import Call, Constant, Lambda, Node, Symbol, call

_INVISIBLE = (*ASSIGNMENTS, *LOOPS, "set.seed", "options", "plot", "invisible")
_FAILURE = call("invisible", Symbol("error"))  # what `try` gives when its code stops


class Visibility(Enum):
    NEVER = auto()
    ALWAYS = auto()
    UNLESS_NULL = auto()
    BY_BRANCH = auto()  # the data picks a branch, and Python could not tell from its value which


class _End(NamedTuple):
    is_null: bool
    is_visible: bool


def visibility(t: Context, node: Node) -> tuple[Visibility, set[Lambda]]:
    """With it come the script's functions through which the value may pass."""
    functions: set[Lambda] = set()
    ends = {_end(t, own) for own in _outcomes(t, node, functions)}
    if ends == {_End(is_null=True, is_visible=False), _End(is_null=False, is_visible=True)}:
        return Visibility.UNLESS_NULL, functions
    answers = {own.is_visible for own in ends}
    if len(answers) == 2 and t.facts(node).varies is Varies.WITH_DATA:
        return Visibility.BY_BRANCH, functions
    is_visible = t.trace.visible.get(node, True in answers) or not isinstance(node, Call)
    return Visibility.ALWAYS if is_visible else Visibility.NEVER, functions


def _end(t: Context, node: Node | None) -> _End:
    is_null = node is None or t.facts(node).shape == "null" or is_call(node, "cat", "message")
    if not isinstance(node, Call):
        return _End(is_null, node is not None)
    name = called_name(node) or ""
    function = function_named(name)
    is_invisible = getattr(getattr(function, "default", function), "invisible", False) or name in _INVISIBLE
    return _End(is_null, t.trace.visible.get(node, not is_invisible))


def _outcomes(t: Context, node: Node, functions: set[Lambda]) -> Iterator[Node | None]:
    """`_ends`, followed into the script's functions, which are added to `functions`."""
    for end in _ends(node):
        is_own_call = isinstance(end, Call) and end in t.analysis.variables
        closures = t.facts(end.function).closures if isinstance(end, Call) and is_own_call else ()
        if not closures:
            yield end
        for definition in {own.definition for own in closures} - functions:
            functions.add(definition)
            for result in _results(definition):
                yield from _outcomes(t, result, functions)


def _results(definition: Lambda) -> Iterator[Node]:
    yield definition.body
    for node in parts(definition.body, into_functions=False):
        if isinstance(node, Call) and node.name == "return":
            yield node.operands[0] if node.operands else Constant(None, "NULL")


def _ends(node: Node) -> Iterator[Node | None]:
    """The expressions on which code can end. None is an `if` or a `switch` that takes no branch."""
    if not isinstance(node, Call):
        yield node
    elif node.name in ("{", "suppressWarnings", "suppressMessages") and node.operands:
        yield from _ends(node.operands[-1 if node.name == "{" else 0])
    elif node.name in ("if", "switch"):
        for branch in node.operands[1:]:
            yield from _ends(branch)
        if not has_default(node):
            yield None
    elif node.name == "try" and node.operands:
        yield from (*_ends(node.operands[0]), _FAILURE)
    elif node.name == "tryCatch":
        for value in (own for label, own in node.arguments if own and label != "finally"):
            for result in _results(value) if isinstance(value, Lambda) else [value]:
                yield from _ends(result)
    elif node.name not in ("return", "stop"):
        yield node
