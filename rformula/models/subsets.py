"""R's `subset`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, unused_argument
from rformula.base.result import Result
from rformula.design.request import as_code
from rformula.evaluation.builtins.indexing import extract, positions
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.environments import DataEnvironment, Environment
from rformula.evaluation.evaluator import evaluate
from rformula.evaluation.functions import Dot, RCode, builtin
from rformula.syntax.tree import Node
from rformula.values.from_python import as_vector
from rformula.values.to_python import to_python
from rformula.values.vectors import Frame, Positions, Vector, integers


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
    value, scope = as_vector(x, "x"), site.scope(env)
    row_scope = DataEnvironment(value, scope.beside(value)) if isinstance(value, Frame) else scope
    rows = _true_rows(_value(as_code(subset, "subset", value), row_scope), value.row_count)
    names = value.names if isinstance(value, Frame) else value.dimnames(1) if value.dim else None
    if names is None and select is not None:
        raise unused_argument("select", hint="Only a table has columns to select.")
    columns = np.arange(len(names or ()))
    if select is not None and names is not None:
        first_wins = reversed(list(enumerate(names, 1)))
        numbers = Environment({name: integers(place) for place, name in first_wins}, scope)
        columns = positions(_value(as_code(select, "select", None), numbers), len(names), names)
        if np.any((columns < 0) | (columns >= len(names))):
            raise RFormulaError("undefined columns selected")
    if isinstance(x, pd.DataFrame | pd.Series):  # keeps the caller's own column types
        return x.iloc[rows].copy() if x.ndim == 1 else x.iloc[rows, columns].copy()
    if names is None:
        kept = value.take_rows(rows)
    else:
        kept = extract(value, [Dot(None, integers(side + 1), None) for side in (rows, columns)], drop=False)
    return kept if value is x or isinstance(x, Result) else to_python(kept)


def _value(code: Node | Vector | None, scope: Environment) -> Any:
    return evaluate(code, scope) if isinstance(code, Node) else code


def _true_rows(condition: Any, count: int) -> Positions:
    if condition is None:
        return np.arange(count)
    if not isinstance(condition, Vector) or condition.kind != "logical":
        raise RFormulaError("'subset' must be logical")
    if len(condition) > count or (count and count % max(len(condition), 1)):
        raise RFormulaError(f"'subset' has {len(condition)} values for {count} rows")
    return np.flatnonzero(np.resize(condition.data == 1, count))
