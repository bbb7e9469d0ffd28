"""Delimited text as a table, read a block at a time."""

from collections.abc import Collection, Iterator
from itertools import chain, islice
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from roadjury.engine.arrays import Floats
from roadjury.engine.io.cells import TEXT
from roadjury.engine.io.csv_lines import LineParser
from roadjury.engine.io.dialect import Dialect, find_dialect, split_lines
from roadjury.engine.io.header import Cells, padded
from roadjury.engine.io.limits import MAX_FILE_BYTES, MAX_ROWS, check_count, check_size
from roadjury.engine.io.table import Columns, Row, Table
from roadjury.engine.io.text import BLOCK_CHARACTERS, Head, Opener, read_blocks, read_head
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress


class _Stretch(NamedTuple):
    """Lines under one header. A logger that restarts writes its header again, maybe with other columns."""

    text: str
    width: int
    places: dict[int, int]
    """Where each of the table's columns stands in these lines."""
    cut_lines: int


class DelimitedTable(Table):
    def __init__(
        self,
        source: str,
        opener: Opener,
        size_bytes: int,
        head: Head | None = None,
        dialect: Dialect | None = None,
    ) -> None:
        """`head` and `dialect` are for callers that know them already."""
        check_size(source, size_bytes, MAX_FILE_BYTES)
        self.source, self._opener, self._size_bytes = source, opener, size_bytes
        self.title = PurePath(source).stem
        text, self.encoding = head or read_head(source, opener)
        self.dialect = dialect or find_dialect(source, text)
        heading, rows = self.dialect.heading, self.dialect.rows
        self.names, self.units = heading.names, heading.units
        self._header = () if heading.header_row is None else rows[heading.header_row]
        self.sample = [padded(row, len(self.names)) for row in rows[heading.first_data_row :]]

    def iter_rows(self) -> Iterator[Row]:
        width, number = len(self.names), self.dialect.lines_before_data
        named = len(self._header) or width
        header = padded(self._header, width)
        for text, _ in read_blocks(self.source, self._opener, self.encoding, number):
            table, too_long = LineParser(self.dialect.separator, width).rows(text)
            for *cells, is_too_long in zip(*table.to_pydict().values(), too_long, strict=True):
                number += 1 + "".join(cells).count("\n")
                row = Row(number, tuple(map(str.strip, cells)))
                if is_too_long or any(row.cells[named:]):
                    raise self.error(row, named - 1, Message("tables.long_row"))
                if any(row.cells) and row.cells != header:
                    yield row

    def read(
        self, numbers: Collection[int], texts: Collection[int] = (), progress: Progress = ignore_progress
    ) -> Columns:
        parts = (self._parse(stretch, numbers, texts) for stretch in self._stretches(progress))
        first = list(islice(parts, 2))
        if len(first) < 2:
            return first[0] if first else self._parse(_Stretch("", 1, {}, 0), numbers, texts)
        expected_rows = first[0].length * (self._size_bytes // BLOCK_CHARACTERS + 1)
        return self._joined(chain(first, parts), set(numbers) - set(texts), texts, expected_rows)

    def _joined(
        self, parts: Iterator[Columns], numbers: Collection[int], texts: Collection[int], expected_rows: int
    ) -> Columns:
        """The parts, end to end. Copying each as it comes halves the memory, and room left empty is free."""
        room = {at: np.empty(min(2 * expected_rows, MAX_ROWS)) for at in numbers}
        pieces: dict[int, list[pd.Series]] = {at: [] for at in texts}
        whole, count = Columns(pd.DataFrame()), 0
        for part in parts:
            start, count = count, count + part.length
            check_count(self.source, count, MAX_ROWS, "rows")
            for at in numbers:
                if count > len(room[at]):
                    room[at] = np.append(room[at], np.empty(count))
                room[at][start:count] = part.frame[at]
            for at in texts:
                pieces[at].append(part.frame[at])
            whole.broken_rows += part.broken_rows
            whole.unreadable_cells += part.unreadable_cells
        columns = {at: room[at][:count] for at in numbers} | {at: pd.concat(pieces[at]).array for at in texts}
        whole.frame = pd.DataFrame(columns, copy=False)
        return whole

    def _stretches(self, progress: Progress) -> Iterator[_Stretch]:
        as_first = self.dialect.width, {at: at for at in range(len(self.names))}
        width, places = as_first
        done = 0
        for text, cut_lines in read_blocks(
            self.source, self._opener, self.encoding, self.dialect.lines_before_data
        ):
            start, under_one_header = 0, []
            for begin, end, header in self._headers_in(text):
                under_one_header.append(text[start:begin])
                start = end
                moved = {at: header.index(name) for at, name in enumerate(self._header) if name in header}
                layout = as_first if header == self._header else (len(header), moved)
                if layout != (width, places):
                    yield _Stretch("".join(under_one_header), width, places, 0)
                    under_one_header.clear()
                    width, places = layout
            yield _Stretch("".join([*under_one_header, text[start:]]), width, places, cut_lines)
            done += len(text)
            progress(min(done / self._size_bytes, 1))

    def _headers_in(self, text: str) -> Iterator[tuple[int, int, Cells]]:
        """Where each repeat of the header begins and ends, and its names."""
        name = max(self._header[:2], key=len, default="")
        end = 0
        # Looking for one letter is far quicker, and rules out most blocks of numbers.
        while name and text.find(name[0], end) >= 0 and (found := text.find(name, end)) >= 0:
            begin = text.rfind("\n", 0, found) + 1
            end = text.find("\n", found) + 1 or len(text)
            cells = self._cells(text[begin:end].lstrip("\ufeff"))
            if 2 * len(set(cells) & set(self._header) - {""}) > min(len(cells), len(self._header)):
                yield begin, end, cells

    def _cells(self, line: str) -> list[str]:
        return next((cells for _, cells in split_lines(self.source, [line], self.dialect.separator)), [])

    def _parse(self, stretch: _Stretch, numbers: Collection[int], texts: Collection[int]) -> Columns:
        text = stretch.text
        # A last line without its end and short of cells was cut off while it was being written.
        end = text.rfind("\n") + 1
        cut_off = 0 < len(self._cells(text[end:])) < stretch.width
        # A column that these lines lack gets a place that no line has.
        places = {at: stretch.places.get(at, -1 - at) for at in (*numbers, *texts)}
        table, too_long = LineParser(self.dialect.separator, stretch.width, self.mark).columns(
            text[:end] if cut_off else text,
            [places[at] for at in numbers],
            [places[at] for at in texts],
            len(self._header or self.names),
        )
        long_rows = int(np.count_nonzero(too_long))
        table = table.filter(~too_long) if long_rows else table
        stored = {at: _stored(table.column(str(place))) for at, place in places.items()}
        return Columns.of(stored, texts, self.mark, long_rows + cut_off + stretch.cut_lines)


def _stored(cells: pa.ChunkedArray) -> pd.Series | Floats:
    return cells.to_numpy() if cells.type == pa.float64() else pd.Series(pd.array(cells, TEXT), copy=False)
