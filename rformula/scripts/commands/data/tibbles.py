"""Where a tibble differs from a data frame: it has no row names, and its columns may have names within."""

from __future__ import annotations

from functools import partial

import pandas as pd

from rformula.base.errors import RFormulaError, unused_argument, warn
from rformula.base.result import python_name
from rformula.evaluation.builtins.indexing import extract, positions
from rformula.evaluation.builtins.language import written_name
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import BUILTINS, Dots, Promises
from rformula.evaluation.matching import EMPTY, Supplied
from rformula.printing.tibbles import is_tibble, tibble_lines
from rformula.scripts.commands.data import arrays
from rformula.scripts.commands.data.records import show
from rformula.scripts.registry import COMMANDS, command, method
from rformula.scripts.session import current_session
from rformula.syntax.tree import Node
from rformula.values.results import field
from rformula.values.to_python import to_python
from rformula.values.vectors import Frame, Value, Vector, logicals, r_list

_WITHOUT_EFFECT = ("digits", "row_names", "quote", "right")  # as in R, though a data frame heeds them
_NAMED_FIGURES = ("estimate", "statistic", "p.value", "parameter")
_F_TEST_NAMES = {"statistic": ("value",), "p.value": ("value",), "df": ("numdf",)}


@method("print", "tbl_df")
def print_tibble(x: Frame, width: float | None = None, *, dots: Dots) -> Value:
    given = {python_name(dot.name or "..."): to_python(dot.value) for dot in dots}
    if unknown := [name for name in given if name not in ("n", *_WITHOUT_EFFECT)]:
        raise unused_argument(unknown[0], hint="A tibble prints with n and width.")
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
    part = _renumbered(extract(x, indices, drop=False))
    return part.data[0] if drop and len(indices) == 2 and len(part) == 1 else part


@method("$", "tbl_df")
def tibble_column(x: Frame, name: Node) -> Value:
    """The start of a name is not enough."""
    if (column := x.column(written_name(name))) is None:
        warn(f"Unknown or uninitialised column: `{written_name(name)}`.")
    return column


@method("tail", "tbl_df")
def last_rows(x: Frame, n: Vector | None = None) -> Value:
    return _renumbered(arrays.tail(x, n))


@method("as.data.frame", "tbl_df")
def plain_frame(scope: Environment, x: Frame, rest: Promises) -> Value:
    columns = [column.with_attributes({"names": None}) for column in x.data]
    plain = Frame(x.names, columns, pd.RangeIndex(x.row_count))
    return COMMANDS["as_data_frame"].apply([Supplied.of(None, plain), *rest], scope)


def _with_names(frame: Frame, names: dict[str, Value]) -> Frame:
    """Columns keep the names of the figures that broom took them from."""
    columns = [
        column.with_attributes({"names": names.get(title)}) for title, column in zip(frame.names, frame.data)
    ]
    return frame.like(frame.names, columns)


def _tibble(verb: str, scope: Environment, x: Value, rest: Promises) -> Frame:
    """What Python gets as a plain DataFrame."""
    frame = BUILTINS[verb].apply([Supplied.of(None, x), *rest], scope)
    return frame.with_attributes({"class": ("tbl_df", "tbl", "data.frame")})


for _verb in ("tidy", "glance", "augment"):
    command(_verb)(partial(_tibble, _verb)).__doc__ = BUILTINS[_verb].body.__doc__


@method("tidy", "htest")
@method("glance", "htest")
def tidy_test(scope: Environment, x: Value, rest: Promises) -> Frame:
    row = _tibble("tidy", scope, x, rest)
    figures = {name: field(x, name) for name in _NAMED_FIGURES if name in row.names}
    return _with_names(row, {name: own.names for name, own in figures.items() if len(own) == 1})


@method("glance", "lm", "summary.lm")
def glance_fit(scope: Environment, x: Value, rest: Promises) -> Frame:
    row = _tibble("glance", scope, x, rest)
    is_tested = (df := row.column("df")) is not None and not df.missing().all()
    return _with_names(row, _F_TEST_NAMES) if is_tested else row
