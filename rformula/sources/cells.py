"""Deciding what a column of a text file holds, and holding its later rows to that."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal
from unicodedata import normalize

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError

_TRUTH = {"true": True, "t": True, "false": False, "f": False}
_SEVERAL = 5  # distinct values, enough to tell what a column is for
_EITHER_MARK = r"[+-]?\d{1,3}(?:[.,]\d{3})?"
_AMOUNT = r"[-+(]?[$€£]? ?[\d.,]*\d ?[%$€£)]?"
_DATE = r"\d{1,4}([-/. ])(\d{1,2}|[A-Za-z]{3,9})\1\d{2,4}\b.*|[A-Za-z]{3,9} \d{1,2},? \d{4}"
_DAYS = (
    "%Y/%m/%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%Y",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%d/%m/%y",
    "%m/%d/%y",
    "%d.%m.%y",
)
_NAMED_MONTHS = ("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_DATE_FORMATS = ["ISO8601", *(day + time for day in (*_DAYS, *_NAMED_MONTHS) for time in _TIMES)]


@dataclass(frozen=True)
class ColumnType:
    kind: Literal["number", "logical", "date", "levels", "text"]  # text is what the user has declared so
    dec: str = "."
    date_format: str | None = None
    grouped: bool = False  # thousands are marked

    def read(self, cells: pd.Series) -> pd.Series:
        """The values of the cells, with NA for any that is not of this type."""
        if self.kind == "number" and cells.dtype.kind in "iuf":
            return cells
        if self.kind in ("levels", "text"):
            return cells.astype("string").str.strip().replace("", None)
        text = cells.astype("string").str.strip()
        if self.kind == "logical":
            return text.str.lower().map(_TRUTH).astype("boolean")
        if self.kind == "date":
            zoned = bool(text.str.contains(r":\d\d(?:Z|[+-]\d\d:?\d\d)$").any())
            return pd.to_datetime(text, format=self.date_format, errors="coerce", utc=zoned)
        return self._numbers(text)

    def _numbers(self, text: pd.Series) -> pd.Series:
        if self.grouped:
            mark = "[,' \u00a0\u202f]" if self.dec == "." else "[.' \u00a0\u202f]"
            in_threes = text.str.fullmatch(rf"[+-]?\d{{1,3}}(?:{mark}\d{{3}})+(?:[{self.dec}]\d+)?")
            text = text.mask(in_threes.fillna(False), text.str.replace(mark, "", regex=True))
        if self.dec == ",":  # a point that is left must not pass for the decimal mark
            text = text.str.replace(".", "?").str.replace(",", ".")
        return pd.to_numeric(text.str.replace("−", "-").astype(object), errors="coerce").astype(float)

    def converted(self, cells: pd.Series) -> pd.Series:
        values = self.read(cells)
        if self.kind == "levels":
            _check_spellings(values)
        if self.kind in ("levels", "text") or values is cells:
            return values
        if (wrong := values.isna() & cells.notna() & cells.ne("NaN")).any():
            raise _mistyped(cells[wrong], self.kind)
        return values


def column_type(cells: pd.Series, dec: str, date_format: str | None, dec_is_known: bool) -> ColumnType:
    """The type of a column from its first rows. It holds levels only if it does not look like a slip."""
    if cells.dtype.kind in "iuf":
        return ColumnType("number", dec)
    distinct = cells.dropna().drop_duplicates().astype("string").str.strip()
    for plain in (ColumnType("logical"), ColumnType("number", dec)):
        if plain.read(distinct).notna().all():
            return plain
    grouped = ColumnType("number", dec, grouped=True)
    numbers = grouped.read(distinct).dropna()
    if len(numbers) == len(distinct):
        if not dec_is_known and distinct.str.fullmatch(_EITHER_MARK).all():
            raise _ambiguous_mark(distinct)
        return grouped
    looks_dated = date_format or distinct.str.fullmatch(_DATE).mean() > 0.8
    if looks_dated and (dates := _date_type(distinct, date_format)):
        return dates
    if _is_meant_as_numbers(distinct, numbers):
        return grouped
    slipped = (own for own in (ColumnType("logical"), grouped) if _has_stray_cells(cells, distinct, own))
    return next(slipped, ColumnType("levels"))


def _has_stray_cells(cells: pd.Series, distinct: pd.Series, kind: ColumnType) -> bool:
    """Whether all but a lone cell, or one in a hundred, are of the type, however few its values."""
    values = kind.read(distinct)
    if values.nunique() < 2:  # F beside a lone M is no logical
        return False
    misfits = distinct[values.isna()]
    strays = cells.isin(cells[misfits.index]).sum()
    return cells.count() >= 2 * _SEVERAL and strays <= max(cells.count() // 100, 1)


def _is_meant_as_numbers(distinct: pd.Series, numbers: pd.Series) -> bool:
    """Whether the cells that are not numbers are slips or carry a unit. Codes such as 1, 2, 2b are levels."""
    mostly = len(numbers) > 2 * (len(distinct) - len(numbers))
    if (mostly and len(numbers) >= _SEVERAL) or np.count_nonzero(numbers % 1 > 0) >= _SEVERAL:
        return True
    return len(distinct) >= _SEVERAL and bool(distinct.str.fullmatch(_AMOUNT).all())


def _check_spellings(levels: pd.Series) -> None:
    """`North` and `north` may be one level or two. Short codes, such as `AA` and `Aa`, are two."""
    spellings: dict[str, str] = {}
    for level in levels.dropna().unique().tolist():
        word = normalize("NFKC", level).casefold().rstrip(".")
        if (other := spellings.setdefault(word, level)) != level and len(word) > 2:
            raise RFormulaError(
                f"column '{levels.name}' holds both '{other}' and '{level}', which may be one level",
                hint="Spell them alike. To keep them apart, as R does, give text= in data_file(), or --text.",
            )


def _ambiguous_mark(distinct: pd.Series) -> RFormulaError:
    example = distinct[distinct.str.contains("[.,]")].iloc[0]
    return RFormulaError(
        f"column '{distinct.name}' holds '{example}', whose mark could be for decimals or for thousands",
        hint='Name the decimal mark: dec="," or dec="." in data_file(), or --dec.',
    )


def _date_type(distinct: pd.Series, date_format: str | None) -> ColumnType | None:
    types = [ColumnType("date", date_format=own) for own in ([date_format] if date_format else _DATE_FORMATS)]
    readings = {own: own.read(distinct) for own in types if own.read(distinct.iloc[:5]).notna().any()}
    if not readings:
        return None
    best = max(readings, key=lambda own: readings[own].count())
    for other, dates in readings.items():
        if dates.count() == readings[best].count() and not dates.equals(readings[best]):
            example = distinct[np.asarray(dates != readings[best])].iloc[0]
            raise RFormulaError(
                f"column '{distinct.name}' holds '{example}', with day and month either way round",
                hint=f'Give date_format="{best.date_format}" or "{other.date_format}" in data_file(), '
                "or --date-format.",
            )
    return best


def _mistyped(cells: pd.Series, kind: str) -> RFormulaError:
    place = f"row {cells.index[0] + 1} holds '{cells.iloc[0]}'"
    others = f" ({len(cells) - 1} more rows are like it)" if len(cells) > 1 else ""
    return RFormulaError(
        f"column '{cells.name}' should hold a {kind} in each row, but {place}{others}",
        hint="If that marks a missing value, give na_strings= in data_file(), or --na. "
        "If the column is text, give text=, or --text.",
    )
