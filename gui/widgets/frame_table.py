"""A sortable, filterable table over a DataFrame. Only the rows that are seen become Python objects."""

import re
from collections.abc import Collection, Sequence
from operator import attrgetter
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from roadjury.engine.arrays import Bools, Ints
from roadjury.gui.widgets.table import Column, RecordTable

_NUMBER, _DIGITS = re.compile(r"\d+"), 12
"""Numbers within names are padded to this length, so that "trip 2" sorts before "trip 10"."""
_CELL_MARGINS_PX = 20
_MEASURED_NAMES = 20
"""Of the longest names, this many are measured in pixels."""


def frame_column(title: str, field: str, form: Any = "{}", width: int = 0, **more: Any) -> Column:
    """A `Column` that shows and sorts by one column of the DataFrame."""
    return Column(title, attrgetter(field), form, width, field=field, **more)


def sort_keys(values: pd.Series) -> pd.Series:
    """Values that sort as people expect: text by its letters in any case, and by the numbers in it."""
    if not pd.api.types.is_string_dtype(values):
        return values
    codes, texts = values.factorize()
    padded = [_NUMBER.sub(lambda found: found[0].zfill(_DIGITS), text.casefold()) for text in texts.tolist()]
    places = np.argsort(sorted(range(len(padded)), key=padded.__getitem__))
    return pd.Series(np.append(places, np.nan)[codes], values.index)


class _Rows(Sequence[Any]):
    """Rows with the frame's columns as attributes, and its index as `Index`, as from `itertuples`."""

    def __init__(self, frame: pd.DataFrame, order: Ints) -> None:
        self.frame, self.order = frame, order
        self._arrays = {"Index": frame.index.array, **{name: frame[name].array for name in frame}}
        self._made: dict[int, Any] = {}

    def __len__(self) -> int:
        return len(self.order)

    def __getitem__(self, number: Any) -> Any:
        if isinstance(number, slice):
            return _Rows(self.frame, self.order[number])
        if (place := int(self.order[number])) not in self._made:
            self._made[place] = SimpleNamespace(**{name: each[place] for name, each in self._arrays.items()})
        return self._made[place]


class FrameTable(RecordTable):
    """Make its columns with `frame_column`. The frame's index tells rows apart, so it must be unique."""

    def __init__(self, name: str, columns: Sequence[Column]) -> None:
        self.frame = pd.DataFrame(columns=list(dict.fromkeys(column.field for column in columns)))
        self._shown = _Rows(self.frame, np.empty(0, int))
        self._sort_keys: dict[str, pd.Series] = {}
        super().__init__(name, columns)

    def set_frame(self, frame: pd.DataFrame, filter_text: str | None = None) -> None:
        """Shows the rows in the frame's order, until the user sorts them. None keeps the filter."""
        self.frame, self._sort_keys = frame, {}
        self.set_filter(self._filter if filter_text is None else filter_text)

    def shown_frame(self) -> pd.DataFrame:
        return self._shown.frame.iloc[self._shown.order]

    def selected_frame(self) -> pd.DataFrame:
        return self._shown.frame.iloc[self._shown.order[self.selected_numbers()]]

    def hide_if_empty(self, *titles: str) -> None:
        for index, column in enumerate(self.columns):
            if column.title in titles:
                self.setColumnHidden(index, bool(self.frame[column.field].isna().all()))

    def fit_to_texts(self, title: str, most_px: int) -> None:
        """Makes a column of text as wide as its longest entry needs, up to `most_px`."""
        index = [column.title for column in self.columns].index(title)
        texts = self.frame[self.columns[index].field].dropna().drop_duplicates()
        longest = [title, *texts[texts.str.len().nlargest(_MEASURED_NAMES).index]]
        needed_px = max(map(self.fontMetrics().horizontalAdvance, longest)) + _CELL_MARGINS_PX
        self.setColumnWidth(index, min(needed_px, most_px))

    def _ordered(self, column: Column | None, *, descending: bool) -> Sequence[Any]:
        order, frame = np.arange(len(self.frame)), self.frame
        if column:
            if column.field not in self._sort_keys:
                self._sort_keys[column.field] = sort_keys(frame[column.field]).reset_index(drop=True)
            order = (
                self._sort_keys[column.field]
                .sort_values(ascending=not descending, kind="stable")
                .index.to_numpy()
            )
        if self._filter:
            texts = frame[list({each.field for each in self.columns})].select_dtypes("str")
            found = [texts[name].str.contains(self._filter, case=False, regex=False) for name in texts]
            order = order[np.any([np.zeros(len(frame), bool), *found], axis=0)[order]]
        self._shown = _Rows(frame, order)
        return self._shown

    def _selected_keys(self) -> Collection[Any]:
        return self._shown.frame.index[self._shown.order[self.selected_numbers()]]

    def _has_keys(self, keys: Collection[Any]) -> Bools:
        return self._shown.frame.index.isin(keys)[self._shown.order]
