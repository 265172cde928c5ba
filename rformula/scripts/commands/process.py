"""The running script itself: other files of code, its arguments and its end."""

from __future__ import annotations

import time as clock

from rformula.base.errors import RFormulaError
from rformula.evaluation.environments import Environment
from rformula.scripts.registry import command
from rformula.scripts.running import Quit, read_script, run_text
from rformula.scripts.session import current_session
from rformula.values.from_python import as_r
from rformula.values.vectors import Value, Vector, r_list, texts


@command(invisible=True)
def source(
    scope: Environment, file: str, local: Value = None, echo: bool = False, print_eval: bool = False
) -> Vector:
    if echo:
        raise RFormulaError(
            "source(echo = TRUE) is not supported", hint="print.eval = TRUE prints the values."
        )
    session = current_session()
    if not isinstance(local, Environment):
        local = scope if local is not None and local.data[0] else session.workspace
    value = run_text(read_script(session.path(file)), local, file, print_eval)
    return r_list([value, as_r(session.is_visible(value))], ("value", "visible"))


@command
def commandArgs(trailingOnly: bool = False) -> Vector:
    session = current_session()
    script = [f"--file={name}" for name in list(session.file_names.values())[:1]]
    leading = ["rformula", *script, *(["--args"] if session.arguments else [])]
    return texts([*([] if trailingOnly else leading), *session.arguments])


@command("Sys.sleep", invisible=True)
def sleep(time: float) -> None:
    clock.sleep(max(time, 0))


@command
def interactive() -> bool:
    return current_session().interactive


@command("q", "quit")
def quit_(save: str = "default", status: int = 0) -> None:
    if save not in ("default", "no"):
        raise RFormulaError("the workspace cannot be saved", hint='Use q("no").')
    raise Quit(status)
