"""Reading tables by R's rules."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice, starmap

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, Unsupported, missing_argument, warn, warnings_to
from rformula.evaluation.builtins.dates import as_Date, as_stamps
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Promises
from rformula.evaluation.matching import Supplied
from rformula.scripts.commands.text.large_tables import Column, has_no_short_line, pandas_columns
from rformula.scripts.commands.text.strings import unique_names
from rformula.scripts.connections import data_text, reader, text_connection
from rformula.scripts.fields import Dialect, converted, records
from rformula.scripts.registry import Command, command
from rformula.scripts.session import ScriptText
from rformula.values.coercion import as_factor, as_texts, as_words
from rformula.values.from_python import as_r
from rformula.values.vectors import Frame, Kind, Value, Vector, r_list, texts

_LARGE = 20_000  # characters: from here on, pandas' reader repays its start
_LINES_THAT_COUNT = 5  # R takes the number of columns from these
_KINDS: dict[str, Kind] = {
    "logical": "logical",
    "integer": "integer",
    "numeric": "double",
    "double": "double",
    **dict.fromkeys(("character", "factor", "Date", "POSIXct", "NULL"), "character"),
}


def missing_words(na_strings: Vector | None) -> list[str]:
    return ["NA"] if na_strings is None else as_words(na_strings)


def _split_columns(
    text: str, dialect: Dialect, count: int, fill: bool, flush: bool, limit: int | None
) -> list[Column]:
    """A line with too many fields runs on into the next row."""
    rows: list[list[str]] = []
    for line, (fields, _) in enumerate(records(text, dialect), 1):
        if limit is not None and len(rows) >= limit:
            break
        if flush:
            del fields[count:]
        elif len(fields) > 1 and not fields[-1] and (len(fields) - 1) % count == 0:
            fields.pop()  # a separator may end a row
        if len(fields) % count and not fill:
            raise RFormulaError(f"line {line} did not have {count} elements")
        fields += [""] * (-len(fields) % count)
        rows += [fields[start : start + count] for start in range(0, len(fields), count)]
    return list(zip(*rows[:limit])) or [()] * count


def _column_classes(given: Vector | None, names: Sequence[str]) -> list[str | None]:
    if given is None or not len(given):
        return [None] * len(names)
    classes = as_texts(given).tolist()
    if unknown := set(classes) - {*_KINDS, None}:
        raise Unsupported(f'colClasses = "{unknown.pop()}" is not supported')
    if given.names is None:
        return [classes[place % len(classes)] for place in range(len(names))]
    if not set(given.names) <= set(names):
        warn("not all columns named in 'colClasses' exist")
    return list(map(dict(zip(given.names, classes)).get, names))


def _kept_as_text(as_is: Vector, names: Sequence[str]) -> list[bool]:
    if as_is.kind == "logical":
        return np.resize(as_is.data == 1, len(names)).tolist()
    chosen = as_is.data.tolist()
    return [name in chosen or place in chosen for place, name in enumerate(names, 1)]


def _typed(cells: Column, wanted: str | None, as_is: bool, na_strings: list[str], dec: str) -> Vector:
    kind = None if wanted is None else _KINDS[wanted]
    column = cells if isinstance(cells, Vector) else converted(cells, na_strings, dec, kind)
    if wanted == "factor" or (wanted is None and column.kind == "character" and not as_is):
        return as_factor(column)
    if wanted == "Date":
        return as_Date(column)
    return as_stamps(column) if wanted == "POSIXct" else column


def _with_row_names(names: list[str], columns: list[Vector], row_names: Vector | None) -> Frame:
    if row_names is None:
        return Frame(names, columns)
    if len(row_names) == 1:
        wanted = row_names.data[0]
        place = next((i for i, name in enumerate(names) if wanted in (name, i + 1)), None)
        if place is None:
            raise RFormulaError("invalid 'row.names' specification")
        del names[place]
        row_names = columns.pop(place)
    if columns and len(row_names) != len(columns[0]):
        raise RFormulaError("invalid 'row.names' length")
    if row_names.missing().any():
        raise RFormulaError("missing values in 'row.names' are not allowed")
    is_whole = row_names.kind == "integer" and row_names.holds_numbers
    index = pd.Index(row_names.data.astype(np.int64) - 1 if is_whole else as_texts(row_names))
    if not index.is_unique:
        raise RFormulaError("duplicate 'row.names' are not allowed")
    return Frame(names, columns, index)


def _refuse_open_quotation(message: str) -> None:
    """R loses some of the first lines of such a file, and reads others twice."""
    raise Unsupported(message, hint='A quotation mark near the top is never closed. Try quote = "".')


def _heading(
    text: str, dialect: Dialect, header: bool | None, col_names: Vector | None, nrows: int
) -> tuple[list[str], bool, int]:
    """The names of the columns, whether row names come before them, and where the data start."""
    wanted = min(nrows + bool(header), _LINES_THAT_COUNT) if nrows > 0 else _LINES_THAT_COUNT
    with warnings_to(_refuse_open_quotation):
        first = list(islice(records(text, dialect), wanted))
    if not first and col_names is None:
        raise RFormulaError("no lines available in input")
    count = max((len(fields) for fields, _ in first), default=0)
    titles, start = next(records(text, dialect._replace(strip_white=True)), ([], 0))
    is_short = count - len(titles) == 1
    header = is_short if header is None else header
    names = titles if header else [f"V{place + 1}" for place in range(count)]
    if col_names is not None:
        if header and len(col_names) != len(titles):
            warn("header and 'col.names' are of different lengths")
        names = as_texts(col_names).tolist()
    has_labels = header and is_short
    if len(names) + has_labels < count:
        raise RFormulaError("more columns than column names")
    return names, has_labels, start if header else 0


@command("read.table")
def read_table(
    file: Value = None,
    header: bool | None = None,
    sep: str = "",
    quote: str | None = "\"'",
    dec: str = ".",
    row_names: Supplied | None = None,
    col_names: Vector | None = None,
    as_is: Vector | None = None,
    na_strings: Vector | None = None,
    colClasses: Vector | None = None,
    nrows: int = -1,
    skip: int = 0,
    check_names: bool = True,
    fill: bool | None = None,
    strip_white: bool = False,
    blank_lines_skip: bool = True,
    comment_char: str = "#",
    allowEscapes: bool = False,
    flush: bool = False,
    stringsAsFactors: bool = False,
    fileEncoding: str = "",
    encoding: str = "",
    text: Vector | None = None,
) -> Frame:
    if file is None and text is None:
        raise missing_argument("file")
    if allowEscapes:
        raise Unsupported("allowEscapes = TRUE is not supported")
    source = reader(file if text is None else text_connection(text), fileEncoding or encoding)
    list(islice(source, skip))
    is_counted = nrows > 0 and isinstance(source, ScriptText)  # the script goes on after so many lines
    content = data_text(source, nrows + bool(header) if is_counted else None)
    dialect = Dialect(sep, quote or "", comment_char, strip_white, blank_lines_skip)
    names, has_labels, start = _heading(content, dialect, header, col_names, nrows)
    if check_names and re.search(r"[\udc80-\udcff]", "".join(names)):
        hint = 'Give the encoding, such as fileEncoding = "latin1".'
        raise RFormulaError("invalid multibyte string", hint=hint)
    names = unique_names(names) if check_names else names
    names = ["row.names"] * has_labels + names
    classes = _column_classes(colClasses, names)
    classes[0] = "character" if has_labels else classes[0]
    absent = missing_words(na_strings)
    fill = not blank_lines_skip if fill is None else fill
    body, cells = content[start:], None
    if len(body) > _LARGE and nrows <= 0 and (fill or "" not in absent):
        cells = pandas_columns(body, dialect, list(map(bool, classes)), absent, dec)
    if cells is None or not (fill or has_no_short_line(cells)):
        cells = _split_columns(body, dialect, len(names), fill, flush, nrows if nrows > 0 else None)
    plain = _kept_as_text(as_r(not stringsAsFactors) if as_is is None else as_is, names)
    kept = [place for place, wanted in enumerate(classes) if wanted != "NULL"]
    columns = [_typed(cells[place], classes[place], plain[place], absent, dec) for place in kept]
    first_column = as_r(1) if has_labels else None
    labels = row_names.value if row_names else first_column
    return _with_row_names([names[place] for place in kept], columns, labels)


def _register_variant(name: str, usual_sep: str, usual_dec: str) -> None:
    general = Command(name, read_table)

    @command(name)
    def read(
        scope: Environment,
        file: Value = None,
        header: bool = True,
        sep: str = usual_sep,
        quote: str | None = '"',
        dec: str = usual_dec,
        fill: bool = True,
        comment_char: str = "",
        *,
        rest: Promises,
    ) -> Value:
        """`read.table` with other defaults. It takes all of that function's arguments."""
        own = {"header": header, "sep": sep, "quote": quote, "dec": dec, "fill": fill}
        given = {key: as_r(value) for key, value in own.items()}
        given |= {"file": file, "comment_char": texts([comment_char])}
        return general.apply([*starmap(Supplied.of, given.items()), *rest], scope)


_register_variant("read.csv", ",", ".")
_register_variant("read.csv2", ";", ",")
_register_variant("read.delim", "\t", ".")
_register_variant("read.delim2", "\t", ",")


@command("type.convert")
def type_convert(
    x: Vector,
    na_strings: Vector | None = None,
    as_is: bool = True,
    dec: str = ".",
    *,
    tryLogical: bool = True,
) -> Vector:
    if x.kind == "list":
        items = [type_convert(item, na_strings, as_is, dec, tryLogical=tryLogical) for item in x.data]
        return Frame(x.names, items, x.index) if isinstance(x, Frame) else r_list(items, x.names)
    absent = missing_words(na_strings)
    column = converted(as_texts(x), absent, dec)
    if column.kind == "logical" and not tryLogical and not column.missing().all():
        column = converted(as_texts(x), absent, dec, "character")
    return _typed(column, None, as_is, absent, dec).with_attributes(x.shape_attributes())
