"""The lesser parts of a fit: its effects, its names, its missing rows and its bases."""

from __future__ import annotations

from rformula.base.errors import RFormulaError
from rformula.evaluation.builtins.bases import replay_arguments
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import BUILTINS
from rformula.models.fits import Fit
from rformula.scripts.calling import called
from rformula.scripts.registry import command, method
from rformula.values.vectors import Value, Vector, doubles, logicals, texts


@command
def effects(scope: Environment, object: Value) -> Vector:
    values, assign = (called("[[", scope, object, texts([name])) for name in ("effects", "assign"))
    if values is None:
        raise RFormulaError("'object' has no 'effects' component")
    return values.with_attributes({"assign": assign, "class": ("coef",)})


@command
def na_action(scope: Environment, object: Value) -> Value:
    return called("[[" if isinstance(object, Fit) else "attr", scope, object, texts(["na.action"]))


@command
def variable_names(scope: Environment, object: Value, full: bool = False) -> Value:
    if not isinstance(object, Fit):
        return called("colnames", scope, object)
    return texts(object.column_names if full else object.kept_names)


@command
def case_names(scope: Environment, object: Value, full: bool = False) -> Value:
    if not isinstance(object, Fit):
        return called("rownames", scope, object)
    residuals = called("residuals" if full else "weighted.residuals", scope, object)
    return called("names", scope, residuals)


@method("predict", "poly", "bs", "ns")
def basis_at(
    scope: Environment, object: Vector, newdata: Vector | None = None, newx: Vector | None = None
) -> Vector:
    """The same basis at other points."""
    if (at := newx if newdata is None else newdata) is None:
        return object
    state = replay_arguments(kind := object.classes[0], object)
    if kind == "poly":
        degree = doubles(object.attributes["degree"].data.max())
        state |= {"degree": degree, "raw": logicals(not state), "simple": logicals(not at.dim)}
    return BUILTINS[kind](scope, at, **state)


@method("[", "listof")
def some_of(scope: Environment, x: Vector, i: Vector) -> Value:
    """The one table of an aov's summary is the summary still, with its note of missing rows."""
    chosen = called("[", scope, called("unclass", scope, x), i)
    is_whole = len(chosen) == len(x) == 1 and chosen.data[0] is x.data[0]
    return x if is_whole else chosen.with_attributes({"class": x.classes})
