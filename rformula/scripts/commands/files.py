"""Files, folders and connections."""

from __future__ import annotations

import os
import secrets
import shutil
import tempfile
from collections.abc import Callable
from glob import escape, glob
from itertools import islice
from pathlib import Path

from rformula.base.errors import RFormulaError, warn
from rformula.evaluation.builtins.patterns import grepl
from rformula.evaluation.builtins.strings import changed_texts, paste
from rformula.evaluation.functions import Dots
from rformula.scripts.commands.reading import missing_words
from rformula.scripts.connections import Connection, opened_for_writing, reader, text_connection
from rformula.scripts.fields import Dialect, converted, records
from rformula.scripts.registry import command
from rformula.scripts.session import Session, current_session
from rformula.values.collation import collation_key
from rformula.values.vectors import Value, Vector, doubles, logicals, r_list, texts


@command
def file(description: str, open: str = "", *, encoding: str = "") -> Connection:
    connection = Connection(description, encoding)
    if open:
        open_(connection, open)
    return connection


@command("open", invisible=True)
def open_(con: Value, open: str = "r") -> None:
    if open not in ("r", "rt", "w", "wt", "a", "at"):
        raise RFormulaError(f"opening a connection in mode '{open}' is not supported")
    if open[0] == "r":
        con.unread = reader(con)
    else:
        con.write = con.on_close.enter_context(opened_for_writing(con, open[0] == "a")).write
        current_session().on_close.push(con.on_close)


@command(invisible=True)
def close(con: Value) -> None:
    if not isinstance(con, Connection):
        raise RFormulaError("'con' is not a connection")
    con.on_close.close()
    con.unread = con.write = None


@command
def textConnection(object: Vector, open: str = "r") -> Connection:
    if not open.startswith("r"):
        raise RFormulaError("writing to a text connection is not supported", hint="Use capture.output().")
    return text_connection(object)


def _terminal(write: Callable[[str], None]) -> Connection:
    connection = Connection()
    connection.r_class, connection.write = ("terminal", "connection"), write
    return connection


@command
def stdout() -> Connection:
    return _terminal(current_session().write)


@command
def stderr() -> Connection:
    return _terminal(current_session().tell)


@command
def readLines(con: Value, n: int = -1, *, warn_: bool = True, encoding: str = "") -> Vector:
    source = reader(con, encoding)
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
    *,
    comment_char: str = "",
    fileEncoding: str = "",
    text: Vector | None = None,
) -> Value:
    source = reader((file or texts([""])) if text is None else text_connection(text), fileEncoding)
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
    for fields, _ in records("".join(islice(source, nlines if nlines > 0 else None)), dialect):
        cells += fields[:count] if flush else fields
        cells += [""] * (-len(cells) % count if fill else 0)
    cells = cells[: nmax * count if nmax > 0 else n if n > 0 else None]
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


def _names(files: Dots) -> list[str]:
    if not all(isinstance(dot.value, Vector) and dot.value.kind == "character" for dot in files):
        raise RFormulaError("invalid 'file' argument")
    return [name or "" for dot in files for name in dot.value.data]


@command("file.exists")
def file_exists(files: Dots) -> Vector:
    return logicals([bool(name) and os.path.exists(current_session().path(name)) for name in _names(files)])


@command("dir.exists")
def dir_exists(paths: Dots) -> Vector:
    return logicals([bool(name) and os.path.isdir(current_session().path(name)) for name in _names(paths)])


def _succeeds(verb: str, name: str, action: Callable[[Path], object]) -> bool:
    try:
        action(current_session().path(name, writing=True))
    except OSError as error:
        warn(f"cannot {verb} '{name}', reason '{error.strerror}'")
        return False
    return True


@command("file.remove")
def file_remove(files: Dots) -> Vector:
    return logicals([_succeeds("remove file", name, Path.unlink) for name in _names(files)])


@command("file.create")
def file_create(files: Dots) -> Vector:
    return logicals(
        [_succeeds("create file", name, lambda path: path.write_text("")) for name in _names(files)]
    )


@command("dir.create", invisible=True)
def dir_create(path: str, showWarnings: bool = True, recursive: bool = False) -> bool:
    if current_session().path(path).exists():
        if showWarnings:
            warn(f"'{path}' already exists")
        return False
    return _succeeds("create dir", path, lambda folder: folder.mkdir(parents=recursive))


@command(invisible=True)
def unlink(x: Vector, recursive: bool = False) -> int:
    """Like R, this refuses the working folder, its parent and the home folder."""
    session, failed = current_session(), False
    for pattern in filter(None, x.data):
        wildcards = escape(pattern).replace("[*]", "*").replace("[?]", "?")
        for name in glob(os.path.expanduser(wildcards), root_dir=session.folder):
            path = session.path(name, writing=True)
            try:
                if path.is_symlink() or not path.is_dir():
                    path.unlink()
                elif (
                    recursive
                    and os.path.basename(name.rstrip("/")) not in ("", ".", "..")
                    and path != Path.home()
                ):
                    shutil.rmtree(path)
                else:
                    failed = True
            except OSError:
                failed = True
    return int(failed)


@command("list.files", "dir")
def list_files(
    path: str = ".",
    pattern: str | None = None,
    all_files: bool = False,
    full_names: bool = False,
    recursive: bool = False,
    ignore_case: bool = False,
) -> Vector:
    folder = current_session().path(path)
    names = glob("**" if recursive else "*", root_dir=folder, recursive=True, include_hidden=all_files)
    names = (
        [name for name in names if not (folder / name).is_dir()]
        if recursive
        else names + [".", ".."] * all_files
    )
    if pattern is not None:
        # R takes a leading *, as in "*.csv", to repeat nothing.
        found = grepl(pattern.lstrip("*"), texts(map(os.path.basename, names)), ignore_case)
        names = [name for name, matches in zip(names, found.data) if matches]
    return texts(f"{path}/{name}" if full_names else name for name in sorted(names, key=collation_key))


@command
def getwd() -> str:
    return str(current_session().folder)


@command(invisible=True)
def setwd(dir: str) -> str:
    session, before = current_session(), getwd()
    if not dir or not os.path.isdir(folder := session.path(dir)):
        raise RFormulaError("cannot change working directory", hint=f"There is no folder '{dir}'.")
    session.folder = folder.resolve()
    return before


def _temporary_folder(session: Session) -> str:
    return session.on_close.enter_context(tempfile.TemporaryDirectory(prefix="Rtmp"))


@command
def tempdir() -> str:
    return current_session().part(_temporary_folder)


@command("tempfile")
def temporary_name(pattern: str = "file", tmpdir: str | None = None, fileext: str = "") -> str:
    return f"{tmpdir or tempdir()}/{pattern}{secrets.token_hex(6)}{fileext}"


@command("file.path")
def file_path(parts: Dots, fsep: str = "/") -> Vector:
    return paste(parts, fsep) if all(part.value for part in parts) else texts([])


@command
def basename(path: Vector) -> Vector:
    return texts(changed_texts(path, lambda name: os.path.basename(name.rstrip("/"))).data)


@command
def dirname(path: Vector) -> Vector:
    def parent(name: str) -> str:
        return name and (os.path.dirname(os.path.expanduser(name).rstrip("/") or "/") or ".")

    return texts(changed_texts(path, parent).data)
