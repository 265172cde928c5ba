"""Running a port, and comparing what it prints with what the original prints."""

from __future__ import annotations

import io
import runpy
import sys
import tempfile
import traceback
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import redirect_stdout
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from rformula.porting.tracing.sandbox import sandbox


class Piece(NamedTuple):
    text: str
    origin: int | None  # the line of the program that printed it


class Outcome(NamedTuple):
    printed: list[Piece]
    error: Piece | None


class _Attributed(io.StringIO):
    """Notes, for each piece that is written, which line of a file was running."""

    def __init__(self, path: str) -> None:
        super().__init__()
        self._path = path
        self.pieces: list[Piece] = []

    def write(self, text: str) -> int:
        frames = traceback.walk_stack(sys._getframe())
        lines = [line for frame, line in frames if frame.f_code.co_filename == self._path]
        self.pieces.append(Piece(text, lines[-1] if lines else None))
        return len(text)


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
            failure = Piece(f"{type(error).__name__}: {error}", next(places, None))
    return Outcome(printed.pieces, failure)


class Difference(NamedTuple):
    number: int  # of the line of output
    wanted: Piece | None  # that line, with the origin of its first character that differs
    got: Piece | None


def whole_text(pieces: Iterable[Piece]) -> str:
    return "".join(piece.text for piece in pieces)


def first_difference(expected: Sequence[Piece], actual: Sequence[Piece]) -> Difference | None:
    texts = whole_text(expected), whole_text(actual)
    if texts[0] == texts[1]:
        return None
    place = next((i for i, pair in enumerate(zip(*texts)) if pair[0] != pair[1]), min(map(len, texts)))
    start = texts[0].rfind("\n", 0, place) + 1

    def side(pieces: Sequence[Piece], text: str) -> Piece | None:
        ends = accumulate(len(piece.text) for piece in pieces)
        origin = next((piece.origin for piece, end in zip(pieces, ends) if end > place), None)
        return Piece("".join(text[start:].partition("\n")[:2]), origin) if text[start:] else None

    return Difference(texts[0].count("\n", 0, place) + 1, side(expected, texts[0]), side(actual, texts[1]))
