"""A table of columns that a format's own reader has produced."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.io.cells import Texts, parse_numbers, to_texts
from roadjury.engine.io.table import Columns, Row, Table
from roadjury.engine.progress import Progress, ignore_progress


class Field(NamedTuple):
    name: str
    unit: str
    values: Floats | Texts | Callable[[], Floats]
    """A function puts off decoding until the column is wanted."""


class MemoryTable(Table):
    def __init__(self, source: str, title: str, fields: Sequence[Field], broken_rows: int = 0) -> None:
        self.source, self.title, self._fields, self._broken_rows = source, title, fields, broken_rows
        self.names = tuple(field.name for field in fields)
        self.units = tuple(field.unit for field in fields)

    def iter_rows(self) -> Iterator[Row]:
        columns = [self._values(at) for at in range(len(self.names))]
        for number, values in enumerate(zip(*columns, strict=True), 1):
            yield Row(number, tuple(map(str, values)))

    def first_cells(self, column: int, count: int) -> list[str]:
        values = self._values(column)[:count]
        return (
            [f"{value:.12g}" for value in values]
            if isinstance(values, np.ndarray)
            else [cell or "" for cell in values.to_pylist()]
        )

    def holds_numbers(self, column: int) -> bool:
        return not isinstance(self._fields[column].values, pa.Array)

    def read(
        self, numbers: Collection[int], texts: Collection[int] = (), progress: Progress = ignore_progress
    ) -> Columns:
        columns = Columns(broken_rows=self._broken_rows)
        for at in numbers:
            values = self._values(at)
            columns.numbers[at] = values if isinstance(values, np.ndarray) else parse_numbers(values)
        for at in texts:
            values = self._values(at)
            if isinstance(values, np.ndarray):
                values = to_texts([repr(value).removesuffix(".0") for value in values.tolist()])
            columns.texts[at] = values
        if len(set(map(len, [*columns.numbers.values(), *columns.texts.values()]))) > 1:
            raise InputError(f"{self.source}: the file is damaged: its columns differ in length.")
        return columns

    def _values(self, column: int) -> Floats | Texts:
        values = self._fields[column].values
        return values() if callable(values) else values
