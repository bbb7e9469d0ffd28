"""The interface of every table, whatever file it came from."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.io.cells import (
    BLANKS,
    Texts,
    count_unreadable,
    decimal_mark,
    is_numeral,
    parse_numbers,
    to_texts,
)
from roadjury.engine.io.header import Cells
from roadjury.engine.io.limits import MAX_LISTED_CELLS, check_count
from roadjury.engine.progress import Progress, ignore_progress

_THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class Row(NamedTuple):
    number: int
    """As an editor or a spreadsheet shows it, from 1."""
    cells: tuple[str, ...]
    """Stripped, one for each of the table's names."""


@dataclass
class Columns:
    """Whole columns by their index, all of one length."""

    numbers: dict[int, Floats] = field(default_factory=dict)
    texts: dict[int, Texts] = field(default_factory=dict)
    broken_rows: int = 0
    """Rows left out because they were cut off or had too many cells."""
    unreadable_cells: int = 0
    """Cells that became NaN although they are not blank."""

    def add_numbers(self, column: int, texts: Texts, mark: str | None) -> None:
        self.numbers[column] = parse_numbers(texts, mark)
        self.unreadable_cells += count_unreadable(texts, self.numbers[column])

    @property
    def length(self) -> int:
        return max(map(len, [*self.numbers.values(), *self.texts.values()]), default=0)


class Table(ABC):
    """Opening a table reads only its top. Small tables are then listed; large ones are read by column."""

    source: str
    """The file, for messages."""
    title: str = ""
    """The name of the sheet, the group of signals or the file."""
    names: tuple[str, ...]
    units: tuple[str, ...]
    sample: Sequence[Cells] = ()
    """The first rows of data."""
    time_zero: datetime | None = None
    """The moment from which the table's times count, where the file states it apart from them."""

    @abstractmethod
    def iter_rows(self) -> Iterator[Row]:
        """The rows of data, without empty rows and repeats of the header."""

    @abstractmethod
    def read(
        self, numbers: Collection[int], texts: Collection[int] = (), progress: Progress = ignore_progress
    ) -> Columns:
        """Only these columns, fast. What is no number in a column of `numbers` becomes NaN."""

    @cached_property
    def rows(self) -> list[Row]:
        most = MAX_LISTED_CELLS // max(len(self.names), 20)
        rows = list(islice(self.iter_rows(), most + 1))
        check_count(self.source, len(rows), most, "rows")
        return rows

    @cached_property
    def mark(self) -> str | None:
        """The decimal mark, where the first rows show it."""
        return next(filter(None, map(decimal_mark, self.sample)), None)

    def narrowed(self, column: int, cell: str) -> "Table":
        """May leave out the rows with another cell in this column, if some row has this one."""
        return self

    def with_moments(self, column: int, kind: pa.DataType) -> "Table | None":
        """A table that reads this column of timestamps as numbers: seconds since 1970, or NaN at and round
        any other cell. None where that is no quicker than reading it as text."""
        return None

    def first_cells(self, column: int, count: int) -> list[str]:
        return [row[column] for row in self.sample[:count]]

    def holds_numbers(self, column: int) -> bool | None:
        """Whether the column's first cells are plain numbers, not words or dates. None if they are blank."""
        cells = [cell for cell in self.first_cells(column, 600) if cell not in BLANKS][:5]
        return all(map(is_numeral, cells)) if cells else None

    def find(self, *names: str) -> int | None:
        """The first column with one of these names, whatever its letter case, spaces and punctuation."""
        keys = [name_key(name) for name in self.names]
        return next((keys.index(key) for key in map(name_key, names) if key in keys), None)

    def numbers(self, column: int) -> Floats:
        """A value for each of `rows`, NaN where the cell is blank. Anything else is refused by its row."""
        cells = [row.cells[column] for row in self.rows]
        values = parse_numbers(to_texts(cells), self.mark)
        for at in np.flatnonzero(~np.isfinite(values)):
            if cells[at] not in BLANKS:
                raise self.error(self.rows[at], column, f'"{cells[at]}" is not a number.')
        if not self.mark and not decimal_mark(cells):
            for row, cell in zip(self.rows, cells, strict=True):
                if _THOUSANDS_OR_DECIMALS.fullmatch(cell):
                    cause = f'the comma in "{cell}" could mark decimals or thousands. Use a decimal point.'
                    raise self.error(row, column, cause)
        return np.where(np.isfinite(values), values, np.nan)

    def error(self, row: Row, column: int, cause: str) -> InputError:
        return InputError(f'{self.source}, row {row.number}, column "{self.names[column]}": {cause}')


@lru_cache(4096)
def name_key(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
