"""R's options: those that the whole package heeds, and those that a script only keeps."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import repeat

from rformula.base import options as shared
from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.names import dotted_name, python_name
from rformula.evaluation.builtins.indexing import extract_one, member
from rformula.evaluation.functions import Builtin, Dots, Promises
from rformula.scripts.registry import command, method
from rformula.scripts.session import Session, current_session
from rformula.syntax.tree import Node
from rformula.values.from_python import as_r
from rformula.values.to_python import to_python
from rformula.values.vectors import Value, Vector, integers, r_list, texts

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
        is_current = given and tuple(given.data) == tuple(value)
        return given if is_current else texts(value, ("unordered", "ordered"))
    return integers(value) if type(value) is int else as_r(value)


def _set_option(name: str, value: Value) -> None:
    remembered = current_session().part(_remembered)
    if name == "contrasts" and isinstance(value, Vector):
        shared.options(contrasts=list(value.data))
        remembered[name] = value
    elif _is_shared(name):
        shared.options({name: value.name if isinstance(value, Builtin) else to_python(value)})
    elif name == "encoding" and to_python(value) not in ("native.enc", "UTF-8", "utf-8"):
        raise Unsupported("option 'encoding' is supported only for UTF-8")
    elif name in _FIXED and value is not None and to_python(value) != _FIXED[name]:
        raise Unsupported(f"changing option '{name}' is not supported")
    elif name == "warn":
        if not isinstance(value, Vector) or not value.holds_numbers or len(value) != 1 or value.missing()[0]:
            raise RFormulaError("invalid value for 'warn'")
        current_session().warn_level = level = int(value.data[0])
        remembered[name] = integers(level)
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


def _requests(arguments: Dots) -> list[tuple[str | None, Value]]:
    """Each option with its new value, or no name and the text of one to show. One list stands for several."""
    items = [(dot.name, dot.value) for dot in arguments if dot.name or dot.value is not None]
    match items:
        case [(None, _AllOptions(saved) | (Vector(kind="list") as saved))]:
            return list(zip(saved.names or repeat(None), saved.data))
    return items


@command
def options(arguments: Dots) -> Value:
    if not arguments:
        known = [dotted_name(name) for name in shared.Options.__slots__]
        known += [name for name in current_session().part(_remembered) if name not in known]
        return _AllOptions(r_list(map(getOption, known), known))
    items = _requests(arguments)
    if not all(name or getattr(value, "kind", None) == "character" for name, value in items):
        raise RFormulaError("invalid argument")
    names = [name or value.data[0] for name, value in items]
    before = r_list(map(getOption, names), names)
    for name, value in items:
        if name:
            _set_option(name, value)
    return current_session().hide(before) if all(name for name, _ in items) else before
