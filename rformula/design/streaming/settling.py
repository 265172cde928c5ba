"""Making each part of the rows give what it would give as part of the whole.

A call in a streamed formula works row by row, or is settled here by passes over all the rows, or is refused.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import sqrt

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.limits import MAX_BASIS_COLUMNS, checked_size
from rformula.base.names import python_name
from rformula.base.numbers import NA
from rformula.design.streaming.columns import Column, distinct_rows, joined
from rformula.design.streaming.parts import Parts
from rformula.evaluation.builtins.polynomials import Recurrence
from rformula.evaluation.builtins.quantiles import percent_label
from rformula.evaluation.builtins.splines import inside, quantile_knots
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import evaluate, function_of, value_of
from rformula.evaluation.functions import Builtin, Function
from rformula.evaluation.matching import Supplied, match_arguments
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Call, Node, Symbol, walk
from rformula.values.to_python import to_python
from rformula.values.vectors import Value, Vector, doubles, r_list

# Row by row in their first argument, with a table or a pattern as another.
_LOOKUPS = {"%in%", "match", "findInterval", "is_element"}
_SUMMARIES = {"mean", "sum", "sd", "var", "min", "max", "range", "median", "length", "NROW"}
# These need to know all the values there are, and no more.
_LEVEL_MAKERS = {
    "factor", "as_factor", "ordered", "as_ordered", "relevel", "droplevels", "addNA", "interaction", "C",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class _Settlement(Function):
    """The value of a call for the whole, or else what it must be given with each part.

    `overrides` are arguments such as a spline's knots. `witnesses` are further rows for an argument, by its
    position, which show the call all the levels or the whole range. What they give is cut off again.
    """

    function: Builtin
    value: Vector | None = None
    overrides: Mapping[str, Value] = field(default_factory=dict)
    witnesses: Mapping[int, Vector] = field(default_factory=dict)

    def apply(self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None) -> Value:
        if self.value is not None:
            return self.value
        if not self.witnesses:
            return self.function.apply(supplied, scope, call, self.overrides)
        given = list(supplied)
        for position, rows in self.witnesses.items():
            size = len(supplied[position].value)
            given[position] = Supplied.of(supplied[position].name, joined(supplied[position].value, rows))
        return self.function.apply(given, scope, call).take(np.arange(size))


class SettledScope(Environment):
    """Stands in for the function of each call that has been settled."""

    def __init__(self, parent: Environment) -> None:
        super().__init__(parent=parent)
        self.settlements: dict[str, _Settlement] = {}

    def stand_in(self, call: Call) -> Function | None:
        return self.settlements.get(deparse(call)) if self.settlements else None


class _Pending:
    """A call that is being settled, with its arguments matched."""

    def __init__(
        self, node: Call, function: Builtin, parts: Parts, by_row: set[Node], columns: dict[str, Column]
    ) -> None:
        self.node, self.function, self.parts = node, function, parts
        scope = parts.request.scope
        supplied = [Supplied(name, argument, scope, value_of) for name, argument in node.arguments]
        self.matched, self.extra = match_arguments(function.formals, supplied, python_name)
        self.row_positions = [i for i, (_, argument) in enumerate(node.arguments) if argument in by_row]
        first = supplied[self.row_positions[0]]
        leading = self.matched.get(function.formals[0], next(iter(self.extra), None))
        self._column: Column | None = None
        if len(self.row_positions) == 1 and first is leading and first.node is not None:
            self._column = columns.setdefault(deparse(first.node), Column(parts, first.node))

    @property
    def column(self) -> Column:
        """The first argument, which must be the only one that comes from the rows."""
        if self._column is None:
            raise refusal(self.node)
        return self._column

    def get(self, name: str, default: Value = None) -> Value:
        return to_python(self.matched[name].value) if name in self.matched else default

    def only(self, *names: str) -> None:
        """Refuse arguments that the settling does not know."""
        if len(self.node.arguments) > 1 + len(self.matched.keys() & set(names)):
            raise refusal(self.node)

    def gives(self, value: Vector) -> _Settlement:
        """Missing values make a summary NA, unless they are to be removed."""
        if self.column.moments.missing and not self.get("na_rm"):
            value = Vector(value.kind, np.full(len(value), NA), value.attributes)
        return _Settlement(self.function, value)


def refusal(node: Node, reason: str = "depends on a whole column") -> Unsupported:
    hint = "Add it to the data as a column, or load the data into memory."
    message = f"{deparse(node)} {reason}, and cannot be computed on data that is streamed"
    return Unsupported(message, span=node.span, hint=hint)


def _summary(call: _Pending) -> _Settlement:
    call.only("na_rm")
    column, name = call.column, call.function.name
    moments = column.moments
    variance = moments.squares / (moments.present - 1) if moments.present > 1 else NA
    if name in ("length", "NROW"):
        return _Settlement(call.function, doubles(moments.present + moments.missing))
    if name in ("min", "max", "range"):
        ends = [moments.least] * (name != "max") + [moments.greatest] * (name != "min")
        return call.gives(column.like(ends, whole=True))
    if name in ("mean", "median"):
        return call.gives(column.like(moments.mean if name == "mean" else column.quantiles([0.5])))
    measures = {"sum": moments.mean * moments.present, "var": variance, "sd": sqrt(variance)}
    return call.gives(doubles(measures[name]))


def _quantile(call: _Pending) -> _Settlement:
    call.only("probs", "na_rm", "type")
    if call.column.moments.missing and not call.get("na_rm"):
        raise RFormulaError("missing values and NaN's not allowed if 'na.rm' is FALSE", span=call.node.span)
    is_range = call.function.name == "IQR"
    wanted = np.atleast_1d(call.get("probs", [0.25, 0.75] if is_range else np.linspace(0, 1, 5)))
    if not np.all((wanted >= 0) & (wanted <= 1)):
        raise RFormulaError("'probs' outside [0,1]", span=call.node.span)
    values = call.column.quantiles(wanted, int(call.get("type", 7)))
    if is_range:
        return call.gives(doubles(np.diff(values)))
    names = list(map(percent_label, wanted.tolist()))
    return call.gives(call.column.like(values).with_attributes({"names": names}))


def _scale(call: _Pending) -> _Settlement:
    moments, given = call.column.moments, call.get("center", True)
    centre = moments.mean if given is True else float(given)
    overrides = {"center": doubles(centre)} if given is True else {}
    if call.get("scale", True) is True:
        squares = moments.squares + moments.present * (moments.mean - centre) ** 2
        overrides["scale"] = doubles(sqrt(squares / max(moments.present - 1, 1)))
    return _Settlement(call.function, overrides=overrides)


def _poly(call: _Pending) -> _Settlement:
    if call.get("raw") or "coefs" in call.matched:
        return _Settlement(call.function)
    if call.column.moments.missing:
        raise RFormulaError("missing values are not allowed in 'poly'", span=call.node.span)
    degree = to_python(call.extra[0].value) if call.extra else call.get("degree", 1)
    recurrence = call.column.recurrence(max(checked_size(degree, MAX_BASIS_COLUMNS, "columns"), 1))
    if recurrence is None:
        raise RFormulaError("'degree' must be less than number of unique points", span=call.node.span)
    coefs = r_list(map(doubles, recurrence), Recurrence._fields)
    return _Settlement(call.function, overrides={"coefs": coefs})


def _spline(call: _Pending) -> _Settlement:
    natural, moments = call.function.name == "ns", call.column.moments
    boundary = np.sort(call.get("Boundary_knots", [moments.least, moments.greatest]))
    overrides = {"Boundary_knots": doubles(boundary)}
    if call.get("knots") is None:
        fewest = (1 if natural else call.get("degree", 3)) + call.get("intercept", False)
        count = checked_size(max((call.get("df") or 0) - fewest, 0), MAX_BASIS_COLUMNS, "columns")
        chosen = (lambda values: inside(values, boundary)) if "Boundary_knots" in call.matched else None
        knots = quantile_knots(
            lambda probs: call.column.quantiles(probs, chosen=chosen), count, boundary, natural
        )
        overrides |= {"knots": doubles(knots)} if count else {}
    return _Settlement(call.function, overrides=overrides)


def _cut(call: _Pending) -> _Settlement:
    column = call.column
    if np.size(call.get("breaks")) > 1:
        return _Settlement(call.function)
    ends = column.like([column.moments.least, column.moments.greatest], whole=True)
    return _Settlement(call.function, witnesses={call.row_positions[0]: ends})


def _levels(call: _Pending) -> _Settlement:
    nodes = [node for position in call.row_positions if (node := call.node.arguments[position].value)]
    witnesses = dict(zip(call.row_positions, distinct_rows(call.parts, nodes)))
    return _Settlement(call.function, witnesses=witnesses)


_SETTLERS: dict[str, Callable[[_Pending], _Settlement]] = {
    **dict.fromkeys(_SUMMARIES, _summary),
    **dict.fromkeys(("quantile", "IQR"), _quantile),
    **dict.fromkeys(("ns", "bs"), _spline),
    **dict.fromkeys(_LEVEL_MAKERS, _levels),
    "scale": _scale,
    "poly": _poly,
    "cut": _cut,
}


def settled(parts: Parts) -> Parts:
    """The parts, in a scope where every expression of the request can be evaluated on one at a time."""
    request = parts.request
    for name, code in {"subset": request.subset, **request.extras}.items():
        if isinstance(code, Vector):
            hint = f'Name a column, or give an expression of columns: {name}="...".'
            raise Unsupported(f"'{name}' cannot be an array when the data is streamed", hint=hint)
    scope = SettledScope(request.scope)
    parts, names = parts.within(scope), set(request.source_columns())
    by_row: set[Node] = set()  # the expressions that have a value for each row
    columns: dict[str, Column] = {}
    for expression in request.expressions():
        for node in reversed(list(walk(expression))):  # arguments before their calls
            if isinstance(node, Symbol) and node.name in names:
                by_row.add(node)
            elif isinstance(node, Call) and by_row.intersection(node.operands):
                settlement = scope.settlements.get(deparse(node)) or _settle(node, parts, by_row, columns)
                if settlement is not None:
                    scope.settlements[deparse(node)] = settlement
                if settlement is None or settlement.value is None:
                    by_row.add(node)
        if expression not in by_row:
            evaluate(expression, _with_suggestions(parts))  # a misspelt name is the likelier fault
            raise refusal(expression, "does not come from the rows of the data")
    return parts


def _with_suggestions(parts: Parts) -> Environment:
    return parts.on(pd.DataFrame()).data_scope()


def _settle(node: Call, parts: Parts, by_row: set[Node], columns: dict[str, Column]) -> _Settlement | None:
    """None for a call that works row by row as it is."""
    function = function_of(node, parts.request.scope)
    if not isinstance(function, Builtin):
        raise refusal(node, "calls a function that may depend on a whole column")
    name = python_name(function.name)
    if name in _SETTLERS:
        return _SETTLERS[name](_Pending(node, function, parts, by_row, columns))
    constants = [operand for operand in node.operands if operand not in by_row]
    if name in _LOOKUPS and constants == node.operands[1:]:
        return None
    if not function.rowwise or any(argument.name == "collapse" for argument in node.arguments):
        raise refusal(node)
    for operand in constants:
        value = evaluate(operand, _with_suggestions(parts))
        if isinstance(value, Vector) and len(value) > 1:
            raise refusal(node, f"recycles {deparse(operand)} along the rows")
    return None
