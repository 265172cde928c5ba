"""What a script needs and we lack, found by reading it. Nothing is run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rformula.base.errors import RFormulaError
from rformula.base.names import python_name
from rformula.evaluation.builtins.language import PACKAGES
from rformula.evaluation.functions import Builtin
from rformula.evaluation.matching import DOTS, Supplied, match_arguments
from rformula.scripts.data_sets import loaded_by
from rformula.scripts.library import function_in_r
from rformula.scripts.running import read_script
from rformula.syntax.parser import parse_line
from rformula.syntax.tree import Call, Constant, Lambda, Node, Symbol

_LOADERS = ("library", "require", "requireNamespace")
_ASSIGNMENTS = ("<-", "=", "<<-")
# Their arguments are never evaluated, or not as R's functions.
_QUOTING = ("quote", "expression", "bquote", "substitute", "?", "help")
_FORMULA_MARKERS = ("Error", "|")
_BLANK_LINE = re.compile(r"^[ \t]*\n", re.MULTILINE)


class Lack(NamedTuple):
    file: str
    line: int
    what: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.what}"


def lacks_of(path: Path) -> list[Lack]:
    """In the order of the lines, with those of any file that the script reads with `source`."""
    files = _with_sourced(path, {})
    defined = {name for nodes in files.values() for node in nodes for name in _names_bound(node)}
    found = (
        Lack(str(file), node.span.line, what)
        for file, nodes in files.items()
        for node in nodes
        if isinstance(node, Call) and node.span
        for what in _lacks(node, defined)
    )
    return list(dict.fromkeys(found))


def _with_sourced(path: Path, files: dict[Path, list[Node]]) -> dict[Path, list[Node]]:
    files[path] = list(_nodes_in(read_script(path), str(path)))
    for node in files[path]:
        match node:
            case Call(Symbol("source"), [(_, Constant(str(name))), *_]):
                if (other := Path(name)) not in files and other.is_file():
                    _with_sourced(other, files)
    return files


def _nodes_in(text: str, file_name: str) -> Iterator[Node]:
    """Line by line, as R reads, since the lines after `scan()` are data up to a blank one."""
    start = 0
    while start < len(text):
        try:
            statements, start = parse_line(text, start)
        except RFormulaError as error:
            if (span := error.span) is None:
                raise
            if not error.message.startswith("complex numbers"):
                error.place = f"{file_name}:{span.line}"
                raise
            # The parser refuses a complex number. Report it, and read the line again with zeros in its place.
            yield Call(Symbol("complex"), (), span)
            text = text[: span.start] + "0" * (span.end - span.start) + text[span.end :]
            continue
        nodes = [node for statement in statements for node in _evaluated(statement)]
        yield from nodes
        if any(map(_reads_console, nodes)):
            start = blank.end() if (blank := _BLANK_LINE.search(text, start)) else len(text)


def _reads_console(node: Node) -> bool:
    match node:
        case Call(Symbol("stdin")):
            return True
        case Call(Symbol("scan"), arguments):
            sources = (value for name, value in arguments if name in (None, "file", "text"))
            return all(_text(source) == "" for source in sources)
    return False


def _evaluated(tree: Node) -> Iterator[Node]:
    """The nodes that may be evaluated, with a call of `f<-` for each `f` on the left of an assignment."""
    pending = [tree]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, Lambda):
            pending += [node.body, *(default for _, default in node.parameters if default)]
        elif isinstance(node, Call) and node.name not in _QUOTING:
            operands = node.operands
            if node.name in _ASSIGNMENTS and operands and isinstance(target := operands[0], Call):
                operands[0] = Call(Symbol(f"{_function_name(target)}<-"), target.arguments, target.span)
            pending += [*reversed(operands), node.function]


def _text(node: Node | None) -> str | None:
    match node:
        case Symbol(name) | Constant(str(name)):
            return name
    return None


def _names_bound(node: Node) -> list[str | None]:
    match node:
        case Lambda(parameters):
            return [parameter.name for parameter in parameters]
        case Call(Symbol("<-" | "=" | "<<-" | "assign"), [(_, target), (_, value), *_]):
            return [_text(target)] if _may_be_function(value, _text(target)) else []
        case Call(Symbol("for"), [(_, variable), *_]):
            return [_text(variable)]
    return []


def _may_be_function(value: Node | None, name: str | None) -> bool:
    """`nls <- nls(...)` names a result after its function, and does not define that function."""
    return not isinstance(value, Constant) and not (isinstance(value, Call) and value.name == name)


def _function_name(node: Call) -> str | None:
    head = node.function
    return _text(head.operands[-1]) if isinstance(head, Call) and head.name in ("::", ":::") else node.name


def _lacks(node: Call, defined: set[str | None]) -> Iterator[str]:
    name = _function_name(node)
    if (package := _package(node)) and package not in PACKAGES:
        yield f"package '{package}'"
    if name is None or (name in defined and node.name) or name in _FORMULA_MARKERS:
        return
    if (function := function_in_r(name)) is None:
        yield f"function '{name}'"
        return
    for argument, _ in node.arguments:
        if argument and not _accepts(function, argument):
            yield f"argument '{argument}' of '{name}'"
    if name == "data":
        wanted = filter(None, (_text(value) for label, value in node.arguments if not label))
        yield from (f"data set '{data_set}'" for data_set in wanted if not loaded_by(data_set))
    for passed in _functions_passed(function, node):
        if passed not in defined and function_in_r(passed) is None:
            yield f"function '{passed}'"


def _package(node: Call) -> str | None:
    named = dict(node.arguments)
    if node.name in ("::", ":::") or (node.name in _LOADERS and node.operands):
        first = named.get("package") or node.operands[0]
        is_evaluated = "character.only" in named or node.name == "requireNamespace"
        return None if is_evaluated and isinstance(first, Symbol) else _text(first)
    return _text(named.get("package")) if node.name == "data" else None


def _accepts(function: Builtin, argument: str) -> bool:
    try:
        match_arguments(function.formals, [Supplied.of(argument, None)], python_name)
    except RFormulaError:
        return False
    return True


def _functions_passed(function: Builtin, node: Call) -> Iterator[str]:
    """The names given where a function is wanted, as in `sapply(x, skewness)`."""
    supplied = [Supplied(name, value, None, None) for name, value in node.arguments if _text(value) != DOTS]
    try:
        matched, _ = match_arguments(function.formals, supplied, python_name)
    except RFormulaError:
        return
    formals = ["what"] if function.name == "do_call" else function.function_formals
    wanted = [matched[name] for name in formals if name in matched]
    yield from filter(None, (_text(item.node) for item in wanted))
