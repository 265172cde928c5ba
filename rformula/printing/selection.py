"""The trace and the path of a stepwise search."""

from __future__ import annotations

from rformula.base.notation import format_number
from rformula.base.result import printed_lines
from rformula.base.rounding import rounded
from rformula.models.selection.path import Arrival, Path
from rformula.printing.cells import column_texts
from rformula.printing.values import value_lines
from rformula.syntax.deparser import deparse_lines
from rformula.values.vectors import Frame, Vector, texts


@printed_lines.register
def _arrival_lines(arrival: Arrival) -> list[str]:
    value = format_number(rounded([arrival.criterion], 2)[0])
    title = [f"Start:  AIC={value}"] if arrival.is_start else ["", f"Step:  AIC={value}"]
    return [*title, *deparse_lines(arrival.terms.tree), ""]


@printed_lines.register
def _path_lines(path: Path, digits: int | None = None) -> list[str]:
    frame = path.as_frame()
    if path.initial is None:
        return value_lines(frame, digits=digits)
    heading = ["Stepwise Model Path ", "Analysis of Deviance Table"]
    heading += ["", "Initial Model:", *deparse_lines(path.initial.tree)]
    heading += ["", "Final Model:", *deparse_lines(path.fit.terms.tree), "", ""]
    columns = [_blank_if_missing(column, digits) for column in frame.data]
    return [*heading, *value_lines(Frame(frame.names, columns, frame.index))]


def _blank_if_missing(column: Vector, digits: int | None) -> Vector:
    return texts(
        "" if missing else text for text, missing in zip(column_texts(column, digits), column.missing())
    )
