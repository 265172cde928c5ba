"""CSV files and their relatives."""

from __future__ import annotations

import bz2
import csv
import gzip
import io
import lzma
import re
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any

import pandas as pd

from rformula.base.errors import RFormulaError, suggestion, unused_argument
from rformula.sources.cells import ColumnType, column_type
from rformula.sources.dialects import find_dialect
from rformula.sources.files import PART_CELLS, File, Parts, Spool
from rformula.sources.settings import Settings
from rformula.sources.workbooks import WORKBOOKS, sheet_as_csv
from rformula.syntax.names import make_name
from rformula.values.labels import made_unique

_LOADED_BYTES = 32 << 20  # a larger file is streamed
_DECOMPRESSORS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
_TOTALS = re.compile(r"(grand )?totals?:?", re.IGNORECASE)


class _WithoutEmptyRows(io.TextIOBase):
    """Leaves out rows of nothing but separators, which pandas could not tell from rows of NA."""

    def __init__(self, lines: IO[str], sep: str) -> None:
        self._lines = lines
        self._empty_row = re.compile(f'\n[{re.escape(sep)} \t"]+(?=\n|\\Z)')

    def read(self, size: int | None = -1) -> str:
        block = self._lines.read(-1 if size is None else size) + self._lines.readline()
        return (block and self._empty_row.sub("", f"\n{block}")[1:]) or "\n" * bool(block)


class DelimitedFile(File):
    def __init__(self, path: Path, settings: Settings) -> None:
        super().__init__(path)
        self._settings = settings
        self._spool: Spool | None = None
        suffix = path.suffix.lower()
        if settings.sheet is not None and suffix not in WORKBOOKS:
            raise unused_argument("sheet", hint="Only an Excel workbook has sheets.")
        if settings.encoding is not None and suffix in WORKBOOKS:
            raise unused_argument("encoding", hint="A workbook carries its own.")
        self._sheet = sheet_as_csv(self.path, settings.sheet, settings.sep) if suffix in WORKBOOKS else None
        with self._opened() as (lines, _):
            first_lines = list(islice(lines, 1000 + (settings.skip or 0)))
        if any("\0" in line for line in first_lines):
            raise self._not_text()
        self._dialect = find_dialect(first_lines, settings.sep, settings.dec, settings.skip)
        self._given_names = made_unique(self._dialect.names)
        self._r_names = made_unique([make_name(name) for name in self._dialect.names])
        self._positions = {
            name: i for names in (self._r_names, self._given_names) for i, name in enumerate(names)
        }
        for name in settings.text:
            if name not in self._positions:
                raise RFormulaError(
                    f"undefined column '{name}' in 'text'", hint=suggestion(name, self._positions)
                )
        size = path.stat().st_size * (8 if suffix in _DECOMPRESSORS else 1)
        self.streams = size > _LOADED_BYTES and self._sheet is None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_spool": None}

    def names(self, mentioned: Collection[str] = ()) -> tuple[str, ...]:
        """R's `read.csv` makes `total cost` into `total.cost`, and a formula may use either."""
        spellings = enumerate(zip(self._given_names, self._r_names))
        return tuple(
            given if given in mentioned else made
            for i, (given, made) in spellings
            if i not in self._dialect.blank
        )

    def _not_text(self) -> RFormulaError:
        hint = "Save it as CSV in UTF-8, or name its encoding: encoding= in data_file(), or --encoding."
        return RFormulaError(
            f"file '{self.path.name}' is not {self._settings.encoding or 'UTF-8'} text", hint=hint
        )

    @contextmanager
    def _opened(self) -> Iterator[tuple[IO[str], IO[Any]]]:
        """The text, and the file beneath it. What goes wrong in reading is told in our own words."""
        try:
            if self._sheet is not None:
                yield (text := io.StringIO(self._sheet)), text
                return
            with self.path.open("rb") as raw:
                decompressor = _DECOMPRESSORS.get(self.path.suffix.lower())
                unpacked = decompressor.open(raw) if decompressor else raw
                with io.TextIOWrapper(unpacked, encoding=self._settings.encoding or "utf-8-sig") as lines:
                    yield lines, raw
        except UnicodeError as error:
            raise self._not_text() from error
        except pd.errors.ParserError as error:
            hint = f"Counting from below the header: {str(error).rpartition('C error: ')[2].strip()}"
            raise RFormulaError(f"the rows of '{self.path.name}' do not fit its header", hint=hint) from error
        except (OSError, EOFError, LookupError, lzma.LZMAError, csv.Error) as error:
            raise RFormulaError(
                f"cannot open file '{self.path.name}': {getattr(error, 'strerror', None) or error}"
            ) from error

    def _raw_parts(self, as_text: Collection[int], wanted: Collection[int]) -> Parts:
        dialect = self._dialect
        positions = range(-dialect.has_row_names, len(dialect.names))
        # Unwanted columns are read too, as cheaply as can be: only then does pandas notice a row too long.
        types = {
            i: str if i in as_text or i < 0 else "S12" for i in positions if i in as_text or i not in wanted
        }
        with self._opened() as (lines, raw):
            for _ in range(dialect.skipped_lines):
                lines.readline()
            reader = pd.read_csv(
                _WithoutEmptyRows(lines, dialect.sep),
                sep=r"\s+" if dialect.sep == " " else dialect.sep,
                decimal=dialect.dec if dialect.dec != dialect.sep else ".",
                names=[str(position) for position in positions],
                index_col=False,
                dtype={str(position): kind for position, kind in types.items()},
                keep_default_na=False,
                na_values=["", "NA", *self._settings.na_strings],
                skipinitialspace=True,
                low_memory=False,
                iterator=True,
            )
            size = max(PART_CELLS // len(positions), 100) if self.streams else None
            while (part := _next_part(reader, size)) is not None:
                yield part, raw.tell() / max(self.path.stat().st_size, 1)

    def _parsed_parts(self, columns: Sequence[str]) -> Parts:
        """The first part settles each column's type, by which all the parts are then read."""
        places = {name: self._positions[name] for name in columns}
        as_text = {self._positions[name] for name in self._settings.text}
        first, _ = next(self._raw_parts(as_text, places.values()), (None, 1.0))
        if first is None or first.empty:
            raise RFormulaError(f"file '{self.path.name}' has a header and no rows")
        types = {
            name: ColumnType("text") if place in as_text else self._type_of(first[str(place)].rename(name))
            for name, place in places.items()
        }
        if self.streams:
            as_text |= {places[name] for name, own in types.items() if own.kind != "number"}
        every_part = self._raw_parts(as_text, places.values()) if self.streams else [(first, 1.0)]
        for part, share in every_part:
            yield self._typed(part, places, types), share
        self._check_not_totals(part.iloc[-1])

    def _type_of(self, cells: pd.Series) -> ColumnType:
        return column_type(
            cells, self._dialect.dec, self._settings.date_format, self._settings.dec is not None
        )

    def _typed(
        self, part: pd.DataFrame, places: dict[str, int], types: dict[str, ColumnType]
    ) -> pd.DataFrame:
        values = {
            name: types[name].converted(part[str(place)].rename(name)) for name, place in places.items()
        }
        typed = pd.DataFrame(values, index=part.index, copy=False)
        return typed.set_axis(pd.Index(part["-1"].array)) if self._dialect.has_row_names else typed

    def _check_not_totals(self, last_row: pd.Series) -> None:
        first = last_row.iloc[0]
        label = first.decode(errors="replace") if isinstance(first, bytes) else str(first)
        if _TOTALS.fullmatch(label.strip()) and self._r_names[0] not in self._settings.text:
            hint = f"Delete it, or keep it by giving text='{self._r_names[0]}' in data_file(), or --text."
            raise RFormulaError(f"the last row of '{self.path.name}' is labelled '{label}'", hint=hint)

    def load(self, columns: Sequence[str]) -> pd.DataFrame:
        self.check_unchanged()
        parts = [part for part, _ in self._parsed_parts(columns)]
        return parts[0] if len(parts) == 1 else pd.concat(parts)

    @contextmanager
    def held(self, columns: Sequence[str]) -> Iterator[None]:
        """Parsing is most of the work, so the parsed columns are kept on disk for the later passes."""
        with tempfile.TemporaryFile() as file:
            self._spool = Spool(file, lambda: self._parsed_parts(columns))
            try:
                yield
            finally:
                self._spool = None

    def parts(self, columns: Sequence[str]) -> Parts:
        return self._parsed_parts(columns) if self._spool is None else self._spool.parts()


def _next_part(reader: Any, size: int | None) -> pd.DataFrame | None:
    try:
        return reader.read(size)
    except StopIteration:
        return None
