"""Parses lines of delimited text. Arrow is the only parser; untidy lines are mended before it sees them."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from roadjury.engine.arrays import Bools
from roadjury.engine.io.cells import BLANKS

_LONGEST_CELL_LINES = 100
"""A quotation mark that is not closed within so many lines opens no cell."""
_NULLS = sorted(BLANKS)


class Parsed(NamedTuple):
    table: pa.Table
    """Its columns are named by their place in the line, from "0"."""
    too_long: Bools
    """The rows that have more cells than they should. Nobody knows which cell is which, so they are empty."""


class LineParser(NamedTuple):
    separator: str
    width: int
    """How many cells a row has. Shorter rows end in empty cells."""
    mark: str | None = None

    def columns(self, text: str, numbers: Collection[int], texts: Collection[int], most_cells: int) -> Parsed:
        """These columns of the rows that are not empty. Where any cell is no number, all come as text."""
        data = self._mended(text)
        types = {str(at): pa.float64() for at in numbers} | {str(at): pa.string() for at in texts}
        with suppress(pa.ArrowInvalid):
            table = self._read(data, types)
            if all(table.column(str(at)).null_count for at in set(numbers) - set(texts)):
                rest = self._without_blank_rows(data)
                table = table if len(rest) == len(data) else self._read(rest, types)
            return Parsed(table, np.zeros(table.num_rows, bool))
        wider = self._replace(width=max(self.width, most_cells))
        return wider._read_uneven(
            self._without_blank_rows(data), dict.fromkeys(types, pa.string()), keep_empty=False
        )

    def rows(self, text: str) -> Parsed:
        """Every cell as text. An empty line is a row too, so that the lines can be counted."""
        types = dict.fromkeys(map(str, range(self.width)), pa.string())
        return self._read_uneven(self._mended(text), types, keep_empty=True)

    def _read(
        self,
        data: bytes,
        types: dict[str, pa.DataType],
        uneven: list[pyarrow.csv.InvalidRow] | None = None,
        keep_empty: bool = False,
    ) -> pa.Table:
        def set_aside(row: pyarrow.csv.InvalidRow) -> str:
            if uneven is not None:
                uneven.append(row)
            return "skip"

        reading = pyarrow.csv.ReadOptions(column_names=list(map(str, range(self.width))))
        parsing = pyarrow.csv.ParseOptions(delimiter=self.separator, ignore_empty_lines=not keep_empty)
        parsing.newlines_in_values = b'"' in data
        reading.use_threads = uneven is None and len(data) > reading.block_size
        if uneven is not None:
            # Only on one thread does Arrow know the numbers of the rows that it sets aside.
            reading.block_size, parsing.invalid_row_handler = len(data) + 1, set_aside
        converting = pyarrow.csv.ConvertOptions(
            check_utf8=False,
            column_types=types,
            null_values=_NULLS,
            decimal_point=self.mark or ".",
            include_columns=list(types),
            include_missing_columns=True,
        )
        return pyarrow.csv.read_csv(pa.py_buffer(data or b"\n"), reading, parsing, converting)

    def _read_uneven(self, data: bytes, types: dict[str, pa.DataType], keep_empty: bool) -> Parsed:
        uneven: list[pyarrow.csv.InvalidRow] = []
        table = self._read(data, types, uneven, keep_empty)
        too_long = np.zeros(table.num_rows + len(uneven), bool)
        if not uneven:
            return Parsed(table, too_long)
        places = np.array([row.number - 1 for row in uneven])
        evened = list(map(self._evened, uneven))
        too_long[places] = [line is None for line in evened]
        lines = "".join(f"{line or ''}\n" for line in evened)
        # A row whose quotation mark never closes cannot be evened, and would take the rows after it along.
        again = self._read(lines.encode(), types, [], keep_empty=True)
        if again.num_rows != len(uneven):
            too_long[places] = True
            again = self._read(b"\n" * len(uneven), types, keep_empty=True)
        order = np.append(np.delete(np.arange(len(too_long)), places), places).argsort()
        return Parsed(pa.concat_tables([table, again]).take(order), too_long)

    def _evened(self, row: pyarrow.csv.InvalidRow) -> str | None:
        """The row with empty cells added or taken away. None if it is too long even without them."""
        missing = row.expected_columns - row.actual_columns
        if missing > 0:
            return row.text + self.separator * missing
        kept, *extra = row.text.rsplit(self.separator, -missing)
        return kept if all(cell.strip() in ("", '""') for cell in extra) else None

    def _mended(self, text: str) -> bytes:
        """The text with the same lines, but without padding or stray quotation marks."""
        separator = re.escape(self.separator)
        if self.separator == " ":
            if any(padding in text for padding in ("  ", "\t", "\n ", " \n")) or text.startswith(" "):
                text = re.sub(r"(?m)^ | $", "", re.sub(r"[ \t]+", " ", text))
        elif " " in text and '"' in text:
            text = re.sub(rf'{separator} +"', f'{self.separator}"', text)
        data = text.encode(errors="replace")
        if b'"' in data:
            letters = np.frombuffer(b"\n" + data + b"\n", np.uint8)
            line_ends = np.flatnonzero(letters == ord("\n"))
            quotes_before = np.flatnonzero(letters == ord('"')).searchsorted(line_ends)
            if len(odd_lines := np.flatnonzero(np.diff(quotes_before) % 2)):
                data = self._without_stray_quotes(data.split(b"\n"), odd_lines.tolist())
        return data

    def _without_blank_rows(self, data: bytes) -> bytes:
        """The same lines, but those that hold only separators and spaces are empty."""
        return re.sub(rf"(?m)^[{re.escape(self.separator)} \t]+$".encode(), b"", data)

    def _without_stray_quotes(self, lines: list[bytes], odd_lines: list[int]) -> bytes:
        """A mark that opens a cell stays only if a later line closes it, and those lines are no rows."""
        separator = self.separator.encode()
        cell = rb'(?:"(?:[^"]|"")*+"[^S]*+|[^"S][^S]*+|)'
        left_open = re.compile(
            rb'((?:%bS)*+)"((?:[^"]|"")*+)'.replace(b"%b", cell).replace(b"S", re.escape(separator))
        )
        closed_at = -1
        for at, next_odd in zip(odd_lines, [*odd_lines[1:], None], strict=True):
            if at == closed_at or not (parts := left_open.fullmatch(lines[at])):
                continue
            if next_odd is not None and next_odd - at < _LONGEST_CELL_LINES:
                cells = [line.count(separator) + 1 for line in lines[at : next_odd + 1]]
                if cells.count(self.width) < 2:
                    closed_at = next_odd
                    continue
            lines[at] = parts[1] + parts[2].replace(b'"', b"")
        return b"\n".join(lines)
