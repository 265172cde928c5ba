"""Trees to text, as R's `deparse` writes them."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

from rformula.base.caches import bounded_cache
from rformula.base.notation import format_number
from rformula.base.options import current_options
from rformula.syntax.names import backticked, is_syntactic, quoted
from rformula.syntax.operators import (
    Level,
    Operator,
    infix,
    needs_parentheses_after,
    needs_parentheses_before,
    prefix_level,
    takes_else,
)
from rformula.syntax.tree import Argument, Call, Constant, Data, Lambda, Node, Symbol, tree_bytes

_MISSING = {
    "NULL": "NULL",
    "logical": "NA",
    "integer": "NA_integer_",
    "double": "NA_real_",
    "character": "NA_character_",
}
_JUMPS = ("break", "next")


def deparse(node: Node, backtick: bool = True) -> str:
    """The expression as R writes it when no line is too long. Only braces take more than one line.

    >>> from rformula.syntax.parser import parse
    >>> deparse(parse("y~a+b / 1000000"))
    'y ~ a + b/1e+06'
    """
    return "\n".join(deparse_lines(node, inf, backtick))


def deparse_lines(node: Node, cutoff: float = 60, backtick: bool = True) -> list[str]:
    """R's `deparse(node, width.cutoff = cutoff)`.

    >>> from rformula.syntax.parser import parse
    >>> deparse_lines(parse("lm(formula = mpg ~ wt, data = mtcars)"), cutoff=20)
    ['lm(formula = mpg ~ wt, ', '    data = mtcars)']
    """
    if isinstance(node, Symbol):
        return [backticked(node.name) if backtick else node.name]
    return list(_lines(node, cutoff, current_options().scipen))


@bounded_cache(512, lambda _, node, *settings: tree_bytes(node))
def _lines(node: Node, cutoff: float, scipen: int) -> list[str]:
    """Trees never change, so a call that is made in a loop is written once. Numbers depend on `scipen`."""
    return _Writer(cutoff).lines_of(node)


def deparse_loosely(node: Node) -> str:
    """`deparse` with nothing to tell integers from doubles, or one type of NA from another."""
    return node.name if isinstance(node, Symbol) else "\n".join(_Writer(inf, typed=False).lines_of(node))


def _constant(node: Constant, typed: bool) -> str:
    if node.value is None:
        return _MISSING[node.kind] if typed or node.kind == "NULL" else "NA"
    if isinstance(node.value, str):
        return quoted(node.value)
    if node.kind == "logical":
        return "TRUE" if node.value else "FALSE"
    return f"{node.value:.0f}{'L' * typed}" if node.kind == "integer" else format_number(node.value, 15)


def _as_member(node: Node | None) -> Node | None:
    """After `$` or `@`, a string that is a valid name loses its quotes."""
    if isinstance(node, Constant) and isinstance(node.value, str) and is_syntactic(node.value):
        return Symbol(node.value)
    return node


def _is_block(node: Node | None) -> bool:
    return isinstance(node, Call) and node.name == "{"


class _Writer:
    """Writes a tree line by line. A line ends at the first permitted place after it passes the cutoff."""

    def __init__(self, cutoff: float, typed: bool = True) -> None:
        self.cutoff = cutoff
        self.typed = typed
        self.lines: list[str] = []
        self.line = bytearray()  # R measures a line in bytes of UTF-8
        self.indent = 0
        self.open_blocks = 0

    def lines_of(self, node: Node) -> list[str]:
        self.expression(node)
        self.end_line()
        return self.lines

    def write(self, text: str) -> None:
        if not self.line:
            self.line += b"    " * min(self.indent, 4) + b"  " * (self.indent - 4)
        self.line += text.encode(errors="backslashreplace")

    def end_line(self) -> None:
        self.lines.append(self.line.decode())
        self.line.clear()

    def wrap(self, indented: bool = False) -> bool:
        """End the line if it is full. Only the first such break in a list indents; say whether one has."""
        if len(self.line) <= self.cutoff:
            return indented
        self.end_line()
        self.indent += not indented
        return True

    def expression(self, node: Node | None, following: Level | None = None) -> None:
        """Write the node. `following` is the level of the operator that comes right after it."""
        if isinstance(node, Symbol):
            self.write(backticked(node.name))
        elif isinstance(node, Constant):
            self.write(_constant(node, self.typed))
        elif isinstance(node, Lambda):
            self.write("function(")
            self.arguments(node.parameters, formal=True)
            self.write(") ")
            self.expression(node.body)
        elif isinstance(node, Data):
            self.data(node)
        elif node is None:
            self.write("")  # an argument that is left out can still start a line
        else:
            self.call(node, following)

    def data(self, node: Data) -> None:
        """A line may end after an element of a vector, or before an item of a list, but not at attributes."""
        self.write(f"{node.name}(")
        indented = False
        for position, argument in enumerate(node.arguments, 1):
            if node.name == "list":
                indented = self.wrap(indented)
            self.arguments([argument])
            self.write(", " * (position < len(node.arguments)))
            if node.name == "c" and len(node.arguments) > 1:
                self.wrap(indented=True)
        self.indent -= indented
        self.write(")")

    def left_operand(self, node: Node | None, level: Level) -> None:
        if needs_parentheses_before(node, level):
            self.parenthesised(node)
        else:
            self.expression(node, level)

    def right_operand(self, node: Node | None, level: Level, following: Level | None) -> None:
        if needs_parentheses_after(node, level, following):
            self.parenthesised(node)
        else:
            self.expression(_as_member(node) if level is Level.MEMBER else node, following)

    def parenthesised(self, node: Node | None) -> None:
        self.write("(")
        self.expression(node)
        self.write(")")

    def call(self, node: Call, following: Level | None) -> None:
        name, values = node.name, [argument.value for argument in node.arguments]
        if operator := infix(node):
            self.chain(node, operator, following)
        elif (level := prefix_level(node)) is Level.KEYWORD:
            self.keyword(name, values)
        elif name and level:
            self.write(name)
            self.right_operand(values[0], level, following)
        elif name == "(" and len(values) == 1:
            self.parenthesised(values[0])
        elif name == "{":
            self.block(values)
        elif name in ("[", "[[") and values:
            self.left_operand(values[0], Level.INDEX)
            self.write(name)
            self.arguments(node.arguments[1:])
            self.write("]" * len(name))
        elif name in _JUMPS and not values:
            self.write(name)
        else:
            self.callee(node.function)
            self.write("(")
            self.arguments(node.arguments)
            self.write(")")

    def callee(self, function: Node) -> None:
        if isinstance(function, Call) and function.name in (None, *_JUMPS):
            self.parenthesised(function)
        else:
            self.left_operand(function, Level.INDEX)

    def chain(self, node: Call, operator: Operator, following: Level | None) -> None:
        """Binary operators. A long sum leans left, so a loop goes down that side."""
        links = [(operator, node.arguments[1].value, following)]
        first = node.arguments[0].value
        while isinstance(first, Call) and (inner := infix(first)):
            if needs_parentheses_before(first, operator.level):
                break
            links.append((inner, first.arguments[1].value, operator.level))
            operator, first = inner, first.arguments[0].value
        self.left_operand(first, operator.level)
        for operator, right, following in reversed(links):
            self.write(operator.text)
            indented = operator.may_break and self.wrap()
            self.right_operand(right, operator.level, following)
            self.indent -= indented

    def arguments(self, arguments: Sequence[Argument], formal: bool = False) -> None:
        indented = False
        for position, (name, value) in enumerate(arguments):
            if position:
                self.write(", ")
                indented = self.wrap(indented)
            if name:
                self.write(backticked(name) + ("" if formal and value is None else " = "))
            if isinstance(value, Call) and value.name == "=" and infix(value):
                self.parenthesised(value)
            else:
                self.expression(value)
        self.indent -= indented

    def block(self, statements: Sequence[Node | None]) -> None:
        self.write("{")
        self.open_blocks += 1
        self.indent += 1
        self.end_line()
        for statement in statements:
            self.expression(statement)
            self.end_line()
        self.indent -= 1
        self.open_blocks -= 1
        self.write("}")

    def keyword(self, name: str | None, parts: Sequence[Node | None]) -> None:
        if name == "repeat":
            self.write("repeat ")
            self.expression(parts[0])
            return
        self.write(f"{name} (")
        self.expression(parts[0])
        if name == "for":
            self.write(" in ")
            self.expression(parts[1])
        self.write(") ")
        if name == "if":
            self.branches(*parts[1:])
        else:
            self.expression(parts[-1])

    def branches(self, consequence: Node | None, *alternative: Node | None) -> None:
        """Inside braces, each branch of an `if` starts a line."""
        own_line = self.open_blocks > 0 and not _is_block(consequence)
        if own_line:
            self.end_line()
        self.indent += own_line
        if alternative and takes_else(consequence):
            self.parenthesised(consequence)
        else:
            self.expression(consequence)
        self.indent -= own_line
        if alternative:
            if self.open_blocks:
                self.end_line()
            self.write("else " if self.open_blocks else " else ")
            self.expression(alternative[0])
