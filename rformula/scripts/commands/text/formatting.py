"""Numbers and other values as text."""

from __future__ import annotations

from collections.abc import Sequence
from sys import float_info
from typing import Any

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, Unsupported, unused_argument, warn
from rformula.base.names import python_name
from rformula.base.options import current_options
from rformula.base.result import Result
from rformula.base.rounding import zapped
from rformula.design.formulas import Language
from rformula.evaluation.builtins import dates
from rformula.evaluation.builtins.kinds import unclass
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import BUILTINS, Dots, Function, Promises
from rformula.evaluation.matching import Supplied
from rformula.models.descriptions import ColumnSummary
from rformula.printing.cells import with_texts
from rformula.printing.coefficients import model_digits
from rformula.printing.descriptions import summary_texts
from rformula.printing.formatting import Format, Marks, formatted, with_marks
from rformula.printing.layout import format_pvalues, padded
from rformula.printing.templates import Field, filled_template, number_text, significant_text, template_pieces
from rformula.scripts.calling import called
from rformula.scripts.closures import user_method
from rformula.scripts.dispatch import own_classes
from rformula.scripts.registry import COMMANDS, Command, command, method
from rformula.syntax.deparser import deparse_lines
from rformula.syntax.tree import Call, Node
from rformula.values.clocks import as_fields
from rformula.values.coercion import as_words, type_name
from rformula.values.from_python import as_vector
from rformula.values.results import as_result
from rformula.values.times import is_time
from rformula.values.to_python import to_python
from rformula.values.vectors import Factor, Frame, Value, Vector, objects, texts

_WIDTH_RULES = ("common", "individual", "none")
_USUAL_DIGITS = 4  # of `formatC`
_ALWAYS_SCIENTIFIC, _NEVER_SCIENTIFIC = -100, 310  # as values of option `scipen`


def _marks(dots: Dots) -> Marks:
    given: dict[str, Any] = {}
    for name, value, _ in dots:
        matches = [field for field in Marks._fields if name and field.startswith(python_name(name))]
        if not matches:
            raise unused_argument(name or "without a name")
        if value is not None:
            setting = to_python(value)
            given[matches[0]] = int(setting) if matches[0].endswith("interval") else setting
    return Marks(**given)


def _penalty(scientific: Vector | None) -> int | None:
    if scientific is None or scientific.missing().all():
        return None
    if not scientific.holds_numbers or len(scientific) != 1:
        raise RFormulaError("invalid 'scientific' argument")
    if scientific.kind == "logical":
        return _ALWAYS_SCIENTIFIC if scientific.data[0] else _NEVER_SCIENTIFIC
    return int(scientific.data[0])


def with_own_formats(scope: Environment, frame: Frame) -> Frame:
    """Each column whose class the script has written a `format` method for, as that method's text."""
    methods = [user_method("format", column.classes, scope) for column in frame.data]
    if not any(methods):
        return frame
    columns = (own(scope, column) if own else column for own, column in zip(methods, frame.data))
    return frame.like(frame.names, columns)


@command("format")
def format_(scope: Environment, x: Value, rest: Promises) -> Value:
    x = with_own_formats(scope, x) if isinstance(x, Frame) else x
    if x is None or ("difftime" in getattr(x, "classes", ()) and not len(x)):
        return texts(["NULL"] * (x is None))  # whatever the other arguments are
    supplied = [Supplied.of(None, x), *rest]
    return (_FORMAT_TIMES if isinstance(x, Vector) and is_time(x) else _FORMAT).apply(supplied, scope)


@command("format.Date", "format.POSIXct", "format.POSIXlt")
def format_dates(
    x: Vector, format: str = "", tz: str = "", usetz: bool = False, digits: int = 0, *, dots: Dots
) -> Vector:
    """The arguments for numbers have no bearing on dates, and reach them from a data frame's."""
    _marks([dot for dot in dots if python_name(dot.name or "") not in (*Format._fields, "scientific")])
    return with_texts(x, dates.format_(x, format, tz, usetz, digits).data.tolist())


@method("format", "summaryDefault")
def format_summary(x: Vector, digits: int | None = None) -> Vector:
    if isinstance(summary := as_result(x), ColumnSummary):
        return summary_texts(summary, digits)
    return formatted(x, Format(digits=model_digits(digits)))


@command("format.default", "format.factor", "format.data.frame")
def format_default(
    x: Value,
    trim: bool = False,
    digits: int | None = None,
    nsmall: int = 0,
    justify: str | None = None,
    width: int | None = None,
    na_encode: bool = True,
    scientific: Vector | None = None,
    *,
    marks: Dots,
) -> Vector:
    if x is None:
        return texts(["NULL"])
    if isinstance(tree := getattr(x, "tree", x), Node):
        return texts(deparse_lines(tree))
    if not isinstance(x, Vector):
        kind = x.r_class[0] if isinstance(x, Result) and x.r_class else type_name(x)
        raise Unsupported(f"format() of an object of class '{kind}' is not supported")
    for name, value, highest in (("digits", digits or 0, 22), ("nsmall", nsmall, 20)):
        if not 0 <= value <= highest:
            raise RFormulaError(f"invalid '{name}' argument")
    justify = justify or ("none" if isinstance(x, Frame) else "left")
    justify = choose(justify, ("left", "right", "centre", "none"), "justify")
    form = Format(trim, digits, nsmall, justify, width or 0, na_encode, _penalty(scientific), _marks(marks))
    return formatted(x, form)


_FORMAT, _FORMAT_TIMES = Command("format.default", format_default), Command("format.Date", format_dates)


@command
def prettyNum(
    x: Vector,
    big_mark: str = "",
    *,
    preserve_width: str | None = None,
    digits: int | None = None,
    nsmall: int = 0,
    scientific: Vector | None = None,
    marks: Dots,
) -> Vector:
    if x.kind == "character":
        if _marks(marks).decimal_mark != ".":
            raise Unsupported("prettyNum() of text does not support 'decimal.mark'", hint="Pass numbers.")
        cells = as_words(x)
    else:
        form = Format(digits=digits, nsmall=nsmall, scipen=_penalty(scientific))
        cells = [formatted(x.take(np.array([place])), form).data[0] for place in range(len(x))]
    usual = "common" if x.kind == "character" else "none"
    rule = choose(preserve_width or usual, _WIDTH_RULES, "preserve.width")
    return with_texts(x, with_marks(cells, _marks(marks)._replace(big_mark=big_mark), rule))


@command
def formatC(
    x: Vector,
    width: int | None = 0,
    digits: int | None = None,
    format: str | None = None,
    flag: str = "",
    mode: str | None = None,
    *,
    preserve_width: str = "individual",
    marks: Dots,
) -> Vector:
    if not len(x):
        return texts([])
    if as_fields(x).kind == "list":
        raise RFormulaError("default method not implemented for type 'list'")
    x = unclass(x) if isinstance(x, Factor) else x
    kind = mode or x.kind
    letter = format or {"character": "s", "double": "g"}.get(kind, "d")
    if letter not in ("d", "o", "x", "X", "f", "e", "E", "g", "G", "fg", "s"):
        raise RFormulaError('\'format\' must be one of ("f", "e", "E", "g", "G", "fg", "s")')
    if set(flag) - set("0+- #"):
        raise RFormulaError("'flag' should contain only characters [0+- #]")
    digits = None if digits is not None and digits < 0 else digits
    width = width or (0 if digits is None or not x.holds_numbers else digits + 1)
    precision: int | None = _USUAL_DIGITS if digits is None else digits
    if letter in ("d", "o", "x", "X"):
        precision = None
    field = Field("", 0, flag + "-" * (width < 0), abs(width), precision, letter)
    if x.kind == "logical" and letter != "s" and format != "d":
        raise RFormulaError("unsupported type")
    if not x.holds_numbers or letter == "s":
        return with_texts(x, padded(as_words(x), "-" not in field.flags, field.width))
    write = significant_text if letter == "fg" else number_text
    cells = objects(write(value, field) for value in x.data.tolist())
    odd = ~np.isfinite(x.data)
    cells[odd] = padded(cells[odd].tolist(), "-" not in field.flags)
    rule = choose(preserve_width, _WIDTH_RULES, "preserve.width")
    written = with_texts(x, with_marks(cells.tolist(), _marks(marks), rule))
    return written.with_attributes({name: x.attributes.get(name) for name in ("levels", "tzone")})


def _sprintf_argument(value: Value, number: int) -> Vector:
    if isinstance(value, Language | Function):
        raise RFormulaError(f"invalid type of argument[{number}]: '{type_name(value)}'")
    return texts([]) if value is None else as_vector(as_fields(value), "...")


@command("sprintf", "gettextf")
def sprintf(fmt: Vector, values: Dots) -> Vector:
    if fmt.kind != "character":
        raise RFormulaError("'fmt' is not a character vector")
    arguments = [_sprintf_argument(dot.value, number) for number, dot in enumerate(values, 1)]
    lengths = [len(fmt), *map(len, arguments)]
    if not min(lengths):
        return texts([])
    count = max(lengths)
    if any(count % length for length in lengths):
        raise RFormulaError("arguments cannot be recycled to the same length")
    written, used = objects([None] * count), set()
    for place, template in enumerate(as_words(fmt)):
        written[place :: len(fmt)] = filled_template(template, arguments, range(place, count, len(fmt)))
        for piece in template_pieces(template):
            if isinstance(piece, Field):
                used |= {piece.argument, *(star for _, star in piece.stars)}
    if unused := len(arguments) - len(used):
        warn(f"{'one argument' if unused == 1 else 'arguments'} not used by format '{fmt.data[0]}'")
    return Vector("character", written, fmt.attributes if count == len(fmt) else None)


@command("format.pval")
def format_pval(
    pv: Vector,
    digits: int | None = None,
    eps: float = float_info.epsilon,
    na_form: str = "NA",
    *,
    nsmall: int = 0,
    scientific: Vector | None = None,
) -> Vector:
    cells = format_pvalues(pv.data, digits, eps, nsmall, _penalty(scientific))
    return texts(na_form if absent else cell for cell, absent in zip(cells, pv.missing()))


@command
def zapsmall(x: Vector, digits: int | None = None) -> Vector:
    if not x.holds_numbers:
        raise RFormulaError("invalid 'x'")
    values = zapped(x.data.tolist(), current_options().digits if digits is None else digits)
    return Vector(x.kind, np.array(values, float), x.attributes)


def _as_pasted(argument: Supplied, scope: Environment) -> Supplied:
    classes = own_classes(argument.value)
    if classes and ("condition" in classes or user_method("as.character", classes, scope)):
        return Supplied.of(argument.name, called("as.character", scope, argument.value))
    return argument


class _Paste(Command):
    """The built-in, which knows no methods, gets text from those of `as.character`."""

    def apply(
        self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None, *more: Any
    ) -> Value:
        return super().apply([_as_pasted(argument, scope) for argument in supplied], scope, call, *more)


for _name in ("paste", "paste0"):
    COMMANDS[_name] = _Paste(_name, BUILTINS[_name].body)
