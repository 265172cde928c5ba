"""Running R from Python. The interpreter is imported on first use."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from rformula.base.errors import RFormulaError, Unsupported, calling_frame
from rformula.evaluation.functions import Function
from rformula.scripts.callers import value_among
from rformula.scripts.crossing import for_python, for_r
from rformula.values.from_python import PandasFrame
from rformula.values.lists import NamedList
from rformula.values.tables import Table
from rformula.values.to_python import to_python
from rformula.values.vectors import Value, Vector

if TYPE_CHECKING:
    from rformula.scripts.session import Session


def new_session() -> Session:
    from rformula.scripts.library import Library
    from rformula.scripts.session import Session

    return Session(Library())


def run(code: str, /, **variables: Any) -> NamedList:
    """Run R code, printing what `Rscript` prints, and return its variables.

    Frames, vectors and fits cross both ways. The code may use files, as a script may.

    >>> from rformula import run
    >>> run("m <- mean(x); m * 2", x=[1, 2, 6])["m"]
    [1] 6
    3.0
    """
    from rformula.scripts.console import script_statements
    from rformula.scripts.running import Quit, run_statement

    session = new_session()
    session.workspace.variables.update({name: for_r(value) for name, value in variables.items()})
    with session.lifetime():
        try:
            for statement in script_statements(code, "<code>"):
                run_statement(statement, session.workspace)
        except Quit as leaving:
            if leaving.status:
                raise RFormulaError(f"the code quit with status {leaving.status}") from None
    return NamedList({name: _as_variable(value) for name, value in session.workspace.variables.items()})


def r(code: str, /, **variables: Any) -> Any:
    """The value of an R expression among the caller's variables, and any others that are named.

    It prints nothing unless the expression does. Like a script, and unlike a formula, it may use files.

    >>> from rformula import r
    >>> x = [4, 9, 16]
    >>> r("sqrt(x[-1])")
    array([3., 4.])
    """
    return value_among(calling_frame(sys._getframe()), code, variables)


def _as_variable(value: Value) -> Any:
    if isinstance(value, Function):
        return for_python(value)
    if isinstance(value, Vector) and value.origin is None and value.dim and "table" in value.classes:
        return Table(value)
    try:
        return value.source.copy() if isinstance(value, PandasFrame) else to_python(value)
    except Unsupported:  # one that pandas cannot hold, such as an infinite date, must not lose the others
        return for_python(value)
