"""What the comparisons of several fits share, whatever their kind."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from scipy.special import chdtrc, fdtrc

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.numbers import NA, Floats
from rformula.models.fits import Fit
from rformula.syntax.deparser import deparse, deparse_lines

SomeFit = TypeVar("SomeFit", bound=Fit)


def comparable(first: SomeFit, others: Sequence[object]) -> list[SomeFit]:
    """The fits that have the first one's response. They must have its number of rows."""
    fits, removed = [first], []
    for other in others:
        if not isinstance(other, Fit):
            raise RFormulaError(
                f"cannot compare a fit of class {first.r_class[0]} with a {type(other).__name__}"
            )
        if not isinstance(other, type(first)):
            raise Unsupported(f"cannot compare a fit of class {first.r_class[0]} with a {other.r_class[0]}")
        if other.terms.variable_labels[0] == first.terms.variable_labels[0]:
            fits.append(other)
        else:
            removed.append(deparse(other.terms.variables[0], backtick=False))
    if removed:
        listed = ", ".join(f'"{response}"' for response in removed)
        listed = listed if len(removed) == 1 else f"c({listed})"
        warn(f"models with response ‘{listed}’ removed because response differs from model 1")
    if len({fit.design.size for fit in fits}) > 1:
        sizes = ", ".join(str(fit.design.size) for fit in fits)
        hint = f"They have {sizes} rows. Given the formulas and data=, anova() uses the rows that all can."
        raise RFormulaError("models were not all fitted to the same size of dataset", hint=hint)
    return fits


def model_list(fits: Sequence[Fit]) -> str:
    width = len(str(len(fits)))
    formulas = ("\n".join(deparse_lines(fit.terms.tree)) for fit in fits)
    return "\n".join(f"Model {number:{width}}: {text}" for number, text in enumerate(formulas, start=1))


def drops(values: Sequence[float] | Floats) -> Floats:
    """How much each value is below the one before it."""
    numbers = np.asarray(values, float)
    return np.concatenate([[NA], numbers[:-1] - numbers[1:]])


def changes(residual_df: Floats, deviances: Floats) -> tuple[Floats, Floats]:
    """The drops in each. There is none between two ways of writing one model, whatever rounding says."""
    df, change = drops(residual_df), drops(deviances)
    change[(df == 0) & (np.abs(change) < 1e-12 * deviances)] = 0
    return df, change


def f_tests(change: Floats, df: Floats, scale: float, scale_df: float) -> dict[str, Floats]:
    with np.errstate(all="ignore"):
        statistics = change / df / scale
    statistics[(df == 0) | (statistics < 0) | np.isnan(df)] = NA
    if not scale_df and not np.isnan(statistics).all():
        warn("NaNs produced")
    size = np.abs(df)
    tails = fdtrc(size, scale_df, statistics) if scale_df < np.inf else chdtrc(size, size * statistics)
    return {"F": statistics, "Pr(>F)": _or_missing(statistics, tails)}


def chi_squared_tests(change: Floats, df: Floats, scale: float) -> dict[str, Floats]:
    with np.errstate(all="ignore"):
        statistics = change / scale * np.sign(df)
    statistics[(df == 0) | (statistics < 0) | np.isnan(df)] = NA
    return {"Pr(>Chi)": _or_missing(statistics, chdtrc(np.abs(df), statistics))}


def _or_missing(statistics: Floats, tails: Floats) -> Floats:
    """A missing statistic gives its own kind of missing p-value."""
    return np.where(np.isnan(statistics), statistics, tails)
