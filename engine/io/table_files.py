"""Opens a file as a table. Its content decides the format, not its name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from roadjury.engine.errors import Cancelled, InputError
from roadjury.engine.io.delimited import DelimitedTable
from roadjury.engine.io.signatures import Format, format_of
from roadjury.engine.io.table import Table
from roadjury.engine.messages import Message


def open_table(path: Path) -> Table:
    """The file's table; of a workbook, the first sheet that holds anything."""
    return open_tables(path)[0]


def open_tables(path: Path) -> list[Table]:
    with reading(path):
        kind = format_of(path)
        if kind in (Format.ZIP, Format.OLD_EXCEL):
            from roadjury.engine.io.formats.workbook import open_workbook

            return open_workbook(path)
        if kind is Format.PARQUET:
            from roadjury.engine.io.formats.parquet import ParquetTable

            return [ParquetTable(path)]
        return [DelimitedTable(str(path), lambda: path.open("rb"), path.stat().st_size)]


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Puts the system's refusals into a user's words."""
    try:
        yield
    except OSError as error:
        raise InputError(
            Message("tables.cannot_read", reason=error.strerror or type(error).__name__), path
        ) from error


@contextmanager
def damage_reported(source: object, kind: str) -> Iterator[None]:
    """Refuses the file when a library fails on it: they raise whatever their parser happens to run into."""
    try:
        yield
    except (InputError, Cancelled):
        raise
    except Exception as error:
        reason = str(error) or type(error).__name__
        raise InputError(Message("tables.damaged", kind=kind, reason=reason), source) from error
