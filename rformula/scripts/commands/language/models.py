"""Formulas and fits, where a script needs more of them than a Python caller does."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.names import python_name
from rformula.design.formulas import Formula, Language, as_formula, two_sided
from rformula.design.formulas import reformulate as reformulated
from rformula.design.terms import updated
from rformula.evaluation.builtins.indexing import member
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import Promises
from rformula.models import frames
from rformula.models.diagnostics.table import InfluenceMeasures
from rformula.models.generics import coef
from rformula.models.linear.fit import LinearModel
from rformula.printing.console import rprint
from rformula.scripts.calling import called
from rformula.scripts.code import written
from rformula.scripts.registry import command, method
from rformula.scripts.session import current_session
from rformula.syntax.tree import Argument, Call, Constant, Symbol
from rformula.values.vectors import Value, Vector, doubles


@command("formula", "as.formula")
def formula(scope: Environment, object: Value = None, env: Value = None, *, x: Value = None) -> Value:
    """A formula that a script makes from text or a call sees the script's variables and functions."""
    given = x if object is None else object
    if type(given) is Vector and given.kind == "list" and given.origin is None:  # a model of the script's own
        fields = given.by_name()
        given = fields.get("formula") or fields.get("terms") or given
    if isinstance(given, Language) and not isinstance(given, Formula):
        made = as_formula(value_of(given.tree, scope))
    elif isinstance(given, Vector) and given.kind == "character":
        made = as_formula(" ".join(given.data))
    else:
        return frames.formula(given)
    return replace(made, scope=scope if env is None else env)


@command
def reformulate(
    scope: Environment, termlabels: Vector, response: Value = None, intercept: bool = True, env: Value = None
) -> Value:
    is_text = isinstance(response, Vector)
    made = reformulated(termlabels, response.data[0] if is_text else None, intercept)  # type: ignore[arg-type]
    tree = two_sided(response.tree, made.right) if isinstance(response, Language) else made.tree
    return Formula(tree, scope if env is None else env)


@command
def getCall(x: Value) -> Value:
    if isinstance(x, Vector):
        return member(x, Symbol("call")) if x.kind == "list" else None
    return getattr(x, "call", None)


@command
def update(
    scope: Environment, object: Value, formula_: Value = None, *, changes: Promises, evaluate: bool = True
) -> Value:
    """A fit's call is changed and evaluated again, so the new fit sees the variables as they are now."""
    if isinstance(object, Formula):
        new = [formula_, *(item.value for item in changes if item.name in ("new", None))]
        result = updated(object, as_formula(next(filter(None, new), None)))
        return Formula(result.tree, object.scope)
    old = getCall(object)
    if not isinstance(old, Language) or not isinstance(old.tree, Call):
        raise RFormulaError("need an object with call component")
    arguments = {python_name(item.name or str(place)): item for place, item in enumerate(old.tree.arguments)}
    if formula_ is not None:
        model = getattr(object, "terms", None) or called("formula", scope, object)
        tree = updated(model, as_formula(formula_)).tree
        arguments["formula"] = Argument("formula", tree)
    for change in changes:
        if not change.name:
            raise Unsupported("the arguments to change must be named", hint="R would pass over this one.")
        key, node = python_name(change.name), written(change)
        if key in arguments and isinstance(node, Constant) and node.kind == "NULL":
            del arguments[key]
        else:
            arguments[key] = Argument(change.name, node)
    call = Call(old.tree.function, tuple(arguments.values()))
    return value_of(call, scope) if evaluate else Language(call)


@method("coef", LinearModel)
def _coefficients(object: Value, complete: bool | None = None) -> Value:
    """Simulations ask for these thousands of times, so the plain case does not go by way of pandas."""
    values = object.solution.coefficients()
    if values.shape[1] > 1 or not len(values) or np.isnan(values).any():
        return coef(object, complete)
    return doubles(values[:, 0].copy(), object.column_names)


@method("summary", InfluenceMeasures)
def _influential_rows(object: Value) -> Value:
    """This one summary prints as it is made."""
    rprint(rows := object.summary())
    return current_session().hide(rows)
