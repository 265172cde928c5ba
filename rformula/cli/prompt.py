"""The R prompt."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory

from rformula.base.errors import RFormulaError
from rformula.evaluation.environments import ABSENT, Environment
from rformula.scripts.console import run_reporting
from rformula.scripts.running import Quit
from rformula.scripts.session import Session
from rformula.syntax.names import backticked
from rformula.syntax.parser import parse_program
from rformula.values.results import field, field_names, has_fields, opened
from rformula.values.vectors import Value, Vector

_GREETING = "rformula: R's modelling language. ?lm gives help, Tab completes, and q() leaves.\n"
_NAMES_AT_END = re.compile(r"[\w.$]*$")


def converse(session: Session) -> int:
    """Read and run code until the input ends. If it was piped in, any error gives exit status 1."""
    session.interactive = sys.stdin.isatty()
    read = _editor(session) if session.interactive else lambda _: input()
    failed = False
    try:
        with session.lifetime():
            while True:
                try:
                    failed |= not run_reporting(session, _whole_code(read))
                except KeyboardInterrupt:
                    if not session.interactive:
                        raise
                    session.tell("\n")
    except EOFError:
        return int(failed and not session.interactive)
    except Quit as leaving:
        return leaving.status


def _editor(session: Session) -> Callable[[str], str]:
    session.tell(_GREETING)
    path = Path(os.environ.get("RFORMULA_HISTORY") or Path.home() / ".rformula_history")
    history = FileHistory(path) if os.access(path if path.exists() else path.parent, os.W_OK) else None
    editor: PromptSession[str] = PromptSession(
        history=history, completer=Names(session.workspace), complete_while_typing=False
    )
    return editor.prompt


def _whole_code(read: Callable[[str], str]) -> str:
    code = read("> ")
    while _is_unfinished(code):
        try:
            code += "\n" + read("+ ")
        except EOFError:
            break
    return code


def _is_unfinished(code: str) -> bool:
    try:
        parse_program(code)
    except RFormulaError as error:
        return error.message.startswith(("unexpected end of input", "unexpected INCOMPLETE_STRING"))
    return False


class Names(Completer):
    """Completes variables and functions, and after `$` columns and fields. It calls nothing."""

    def __init__(self, scope: Environment) -> None:
        self._scope = scope

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        *path, start = _NAMES_AT_END.findall(document.text_before_cursor)[0].split("$")
        if path:
            value = self._scope.find(path[0])
            for name in path[1:]:
                value = _member(value, name) if name in _members(value) else ABSENT
            names = _members(value)
        else:
            scopes = self._scope.chain() if start else [self._scope]
            names = sorted({name for own in scopes for name in own.own_names() + own.own_function_names()})
        for name in names:
            if name.startswith(start) and not name.endswith("<-"):
                yield Completion(backticked(name), -len(start))


def _members(value: Value) -> list[str]:
    if isinstance(value, Environment):
        return value.own_names()
    if has_fields(value):
        return [name for name in field_names(value) if name in value.r_fields]
    value = opened(value)
    return list(value.names or ()) if isinstance(value, Vector) and value.kind == "list" else []


def _member(value: Value, name: str) -> Value:
    if isinstance(value, Environment):
        return value.own(name)
    return field(value, name) if has_fields(value) else opened(value).data[_members(value).index(name)]
