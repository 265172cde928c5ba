"""R code that runs among the variables of a Python caller."""

from __future__ import annotations

import atexit
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from types import FrameType, FunctionType
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.evaluation.call_site import namespaces_of
from rformula.evaluation.environments import ABSENT, Environment
from rformula.evaluation.functions import Function
from rformula.evaluation.python_variables import PythonEnvironment
from rformula.scripts.crossing import RFunction, _Integer, for_python, for_r
from rformula.scripts.session import Session, running_session
from rformula.syntax.parser import parse_program
from rformula.syntax.tree import Lambda, walk
from rformula.values.from_python import is_data
from rformula.values.vectors import Value


class CallerVariables(Environment):
    """The data of a Python frame, and the functions that its own module defines, as they are when read."""

    def __init__(self, frame: FrameType, parent: Environment) -> None:
        super().__init__(parent=parent)
        namespaces, self._globals = namespaces_of(frame), frame.f_globals
        self._python = PythonEnvironment(lambda: namespaces)
        self._read: dict[str, Value] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Environment, (self._read, self.parent)

    def _is_function(self, value: Any) -> bool:
        is_own = isinstance(value, FunctionType) and value.__globals__ is self._globals
        return is_own or isinstance(value, RFunction)

    def own(self, name: str) -> Value:
        value = self._python.raw(name)
        if not (isinstance(value, dict | Environment) or is_data(value) or self._is_function(value)):
            return ABSENT
        self._read[name] = for_r(value)
        return self._read[name]

    def own_function(self, name: str) -> Function | None:
        return self.own(name) if self._is_function(self._python.raw(name)) else None

    def own_names(self) -> list[str]:
        return self._python.own_names()

    def kept(self) -> Environment:
        return Environment(self._read, self.parent)


class GlobalScope(Environment):
    """That of R code at the top level of a Python module, which stands for R's global environment."""


@cache
def _shared_session() -> Session:
    from rformula.scripts.library import Library

    session = Session(Library())
    atexit.register(session.close)
    return session


def session_for_python() -> Session:
    """Calls from Python share their graphics devices, their working folder and whatever they attach."""
    return running_session() or _lent.get() or _shared_session()


@contextmanager
def lending(session: Session) -> Iterator[None]:
    """Have calls from Python use this session in place of the shared one."""
    token = _lent.set(session)
    try:
        yield
    finally:
        _lent.reset(token)


def value_among(frame: FrameType, code: str, variables: Mapping[str, Any], printing: bool = False) -> Any:
    """The value of R code that sees these variables, and then those of a Python frame."""
    from rformula.scripts.running import Quit, run_text

    session, statements = session_for_python(), parse_program(code)
    caller = CallerVariables(frame, session.workspace)
    kind = GlobalScope if frame.f_locals is frame.f_globals else Environment
    scope = kind({name: for_r(value) for name, value in variables.items()}, caller)
    with session.active():
        try:
            value = run_text(code, scope, printing=printing)
        except Quit:
            raise RFormulaError("r() cannot quit", hint="Use Python's sys.exit().") from None
        # A function finds its variables when it is called. A fit must not see later changes to them.
        if not any(isinstance(node, Lambda) for statement in statements for node in walk(statement)):
            scope.parent = caller.kept_for(statements)
    plain = for_python(value)
    if isinstance(plain, np.integer):
        return _Integer(plain)
    return plain.item() if isinstance(plain, np.generic) else plain


_lent: ContextVar[Session | None] = ContextVar("lent_session", default=None)
