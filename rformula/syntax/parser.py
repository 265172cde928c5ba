"""Text to trees, by the LALR grammar in r.lark."""

from __future__ import annotations

import os
import re
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, UnexpectedToken

from rformula.base.caches import bounded_cache
from rformula.base.errors import RFormulaError, Span
from rformula.base.limits import MAX_LENGTH, MAX_NESTING
from rformula.syntax.builder import TreeBuilder
from rformula.syntax.lexer import END, tokenize
from rformula.syntax.mistakes import guess_intention, unexpected
from rformula.syntax.operators import Level, infix, needs_parentheses_before
from rformula.syntax.pipes import Placeholder
from rformula.syntax.tree import Call, Lambda, Node, tree_bytes

_MAX_STACK = 10 * MAX_NESTING  # no level of nesting holds this many unfinished parts


@bounded_cache(512, lambda tree, text: len(text) + tree_bytes(tree))
def parse(text: str) -> Node:
    """The tree of one expression, which may run over several lines. Trees are shared: never change one.

    >>> parse("mpg ~ wt + hp").name
    '~'
    """
    return _parse(text, script=False)[0][0]


def parse_program(text: str) -> list[Node]:
    """The trees of the statements of a script.

    >>> [statement.name for statement in parse_program("x <- 1; print(x)")]
    ['<-', 'print']
    """
    return _parse(text, script=True)[0]


def parse_line(text: str, start: int) -> tuple[list[Node], int]:
    """The statements of a script from a place to the first line that finishes one, and where the rest begins.

    R reads a script in this way, so what follows need not be R.

    >>> statements, rest = parse_line("x <- scan(); y\\n1 2 3", 0)
    >>> len(statements), rest
    (2, 15)
    """
    statements, end = _parse(text, script=True, start=start)
    return statements, end.end if end.end > end.start else len(text)


@cache
def _grammar() -> tuple[Lark, re.Pattern[str]]:
    """The parser, and one pattern that matches any token. Threads that race here each build an equal pair."""
    packaged = Path(__file__).with_name("r.lark")
    path = packaged if packaged.exists() else Path(__file__).parents[2] / "grammar" / "r.lark"
    builder: Any = TreeBuilder()
    source = path.read_text(encoding="utf-8")
    # The tables take a twentieth of a second to work out, so they are kept where Python keeps compiled code.
    compiled = Path(__file__).with_name("__pycache__")
    saved = os.access(compiled, os.W_OK) and str(compiled / "r.lark.tables")
    lark = Lark(source, start="program", parser="lalr", lexer="basic", transformer=builder, cache=saved)
    tokens = "|".join(f"(?P<{token.name}>{token.pattern.to_regexp()})" for token in lark.terminals)
    return lark, re.compile(tokens)


def _parse(text: str, *, script: bool, start: int | None = None) -> tuple[list[Node], Span]:
    if len(text) > MAX_LENGTH:
        raise RFormulaError("input buffer overflow", hint=f"The limit is {MAX_LENGTH:,} characters.")
    if not start and (nul := text.find("\0")) >= 0:
        raise RFormulaError("nul character not allowed", span=Span(text, nul, nul + 1))
    lark, scanner = _grammar()
    state = lark.parse_interactive("").parser_state
    for token in tokenize(text, scanner, script=script, start=start):
        try:
            statements = state.feed_token(token, token.type == END)  # type: ignore[arg-type]
        except UnexpectedToken:
            raise unexpected(token, guess_intention(token, scanner)) from None
        if len(state.state_stack) > _MAX_STACK:
            raise _too_deep(token.span)
    if not script and len(statements) != 1:
        if not statements:
            raise unexpected(token)
        raise RFormulaError("parsing result not of length one", span=statements[1].span)
    if len(text) > MAX_NESTING or "_" in text:
        _check_finished(statements)
    return statements, token.span


def _check_finished(statements: list[Node]) -> None:
    """Refuse a placeholder that no pipe filled, and a tree too deep for later stages to recurse through."""
    pending: list[tuple[Node | None, int]] = [(statement, 0) for statement in statements]
    while pending:
        node, depth = pending.pop()
        if isinstance(node, Placeholder):
            raise RFormulaError("invalid use of pipe placeholder", span=node.span)
        if node and depth > MAX_NESTING:
            raise _too_deep(node.span)
        if isinstance(node, Lambda):
            pending.append((node.body, depth + 1))
            pending += [(default, depth + 1) for _, default in node.parameters]
        elif isinstance(node, Call):
            pending.append((node.function, depth + 1))
            inside = [(value, depth + 1) for _, value in node.arguments]
            if _extends_chain(node):
                inside[0] = (node.arguments[0].value, depth)
            pending += inside


def _extends_chain(node: Call) -> bool:
    """Whether the node adds an operand to a chain such as a long sum, which a loop can follow."""
    operator = infix(node)
    if operator is None or operator.level >= Level.MEMBER:
        return False
    return not needs_parentheses_before(node.arguments[0].value, operator.level)


def _too_deep(span: Span | None) -> RFormulaError:
    hint = f"An expression may be nested {MAX_NESTING} deep."
    return RFormulaError("contextstack overflow", span=span, hint=hint)
