"""Excel and OpenDocument workbooks."""

import datetime
import re
import zipfile
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from roadjury.engine.errors import InputError
from roadjury.engine.io.archive import open_archive
from roadjury.engine.io.cells import to_texts
from roadjury.engine.io.header import HEAD_ROWS, find_heading, padded
from roadjury.engine.io.limits import MAX_DOCUMENT_BYTES, MAX_LISTED_CELLS, check_count, check_size
from roadjury.engine.io.table import Columns, Row, Table
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress

_LAST_CELL = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
_DAY_ZERO = datetime.datetime(1899, 12, 31)


class SheetTable(Table):
    def __init__(self, source: str, title: str, rows: list[tuple[int, Sequence[object]]]) -> None:
        self.source, self.title = source, title
        head = [list(map(_as_text, values)) for _, values in rows[:HEAD_ROWS]]
        heading = find_heading(head)
        self.names, self.units = heading.names, heading.units
        self.sample = head[heading.first_data_row :]
        header = None if heading.header_row is None else rows[heading.header_row][1]
        self._rows = [row for row in rows[heading.first_data_row :] if row[1] != header]

    def iter_rows(self) -> Iterator[Row]:
        for number, values in self._rows:
            yield Row(number, padded(list(map(_as_text, values)), len(self.names)))

    def read(
        self, numbers: Collection[int], texts: Collection[int] = (), progress: Progress = ignore_progress
    ) -> Columns:
        stored = {at: self._cells(at, as_text=at in texts) for at in {*numbers, *texts}}
        return Columns.of(stored, texts, None)

    def _cells(self, column: int, as_text: bool) -> pd.Series:
        values = [values[column] for _, values in self._rows]
        if not as_text and all(isinstance(value, int | float) for value in values):
            return pd.Series(values, dtype=float)
        return to_texts(list(map(_as_text, values)))


def open_workbook(path: Path) -> list[Table]:
    """A table for each sheet that holds anything."""
    check_size(str(path), path.stat().st_size, MAX_DOCUMENT_BYTES)
    if zipfile.is_zipfile(path):
        _check_unpacked_size(path)
    tables: list[Table] = []
    try:
        with path.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
        for title in book.sheet_names:
            values = book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
            rows = [(at + 1, row) for at, row in enumerate(values) if row.count("") < len(row)]
            if rows:
                source = f'{path}, sheet "{title}"' if len(book.sheet_names) > 1 else str(path)
                tables.append(SheetTable(source, title, list(rows)))
    except CalamineError as error:
        raise InputError(Message("tables.workbook_damaged", reason=error), path) from error
    if not tables:
        raise InputError(Message("tables.workbook_empty"), path)
    return tables


def _check_unpacked_size(path: Path) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far away can exhaust the memory."""
    with open_archive(path, MAX_DOCUMENT_BYTES) as archive:
        for name in archive.namelist():
            if "worksheets/" in name and (last := _LAST_CELL.search(archive.open(name).read(4096))):
                columns = sum((letter - 64) * 26**at for at, letter in enumerate(reversed(last[1])))
                check_count(str(path), columns * int(last[2]), MAX_LISTED_CELLS, "cells on a sheet")


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime.date) and value.year <= _DAY_ZERO.year + 1:
        # A time of day that has run past 24 h is shown as a date in January 1900.
        value = pd.Timestamp(value).to_pydatetime() - _DAY_ZERO
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds(), 6), 60)
        return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    return str(value).strip()
