"""R's table of estimates, statistics and p-values with stars. Every model's table is printed through it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from math import floor, isfinite, log10
from sys import float_info

import numpy as np

from rformula.base.numbers import Floats, format_number, format_numbers, round_decimals
from rformula.base.options import current_options
from rformula.printing.layout import format_pvalues, padded, single_quoted, table_lines, wrapped

_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."), (1, " "))


def model_digits(digits: int | None, fewer: int = 3) -> int:
    """A model prints with `fewer` digits than plain values do, unless told otherwise."""
    return max(3, current_options().digits - fewer) if digits is None else digits


def zapped(values: Floats, digits: int) -> Floats:
    """R's `zapsmall`: rounded to `digits` significant digits of the largest."""
    largest = max((abs(value) for value in values.tolist() if isfinite(value)), default=0)
    return round_decimals(values, floor(max(0, digits - log10(largest)) + 0.5) if largest else digits)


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
    numbers = values.T[:count].copy()
    for column in zap:
        numbers[column] = zapped(numbers[column], digits)
    cells: list[list[str]] = [[] for _ in range(count)]
    _format_together(cells, numbers, estimates, _estimate_decimals(numbers[list(estimates)], digits), digits)
    _format_together(cells, numbers, statistics, test_digits, digits)
    for column in range(count):
        cells[column] = cells[column] or format_numbers(numbers[column], digits)
    _show_what_rounded_to_zero(cells, numbers, statistics, digits)
    stars = []
    if has_p_values:
        p_values = values[:, -1].tolist()
        cells.append(format_pvalues(p_values, test_digits, eps_Pvalue))
        wanted = current_options().show_signif_stars if signif_stars is None else signif_stars
        if wanted and any(p < 0.1 for p in p_values):
            stars = [
                padded([next((mark for bound, mark in _STARS if p <= bound), "") for p in p_values], False)
            ]
    for row, column in np.argwhere(np.isnan(values)).tolist():
        text = format_number(values[row, column])
        cells[column][row] = na_print if text == "NA" else text
    lines = table_lines(row_names, [*titles, *[""] * len(stars)], cells + stars)
    return [*lines, *legend_lines()] if stars and signif_legend else lines


def _estimate_decimals(numbers: Floats, digits: int) -> int:
    """Enough decimals to show the smallest estimate or standard error to `digits` digits."""
    sizes = [abs(value) for value in numbers.ravel().tolist() if value and isfinite(value)]
    return max(1, digits - 1 - (floor(log10(min(sizes))) if sizes else 0))


def _format_together(
    cells: list[list[str]], numbers: Floats, columns: Sequence[int], decimals: int, digits: int
) -> None:
    if columns:
        texts = format_numbers(round_decimals(numbers[list(columns)].ravel(), decimals), digits)
        rows = numbers.shape[1]
        for place, column in enumerate(columns):
            cells[column] = texts[place * rows : (place + 1) * rows]


def _show_what_rounded_to_zero(
    cells: list[list[str]], numbers: Floats, skipped: Sequence[int], digits: int
) -> None:
    hidden = [
        (column, row)
        for column, (texts, values) in enumerate(zip(cells, numbers.tolist()))
        if column not in skipped
        for row, (text, value) in enumerate(zip(texts, values))
        if 0 < abs(value) < 1 and float(text) == 0
    ]
    if hidden:
        for (column, row), text in zip(
            hidden, format_numbers([numbers[place] for place in hidden], max(1, digits - 1))
        ):
            cells[column][row] = text


@cache
def _bound_texts(scipen: int) -> list[str]:
    return [format_numbers([bound], scipen=scipen)[0] for bound in (0.0, *(float(b) for b, _ in _STARS))]


def legend_lines() -> list[str]:
    zero, *bounds = _bound_texts(current_options().scipen)
    legend = zero + "".join(f" {single_quoted(mark)} {bound}" for bound, (_, mark) in zip(bounds, _STARS))
    title, width = "Signif. codes:  ", current_options().width
    pieces = wrapped(legend, width - 4, prefix="  ") if width < len(legend) else [legend]
    return ["---", title + legend] if len(title + legend) <= width else ["---", title, *pieces]
