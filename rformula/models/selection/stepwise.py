"""Stepwise search for the model with the least AIC."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, replace
from math import inf, isnan
from typing import Any, NamedTuple

import numpy as np

from rformula.base.checks import choose, one_number
from rformula.base.errors import RFormulaError, invalid_argument
from rformula.base.numbers import NA
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.environments import Environment
from rformula.models.fits import Fit
from rformula.models.linear.fit import LinearModel
from rformula.models.selection import scopes
from rformula.models.selection.candidates import Rules, Table
from rformula.models.selection.criteria import criterion, linear_criterion
from rformula.models.selection.path import Arrival, Move, Path
from rformula.models.selection.pool import Model, Pool
from rformula.models.selection.single_terms import additions, deletions, rules_for
from rformula.models.tables import AnovaTable

_SLACK = 1e-7  # a move that costs less than this still counts, so that aliased terms can go


class _Outcome(NamedTuple):
    model: Model
    moves: list[Move]
    kept: list[Any]
    has_moved: bool  # even if the move was then found to be no better, and left out of `moves`


@dataclass(frozen=True)
class _Search:
    name: str
    start: Fit
    pool: Pool
    lower: scopes.TermLabels
    upper: scopes.TermLabels | None
    direction: str
    rules: Rules
    trace: bool
    keep: Callable[[Any, float], Any] | None

    def selected(self, steps: float) -> Fit:
        model, moves, kept, has_moved = self._run(Model.of(self.start), one_number(steps, "steps"))
        fit = self._fitted(model)
        # Even where nothing changed, the call has the formula itself, with any dot written out.
        fit = replace(fit, setup=replace(fit.setup, written={**fit.setup.written, "formula": fit.terms.tree}))
        uses_cp = self.rules.scale > 0 and isinstance(fit, LinearModel) and has_moved
        initial = self.start.terms if self.name == "stepAIC" else None
        fields = {"anova": Path(fit, tuple(moves), "Cp" if uses_cp else "AIC", initial)}
        return _with_fields(fit, {**fields, "keep": kept} if self.keep else fields)

    def _run(self, model: Model, steps: float) -> _Outcome:
        value = self._criterion(model)
        if isnan(value) or value == -inf:
            state = "not defined" if isnan(value) else "-infinity"
            raise RFormulaError(f"AIC is {state} for this model, so '{self.name}' cannot proceed")
        self._show(Arrival(True, model.terms, value))
        moves = [Move("", _reported_df(model), model.deviance, value)]
        kept, first = self._kept(model, value), model
        while len(moves) - 1 < steps and (change := self._best_change(model)):
            before, model = model, self.pool.model(scopes.changed(model.terms, change))
            if (rows := model.source.observations) != self.start.observations:
                hint = f"With {change} the fit has {rows} rows, and before it had {self.start.observations}."
                raise RFormulaError("number of rows in use has changed: remove missing values?", hint=hint)
            # Without an aliased term it is the same fit, whatever rounding says, unless the rounding is R's.
            has_r_noise = before.source.rounds_as_r and not isinstance(self.start, LinearModel)
            is_same = model.df_residual == before.df_residual and not has_r_noise
            deviance = moves[-1].deviance if is_same else model.deviance
            value = moves[-1].criterion if is_same else self._criterion(model)
            self._show(Arrival(False, model.terms, value))
            if value >= moves[-1].criterion + _SLACK:
                break
            moves.append(Move(change, _reported_df(model), deviance, value))
            kept += self._kept(model, value)
        return _Outcome(model, moves, kept, model is not first)

    def _fitted(self, model: Model) -> Fit:
        return model.source if model.is_fitted else self.pool.fit(model.terms)

    def _kept(self, model: Model, value: float) -> list[Any]:
        return [self.keep(self._fitted(model), value)] if self.keep else []

    def _criterion(self, model: Model) -> float:
        scale, k = self.rules.scale, self.rules.k
        if isinstance(model.source, LinearModel) and not model.source.is_weightless:
            return linear_criterion(model.deviance, model.rows, model.df_residual, scale, k)
        return criterion(model.source, scale, k)

    def _show(self, report: Arrival | AnovaTable) -> None:
        if self.trace:
            print(report)

    def _best_change(self, model: Model) -> str | None:
        leaving = scopes.droppable(model.labels, self.lower)
        if lacking := scopes.outside(model.labels, self.upper or {}):
            raise scopes.not_included("upper", lacking, "A dot stands for the model's terms: ~ . + x.")
        leaving = {} if self.direction == "forward" else leaving
        joining = {} if self.direction == "backward" else scopes.addable(model.labels, self.upper or {})
        if self.rules.by_mass and (leaving or joining):
            choose(self.rules.test, ("none", "Chisq", "F"), "test")
        changes, table = ["<none>"], None
        if leaving:
            changes += [f"- {label}" for label in leaving.values()]
            table = deletions(model, list(leaving), self.rules)
            if idle := [change for change, df in zip(changes, table["Df"].tolist()) if df == 0]:
                return idle[-1]
        if joining:
            changes += [f"+ {label}" for label in joining.values()]
            added = additions(model, self.pool, list(joining.values()), list(joining), self.rules)
            table = added if table is None else _stacked(table, added)
        return None if table is None else self._ranked_first(changes, table)

    def _ranked_first(self, changes: list[str], table: Table) -> str | None:
        if "Cp" not in table and "AIC" not in table:
            raise RFormulaError("undefined columns selected", hint="The AIC is not defined for this model.")
        order = table["Cp" if "Cp" in table else "AIC"].argsort(kind="stable")
        order = order[table["Df"][order] != 0]
        if self.trace:
            columns = {self._title(title): column[order] for title, column in table.items()}
            self._show(AnovaTable.of([], [changes[row] for row in order], columns))
        return changes[order[0]] if order[0] else None

    def _title(self, title: str) -> str:
        if not self.rules.by_mass:
            return title
        is_linear = isinstance(self.start, LinearModel)
        return "F Value" if title == "F value" and is_linear else title.replace("(>", "(")


def _reported_df(model: Model) -> int:
    """R takes the rows of weight zero off a second time."""
    return model.df_residual - (model.rows - model.source.observations)


def _stacked(dropped: Table, added: Table) -> Table:
    """One row stands for the model as it is."""
    lacking = np.full(len(added["Df"]), NA)
    return {title: np.append(column, added.get(title, lacking)[1:]) for title, column in dropped.items()}


@sees_caller
def step(
    site: CallSite,
    object: Any,
    scope: Any = None,
    scale: float | None = 0,
    direction: str | None = None,
    trace: float = 1,
    keep: Any = None,
    steps: float = 1000,
    k: float = 2,
    *,
    test: str | None = "none",
    env: Mapping[str, Any] | None = None,
) -> Any:
    """Add and drop terms, one at a time, for as long as that lowers the AIC.

    `scope` is the largest model, or a dict of the "lower" and "upper" ones, each a formula or a fit.
    `direction` is "both", "backward" or "forward"; with no scope it is "backward". `k=log(n)` selects by BIC.
    The fit that is returned has the steps taken in `anova`, and in `keep` a list of what
    `keep(fit, aic)` gave for each.

    >>> from rformula import lm, step
    >>> from rformula.datasets import mtcars
    >>> step(lm("mpg ~ wt + qsec + disp", mtcars), trace=0).anova
        Step Df    Deviance Resid. Df Resid. Dev      AIC
    1        NA          NA        28   195.4626 65.90826
    2 - disp  1 0.001023935        29   195.4636 63.90843
    """
    rules = rules_for(object, "step", scale, k, test)
    return _search("step", object, site.scope(env), scope, direction, rules, trace, keep).selected(steps)


@sees_caller
def stepAIC(
    site: CallSite,
    object: Any,
    scope: Any = None,
    scale: float | None = 0,
    direction: str | None = None,
    trace: float = 1,
    keep: Any = None,
    steps: float = 1000,
    *,
    k: float = 2,
    test: str | None = "none",
    env: Mapping[str, Any] | None = None,
) -> Any:
    """MASS's name for `step`. Its `anova` prints under a heading.

    >>> from rformula import formula, lm, stepAIC
    >>> from rformula.datasets import mtcars
    >>> formula(stepAIC(lm("mpg ~ .", mtcars), trace=False))
    mpg ~ wt + qsec + am
    """
    rules = rules_for(object, "stepAIC", scale, k, test)._replace(by_mass=True)
    return _search("stepAIC", object, site.scope(env), scope, direction, rules, trace, keep).selected(steps)


def _search(
    name: str,
    start: Fit,
    caller: Environment,
    scope: Any,
    direction: str | None,
    rules: Rules,
    trace: Any,
    keep: Any,
) -> _Search:
    if keep is not None and not callable(keep):
        raise invalid_argument("keep", "a function of a fit and its AIC")
    if direction is None:
        direction = "backward" if scope is None else "both"
    direction = choose(direction, ("both", "backward", "forward"), "direction")
    lower, upper = scopes.bounds(start.terms, scope)
    pool = Pool(start, caller, upper)
    return _Search(name, start, pool, lower, upper, direction, rules, bool(one_number(trace, "trace")), keep)


def _with_fields(fit: Fit, fields: Mapping[str, Any]) -> Fit:
    marked = copy(fit)
    vars(marked).update(fields, r_fields=tuple(dict.fromkeys([*fit.r_fields, *fields])))
    return marked
