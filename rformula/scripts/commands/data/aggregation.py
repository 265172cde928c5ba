"""R's `aggregate`: a data frame with a row of summaries for each group."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rformula.base.errors import RFormulaError, missing_argument
from rformula.design.formulas import Formula, names_in, two_sided
from rformula.evaluation.builtins.combining import concatenated
from rformula.evaluation.builtins.factors import group_rows
from rformula.evaluation.builtins.frames import as_frame
from rformula.evaluation.builtins.sides import Side, shaped, sides_of
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function, Promises, as_function
from rformula.evaluation.matching import Supplied
from rformula.scripts.calling import called, calling, r_function
from rformula.scripts.commands.data.grouping import Cells, model_variables
from rformula.scripts.commands.data.margins import apply
from rformula.scripts.commands.language.mapping import simplified
from rformula.scripts.registry import command, method
from rformula.syntax.tree import Symbol, call
from rformula.values.coercion import as_factor
from rformula.values.times import time_class
from rformula.values.vectors import (
    Factor,
    Frame,
    Positions,
    Value,
    Vector,
    doubles,
    integers,
    is_matrix,
    matrix,
    r_list,
)


def _summary_column(results: Vector, simplify: bool) -> Vector:
    column = simplified(results) if simplify else results
    if is_matrix(column):
        return shaped(Vector(column.kind, column.array.ravel()), sides_of(column)[::-1])
    first = results.data[0]
    if simplify and isinstance(first, Vector) and time_class(first) and "POSIXlt" not in first.classes:
        return concatenated(results.data.tolist())
    return column.with_attributes({"names": None})


def _every_key(given: Vector, codes: Positions) -> Vector:
    """A grouping variable at these of its levels, in its own class."""
    if isinstance(given, Factor):
        return Factor(codes, given.levels, given.ordered)
    return given.take(np.array([rows[0] for rows in group_rows(as_factor(given))])[codes])


def _aggregated(
    x: Frame, groups: Vector, summarise: Callable[[Vector], Value], simplify: bool, drop: bool
) -> Frame:
    if not x.row_count:
        raise RFormulaError("no rows to aggregate")
    cells = Cells([as_factor(each) for each in groups.data], x.row_count)
    summaries = [
        _summary_column(r_list(summarise(column.take_rows(rows)) for rows in cells), simplify)
        for column in x.data
    ]
    if drop:
        keys = [each.take(cells.first_rows) for each in groups.data]
    else:
        places = cells.places()
        summaries = [column.take_rows(places) for column in summaries]
        keys = list(map(_every_key, groups.data, np.unravel_index(np.arange(len(places)), cells.shape, "F")))
    names = [name or f"Group.{i}" for i, name in enumerate(groups.names or [""] * len(groups), 1)]
    return Frame([*names, *x.names], [key.with_attributes({"names": None}) for key in keys] + summaries)


def _responses_and_groups(
    scope: Environment, formula: Formula, data: Value, others: Promises
) -> tuple[Vector, Vector]:
    if formula.left is None:
        raise RFormulaError("'formula' must have both left and right hand sides")
    if isinstance(data, Vector) and data.kind != "list" and not data.classes:
        if not data.dim:
            raise RFormulaError("'data' must be a data.frame, environment, or list")
        if not is_matrix(data):
            raise RFormulaError("'data' must be a data.frame, not a matrix or an array")
    if isinstance(data, Vector) and data.kind != "list":
        data = as_frame(data, "data")
    if isinstance(formula.left, Symbol) and formula.left.name == "." and isinstance(data, Vector):
        used = set(names_in(formula.right))
        rest = call("cbind", *(Symbol(name) for name in data.names or () if name not in used))
        formula = Formula(two_sided(rest, formula.right), formula.scope)
    frame = model_variables(scope, formula, data, *others)
    return as_frame(frame.data[0], frame.names[0]), r_list(frame.data[1:], frame.names[1:])


@command
def aggregate(
    scope: Environment,
    x: Value = None,
    by: Value = None,
    FUN: Function | None = None,
    *,
    dots: Promises,
    data: Value = None,
    subset: Supplied | None = None,
    na_action: Supplied | None = None,
    simplify: bool = True,
    drop: bool = True,
) -> Frame:
    if x is None:
        raise RFormulaError("argument 'x' is  missing -- it has been renamed from 'formula'")
    if data is not None and FUN is None:  # in aggregate(y ~ g, data = d, mean) the function comes second
        by, FUN = None, as_function(by, scope)
    if FUN is None:
        raise missing_argument("FUN")
    if isinstance(by, Formula):
        x, by = by, x
    if isinstance(x, Formula):
        others = [each for each in (subset, na_action) if each is not None]
        x, by = _responses_and_groups(scope, x, by if data is None else data, others)
    if not isinstance(by, Vector) or by.kind != "list":
        raise RFormulaError("'by' must be a list")
    return _aggregated(as_frame(x), by, calling(FUN, dots, scope), simplify, drop)


@method("aggregate", "ts")
def aggregate_series(
    scope: Environment, x: Vector, nfrequency: float = 1, FUN: Function | None = None, *, dots: Promises
) -> Vector:
    """A summary of each whole run of observations that makes up one new period."""
    start, _, frequency = x.attributes["tsp"].data.tolist()
    if nfrequency <= 0 or abs((size := round(frequency / nfrequency)) * nfrequency - frequency) > 1e-5:
        raise RFormulaError(f"cannot change frequency from {frequency:g} to {nfrequency:g}")
    count = x.row_count // size
    runs = x.array[: count * size].reshape(count, size, -1).transpose(1, 0, 2)
    margin = integers([2, 3] if x.dim else 2)
    cells = apply(scope, matrix(runs, kind=x.kind), margin, FUN or r_function("sum"), dots)
    cells = shaped(cells, [Side(count), sides_of(x)[1]]) if x.dim else cells
    return called("ts", scope, cells, start=doubles(start), frequency=doubles(nfrequency))
