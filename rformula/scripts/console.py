"""The top level as a user meets it: warnings and errors go to standard error, in R's form."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from rformula.base.errors import RFormulaError, warnings_to
from rformula.scripts.running import Quit, located, run_statement
from rformula.scripts.session import ScriptText, Session, current_session
from rformula.syntax.parser import parse_line
from rformula.syntax.tree import Node

_MOST_LISTED = 10


def script_statements(code: str, file_name: str | None = None) -> Iterator[Node]:
    """Like R, this parses no further than it must, since the lines after `scan()` are data."""
    session = current_session()
    script = ScriptText(code)
    if file_name is not None:  # what is typed at the prompt has no name, and no lines that follow
        session.file_names[code], session.script = file_name, script
    while script.tell() < len(code):
        with located():
            statements, rest = parse_line(code, script.tell())
        script.seek(rest)
        yield from statements


def run_script(session: Session, code: str, file_name: str) -> int:
    """Run a whole script, and return the exit status."""
    try:
        with session.lifetime():
            return 0 if run_reporting(session, code, file_name) else 1
    except Quit as leaving:
        return leaving.status


def run_reporting(session: Session, code: str, file_name: str | None = None) -> bool:
    """Run statements up to the first error, and say whether there was none."""
    try:
        for statement in script_statements(code, file_name):
            with _warnings_told(session):
                run_statement(statement, session.workspace)
    except RFormulaError as error:
        session.tell(f"Error: {error}\n")
        return False
    return True


@contextmanager
def _warnings_told(session: Session) -> Iterator[None]:
    given: list[str] = []
    try:
        with warnings_to(given.append):
            yield
    finally:
        if given:
            session.tell(_warnings_text(given))


def _warnings_text(given: list[str]) -> str:
    if len(given) == 1:
        return f"Warning message:\n{given[0]}\n"
    if len(given) > _MOST_LISTED:
        return f"There were {len(given)} warnings. The first:\n{given[0]}\n"
    return "Warning messages:\n" + "".join(f"{number}: {text}\n" for number, text in enumerate(given, 1))
