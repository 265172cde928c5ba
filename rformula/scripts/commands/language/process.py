"""The running script itself: other files of code, its arguments, its surroundings and its end."""

from __future__ import annotations

import os
import time as clock
from math import inf

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.evaluation.builtins.logic import condition_holds
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dots
from rformula.scripts.registry import CHANGING, command
from rformula.scripts.running import Quit, read_script, run_statement, statements_of
from rformula.scripts.session import Session, current_session
from rformula.syntax.deparser import deparse_lines
from rformula.syntax.tree import Call, Node
from rformula.values.coercion import as_texts
from rformula.values.from_python import as_r
from rformula.values.vectors import Value, Vector, logicals, r_list, texts

_VERSION = "R version 4.5.3 (2026-03-11)"  # the one whose output we match
_LOCALE = "C.UTF-8"
_CATEGORIES = ("LC_COLLATE", "LC_CTYPE", "LC_MESSAGES", "LC_MONETARY", "LC_TIME")


def _echo(statement: Node, spaced: bool, longest: float) -> None:
    text = "> " + "\n+ ".join(deparse_lines(statement))
    if len(text) > longest:
        shown = text[: int(longest)]
        text = shown + (' ..." ... ' if shown.count('"') % 2 else " .... ") + "[TRUNCATED] "
    current_session().write("\n" * spaced + f"{text}\n")


def _scope_for(local: Value, scope: Environment) -> Environment:
    if isinstance(local, Environment):
        return local
    return scope if local is not None and condition_holds(local) else current_session().workspace


def _outcome(value: Value) -> Vector:
    return r_list([value, as_r(current_session().is_visible(value))], ("value", "visible"))


@command(invisible=True)
def source(
    scope: Environment,
    file: str,
    local: Value = None,
    echo: bool = False,
    print_eval: bool | None = None,
    *,
    spaced: bool = True,
    max_deparse_length: float = 150,
    chdir: bool = False,
    encoding: str = "UTF-8",
) -> Vector:
    session, value = current_session(), None
    if encoding.upper() not in ("UTF-8", "UTF8", "UNKNOWN"):
        raise Unsupported(f'source(encoding = "{encoding}") is not supported')
    statements = statements_of(read_script(path := session.path(file)), file)
    inside, folder = _scope_for(local, scope), session.folder
    session.folder = path.parent if chdir else folder
    try:
        for statement in statements:
            if echo:
                _echo(statement, spaced, max_deparse_length)
            value = run_statement(statement, inside, echo if print_eval is None else print_eval)
    finally:
        session.folder = folder if chdir else session.folder
    return _outcome(value)


@command(invisible=True)
def withAutoprint(scope: Environment, exprs: Node) -> Vector:
    value = None
    for statement in exprs.operands if isinstance(exprs, Call) and exprs.name == "{" else [exprs]:
        _echo(statement, spaced=False, longest=inf)
        value = run_statement(statement, scope)
    return _outcome(value)


CHANGING[".Last.value"] = lambda session: session.last_value
CHANGING["R.version.string"] = lambda _: texts([_VERSION])
CHANGING[".Platform"] = lambda _: as_r(
    {"OS.type": "windows" if os.name == "nt" else "unix", "file.sep": "/", "path.sep": os.pathsep}
)


def _variables(session: Session) -> dict[str, str]:
    """What a script sets stays in the script, which starts no other program."""
    return dict(os.environ)


@command("Sys.getenv")
def get_variables(x: Vector, unset: Vector | None = None) -> Vector:
    known, names = current_session().part(_variables), as_texts(x).tolist()
    other = "" if unset is None else as_texts(unset)[0]
    return texts((known.get(name, other) for name in names), names if len(names) > 1 else None)


@command("Sys.setenv", invisible=True)
def set_variables(values: Dots) -> Vector:
    known = current_session().part(_variables)
    for name, value, _ in values:
        if not name:
            raise RFormulaError("all arguments must be named")
        text = as_texts(value)[0]
        if (name == "TZ" and text != known.get(name)) or (
            name in ("LANG", "LANGUAGE") and text[:2].lower() != "en"
        ):
            raise Unsupported(f"changing the environment variable '{name}' is not supported")
        known[name] = text
    return logicals([True] * len(values))


@command("Sys.getlocale")
def get_locale(category: str) -> str:
    if category not in _CATEGORIES:
        raise RFormulaError(
            "invalid 'category' argument", hint=f"It must be one of {', '.join(_CATEGORIES)}."
        )
    return _LOCALE


@command("Sys.setlocale")
def set_locale(category: str = "LC_ALL", locale: str = "") -> str:
    """We have one locale, and answer as R does where no other is installed. C's dates are the same."""
    if locale in ("C", "POSIX") and category == "LC_TIME":
        return "C"
    if locale in ("", _LOCALE):
        return get_locale(category)
    if locale in ("C", "POSIX"):
        raise Unsupported(f"the C locale is not supported for {category}")
    warn(f'OS reports request to set locale to "{locale}" cannot be honored')
    return ""


@command
def readline(prompt: str = "") -> str:
    if current_session().interactive:
        return input(prompt).strip()
    current_session().write(f"{prompt}\n")
    return ""


@command(invisible=True)
def gc(verbose: bool = False, reset: bool = False, full: bool = True) -> None:
    current_session().notice("gc() does nothing, and shows no use of memory.")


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
