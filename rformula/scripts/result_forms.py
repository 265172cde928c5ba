"""The R values of the results that are not plain lists of fields."""

from __future__ import annotations

from rformula.base.result import Result
from rformula.values.vectors import Value


def result_attributes(result: Result) -> dict[str, Value]:
    return {}
