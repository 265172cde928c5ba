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
from rformula.plots.numbers.coordinates import Variable, paired
from rformula.scripts.commands.graphics.arguments import Arguments
from rformula.values.coercion import frame_as_matrix, read_number
from rformula.values.from_python import as_vector
from rformula.values.results import as_data as as_plain
from rformula.values.vectors import Frame, Value, Vector, doubles

_PER_ROW = ("col", "pch", "cex", "bg", "labels")  # arguments that follow a `subset`


def xy(given: Arguments) -> tuple[Variable, Variable]:
    """The points that `x` and `y` stand for."""
    if isinstance(given.required("x"), Formula):
        return formula_call([given.promises["x"]], given.scope).pair("invalid first argument")
    value = as_plain(given["x"])
    x = Variable(given.written("x"), doubles([]) if value is None else as_vector(value, "x"))
    return paired(x, None if given["y"] is None else variable(given, "y"))


def xy_numbers(given: Arguments) -> tuple[Floats, Floats]:
    x, y = xy(given)
    return x.numbers, y.numbers


def variable(given: Arguments, name: str) -> Variable:
    return Variable(given.written(name), given.vector(name))


def level_places(levels: Sequence[str]) -> Floats:
    """Each level stands at its own value if they are all numbers, and otherwise at its position."""
    numbers = [read_number(str(level)) for level in levels]
    return np.arange(1.0, len(numbers) + 1) if None in numbers else np.array(numbers)


def numeric_table(table: Vector) -> Vector:
    return frame_as_matrix(table) if isinstance(table, Frame) else table


class FormulaCall(NamedTuple):
    response: Variable | None
    predictors: list[Variable]
    given: Arguments

    def pair(
        self, complaint: str = "'formula' should specify exactly two variables"
    ) -> tuple[Variable, Variable]:
        if self.response is None or len(self.predictors) != 1:
            raise RFormulaError(complaint)
        return self.predictors[0], self.response


def _among(data: Value, scope: Environment) -> Environment:
    return scope if data is None else Environment(data.by_name(), scope)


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
        full = [name for name in _PER_ROW if given.kind(name) and len(given[name]) == count]
        given = given.replacing(**{name: given[name].take(rows) for name in full})
    response = None if formula.left is None else variables.pop(0)
    return FormulaCall(response, variables, given)
