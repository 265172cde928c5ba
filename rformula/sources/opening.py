"""Telling what kind of source a `data` argument is."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rformula.base.errors import RFormulaError, Unsupported, suggestion, unused_argument
from rformula.sources.settings import Settings
from rformula.sources.source import Source

_PARQUET = (".parquet", ".parq", ".pq")
_OTHER_FORMATS = {
    ".xls": "a workbook in Excel's old format",
    ".ods": "an OpenDocument spreadsheet",
    ".zip": "an archive",
    ".rds": "an R object",
    ".rdata": "an R workspace",
}


def as_source(data: Any) -> Source | None:
    """None for anything but a path, an Arrow or Polars table, or a Dask DataFrame."""
    if isinstance(data, Source):
        return data
    if isinstance(data, str | os.PathLike):
        return data_file(data)
    library = type(data).__module__.partition(".")[0]
    if library in ("dask", "dask_expr") and hasattr(data, "columns"):
        from rformula.sources.dask_frames import DaskSource

        return DaskSource(data)
    if library == "polars" and hasattr(data, "collect"):
        raise RFormulaError(
            "'data' is a Polars LazyFrame", hint="Pass its .collect(), or the path of its file."
        )
    if library in ("polars", "pyarrow") and hasattr(data, "columns"):
        from rformula.sources.arrow import ArrowSource

        return ArrowSource(data)
    return None


def data_file(
    path: str | os.PathLike[str],
    *,
    sep: str | None = None,
    dec: str | None = None,
    skip: int | None = None,
    encoding: str | None = None,
    na_strings: str | Sequence[str] = (),
    text: str | Sequence[str] = (),
    date_format: str | None = None,
    sheet: str | None = None,
) -> Source:
    """A file to pass as `data`, with whatever cannot be told from the file itself.

    `sep` is the separator, `dec` the decimal mark and `skip` the number of lines above the header.
    `na_strings` are missing besides "NA" and an empty cell. The columns in `text` are read as text.
    `date_format` is as for `strptime`, and `sheet` names a sheet of an Excel workbook.

    >>> from rformula import data_file, lm, nobs
    >>> nobs(lm("ismr ~ nino34", data_file("examples/monsoon.csv", sep=",")))
    31
    """
    place = Path(os.path.expanduser(path))  # `Path.expanduser` fails on a text such as "~x"
    if not place.exists():
        neighbours = [entry.name for entry in place.parent.iterdir()] if place.parent.is_dir() else []
        message = f"cannot open file '{path}': No such file or directory"
        raise RFormulaError(message, hint=suggestion(place.name, neighbours))
    settings = Settings(sep, dec, skip, encoding, _texts(na_strings), _texts(text), date_format, sheet)
    suffix = place.suffix.lower()
    if suffix in _OTHER_FORMATS:
        hint = "Save the table as CSV, as Parquet or as an .xlsx workbook."
        raise Unsupported(f"'{place.name}' is {_OTHER_FORMATS[suffix]}, which is not supported", hint=hint)
    if suffix not in _PARQUET:
        from rformula.sources.delimited import DelimitedFile

        return DelimitedFile(place, settings)
    if given := [name for name, value in vars(settings).items() if value not in (None, ())]:
        raise unused_argument(given[0], hint="A Parquet file carries its own types.")
    from rformula.sources.arrow import ParquetFile

    return ParquetFile(place)


def _texts(given: Any) -> tuple[str, ...]:
    return tuple(map(str, given if isinstance(given, list | tuple) else [given]))
