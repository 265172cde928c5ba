"""R's `subset`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, Unsupported, unused_argument
from rformula.base.result import Result
from rformula.design.request import as_code
from rformula.evaluation.builtins.indexing import as_subscript, part, positions
from rformula.evaluation.builtins.operands import first_places
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.environments import DataEnvironment, Environment
from rformula.evaluation.evaluator import evaluate
from rformula.evaluation.functions import RCode, builtin
from rformula.syntax.tree import Node
from rformula.values.from_python import as_vector
from rformula.values.to_python import to_python
from rformula.values.vectors import Frame, Positions, Value, Vector, integers, is_matrix, logicals


@builtin
@sees_caller
def subset(
    site: CallSite,
    x: Any,
    subset: RCode = None,
    select: RCode = None,
    *,
    env: Mapping[str, Any] | None = None,
) -> Any:
    """The rows where a condition is true, and the columns that `select` names. Both are strings of R.

    >>> from rformula import rprint, subset
    >>> from rformula.datasets import mtcars
    >>> rprint(subset(mtcars, "hp > 250", select="c(mpg, hp:wt)"))
                    mpg  hp drat   wt
    Ford Pantera L 15.8 264 4.22 3.17
    Maserati Bora  15.0 335 3.54 3.57
    """
    value, scope = logicals([]) if x is None else as_vector(x, "x"), site.scope(env)
    names = _column_names(value)
    row_scope = DataEnvironment(value, scope.beside(value)) if isinstance(value, Frame) else scope
    if names is not None and value.dim:  # of a matrix, R finds fault with the columns first
        columns, rows = _selected(select, names, scope), _true_rows(subset, value, row_scope)
    else:
        rows, columns = _true_rows(subset, value, row_scope), _selected(select, names, scope)
    if x is None:
        return None
    if isinstance(x, pd.DataFrame | pd.Series):  # keeps the caller's own column types
        return x.iloc[rows].copy() if x.ndim == 1 else x.iloc[rows, columns].copy()
    if names is None:
        kept = value.take_rows(rows)
    else:
        kept = part(value, as_subscript(rows), as_subscript(columns), drop=False)
    return kept if value is x or isinstance(x, Result) else to_python(kept)


def _column_names(x: Vector) -> Sequence[str] | None:
    if is_matrix(x):
        return x.dimnames(1) or [""] * x.array.shape[1]
    return x.names if isinstance(x, Frame) else None


def _value(code: Node | Vector | None, scope: Environment) -> Value:
    return evaluate(code, scope) if isinstance(code, Node) else code


def _selected(select: RCode, names: Sequence[str] | None, scope: Environment) -> Positions:
    """In `select` each column's name stands for its number."""
    if select is None:
        return np.arange(len(names or ()))
    if names is None:
        raise unused_argument("select", hint="Only a table has columns to select.")
    numbers = {name: integers(place + 1) for name, place in first_places(names).items()}
    index = _value(as_code(select, "select", None), Environment(numbers, scope))
    columns = positions(index, len(names), names)
    if (columns < 0).any():
        raise RFormulaError("undefined columns selected")
    return columns


def _true_rows(subset: RCode, x: Vector, scope: Environment) -> Positions:
    count = x.row_count
    if subset is None:
        return np.arange(count)
    condition = _value(as_code(subset, "subset", x), scope)
    if not isinstance(condition, Vector) or condition.kind != "logical":
        raise RFormulaError("'subset' must be logical")
    if count and (len(condition) > count or count % max(len(condition), 1)):
        raise Unsupported(f"'subset' has {len(condition)} values for {count} rows")
    return np.flatnonzero(np.resize(condition.data == 1, count))
