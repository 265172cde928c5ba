"""Model frames and their parts, where R code expects more of them than Python does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rformula import api
from rformula.base.errors import RFormulaError, warn
from rformula.base.names import python_name
from rformula.design.formulas import as_formula, names_in
from rformula.design.request import as_data, terms_in
from rformula.evaluation.builtins.frames import data_frame
from rformula.evaluation.builtins.language import written_name
from rformula.evaluation.environments import DataEnvironment, Environment
from rformula.evaluation.evaluator import evaluate
from rformula.evaluation.functions import Dot, Promises
from rformula.evaluation.matching import Supplied
from rformula.scripts.public import Public
from rformula.scripts.registry import COMMANDS, command
from rformula.syntax.tree import Call, Node, Symbol
from rformula.values.coercion import as_numbers
from rformula.values.vectors import Factor, Frame, Value, Vector, doubles

_FRAME_FORMALS = ("formula", "data", "subset", "na_action", "drop_unused_levels", "xlev")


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
def model_response(data: Frame, type: str = "any") -> Vector | None:
    terms = data.attributes.get("terms")
    if terms is None or terms.response is None:
        return None
    if type not in ("any", "numeric", "double"):
        raise RFormulaError("invalid response type")
    response = data.data[0]
    if response.classes == ("AsIs",):
        response = response.with_attributes({"class": None})
    if type != "any" and isinstance(response, Factor):
        warn(f'using type = "{type}" with a factor response will be ignored')
    elif type != "any":
        response = Vector("double", as_numbers(response), response.attributes)
    labels = {"dimnames": (data.index, response.dimnames(1))} if response.dim else {"names": data.index}
    return response.with_attributes(labels)


@command
def model_weights(x: Frame) -> Vector | None:
    return x.column("(weights)")


@command
def model_extract(frame: Frame, component: Node) -> Vector | None:
    if (name := written_name(component)) == "response":
        return model_response(frame)
    column = frame.column(f"({name})")
    return column and column.with_attributes({"names": frame.index})


@command
def model_offset(x: Frame) -> Vector | None:
    terms = x.attributes.get("terms")
    parts = [*(x.data[position] for position in getattr(terms, "offsets", ())), x.column("(offset)")]
    known = [part.data for part in parts if part is not None]
    return doubles(sum(known)) if known else None
