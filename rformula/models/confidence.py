"""What the confidence intervals of all fits share: which coefficients, which tails, and the table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import Unsupported
from rformula.base.notation import format_numbers
from rformula.base.numbers import NA, Floats
from rformula.evaluation.builtins.indexing import positions
from rformula.values.from_python import as_vector
from rformula.values.to_python import named_matrix


def chosen_parameters(parm: Any, names: Sequence[str]) -> list[str]:
    """The names that `confint`'s `parm` asks for, by name or by number from 1."""
    if parm is None:
        return list(names)
    chosen = as_vector(parm, "parm")
    if chosen.kind == "character":
        return chosen.data.tolist()
    if np.any(chosen.data == 0) and chosen.kind != "logical":
        raise Unsupported("invalid 'parm' argument", hint="Coefficients are numbered from 1, as in R.")
    if not names:  # R has no names to pick from, and so not even NA
        return []
    return [names[i] if 0 <= i < len(names) else "<NA>" for i in positions(chosen, len(names), None).tolist()]


def tail_probabilities(level: float) -> Floats:
    if not isinstance(level, Real) or not 0 <= level <= 1:
        raise Unsupported("'level' must be a single number between 0 and 1")
    return np.array([(1 - level) / 2, 1 - (1 - level) / 2])


def by_first_name(names: Sequence[str], limits: Floats) -> dict[str, Any]:
    """As in R, a name that coefficients share gets the limits of the first of them."""
    return dict(zip(reversed(names), limits[::-1]))


def interval_table(
    limits: Mapping[str, Sequence[float]], chosen: Sequence[str], level: float
) -> pd.DataFrame:
    """`confint`'s matrix. A name with no limits gets NA."""
    percents = format_numbers(100 * tail_probabilities(level), 3, scipen=100)
    rows = np.array([limits.get(name, (NA, NA)) for name in chosen], float).reshape(-1, 2)
    return named_matrix(rows, chosen, [f"{text.strip()} %" for text in percents])
