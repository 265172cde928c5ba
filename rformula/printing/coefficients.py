"""R's table of estimates, statistics and p-values with stars. Every model's table is printed through it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from math import floor, isfinite, log10
from sys import float_info

from rformula.base.checks import check_flags
from rformula.base.notation import format_number, format_numbers
from rformula.base.numbers import Floats, non_finite_text
from rformula.base.options import Options, current_options
from rformula.base.rounding import rounded, zapped
from rformula.printing.layout import format_pvalues, padded, single_quoted, table_lines, wrapped

_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."), (1, " "))


def model_digits(digits: int | None, fewer: int = 3) -> int:
    """A model prints with `fewer` digits than plain values do, unless told otherwise."""
    return max(3, current_options().digits - fewer) if digits is None else digits


def c_format(value: float, digits: int) -> str:
    """R's `formatC`, which is C's %g in a field one wider than the digits."""
    return (f"{value:.{digits}g}" if isfinite(value) else format_number(value)).rjust(digits + 1)


def coefficient_lines(
    row_names: Sequence[str],
    titles: Sequence[str],
    values: Floats,
    digits: int,
    *,
    estimates: Sequence[int] = (0, 1),
    statistics: Sequence[int] = (2,),
    zap: Sequence[int] = (),
    has_p_values: bool = True,
    na_print: str = "NA",
    signif_stars: bool | None = None,
    signif_legend: bool = True,
    eps_Pvalue: float = float_info.epsilon,
) -> list[str]:
    """R's `printCoefmat`. `estimates`, `statistics` and `zap` list the columns of each kind."""
    count = len(titles) - has_p_values
    test_digits = max(1, min(5, digits - 1))
    columns: list[list[float]] = values.T.tolist()
    for column in zap:
        columns[column] = zapped(columns[column], digits)
    cells: list[list[str]] = [[] for _ in range(count)]
    _format_together(cells, columns, estimates, None, digits)
    _format_together(cells, columns, statistics, test_digits, digits)
    for column in range(count):
        cells[column] = cells[column] or format_numbers(columns[column], digits)
    _show_what_rounded_to_zero(cells, columns, statistics, digits)
    stars = []
    if has_p_values:
        cells.append(format_pvalues(columns[-1], test_digits, eps_Pvalue))
        check_flags(signif_stars=signif_stars)
        wanted = current_options().show_signif_stars if signif_stars is None else signif_stars
        if wanted and any(p < 0.1 for p in columns[-1]):
            stars = [padded(list(map(_stars, columns[-1])), False)]
    for texts, numbers in zip(cells, columns):
        for row, value in enumerate(numbers):
            if value != value:
                texts[row] = na_print if non_finite_text(value) == "NA" else "NaN"
    lines = table_lines(row_names or None, [*titles, *[""] * len(stars)], cells + stars)
    return [*lines, *legend_lines()] if stars and signif_legend else lines


def _stars(p_value: float) -> str:
    return _STARS[bisect_left(_STARS, (p_value,))][1] if p_value <= 1 else ""


def _format_together(
    cells: list[list[str]],
    numbers: list[list[float]],
    columns: Sequence[int],
    decimals: int | None,
    digits: int,
) -> None:
    """With no `decimals`, enough to show the smallest of the numbers to `digits` digits."""
    values = [value for column in columns for value in numbers[column]]
    if not values:
        return
    if decimals is None:
        sizes = [abs(value) for value in values if value and isfinite(value)]
        decimals = max(1, digits - 1 - (floor(log10(min(sizes))) if sizes else 0))
    texts, rows = format_numbers(rounded(values, decimals), digits), len(numbers[0])
    for place, column in enumerate(columns):
        cells[column] = texts[place * rows : (place + 1) * rows]


def _show_what_rounded_to_zero(
    cells: list[list[str]], numbers: list[list[float]], skipped: Sequence[int], digits: int
) -> None:
    hidden = {
        (column, row): value
        for column, (texts, values) in enumerate(zip(cells, numbers))
        if column not in skipped
        for row, value in enumerate(values)
        if 0 < abs(value) < 1 and float(texts[row]) == 0
    }
    if hidden:
        for (column, row), text in zip(hidden, format_numbers(list(hidden.values()), max(1, digits - 1))):
            cells[column][row] = text


def legend_lines() -> list[str]:
    return list(_legend(current_options()))


@lru_cache(maxsize=8)
def _legend(settings: Options) -> list[str]:
    marks = "".join(f" {single_quoted(mark)} {format_number(bound)}" for bound, mark in _STARS)
    title, legend, width = "Signif. codes:  ", format_number(0) + marks, settings.width
    pieces = wrapped(legend, width - 4, prefix="  ") if width < len(legend) else [legend]
    return ["---", title + legend] if len(title + legend) <= width else ["---", title, *pieces]
