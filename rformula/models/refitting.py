"""Fitting again with some changes: `update`, and the fits behind `anova` of formulas."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rformula.base.errors import RFormulaError, unused_argument, warn
from rformula.base.keywords import refuse_unknown
from rformula.design.formulas import Formula, as_formula, is_formula, names_in
from rformula.design.request import as_data, terms_in
from rformula.design.terms import Terms, updated
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.environments import Environment
from rformula.models.fits import Fit
from rformula.models.generalized.fitting import glm
from rformula.models.linear.fitting import lm
from rformula.syntax.parser import parse
from rformula.syntax.tree import Node, Symbol
from rformula.values.vectors import Frame

_ROW_ARGUMENTS = ("subset", "weights", "offset")


@sees_caller
def update(site: CallSite, object: Any, formula: Any = None, **changes: Any) -> Any:
    """Change a formula, or fit a model again with a changed formula or other arguments.

    A dot stands for what that side of the formula was. An argument given as None is taken out.

    >>> from rformula import update
    >>> update("y ~ a * b", ". ~ . - a:b + log(x)")
    y ~ a + b + log(x)
    """
    if "aovlist" in getattr(object, "r_class", ()):
        raise RFormulaError("need an object with call component", hint="Call aov() again for new strata.")
    if isinstance(object, Fit):
        model = None if formula is None else updated(object.terms, as_formula(formula))
        written = {name: site.written[name] for name in changes}
        return refit(object, model, changes, written, site.scope(changes.pop("env", None)))
    if changes:
        raise unused_argument(next(iter(changes)), hint="Only a fit has other arguments.")
    return updated(as_formula(object), as_formula(formula))


def refit(
    fit: Fit,
    formula: Formula | None,
    changes: Mapping[str, Any] | None = None,
    written: Mapping[str, Node] | None = None,
    caller: Environment | None = None,
) -> Any:
    """The fit's own data and variables serve again. The `caller` supplies only what they lack."""
    fitter, request = type(fit).fitter, fit.setup.request
    changes, caller = dict(changes or {}), caller or Environment()
    refuse_unknown(fitter.with_site, changes)
    call = {**fit.setup.written, **(written or {})}
    if formula is not None:
        call["formula"] = formula.tree
    for name, value in changes.items():
        if value is None and name in fit.setup.written:
            del call[name]
        elif name in _ROW_ARGUMENTS and isinstance(value, str):
            call[name] = parse(value)
    call.pop("env", None)
    arguments = {**fit.setup.settings, **request.row_arguments()}
    # With new data and the same formula, a dot stands for the new data's columns.
    arguments |= {"formula": formula or fit.setup.formula, "data": request.data, **changes}
    for name in fit.setup.settings.keys() & changes:
        if changes[name] is None:  # the default serves again
            del arguments[name]
    if "data" not in changes:
        arguments["data"] = data_with_new_columns(fit, formula, changes, caller)
    site = CallSite(request.scope.in_front_of(caller), call, ())
    site.head = fit.setup.head
    return fitter.with_site(site, **arguments)


def data_with_new_columns(
    fit: Fit, formula: Formula | None, changes: Mapping[str, Any], caller: Environment
) -> Any:
    """The fit's data, unless the new model needs a column that the caller has added to it since."""
    data, name = fit.setup.request.data, fit.setup.written.get("data")
    trees = [parse(code) for key, code in changes.items() if key in _ROW_ARGUMENTS and isinstance(code, str)]
    needed = {used for tree in [*trees, *([formula.tree] if formula else [])] for used in names_in(tree)}
    if isinstance(data, Frame) and isinstance(name, Symbol) and (lacking := needed.difference(data.names)):
        current = caller.find(name.name)
        if isinstance(current, Frame) and lacking.intersection(current.names):
            return current
    return data


def fits_on_common_rows(site: CallSite, models: Sequence[Any], arguments: Mapping[str, Any]) -> list[Fit]:
    """A model of each formula, without the rows where any of them has a missing value."""
    if not all(map(is_formula, models)):
        raise RFormulaError("give either formulas or fits, and not both", hint="Name the data: data=...")
    fitter: Any = glm if "family" in arguments else lm
    refuse_unknown(fitter.with_site, dict(arguments))
    data = as_data(arguments.get("data"))
    formulas = [as_formula(model) for model in models]
    all_terms = [terms_in(formula, data) for formula in formulas]
    variables = [variable for terms in all_terms for variable in terms.variables]
    shared = {name: node for name, node in site.written.items() if name in arguments}

    def fit(terms: Terms, formula: Formula) -> Fit:
        own_site = CallSite(site.scope(), {**shared, "formula": formula.tree}, ())
        return fitter.with_site(own_site, replace(terms, scope=formula.scope), **{**arguments, "data": data})

    fits = [fit(terms.also_needing(variables), formula) for terms, formula in zip(all_terms, formulas)]
    if fits[0].design.omitted_count and len(fits) > 1:
        most = max(fit(terms, formula).design.size for terms, formula in zip(all_terms, formulas))
        if dropped := most - fits[0].design.size:
            warn(
                f"{dropped} row{'s' * (dropped > 1)} with missing values dropped, so that all the models "
                f"are fitted to the same {fits[0].design.size} observations"
            )
    return fits
