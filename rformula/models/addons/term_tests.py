"""car's `Anova`: each term tested after all the others (type III), or all that do not contain it (II)."""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from rformula.base.checks import check_flags, choose
from rformula.base.errors import RFormulaError, unused_argument, warn
from rformula.base.keywords import refuse_others
from rformula.base.numbers import NA, Floats
from rformula.design.terms import INTERCEPT
from rformula.evaluation.functions import builtin
from rformula.models.addons.arguments import (
    Model,
    as_fit,
    either_spelling,
    is_aliased,
    require_residuals,
    single_value,
)
from rformula.models.addons.estimates import kept_estimates, wald_columns
from rformula.models.addons.heteroscedastic import adjusted_covariance
from rformula.models.addons.multivariate_terms import Hypotheses
from rformula.models.fits import Fit
from rformula.models.generalized.fit import GeneralizedModel
from rformula.models.linear.fit import LinearModel
from rformula.models.linear.multivariate import MultivariateModel
from rformula.models.tables import AnovaTable
from rformula.numerics.multivariate import STATISTICS
from rformula.syntax.deparser import deparse_lines
from rformula.values.coercion import as_texts

_ERROR_ESTIMATES = {
    "pearson": "Pearson residuals",
    "dispersion": "estimated dispersion",
    "deviance": "deviance",
}


class _Term(NamedTuple):
    """A term's columns, those of the terms that its test sets aside, and all the rest."""

    own: list[int]
    containing: list[int]
    others: list[int]


class _Plan(NamedTuple):
    fit: Model
    kind: str  # "II" or "III"
    terms: dict[str, _Term]

    def without_intercept(self) -> _Plan:
        return self._replace(terms={name: own for name, own in self.terms.items() if name != INTERCEPT})

    def table(self, title: str, columns: dict[str, Any], note: str | None = None) -> AnovaTable:
        responses = deparse_lines(self.fit.terms.variables[0], backtick=False)
        heading = [f"{title} (Type {self.kind} tests)\n", *(f"Response: {line}" for line in responses)]
        rows = [*self.terms, "Residuals"][: len(columns["Df"])]
        return AnovaTable.of([*heading, note] if note else heading, rows, columns)


@builtin
def Anova(
    mod: Any,
    error: Any = None,
    type: Any = "II",
    white_adjust: Any = False,
    vcov: Any = None,
    singular_ok: bool | None = None,
    *,
    test_statistic: str | None = None,
    error_estimate: str | None = None,
    **arguments: Any,
) -> AnovaTable:
    """Tests of `type` "II" or "III" (2 or 3) for each term of a fit.

    `test_statistic` (or `test`) is "LR", "Wald" or "F" for a generalised model, and "Pillai", "Wilks",
    "Hotelling-Lawley" or "Roy" for several responses. `vcov` (or `vcov_`) and `white_adjust` give Wald tests
    under other covariances. `error` is a fit whose residuals serve for F tests, and `error_estimate` is
    "pearson", "dispersion" or "deviance".

    >>> from rformula import Anova, lm
    >>> from rformula.datasets import mtcars
    >>> print(round(Anova(lm("mpg ~ drat + wt", mtcars))["drat", "Sum Sq"], 4))
    9.0806
    """
    check_flags(singular_ok=singular_ok)
    fit = as_fit(mod, "Anova", several_responses=True)
    test, vcov = either_spelling(test_statistic, arguments, "test"), either_spelling(vcov, arguments, "vcov_")
    refuse_others(arguments, ["type", "test_statistic", "vcov", "white_adjust", "singular_ok"])
    test = None if test is None else as_texts(single_value(test, "test.statistic"))[0]
    if isinstance(fit, LinearModel):
        require_residuals(fit)
    plan, vcov = _planned(fit, type, singular_ok), adjusted_covariance(fit, vcov, white_adjust)
    if isinstance(fit, GeneralizedModel):
        return _generalized(fit, plan, test or "LR", vcov, error, error_estimate)
    if isinstance(fit, MultivariateModel):
        _refuse(error=error, vcov=vcov, error_estimate=error_estimate)
        return _multivariate(fit, plan, choose(test or "Pillai", STATISTICS, "test.statistic"))
    _refuse(error_estimate=error_estimate, test_statistic=None if test == "F" else test)
    if vcov is None:
        return _linear(plan, fit if error is None else as_fit(error, "Anova"))
    _refuse(error=error)
    return _wald(plan, "F", vcov)


def _refuse(**given: Any) -> None:
    for name, value in given.items():
        if value is not None:
            raise unused_argument(name, hint="It does not apply to this model and test.")


def _planned(fit: Model, given_type: Any, singular_ok: bool | None) -> _Plan:
    chosen = choose(as_texts(single_value(given_type, "type"))[0], ("II", "III", "2", "3"), "type")
    kind = "II" if chosen in ("II", "2") else "III"
    if kind == "II" and not fit.terms.members and fit.terms.intercept:
        warn("the model contains only an intercept: Type III test substituted")
        kind = "III"
    if singular_ok is None:
        singular_ok = kind == "II"
    if is_aliased(fit) and not singular_ok:
        hint = "Pass singular_ok=True to test what can be tested."
        raise RFormulaError("there are aliased coefficients in the model", hint=hint)
    members, terms = [set(), *map(set, fit.terms.members)], {}
    for number in range(0 if kind == "III" and fit.terms.intercept else 1, len(members)):
        term = terms[fit.terms.label_of(number)] = _Term([], [], [])
        for column, owner in enumerate(fit.design.layout.assign):
            if owner == number:
                term.own.append(column)
            elif kind == "II" and members[number] < members[owner]:
                term.containing.append(column)
            else:
                term.others.append(column)
    return _Plan(fit, kind, terms)


def _effects(fit: Fit, term: _Term) -> Floats:
    """What the term's columns add to the fit of the others."""
    solution = fit.solution.restricted([*term.others, *term.own])
    return solution.effects[np.array(solution.kept, int) >= len(term.others)]


def _linear(plan: _Plan, error: Any) -> AnovaTable:
    aliased = is_aliased(plan.fit)
    plan = plan.without_intercept() if aliased else plan
    effects = [_effects(plan.fit, term) for term in plan.terms.values()]
    sums, df = np.array([np.square(own).sum() for own in effects]), np.array([len(own) for own in effects])
    columns = _f_columns(plan, sums, df, error.deviance(), error.df_residual, by_comparison=aliased)
    return plan.table("Anova Table", columns)


def _f_columns(
    plan: _Plan, sums: Floats, df: Floats, error_sum: float, error_df: float, by_comparison: bool
) -> dict[str, Floats]:
    tested, all_df = np.append(np.where(df > 0, sums, NA), NA), np.append(df, error_df)
    with np.errstate(all="ignore"):
        tests = wald_columns("F", tested / np.divide(error_sum, error_df), all_df, error_df)
    shown = np.append(tested[:-1] if plan.kind == "II" else sums, error_sum)
    # car heads the column differently where it compares refitted models.
    title = "F values" if by_comparison and plan.kind == "III" else "F value"
    return {"Sum Sq": shown, "Df": all_df, title: tests["F"], "Pr(>F)": tests["Pr(>F)"]}


def _wald(plan: _Plan, test: str, vcov: Any) -> AnovaTable:
    if is_aliased(plan.fit):
        raise RFormulaError(
            "non-standard coefficient covariance matrix\n"
            "  may not be used for model with aliased coefficients"
            if test == "F"
            else "non-conformable arguments",
            hint="Wald tests need a model without aliased coefficients.",
        )
    estimates = kept_estimates(plan.fit, vcov)
    statistics = [estimates.wald(term.own, after=term.containing) for term in plan.terms.values()]
    df = [len(term.own) for term in plan.terms.values()]
    if test == "F":
        statistics, df = [*statistics, NA], [*df, plan.fit.df_residual]
    tests = wald_columns(test, np.array(statistics), np.array(df), plan.fit.df_residual)
    return plan.table("Analysis of Deviance Table", {"Df": df, **tests})


def _generalized(
    fit: GeneralizedModel, plan: _Plan, test: str, vcov: Any, error: Any, error_estimate: str | None
) -> AnovaTable:
    test = choose(test, ("LR", "Wald", "F"), "test.statistic")
    if test != "F":
        _refuse(error=error, error_estimate=error_estimate)
    if test == "Wald":
        return _wald(plan, "Chisq", vcov)
    _refuse(vcov=vcov)
    plan = plan.without_intercept()
    changes, df = _deviance_changes(fit, plan)
    if test == "LR":
        scaled = np.where(df > 0, changes, NA if plan.kind == "II" else 0) / fit.dispersion
        tails = wald_columns("Chisq", np.where(df > 0, scaled, NA), df, None)["Pr(>Chisq)"]
        return plan.table("Analysis of Deviance Table", {"LR Chisq": scaled, "Df": df, "Pr(>Chisq)": tails})
    error = fit if error is None else as_fit(error, "Anova")
    estimate, error_sum = _error_sum(error, error_estimate or "pearson")
    columns = _f_columns(plan, changes, df, error_sum, error.df_residual, by_comparison=True)
    note = f"Error estimate based on {_ERROR_ESTIMATES[estimate]} \n"
    return plan.table("Analysis of Deviance Table", columns, note)


def _deviance_changes(fit: GeneralizedModel, plan: _Plan) -> tuple[Floats, Floats]:
    """What each term takes from the deviance of the others, and adds to their rank."""

    @cache
    def measured(*columns: int) -> tuple[float, int]:
        part = fit if len(columns) == len(fit.column_names) else fit.submodel(list(columns))
        return part.deviance, -part.solution.rank

    pairs = [
        (measured(*term.others), measured(*sorted(term.others + term.own))) for term in plan.terms.values()
    ]
    changes, df = np.array([np.subtract(*pair) for pair in pairs]).reshape(-1, 2).T
    return changes, df


def _error_sum(fit: Any, wanted: str) -> tuple[str, float]:
    estimate = choose(wanted, tuple(_ERROR_ESTIMATES), "error.estimate")
    if estimate == "dispersion" and fit.has_fixed_dispersion:
        warn("dispersion parameter estimated from the Pearson residuals, not taken as 1")
        estimate = "pearson"
    if estimate == "pearson":
        return estimate, float(np.square(fit.resid("pearson")).sum())
    return estimate, fit.deviance if estimate == "deviance" else fit.dispersion * fit.df_residual


def _multivariate(fit: MultivariateModel, plan: _Plan, test: str) -> AnovaTable:
    if is_aliased(plan.fit):
        raise RFormulaError("model is singular")
    effects = {name: _effects(plan.fit, term) for name, term in plan.terms.items()}
    products = {name: (own.T @ own, len(own)) for name, own in effects.items()}
    return Hypotheses(fit, plan.kind, products).by_term(test)
