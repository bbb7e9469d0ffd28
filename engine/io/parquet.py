"""Parquet files."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.io.cells import Texts, parse_numbers, to_floats, to_seconds, to_texts
from roadjury.engine.io.limits import MAX_COLUMNS, MAX_ROWS, check_count
from roadjury.engine.io.table import Columns, Row, Table
from roadjury.engine.progress import Progress, ignore_progress

_SAMPLE_ROWS = 20


class ParquetTable(Table):
    """Columns of times and durations read as seconds."""

    def __init__(self, path: Path) -> None:
        self.source, self._path = str(path), path
        with self._open() as file:
            check_count(self.source, file.metadata.num_rows, MAX_ROWS, "rows")
            check_count(self.source, file.metadata.num_columns, MAX_COLUMNS, "columns")
            fields = [field for field in file.schema_arrow if not pa.types.is_nested(field.type)]
        self.names = tuple(field.name for field in fields)
        self.units = tuple("s" if hasattr(field.type, "unit") else "" for field in fields)
        self.sample = [row.cells for row in islice(self.iter_rows(_SAMPLE_ROWS), _SAMPLE_ROWS)]

    def iter_rows(self, batch_rows: int = 65536) -> Iterator[Row]:
        numbers = count(1)
        with self._open() as file:
            for batch in file.iter_batches(batch_rows, columns=list(self.names), use_threads=False):
                for cells in zip(*(_texts(column).to_pylist() for column in batch.columns), strict=True):
                    yield Row(next(numbers), tuple((cell or "").strip() for cell in cells))

    def read(
        self, numbers: Collection[int], texts: Collection[int] = (), progress: Progress = ignore_progress
    ) -> Columns:
        with self._open() as file:

            def column(at: int) -> pa.Array:
                return file.read([self.names[at]]).column(0).combine_chunks()

            return Columns(
                {at: _numbers(column(at)) for at in numbers}, {at: _texts(column(at)) for at in texts}
            )

    @contextmanager
    def _open(self) -> Iterator[pyarrow.parquet.ParquetFile]:
        try:
            with self._path.open("rb") as stream:
                yield pyarrow.parquet.ParquetFile(stream)
        except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
            raise InputError(f"{self.source}: the Parquet file is damaged ({error}).") from error


def _numbers(array: pa.Array) -> Floats:
    if hasattr(array.type, "unit"):
        return to_seconds(array)
    if pa.types.is_floating(array.type) or pa.types.is_integer(array.type) or pa.types.is_boolean(array.type):
        return to_floats(array)
    return parse_numbers(array.cast(pa.string()))


def _texts(array: pa.Array) -> Texts:
    if hasattr(array.type, "unit"):
        return to_texts([repr(seconds) for seconds in _numbers(array).tolist()])
    return array.cast(pa.string())
