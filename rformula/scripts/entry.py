"""Running R from Python. The interpreter is imported on first use."""

from __future__ import annotations

import atexit
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from types import FrameType
from typing import TYPE_CHECKING, Any

from rformula.base.errors import calling_frame
from rformula.base.options import options
from rformula.base.result import Result
from rformula.evaluation.call_site import namespaces_of
from rformula.evaluation.environments import Environment, PythonEnvironment
from rformula.evaluation.functions import Function, PythonFunction
from rformula.syntax.parser import parse_program
from rformula.syntax.tree import Node
from rformula.values.from_python import PandasFrame, as_r
from rformula.values.lists import NamedList
from rformula.values.results import opened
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
    from rformula.scripts.running import run_text

    session = new_session()
    session.workspace.variables.update(into_r(variables))
    with options(), session.active(), session.on_close:
        run_text(code, session.workspace, "<code>")
    return NamedList({name: out_of_r(value) for name, value in session.workspace.variables.items()})


def r(code: str, /, **variables: Any) -> Any:
    """The value of an R expression among the caller's variables, and any others that are named.

    It prints nothing unless the expression does. Like a script, and unlike a formula, it may use files.

    >>> from rformula import r
    >>> x = [4, 9, 16]
    >>> r("sqrt(x[-1])")
    array([3., 4.])
    """
    from rformula.scripts.running import run_text

    with among_variables_of(calling_frame(sys._getframe()), parse_program(code)) as scope:
        scope.variables.update(into_r(variables))
        return out_of_r(run_text(code, scope, printing=False))


@contextmanager
def among_variables_of(frame: FrameType, trees: Sequence[Node]) -> Iterator[Environment]:
    """A scope for evaluating the trees, in the session that is running or else in a shared one."""
    from rformula.scripts.session import running_session

    session = running_session() or _shared_session()
    caller = PythonEnvironment(lambda: namespaces_of(frame))
    caller.parent = session.workspace
    scope = Environment(parent=caller)
    try:
        with session.active():
            yield scope
    finally:  # a fit or a function may hold on to the scope, and must not keep the caller's frame alive
        scope.parent = Environment(caller.kept_for(trees).variables, session.workspace)


@cache
def _shared_session() -> Session:
    """Calls of `r` share their graphics devices and whatever they attach."""
    session = new_session()
    atexit.register(session.close)
    return session


def into_r(variables: dict[str, Any]) -> dict[str, Value]:
    return {name: as_r_argument(value, name) for name, value in variables.items()}


def as_r_argument(value: Any, name: str = "FUN") -> Value:
    """A function of ours goes back to being R's, and any other is called with Python values."""
    if not callable(value) or isinstance(value, Function | Result):
        return opened(as_r(value))
    if str(getattr(value, "__module__", "")).startswith("rformula."):
        from rformula.scripts.library import function_named

        return getattr(value, "r_function", None) or function_named(value.__name__)
    return PythonFunction(name, value)


def out_of_r(value: Value) -> Any:
    if isinstance(value, Vector) and value.origin is None and value.dim and "table" in value.classes:
        return Table(value)
    return value.source.copy() if isinstance(value, PandasFrame) else to_python(value)
