"""Data frames that come from a model, where R code expects more of them than Python does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rformula import api
from rformula.base.result import python_name
from rformula.design.formulas import as_formula, names_in
from rformula.design.request import as_data, terms_in
from rformula.evaluation.builtins.frames import data_frame
from rformula.evaluation.environments import DataEnvironment, Environment
from rformula.evaluation.evaluator import evaluate
from rformula.evaluation.functions import Dot, Promises
from rformula.evaluation.matching import Supplied
from rformula.models.fits import Fit
from rformula.scripts.public import Public
from rformula.scripts.registry import COMMANDS, command
from rformula.syntax.tree import Call, Symbol
from rformula.values.results import returned_to_r
from rformula.values.vectors import Frame, Value, Vector, r_list, texts

_FRAME_FORMALS = ("formula", "data", "subset", "na_action", "drop_unused_levels", "xlev")
_GENERATORS = ("Mersenne-Twister", "Inversion", "Rejection")


class _ModelFrame(Public):
    """Each named argument that is not one of R's formals makes a column."""

    def apply(
        self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None, *more: Any
    ) -> Value:
        own, columns = [], {}
        for item in supplied:
            if item.name and not any(name.startswith(python_name(item.name)) for name in _FRAME_FORMALS):
                columns[item.name] = item.node or item.value
            else:
                own.append(item)
        return super().apply(own, scope, call, {"columns": columns} if columns else None)


COMMANDS["model_frame"] = _ModelFrame("model_frame", api.model_frame)


@command
def get_all_vars(scope: Environment, formula: Any, data: Frame | None = None, *, extras: Promises) -> Frame:
    """The variables that a formula names, untransformed and with every row."""
    found = as_formula(formula)
    scope = found.scope or scope
    scope = scope if data is None else DataEnvironment(data, scope)
    names = [name for node in terms_in(found, as_data(data)).variables for name in names_in(node)]
    parts = [Dot(name, evaluate(Symbol(name), scope), None) for name in dict.fromkeys(names)]
    parts += [Dot(own.name, evaluate(own.node, scope) if own.node else own.value, own.node) for own in extras]
    frame = data_frame(parts, check_names=False)
    return frame if data is None or data.row_count != frame.row_count else data.like(frame.names, frame.data)


@command
def simulate(object: Any, nsim: float = 1, seed: Vector | None = None) -> Value:
    """The rows of R's result have names even if they are 1 to n, and it notes a seed that was given."""
    drawn = returned_to_r(api.simulate(object, nsim, seed))  # type: ignore[arg-type]
    if not isinstance(object, Fit):
        return drawn
    frame = Frame(drawn.names, drawn.data, drawn.index)
    frame.was_subsetted = True
    if seed is not None:
        kinds = r_list([texts([own]) for own in _GENERATORS])
        frame.attributes = {**frame.attributes, "seed": seed.with_attributes({"kind": kinds})}
    return frame
