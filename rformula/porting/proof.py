"""Running a port, and comparing what it prints with what the original prints."""

from __future__ import annotations

import io
import runpy
import sys
import tempfile
import traceback
import warnings
from contextlib import redirect_stdout
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from rformula.porting.sandbox import sandbox
from rformula.porting.translation import Port
from rformula.syntax.tree import Node

IDENTICAL, DIFFERENT, INCOMPLETE = 0, 2, 3


class Line(NamedTuple):
    text: str
    origin: int | None  # the line of the program that began it


class _Attributed(io.StringIO):
    """Notes, for each line that is written, which line of a file was running."""

    def __init__(self, path: str) -> None:
        super().__init__(newline="")
        self._path = path
        self.pieces: list[Line] = []

    def write(self, text: str) -> int:
        frames = [
            line
            for frame, line in traceback.walk_stack(sys._getframe())
            if frame.f_code.co_filename == self._path
        ]
        self.pieces.append(Line(text, frames[-1] if frames else None))
        return len(text)


def _lines(pieces: list[Line]) -> list[Line]:
    lines: list[Line] = []
    for text, origin in pieces:
        for part in io.StringIO(text, newline="\n"):
            if lines and not lines[-1].text.endswith("\n"):
                lines[-1] = lines[-1]._replace(text=lines[-1].text + part)
            else:
                lines.append(Line(part, origin))
    return lines


def line_of(statement: Node) -> int:
    return statement.span.source.count("\n", 0, statement.span.start) + 1 if statement.span else 0


def _run(python: str, folder: Path) -> tuple[list[Line], str | None]:
    """What the port prints, and its error if it has one."""
    with tempfile.TemporaryDirectory() as scratch, sandbox(folder), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        path = Path(scratch, "port.py")
        path.write_text(python, encoding="utf-8")
        printed, failure = _Attributed(str(path)), None
        try:
            with redirect_stdout(printed):
                runpy.run_path(str(path), run_name="__main__")
        except SystemExit:
            pass
        except Exception as error:  # whatever it is, it is a finding
            places = [
                own.lineno for own in traceback.extract_tb(error.__traceback__) if own.filename == str(path)
            ]
            failure = f"line {places[-1] if places else '?'}: {type(error).__name__}: {error}"
    return _lines(printed.pieces), failure


def verdict(
    port: Port, folder: Path, names: tuple[str, str], against: tuple[str, str] | None = None
) -> tuple[int, list[str]]:
    """The exit status and the report. `against` is the name and the text of output saved from R."""
    original = _lines([Line(text, line_of(statement)) for statement, text in port.trace.printed.items()])
    expected = original
    if against is not None:
        saved = _lines([Line(against[1].replace("\r\n", "\n"), None)])
        expected = [
            Line(line.text, own.origin if own else None)
            for line, own in zip_longest(saved, original[: len(saved)])
        ]
    actual, failure = _run(port.python, folder)
    failures, count = port.trace.failures, len(port.statements)
    plain = count - len(failures) - port.kept_as_r
    report = [
        f"{count} statements: {plain} in plain Python, {port.kept_as_r} with r(...), {len(failures)} not ported."
    ]
    report += [f"  {names[0]}:{line_of(own)}: {failures[own]}" for own in port.statements if own in failures]
    source = against[0] if against else f"{names[0]} in rformula's runner"
    for number, (wanted, got) in enumerate(zip_longest(expected, actual), start=1):
        if wanted is None or got is None or wanted.text != got.text:
            report += [
                f"The output differs from that of {source} at line {number}:",
                _side(names[0], wanted),
                _side(names[1], got),
            ]
            return DIFFERENT, report + [f"{names[1]} stops at {failure}"] * bool(failure)
    if failure:
        return DIFFERENT, [*report, f"{names[1]} stops at {failure}"]
    if failures:
        return INCOMPLETE, [*report, f"The port is incomplete. What it does print agrees with {source}."]
    return IDENTICAL, [*report, f"The output is identical to that of {source} ({len(actual)} lines)."]


def _side(name: str, line: Line | None) -> str:
    if line is None:
        return f"  {name}: (nothing more)"
    return f"  {name}{f':{line.origin}' if line.origin else ''}: {line.text.removesuffix(chr(10))!r}"
