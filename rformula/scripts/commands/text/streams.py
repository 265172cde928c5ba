"""Opening and closing connections, and reading lines from them."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable
from itertools import islice

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.evaluation.environments import Environment
from rformula.scripts.commands.text.capturing import Sinks
from rformula.scripts.connections import (
    Connection,
    console_input,
    opened_for_writing,
    reader,
    text_connection,
)
from rformula.scripts.registry import command
from rformula.scripts.session import current_session
from rformula.values.vectors import Value, Vector, texts


def _checked(con: Value) -> Connection:
    if not isinstance(con, Connection):
        raise RFormulaError("'con' is not a connection")
    return con


@command
def gzfile(description: str, open: str = "", encoding: str = "") -> Connection:
    """For reading. Any file is decompressed if it needs to be."""
    if open not in ("", "r", "rt"):
        raise Unsupported(f"opening a compressed file in mode '{open}' is not supported")
    connection = Connection("gzfile", description, encoding)
    if open:
        open_(connection, open)
    return connection


@command
def file(description: str, open: str = "", blocking: bool = True, encoding: str = "") -> Connection:
    connection = Connection("file", description, encoding)
    connection.blocking = blocking
    if open:
        open_(connection, open)
    return connection


@command("open", invisible=True)
def open_(con: Value, open: str = "r") -> None:
    if open not in ("r", "rt", "w", "wt", "a", "at"):
        raise Unsupported(f"opening a connection in mode '{open}' is not supported")
    con = _checked(con)
    if open[0] == "r":
        con.unread = reader(con)
    else:
        con.write = con.on_close.enter_context(opened_for_writing(con, open[0] == "a")).write
        current_session().on_close.push(con.on_close)


@command(invisible=True)
def close(con: Value) -> None:
    _checked(con).on_close.close()
    con.unread = con.write = None
    con.is_closed = True


@command(invisible=True)
def closeAllConnections() -> None:
    """Open files are already written as far as their last line, and close with the session."""
    current_session().part(Sinks).close()


@command
def textConnection(scope: Environment, object: Vector, open: str = "r", local: bool = False) -> Connection:
    """One that is open for writing keeps its finished lines in the variable that `object` names."""
    if open.startswith("r"):
        return text_connection(object)
    if open not in ("w", "wt") or len(object) != 1:
        raise Unsupported('a text connection for writing needs open = "w" and the name of a variable')
    variables = (scope if local else current_session().workspace).variables
    connection = text_connection(texts([]))
    lines: list[str] = []

    def write(text: str) -> None:
        *finished, connection.unfinished = (connection.unfinished + text).split("\n")
        lines.extend(finished)
        variables[object.data[0]] = texts(lines)

    connection.write = write
    connection.on_close.callback(lambda: write("\n" * bool(connection.unfinished)))
    write("")
    return connection


@command
def isIncomplete(con: Value) -> bool:
    return bool(_checked(con).unfinished)


@command(invisible=True)
def pushBack(data: Vector, connection: Value) -> None:
    if _checked(connection).unread is None:
        raise RFormulaError("can only push back on open readable connections")
    pushed = reader(text_connection(data)).read()
    connection.pushed_until = len(pushed) + max(connection.pushed_until - connection.unread.tell(), 0)
    connection.unread = io.StringIO(pushed + connection.unread.read())


@command
def pushBackLength(connection: Value) -> int:
    source = _checked(connection).unread
    return source.getvalue().count("\n", source.tell(), connection.pushed_until) if source else 0


@command(invisible=True)
def flush(con: Value) -> None:
    """Files are written a line at a time, so only the console can be behind."""
    _checked(con)
    sys.stdout.flush()


def _terminal(write: Callable[[str], None] | None) -> Connection:
    connection = Connection("terminal")
    connection.write = write
    return connection


@command
def stdin() -> Connection:
    connection = _terminal(None)
    connection.unread = console_input()
    return connection


@command
def stdout() -> Connection:
    return _terminal(current_session().write)


@command
def stderr() -> Connection:
    return _terminal(current_session().tell)


def _finished_lines(con: Connection, start: int) -> io.StringIO:
    """A connection that does not block sees the file as it now is, but for a line that has no end yet."""
    text = reader(texts([con.name]), con.encoding).read()
    source = io.StringIO(text[: text.rfind("\n") + 1])
    source.seek(start)
    return source


@command
def readLines(con: Value, n: int = -1, *, warn_: bool = True, encoding: str = "") -> Vector:
    source = reader(con, encoding)
    if isinstance(con, Connection) and not con.blocking and con.unread is not None:
        source = con.unread = _finished_lines(con, source.tell())
    lines = list(islice(source, n if n >= 0 else None))
    if warn_ and lines and not lines[-1].endswith("\n"):
        warn(f"incomplete final line found on '{con.name if isinstance(con, Connection) else con.data[0]}'")
    return texts(line.removesuffix("\n") for line in lines)
