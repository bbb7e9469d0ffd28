"""A sortable, filterable table over a list of records."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

import numpy as np
from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSignalBlocker,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QPixmap, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from roadjury.engine.arrays import Bools, runs
from roadjury.engine.text import natural_key
from roadjury.gui.widgets.basics import tip

Record = TypeVar("Record")
Index = QModelIndex | QPersistentModelIndex
_ARROW_PX = 24
_Role = Qt.ItemDataRole
_TEXT = QStyleOptionViewItem.ViewItemFeature.HasDisplay
_TEXT_AND_SWATCH = _TEXT | QStyleOptionViewItem.ViewItemFeature.HasDecoration


@dataclass(frozen=True)
class Column(Generic[Record]):
    title: str
    value: Callable[[Record], Any]
    """Sorts the column. None and NaN show as a dash and sort last."""
    form: str | Callable[[Any], str] = "{}"
    """Turns the value into text. Any form but the default aligns right."""
    width: int = 0
    """In pixels; columns without one share the rest."""
    swatch: Callable[[Record], QColor | None] | None = None
    hint: Callable[[Record], str] | None = None
    wording: Callable[[Record], str] | None = None
    """Gives the text where it takes more than the value, such as its interval."""
    field: str = ""
    """In a `FrameTable`: the DataFrame's column that holds the value."""

    def text(self, record: Record) -> str:
        value = self.value(record)
        if _is_missing(value):
            return "–"
        if self.wording:
            return self.wording(record)
        return self.form.format(value) if isinstance(self.form, str) else self.form(value)


class _Model(QStandardItemModel):
    """Holds no items, only their number: each call from Qt into Python may have to wait for a busy job."""

    def __init__(self, columns: Sequence[Column], parent: QTableView) -> None:
        super().__init__(0, len(columns), parent)
        self.columns = columns
        self.rows: Sequence[Any] = []
        for index, column in enumerate(columns):
            self.setHeaderData(index, Qt.Orientation.Horizontal, column.title)
            self.setHeaderData(index, Qt.Orientation.Horizontal, _alignment(column), _Role.TextAlignmentRole)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        """For screen readers, copying and tooltips."""
        column, record = self.columns[index.column()], self.rows[index.row()]
        if role == _Role.ToolTipRole:
            return tip(column.hint(record) if column.hint else column.text(record))
        return column.text(record) if role == _Role.DisplayRole else None


class _Cells(QStyledItemDelegate):
    """Describes a cell in one call, where Qt would ask the model for seven roles."""

    def __init__(self, model: _Model) -> None:
        super().__init__(model)
        self._model = model
        self._alignments = [_alignment(column) for column in model.columns]

    def initStyleOption(self, option: Any, index: Index) -> None:
        column, record = self._model.columns[index.column()], self._model.rows[index.row()]
        option.index, option.text = index, column.text(record)
        option.displayAlignment, option.features = self._alignments[index.column()], _TEXT
        if column.swatch and (colour := column.swatch(record)):
            option.icon, option.features = _swatch(colour.rgba()), _TEXT_AND_SWATCH


class RecordTable(QTableView):
    """Keeps its order, filter and selection when its records are replaced; `key` tells them apart."""

    selection_changed = Signal()
    opened = Signal(object)
    """A record was double-clicked, or Enter pressed on it."""

    def __init__(self, name: str, columns: Sequence[Column], key: Callable[[Any], Any] = id) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.columns, self._key = columns, key
        self._records: Sequence[Any] = []
        self._filter, self._sorted = "", -1
        self._model = _Model(columns, self)
        self.setModel(self._model)
        self.setItemDelegate(_Cells(self._model))
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setIconSize(QSize(10, 10))
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(28)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        for index, column in enumerate(columns):
            if column.width:
                header.resizeSection(index, column.width)
            else:
                header.setSectionResizeMode(index, QHeaderView.ResizeMode.Stretch)
        header.sortIndicatorChanged.connect(self._sort_by)
        self.selectionModel().selectionChanged.connect(self.selection_changed)
        self.activated.connect(lambda index: self.opened.emit(self.rows[index.row()]))

    @property
    def rows(self) -> Sequence[Any]:
        """The records as shown."""
        return self._model.rows

    def selected(self) -> list[Any]:
        return [self.rows[number] for number in self.selected_numbers()]

    def selected_numbers(self) -> list[int]:
        """The places of the selected rows, rising."""
        spans = self.selectionModel().selection()
        ranges = (range(spans.at(i).top(), spans.at(i).bottom() + 1) for i in range(spans.count()))
        return sorted(set().union(*ranges))

    def set_records(self, records: Sequence[Any]) -> None:
        self._records = records
        self._arrange()

    def set_filter(self, text: str) -> None:
        """Shows the records with `text` in one of their text columns."""
        self._filter = text.strip().casefold()
        self._arrange()

    def hide_if_empty(self, *titles: str) -> None:
        """Gives the room of those columns to the others while no record has a value in them."""
        for index, column in enumerate(self._model.columns):
            if column.title in titles:
                self.setColumnHidden(index, all(_is_missing(column.value(each)) for each in self._records))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.selectionModel().hasSelection():
            self.clearSelection()
        else:
            super().keyPressEvent(event)

    def _sort_by(self, section: int) -> None:
        """The sorted column widens, or its arrow would cut its title short."""
        header = self.horizontalHeader()
        for each, change in ((self._sorted, -_ARROW_PX), (section, _ARROW_PX)):
            if each >= 0 and self._model.columns[each].width:
                header.resizeSection(each, header.sectionSize(each) + change)
        self._sorted = section
        self._arrange()

    def _ordered(self, column: Column | None, *, descending: bool) -> Sequence[Any]:
        """The records that the filter lets through, sorted by the column."""
        rows = list(self._records)
        if self._filter:
            texts = [each for each in self.columns if each.form == "{}"]
            rows = [r for r in rows if any(self._filter in each.text(r).casefold() for each in texts)]
        if not column:
            return rows
        value = column.value
        known = [record for record in rows if not _is_missing(value(record))]
        known.sort(key=lambda r: natural_key(v) if isinstance(v := value(r), str) else v, reverse=descending)
        return known + [record for record in rows if _is_missing(value(record))]

    def _selected_keys(self) -> Collection[Any]:
        return {self._key(record) for record in self.selected()}

    def _has_keys(self, keys: Collection[Any]) -> Bools:
        """For each row shown, whether its key is among these."""
        return np.array([self._key(record) in keys for record in self.rows], bool)

    def _arrange(self) -> None:
        chosen, header = self._selected_keys(), self.horizontalHeader()
        section = header.sortIndicatorSection()
        rows = self._ordered(
            self.columns[section] if 0 <= section < len(self.columns) else None,
            descending=header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
        )
        with QSignalBlocker(self):
            self._model.setRowCount(min(len(rows), len(self.rows)))
            self._model.rows = rows
            self._model.setRowCount(len(rows))
            self.selectionModel().clear()
        self.viewport().update()
        self._select(self._has_keys(chosen), len(chosen))

    def _select(self, wanted: Bools, count_before: int) -> None:
        selection, last = QItemSelection(), len(self._model.columns) - 1
        for start, stop in zip(*runs(wanted), strict=True):
            selection.select(self._model.index(start, 0), self._model.index(stop - 1, last))
        with QSignalBlocker(self):
            self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.Select)
            if wanted.any():
                first = self._model.index(int(wanted.argmax()), 0)
                self.setAutoScroll(False)
                self.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
                self.setAutoScroll(True)
        if wanted.sum() != count_before:
            self.selection_changed.emit()


@cache
def _swatch(rgba: int) -> QIcon:
    """The same in a selected row, where Qt would tint it into another style's colour."""
    square = QPixmap(32, 32)
    square.fill(QColor.fromRgba(rgba))
    icon = QIcon(square)
    icon.addPixmap(square, QIcon.Mode.Selected)
    return icon


def _is_missing(value: Any) -> bool:
    return value is None or value != value


def _alignment(column: Column) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignLeft if column.form == "{}" else Qt.AlignmentFlag.AlignRight
    return side | Qt.AlignmentFlag.AlignVCenter
