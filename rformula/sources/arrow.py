"""Arrow and Polars tables, and Parquet files."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from rformula.base.errors import RFormulaError
from rformula.base.extras import optional_module
from rformula.sources.files import PART_CELLS, File, Parts
from rformula.sources.source import Source

_LOADED_CELLS = 8_000_000  # a larger file is streamed


def _as_pandas(table: Any) -> pd.DataFrame:
    """Numbers are shared and not copied. Whole numbers with gaps stay whole, as R's integers do."""
    arrow = optional_module("pyarrow", "Arrow data", "arrow")
    nullable = {arrow.int32(): pd.Int32Dtype(), arrow.int64(): pd.Int64Dtype()}
    has_gaps = any(column.null_count and column.type in nullable for column in table.columns)
    return table.to_pandas(split_blocks=True, types_mapper=nullable.get if has_gaps else None)


def _index_columns(schema: Any) -> list[str]:
    """The columns in which pandas saved its row labels."""
    return [name for name in (schema.pandas_metadata or {}).get("index_columns", ()) if isinstance(name, str)]


class ArrowSource(Source):
    def __init__(self, table: Any) -> None:
        if hasattr(table, "to_arrow"):
            optional_module("pyarrow", "a Polars frame", "arrow")
            # Polars sorts a Categorical as text, whatever order its categories are stored in.
            unordered = [name for name, kind in table.schema.items() if str(kind).startswith("Categorical")]
            table = table.cast(dict.fromkeys(unordered, str)).to_arrow()
        self._table = table

    def names(self, mentioned: Collection[str] = ()) -> tuple[str, ...]:
        labels = _index_columns(self._table.schema)
        return tuple(name for name in self._table.schema.names if name not in labels)

    def load(self, columns: Sequence[str]) -> pd.DataFrame:
        return _as_pandas(self._table.select([*columns, *_index_columns(self._table.schema)]))


class ParquetFile(File):
    """One file, or a folder of them."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        dataset = self._dataset()
        self._labels = _index_columns(dataset.schema)
        self._names = tuple(name for name in dataset.schema.names if name not in self._labels)
        self._rows = dataset.count_rows()
        self.streams = self._rows * len(self._names) > _LOADED_CELLS

    def _dataset(self) -> Any:
        datasets = optional_module("pyarrow.dataset", "a Parquet file", "arrow")
        try:
            return datasets.dataset(self.path, partitioning="hive")
        except (OSError, ValueError) as error:
            raise RFormulaError(f"cannot read '{self.path.name}' as Parquet", hint=str(error)) from error

    def names(self, mentioned: Collection[str] = ()) -> tuple[str, ...]:
        return self._names

    def load(self, columns: Sequence[str]) -> pd.DataFrame:
        self.check_unchanged()
        return _as_pandas(self._dataset().to_table(columns=[*columns, *self._labels]))

    def has_traits(self, columns: Sequence[str]) -> bool:
        from pyarrow import types

        kinds = [field.type for field in self._dataset().schema if field.name in columns]
        return any(types.is_temporal(kind) or types.is_dictionary(kind) for kind in kinds)

    def parts(self, columns: Sequence[str]) -> Parts:
        import pyarrow.parquet
        from pyarrow.dataset import get_partition_keys

        done = 0
        # A dataset's own scanner reads far ahead, and a whole row group at a time.
        for fragment in self._dataset().get_fragments():
            keys = get_partition_keys(fragment.partition_expression)
            stored = [name for name in (*columns, *self._labels) if name not in keys]
            with pyarrow.parquet.ParquetFile(fragment.path, buffer_size=1 << 20, pre_buffer=False) as file:
                for batch in file.iter_batches(max(PART_CELLS // (len(stored) + 1), 2000), columns=stored):
                    part = _as_pandas(batch).assign(**{name: keys[name] for name in columns if name in keys})
                    if not self._labels:
                        part.index = pd.RangeIndex(done, done + len(part))
                    done += len(part)
                    yield part, done / self._rows
