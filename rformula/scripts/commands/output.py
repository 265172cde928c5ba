"""Printing."""

from __future__ import annotations

from collections.abc import Iterator

from rformula.base.errors import RFormulaError
from rformula.base.numbers import format_number
from rformula.base.options import current_options
from rformula.base.result import python_name
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dots, Promises
from rformula.evaluation.matching import Supplied
from rformula.printing.console import rprint
from rformula.printing.layout import display_width
from rformula.scripts.closures import user_method
from rformula.scripts.connections import emit
from rformula.scripts.registry import command
from rformula.syntax.tree import Symbol
from rformula.values.coercion import as_texts, type_name
from rformula.values.to_python import to_python
from rformula.values.vectors import Value, Vector


@command(invisible=True)
def print_(scope: Environment, x: Value, rest: Promises) -> Value:
    if method := user_method("print", getattr(x, "classes", ()), scope):
        return method.apply([Supplied.of(None, x), *rest], scope)
    rprint(x, **{python_name(dot.name or "digits"): to_python(dot.value) for dot in rest})
    return x


def _words(value: Value, place: int, nested: bool = False) -> Iterator[str]:
    if isinstance(value, Symbol):
        yield value.name
    elif not isinstance(value, Vector) or (nested and (value.kind == "list" or len(value) != 1)):
        kind = "list" if nested else type_name(value)
        raise RFormulaError(f"argument {place} (type '{kind}') cannot be handled by 'cat'")
    elif value.kind == "list":
        for item in value.data:
            yield from _words(item, place, nested=True)
    elif value.kind == "double":
        yield from map(format_number, value.data.tolist())
    else:
        yield from ("NA" if text is None else text for text in as_texts(Vector(value.kind, value.data)))


def _filled(words: list[str], separators: list[str], width: float, labels: list[str]) -> str:
    text, used, lines = "", 0, 0
    for position, word in enumerate(words):
        before = separators[(position - 1) % len(separators)] if position else ""
        needed = display_width(word) + display_width(separators[position % len(separators)])
        if not position or used + needed > width:
            label = f"{labels[lines % len(labels)]} " if labels else ""
            before, used, lines = before * 0 + "\n" * bool(position) + label, display_width(label), lines + 1
        text, used = text + before + word, used + needed
    return text + "\n"


@command(invisible=True)
def cat(
    values: Dots,
    file: Value = None,
    sep: Vector | None = None,
    fill: Vector | None = None,
    labels: Vector | None = None,
    append: bool = False,
) -> None:
    if sep is not None and (sep.kind != "character" or not len(sep)):
        raise RFormulaError("invalid 'sep' specification")
    separators = [" "] if sep is None else sep.data.tolist()
    given = [(place, dot.value) for place, dot in enumerate(values, 1) if dot.value is not None]
    words = [word for place, value in given for word in _words(value, place)]
    if fill is not None and fill.holds_numbers and len(fill) and fill.data[0] > 0:
        width = current_options().width if fill.kind == "logical" else fill.data[0]
        text = _filled(words, separators, width, [] if labels is None else as_texts(labels).tolist())
    else:
        text = "".join(word + separators[place % len(separators)] for place, word in enumerate(words[:-1]))
        text += "".join(words[-1:])
    emit(text, file, append)
