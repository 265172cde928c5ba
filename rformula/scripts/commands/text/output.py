"""Printing values, each by its class."""

from __future__ import annotations

import io
from contextlib import nullcontext, redirect_stdout
from dataclasses import dataclass
from sys import float_info

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.names import python_name
from rformula.base.options import options
from rformula.base.result import Result, printed_lines
from rformula.evaluation.builtins.operands import matrix_if_frame
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dots, Function, Promises
from rformula.evaluation.matching import Supplied
from rformula.printing.cells import Style
from rformula.printing.coefficients import coefficient_lines, model_digits
from rformula.printing.console import rprint
from rformula.printing.layout import numbered_rows
from rformula.scripts.callers import GlobalScope
from rformula.scripts.calling import called, r_function
from rformula.scripts.closures import Closure, user_method
from rformula.scripts.commands.data.attributes import attributes_of
from rformula.scripts.commands.language.environments import address_of
from rformula.scripts.commands.language.quoting import function_lines
from rformula.scripts.commands.text.formatting import with_own_formats
from rformula.scripts.connections import emit, split_lines
from rformula.scripts.registry import METHODS, command, method
from rformula.scripts.session import current_session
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


def _printable_item(scope: Environment, item: Value) -> Value:
    classes = item.r_class if isinstance(item, Result) else getattr(item, "classes", ())
    has_method = any(kind in METHODS["print"] for kind in classes) or user_method("print", classes, scope)
    if item is None or (isinstance(item, Vector | Result) and not has_method):
        return _with_printable_items(scope, as_result(item))
    with redirect_stdout(io.StringIO()) as printed:
        called("print", scope, item)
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


@command(invisible=True)
def print_(scope: Environment, x: Value, dots: Dots) -> Value:
    given = {_print_argument(dot.name, x): to_python(dot.value) for dot in dots}
    shown = _with_printable_items(scope, as_result(x))
    width = given.pop("width", None)
    if isinstance(shown, Vector):
        given = {name: value for name, value in given.items() if _bears_on(shown, name)}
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
    called("print", scope, object)


def _bears_on(x: Vector, argument: str) -> bool:
    """R's methods for plain values pass over arguments that are not theirs, as in `print("a", sep = "")`."""
    if argument in ("row_names", "max_levels"):
        return x.kind == "list" or (argument == "max_levels" and isinstance(x, Factor))
    if argument == "zero_print":
        return "table" in x.classes
    if argument == "signif_stars":
        return x.kind == "list" and not isinstance(x, Frame)
    return argument == "justify" or any(name.startswith(argument) for name in Style._fields)


def _print_argument(name: str | None, x: Value) -> str:
    """The name in full, where the start of one is given. A data frame's arguments cannot be shortened."""
    spelt = python_name(name or "digits")
    known = () if isinstance(x, Frame) else (*Style._fields, "signif_stars", "width")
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
    plain = Supplied.of(None, x.with_attributes({"class": None}))
    return noquote(r_function("[").apply([plain, *indices], scope))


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


@method("print", Function, Environment)
def _print_object(scope: Environment, x: Value) -> Value:
    session = current_session()
    if isinstance(x, Closure):
        is_global = x.scope is session.workspace or isinstance(x.scope, GlobalScope)
        lines = [*function_lines(x), *([] if is_global else [address_of(x.scope)])]
    elif isinstance(x, Environment):
        lines = [address_of(x)]
    else:
        name = getattr(x, "name", "this function")
        raise Unsupported(f"cannot print the code of '{name}'", hint="It is not written in R here.")
    session.write("".join(f"{line}\n" for line in lines))
    for name, value in attributes_of(x).items():
        session.write(f'attr(,"{name}")\n')
        called("print", scope, value)
    return session.hide(x)
