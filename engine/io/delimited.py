"""Delimited text. Arrow parses it a block at a time; Python parses untidy and tiny ones."""

import copy
import io
import re
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, zip_longest
from pathlib import PurePath

import numpy as np
import pyarrow as pa
import pyarrow.csv

from roadjury.engine.arrays import Floats
from roadjury.engine.cores import usable_cores
from roadjury.engine.io.cells import BLANKS, to_floats, to_seconds, to_texts
from roadjury.engine.io.dialect import Dialect, find_dialect, split_lines
from roadjury.engine.io.header import Cells, padded
from roadjury.engine.io.limits import MAX_FILE_BYTES, MAX_ROWS, check_count, check_size
from roadjury.engine.io.table import Columns, Row, Table
from roadjury.engine.io.text import BLOCK_BYTES, HEAD_BYTES, Opener, open_text, read_blocks, read_head
from roadjury.engine.progress import Progress, ignore_progress

_MOST_THREADS, _BLOCKS_AHEAD = 8, 12
_WORTH_ARROW_BYTES = 8000
_NULLS = sorted(BLANKS)


@dataclass(frozen=True)
class _Stretch:
    """Lines under one header. A logger that restarts writes its header again, maybe with other columns."""

    text: bytes
    width: int
    places: dict[int, int]
    """Where each of the table's columns stands in these lines."""


class DelimitedTable(Table):
    def __init__(
        self,
        source: str,
        opener: Opener,
        size_bytes: int,
        head: tuple[str, str] | None = None,
        dialect: Dialect | None = None,
    ) -> None:
        """`head`, the result of `read_head`, and `dialect` are for callers that know them already."""
        check_size(source, size_bytes, MAX_FILE_BYTES)
        self.source, self._opener, self._size_bytes = source, opener, size_bytes
        self.title = PurePath(source).stem
        text, self.encoding = head or read_head(source, opener)
        self._head = text
        self._moments: dict[int, pa.DataType] = {}
        self.dialect = dialect or find_dialect(source, text)
        heading, rows = self.dialect.heading, self.dialect.rows
        self.names, self.units = heading.names, heading.units
        self._header = () if heading.header_row is None else rows[heading.header_row]
        self.sample = [padded(row, len(self.names)) for row in rows[heading.first_data_row :]]

    def iter_rows(self) -> Iterator[Row]:
        width = len(self.names)
        with open_text(self._opener, self.encoding) as stream:
            for number, cells in split_lines(self.source, stream, self.dialect.separator):
                if number <= self.dialect.lines_before_data or cells == self._header:
                    continue
                row = Row(number, padded(cells, width))
                if any(cells[max(len(self._header), 1) if self._header else width :]):
                    raise self.error(row, len(self._header) - 1, "the row has more cells than the header.")
                yield row

    def narrowed(self, column: int, cell: str) -> Table:
        """Searching a small file's text is quicker than parsing it."""
        text, separator = self._head, self.dialect.separator
        if self._size_bytes >= HEAD_BYTES or '"' in text or text.find(self.names[0], text.find("\n")) >= 0:
            return self
        lines, end = [], 0
        while (found := text.find(cell, end)) >= 0:
            end = text.find("\n", found) + 1 or len(text)
            lines.append(text[text.rfind("\n", 0, found) + 1 : end])
        if not lines or lines[0].split(separator)[column : column + 1] != [cell]:
            return self
        data = ("\n" * self.dialect.lines_before_data + "".join(lines)).encode()
        narrow = copy.copy(self)
        narrow._opener, narrow.encoding = partial(io.BytesIO, data), "utf_8"
        return narrow

    def with_moments(self, column: int, kind: pa.DataType) -> Table:
        timed = copy.copy(self)
        timed._moments = {column: kind}
        return timed

    def read(
        self, numbers: Collection[int], texts: Collection[int] = (), progress: Progress = ignore_progress
    ) -> Columns:
        parts = self._parse_all(numbers, texts, progress)
        first = list(islice(parts, 2))
        if len(first) == 1:
            return first[0]
        whole = Columns({at: np.empty(0) for at in numbers})
        pieces = {at: [to_texts([])] for at in texts}
        count = 0
        for part in chain(first, parts):
            start, count = count, count + part.length
            check_count(self.source, count, MAX_ROWS, "rows")
            for at, values in part.numbers.items():
                if count > len(whole.numbers[at]):
                    # Room that is never written costs nothing, and Arrow can reuse each part's memory.
                    room = np.empty(
                        min(2 * count * (1 if start else self._size_bytes // BLOCK_BYTES + 1), MAX_ROWS)
                    )
                    room[:start] = whole.numbers[at][:start]
                    whole.numbers[at] = room
                whole.numbers[at][start:count] = values
            for at, cells in part.texts.items():
                pieces[at].append(cells)
            whole.broken_rows += part.broken_rows
            whole.unreadable_cells += part.unreadable_cells
        whole.numbers = {at: values[:count] for at, values in whole.numbers.items()}
        whole.texts = {at: pa.concat_arrays(pieces.pop(at)) for at in texts}
        pa.default_memory_pool().release_unused()
        return whole

    def _parse_all(
        self, numbers: Collection[int], texts: Collection[int], progress: Progress
    ) -> Iterator[Columns]:
        stretches = self._stretches(progress)
        first = list(islice(stretches, 2))
        if len(first) < 2:
            yield from (self._parse(stretch, numbers, texts) for stretch in first)
            return
        with ThreadPoolExecutor(min(usable_cores(), _MOST_THREADS)) as pool:
            running: deque[Future[Columns]] = deque()
            for stretch in chain(first, stretches):
                running.append(pool.submit(self._parse, stretch, numbers, texts))
                if len(running) > _BLOCKS_AHEAD:
                    yield running.popleft().result()
            yield from (job.result() for job in running)

    def _stretches(self, progress: Progress) -> Iterator[_Stretch]:
        width = self.dialect.width
        places = {at: at for at in range(len(self.names))}
        done = 0
        skipped = self.dialect.lines_before_data
        for block in read_blocks(self.source, self._opener, self._head, self.encoding, skipped):
            start = 0
            for begin, end, header in self._headers_in(block):
                yield _Stretch(block[start:begin], width, places)
                start = end
                if header != self._header:
                    width = len(header)
                    places = {at: header.index(n) for at, n in enumerate(self._header) if n in header}
                else:
                    width, places = self.dialect.width, {at: at for at in range(len(self.names))}
            yield _Stretch(block[start:], width, places)
            done += len(block)
            progress(min(done / self._size_bytes, 1))

    def _headers_in(self, block: bytes) -> Iterator[tuple[int, int, Cells]]:
        name = max(self._header[:2], key=len, default="").encode()
        end = 0
        # Looking for one letter is far quicker, and rules out most blocks of numbers.
        while name and block.find(name[0], end) >= 0 and (found := block.find(name, end)) >= 0:
            begin = block.rfind(b"\n", 0, found) + 1
            end = block.find(b"\n", found) + 1 or len(block)
            for _, cells in split_lines(self.source, _lines(block[begin:end]), self.dialect.separator):
                if 2 * len(set(cells) & set(self._header) - {""}) > min(len(cells), len(self._header)):
                    yield begin, end, cells

    def _parse(self, stretch: _Stretch, numbers: Collection[int], texts: Collection[int]) -> Columns:
        text, separator = stretch.text, self.dialect.separator
        # A last line without its end and short of cells was cut off while it was being written.
        end = text.rfind(b"\n") + 1
        cut_off = end < len(text) and any(
            len(row) < stretch.width for _, row in split_lines(self.source, _lines(text[end:]), separator)
        )
        if cut_off:
            text = text[:end]
        columns = None
        if len(text) > _WORTH_ARROW_BYTES:
            with suppress(pa.ArrowInvalid):
                columns = self._parse_even(text, stretch, numbers, texts)
        columns = columns or self._parse_ragged(text, stretch, numbers, texts)
        columns.broken_rows += cut_off
        return columns

    def _parse_even(
        self, text: bytes, stretch: _Stretch, numbers: Collection[int], texts: Collection[int]
    ) -> Columns:
        if self.dialect.separator == " " and (b"  " in text or b"\t" in text):
            text = re.sub(rb"(?m)^ | (?=\r?$)", b"", re.sub(rb"[ \t]+", b" ", text))
        data = pa.py_buffer(text)
        keys = {at: str(stretch.places.get(at, -1 - at)) for at in (*numbers, *texts)}

        def parse(floats: Collection[int]) -> dict[int, pa.Array]:
            types = {key: pa.string() for key in keys.values()}
            types |= {keys[at]: self._moments.get(at, pa.float64()) for at in floats}
            table = pyarrow.csv.read_csv(
                data,
                pyarrow.csv.ReadOptions(
                    column_names=list(map(str, range(stretch.width))),
                    use_threads=False,
                    block_size=len(data) + 1,
                ),
                pyarrow.csv.ParseOptions(delimiter=self.dialect.separator, quote_char=b'"' in text and '"'),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False,
                    column_types=types,
                    null_values=_NULLS,
                    decimal_point=self.mark or ".",
                    include_columns=list(types),
                    include_missing_columns=True,
                ),
            )
            if not table.num_rows:
                raise pa.ArrowInvalid
            columns = dict(zip(keys, (table.column(key).chunks for key in keys.values()), strict=True))
            return {at: own[0] if len(own) == 1 else pa.concat_arrays(own) for at, own in columns.items()}

        try:
            arrays = parse(set(numbers) - set(texts))
        except pa.ArrowInvalid:
            arrays = parse(())
        columns = Columns(texts={at: arrays[at] for at in texts})
        for at in numbers:
            if at in self._moments:
                columns.numbers[at] = _seconds(arrays[at], self._moments[at])
            elif arrays[at].type == pa.string():
                columns.add_numbers(at, arrays[at], self.mark)
            else:
                columns.numbers[at] = to_floats(arrays[at])
        return columns

    def _parse_ragged(
        self, text: bytes, stretch: _Stretch, numbers: Collection[int], texts: Collection[int]
    ) -> Columns:
        """Short rows end in empty cells. In long rows nobody knows which cell is which."""
        width = max(stretch.width, len(self.names))
        # Line by line, so that a stray quotation mark spoils one row only.
        lines = [line for line in _lines(text) if line.count('"') % 2 == 0] if b'"' in text else _lines(text)
        rows = [cells for _, cells in split_lines(self.source, lines, self.dialect.separator)]
        whole = [row for row in rows if len(row) <= width or not any(row[width:])]
        by_place = dict(enumerate(zip_longest(*whole, fillvalue="")))

        def column(at: int) -> Sequence[str]:
            return by_place.get(stretch.places.get(at, -1), [""] * len(whole))

        columns = Columns(
            texts={at: to_texts(column(at)) for at in texts}, broken_rows=len(rows) - len(whole)
        )
        for at in numbers:
            if at in self._moments:
                columns.numbers[at] = _seconds(to_texts(column(at)), self._moments[at])
                continue
            if self.mark == ".":
                with suppress(ValueError):
                    columns.numbers[at] = np.array(column(at), float)
                    continue
            columns.add_numbers(at, to_texts(column(at)), self.mark)
        return columns


def _seconds(cells: pa.Array, kind: pa.DataType) -> Floats:
    try:
        return to_seconds(cells if cells.type == kind else cells.cast(kind))
    except pa.ArrowInvalid:
        return np.full(len(cells), np.nan)


def _lines(text: bytes) -> list[str]:
    return text.decode().replace("\r", "\n").split("\n")
