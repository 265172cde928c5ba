"""Writing words, lines and code, to the console or to a file."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import cycle

from rformula.base.errors import RFormulaError
from rformula.base.notation import format_number
from rformula.base.options import current_options
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import Dot, Dots
from rformula.printing.layout import display_width
from rformula.scripts.code import Name
from rformula.scripts.commands.language.quoting import deparse
from rformula.scripts.connections import emit, reader
from rformula.scripts.registry import command
from rformula.syntax.parser import parse_program
from rformula.values.coercion import as_texts, as_words, type_name
from rformula.values.from_python import as_r
from rformula.values.results import as_data
from rformula.values.vectors import Value, Vector, texts


def _words(value: Value, place: int, nested: bool = False) -> Iterator[str]:
    if isinstance(value, Name):
        yield value.tree.name
        return
    value = as_data(value)
    if not isinstance(value, Vector) or (nested and (value.kind == "list" or len(value) != 1)):
        kind = "list" if nested else type_name(value)
        raise RFormulaError(f"argument {place} (type '{kind}') cannot be handled by 'cat'")
    if value.kind == "list":
        for item in value.data:
            yield from _words(item, place, nested=True)
    elif value.kind == "double":
        yield from map(format_number, value.data.tolist())
    else:
        yield from as_words(Vector(value.kind, value.data))


def _filled(words: list[str], separators: list[str], width: float, labels: list[str]) -> str:
    """Lines that end before the word that, with its separator, would pass the width."""
    starts = cycle([f"{label} " for label in labels] or [""])
    lines = [next(starts) if words else ""]
    for place, (word, separator) in enumerate(zip(words, cycle(separators))):
        if place and display_width(lines[-1] + word + separator) > width:
            lines.append(next(starts))
        lines[-1] += word + separator * (place < len(words) - 1)
    return "\n".join(lines) + "\n"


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
    words: list[str] = []
    for place, (_, value, _) in enumerate(values, 1):
        # An empty argument still takes a separator, and so does a NULL that comes first.
        if value is not None:
            words += list(_words(value, place)) or [""]
        elif place == 1:
            words.append("")
    if fill is not None and fill.holds_numbers and len(fill) and fill.data[0] > 0:
        width = current_options().width if fill.kind == "logical" else fill.data[0]
        text = _filled(words, separators, width, [] if labels is None else as_texts(labels).tolist())
    else:
        text = "".join(map(str.__add__, words[:-1], cycle(separators))) + "".join(words[-1:])
        text += "\n" * any("\n" in separator for separator in separators)
    emit(text, file, append)


@command(invisible=True)
def writeLines(text: Vector, con: Value = None, sep: str = "\n", useBytes: bool = False) -> None:
    """All text is UTF-8, so its bytes are what is written in any case."""
    if text.kind != "character":
        raise RFormulaError("can only write character objects")
    emit("".join(line + sep for line in as_words(text)), con)


@command(invisible=True)
def write(
    x: Vector, file: Value = "data", ncolumns: int | None = None, append: bool = False, sep: str = " "
) -> None:
    count = ncolumns or (1 if x.kind == "character" else 5)
    cat([Dot(None, x, None)], as_r(file), texts([sep] * (count - 1) + ["\n"]), append=append)


@command(invisible=True)
def dput(x: Value, file: Value = None) -> Value:
    emit("".join(f"{line}\n" for line in deparse(x, backtick=True).data), file)
    return x


@command
def dget(scope: Environment, file: Value) -> Value:
    values = [value_of(node, scope) for node in parse_program(reader(file).read())]
    return values[-1] if values else None


@command("flush.console", invisible=True)
def flush_console() -> None:
    print(end="", flush=True)
