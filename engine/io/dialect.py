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
        raise InputError(f"{source}: the file is empty.")
    rows: list[Cells] = [cells for _, cells in numbered]
    check_count(source, max(map(len, rows)), MAX_COLUMNS, "columns")
    heading = find_heading(rows)
    first = heading.first_data_row
    widths = Counter(map(len, rows[first:] or rows))
    return Dialect(separator, heading, rows, numbered[first - 1][0] if first else 0, _commonest(widths))


def split_lines(source: str, lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """The stripped cells of each row that has any, with the number of the line on which it ends."""
    if separator == " ":
        lines = (line.replace("\t", " ").lstrip("#% ").rstrip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            cells = list(map(str.strip, row))
            if any(cells):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(
            f"{source}: a cell is too long to be part of a table. Is a quotation mark left open?"
        ) from error


def _plain_dialect(source: str, lines: list[str]) -> Dialect | None:
    """A row of names, then even rows with decimals: most files show all that matters at a glance."""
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
    """The first that splits the data, and a header to match; decimal commas split only the data."""
    filled = [line for line in lines if line.strip()]
    body = filled[len(filled) // 2 :]
    splitting = []
    for separator in _SEPARATORS:
        if 2 * sum(separator in line for line in body) <= len(body):
            continue
        rows = [cells for _, cells in split_lines(source, filled, separator)]
        width = _commonest(Counter(map(len, rows[len(rows) // 2 :])))
        if width < 2:
            continue
        splitting.append(separator)
        if any(len(row) >= max(2, width - 1) and not any(map(is_figure, row)) for row in rows):
            return separator
    return splitting[0] if splitting else ","


def _commonest(counts: Counter[int]) -> int:
    return max(counts, key=lambda width: (counts[width], width), default=0)
