"""Writing files whole or not at all, and tables whose text stays text."""

import os
import re
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress

if TYPE_CHECKING:
    import pyarrow as pa

Table = Mapping[str, Any]
"""Columns by name: arrays or lists of equal length. NaN and None are empty cells."""

STUDY_SUFFIX, PACK_SUFFIX = ".roadjury", ".rjpack"
_STUDY_HEADER = re.compile(rb"SQLite format 3\x00.{52}RJ", re.DOTALL)
"""Our application ids, at byte 68, begin with RJ."""
TABLE_SUFFIXES = (".csv", ".xlsx", ".parquet")
_ROWS_PER_STEP = 1000
_FORMULA_STARTS = "-=+@\t\r"
_EXCEL_ROWS = 1_048_575


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft's path. The draft takes the place of `path`, unless that is a study or a pack."""
    refuse_study(path)
    with drafting(path) as draft:
        yield draft


def refuse_study(path: Path) -> None:
    """Raises if `path` is a study or a pack, whatever its name, or a damaged file that is named like one."""
    with suppress(OSError), path.open("rb") as file:
        if _STUDY_HEADER.match(file.read(72)) or path.suffix.lower() in (STUDY_SUFFIX, PACK_SUFFIX):
            raise InputError(Message("files.is_study"), path)


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Yields a draft's path. The draft takes the place of `path` once it is completely on disk."""
    draft = path.with_name(f".{uuid.uuid4().hex[:12]}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(Message("files.cannot_write", cause=error.strerror or error), path) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def unused_path(path: Path) -> Path:
    """`path`, or the first of 'name 2', 'name 3', ... that is free."""
    candidates = (path.with_stem(f"{path.stem} {n}") if n > 1 else path for n in count(1))
    return next(candidate for candidate in candidates if not candidate.exists())


def write_table(path: Path, table: Table) -> None:
    """Excel or Parquet where the suffix says so; otherwise UTF-8 CSV with a decimal point."""
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        write_workbook(path, {"Table": table})
        return
    with replacing(path) as draft, draft.open("wb") as file:
        if suffix == ".parquet":
            import pyarrow.parquet

            pyarrow.parquet.write_table(_to_arrow(table), file)
        else:
            import pyarrow.csv

            options = pyarrow.csv.WriteOptions(quoting_header="none")
            pyarrow.csv.write_csv(_defuse_formulas(_to_arrow(table)), file, options)


def write_workbook(path: Path, sheets: Mapping[str, Table], progress: Progress = ignore_progress) -> None:
    with workbook(path) as book:
        bold = book.add_format({"bold": True})
        for title, table in sheets.items():
            columns = _to_arrow(table)
            if columns.num_rows > _EXCEL_ROWS:
                raise InputError(
                    f"{path}: {columns.num_rows:,} rows are too many for Excel; use CSV or Parquet"
                )
            sheet = book.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            for index, name in enumerate(table):
                sheet.set_column(index, index, max(12, len(name) + 2))
            sheet.write_row(0, 0, list(table), bold)
            for start in range(0, columns.num_rows, _ROWS_PER_STEP):
                progress(start / columns.num_rows)
                rows = zip(*columns.slice(start, _ROWS_PER_STEP).to_pydict().values(), strict=True)
                for row, cells in enumerate(rows, start=start + 1):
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


def _to_arrow(table: Table) -> "pa.Table":
    import pyarrow as pa

    return pa.Table.from_arrays([_to_column(cells) for cells in table.values()], list(table))


def _to_column(cells: Any) -> "pa.Array":
    """`pyarrow.array` imports pandas, which takes longer than judging a trip, so plain columns avoid it."""
    import pyarrow as pa

    from roadjury.engine.io.cells import to_texts

    if isinstance(cells, pa.Array):
        return cells
    if not isinstance(cells, np.ndarray):
        if all(isinstance(cell, str) for cell in cells):
            return to_texts(cells)
    elif cells.dtype.kind in "fiu":
        known = pa.py_buffer(np.packbits(~np.isnan(cells), bitorder="little"))
        values = pa.py_buffer(np.ascontiguousarray(cells))
        return pa.Array.from_buffers(pa.from_numpy_dtype(cells.dtype), len(cells), [known, values])
    elif cells.dtype == bool:
        bits = pa.py_buffer(np.packbits(cells, bitorder="little"))
        return pa.Array.from_buffers(pa.bool_(), len(cells), [None, bits])
    return pa.array(cells, from_pandas=True)


def _defuse_formulas(table: "pa.Table") -> "pa.Table":
    """A spreadsheet runs a CSV cell that starts like a formula, even a quoted one; an apostrophe stops it."""
    import pyarrow as pa

    from roadjury.engine.io import kernels
    from roadjury.engine.io.cells import first_bytes

    for index, column in enumerate(table.columns):
        starts = b"".join(map(first_bytes, column.chunks)) if pa.types.is_string(column.type) else b""
        if any(start in starts for start in _FORMULA_STARTS.encode()):
            text = kernels.replace_substring_regex(column, f"^([{_FORMULA_STARTS}])", r"'\1")
            table = table.set_column(index, table.field(index), text)
    return table
