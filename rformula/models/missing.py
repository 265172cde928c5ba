"""What to do about rows with missing values. Each is a value for `na_action`, and a function on data."""

from __future__ import annotations

from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.design.frames import missing_rows
from rformula.evaluation.functions import builtin
from rformula.values.from_python import as_vector
from rformula.values.to_python import to_python
from rformula.values.vectors import Frame, Mask, Vector, integers


def _incomplete(value: Vector) -> Mask:
    flags = np.zeros(value.row_count, bool)
    for column in value.data if isinstance(value, Frame) else [value]:
        if (missing := missing_rows(column)) is not None:
            flags |= missing
    return flags


def _complete_rows(object: Any, policy: str) -> Any:
    if object is None:
        return None
    value = as_vector(object, "object")
    if value.kind == "list" and not isinstance(value, Frame):  # it has no rows
        return object
    flags = _incomplete(value)
    kept = value.take_rows(np.flatnonzero(~flags))
    if flags.any():
        rows = np.flatnonzero(flags)
        record = integers(rows + 1, value.take_rows(rows).row_labels).with_attributes({"class": (policy,)})
        kept = kept.with_attributes({"na.action": record})
    return kept if value is object else to_python(kept)


@builtin
def na_omit(object: Any) -> Any:
    """Leave out the rows with a missing value. This is what a fit does by default.

    >>> from rformula import na_omit
    >>> from rformula.datasets import airquality
    >>> len(na_omit(airquality))
    111
    """
    return _complete_rows(object, "omit")


@builtin
def na_exclude(object: Any) -> Any:
    """Leave them out of a fit, and give them NA among its residuals, fitted values and predictions.

    >>> from rformula import lm, na_exclude, residuals
    >>> from rformula.datasets import airquality
    >>> len(residuals(lm("Ozone ~ Wind", airquality, na_action=na_exclude)))
    153
    """
    return _complete_rows(object, "exclude")


@builtin
def na_fail(object: Any) -> Any:
    """Refuse data with a missing value.

    >>> from rformula import na_fail
    >>> na_fail([1, None])
    Traceback (most recent call last):
    rformula.base.errors.RFormulaError: missing values in object
    """
    if _incomplete(as_vector(object, "object")).any():
        raise RFormulaError("missing values in object")
    return object


@builtin
def na_pass(object: Any) -> Any:
    """Keep every row.

    >>> from rformula import na_pass
    >>> na_pass([1, None])
    [1, None]
    """
    return object
