"""Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from roadjury.engine.io.frames import TypedTable
from roadjury.engine.io.header import HEAD_ROWS
from roadjury.engine.io.limits import MAX_COLUMNS, MAX_ROWS, check_count
from roadjury.engine.io.table_files import damage_reported


class ParquetTable(TypedTable):
    """The fields of a struct are columns named "struct.field". Lists and binary columns are left out."""

    def __init__(self, path: Path) -> None:
        self.source, self._path = str(path), path
        with self._open() as file:
            check_count(self.source, file.metadata.num_rows, MAX_ROWS, "rows")
            check_count(self.source, file.metadata.num_columns, MAX_COLUMNS, "columns")
            fields = [
                field for field in _flat(file.schema_arrow.empty_table()).schema if _is_plain(field.type)
            ]
            self.names = tuple(dict.fromkeys(field.name for field in fields))
            batches = file.iter_batches(HEAD_ROWS, columns=list(self.names), use_threads=False)
            self._top = _flat(pa.table(next(batches, file.schema_arrow.empty_table())))
            self.units = tuple(
                "s" if self.top(at, 1).dtype.kind == "m" else "" for at in range(len(self.names))
            )

    def column(self, at: int) -> pd.Series:
        with self._open() as file:
            return _series(_flat(file.read([self.names[at]])).column(0))

    def top(self, at: int, count: int) -> pd.Series:
        with damage_reported(self.source, "Parquet"):
            return _series(self._top.column(self._top.column_names.index(self.names[at]))[:count])

    @contextmanager
    def _open(self) -> Iterator[pyarrow.parquet.ParquetFile]:
        with damage_reported(self.source, "Parquet"), self._path.open("rb") as stream:
            yield pyarrow.parquet.ParquetFile(stream)


def _flat(table: pa.Table) -> pa.Table:
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    return table


def _is_plain(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return not (pa.types.is_nested(kind) or "binary" in str(kind) or isinstance(kind, pa.BaseExtensionType))


def _series(cells: pa.ChunkedArray) -> pd.Series:
    cells.validate(full=True)
    kind = cells.type
    if pa.types.is_boolean(kind) or pa.types.is_decimal(kind):
        return cells.cast(pa.float64()).to_pandas()
    as_text = pa.types.is_dictionary(kind) or pa.types.is_date(kind) or pa.types.is_time(kind)
    return (cells.cast(pa.string()) if as_text else cells).to_pandas()
