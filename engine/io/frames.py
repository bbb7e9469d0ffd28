"""Tables whose columns have types: those in a DataFrame, and those that are decoded when wanted."""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping

import pandas as pd

from roadjury.engine.errors import InputError
from roadjury.engine.io.cells import to_texts
from roadjury.engine.io.limits import MAX_COLUMNS, MAX_ROWS, check_count
from roadjury.engine.io.table import Columns, Row, Table
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress


class TypedTable(Table):
    """A table that needs no parsing. Columns of durations have the unit "s"."""

    broken_rows = 0

    @abstractmethod
    def column(self, at: int) -> pd.Series:
        """The whole column as it is stored, with rows numbered from 0."""

    def top(self, at: int, count: int) -> pd.Series:
        """The column's first cells."""
        return self.column(at).iloc[:count]

    def iter_rows(self) -> Iterator[Row]:
        columns = [_as_text(self.column(at)) for at in range(len(self.names))]
        return (Row(number, cells) for number, cells in enumerate(zip(*columns, strict=True), 1))

    def first_cells(self, column: int, count: int) -> list[str]:
        return _as_text(self.top(column, count))

    def holds_numbers(self, column: int) -> bool | None:
        return self.top(column, 1).dtype.kind in "biufm" or super().holds_numbers(column)

    def read(
        self, numbers: Collection[int], texts: Collection[int] = (), progress: Progress = ignore_progress
    ) -> Columns:
        stored = {at: self.column(at) for at in {*numbers, *texts}}
        if len(set(map(len, stored.values()))) > 1:
            raise InputError(Message("tables.uneven_columns"), self.source)
        return Columns.of(stored, texts, None, self.broken_rows)


class FrameTable(TypedTable):
    def __init__(
        self,
        source: str,
        title: str,
        frame: pd.DataFrame,
        units: Mapping[str, str] | None = None,
        broken_rows: int = 0,
    ) -> None:
        """`units` are by column name, and may name columns that the frame lacks."""
        check_count(source, frame.shape[0], MAX_ROWS, "rows")
        check_count(source, frame.shape[1], MAX_COLUMNS, "columns")
        self.source, self.title, self.broken_rows = source, title, broken_rows
        self._columns = [cells for _, cells in frame.reset_index(drop=True).items()]
        self.names = tuple(map(str, frame.columns))
        self.units = tuple(
            "s" if cells.dtype.kind == "m" else (units or {}).get(name, "")
            for name, cells in zip(self.names, self._columns, strict=True)
        )

    def column(self, at: int) -> pd.Series:
        return self._columns[at]


def table_of_frame(source: str, frame: pd.DataFrame) -> Table:
    """A user's frame as a table. An index that has a name or holds times becomes a column."""
    if isinstance(frame.index, pd.DatetimeIndex | pd.TimedeltaIndex) and frame.index.name is None:
        frame = frame.rename_axis("time")
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    if isinstance(frame.columns, pd.MultiIndex):
        frame = frame.set_axis([" ".join(map(str, levels)) for levels in frame.columns], axis=1)
    return FrameTable(source, "", frame)


def _as_text(cells: pd.Series) -> list[str]:
    return [cell.strip() for cell in to_texts(cells).tolist()]
