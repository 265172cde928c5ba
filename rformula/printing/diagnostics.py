"""Tables of influence measures."""

from __future__ import annotations

import numpy as np

from rformula.base.notation import format_numbers
from rformula.base.options import current_options
from rformula.base.result import printed_lines
from rformula.base.rounding import round_decimals
from rformula.models.diagnostics.table import InfluenceMeasures, InfluentialRows, MeasureTable
from rformula.printing.coefficients import model_digits
from rformula.printing.values import value_lines
from rformula.syntax.deparser import deparse_lines
from rformula.syntax.names import make_name
from rformula.values.labels import made_unique
from rformula.values.vectors import Frame, doubles, matrix, texts


def _call_line(table: MeasureTable) -> str:
    return f"\t {' '.join(deparse_lines(table.call.tree))} :"


@printed_lines.register
def _measure_lines(table: InfluenceMeasures, digits: int | None = None) -> list[str]:
    marks = texts(np.where(table.flagged.any(axis=1), "*", " ").tolist())
    titles = made_unique([make_name(title) for title in table.titles])
    frame = Frame([*titles, "inf"], [*map(doubles, table.values.T), marks], table.labels)
    body = value_lines(frame, digits=model_digits(digits, fewer=4))
    return ["Influence measures of", _call_line(table), "", *body]


@printed_lines.register
def _influential_lines(table: InfluentialRows, digits: int | None = None) -> list[str]:
    heading = ["Potentially influential observations of", _call_line(table)]
    if not len(table.labels):
        return [*heading, "NONE"]
    decimals = max(2, current_options().digits - 5) if digits is None else digits
    numbers = format_numbers(round_decimals(table.values.ravel(), decimals))
    cells = np.array(
        [text + "_*" * flag for text, flag in zip(numbers, table.flagged.ravel().tolist())], object
    )
    marked = matrix(cells.reshape(table.values.shape), table.labels, table.titles, "character")
    return [*heading, "", *value_lines(marked, quote=False)]
