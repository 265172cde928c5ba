"""Numbers at a glance: symbols for their size, a bar for progress, and the memory of a value."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported, choose
from rformula.base.numbers import format_number
from rformula.base.options import current_options
from rformula.evaluation.matching import EMPTY
from rformula.models.diagnostics.abbreviation import abbreviated
from rformula.printing.cells import with_texts
from rformula.printing.layout import single_quoted
from rformula.scripts.commands.data.attributes import attributes_of
from rformula.scripts.commands.data.records import printer, show
from rformula.scripts.commands.language.classes import class_of
from rformula.scripts.connections import Connection
from rformula.scripts.registry import command, method
from rformula.scripts.session import current_session
from rformula.values.coercion import as_texts
from rformula.values.labels import is_automatic
from rformula.values.vectors import Frame, Value, Vector, doubles, integers, objects, texts

_CORRELATION_CUTS = (0, 0.3, 0.6, 0.8, 0.9, 0.95, 1)
_ATTRIBUTE_BYTES = 112  # its name, and its link in the list


def _symbols_by_size(x: Vector, cuts: np.ndarray, symbols: list[str]) -> np.ndarray:
    if len(cuts) != len(symbols) + 1:
        raise RFormulaError("number of 'cutpoints' must be one more than number of symbols")
    if ((x.data < cuts[0] - 1e-5) | (x.data > cuts[-1] + 1e-5)).any():
        raise RFormulaError(f"'x' must be between {format_number(cuts[0])} and {format_number(cuts[-1])}")
    return objects(symbols)[cuts[1:-1].searchsorted(x.data)]


def _top_symbol(show_max: Value, corr: bool, highest: float) -> str | None:
    if show_max is EMPTY or show_max is None:
        return None if not corr else "1" if show_max is EMPTY else ""
    return show_max.data[0] if show_max.kind == "character" else format_number(highest, 1)


@command
def symnum(
    x: Vector,
    cutpoints: Vector | None = None,
    symbols: Vector | None = None,
    legend: bool | None = None,
    na: Vector | None = None,
    *,
    numeric_x: bool | None = None,
    corr: bool | None = None,
    show_max: Value = EMPTY,
    abbr_colnames: Value = EMPTY,
    lower_triangular: bool | None = None,
    diag_lower_tri: bool = True,
) -> Vector:
    is_logical = x.kind == "logical" if numeric_x is None else not numeric_x
    corr = cutpoints is None and not is_logical if corr is None else corr
    marks = list(".|" if is_logical else " .,+*B") if symbols is None else as_texts(symbols).tolist()
    cuts = np.array(_CORRELATION_CUTS) if cutpoints is None else np.unique([*cutpoints.data, *[0, 1] * corr])
    if is_logical:
        cells = objects(marks)[(x.data == 1).astype(np.intp)]
    else:
        sizes = doubles(np.abs(x.data)) if corr else x
        cells = _symbols_by_size(sizes, cuts, marks)
        if (top := _top_symbol(show_max, corr, cuts[-1])) is not None:
            cells[sizes.data >= cuts[-1] - 1e-5] = top
    unknown = "?" if na is None else na.data[0] if na.kind == "character" else ""
    cells[x.missing()] = unknown
    result = with_texts(x, cells.tolist())
    if len(x.dim or ()) == 2:
        if corr if lower_triangular is None else lower_triangular:
            result.array[np.triu(np.ones(x.array.shape, bool), int(diag_lower_tri))] = ""
        names = x.dimnames(1) if abbr_colnames is not None else None
        length = 1 if abbr_colnames is EMPTY or names is None else int(abbr_colnames.data[0])
        short = names and (abbreviated(names, length) if length else names)
        result = result.with_attributes({"dimnames": (x.row_labels, short or [""] * x.array.shape[1])})
    if not is_logical and (len(marks) >= 3 if legend is None else legend):
        steps = [f"{format_number(cut)} {single_quoted(mark)}" for cut, mark in zip(cuts, marks)]
        note = f" \t    ## NA: {single_quoted(unknown)}" * bool(unknown and x.missing().any())
        result = result.with_attributes(
            {"legend": texts([" ".join([*steps, format_number(cuts[-1])]) + note])}
        )
    return result.with_attributes({"class": ("noquote",)})


@dataclass
class _Bar(Connection):
    """A connection only in that `close` ends it."""

    low: float
    high: float
    char: str
    width: int
    style: int
    value: float
    shown: tuple[int, int] = (0, -1)  # the length and the percentage

    def __post_init__(self) -> None:
        super().__init__()
        self.r_class = ("txtProgressBar",)
        self.on_close.callback(current_session().write, "\n")

    def move_to(self, value: float) -> None:
        if not self.low <= value <= self.high:
            return
        share, before = (value - self.low) / (self.high - self.low), self.shown
        length, percent = round(self.width * share), round(100 * share)
        self.value, self.shown = value, (length, percent)
        blank, bar = " " * len(self.char), self.char * length
        if self.style == 3:
            text = f"\r  |{blank * self.width}      \r  |{bar}{blank * (self.width - length)}| {percent:3}%"
            text *= self.shown != before
        elif length < before[0]:
            text = f"\r{blank * before[0]}\r{bar}"
        else:
            text = f"\r{bar}" if self.style == 2 else self.char * (length - before[0])
        current_session().write(text)


@command
def txtProgressBar(
    min: float = 0,
    max: float = 1,
    initial: float = 0,
    char: str = "=",
    width: int | None = None,
    *,
    style: int = 1,
) -> Value:
    if max <= min or not char:
        raise RFormulaError("must have 'max' > 'min'" if char else "'char' must have a non-zero width")
    room = width or (current_options().width - 10 * (style == 3)) // len(char)
    bar = _Bar(min, max, char, room, style, initial)
    bar.move_to(initial)
    return bar


@command(invisible=True)
def setTxtProgressBar(pb: Value, value: float) -> float:
    if not isinstance(pb, _Bar):
        raise RFormulaError("'pb' is not from class “txtProgressBar”")
    before = pb.value
    pb.move_to(value)
    return before


def _block_size(content: int) -> int:
    """A vector's header, and the smallest of R's block sizes that holds its content."""
    return 48 + next((size for size in (0, 8, 16, 32, 48, 64, 128) if content <= size), -(-content // 8) * 8)


def _bytes_in(x: Value) -> int:
    if x is None:
        return 0
    if not isinstance(x, Vector):
        raise Unsupported(f"object.size() of an object of class '{class_of(x)[0]}' is not supported")
    size = _block_size(len(x) * (4 if x.kind in ("logical", "integer") else 8))
    if x.kind == "character":
        size += sum(_block_size(len(text.encode()) + 1) for text in set(x.data) - {None})
    elif x.kind == "list":
        size += sum(map(_bytes_in, x.data))
    attributes = attributes_of(x)
    if isinstance(x, Frame) and is_automatic(x.index):
        attributes["row.names"] = integers([0, 0])
    return size + sum(_ATTRIBUTE_BYTES + _bytes_in(value) for value in attributes.values())


@command
def object_size(x: Value) -> Vector:
    """The memory that R would take."""
    return doubles(_bytes_in(x)).with_attributes({"class": ("object_size",)})


@method("format", "object_size")
def size_text(x: Vector, units: str = "b", digits: int = 1) -> str:
    size, names = float(x.data[0]), ["b", "kb", "mb", "gb"]
    unit = choose(units.lower(), [*names, "auto"], "units")
    power = sum(size >= 1024**step for step in (1, 2, 3)) if unit == "auto" else names.index(unit)
    number = format_number(round(size / 1024**power, digits) if power else size, 15)
    return f"{number} {names[power].title() if power else 'bytes'}"


@printer("object_size")
def print_size(x: Vector, units: str = "b", digits: int = 1) -> None:
    show(size_text(x, units, digits))
