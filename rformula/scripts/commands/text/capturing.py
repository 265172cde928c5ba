"""Sending what is printed elsewhere."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from typing import Any

from rformula.base.checks import choose
from rformula.base.errors import warn
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Promises
from rformula.scripts.calling import called
from rformula.scripts.connections import Connection, emit, opened_for_writing, split_lines
from rformula.scripts.registry import command
from rformula.scripts.session import Session, current_session
from rformula.values.vectors import Value, texts


class _Diversion(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, *writers: Callable[[str], object]) -> None:
        self._writers = writers

    def write(self, text: str) -> int:
        for write in self._writers:
            write(text)
        return len(text)


class Sinks:
    def __init__(self, session: Session) -> None:
        self.open: dict[str, list[ExitStack]] = {"output": [], "message": []}
        session.on_close.callback(self.close)

    def close(self) -> None:
        for stack in self.open.values():
            while stack:
                stack.pop().close()


@command(invisible=True)
def sink(file: Value = None, append: bool = False, type: str = "output", split: bool = False) -> None:
    kind = choose(type, ("output", "message"), "type")
    sinks = current_session().part(Sinks).open[kind]
    if file is None:
        if sinks:
            sinks.pop().close()
        elif kind == "output":
            warn("no sink to remove")
        return
    stack = ExitStack()
    is_open = isinstance(file, Connection) and file.write is not None
    write = file.write if is_open else stack.enter_context(opened_for_writing(file, append)).write
    diversion: Any = _Diversion(write, sys.stdout.write) if split else _Diversion(write)
    stack.enter_context((redirect_stdout if kind == "output" else redirect_stderr)(diversion))
    sinks.append(stack)


@command("capture.output")
def capture_output(
    scope: Environment, statements: Promises, file: Value = None, append: bool = False, type: str = "output"
) -> Value:
    session = current_session()
    redirect = redirect_stdout if choose(type, ("output", "message"), "type") == "output" else redirect_stderr
    with redirect(io.StringIO()) as printed:
        for statement in statements:
            session.reveal()
            if session.is_visible(value := statement.value):
                called("print", scope, value)
    if file is None:
        return texts(split_lines(printed.getvalue()))
    emit(printed.getvalue(), file, append)
    return session.hide(None)
