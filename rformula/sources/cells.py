"""Deciding what a column of a text file holds, and holding its later rows to that."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError

_TRUTH = {"true": True, "t": True, "false": False, "f": False}
_DATE = re.compile(r"\d{1,4}([-/. ])(\d{1,2}|[A-Za-z]{3,9})\1\d{2,4}\b.*|[A-Za-z]{3,9} \d{1,2},? \d{4}")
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
    kind: Literal["number", "logical", "date", "text"]
    dec: str = "."
    date_format: str | None = None
    grouped: bool = False  # thousands are marked

    def read(self, cells: pd.Series) -> pd.Series:
        """The values of the cells, with NA for any that is not of this type."""
        if self.kind == "number" and cells.dtype.kind in "iuf":
            return cells
        if self.kind == "text":
            return cells.astype("string").str.strip().replace("", None)
        text = cells.astype("string").str.strip()
        if self.kind == "logical":
            return text.str.lower().map(_TRUTH).astype("boolean")
        if self.kind == "date":
            zoned = bool(text.str.contains(r":\d\d(?:Z|[+-]\d\d:?\d\d)$").any())
            return pd.to_datetime(text, format=self.date_format, errors="coerce", utc=zoned)
        mark = "[,' \u00a0\u202f]" if self.dec == "." else "[.' \u00a0\u202f]"
        if self.grouped:
            is_grouped = text.str.fullmatch(rf"[+-]?\d{{1,3}}(?:{mark}\d{{3}})+(?:[{self.dec}]\d+)?").fillna(
                False
            )
            text = text.mask(is_grouped, text.str.replace(mark, "", regex=True))
        if self.dec == ",":
            text = text.str.replace(".", "?").str.replace(",", ".")
        return pd.to_numeric(text.str.replace("−", "-").astype(object), errors="coerce").astype(float)

    def converted(self, cells: pd.Series) -> pd.Series:
        values = self.read(cells)
        if (
            self.kind != "text"
            and values is not cells
            and (wrong := values.isna() & cells.notna() & cells.ne("NaN")).any()
        ):
            raise _mistyped(cells[wrong], self.kind)
        return values


def column_type(cells: pd.Series, dec: str, date_format: str | None, dec_is_known: bool) -> ColumnType:
    """The type of a column from its first rows. It is text only if it does not look like a slip."""
    if cells.dtype.kind in "iuf":
        return ColumnType("number", dec)
    distinct = cells.dropna().drop_duplicates().astype("string").str.strip()
    candidates = [ColumnType("logical"), ColumnType("number", dec), ColumnType("number", dec, grouped=True)]
    for candidate in candidates:
        if candidate.read(distinct).notna().all():
            if (
                candidate.grouped
                and not dec_is_known
                and distinct.str.fullmatch(r"[+-]?\d{1,3}(?:[.,]\d{3})?").all()
            ):
                raise _ambiguous_mark(distinct)
            return candidate
    if date_format or distinct.str.fullmatch(_DATE.pattern).mean() > 0.8:
        dates = _date_type(distinct, date_format)
        if dates is not None:
            return dates
    numbers = candidates[-1].read(distinct).dropna()
    are_measurements = (
        len(numbers) > 2 * (len(distinct) - len(numbers)) or np.count_nonzero(numbers % 1 > 0) >= 5
    )
    if len(numbers) >= 5 and are_measurements:
        return candidates[-1]
    if len(distinct) >= 5 and distinct.str.fullmatch(r"[-+(]?[$€£]? ?[\d.,]*\d ?[%$€£)]?").all():
        return candidates[-1]  # amounts with a unit, which would otherwise pass for levels
    return ColumnType("text")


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
