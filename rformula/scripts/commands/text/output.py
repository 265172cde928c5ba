"""Printing values, and writing text."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import nullcontext, redirect_stdout
from dataclasses import dataclass
from itertools import cycle
from sys import float_info

from rformula.base.errors import RFormulaError
from rformula.base.numbers import format_number
from rformula.base.options import current_options, options
from rformula.base.result import Result, printed_lines, python_name
from rformula.evaluation.builtins.operands import matrix_if_frame
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dots, Function, Promises
from rformula.evaluation.matching import Supplied
from rformula.printing.cells import Style, print_cells
from rformula.printing.coefficients import coefficient_lines, model_digits
from rformula.printing.console import rprint
from rformula.printing.layout import display_width, numbered_rows, padded
from rformula.scripts.closures import user_method
from rformula.scripts.code import Name
from rformula.scripts.commands.text.formatting import with_own_formats
from rformula.scripts.connections import emit, split_lines
from rformula.scripts.registry import METHODS, command, method
from rformula.scripts.session import current_session
from rformula.values.coercion import as_texts, type_name
from rformula.values.from_python import as_vector
from rformula.values.results import as_data, as_result
from rformula.values.to_python import to_python
from rformula.values.vectors import Factor, Frame, Value, Vector, objects


@dataclass(frozen=True, repr=False)
class _Printed(Result):
    """Stands in a list for an item that only a script knows how to print."""

    lines: list[str]


@printed_lines.register
def _printed_lines(printed: _Printed) -> list[str]:
    return printed.lines


def _print(scope: Environment, x: Value) -> None:
    print_ = current_session().library.find_function("print")
    assert print_ is not None
    print_(scope, x)


def _printable_item(scope: Environment, item: Value) -> Value:
    classes = item.r_class if isinstance(item, Result) else getattr(item, "classes", ())
    has_method = any(kind in METHODS["print"] for kind in classes) or user_method("print", classes, scope)
    if item is None or (isinstance(item, Vector | Result) and not has_method):
        return _with_printable_items(scope, as_result(item))
    with redirect_stdout(io.StringIO()) as printed:
        _print(scope, item)
    return _Printed(split_lines(printed.getvalue()))


def _with_printable_items(scope: Environment, x: Value) -> Value:
    """A value whose items and attributes all print by their own classes."""
    if isinstance(x, Frame):
        return with_own_formats(scope, x)
    if not isinstance(x, Vector):
        return x
    own = {
        name: _printable_item(scope, value)
        for name, value in x.attributes.items()
        if isinstance(value, Function | Environment) or (isinstance(value, Vector) and value.classes)
    }
    x = x.with_attributes(own) if own else x
    if x.kind != "list" or len(x.dim or ()) > 1:
        return x
    return Vector("list", objects(_printable_item(scope, item) for item in x.data), x.attributes)


def _with_zeros_as(table: Vector, zero: str, digits: int | None) -> Vector:
    cells = padded(print_cells(table, Style(digits and int(digits))), right=True)
    width = len(cells[0])
    shown = [
        None if value != value else zero.rjust(width) if value == 0 else cell
        for cell, value in zip(cells, table.data.tolist())
    ]
    return Vector("character", objects(shown), table.attributes)


@command(invisible=True)
def print_(scope: Environment, x: Value, dots: Dots) -> Value:
    given = {_print_argument(dot.name, x): to_python(dot.value) for dot in dots}
    shown = _with_printable_items(scope, as_result(x))
    zero, width = None, given.pop("width", None)
    if isinstance(shown, Vector):
        zero = given.pop("zero_print", None)
        given = {name: value for name, value in given.items() if _bears_on(shown, name)}
    if zero is not None and "table" in x.classes and len(x):
        shown = _with_zeros_as(x, zero, given.get("digits"))
        given.setdefault("right", True)
    with nullcontext() if width is None else options(width=width):
        rprint(shown, **given)
    return x


@command("print.table", invisible=True)
def print_as_table(scope: Environment, x: Value, dots: Dots) -> Value:
    is_plain = isinstance(x, Vector) and x.kind != "list" and not x.classes
    print_(scope, x.with_attributes({"class": ("table",)}) if is_plain else x, dots)
    return x


@command(invisible=True)
def show(scope: Environment, object: Value) -> None:
    _print(scope, object)


def _bears_on(x: Vector, argument: str) -> bool:
    """R's methods for plain values pass over arguments that are not theirs, as in `print("a", sep = "")`."""
    if argument in ("row_names", "max_levels"):
        return x.kind == "list" or (argument == "max_levels" and isinstance(x, Factor))
    is_short_for_one = any(name.startswith(argument) for name in Style._fields)
    return (
        is_short_for_one
        or argument == "justify"
        or (argument == "signif_stars" and x.kind == "list" and not isinstance(x, Frame))
    )


def _print_argument(name: str | None, x: Value) -> str:
    """The name in full, where the start of one is given. A data frame's arguments cannot be shortened."""
    spelt = python_name(name or "digits")
    known = () if isinstance(x, Frame) else (*Style._fields, "zero_print", "signif_stars", "width")
    return spelt if spelt in known else next((full for full in known if full.startswith(spelt)), spelt)


@command
def noquote(obj: Vector) -> Vector:
    return obj if "noquote" in obj.classes else obj.with_attributes({"class": ("noquote", *obj.classes)})


@command
def comment(x: Vector) -> Value:
    return x.attributes.get("comment")


@command("comment<-")
def with_comment(x: Vector, value: Vector | None) -> Vector:
    """The one attribute that is never printed."""
    if value is not None and value.kind != "character":
        raise RFormulaError("attempt to set invalid 'comment' attribute")
    return x.with_attributes({"comment": value})


@method("[", "noquote")
def _unquoted_part(scope: Environment, x: Vector, indices: Promises) -> Vector:
    extract = current_session().library.find_function("[")
    assert extract is not None
    return noquote(extract.apply([Supplied.of(None, x.with_attributes({"class": None})), *indices], scope))


@command(invisible=True)
def View(x: Value, title: str = "") -> None:
    current_session().notice("View() shows nothing, since there is no viewer. Use print() or head().")


def _places(given: Supplied | None, default: range) -> list[int]:
    """Column numbers from zero. NULL means none, which is not the default."""
    if given is None:
        return list(default)
    return [] if given.value is None else [int(number) - 1 for number in given.value.data]


@command(invisible=True)
def printCoefmat(
    x: Value,
    digits: int | None = None,
    signif_stars: bool | None = None,
    signif_legend: bool = True,
    *,
    cs_ind: Supplied | None = None,
    tst_ind: Supplied | None = None,
    zap_ind: Supplied | None = None,
    P_values: bool | None = None,
    has_Pvalue: bool | None = None,
    eps_Pvalue: float = float_info.epsilon,
    na_print: str = "NA",
) -> Value:
    table = matrix_if_frame(as_vector(as_data(x), "x"))
    if table.dim is None or len(table.dim) != 2 or not table.holds_numbers:
        raise RFormulaError("'x' must be coefficient matrix/data frame")
    rows, count = table.dim
    titles = table.dimnames(1) or [f"[,{place + 1}]" for place in range(count)]
    if has_Pvalue is None:
        has_Pvalue = count >= 4 and titles[-1].startswith(("Pr(", "p-value", "p value", "P-value", "P value"))
    if P_values and not has_Pvalue:
        raise RFormulaError("'P.values' is TRUE, but 'has.Pvalue' is not")
    statistics = range(count - has_Pvalue - 1, count - has_Pvalue)
    statistic_places = _places(tst_ind, statistics)
    estimates = range(count - has_Pvalue - len(statistic_places))
    lines = coefficient_lines(
        table.dimnames(0) or numbered_rows(rows),
        titles,
        table.array,
        model_digits(digits, 2),
        estimates=_places(cs_ind, estimates),
        statistics=statistic_places,
        zap=_places(zap_ind, range(0)),
        has_p_values=has_Pvalue and P_values is not False,
        na_print=na_print,
        signif_stars=signif_stars,
        signif_legend=signif_legend,
        eps_Pvalue=eps_Pvalue,
    )
    emit("".join(f"{line}\n" for line in lines))
    return x


def _words(value: Value, place: int, nested: bool = False) -> Iterator[str]:
    if isinstance(value, Name):
        yield value.tree.name
    elif not isinstance(value := as_data(value), Vector) or (
        nested and (value.kind == "list" or len(value) != 1)
    ):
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
        words += [""] * (place == 1) if value is None else list(_words(value, place)) or [""]
    if fill is not None and fill.holds_numbers and len(fill) and fill.data[0] > 0:
        width = current_options().width if fill.kind == "logical" else fill.data[0]
        text = _filled(words, separators, width, [] if labels is None else as_texts(labels).tolist())
    else:
        text = "".join(map(str.__add__, words[:-1], cycle(separators))) + "".join(words[-1:])
        text += "\n" * any("\n" in separator for separator in separators)
    emit(text, file, append)


@command(invisible=True)
def writeLines(text: Vector, con: Value = None, sep: str = "\n") -> None:
    if text.kind != "character":
        raise RFormulaError("can only write character objects")
    emit("".join(("NA" if line is None else line) + sep for line in text.data), con)


@command
def readline(prompt: str = "") -> str:
    """A script has nobody to ask, so the answer is empty."""
    if current_session().interactive:
        return input(prompt).strip()
    current_session().write(f"{prompt}\n")
    return ""


@command("flush.console", invisible=True)
def flush_console() -> None:
    print(end="", flush=True)
