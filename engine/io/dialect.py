"""Works out from its first lines how a text file separates its cells, and where its header is."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from roadjury.engine.errors import InputError
from roadjury.engine.io.cells import decimal_mark, is_figure
from roadjury.engine.io.header import HEAD_ROWS, Cells, Heading, find_heading
from roadjury.engine.io.limits import MAX_COLUMNS, check_count
from roadjury.engine.messages import Message

_SEPARATORS = "\t;|, "
_GLANCE_LINES = 7
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Dialect:
    separator: str
    heading: Heading
    rows: list[Cells]
    """The file's first rows that are not empty."""
    lines_before_data: int
    width: int
    """How many cells most rows have."""


def find_dialect(source: str, head: str) -> Dialect:
    lines = _LINE_END.split(head, _GLANCE_LINES)[:-1]
    if len(lines) == _GLANCE_LINES and (plain := _plain_dialect(source, lines)):
        return plain
    lines = _LINE_END.split(head, HEAD_ROWS)
    if len(lines) > 3:
        lines.pop()  # may be unfinished
    separator = _find_separator(source, lines)
    numbered = list(split_lines(source, lines, separator))
    if not numbered:
        raise InputError(Message("tables.empty"), source)
    rows: list[Cells] = [cells for _, cells in numbered]
    check_count(source, max(map(len, rows)), MAX_COLUMNS, "columns")
    heading = find_heading(rows)
    first = heading.first_data_row
    widths = Counter(map(len, rows[first:] or rows))
    return Dialect(separator, heading, rows, numbered[first - 1][0] if first else 0, _commonest(widths))


def split_lines(source: str, lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """The stripped cells of each row that has any, and the line on which it ends. For finding headers."""
    if separator == " ":
        lines = (line.replace("\t", " ").lstrip("#% ").rstrip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            cells = list(map(str.strip, row))
            if any(cells):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(Message("tables.long_cell"), source) from error


def _plain_dialect(source: str, lines: list[str]) -> Dialect | None:
    """The dialect of a file that starts with a row of names and even rows of figures, or None.

    Most logs do, and searching hundreds of rows for their header would double the cost of a short one.
    """
    used = [separator for separator in _SEPARATORS[:-1] if separator in lines[0]]
    if len(used) != 1:
        return None
    rows: list[Cells] = [cells for _, cells in split_lines(source, lines, used[0])]
    if len(rows) < len(lines) or len(set(map(len, rows))) > 1 or len(rows[0]) > MAX_COLUMNS:
        return None
    names = tuple(rows[0])
    if not all(name[:1].isalpha() and not is_figure(name) and "\xa0" not in name for name in names):
        return None
    if not all(is_figure(row[0]) for row in rows[1:]) or not decimal_mark(rows[-1]):
        return None
    return Dialect(used[0], Heading(names, ("",) * len(names), 0, 1), rows, 1, len(names))


def _find_separator(source: str, lines: list[str]) -> str:
    """The separator that gives a row of names, and below it figures.

    Decimal commas split only the data, and semicolons within a cell set no figures apart.
    """
    filled = [line for line in lines if line.strip()]
    body = filled[len(filled) // 2 :]
    merits = {}
    for separator in _SEPARATORS:
        # Where quoted cells hold line breaks, most lines may have no separator.
        parts_quotes = any(f'"{separator}"' in line for line in body)
        if 2 * sum(separator in line for line in body) <= len(body) and not parts_quotes:
            continue
        rows = [cells for _, cells in split_lines(source, filled, separator)]
        data = rows[len(rows) // 2 :]
        width = _commonest(Counter(map(len, data)))
        if width < 2:
            continue
        has_names = any(len(row) >= max(2, width - 1) and not any(map(is_figure, row)) for row in rows)
        # Spaces set apart the figures in any sentence, so they count for less.
        has_figures = separator != " " and 2 * sum(any(map(is_figure, row)) for row in data) > len(data)
        if has_names and has_figures:
            return separator
        merits[separator] = has_names
    return max(merits, key=merits.__getitem__, default=",")


def _commonest(counts: Counter[int]) -> int:
    return max(counts, key=lambda width: (counts[width], width), default=0)
