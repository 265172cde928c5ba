"""Writing tables by R's rules."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, warn
from rformula.base.names import python_name
from rformula.base.numbers import NA
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Promises
from rformula.evaluation.matching import Supplied
from rformula.scripts.calling import called
from rformula.scripts.connections import emit
from rformula.scripts.registry import Command, command
from rformula.values.coercion import as_texts
from rformula.values.labels import label_texts
from rformula.values.results import as_data
from rformula.values.times import is_time
from rformula.values.vectors import Frame, Value, Vector, is_matrix, logicals, texts


def _as_table(scope: Environment, x: Value) -> Vector:
    x = as_data(x)
    if isinstance(x, Frame) or is_matrix(x):
        return x
    is_plain = isinstance(x, Vector) and x.kind != "list" and "table" not in x.classes
    return called("data.frame", scope, x=x) if is_plain else called("data.frame", scope, x)


def _columns(x: Vector, prefix: str = "") -> Iterator[tuple[str, Vector]]:
    if isinstance(x, Frame):
        for name, column in zip(x.names, x.data):
            spreads = column.parts or isinstance(column, Frame)
            yield from _columns(column, f"{prefix}{name}.") if spreads else [(prefix + name, column)]
    else:
        names = x.dimnames(1) or [f"{'' if prefix else 'V'}{place + 1}" for place in range(x.array.shape[1])]
        for name, cells in zip(names, x.array.T):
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

    own_rows = range(1, table.row_count + 1) if table.row_labels is None else label_texts(table.row_labels)
    rows = _labels(row_names, list(map(str, own_rows)), "row.names")
    header = _labels(col_names, [name for name, _ in columns], "col.names")
    if header is not None and col_names is not None and col_names.missing()[0]:
        if rows is None:
            raise RFormulaError("'col.names = NA' makes no sense when 'row.names = FALSE'")
        header = ["", *header]
    if header is not None and append:
        warn("appending column names to file")
    written = [cells(place, column) for place, (_, column) in enumerate(columns, 1)]
    if rows is not None:
        written.insert(0, list(map(quoted, rows)))
    titles = [] if header is None else [list(map(quoted, header))]
    emit("".join(sep.join(line) + eol for line in chain(titles, zip(*written))), file, append, fileEncoding)


def _register_variant(name: str, sep: str, dec: str) -> None:
    general = Command(name, write_table)

    @command(name, invisible=True)
    def write(scope: Environment, arguments: Promises, row_names: Vector | None = None) -> None:
        has_rows = row_names is None or row_names.kind != "logical" or row_names.data[0] == 1
        fixed = {
            "sep": texts([sep]),
            "dec": texts([dec]),
            "qmethod": texts(["double"]),
            "append": logicals(False),
            "col_names": logicals(NA if has_rows else True),
        }
        kept = [Supplied.of(key, value) for key, value in {**fixed, "row_names": row_names}.items()]
        for argument in arguments:
            if python_name(argument.name or "") in fixed:
                warn(f"attempt to set '{argument.name}' ignored")
            else:
                kept.append(argument)
        general.apply(kept, scope)


_register_variant("write.csv", ",", ".")
_register_variant("write.csv2", ";", ",")
