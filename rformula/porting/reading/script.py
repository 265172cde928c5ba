"""The text of a script or a document, parsed."""

from __future__ import annotations

from dataclasses import dataclass

from rformula.base.errors import RFormulaError
from rformula.porting.reading.documents import as_script
from rformula.porting.reading.inline_data import with_data_as_text
from rformula.syntax.parser import parse_program
from rformula.syntax.tree import Node


@dataclass(frozen=True)
class Script:
    source: str
    statements: list[Node]
    cell_marks: dict[int, str] | None  # of a document, by where they start


def parsed(code: str, is_document: bool, name: str) -> Script:
    """A syntax error is placed by `name` and its line."""
    source, marks = code.replace("\r\n", "\n").replace("\r", "\n"), None
    try:
        if is_document:
            source, marks = as_script(source)
        else:
            source = with_data_as_text(source)
        return Script(source, parse_program(source), marks)
    except RFormulaError as error:
        if error.span:
            error.place = f"{name}:{error.span.line}"
        raise
