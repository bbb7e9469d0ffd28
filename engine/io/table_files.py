"""Opens a file as a table. Its content decides the format, not its name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.io.delimited import DelimitedTable
from roadjury.engine.io.table import Table

ZIP_MAGIC = b"PK\x03\x04"
PARQUET_MAGIC = b"PAR1"
OLD_EXCEL_MAGIC = b"\xd0\xcf\x11\xe0"


def open_table(path: Path) -> Table:
    """Of a workbook, the first sheet that holds anything."""
    return open_tables(path)[0]


def open_tables(path: Path) -> list[Table]:
    with reading(path):
        with path.open("rb") as stream:
            magic = stream.read(4)
        if magic in (ZIP_MAGIC, OLD_EXCEL_MAGIC):
            from roadjury.engine.io.workbook import open_workbook

            return open_workbook(path)
        if magic == PARQUET_MAGIC:
            from roadjury.engine.io.parquet import ParquetTable

            return [ParquetTable(path)]
        return [DelimitedTable(str(path), lambda: path.open("rb"), path.stat().st_size)]


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Puts the system's refusals into a user's words."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: it cannot be read ({error.strerror or error}).") from error
