"""A table that is held in a DataFrame."""

import pandas as pd

from roadjury.engine.io.cells import to_texts
from roadjury.engine.io.memory import Field, MemoryTable
from roadjury.engine.io.table import Table


def table_of_frame(source: str, frame: pd.DataFrame) -> Table:
    """A user's frame. An index that has a name or holds times becomes a column."""
    if isinstance(frame.index, pd.DatetimeIndex | pd.TimedeltaIndex) and frame.index.name is None:
        frame = frame.rename_axis("time")
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    return MemoryTable(source, source, [_field(str(name), values) for name, values in frame.items()])


def _field(name: str, values: pd.Series) -> Field:
    if values.dtype.kind == "m":
        return Field(name, "s", values.dt.total_seconds().to_numpy())
    if values.dtype.kind in "biuf":
        return Field(name, "", values.to_numpy(float, na_value=float("nan"), copy=True))
    return Field(name, "", to_texts(values.astype(str).fillna("").tolist()))
