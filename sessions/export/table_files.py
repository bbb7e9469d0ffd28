"""Writes tables as CSV, Excel or Parquet files in which text stays text."""

import codecs
import io
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.sessions.storage.files import replacing

if TYPE_CHECKING:
    import pandas as pd

TABLE_SUFFIXES = (".csv", ".xlsx", ".parquet")
_ROWS_PER_STEP = 1000
_FORMULA_START = "^([-=+@\t\r])"
_EXCEL_ROWS = 1_048_575


def write_table(path: Path, table: "pd.DataFrame | Mapping[str, Any]") -> None:
    """Writes Excel or Parquet where the suffix says so, and otherwise CSV with a decimal point."""
    import pandas as pd

    write_parts(path, [pd.DataFrame(table)])


def write_parts(path: Path, parts: Iterable["pd.DataFrame"]) -> None:
    """As `write_table`, for a table that comes in one or more parts. Only Excel needs them all in memory."""
    import pandas as pd
    import pyarrow as pa
    import pyarrow.parquet

    suffix, parts = path.suffix.lower(), iter(parts)
    first = next(parts)
    if suffix == ".xlsx":
        write_workbook(path, {"Table": pd.concat([first, *parts])})
        return
    with replacing(path) as draft, draft.open("wb") as file:
        if suffix == ".parquet":
            schema = pa.Schema.from_pandas(first, preserve_index=False)
            with pyarrow.parquet.ParquetWriter(file, schema) as writer:
                for part in chain([first], parts):
                    writer.write_table(pa.Table.from_pandas(part, schema, preserve_index=False))
        else:
            content, second = _csv(first), next(parts, None)
            # Excel garbles accents without a byte order mark, and a later part may hold some.
            file.write(content if content.isascii() and second is None else codecs.BOM_UTF8 + content)
            for part in chain([] if second is None else [second], parts):
                file.write(_csv(part, has_header=False))


def write_workbook(
    path: Path, sheets: Mapping[str, "pd.DataFrame | Mapping[str, Any]"], progress: Progress = ignore_progress
) -> None:
    import pandas as pd

    with workbook(path) as book:
        bold = book.add_format({"bold": True})
        for title, columns in sheets.items():
            table = pd.DataFrame(columns)
            if len(table) > _EXCEL_ROWS:
                raise InputError(Message("files.too_many_rows", count=len(table)), path)
            sheet = book.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            for index, name in enumerate(table):
                sheet.set_column(index, index, max(12, len(name) + 2))
            sheet.write_row(0, 0, list(table), bold)
            for start in range(0, len(table), _ROWS_PER_STEP):
                progress(start / len(table))
                rows = table.iloc[start : start + _ROWS_PER_STEP].to_numpy(object, na_value=None)
                for row, cells in enumerate(rows.tolist(), start=start + 1):
                    sheet.write_row(row, 0, cells)


@contextmanager
def workbook(path: Path) -> Iterator[Any]:
    """An XlsxWriter workbook that never turns text into formulas or links. Write its rows in order."""
    import xlsxwriter

    class TextSheet(xlsxwriter.worksheet.Worksheet):
        def __init__(self) -> None:
            super().__init__()
            # The workbook's own options leave "{=...}" a formula.
            self.add_write_handler(str, xlsxwriter.worksheet.Worksheet.write_string)

    with replacing(path) as draft, draft.open("wb") as file:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "nan_inf_to_errors": True})
        book.worksheet_class = TextSheet
        yield book
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error


def _csv(table: "pd.DataFrame", *, has_header: bool = True) -> bytes:
    """The table as UTF-8."""
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.csv

    columns = pa.Table.from_pandas(table, preserve_index=False)
    for index, column in enumerate(columns.columns):
        if pa.types.is_dictionary(column.type):
            column = column.cast(column.type.value_type)
        if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
            # A spreadsheet runs a cell that starts like a formula, even a quoted one. An apostrophe stops it.
            column = pc.replace_substring_regex(column, _FORMULA_START, r"'\1")
        columns = columns.set_column(index, columns.field(index).name, column)
    # Arrow writes CSV ten times as fast as pandas.
    options = pyarrow.csv.WriteOptions(include_header=has_header, quoting_header="none")
    pyarrow.csv.write_csv(columns, sink := io.BytesIO(), options)
    return sink.getvalue()
