"""Where a tibble differs from a data frame: it has no row names, and its columns may have names within."""

from __future__ import annotations

import pandas as pd
from numpy.typing import ArrayLike

from rformula.base.errors import RFormulaError, warn
from rformula.base.keywords import refuse_others
from rformula.base.names import python_name
from rformula.evaluation.builtins.indexing import extract, positions
from rformula.evaluation.builtins.language import written_name
from rformula.evaluation.builtins.shapes import tail
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import BUILTINS, Dots, Promises
from rformula.evaluation.matching import EMPTY, Supplied
from rformula.printing.tibbles import is_tibble, tibble_lines
from rformula.scripts.records import show
from rformula.scripts.registry import COMMANDS, command, method
from rformula.scripts.session import current_session
from rformula.syntax.tree import Node
from rformula.values.to_python import to_python
from rformula.values.vectors import Frame, Value, logicals, r_list

_WITHOUT_EFFECT = ("digits", "row_names", "quote", "right")  # as in R, though a data frame heeds them


@method("print", "tbl_df")
def print_tibble(x: Frame, width: float | None = None, *, dots: Dots) -> Value:
    given = {python_name(dot.name or "..."): to_python(dot.value) for dot in dots}
    refuse_others(given, ("n", "width", *_WITHOUT_EFFECT))
    show(*tibble_lines(x, given.get("n"), width))
    return current_session().hide(x)


@command("print.data.frame")
def print_as_frame(scope: Environment, x: Value, rest: Promises) -> Value:
    shown = x.with_attributes({"class": ("data.frame",)}) if is_tibble(x) else x
    COMMANDS["print"].apply([Supplied.of(None, shown), *rest], scope)
    return current_session().hide(x)


@method("str", "tbl_df")
def tibble_structure(scope: Environment, x: Frame, rest: Promises) -> Value:
    show(f"tibble [{x.row_count:,} × {len(x):,}] (S3: {'/'.join(x.classes)})")
    columns = [Supplied.of(None, r_list(x.data, x.names)), Supplied.of("no.list", logicals(True))]
    return COMMANDS["str"].apply([*columns, *rest], scope)


def _renumbered(x: Value) -> Value:
    return x.like(x.names, x.data, pd.RangeIndex(x.row_count)) if isinstance(x, Frame) else x


@method("[", "tbl_df")
def tibble_part(x: Frame, indices: Dots, drop: bool = False) -> Value:
    columns = indices[-1].value if indices else EMPTY
    if getattr(columns, "dim", None) is None and (positions(columns, len(x), x.names) < 0).any():
        raise RFormulaError("Can't subset columns that don't exist.", hint=f"It has {', '.join(x.names)}.")
    chosen = _renumbered(extract(x, indices, drop=False))
    return chosen.data[0] if drop and len(indices) == 2 and len(chosen) == 1 else chosen


@method("$", "tbl_df")
def tibble_column(x: Frame, name: Node) -> Value:
    """The start of a name is not enough."""
    if (column := x.column(written_name(name))) is None:
        warn(f"Unknown or uninitialised column: `{written_name(name)}`.")
    return column


@method("tail", "tbl_df")
def last_rows(x: Frame, n: ArrayLike = 6) -> Value:
    return _renumbered(tail(x, n))


@method("as.data.frame", "tbl_df")
def plain_frame(scope: Environment, x: Frame, rest: Promises) -> Value:
    columns = [column.with_attributes({"names": None}) for column in x.data]
    plain = Frame(x.names, columns, pd.RangeIndex(x.row_count))
    return BUILTINS["as_data_frame"].apply([Supplied.of(None, plain), *rest], scope)
