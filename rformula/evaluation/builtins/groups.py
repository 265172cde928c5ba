"""Functions that summarise a vector within each of its groups."""

from __future__ import annotations

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.numbers import NA
from rformula.evaluation.builtins.combining import concatenated
from rformula.evaluation.builtins.factors import crossed, group_rows, level_labels, spread_over
from rformula.evaluation.builtins.indexing import as_subscript, part
from rformula.evaluation.builtins.operands import names_attribute, recycled
from rformula.evaluation.builtins.replacing import filled
from rformula.evaluation.builtins.sides import Side, shaped
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import BUILTINS, Function, builtin
from rformula.values.coercion import as_factor, as_numbers
from rformula.values.vectors import NA_LEVEL, Factor, Frame, Positions, Value, Vector


def members(x: Vector, rows: Positions) -> Vector:
    """What `split` gives for one group: the elements of a vector, or the rows of a data frame."""
    if len(x.dim or ()) == 1:
        return part(x, as_subscript(rows))
    return x.take_rows(rows) if isinstance(x, Frame) else x.take(rows)


def rows_by_group(x: Vector, groups: Factor) -> list[Positions]:
    """`group_rows`, with the groups recycled over `x`."""
    return group_rows(spread_over(groups, x.row_count if isinstance(x, Frame) else len(x)))


@builtin
def ave(scope: Environment, x: Vector | None, *groups: Vector, FUN: Function | None = None) -> Vector:
    if x is None:
        raise RFormulaError("first argument must be a vector")
    if isinstance(x, Frame):
        raise Unsupported("ave() of a data frame is not supported", hint="Give it one column.")
    summarise, cells = FUN or BUILTINS["mean"], [np.arange(len(x))]
    if groups:
        listed = groups[0].data if len(groups) == 1 and groups[0].kind == "list" else groups
        cells = rows_by_group(x, crossed(listed, drop=True, sep="\0", lex_order=False))
    values = []
    for rows in cells:
        result = summarise(scope, x.take(rows))
        if len(rows) and not (isinstance(result, Vector) and len(result)):
            raise RFormulaError("replacement has length zero")
        if len(rows):
            values.append(result.take(recycled(np.arange(len(result)), len(rows))))
    return filled(x, np.concatenate(cells), concatenated(values)) if values else x


@builtin
def reorder(
    scope: Environment,
    x: Vector,
    X: Vector,
    FUN: Function | None = None,
    *further: Value,
    order: bool | None = None,
    decreasing: bool = False,
    **named: Value,
) -> Factor:
    if len(x) != len(X) and not X.classes:
        raise RFormulaError("arguments must have same length")
    groups, summarise = as_factor(x), FUN or BUILTINS["mean"]
    scores, are_whole = np.full(len(groups.levels), NA), True
    for code, rows in enumerate(rows_by_group(X, groups)):
        if not len(rows):
            continue
        score = summarise(scope, members(X, rows), *further, **named)
        if not isinstance(score, Vector) or len(score) != 1:
            raise RFormulaError("'x' must be atomic", hint="'FUN' must give one value for each level.")
        scores[code], are_whole = as_numbers(score)[0], are_whole and score.kind == "integer"
    ranking = np.argsort(-scores if decreasing else scores, kind="stable")
    result = groups.recoded([groups.levels[code] for code in ranking if groups.levels[code] != NA_LEVEL])
    table = shaped(
        Vector("integer" if are_whole else "double", scores), [Side(len(scores), level_labels(groups))]
    )
    attributes = {**names_attribute(groups), "scores": table}
    return Factor(result.codes, result.levels, groups.ordered if order is None else order, attributes)
