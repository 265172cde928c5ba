"""The summary of a contingency table, with the test that all its factors are independent."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from scipy.special import chdtrc

from rformula.base.errors import RFormulaError, warn
from rformula.base.result import Result
from rformula.models.classical.contingency import FEWEST_EXPECTED, pearson_statistic
from rformula.models.classical.htest import Count
from rformula.values.scalars import Named
from rformula.values.vectors import Vector


@dataclass(frozen=True, eq=False, repr=False)
class TableSummary(Result):
    """With a single factor there is no test, and its fields are None."""

    n_vars: float
    n_cases: float
    statistic: float | None = None
    parameter: float | None = None
    approx_ok: bool | None = None
    p_value: float | None = None
    call: Any = None

    r_class = ("summary.table",)
    r_fields = ("n.vars", "n.cases", "statistic", "parameter", "approx.ok", "p.value", "call")


def table_summary(table: Vector) -> TableSummary:
    """What `summary` gives for a table.

    >>> from rformula import xtabs
    >>> from rformula.datasets import mtcars
    >>> round(table_summary(xtabs("~ am + cyl", mtcars).vector).p_value, 5)
    0.01265
    """
    if not table.holds_numbers:
        raise RFormulaError("invalid 'type' (character) of argument", hint="The table must hold counts.")
    counts = table.array
    total, axes = counts.sum(), set(range(counts.ndim))
    sizes = Count(counts.ndim), (Count if table.kind == "integer" else Named)(total)
    if counts.ndim == 1:
        return TableSummary(*sizes)
    if counts.size and not total > 0:
        hint = "The table has no cases, or a count is missing."
        raise RFormulaError("missing value where TRUE/FALSE needed", hint=hint)
    # In this order the rounding is R's, which is all that an evenly filled table shows.
    shares = [(counts / total).sum(tuple(axes - {axis}), np.longdouble) for axis in range(counts.ndim)]
    margins = [share.astype(float).astype(np.longdouble) for share in shares]
    expected = total * reduce(np.multiply.outer, margins).astype(float)
    statistic = Named(pearson_statistic(counts - expected, expected, 0))
    df = counts.size - 1 - sum(size - 1 for size in counts.shape)
    if df < 0:
        warn("NaNs produced")
    p_value = Named(chdtrc(df, statistic) if df or np.isnan(statistic) else 1)
    is_dense = bool((expected >= FEWEST_EXPECTED).all())
    return TableSummary(*sizes, statistic, float(df), is_dense, p_value, table.attributes.get("call"))
