"""The frames that broom's verbs return."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError
from rformula.values.to_python import as_index, plain_array


def tibble(columns: Mapping[str, Any]) -> pd.DataFrame:
    """A frame with numbered rows, in which NaN and NA stay apart."""
    frame = pd.DataFrame(dict(enumerate(map(_column, columns.values()))), copy=False)
    frame.columns = as_index(list(columns))
    return frame


def one_row(figures: Mapping[str, Any]) -> pd.DataFrame:
    return tibble({name: [value] for name, value in figures.items()})


def counts(values: Any) -> Any:
    """R's integers, which a tibble tells from doubles in its heading."""
    numbers = np.asarray(values, float)
    return pd.array(numbers, "Int64") if np.isnan(numbers).any() else numbers.astype(np.int64)


def lacking_column(verb: str, name: str, hint: str) -> RFormulaError:
    message = f"Can't {verb} columns that don't exist.\n✖ Column `{name}` doesn't exist."
    return RFormulaError(message, hint=hint)


def _column(values: Any) -> Any:
    if isinstance(values, pd.arrays.IntegerArray):
        return values
    array = np.asarray(values)
    return array.astype(object) if array.dtype.kind == "U" else plain_array(array)
