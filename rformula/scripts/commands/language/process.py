"""The running script itself: its arguments, its surroundings and its end."""

from __future__ import annotations

import os
from itertools import islice

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.evaluation.functions import Dots
from rformula.scripts.registry import CHANGING, command
from rformula.scripts.running import Quit
from rformula.scripts.session import Session, current_session
from rformula.values.coercion import as_texts
from rformula.values.from_python import as_r
from rformula.values.vectors import Vector, logicals, texts

_VERSION = "R version 4.5.3 (2026-03-11)"  # the one whose output we match
_LOCALE = "C.UTF-8"
# What R shows for each category, when it starts in that locale.
_CATEGORIES = {
    "LC_CTYPE": _LOCALE,
    "LC_NUMERIC": "C",
    **dict.fromkeys(("LC_TIME", "LC_COLLATE", "LC_MONETARY", "LC_MESSAGES", "LC_PAPER"), _LOCALE),
    **dict.fromkeys(("LC_NAME", "LC_ADDRESS", "LC_TELEPHONE"), "C"),
    "LC_MEASUREMENT": _LOCALE,
    "LC_IDENTIFICATION": "C",
}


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
        is_other_zone = name == "TZ" and text != known.get(name, "UTC")
        is_other_language = name in ("LANG", "LANGUAGE") and not text.lower().startswith("en")
        if is_other_zone or is_other_language:
            raise Unsupported(f"changing the environment variable '{name}' is not supported")
        known[name] = text
    return logicals([True] * len(values))


@command("Sys.getlocale")
def get_locale(category: str = "LC_ALL") -> str:
    if category == "LC_ALL":
        return ";".join(f"{name}={locale}" for name, locale in _CATEGORIES.items())
    if category not in _CATEGORIES:
        raise RFormulaError("invalid 'category' argument")
    return _CATEGORIES[category]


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
    """A script has nobody to ask, so the answer is empty."""
    if not current_session().interactive:
        current_session().write(f"{prompt}\n")
        return ""
    try:
        return input(prompt).strip()
    except EOFError:
        return ""


@command(invisible=True)
def gc(verbose: bool = False, reset: bool = False, full: bool = True) -> None:
    current_session().notice("gc() does nothing, and shows no use of memory.")


@command
def commandArgs(trailingOnly: bool = False) -> Vector:
    session = current_session()
    if trailingOnly:
        return texts(session.arguments)
    script = [f"--file={name}" for name in islice(session.file_names.values(), 1)]
    return texts(["rformula", *script, *(["--args", *session.arguments] if session.arguments else [])])


@command
def interactive() -> bool:
    return current_session().interactive


@command("q", "quit")
def quit_(save: str = "default", status: int = 0) -> None:
    if save not in ("default", "no"):
        raise Unsupported("the workspace cannot be saved", hint='Use q("no").')
    raise Quit(status)
