"""The adjustment of p-values for their number."""

from __future__ import annotations

from typing import Any

import numpy as np

from rformula.base.checks import choose, single_number
from rformula.base.errors import RFormulaError
from rformula.base.limits import LARGEST_INTEGER, MAX_ROUNDS, checked_size
from rformula.base.numbers import Floats
from rformula.evaluation.functions import builtin
from rformula.numerics.elementary import summed
from rformula.values.coercion import as_numbers
from rformula.values.from_python import as_vector
from rformula.values.to_python import to_python
from rformula.values.vectors import Value, Vector

p_adjust_methods = ("holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr", "none")


@builtin
def p_adjust(p: Value, method: str = "holm", n: int | None = None) -> Any:
    """P-values adjusted for `n` comparisons, by default as many as are not missing.

    `method` is "holm", "hochberg", "hommel", "bonferroni", "BH" or "fdr", "BY" or "none".

    >>> from rformula import p_adjust, rprint
    >>> rprint(p_adjust([0.01, 0.02, 0.03, 0.2]))
    [1] 0.04 0.06 0.06 0.20
    """
    given = as_vector(p, "p")
    count = None if n is None else single_number(n, "invalid 'n' argument", high=LARGEST_INTEGER)
    adjusted = adjusted_p_values(as_numbers(given), choose(method, p_adjust_methods, "method"), count)
    return to_python(Vector("double", adjusted).with_attributes({"names": given.attributes.get("names")}))


def adjusted_p_values(p: Floats, method: str, n: float | None = None) -> Floats:
    places, adjusted = np.flatnonzero(p == p), p.copy()
    n = len(places) if n is None else n
    if n < len(places):
        raise RFormulaError("n >= lp is not TRUE", hint="'n' must be at least the number of p-values.")
    if n > 1 and method == "bonferroni":
        adjusted[places] = np.minimum(n * p[places], 1)
    elif n > 1 and method != "none":
        places = places[p[places].argsort()]
        adjusted[places] = np.minimum(_stepwise(p[places], method, n), 1)
    return adjusted


def _stepwise(p: Floats, method: str, n: float) -> Floats:
    """The adjustment of p-values that are in increasing order."""
    rank = np.arange(1, len(p) + 1)
    if method == "hommel":
        others = np.ones(checked_size(n - len(p), MAX_ROUNDS, "further comparisons"))
        return _hommel(np.append(p, others))[: len(p)]
    if method == "holm":
        return np.maximum.accumulate((n + 1 - rank) * p)
    if method == "hochberg":
        factors = n + 1 - rank
    else:
        harmonic = summed(1 / np.arange(1, checked_size(n) + 1)) if method == "BY" else 1
        factors = harmonic * n / rank
    return np.minimum.accumulate((factors * p)[::-1])[::-1]


def _hommel(p: Floats) -> Floats:
    """The largest Simes p-value of any set that holds the hypothesis (Wright 1992)."""
    adjusted, rank = p.copy(), np.arange(1, len(p) + 1)
    for size in range(2, len(p) + 1):
        # Of the sets of one size, the worst joins the hypothesis to the largest p-values.
        others = (size * p[1 - size :] / rank[1:size]).min()
        np.maximum(adjusted, np.minimum(size * np.minimum(p, p[-size]), others), out=adjusted)
    return adjusted
