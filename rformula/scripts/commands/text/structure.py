"""R's `str`: the structure of a value, in a line for each part."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import Unsupported
from rformula.base.notation import format_number
from rformula.base.options import current_options, options
from rformula.base.rounding import round_significant
from rformula.design.formulas import Language
from rformula.evaluation.environments import Environment
from rformula.models.likelihood import LogLik
from rformula.printing.cells import column_texts, counted, time_cells
from rformula.printing.coefficients import model_digits
from rformula.printing.formatting import Format, Marks, formatted
from rformula.printing.layout import display_width, padded
from rformula.scripts.closures import Closure
from rformula.scripts.code import Expression, Name
from rformula.scripts.commands.data.attributes import attributes_of
from rformula.scripts.commands.language.classes import class_of
from rformula.scripts.commands.language.environments import address_of
from rformula.scripts.commands.language.quoting import function_lines
from rformula.scripts.connections import split_lines
from rformula.scripts.records import show
from rformula.scripts.registry import command
from rformula.syntax.deparser import deparse
from rformula.syntax.names import quoted
from rformula.syntax.tree import Symbol
from rformula.values.clocks import zone_names
from rformula.values.coercion import as_words
from rformula.values.labels import NA_NAME
from rformula.values.results import as_data, as_result
from rformula.values.times import is_time, zone_of
from rformula.values.vectors import Factor, Frame, Value, Vector, logicals, r_list, texts

_TYPES = {"logical": "logi", "integer": "int", "double": "num", "character": "chr"}
_USUAL_COUNT = 4
_ROOM_FOR_LEVELS = 13
_ROOM_BESIDE_TIMES = 31
_WIDTH_OF_TIME = 19  # which R allows for a date too
_CUT = "| __truncated__"


class _View(NamedTuple):
    """The arguments of `str`, as they hold at one depth."""

    max_level: float
    vec_len: float | None  # as given
    digits: int
    nchar_max: int
    give_attr: bool
    give_head: bool
    give_length: bool
    list_len: int
    comp_str: str
    indent: str
    level: int = 0

    def count(self, factor: float) -> int:
        """How many elements to show, of a kind that is shown `factor` times as fully as text."""
        return round(factor * (_USUAL_COUNT if self.vec_len is None else self.vec_len))

    def inner(self, **changes: Any) -> _View:
        return self._replace(indent=f"{self.indent} ..", level=self.level + 1, **changes)


def _structure(x: Value, view: _View) -> str:
    if x is None:
        return " NULL\n"
    if isinstance(likelihood := as_result(x), LogLik):
        number = format_number(float(likelihood), view.digits if view.level else model_digits(None))
        return f"Class 'logLik' : {number} (df={format_number(likelihood.df)})\n"
    if isinstance(x, Language):
        return _code(x, view)
    if isinstance(x, Closure):
        header = function_lines(replace(x, definition=replace(x.definition, body=Symbol("x"))))[:-1]
        return " ".join(line.strip() for line in header) + "  \n"
    if isinstance(x, Environment):
        return f"{address_of(x)} \n"
    if not isinstance(x := as_data(x), Vector):
        raise Unsupported(f"str() of an object of class '{class_of(x)[0]}' is not supported")
    shown: tuple[str, ...]
    if x.kind == "list":
        text, shown = _list(x, view), ("names", "class", "row.names") if isinstance(x, Frame) else ("names",)
    elif isinstance(x, Factor):
        text, shown = _factor(x, view), ("levels", "class")
    elif is_time(x):
        return _times(x, view)
    elif "ts" in x.classes:
        text, shown = _series(x, view), ("tsp", "dim", "class")
    else:
        text, shown = _atomic(x, view), ("dim", "class")
    return text + _attributes(x, shown, view)


def _attributes(x: Value, shown: tuple[str, ...], view: _View) -> str:
    others = {name: value for name, value in attributes_of(x).items() if name not in shown and view.give_attr}
    inner = view.inner(give_length=view.give_head)
    return "".join(
        f'{view.indent}- attr(*, "{name}")={_structure(value, inner)}' for name, value in others.items()
    )


def _code(x: Language, view: _View) -> str:
    text = deparse(x.tree)
    if isinstance(x, Name):
        return f" symbol {x.tree.name}\n"
    if isinstance(x, Expression):
        return f"  {text}\n"
    if "formula" not in x.r_class:
        return f" language {_shortened(text, view)}\n"
    classes = ", ".join(f"'{kind}'" for kind in x.r_class)
    title = f"Class{'es' * (len(x.r_class) > 1)} {classes}  language {_shortened(text, view)}\n"
    return title + _attributes(x, ("class",), view._replace(indent=f"{view.indent} .."))


def _shortened(text: str, view: _View, end: str = "") -> str:
    if display_width(text) <= view.nchar_max:
        return text
    return text[: view.nchar_max - len(_CUT + end)] + end + _CUT


def _list(x: Vector, view: _View) -> str:
    if isinstance(x, Frame):
        others = [f"‘{kind}’" for kind in x.classes if kind != "data.frame"]
        start = f"Classes {', '.join(others)} and " if others else ""
        variables = counted(len(x), "variable") + ":" * bool(len(x))
        title = f"{start}'data.frame':\t{x.row_count} obs. of  {variables}\n"
    elif not len(x):
        return " list()\n" if x.names is None else " Named list()\n"
    else:
        title = f"List of {len(x)}\n"
    return title + "".join(_items(x, view) if view.level < view.max_level else ())


def _items(x: Vector, view: _View) -> Iterator[str]:
    inner = view.inner(give_length=False) if isinstance(x, Frame) and not view.level else view.inner()
    own = x.dimnames(0) if len(x.dim or ()) == 1 else x.names
    names = padded(["NA" if name == NA_NAME else name for name in own or [""] * len(x)], right=False)
    for name, item in zip(names[: view.list_len], x.data):
        yield f"{view.indent}{view.comp_str}{name}:{_structure(item, inner)}"
    if len(x) > view.list_len:
        yield f"{view.indent} [list output truncated]\n"


def _line(head: str, cells: list[str], total: int, view: _View) -> str:
    return f"{f'{head} ' * view.give_head}{' '.join(cells)}{' ...' * (total > len(cells))}\n"


def _first(x: Vector, count: int) -> Vector:
    return Vector(x.kind, x.data[:count])


def _factor(x: Factor, view: _View) -> str:
    levels = ["NA" if level is None else _shortened(quoted(level), view, '"') for level in x.level_texts]
    ends = accumulate(display_width(level) + 1 for level in levels)
    count = next((place for place, end in enumerate(ends, 1) if end > _ROOM_FOR_LEVELS), len(levels))
    listed = ("<" if x.ordered else ",").join(levels[:count] + [".."] * (count < len(levels)))
    head = f" {'Ord.factor' if x.ordered else 'Factor'} w/ {len(levels)} level{'s' * (len(levels) != 1)}"
    codes = formatted(_first(x, view.count(2.5)), Format(trim=True)).data.tolist()
    return _line(f"{head}{' ' * bool(levels)}{listed}:", codes, len(x), view)


def _times(x: Vector, view: _View) -> str:
    length = f"[1:{len(x)}]" * view.give_length
    if not len(x) and "POSIXlt" in x.classes:  # which R holds as a list
        attributes = {"class": x.classes, "tzone": texts(zone_names(zone_of(x))), "balanced": logicals(True)}
        return " list()\n" + _attributes(r_list([]).with_attributes(attributes), (), view)
    if not len(x):
        named = "" if x.names is None else " Named"
        return f" '{x.classes[0]}'{named} num{_extent(x, view)} \n{_attributes(x, ('class',), view)}"
    words = Vector("character", np.array(time_cells(x.take(np.arange(min(len(x), 1000)))), object))
    room = max(current_options().width - _ROOM_BESIDE_TIMES - len(view.indent), 0) // _WIDTH_OF_TIME
    bare = view._replace(give_head=False, vec_len=min(view.count(1), room) if view.level else _USUAL_COUNT)
    cells = _texts(words, bare if view.level else view, " Named chr " if x.names else " chr ")
    text = f" {x.classes[0]}{length}, format: " + _line("", cells, len(x), bare)
    if x.names is None or not view.give_attr:
        return text
    return f'{text}{view.indent}- attr(*, "names")={_atomic(attributes_of(x)["names"], bare)}'


def _texts(x: Vector, view: _View, head: str) -> list[str]:
    room = current_options().width
    fills_line = view.vec_len is None and not view.level
    count = room if fills_line else view.count(1)
    cells = ["NA" if text is None else quoted(text) for text in x.data[:count]]
    if fills_line:
        ends = accumulate(1 + display_width(quoted(text or "")) for text in x.data[:room])
        cells = cells[: max(1, sum(end < room - 4 - len(head) for end in ends))]
    return [_shortened(cell, view, '"') for cell in cells]


def _numbers(x: Vector, view: _View) -> list[str]:
    """Twice as many are shown where they are short."""
    if x.kind == "logical":
        return formatted(_first(x, view.count(3) // 2), Format(trim=True)).data.tolist()
    if "difftime" in x.classes:
        return as_words(_first(x, view.count(1)))
    sizes = np.abs(x.data[: view.count(2.5)])
    sizes = sizes[sizes > 0]
    is_short = x.kind == "integer" or (
        ((sizes > 1e-10) & (sizes < 1e10)).all()
        and (np.abs(sizes - round_significant(sizes, view.digits)) <= 9e-16 * sizes).all()
    )
    shown = _first(x, view.count(2.5 if is_short else 1.25))
    if "AsIs" in x.classes:
        cells = column_texts(shown.with_attributes({"class": ("AsIs",)}))
        return padded([cell or "NA" for cell in cells], right=True)
    form = Format(trim=True, digits=view.digits, marks=Marks(drop0trailing=True))
    return formatted(shown, form).data.tolist()


def _extent(x: Vector, view: _View) -> str:
    if x.dim:
        sides = ", ".join({0: "0 ", 1: "1"}.get(side, f"1:{side}") for side in x.dim)
        return f"{' ' * bool(len(x))}[{sides}{'(1d)' * (len(x.dim) == 1)}]"
    if len(x) < 2:
        return "(0)" if not len(x) and view.give_length else ""
    return f" [1:{len(x)}]" if view.give_length else " "


def _atomic(x: Vector, view: _View) -> str:
    own_class = f" '{x.classes[0]}'" if x.classes else ""
    head = f"{own_class}{' Named' * (x.names is not None)} {_TYPES[x.kind]}{_extent(x, view)}"
    return _line(head, _texts(x, view, head) if x.kind == "character" else _numbers(x, view), len(x), view)


def _series(x: Vector, view: _View) -> str:
    start, end = (format_number(time, view.digits) for time in x.attributes["tsp"].data[:2])
    return _line(f" Time-Series{_extent(x, view)} from {start} to {end}:", _numbers(x, view), len(x), view)


@command("str", invisible=True)
def str_(
    object: Value,
    max_level: Vector | None = None,
    vec_len: float | None = None,
    digits_d: int = 3,
    nchar_max: int = 128,
    give_attr: bool = True,
    *,
    give_head: bool = True,
    give_length: bool | None = None,
    indent_str: str = " ",
    comp_str: str = "$ ",
    no_list: bool = False,
    list_len: int = 99,
    width: int | None = None,
    strict_width: str = "no",
) -> None:
    deepest = np.inf if max_level is None or max_level.missing()[0] else max_level.data[0]
    give_length = give_head if give_length is None else give_length
    view = _View(
        deepest,
        vec_len,
        digits_d,
        nchar_max,
        give_attr,
        give_head,
        give_length,
        list_len,
        comp_str,
        indent_str,
    )
    width = width or current_options().width
    with options(width=width):
        lines = split_lines(_structure(object, view))
    if no_list and lines[0].startswith("List of"):
        del lines[0]
    if (rule := choose(strict_width, ("no", "cut", "wrap"), "strict.width")) == "wrap":
        raise Unsupported('strict.width = "wrap" is not supported')
    if rule == "cut":
        lines = [line if len(line) <= width else _cut(line, width) for line in lines]
    show(*lines)


def _cut(line: str, width: int) -> str:
    kept = line[: width - 2]
    return (kept[:-1] + '"' if kept.count('"') % 2 else kept) + ".."
