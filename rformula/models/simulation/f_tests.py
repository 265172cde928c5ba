"""The F test of a reduced against a full linear model, with its power and its simulation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf, sqrt
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, suggestion, unused_argument, warn
from rformula.base.limits import checked_size
from rformula.base.numbers import Floats
from rformula.base.pictured import Pictured
from rformula.base.result import Result
from rformula.design.formulas import is_formula
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import RCode
from rformula.models.classical.htest import HTest, Quantity, named_numbers
from rformula.models.linear.fit import LinearModel
from rformula.models.refitting import fits_on_common_rows
from rformula.models.simulation.nesting import Extension, extension
from rformula.models.simulation.refits import refits
from rformula.numerics.distributions import pf, qf
from rformula.numerics.random import seeded
from rformula.syntax.deparser import deparse
from rformula.values.from_python import as_vector
from rformula.values.labels import label_texts, made_unique
from rformula.values.scalars import Named

# A noncentrality this many times what rejection needs leaves no chance of a miss, and would overwhelm `pf`.
_CERTAIN = 1e4
_PERFECT = 1e-20  # a share of the explained sum of squares, below which what is left is rounding


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class FTest(HTest, Pictured):
    """The result of `f_test`. Beside its own fields it has those of any test, such as `p_value`."""

    reduced: LinearModel
    full: LinearModel
    alpha: float
    sse_reduced: float
    sse_full: float
    F: float
    df: tuple[int, int]
    critical: float
    reject: bool
    rho_squared: float
    _added: Extension

    @property
    def r_fields(self) -> tuple[str, ...]:  # type: ignore[override]
        return (*(name for name in super().r_fields if name != ".added"), "added")

    @property
    def added(self) -> tuple[str, ...]:
        """The names of the added coefficients."""
        return self._added.names

    @property
    def only_appends(self) -> bool:
        """Whether they are the full model's own. From `y ~ 1` to `y ~ 0 + g` they are differences of them."""
        return self._added.only_appends

    def noncentrality(self, coefficients: Any, sigma: float | None = None) -> float:
        """The `ncp` of F's distribution under an alternative. The arguments are those of `power`."""
        effects = self._added.effects(_coefficients(coefficients, self.added))
        with np.errstate(over="ignore"):
            return float(np.square(effects / _sigma(sigma, self.full)).sum())

    def power(self, coefficients: Any, sigma: float | None = None) -> float:
        """The chance of rejecting when the added coefficients have these true values.

        `coefficients` is one number for all, a sequence in the order of `added`, or a dict or Series by name.
        `sigma` is the errors' standard deviation, by default the full model's estimate of it.

        >>> from rformula import f_test
        >>> from rformula.datasets import mtcars
        >>> round(f_test("mpg ~ wt", "mpg ~ wt + drat", mtcars).power({"drat": 3}, sigma=3), 4)
        0.5238
        """
        ncp = self.noncentrality(coefficients, sigma)
        if ncp > _CERTAIN * max(self.critical * self.df[0], 1):
            return 1.0
        return float(pf(self.critical, *self.df, ncp=ncp, lower_tail=False))

    def simulate(
        self, nsim: int, seed: int | None = None, coefficients: Any = None, sigma: float | None = None
    ) -> pd.DataFrame:
        """F and the added coefficients, refitted to each of `nsim` simulated responses.

        The responses come from the fitted reduced model, with its `sigma`, or else from the alternative that
        `coefficients` and `sigma` give, as in `power`. They are those of a loop over `rnorm` in R.
        With a `seed`, the random stream is afterwards as it was before.

        >>> from rformula import f_test, rprint
        >>> from rformula.datasets import mtcars
        >>> rprint(f_test("mpg ~ wt", "mpg ~ wt + drat", mtcars).simulate(2, seed=1))
                  F     drat
        1 0.1178507 0.476251
        2 6.8003494 2.949534
        """
        if not _is_number(nsim) or not 1 <= nsim < inf or nsim % 1:
            raise RFormulaError("'nsim' must be a positive whole number", hint=f"It was given as {nsim!r}.")
        checked_size(int(nsim) * (1 + len(self.added)))
        if coefficients is None:
            true, spread = self._added.null_values, _sigma(sigma, self.reduced)
        else:
            true, spread = _coefficients(coefficients, self.added), _sigma(sigma, self.full)
        with seeded(seed):
            table = refits(self.full, self._added, int(nsim), true, spread)
        return pd.DataFrame(table, columns=made_unique(["F", *self.added]), copy=False)


@sees_caller
def f_test(
    site: CallSite,
    reduced: Any,
    full: Any,
    data: Any = None,
    alpha: float = 0.05,
    *,
    subset: RCode = None,
    weights: RCode = None,
    na_action: Any = None,
    contrasts: Any = None,
    offset: RCode = None,
    env: Mapping[str, Any] | None = None,
) -> FTest:
    """Test a reduced linear model against a full one that contains it, at the level `alpha`.

    The models are two `lm` fits with the same rows, response and weights, or two formulas, which are fitted
    with `lm`'s other arguments on the rows that both can use. The added coefficients are those of the full
    model's first columns that extend the reduced model to it, as they are when fitted beside the reduced
    model's columns. Where the full model only appends terms, they are its own coefficients.

    >>> from rformula import f_test
    >>> from rformula.datasets import mtcars
    >>> test = f_test("mpg ~ wt", "mpg ~ wt + drat", data=mtcars)
    >>> round(test.F, 4), test.df, round(test.p_value, 4), round(test.critical, 3), test.reject
    (0.9781, (1, 29), 0.3309, 4.183, False)
    """
    if not _is_number(alpha) or not 0 < alpha < 1:
        raise RFormulaError("'alpha' must be a single number between 0 and 1")
    shared = {"subset": subset, "weights": weights, "na_action": na_action, "offset": offset, "env": env}
    arguments = {"data": data, "contrasts": contrasts, **shared}
    given = {name: value for name, value in arguments.items() if value is not None}
    if is_formula(reduced) or is_formula(full):
        reduced, full = fits_on_common_rows(site, [reduced, full], given)
    elif given:
        raise unused_argument(next(iter(given)), hint="It applies only to formulas.")
    return _tested(_linear(reduced, "reduced"), _linear(full, "full"), float(alpha))


def _linear(fit: Any, argument: str) -> LinearModel:
    if not isinstance(fit, LinearModel) or "mlm" in fit.r_class:
        kind = fit.r_class[0] if isinstance(fit, Result) and fit.r_class else type(fit).__name__
        hint = f"It has class {kind}." + " anova() compares such fits." * (kind in ("glm", "mlm", "maov"))
        raise RFormulaError(f"'{argument}' must be a formula or an lm fit with one response", hint=hint)
    return fit


def _tested(reduced: LinearModel, full: LinearModel, alpha: float) -> FTest:
    added = extension(reduced, full)
    if not full.df_residual:
        raise RFormulaError("residual degrees of freedom are 0", hint="The full model fits every row.")
    if full.deviance() <= _PERFECT * np.square(full.solution.effects).sum():
        warn("ANOVA F-tests on an essentially perfect fit are unreliable")
    df = len(added.names), full.df_residual
    # This is SSE_R - SSE_F, without the digits that the subtraction would lose.
    explained = np.square(added.effects(added.estimates)).sum()
    with np.errstate(all="ignore"):
        statistic = float(explained / df[0] / full.residual_variance)
        rho_squared = float(explained / (explained + full.deviance()))
    critical = float(qf(alpha, *df, lower_tail=False))
    return FTest(
        method="F test of a reduced against a full linear model",
        data_name=f"{deparse(reduced.terms.tree)} against {deparse(full.terms.tree)}",
        statistic=Named(statistic, "F"),
        parameter=named_numbers(df, ["num df", "denom df"]),
        p_value=Named(pf(statistic, *df, lower_tail=False)),
        estimate=_quantity(added.estimates, added.names),
        null_value=_quantity(added.null_values, added.names),
        alternative="two.sided",
        reduced=reduced,
        full=full,
        alpha=alpha,
        sse_reduced=reduced.deviance(),
        sse_full=full.deviance(),
        F=statistic,
        df=df,
        critical=critical,
        reject=statistic > critical,
        rho_squared=rho_squared,
        _added=added,
    )


def _quantity(values: Floats, names: Sequence[str]) -> Quantity:
    return Named(values[0], names[0]) if len(names) == 1 else named_numbers(values, names)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _sigma(given: float | None, fit: LinearModel) -> float:
    sigma = sqrt(fit.residual_variance) if given is None else given
    if not _is_number(sigma) or not 0 < sigma < inf:
        hint = "The model leaves no residuals to estimate it from." if given is None else None
        raise RFormulaError("'sigma' must be a single positive number", hint=hint)
    return float(sigma)


def _coefficients(given: Any, names: Sequence[str]) -> Floats:
    """A value for each added coefficient, in order."""
    listed = f"The added coefficients are {', '.join(names)}."
    vector = as_vector(pd.Series(dict(given)) if isinstance(given, Mapping) else given, "coefficients")
    if not (vector.holds_numbers and vector.kind != "logical" and np.isfinite(vector.data).all()):
        raise RFormulaError("'coefficients' must be finite numbers", hint=listed)
    labels = None if isinstance(given, Real) else vector.row_labels
    if labels is None or (isinstance(labels, pd.Index) and labels.dtype.kind in "iu"):
        if len(vector) not in (1, len(names)):
            raise RFormulaError(f"'coefficients' has length {len(vector)}, not {len(names)}", hint=listed)
        return np.broadcast_to(vector.data, len(names))
    texts = list(label_texts(labels))
    for name in texts:
        if name not in names:
            raise RFormulaError(
                f"'{name}' is not an added coefficient", hint=suggestion(name, names) or listed
            )
    for name in names:
        if texts.count(name) != 1:
            raise RFormulaError(f"'coefficients' must have one value for '{name}'", hint=listed)
    return vector.data[[texts.index(name) for name in names]]
