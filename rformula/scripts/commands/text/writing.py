"""Writing tables and code as text."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from rformula.base.errors import RFormulaError, choose, warn
from rformula.base.result import python_name
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import Dot, Promises
from rformula.evaluation.matching import Supplied
from rformula.scripts.commands.language.quoting import deparse
from rformula.scripts.commands.text.output import cat
from rformula.scripts.connections import emit, reader
from rformula.scripts.registry import Command, command
from rformula.scripts.session import current_session
from rformula.syntax.parser import parse_program
from rformula.values.coercion import as_texts
from rformula.values.from_python import as_r
from rformula.values.labels import label_texts
from rformula.values.results import as_data
from rformula.values.times import is_time
from rformula.values.vectors import Frame, Value, Vector, texts


def _as_table(scope: Environment, x: Value) -> Vector:
    x = as_data(x)
    if isinstance(x, Frame) or (isinstance(x, Vector) and len(x.dim or ()) == 2):
        return x
    make_frame = current_session().library.find_function("data.frame")
    assert make_frame is not None
    is_plain = isinstance(x, Vector) and x.kind != "list" and "table" not in x.classes
    return make_frame(scope, x=x) if is_plain else make_frame(scope, x)


def _columns(x: Vector, prefix: str = "") -> Iterator[tuple[str, Vector]]:
    if isinstance(x, Frame):
        for name, column in zip(x.names, x.data):
            is_wide = len(column.dim or ()) == 2 and column.dim[1] > 1
            yield from _columns(column, f"{name}.") if is_wide else [(name, column)]
    else:
        for place, cells in enumerate(x.array.T):
            name = names[place] if (names := x.dimnames(1)) else f"{'' if prefix else 'V'}{place + 1}"
            yield prefix + name, Vector(x.kind, np.ascontiguousarray(cells))


def _labels(given: Vector | None, own: list[str], what: str) -> list[str] | None:
    if given is None or given.kind == "logical":
        return own if given is None or given.data[0] != 0 else None
    if len(given) != len(own):
        raise RFormulaError(f"invalid '{what}' specification")
    return as_texts(given).tolist()


@command("write.table", invisible=True)
def write_table(
    scope: Environment,
    x: Value,
    file: Value = None,
    append: bool = False,
    quote: Vector | None = None,
    sep: str = " ",
    eol: str = "\n",
    na: str = "NA",
    dec: str = ".",
    row_names: Vector | None = None,
    col_names: Vector | None = None,
    qmethod: str = "escape",
    fileEncoding: str = "",
) -> None:
    table = _as_table(scope, x)
    columns = list(_columns(table))
    quotes_all = quote is None or (quote.kind == "logical" and quote.data[0] == 1)
    chosen = quote.data.tolist() if quote is not None and quote.kind != "logical" else []
    inner = '\\"' if choose(qmethod, ("escape", "double"), "qmethod") == "escape" else '""'

    def quoted(text: str, wanted: bool = quotes_all or bool(chosen)) -> str:
        return '"' + text.replace('"', inner) + '"' if wanted else text

    def cells(place: int, column: Vector) -> list[str]:
        words = zip(as_texts(column).tolist(), column.missing().tolist())
        if column.holds_numbers:
            mark = "." if is_time(column) else dec
            return [na if absent else word.replace(".", mark) for word, absent in words]
        return [na if absent else quoted(word, quotes_all or place in chosen) for word, absent in words]

    own_rows = (
        table.row_labels if table.row_labels is not None else [str(i + 1) for i in range(table.row_count)]
    )
    rows = _labels(row_names, list(label_texts(own_rows)), "row.names")
    header = _labels(col_names, [name for name, _ in columns], "col.names")
    if header is not None and col_names is not None and col_names.missing()[0]:
        if rows is None:
            raise RFormulaError("'col.names = NA' makes no sense when 'row.names = FALSE'")
        header = ["", *header]
    if header is not None and append:
        warn("appending column names to file")
    written = [cells(place, column) for place, (_, column) in enumerate(columns, 1)]
    lines = list(map(sep.join, zip(*([] if rows is None else [map(quoted, rows)]), *written)))
    lines[:0] = [] if header is None else [sep.join(map(quoted, header))]
    emit("".join(line + eol for line in lines), file, append, fileEncoding)


def _register_variant(name: str, sep: str, dec: str) -> None:
    general = Command(name, write_table)

    @command(name, invisible=True)
    def write(scope: Environment, arguments: Promises, row_names: Vector | None = None) -> None:
        has_rows = row_names is None or row_names.kind != "logical" or row_names.data[0] == 1
        settings = {"sep": sep, "dec": dec, "qmethod": "double", "append": False, "col_names": None}
        fixed = {key: as_r(value) for key, value in settings.items()}
        fixed["col_names"] = Vector("logical", np.array([np.nan if has_rows else 1.0]))
        kept = [Supplied.of(key, value) for key, value in {**fixed, "row_names": row_names}.items()]
        for argument in arguments:
            if python_name(argument.name or "") in fixed:
                warn(f"attempt to set '{argument.name}' ignored")
            else:
                kept.append(argument)
        general.apply(kept, scope)


_register_variant("write.csv", ",", ".")
_register_variant("write.csv2", ";", ",")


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
