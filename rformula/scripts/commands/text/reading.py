"""Reading tables by R's rules."""

from __future__ import annotations

import csv
import io
import re
import warnings
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, Unsupported, warn, warnings_to
from rformula.base.numbers import NA
from rformula.base.result import python_name
from rformula.evaluation.builtins.dates import as_Date, as_stamps
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Promises
from rformula.evaluation.matching import Supplied, match_arguments
from rformula.scripts.commands.text.strings import unique_names
from rformula.scripts.connections import ScriptText, data_text, reader, text_connection
from rformula.scripts.fields import Dialect, converted, records
from rformula.scripts.registry import Command, command
from rformula.values.coercion import as_factor, as_texts
from rformula.values.from_python import as_r
from rformula.values.vectors import LARGEST_INTEGER, Frame, Kind, Value, Vector, r_list

_LARGE = 20_000  # characters: from here on, pandas' reader repays its start
_LINES_THAT_COUNT = 5  # R takes the number of columns from these
_BLANKS_ALONE = re.compile("^ +$", re.MULTILINE)
_KINDS: dict[str, Kind] = {
    "logical": "logical",
    "integer": "integer",
    "numeric": "double",
    "double": "double",
    **dict.fromkeys(("character", "factor", "Date", "POSIXct", "NULL"), "character"),
}


def missing_words(na_strings: Vector | None) -> list[str]:
    return ["NA"] if na_strings is None else ["NA" if word is None else word for word in as_texts(na_strings)]


def _split_columns(
    text: str, dialect: Dialect, count: int, fill: bool, flush: bool, limit: int | None
) -> list[Any]:
    """A line with too many fields runs on into the next row."""
    rows: list[list[str]] = []
    for line, (fields, _) in enumerate(records(text, dialect), 1):
        if limit is not None and len(rows) >= limit:
            break
        if flush or ((len(fields) - 1) % count == 0 and len(fields) > 1 and not fields[-1]):
            fields = fields[:count] if flush else fields[:-1]
        if len(fields) % count and not fill:
            raise RFormulaError(f"line {line} did not have {count} elements")
        fields += [""] * (-len(fields) % count)
        rows += [fields[start : start + count] for start in range(0, len(fields), count)]
    return list(zip(*rows[:limit])) or [()] * count


def _quotes_whole_fields(content: bytes, mark: str, sep: str) -> bool:
    """R opens a quotation anywhere in a field, and pandas only at its start."""
    characters = np.frombuffer(b"\n" + content + b"\n", np.uint8)
    places = np.flatnonzero(characters == ord(mark))
    edges = list(f"\n{sep + mark if sep else ' '}".encode()) + [ord("\t")] * (not sep)
    outside = characters[np.concatenate([places[::2] - 1, places[1::2] + 1])]
    return len(places) % 2 == 0 and bool(np.isin(outside, edges).all())


def _pandas_columns(
    text: str, dialect: Dialect, classes: Sequence[str | None], na_strings: list[str], dec: str
) -> list[Any] | None:
    """Numbers as vectors and other columns as cells. None where pandas might differ from R."""
    content, sep = text.encode(errors="surrogateescape"), dialect.sep
    quotes = [mark for mark in dialect.quote if mark in text]
    has_comments = bool(dialect.comment) and dialect.comment in text
    if has_comments or dialect.strip_white or not dialect.skip_blank:
        return None
    if quotes and (
        quotes[1:] or "\\" in text or not classes[1:] or not _quotes_whole_fields(content, quotes[0], sep)
    ):
        return None
    is_padded = bool(sep) and (" \n" in text or f" {sep}" in text or text.endswith(" "))
    if is_padded and _BLANKS_ALONE.search(text):
        return None
    if any(converted([word], ()).kind in ("integer", "double") for word in na_strings):
        return None  # pandas would match these by value, and R matches them as text
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            table = pd.read_csv(
                io.BytesIO(content),
                sep=sep or r"\s+",
                names=range(len(classes)),
                index_col=False,
                dtype={place: object for place, name in enumerate(classes) if name},
                quotechar=quotes[0] if quotes else '"',
                quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
                decimal=dec,
                na_values=na_strings,
                keep_default_na=False,
                dtype_backend="numpy_nullable",
                low_memory=False,
            )
    except (ValueError, pd.errors.ParserWarning):
        return None
    # To R, "true" and "True" are text, and a whole number with a blank after it is no integer.
    misread = "b" * ("rue" in text or "alse" in text) + "i" * is_padded
    if any(dtype.kind in misread for dtype in table.dtypes):
        classes = [
            "character" if dtype.kind in misread else name for name, dtype in zip(classes, table.dtypes)
        ]
        return _pandas_columns(text, dialect, classes, na_strings, dec)
    return [_from_pandas(table[place]) for place in table.columns]


def _from_pandas(column: pd.Series) -> Any:
    if column.dtype.kind not in "biuf":
        return column.to_numpy(object, na_value=None)
    numbers = np.where(column.isna(), NA, column.to_numpy(float, na_value=0))
    if column.dtype.kind == "b" or column.isna().all():
        return Vector("logical", numbers)
    is_whole = column.dtype.kind != "f" and np.nanmax(np.abs(numbers)) <= LARGEST_INTEGER
    return Vector("integer" if is_whole else "double", numbers)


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


def _typed(cells: Any, wanted: str | None, as_is: bool, na_strings: list[str], dec: str) -> Vector:
    column = (
        cells if isinstance(cells, Vector) else converted(cells, na_strings, dec, _KINDS.get(wanted or ""))
    )
    if wanted == "factor" or (wanted is None and column.kind == "character" and not as_is):
        return as_factor(column)
    return as_Date(column) if wanted == "Date" else as_stamps(column) if wanted == "POSIXct" else column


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
    raise RFormulaError(message, hint='A quotation mark near the top is never closed. Try quote = "".')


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
    if allowEscapes:
        raise Unsupported("allowEscapes = TRUE is not supported")
    source = reader(file if text is None else text_connection(text), fileEncoding or encoding)
    list(islice(source, skip))
    content = data_text(
        source, nrows + bool(header) if nrows > 0 and isinstance(source, ScriptText) else None
    )
    dialect = Dialect(sep, quote or "", comment_char, strip_white, blank_lines_skip)
    names, has_labels, start = _heading(content, dialect, header, col_names, nrows)
    if check_names and re.search(r"[\udc80-\udcff]", "".join(names)):
        raise RFormulaError(
            "invalid multibyte string", hint='Give the encoding, such as fileEncoding = "latin1".'
        )
    names = unique_names(names) if check_names else names
    names = ["row.names"] * has_labels + names
    classes = _column_classes(colClasses, names)
    classes[0] = "character" if has_labels else classes[0]
    absent = missing_words(na_strings)
    fill = not blank_lines_skip if fill is None else fill
    body, cells = content[start:], None
    if len(body) > _LARGE and nrows <= 0 and (fill or "" not in absent):
        cells = _pandas_columns(body, dialect, classes, absent, dec)
    if cells is None or not (fill or _is_complete(cells[-1])):
        cells = _split_columns(body, dialect, len(names), fill, flush, nrows if nrows > 0 else None)
    plain = _kept_as_text(as_r(not stringsAsFactors) if as_is is None else as_is, names)
    kept = [place for place, wanted in enumerate(classes) if wanted != "NULL"]
    columns = [_typed(cells[place], classes[place], plain[place], absent, dec) for place in kept]
    labels = row_names.value if row_names else as_r(1) if has_labels else None
    return _with_row_names([names[place] for place in kept], columns, labels)


def _is_complete(last_column: Any) -> bool:
    """pandas fills a short line in silence, which leaves the last column blank."""
    return isinstance(last_column, Vector) or not (last_column == "").any()


def _register_variant(name: str, sep: str, dec: str) -> None:
    general = Command(name, read_table)
    defaults = {"header": True, "sep": sep, "quote": '"', "dec": dec, "fill": True, "comment_char": ""}

    @command(name)
    def read(scope: Environment, arguments: Promises) -> Value:
        own, rest = match_arguments(("file", *defaults, "..."), arguments, python_name)
        given = {
            **{key: as_r(value) for key, value in defaults.items()},
            **{k: v.value for k, v in own.items()},
        }
        return general.apply([*(Supplied.of(key, value) for key, value in given.items()), *rest], scope)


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
