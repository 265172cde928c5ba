"""`drop1` and `add1`: every model that is one term away."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from rformula.base.checks import check_flags, choose
from rformula.base.errors import RFormulaError, suggestion, unused_argument, warn
from rformula.base.notation import format_number
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.models.fits import Fit
from rformula.models.linear.fit import LinearModel
from rformula.models.linear.multivariate import MultivariateModel
from rformula.models.selection import scopes
from rformula.models.selection.candidates import Rules, Table
from rformula.models.selection.criteria import checked
from rformula.models.selection.generalized import generalized_additions, generalized_deletions
from rformula.models.selection.linear import linear_additions, linear_deletions
from rformula.models.selection.pool import Model, Pool
from rformula.models.selection.scopes import Term
from rformula.models.tables import AnovaTable
from rformula.syntax.deparser import deparse_lines


def rules_for(fit: Any, generic: str, scale: Any, k: Any, test: str | None) -> Rules:
    scale, k = checked(fit, generic, scale, k)
    if isinstance(fit, MultivariateModel):
        missing = "'add1' method implemented" if generic == "add1" else "'drop1' method"
        raise RFormulaError(f'no {missing} for "mlm" models')
    tests = ("none", "Chisq", "F") if isinstance(fit, LinearModel) else ("none", "Rao", "LRT", "Chisq", "F")
    return Rules(scale, k, choose("none" if test is None else test, tests, "test"))


def deletions(model: Model, terms: Sequence[Term], rules: Rules, all_columns: bool = True) -> Table:
    if isinstance(model.source, LinearModel):
        return linear_deletions(model, terms, rules, all_columns)
    return generalized_deletions(model, terms, rules)


def additions(model: Model, pool: Pool, labels: Sequence[str], terms: Sequence[Term], rules: Rules) -> Table:
    combined = pool.combined(scopes.extended(model.terms, labels))
    if combined.rows < model.rows:
        warn(f"using the {combined.rows}/{model.rows} row{'s' * (combined.rows > 1)} from a combined fit")
        if rules.by_mass and not isinstance(model.source, LinearModel):
            hint = "A term to add has missing values. Use na.omit() on the data."
            raise RFormulaError("(subscript) logical subscript too long", hint=hint)
    if model.is_fitted:
        for name in (model.terms.variable_names[i] for i in model.source.design.layout.factors):
            if name not in combined.terms.variable_names:  # the formula took it out with a minus
                warn(f"variable '{name}' is absent, its contrast will be ignored")
    work = linear_additions if isinstance(model.source, LinearModel) else generalized_additions
    return work(model, combined, terms, rules)


def _titled(title: str, fit: Fit, labels: Sequence[str], table: Table, rules: Rules) -> AnovaTable:
    heading = [f"Single term {title}", "\nModel:", *deparse_lines(fit.terms.tree)]
    if rules.scale > 0:
        heading.append(f"\nscale:  {format_number(rules.scale)} \n")
    return AnovaTable.of(heading, ["<none>", *labels], table)


def drop1(
    object: Any,
    scope: Any = None,
    scale: float | None = 0,
    all_cols: Any = True,
    test: str | None = "none",
    k: float = 2,
) -> AnovaTable:
    """The fit without each term of `scope` in turn, by default each that no interaction needs.

    `scope` is a formula or a list of labels. `test` is "F" or "Chisq", or for a generalised model also
    "LRT" or "Rao". `k` is the penalty for each parameter, and a known `scale` gives Mallows' Cp.

    >>> from rformula import drop1, lm
    >>> from rformula.datasets import mtcars
    >>> drop1(lm("mpg ~ wt + drat", mtcars))
    Single term deletions
    <BLANKLINE>
    Model:
    mpg ~ wt + drat
           Df Sum of Sq    RSS    AIC
    <none>              269.24 74.156
    wt      1    334.33 603.57 97.988
    drat    1      9.08 278.32 73.217
    """
    if isinstance(object, Fit) and not isinstance(object, LinearModel) and all_cols is not True:
        if not isinstance(all_cols, str):
            raise unused_argument("all_cols", hint="It applies only to a fit of lm().")
        test, all_cols = all_cols, True  # R's method for glm has `test` in this place
    check_flags(all_cols=all_cols)
    rules = rules_for(object, "drop1", scale, k, test)
    model = Model.of(object)
    terms = list(scopes.droppable(model.labels, {})) if scope is None else _chosen(model, scope)
    table = deletions(model, terms, rules, bool(all_cols))
    return _titled("deletions", object, [model.labels[term] for term in terms], table, rules)


def _chosen(model: Model, scope: Any) -> list[Term]:
    labels = scopes.given_labels(scope)
    if labels is None:
        labels = list(scopes.scope_terms(model.terms, scope).values())
    known = {label: term for term, label in model.labels.items()}
    for label in labels:
        if label not in known:
            hint = suggestion(label, known) or f"The model has no term {label}."
            raise RFormulaError("scope is not a subset of term labels", hint=hint)
    return [known[label] for label in labels]


@sees_caller
def add1(
    site: CallSite,
    object: Any,
    scope: Any = None,
    scale: float | None = 0,
    test: str | None = "none",
    *,
    k: float = 2,
    env: Mapping[str, Any] | None = None,
) -> AnovaTable:
    """The fit with each term of `scope` in turn, on the rows that all of them can use.

    `scope` is a list of labels, or a larger model as a formula or a fit. The other arguments are `drop1`'s.

    >>> from rformula import add1, lm
    >>> from rformula.datasets import mtcars
    >>> add1(lm("mpg ~ wt", mtcars), "~ . + drat")
    Single term additions
    <BLANKLINE>
    Model:
    mpg ~ wt
           Df Sum of Sq    RSS    AIC
    <none>              278.32 73.217
    drat    1    9.0806 269.24 74.156
    """
    rules = rules_for(object, "add1", scale, k, test)
    if scope is None:
        raise RFormulaError("no terms in scope", hint='Name the terms to try, as in scope="~ . + x".')
    model, labels = Model.of(object), scopes.given_labels(scope)
    if labels is None:
        upper = scopes.scope_terms(model.terms, scope)
        if lacking := scopes.outside(model.labels, upper):
            hint = f"The scope lacks {', '.join(lacking)}. A dot stands for the model's terms: ~ . + x."
            raise scopes.not_included("upper", ["NA"] * len(lacking), hint)  # R loses their names here
        candidates = scopes.addable(model.labels, upper)
        labels, terms = list(candidates.values()), list(candidates)
    else:
        terms = [scopes.term_of(label) for label in labels]
    if not labels:
        raise RFormulaError("no terms in scope for adding to object")
    table = additions(model, Pool(object, site.scope(env)), labels, terms, rules)
    return _titled("additions", object, labels, table, rules)
