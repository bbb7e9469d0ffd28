"""Finds the header among a table's first rows: titles stand above it, units may stand below."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from roadjury.engine.io.cells import BLANKS, is_figure

Cells = Sequence[str]

HEAD_ROWS = 600
"""The header must be within this many rows of the top."""

_DATA_RUN = 5
"""So many rows of figures in a row are data, not a block of settings."""
_BODY_ROWS = 40
_UNIT = re.compile(
    r"[\[(].*[\])]|.{0,6}[/°%²].{0,6}|[mµun]?s|secs?|seconds|min|k?m|ft|g|deg\w*|rad|k[mp]h|mph|kts?|knots"
    r"|rpm|hz|bar|v|unix time|hh:mm.*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Heading:
    names: tuple[str, ...]
    """"column 3" where the file gives none."""
    units: tuple[str, ...]
    """From a row of units; empty strings without one."""
    header_row: int | None
    first_data_row: int


def find_heading(rows: Sequence[Cells]) -> Heading:
    """The header of these rows, which are stripped and not empty. The last show what data looks like."""
    body = rows[max(len(rows) // 2, len(rows) - _BODY_ROWS) :]
    width = max(map(len, body))
    columns = [[row[at] for row in body if at < len(row) and row[at] not in BLANKS] for at in range(width)]
    numeric = [at for at, cells in enumerate(columns) if 2 * sum(map(is_figure, cells)) > len(cells)]
    usual = [{cell for cell, n in Counter(cells).items() if n > 1 + len(body) // 8} for cells in columns]

    def names_in(row: Cells) -> int:
        words = [at for at, cell in enumerate(row) if cell not in BLANKS and not is_figure(cell)]
        return sum(-1 if at >= width else bool(columns[at]) and row[at] not in usual[at] for at in words)

    def is_unit_row(row: Cells) -> bool:
        cells = [cell for cell in row if cell not in BLANKS]
        return 2 * sum(is_unit(cell) for cell in cells) > len(cells)

    start = _first_data_row(rows, numeric, min(map(len, body[:-1] or body))) if numeric else None
    if start is None:
        header = max(range(len(rows)), key=lambda at: names_in(rows[at]))
        return _heading(rows[header], (), width, header, header + 1)
    above = [at for at in range(start) if 2 * names_in(rows[at]) >= len(numeric)]
    if not above:
        return _heading((), (), width, None, start)
    header = max(above, key=lambda at: (not is_unit_row(rows[at]), names_in(rows[at]), at))
    units = next((at for at in range(header + 1, start) if is_unit_row(rows[at])), None)
    if units is None:
        return _heading(rows[header], (), width, header, header + 1)
    return _heading(rows[header], rows[units], width, header, start)


def is_unit(cell: str) -> bool:
    """Whether the text looks like a unit."""
    return _UNIT.fullmatch(cell) is not None


def _first_data_row(rows: Sequence[Cells], numeric: Sequence[int], width: int) -> int | None:
    """The start of the first run of rows with figures where figures belong."""
    run = 0
    for at, row in enumerate(rows):
        cells = [row[column] for column in numeric if column < len(row) and row[column] not in BLANKS]
        if 2 * len(row) > width and 2 * sum(map(is_figure, cells)) > len(cells):
            run += 1
        elif run and row in rows[: at - run]:
            run += 1  # the header again
        else:
            run = 0
        if run == _DATA_RUN:
            return at - run + 1
    return len(rows) - run if run else None


def _heading(names: Cells, units: Cells, width: int, header_row: int | None, first_data_row: int) -> Heading:
    width = max(width, len(names))
    names = [" ".join(name.lstrip("#% ").split()) for name in padded(names, width)]
    return Heading(
        tuple(name or f"column {at + 1}" for at, name in enumerate(names)),
        tuple(unit.strip("[]() ") for unit in padded(units, width)),
        header_row,
        first_data_row,
    )


def padded(cells: Cells, width: int) -> tuple[str, ...]:
    return (*cells[:width], *[""] * (width - len(cells)))
