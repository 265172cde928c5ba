"""broom's verbs, which give a script tibbles."""

from __future__ import annotations

from functools import partial

from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import BUILTINS, Promises
from rformula.evaluation.matching import Supplied
from rformula.scripts.registry import command, method
from rformula.values.results import field
from rformula.values.vectors import Frame, Value

_NAMED_FIGURES = ("estimate", "statistic", "p.value", "parameter")
_F_TEST_NAMES = {"statistic": ("value",), "p.value": ("value",), "df": ("numdf",)}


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
