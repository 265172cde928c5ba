"""Data that follows `scan()` in the script itself. Python has no such place, so it becomes a string."""

from __future__ import annotations

import re

from rformula.base.errors import RFormulaError
from rformula.porting.reading.scanning import is_call, parts
from rformula.syntax.parser import parse_program
from rformula.syntax.tree import Call, Constant, Node

_MAY_READ = re.compile(r"\b(scan|stdin) *\(")
_BLANK_LINE = re.compile(r"^[ \t]*$", re.MULTILINE)
_COUNTS = {"n", "nmax", "nlines", "nrows"}  # with one of these the data may end before a blank line


def _file_of(node: Call) -> Node | None:
    return dict(node.arguments).get("file") or next(
        (own for label, own in node.arguments[:1] if not label), None
    )


def reads_script(node: Node) -> bool:
    if not isinstance(node, Call) or "text" in dict(node.arguments):
        return False
    file = _file_of(node)
    is_unnamed = file is None or (isinstance(file, Constant) and file.value == "")
    return is_call(file, "stdin") or (node.name == "scan" and is_unnamed)


def with_data_as_text(source: str) -> str:
    """The same script, line for line, with `scan(text = "...")` for each `scan()` and its data."""
    done = 0
    while found := _MAY_READ.search(source, done):
        done, statements = found.end(), None
        for line_end in re.compile(r"$", re.MULTILINE).finditer(source, done):
            try:
                statements = parse_program(source[: line_end.start()])
                break
            except RFormulaError as error:
                if "end of input" not in error.message and "INCOMPLETE" not in error.message:
                    return source
        calls = (
            [own for own in parts(statements[-1], into_functions=False) if reads_script(own)]
            if statements
            else []
        )
        if len(calls) == 1 and isinstance(call := calls[0], Call) and not _COUNTS & set(dict(call.arguments)):
            source = _moved_into(call, source, line_end.start())
    return source


def _moved_into(call: Call, source: str, line_end: int) -> str:
    assert call.span is not None
    blank = _BLANK_LINE.search(source, line_end + 1)
    stop = blank.start() - 1 if blank else len(source)
    data = source[line_end + 1 : stop].replace("\\", "\\\\").replace('"', '\\"')
    text, file = f'text = "{data}"\n', _file_of(call)
    if file is not None and file.span is not None:
        start = re.compile(r"(file *= *)?$").search(source, call.span.start, file.span.start)
        head, tail = source[: start.start() if start else file.span.start], source[file.span.end : line_end]
    else:
        closing = call.span.end - 1
        head, tail = source[:closing] + (", " if call.arguments else ""), source[closing:line_end]
    return head + text + tail + source[stop:]
