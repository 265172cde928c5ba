"""A sheet of an Excel workbook as CSV text, so that it is read by the rules of any other table."""

from __future__ import annotations

import zipfile
from pathlib import Path

import pandas as pd

from rformula.base.errors import RFormulaError
from rformula.base.extras import optional_module

WORKBOOKS = (".xlsx", ".xlsm")


def sheet_as_csv(path: Path, wanted: str | None, sep: str | None) -> str:
    """The sheet of that name, or else the only one that holds anything."""
    optional_module("openpyxl", "an Excel workbook", "excel")
    try:
        sheets = pd.read_excel(path, sheet_name=None, header=None, dtype=object, na_filter=False)
    except (OSError, ValueError, zipfile.BadZipFile) as error:
        raise RFormulaError(f"cannot read '{path.name}' as a workbook", hint=str(error)) from error
    found = [sheet for name, sheet in sheets.items() if name == wanted or (wanted is None and sheet.size)]
    if len(found) != 1:
        hint = f"Its sheets are {', '.join(sheets)}. Name one: sheet= in data_file(), or --sheet."
        raise RFormulaError(f"cannot tell which sheet of '{path.name}' to read", hint=hint)
    return found[0].to_csv(header=False, index=False, sep=sep or ",", lineterminator="\n")
