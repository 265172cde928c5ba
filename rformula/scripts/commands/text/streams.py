"""Opening connections, and reading lines and fields from them."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable
from itertools import accumulate, cycle, islice, starmap

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.numbers import NA
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Promises
from rformula.evaluation.matching import Supplied
from rformula.scripts.commands.language.mapping import r_function
from rformula.scripts.commands.text.capturing import Sinks
from rformula.scripts.commands.text.reading import missing_words
from rformula.scripts.connections import (
    Connection,
    console_input,
    data_text,
    opened_for_writing,
    reader,
    split_lines,
    text_connection,
)
from rformula.scripts.fields import Dialect, converted, records
from rformula.scripts.registry import command
from rformula.scripts.session import current_session
from rformula.values.vectors import Value, Vector, doubles, integers, logicals, r_list, texts


def _checked(con: Value) -> Connection:
    if not isinstance(con, Connection):
        raise RFormulaError("'con' is not a connection")
    return con


@command
def gzfile(description: str, open: str = "", encoding: str = "") -> Connection:
    """For reading. Any file is decompressed if it needs to be."""
    if open not in ("", "r", "rt"):
        raise Unsupported(f"opening a compressed file in mode '{open}' is not supported")
    connection = file(description, open, encoding=encoding)
    connection.r_class = ("gzfile", "connection")
    return connection


@command
def file(description: str, open: str = "", blocking: bool = True, encoding: str = "") -> Connection:
    connection = Connection(description, encoding)
    connection.blocking = blocking
    if open:
        open_(connection, open)
    return connection


@command("open", invisible=True)
def open_(con: Value, open: str = "r") -> None:
    if open not in ("r", "rt", "w", "wt", "a", "at"):
        raise Unsupported(f"opening a connection in mode '{open}' is not supported")
    if _checked(con) and open[0] == "r":
        con.unread = reader(con)
    else:
        con.write = con.on_close.enter_context(opened_for_writing(con, open[0] == "a")).write
        current_session().on_close.push(con.on_close)


@command(invisible=True)
def close(con: Value) -> None:
    _checked(con).on_close.close()
    con.unread = con.write = None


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
        raise RFormulaError('a text connection for writing needs open = "w" and the name of a variable')
    variables = (scope if local else current_session().workspace).variables
    connection, written = Connection(text=""), io.StringIO()

    def write(text: str) -> None:
        written.write(text)
        *lines, connection.unfinished = written.getvalue().split("\n")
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
    connection = Connection()
    connection.r_class, connection.write = ("terminal", "connection"), write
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


@command
def scan(
    file: Value = None,
    what: Vector | None = None,
    nmax: int = -1,
    n: int = -1,
    sep: str = "",
    quote: str | None = "'\"",
    dec: str = ".",
    skip: int = 0,
    nlines: int = 0,
    na_strings: Vector | None = None,
    flush: bool = False,
    fill: bool = False,
    strip_white: bool = False,
    quiet: bool = False,
    blank_lines_skip: bool = True,
    multi_line: bool = True,
    *,
    comment_char: str = "",
    fileEncoding: str = "",
    encoding: str = "",
    text: Vector | None = None,
) -> Value:
    source = reader(
        (file or texts([""])) if text is None else text_connection(text), fileEncoding or encoding
    )
    list(islice(source, skip))
    is_list = what is not None and what.kind == "list"
    models = list(what.data) if what is not None and is_list else [what if what is not None else doubles([])]
    count, cells = len(models), []
    # No field can hold a NUL, so with it as the separator each line is one field.
    dialect = Dialect(
        sep.replace("\n", "\0"),
        "" if sep == "\n" else quote or "",
        comment_char,
        strip_white,
        blank_lines_skip,
    )
    most = nmax * count if nmax > 0 else n if n > 0 else None
    start, content = source.tell(), data_text(source, nlines if nlines > 0 else None)
    for fields, end in records(content, dialect):
        cells += fields[:count] if flush else fields
        cells += [""] * (-len(cells) % count if fill else 0)
        if len(cells) % count and not multi_line:
            raise RFormulaError(
                f"line {content.count(chr(10), 0, end - 1) + 1} did not have {count} elements"
            )
        if most is not None and len(cells) >= most:
            del cells[most:]
            source.seek(start + end)  # an open connection goes on from the next line
            break
    if len(cells) % count:
        warn("number of items read is not a multiple of the number of columns")
    cells += [""] * (-len(cells) % count)
    absent = missing_words(na_strings)
    columns = [
        None if model is None else converted(cells[place::count], absent, dec, model.kind)
        for place, model in enumerate(models)
    ]
    if not quiet:
        read = len(cells) // count
        current_session().tell(f"Read {read} {'record' if is_list else 'item'}{'s' * (read != 1)}\n")
    return r_list(columns, what and what.names) if is_list else columns[0]


@command("count.fields")
def count_fields(
    file: Value,
    sep: str = "",
    quote: str = "\"'",
    skip: int = 0,
    blank_lines_skip: bool = True,
    comment_char: str = "#",
) -> Vector | None:
    """A line that ends inside a quotation counts as NA."""
    dialect, counts = Dialect(sep, quote, comment_char, skip_blank=blank_lines_skip), []
    for fields, _ in records("".join(islice(reader(file), skip, None)), dialect):
        counts += [NA] * "".join(fields).count("\n") + [len(fields) * (fields != [""])]
    return integers(counts) or None


def _spans(widths: Vector) -> list[tuple[int, int]]:
    """A negative width is that of a stretch to leave out."""
    sizes = widths.data.astype(int).tolist()
    return [(end - size, end) for size, end in zip(sizes, accumulate(map(abs, sizes))) if size >= 0]


@command("read.fwf")
def read_fwf(
    scope: Environment, file: Value, widths: Vector, *, skip: int = 0, n: int = -1, dots: Promises
) -> Value:
    """A list of widths is for rows that take several lines."""
    if any(dot.name in (None, "header", "sep") for dot in dots):
        raise RFormulaError("read.fwf() does not support 'header' or 'sep'")
    layouts = cycle(map(_spans, widths.data if widths.kind == "list" else [widths]))
    depth = len(widths) if widths.kind == "list" else 1
    lines = split_lines(reader(file).read())[skip : skip + n * depth if n > 0 else None]
    parts = [
        "\t".join(line[start:end] or "NA" for start, end in spans) for line, spans in zip(lines, layouts)
    ]
    rows = texts("\t".join(parts[start : start + depth]) for start in range(0, len(parts), depth))
    given = {"text": rows, "sep": texts(["\t"]), "quote": texts([""]), "header": logicals(False)}
    return r_function("read.table").apply([*starmap(Supplied.of, given.items()), *dots], scope)
