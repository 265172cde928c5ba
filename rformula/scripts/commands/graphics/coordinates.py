"""The many ways of saying where points are: vectors, lists, matrices and formulas."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.design.formulas import Formula
from rformula.design.request import as_data, terms_in
from rformula.evaluation.builtins.indexing import positions
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.matching import Supplied
from rformula.scripts.commands.graphics.arguments import Arguments
from rformula.values.coercion import as_numbers, frame_as_matrix
from rformula.values.from_python import as_vector
from rformula.values.results import as_data as as_plain
from rformula.values.vectors import Frame, Value, Vector, doubles


class Variable(NamedTuple):
    label: str
    values: Vector

    @property
    def numbers(self) -> Floats:
        return as_numbers(self.values)


def columns_of(table: Vector, label: str = "") -> list[Variable]:
    """Those of a list, a data frame or a matrix. A vector is one column."""
    if table.kind == "list":
        names = table.names or [str(i + 1) for i in range(len(table))]
        items = (doubles([]) if item is None else as_vector(item, "x") for item in table.data)
        return list(map(Variable, names, items))
    if len(table.dim or ()) != 2:
        return [Variable(label, table)]
    names = table.dimnames(1) or [
        f"{label}[,{i + 1}]" if label else str(i + 1) for i in range(table.array.shape[1])
    ]
    return [Variable(name, Vector(table.kind, column)) for name, column in zip(names, table.array.T)]


def xy(given: Arguments) -> tuple[Variable, Variable]:
    """R's `xy.coords`."""
    if isinstance(given.required("x"), Formula):
        response, predictors, _ = formula_call([given.promises["x"]], given.scope)
        if response is None or len(predictors) != 1:
            raise RFormulaError("invalid first argument")
        return predictors[0], response
    value, label = as_plain(given["x"]), given.written("x")
    x = doubles([]) if value is None else as_vector(value, "x")
    if given["y"] is not None:
        pair = [Variable(label, x), Variable(given.written("y"), given.vector("y"))]
    elif x.kind == "list" and not isinstance(x, Frame):
        named = dict(zip(x.names or (), x.data))
        if not named.keys() >= {"x", "y"}:
            raise RFormulaError("'x' is a list, but does not have components 'x' and 'y'")
        pair = [Variable(f"{label}${axis}", as_vector(named[axis], axis)) for axis in "xy"]
    else:
        pair = columns_of(x, label)[:2]
    if len(pair) == 1:
        pair.insert(0, index_of(pair[0].values))
    if len(pair) != 2 or len(pair[0].values) != len(pair[1].values):
        raise RFormulaError("'x' and 'y' lengths differ")
    return pair[0], pair[1]


def index_of(values: Vector) -> Variable:
    return Variable("Index", doubles(np.arange(1, values.row_count + 1)))


def numeric_table(table: Vector) -> Vector:
    return frame_as_matrix(table) if isinstance(table, Frame) else table


class FormulaCall(NamedTuple):
    response: Variable | None
    predictors: list[Variable]
    given: Arguments


def _among(data: Value, scope: Environment) -> Environment:
    return scope if data is None else Environment(dict(zip(data.names or (), data.data)), scope)


def formula_call(supplied: Sequence[Supplied], scope: Environment, formals: str = "") -> FormulaCall:
    """A formula's variables and the other arguments, which see the data too, on the rows of `subset`."""
    supplied = [Supplied.of("formula", item.value) if item.name == "x" else item for item in supplied]
    outer = Arguments("formula data ... subset", supplied, scope)
    formula: Formula = outer["formula"]
    data = as_plain(outer["data"])
    data = as_data(outer.call("as.data.frame", data) if getattr(data, "dim", None) else data)
    others = [
        Supplied(item.name, item.node, _among(data, item.scope), value_of)
        if data is not None and item.node
        else item
        for item in outer.dots
    ]
    given = Arguments(f"{formals} ...", others, scope).evaluated()
    terms, inside = terms_in(formula, data), _among(data, formula.scope or scope)
    variables = [
        Variable(label, as_vector(as_plain(value_of(node, inside)), label))
        for label, node in zip(terms.variable_labels, terms.variables)
    ]
    count = variables[0].values.row_count if variables else 0
    for label, values in variables:
        if values.row_count != count:
            raise RFormulaError(f"variable lengths differ (found for '{label}')")
    if subset := outer.promises.get("subset"):
        chosen = value_of(subset.node, inside) if subset.node and data is not None else subset.value
        rows = np.arange(count) if chosen is None else positions(chosen, count)
        variables = [Variable(label, values.take_rows(rows)) for label, values in variables]
        full = (name for name in ("col", "pch", "cex", "bg", "labels") if isinstance(given[name], Vector))
        given = given.replacing(
            **{name: given[name].take(rows) for name in full if len(given[name]) == count}
        )
    response = None if formula.left is None else variables.pop(0)
    return FormulaCall(response, variables, given)
