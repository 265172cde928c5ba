"""Running a port, and comparing what it prints with what the original prints."""

from __future__ import annotations

import io
import runpy
import sys
import tempfile
import traceback
import warnings
from collections.abc import Iterable, Mapping
from contextlib import redirect_stdout
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from rformula.porting.sandbox import sandbox


class Line(NamedTuple):
    text: str
    origin: int | None  # the line of the program that began it


class Outcome(NamedTuple):
    printed: list[Line]
    error: Line | None


class _Attributed(io.StringIO):
    """Notes, for each piece that is written, which line of a file was running."""

    def __init__(self, path: str) -> None:
        super().__init__()
        self._path = path
        self.pieces: list[Line] = []

    def write(self, text: str) -> int:
        frames = traceback.walk_stack(sys._getframe())
        lines = [line for frame, line in frames if frame.f_code.co_filename == self._path]
        self.pieces.append(Line(text, lines[-1] if lines else None))
        return len(text)


def as_lines(pieces: Iterable[Line]) -> list[Line]:
    lines: list[Line] = []
    for text, origin in pieces:
        for part in io.StringIO(text, newline="\n"):
            if lines and not lines[-1].text.endswith("\n"):
                lines[-1] = lines[-1]._replace(text=lines[-1].text + part)
            else:
                lines.append(Line(part, origin))
    return lines


def run_port(python: str, variables: Mapping[str, Any], folder: Path) -> Outcome:
    """Run the very text that the user gets, from a file, as a `Call:` line is read from the source."""
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        path = Path(scratch, "port.py")
        path.write_text(python, encoding="utf-8")
        printed, failure = _Attributed(str(path)), None
        try:
            with redirect_stdout(printed), sandbox(folder):
                runpy.run_path(str(path), dict(variables), "__main__")
        except SystemExit:
            pass
        except Exception as error:  # whatever it is, it is a finding
            places = (
                own.lineno for own in traceback.extract_tb(error.__traceback__) if own.filename == str(path)
            )
            failure = Line(f"{type(error).__name__}: {error}", next(places, None))
    return Outcome(as_lines(printed.pieces), failure)


class Difference(NamedTuple):
    number: int  # of the line of output
    wanted: Line | None
    got: Line | None


def first_difference(expected: list[Line], actual: list[Line]) -> Difference | None:
    for number, (wanted, got) in enumerate(zip_longest(expected, actual), start=1):
        if wanted is None or got is None or wanted.text != got.text:
            return Difference(number, wanted, got)
    return None
