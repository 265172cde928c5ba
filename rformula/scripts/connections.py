"""Where text is read from and written to: files, strings and the console."""

from __future__ import annotations

import codecs
import io
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from itertools import islice, takewhile
from typing import TextIO

from rformula.base.errors import RFormulaError, Unsupported
from rformula.scripts.session import ScriptText, current_session
from rformula.values.coercion import as_words
from rformula.values.vectors import Value, Vector

_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh91AY": "bz2", b"\xfd7zXZ": "lzma"}


class Connection:
    """A file by its name, or else text in memory. An open one carries on from where it has got to."""

    r_type = "integer"

    def __init__(self, kind: str, name: str = "", encoding: str = "") -> None:
        self.kind, self.name, self.encoding = kind, name, encoding
        self.r_class = (kind, "connection")
        self.unread: io.StringIO | None = None
        self.write: Callable[[str], object] | None = None
        self.pushed_until = 0  # where in the unread text the lines that were pushed back end
        self.blocking = True
        self.unfinished = ""  # the start of a line that has been written
        self.is_closed = False
        self.on_close = ExitStack()


def data_text(source: io.StringIO, most_lines: int | None = None) -> str:
    """At the console, data end at a blank line."""
    if isinstance(source, ScriptText):
        return "".join(islice(takewhile(str.strip, source), most_lines))
    return source.read() if most_lines is None else "".join(islice(source, most_lines))


def console_input() -> io.StringIO:
    session = current_session()
    if session.script is None:
        raise Unsupported("only a script file can read from the console", hint="Use text=.")
    return session.script


@contextmanager
def opening(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError) as error:
        reason = getattr(error, "strerror", None) or error
        raise RFormulaError(
            "cannot open the connection", hint=f"cannot open file '{name}': {reason}"
        ) from None


def file_name(file: Value) -> str:
    if isinstance(file, Connection) and file.is_closed:
        raise RFormulaError("invalid connection", hint="It has been closed.")
    if isinstance(file, Connection) and file.kind in ("file", "gzfile"):
        return file.name
    if isinstance(file, Vector) and file.kind == "character" and len(file) == 1 and file.data[0] is not None:
        return file.data[0]
    raise RFormulaError("'file' must be a character string or connection")


def read_bytes(name: str) -> bytes:
    """As in R, a compressed file is known by its first bytes."""
    with opening(name):
        content = current_session().path(name).read_bytes()
        module = next((module for start, module in _COMPRESSIONS.items() if content.startswith(start)), None)
        return import_module(module).decompress(content) if module else content


def _codec(encoding: str) -> str:
    if encoding.lower() in ("", "unknown", "native.enc", "utf-8-bom"):
        return "utf-8"
    try:
        return codecs.lookup(encoding.upper().replace("UCS-2", "UTF-16")).name
    except LookupError:
        raise RFormulaError(f"unsupported conversion from '{encoding}' to ''") from None


def reader(file: Value, encoding: str = "") -> io.StringIO:
    """What is still to be read of a connection or a named file, with every line ending a newline."""
    if isinstance(file, Connection):
        if file.unread is not None:
            return file.unread
        encoding = encoding or file.encoding
    name = file_name(file)
    if not name:
        return console_input()
    if name in ("stdin", "clipboard"):
        raise Unsupported(f"reading from '{name}' is not supported", hint="Use a file, or text=.")
    try:
        # With no encoding named, R keeps the bytes that are not UTF-8 as they are.
        text = read_bytes(name).decode(_codec(encoding), "strict" if encoding else "surrogateescape")
    except UnicodeError as error:
        hint = f"File '{name}': {error}. Give its encoding, such as fileEncoding = \"latin1\"."
        raise Unsupported("invalid multibyte string", hint=hint) from None
    if "\0" in text:
        hint = 'R would cut lines short there. For Unicode text from Windows, use fileEncoding = "UTF-16".'
        raise Unsupported(f"file '{name}' appears to contain embedded nulls", hint=hint)
    return io.StringIO(text.removeprefix("\ufeff"), newline=None)


def text_connection(lines: Vector) -> Connection:
    connection = Connection("textConnection")
    connection.unread = io.StringIO("".join(f"{line}\n" for line in as_words(lines)))
    return connection


def split_lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def opened_for_writing(file: Value, append: bool = False, encoding: str = "") -> TextIO:
    if isinstance(file, Connection):
        if file.kind == "gzfile":
            raise Unsupported("writing text to a compressed file is not supported")
        encoding = encoding or file.encoding
    name, codec = file_name(file), _codec(encoding)
    with opening(name):
        path = current_session().path(name, writing=True)
        return path.open("a" if append else "w", buffering=1, encoding=codec, errors="replace", newline="")


def emit(text: str, file: Value = None, append: bool = False, encoding: str = "") -> None:
    """Write to a connection or a named file. No file, or "", is the console."""
    if isinstance(file, Connection) and file.write is not None:
        file.write(text)
    elif file is None or not file_name(file):
        current_session().write(text)
    else:
        with opened_for_writing(file, append, encoding) as out:
            out.write(text)
