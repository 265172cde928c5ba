"""R's options, and the clock."""

from __future__ import annotations

import os
import time
from dataclasses import dataclass

from rformula.base import options as shared
from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.result import python_name
from rformula.evaluation.builtins.indexing import extract_one, member
from rformula.evaluation.functions import Dots, Promises
from rformula.evaluation.matching import Supplied
from rformula.printing.console import rprint
from rformula.scripts.registry import command, method
from rformula.scripts.session import Session, current_session
from rformula.syntax.tree import Node
from rformula.values.from_python import as_r
from rformula.values.times import DAY
from rformula.values.to_python import to_python
from rformula.values.vectors import Value, Vector, doubles, integers, r_list, texts

# An option that cannot change what a script prints is only remembered. These have defaults.
_DEFAULTS = {
    "encoding": "native.enc",
    "device.ask.default": False,
    "expressions": 5000,
    "prompt": "> ",
    "continue": "+ ",
}
# These would change it, so they may be set only to the value that they have.
_FIXED = {
    "OutDec": ".",
    "show.coef.Pvalues": True,
    **dict.fromkeys(("keep.source", "echo", "verbose", "catch.script.errors"), False),
    **dict.fromkeys(("warnPartialMatchDollar", "warnPartialMatchArgs", "warnPartialMatchAttr"), False),
    **dict.fromkeys(("digits.secs", "str", "error", "deparse.max.lines")),
}
_STARTED = time.monotonic()
_TIME_NAMES = ("user.self", "sys.self", "elapsed", "user.child", "sys.child")


def _remembered(session: Session) -> dict[str, Value]:
    return {"warn": integers(0), **{name: as_r(value) for name, value in (_DEFAULTS | _FIXED).items()}}


def _is_shared(name: str) -> bool:
    return "_" not in name and python_name(name) in shared.Options.__slots__


@command
def getOption(x: str, default: Value = None) -> Value:
    if not _is_shared(x):
        value = current_session().part(_remembered).get(x)
        return default if value is None else value
    value = shared.getOption(x)
    if x == "contrasts":
        given = current_session().part(_remembered).get(x)  # with the names that the script gave
        return (
            given if given and tuple(given.data) == tuple(value) else texts(value, ("unordered", "ordered"))
        )
    return integers(value) if type(value) is int else as_r(value)


def _set_option(name: str, value: Value) -> None:
    remembered = current_session().part(_remembered)
    if _is_shared(name):
        plain = list(value.data) if name == "contrasts" and isinstance(value, Vector) else to_python(value)
        shared.options({name: getattr(value, "name", None) if callable(value) else plain})
        remembered |= {name: value} if name == "contrasts" else {}
    elif name == "encoding" and to_python(value) not in ("native.enc", "UTF-8", "utf-8"):
        raise RFormulaError("option 'encoding' is supported only for UTF-8")
    elif name in _FIXED and value is not None and to_python(value) != _FIXED[name]:
        raise Unsupported(f"changing option '{name}' is not supported")
    elif name == "warn":
        if not (
            isinstance(value, Vector) and value.holds_numbers and len(value) == 1 and not value.missing()[0]
        ):
            raise RFormulaError("invalid value for 'warn'")
        current_session().warn_level = int(value.data[0])
        remembered[name] = integers(int(value.data[0]))
    else:
        remembered[name] = value


@dataclass(frozen=True)
class _AllOptions:
    """To look an option up in, or to restore. It is not shown or counted, since R has many more."""

    values: Vector

    r_type = "options"


@method("$", _AllOptions)
def _option_by_start(x: Value, name: Node) -> Value:
    return member(x.values, name)


@method("[[", _AllOptions)
def _option_by_name(x: Value, indices: Dots) -> Value:
    return extract_one(x.values, indices)


def _refuse_listing(x: Value, others: Promises) -> None:
    raise Unsupported("listing all options is not supported", hint="Ask for one with getOption().")


for _generic in ("print", "str", "length", "names", "as.list", "["):
    method(_generic, _AllOptions)(_refuse_listing)


@command
def options(arguments: Dots) -> Value:
    items = [(dot.name, dot.value) for dot in arguments if dot.name or dot.value is not None]
    if len(items) == 1 and not items[0][0]:
        saved = items[0][1].values if isinstance(items[0][1], _AllOptions) else items[0][1]
        if getattr(saved, "kind", None) == "list":
            items = list(zip(saved.names or [None] * len(saved), saved.data))
    if not arguments:
        known = [name.replace("_", ".") for name in shared.Options.__slots__]
        known += [name for name in current_session().part(_remembered) if name not in known]
        return _AllOptions(r_list(map(getOption, known), known))
    if not all(name or getattr(value, "kind", None) == "character" for name, value in items):
        raise RFormulaError("invalid argument")
    names = [name or value.data[0] for name, value in items]
    before = r_list(map(getOption, names), names)
    for name, value in items:
        if name:
            _set_option(name, value)
    return before if any(not name for name, _ in items) else current_session().hide(before)


@command("Sys.time")
def current_time() -> Vector:
    return doubles(time.time()).with_attributes({"class": ("POSIXct", "POSIXt")})


@command("Sys.Date")
def current_date() -> Vector:
    return doubles((time.time() + time.localtime().tm_gmtoff) // DAY).with_attributes({"class": ("Date",)})


@command("date")
def date_text() -> str:
    return time.ctime()


@command("proc.time")
def process_time() -> Vector:
    used = os.times()
    seconds = (
        used.user,
        used.system,
        round(time.monotonic() - _STARTED, 3),
        used.children_user,
        used.children_system,
    )
    return doubles(seconds, _TIME_NAMES).with_attributes({"class": ("proc_time",)})


@command("system.time")
def system_time(expr: Supplied) -> Vector:
    before = process_time()
    expr.value  # noqa: B018  # evaluates it
    return Vector("double", process_time().data - before.data, before.attributes)


@method("print", "proc_time")
def _print_times(x: Vector) -> Value:
    rprint(doubles(x.data[:3].round(3), ("user", "system", "elapsed")))
    return current_session().hide(x)
