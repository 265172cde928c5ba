"""Trees to text, as R's `deparse` writes them."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

from rformula.base.numbers import format_number
from rformula.syntax.names import backticked, quoted
from rformula.syntax.operators import PREFIXES, RIGHT_TO_LEFT, Level, Operator, binary_operator
from rformula.syntax.tree import Argument, Call, Constant, Lambda, Node, Symbol

_MISSING = {
    "NULL": "NULL",
    "logical": "NA",
    "integer": "NA_integer_",
    "double": "NA_real_",
    "character": "NA_character_",
}
_KEYWORD_OPERANDS = {"if": (2, 3), "for": (3,), "while": (2,), "repeat": (1,)}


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
    writer = _Writer(cutoff)
    writer.expression(node)
    return [*writer.lines, writer.line]


def _constant(node: Constant) -> str:
    if node.value is None:
        return _MISSING[node.kind]
    if isinstance(node.value, str):
        return quoted(node.value)
    if node.kind == "logical":
        return "TRUE" if node.value else "FALSE"
    return f"{node.value:.0f}L" if node.kind == "integer" else format_number(node.value, 15)


def _infix(node: Node | None) -> Operator | None:
    """The operator that stands between the two arguments of the node, if it is written that way."""
    if not (isinstance(node, Call) and len(node.arguments) == 2 and isinstance(node.function, Symbol)):
        return None
    operator = binary_operator(node.function.name)
    if operator and operator.level >= Level.MEMBER:
        member = node.arguments[1].value
        if not (isinstance(member, Symbol) or (isinstance(member, Constant) and member.kind == "character")):
            return None
    return operator


def _prefix_level(node: Node | None) -> Level | None:
    """How tightly the node binds what follows, if it starts with an operator or a keyword."""
    if isinstance(node, Lambda):
        return Level.KEYWORD
    if isinstance(node, Constant):
        return Level.SIGN if isinstance(node.value, float) and node.value < 0 else None
    if not isinstance(node, Call) or node.name is None:
        return None
    if len(node.arguments) in _KEYWORD_OPERANDS.get(node.name, ()):
        return Level.KEYWORD
    return PREFIXES.get(node.name) if len(node.arguments) == 1 else None


def _needs_parentheses(operand: Node | None, level: Level, *, on_left: bool, followed: bool) -> bool:
    if isinstance(operand, Symbol):
        return False
    if inner := _infix(operand):
        if inner.level == level:
            return level == Level.COMPARISON or on_left == (level in RIGHT_TO_LEFT)
        return inner.level < level
    prefix = _prefix_level(operand)
    return prefix is not None and followed and prefix < level


def _is_block(node: Node | None) -> bool:
    return isinstance(node, Call) and node.name == "{"


class _Writer:
    """Writes a tree line by line. A line ends at the first permitted place after it passes the cutoff."""

    def __init__(self, cutoff: float) -> None:
        self.cutoff = cutoff
        self.lines: list[str] = []
        self.line = ""
        self.indent = 0
        self.open_blocks = 0

    def write(self, text: str) -> None:
        if not self.line:
            self.line = "    " * min(self.indent, 4) + "  " * (self.indent - 4)
        self.line += text

    def end_line(self) -> None:
        self.lines.append(self.line)
        self.line = ""

    def wrap(self, indented: bool = False) -> bool:
        """End the line if it is full. Only the first such break in a list indents; say whether one has."""
        if len(self.line) <= self.cutoff:
            return indented
        self.end_line()
        self.indent += not indented
        return True

    def expression(self, node: Node | None, followed: bool = False) -> None:
        if isinstance(node, Symbol):
            self.write(backticked(node.name))
        elif isinstance(node, Constant):
            self.write(_constant(node))
        elif isinstance(node, Lambda):
            self.write("function(")
            self.arguments(node.parameters, formal=True)
            self.write(") ")
            self.expression(node.body)
        elif node is not None:
            self.call(node, followed)

    def operand(self, node: Node | None, level: Level, *, on_left: bool, followed: bool) -> None:
        if _needs_parentheses(node, level, on_left=on_left, followed=followed):
            self.parenthesised(node)
        else:
            self.expression(node, followed)

    def parenthesised(self, node: Node | None) -> None:
        self.write("(")
        self.expression(node)
        self.write(")")

    def call(self, node: Call, followed: bool) -> None:
        name, values = node.name, [argument.value for argument in node.arguments]
        if operator := _infix(node):
            self.chain(node, operator, followed)
        elif (level := _prefix_level(node)) is Level.KEYWORD:
            self.keyword(name, values)
        elif name and level:
            self.write(name)
            self.operand(values[0], level, on_left=False, followed=followed)
        elif name == "(" and len(values) == 1:
            self.parenthesised(values[0])
        elif name == "{":
            self.block(values)
        elif name in ("[", "[[") and values:
            self.operand(values[0], Level.INDEX, on_left=True, followed=True)
            self.write(name)
            self.arguments(node.arguments[1:])
            self.write("]" * len(name))
        elif name in ("break", "next") and not values:
            self.write(name)
        else:
            self.operand(node.function, Level.INDEX, on_left=True, followed=True)
            self.write("(")
            self.arguments(node.arguments)
            self.write(")")

    def chain(self, node: Call, operator: Operator, followed: bool) -> None:
        """Binary operators. A long sum leans left, so a loop goes down that side."""
        links = [(operator, node.arguments[1].value, followed)]
        first = node.arguments[0].value
        while isinstance(first, Call) and (inner := _infix(first)):
            if _needs_parentheses(first, operator.level, on_left=True, followed=True):
                break
            links.append((inner, first.arguments[1].value, True))
            operator, first = inner, first.arguments[0].value
        self.operand(first, operator.level, on_left=True, followed=True)
        for operator, right, followed in reversed(links):
            self.write(operator.text)
            indented = operator.may_break and self.wrap()
            self.operand(right, operator.level, on_left=False, followed=followed)
            self.indent -= indented

    def arguments(self, arguments: Sequence[Argument], formal: bool = False) -> None:
        indented = False
        for position, (name, value) in enumerate(arguments):
            if position:
                self.write(", ")
                indented = self.wrap(indented)
            if name:
                self.write(backticked(name) + ("" if formal and value is None else " = "))
            if isinstance(value, Call) and value.name == "=" and _infix(value):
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
        self.expression(consequence)
        self.indent -= own_line
        if alternative:
            if self.open_blocks:
                self.end_line()
            self.write("else " if self.open_blocks else " else ")
            self.expression(alternative[0])
