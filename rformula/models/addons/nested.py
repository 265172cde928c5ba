"""Wald and likelihood-ratio tests of each model against the one before it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, warn
from rformula.base.keywords import refuse_others
from rformula.base.notation import format_number
from rformula.base.numbers import NA
from rformula.design.formulas import as_formula, is_formula
from rformula.design.terms import terms_of, updated
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import builtin
from rformula.models.addons.arguments import Model, either_spelling, fit_or_formula, is_aliased, result_of
from rformula.models.addons.estimates import kept_estimates, wald_columns
from rformula.models.comparison import drops, model_list
from rformula.models.fits import Fit
from rformula.models.refitting import refit
from rformula.models.tables import AnovaTable
from rformula.values.from_python import as_vector


@builtin
@sees_caller
def waldtest(
    site: CallSite,
    object: Any,
    *others: Any,
    vcov: Any = None,
    test: str = "F",
    name: Any = None,
    data: Any = None,
    **arguments: Any,
) -> AnovaTable:
    """Wald tests of nested models, with `test` "F" or "Chisq".

    Each further model is a fit, a formula that updates the one before, or the names or numbers of terms to
    drop from it. One model alone is compared with its intercept. `vcov` (or `vcov_`) is a function of a fit,
    or for two models the larger one's matrix. `name` is a function that describes a fit.

    >>> from rformula import lm, waldtest
    >>> from rformula.datasets import mtcars
    >>> waldtest(lm("mpg ~ wt + drat", mtcars), "drat")
    Wald test
    <BLANKLINE>
    Model 1: mpg ~ wt + drat
    Model 2: mpg ~ wt
      Res.Df Df      F Pr(>F)
    1     29
    2     30 -1 0.9781 0.3309
    """
    test, vcov = choose(test, ("F", "Chisq"), "test"), either_spelling(vcov, arguments, "vcov_")
    refuse_others(arguments, ["vcov", "test", "name", "data"])
    first = fit_or_formula(site, object, data, "waldtest")
    # lmtest minds a missing intercept only when it is given no further argument.
    null_model = ". ~ 0" if not first.terms.intercept and vcov is None and name is None else ". ~ 1"
    fits = _with_one_response(_models(site, first, others or [null_model]))
    if len(fits) > 2 and vcov is not None and not callable(vcov):
        raise RFormulaError("to compare more than 2 models `vcov' needs to be a function")
    residual_df = np.array([fit.df_residual for fit in fits], float)
    statistics = np.array([NA, *(_wald_statistic(*pair, vcov) for pair in pairwise(fits))])
    df = drops(residual_df)
    larger_df = np.minimum(residual_df, np.roll(residual_df, 1))
    columns = {"Res.Df": residual_df, "Df": df, **wald_columns(test, statistics, np.abs(df), larger_df)}
    return AnovaTable.of(["Wald test\n", _listed(fits, name)], None, columns)


@builtin
@sees_caller
def lrtest(site: CallSite, object: Any, *others: Any, name: Any = None, data: Any = None) -> AnovaTable:
    """Likelihood-ratio tests of nested models, which are given as they are to `waldtest`.

    >>> from rformula import lm, lrtest
    >>> from rformula.datasets import mtcars
    >>> print(round(lrtest(lm("mpg ~ wt + drat", mtcars), "drat")["2", "Chisq"], 4))
    1.0615
    """
    fits = _models(site, fit_or_formula(site, object, data, "lrtest"), others or [". ~ 1"])
    likelihoods = [fit.logLik() for fit in fits]
    values, counts = np.array(likelihoods, float), np.array([own.df for own in likelihoods], float)
    df = 0 - drops(counts)
    with np.errstate(invalid="ignore"):
        statistics = 2 * np.abs(drops(values))
    statistics[(df == 0) & (statistics < 1e-10 * np.abs(values))] = 0  # one model written in two ways
    tests = wald_columns("Chisq", statistics, np.abs(df), None)
    columns = {"#Df": counts, "LogLik": values, "Df": df, **tests}
    return AnovaTable.of(["Likelihood ratio test\n", _listed(fits, name)], None, columns)


def _listed(fits: Sequence[Fit], name: Any) -> str:
    if name is None:
        return model_list(fits)
    return "\n".join(f"Model {number}: {result_of(name, fit)}" for number, fit in enumerate(fits, start=1))


def _models(site: CallSite, first: Model, others: Sequence[Any]) -> list[Model]:
    fits = [first]
    for other in others:
        fits.append(other if isinstance(other, Model) else _updated(site, fits[-1], other))
    if len({fit.observations for fit in fits}) > 1:
        sizes = ", ".join(str(fit.observations) for fit in fits)
        raise RFormulaError(
            "models were not all fitted to the same size of dataset", hint=f"They have {sizes} rows."
        )
    return fits


def _updated(site: CallSite, fit: Model, change: Any) -> Model:
    """The changed model, on no rows but those that the fit could use."""
    if not is_formula(change):
        change = " - ".join([". ~ .", *_terms_to_drop(fit, change)])
    formula = updated(fit.terms, as_formula(change))
    terms, scope = replace(terms_of(formula), scope=formula.scope), site.scope()
    has_both = fit.design.omitted_count and fit.design.in_memory().frame.subset is not None
    if has_both and refit(fit, terms, caller=scope).observations > fit.observations:
        hint = "Drop the incomplete rows first, or fit without 'subset'."
        raise RFormulaError("models could not be fitted to the same size of dataset", hint=hint)
    return refit(fit, terms.also_needing(fit.terms.variables), caller=scope)


def _terms_to_drop(fit: Fit, given: Any) -> list[str]:
    labels, chosen = fit.terms.term_labels, as_vector(given, "...")
    if chosen.kind == "character":
        found = [label for label in chosen.data if label in labels]
        if unknown := [f"“{label}”" for label in chosen.data if label not in labels]:
            warn(f"terms specified that are not in the model: {', '.join(unknown)}")
    elif not chosen.holds_numbers:
        hint = "Give a fit, a formula, or the names or numbers of terms."
        raise RFormulaError("no suitable model specification", hint=hint)
    else:
        if (chosen.data < 1).any():
            warn("for numeric model specifications all values have to be >=1")
        numbers = np.abs(chosen.data)
        found = [labels[int(number) - 1] for number in numbers if 1 <= number <= len(labels)]
        if unknown := [format_number(number) for number in numbers if number > len(labels)]:
            warn(f"more terms specified than existent in the model: {', '.join(unknown)}")
    if not found:
        raise RFormulaError("empty model specification", hint=f"The terms are {', '.join(labels)}.")
    return found


def _with_one_response(fits: Sequence[Model]) -> list[Model]:
    responses = [fit.terms.variable_labels[0] for fit in fits]
    if removed := [f'"{response}"' for response in responses if response != responses[0]]:
        listed = removed[0] if len(removed) == 1 else f"c({', '.join(removed)})"
        warn(f"models with response {listed} removed because response differs from model 1")
    if len(fits) - len(removed) < 2:
        raise RFormulaError("subscript out of bounds", hint="No model is left to compare with the first.")
    return [fit for fit, response in zip(fits, responses) if response == responses[0]]


def _wald_statistic(first: Model, second: Model, vcov: Any) -> float:
    smaller, larger = sorted((first, second), key=lambda fit: fit.rank)
    if is_aliased(larger):
        raise RFormulaError("there are aliased coefficients in the model")
    shared = set(smaller.kept_names)
    if not shared <= set(larger.kept_names):
        hint = "The smaller model must have no coefficient that the larger one lacks."
        raise RFormulaError("nesting of models cannot be determined", hint=hint)
    tested = [place for place, name in enumerate(larger.kept_names) if name not in shared]
    if not tested:
        raise RFormulaError("'a' is 0-diml", hint="The two models have the same coefficients.")
    return kept_estimates(larger, vcov).wald(tested)
