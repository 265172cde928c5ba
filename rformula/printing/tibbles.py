"""Tibbles, which broom's verbs return, as the package pillar prints them."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Sequence
from itertools import accumulate, takewhile
from numbers import Real
from typing import NamedTuple

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.options import current_options
from rformula.printing.cells import Style, escaped, print_cells, time_cells
from rformula.printing.layout import display_width, padded, widest
from rformula.syntax.names import backticked
from rformula.values.coercion import as_texts
from rformula.values.vectors import Factor, Frame, Value, Vector, texts

_FIGURES = 3
_WIDEST_DECIMAL = 13
_SHORTEST_TITLE = 22
_ALL_ROWS_UP_TO, _FIRST_ROWS = 20, 10
_FOOTER_LINES = 7
_TYPES = {"double": "dbl", "integer": "int", "logical": "lgl", "character": "chr"}
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class _Pillar(NamedTuple):
    """One column. Short of room, text is cut and numbers take their `compact` form."""

    title: str
    type: str
    cells: Sequence[str]
    compact: Sequence[str]
    right: bool = False

    @property
    def full_width(self) -> int:
        return widest([self.title, self.type, *self.cells])

    @property
    def least_width(self) -> int:
        return max(min(display_width(self.title), _SHORTEST_TITLE), widest([self.type, *self.compact]))

    def lines(self, width: int, title: str) -> list[str]:
        cells = self.compact if self.right and widest(self.cells) > width else self.cells
        cells = [cell if display_width(cell) <= width else _cut(cell, width) for cell in cells]
        return padded([title, self.type, *cells], self.right, width)


_Tier = list[tuple[_Pillar, int]]  # columns that stand side by side, with their widths


def is_tibble(value: Value) -> bool:
    return isinstance(value, Frame) and "tbl_df" in value.classes


def tibble_lines(frame: Frame, n: float | None = None, width: float | None = None) -> list[str]:
    """The first `n` rows, and the columns that fit in `width`. An infinite one stacks them all."""
    for name, given in (("n", n), ("width", width)):
        if given is not None and (not isinstance(given, Real) or math.isnan(given)):
            raise RFormulaError(f"invalid {name} argument", hint="It must be one number.")
    if n is None or n < 0:
        n = frame.row_count if frame.row_count <= _ALL_ROWS_UP_TO else _FIRST_ROWS
    count, console = int(min(n, frame.row_count)), current_options().width
    room = console if width is None else int(max(min(width, console), 0))
    pillars = [_pillar(name, column, count) for name, column in zip(frame.names, frame.data)]
    labels = padded(["", "", *map(str, range(1, count + 1))], right=True)
    tiers = _shown_tiers(pillars, room - len(labels[0]), width) if count else []
    lines = _wrapped(f"A tibble: {frame.row_count:,} × {len(frame):,}".split(), room, "# ")
    abbreviated: list[str] = []
    for tier in tiers:
        columns = [pillar.lines(own, _title(pillar.title, own, abbreviated)) for pillar, own in tier]
        lines += map(" ".join, zip(labels, *columns))
    hidden_rows = frame.row_count - count if pillars else 0
    return lines + _footer(hidden_rows, abbreviated, pillars[sum(map(len, tiers)) :], bool(count), room)


def _unprintable(what: str) -> RFormulaError:
    hint = "Print as.data.frame(x) instead, or in Python pd.DataFrame(x)."
    return Unsupported(f"printing a tibble with {what} is not supported", hint=hint)


def _pillar(name: str, column: Vector, count: int) -> _Pillar:
    is_known = isinstance(column, Factor) or column.classes in ((), ("AsIs",), ("Date",))
    if not name or not is_known or column.dim or column.kind not in _TYPES:
        raise _unprintable(f"a column such as '{name}'")
    title, shown = backticked(name), column.take(np.arange(count))
    if isinstance(column, Factor):
        return _Pillar(title, "<ord>" if column.ordered else "<fct>", _text_cells(shown), [])
    if column.classes == ("Date",):
        dates = [date or "NA" for date in time_cells(shown)]
        return _Pillar(title, "<date>", dates, dates)
    label = f"<I<{_TYPES[column.kind]}>>" if column.classes else f"<{_TYPES[column.kind]}>"
    if column.kind == "character":
        return _Pillar(title, label, _text_cells(shown), [])
    words = print_cells(Vector(column.kind, shown.data), Style())
    if column.kind == "logical":
        return _Pillar(title, label, words, words)
    numbers = [x if math.isfinite(x) else word.strip() for x, word in zip(shown.data.tolist(), words)]
    decimal, scientific = (_number_cells(numbers, scientific) for scientific in (False, True))
    cells = decimal if widest(decimal) <= _WIDEST_DECIMAL else scientific
    return _Pillar(title, label, cells, min(cells, scientific, key=widest), right=True)


def _text_cells(column: Vector) -> list[str]:
    """All are quoted if one of them could be misread."""
    values = as_texts(column).tolist()
    known = [text for text in values if text is not None]
    quote = list(escaped(known)) != known or any(re.search(r'^$|^\s|\s$|"', text) for text in known)
    cells = print_cells(texts(values), Style(quote=quote, na_print="<NA>"))
    absent = " <NA>" if quote and widest(cells) > 4 else "<NA>"
    return [absent if text is None else cell for text, cell in zip(values, cells)]


def _is_whole(size: float) -> bool:
    """But for its last bit or two."""
    return abs(size - round(size)) <= sys.float_info.epsilon * 2.0 ** round(math.log2(size) + 1)


def _figures(x: float | str, power: int | None) -> tuple[str, str, str]:
    """The whole part, the point and the rest. Zeros at the end, or a bare point, say that more follows."""
    if isinstance(x, str) or not x:
        return str(x or 0), "", ""
    exact = abs(x) / (10.0 ** (power or 0) or abs(x))
    # By way of its logarithm a round mantissa may gain noise, and R's shows it too.
    size = exact if power is None else 10 ** (math.log10(abs(x)) - power)
    places = min(max(_FIGURES - 1 - math.floor(math.log10(size)), 0), sys.float_info.max_10_exp)
    while places and _is_whole(size * 10.0 ** (places - 1)):
        places -= 1
    whole, fraction = divmod(round(size * 10.0**places), 10**places)
    start = f"{'-' * (x < 0)}{whole}"
    return (start, "", " " * places) if _is_whole(exact) else (start, ".", f"{fraction:0{places}}"[:places])


def _number_cells(numbers: Sequence[float | str], scientific: bool) -> list[str]:
    """Aligned on the point, and on the exponent. NA and the infinities come as text."""
    sized = [x for x in numbers if scientific and x and not isinstance(x, str)]
    powers: dict[float | str, int] = {
        x: math.floor(math.log10(abs(x)) - math.log10(1 - 0.5 / 10**_FIGURES)) for x in sized
    }
    digits = max((len(str(abs(power))) for power in powers.values()), default=0)
    plus = "+" * any(power < 0 for power in powers.values())
    endings = {x: f"e{'-' if power < 0 else plus}{abs(power):{digits}}" for x, power in powers.items()}
    parts = [(*_figures(x, powers.get(x)), endings.get(x, "")) for x in numbers]
    aligned = (padded(part, right=not place) for place, part in enumerate(zip(*parts)))
    return ["".join(cell) for cell in zip(*aligned)]


def _shown_tiers(pillars: Sequence[_Pillar], room: int, width: float | None) -> list[_Tier]:
    """Only the first, unless the `width` that was asked for is beyond the console's."""
    tiers = _tiers(pillars, room)
    if width is None or width <= current_options().width:
        return tiers[:1]
    if len(tiers) <= 1 and all(own >= pillar.full_width for tier in tiers for pillar, own in tier):
        return tiers
    if width < math.inf:
        raise _unprintable("a width beyond that of options()")
    return _tiers(pillars, room, squeeze=False)


def _tiers(pillars: Sequence[_Pillar], room: int, squeeze: bool = True) -> list[_Tier]:
    """Each tier takes as many columns as it can. What room is left goes to those on the left first."""
    tiers = []
    while pillars:
        needs = [pillar.least_width if squeeze else min(pillar.full_width, room - 1) for pillar in pillars]
        ends = list(takewhile(lambda end: end <= room, accumulate(need + 1 for need in needs)))
        if not ends:
            break
        spare, tier = room - ends[-1], []
        for pillar, need in zip(pillars[: len(ends)], needs):
            extra = min(spare, pillar.full_width - need)
            tier.append((pillar, need + extra))
            spare -= extra
        tiers.append(tier)
        pillars = pillars[len(ends) :]
    return tiers


def _cut(text: str, width: int) -> str:
    if display_width(text) != len(text):
        raise _unprintable("wide characters that do not fit")
    return text[: width - 1] + "…"


def _title(title: str, width: int, abbreviated: list[str]) -> str:
    """One that is cut gets a footnote, which is added to `abbreviated`."""
    if display_width(title) <= width:
        return title
    mark = str(len(abbreviated) + 1).translate(_SUPERSCRIPTS)
    abbreviated.append(f"{mark}\N{ZERO WIDTH SPACE}{title}")
    return _cut(title.strip("`"), width - len(mark)) + mark


def _footer(rows: int, abbreviated: list[str], hidden: list[_Pillar], has_body: bool, room: int) -> list[str]:
    notes = [f"{rows:,} more row{'s' * (rows > 1)}".split()] if rows else []
    variables = [f"{pillar.title} {pillar.type}" for pillar in hidden]
    for opening, items in (
        ("abbreviated name", abbreviated),
        (f"{len(hidden):,} {'more ' * has_body}variable", variables),
    ):
        if items:
            listed = [f"{item}," for item in items[:-1]]
            notes.append([*f"{opening}{'s' * (len(items) > 1)}:".split(), *listed, items[-1]])
    lines: list[str] = []
    for words in notes:
        lines += _wrapped(words, room, "# ℹ ", _FOOTER_LINES - len(lines))
    if len(lines) > _FOOTER_LINES:
        lines[_FOOTER_LINES - 1] += " …"
    return lines[:_FOOTER_LINES]


def _wrapped(words: Sequence[str], room: int, opening: str, last: int = 0) -> list[str]:
    """Line number `last` keeps room for the dots that may end it."""
    lines = [opening + words[0]]
    for word in words[1:]:
        if display_width(f"{lines[-1]} {word}") < room - len(" …") * (len(lines) == last):
            lines[-1] += f" {word}"
        else:
            lines.append(f"#   {word}")
    return lines
