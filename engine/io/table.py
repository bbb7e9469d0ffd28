"""The interface of every table, whatever file it came from."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.io.cells import (
    BLANKS,
    count_unreadable,
    decimal_mark,
    is_numeral,
    parse_numbers,
    to_seconds,
    to_texts,
)
from roadjury.engine.io.header import HEAD_ROWS, Cells
from roadjury.engine.io.limits import MAX_LISTED_CELLS, check_count
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress

_THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_TELLING_CELLS = 5


class Row(NamedTuple):
    number: int
    """As an editor or a spreadsheet shows it, from 1."""
    cells: tuple[str, ...]
    """Stripped, one for each of the table's names."""


@dataclass
class Columns:
    """Whole columns of a table."""

    frame: pd.DataFrame
    """Each column stands under its index in the table, as floats, as text or as datetimes."""
    broken_rows: int = 0
    """Rows left out because they were cut off or had too many cells."""
    unreadable_cells: Counter[int] = field(default_factory=Counter)
    """For each column of numbers, the cells that became NaN although they are not blank."""

    @classmethod
    def of(
        cls,
        stored: Mapping[int, pd.Series | Floats],
        texts: Collection[int],
        mark: str | None,
        broken_rows: int = 0,
    ) -> "Columns":
        """Converts columns of any type to floats, and those in `texts` to text unless they are datetimes."""
        converted: dict[int, Any] = {}
        unreadable: Counter[int] = Counter()
        for at, cells in stored.items():
            if isinstance(cells, np.ndarray):
                converted[at] = cells
            elif at in texts:
                converted[at] = cells if cells.dtype.kind == "M" else to_texts(cells)
            elif cells.dtype.kind in "Mm":
                converted[at] = to_seconds(cells)
            elif cells.dtype.kind in "biuf":
                converted[at] = cells.to_numpy(float, na_value=np.nan)
            else:
                converted[at] = parse_numbers(cells := to_texts(cells), mark)
                unreadable[at] = count_unreadable(cells, converted[at])
        return cls(pd.DataFrame(converted, copy=False), broken_rows, unreadable)

    @property
    def length(self) -> int:
        return len(self.frame)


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
    notes: tuple[Message, ...] = ()
    """What its reader passed over."""

    @abstractmethod
    def iter_rows(self) -> Iterator[Row]:
        """The rows of data, without empty rows and repeats of the header."""

    @abstractmethod
    def read(
        self, numbers: Collection[int], texts: Collection[int] = (), progress: Progress = ignore_progress
    ) -> Columns:
        """Only these columns. What is no number in a column of `numbers` becomes NaN.

        A column that is in both comes as text.
        """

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

    def first_cells(self, column: int, count: int) -> list[str]:
        return [row[column] for row in self.sample[:count]]

    def holds_numbers(self, column: int) -> bool | None:
        """Whether the column's first cells are plain numbers, not words or dates. None if they are blank."""
        cells = [cell for cell in self.first_cells(column, HEAD_ROWS) if cell not in BLANKS][:_TELLING_CELLS]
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
                raise self.error(self.rows[at], column, Message("tables.not_a_number", cell=cells[at]))
        if not self.mark and not decimal_mark(cells):
            for row, cell in zip(self.rows, cells, strict=True):
                if _THOUSANDS_OR_DECIMALS.fullmatch(cell):
                    raise self.error(row, column, Message("tables.unclear_comma", cell=cell))
        return np.where(np.isfinite(values), values, np.nan)

    def error(self, row: Row, column: int, cause: Message) -> InputError:
        """An error that names the cell."""
        place = Message("tables.in_cell", row=row.number, column=self.names[column], cause=cause)
        return InputError(place, self.source)


@lru_cache(4096)
def name_key(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
