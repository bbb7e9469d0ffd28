"""A list of episodes in a few lines each, quick with any number of them."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isfinite
from typing import Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QStandardItemModel
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QTableView

from roadjury.engine.fuzzy.styles import AGGRESSIVE
from roadjury.engine.style.episodes import Episode
from roadjury.gui.widgets.basics import tip
from roadjury.gui.widgets.theme import colours, style_colour
from roadjury.sessions.casework.reviews import Decision, Review, is_speeding
from roadjury.sessions.report.wording import episode_peak, episode_title

Index = QModelIndex | QPersistentModelIndex
_LINE_PX, _PADDING_PX, _INDENT_PX = 17, 6, 16
_FULL_BAR_SEVERITY = 3.0
"""The bar beside an episode is full at this many times its threshold, as in an emergency stop."""


@dataclass(frozen=True)
class EpisodeLine:
    episode: Episode
    review: Review
    details: tuple[str, ...]
    """A line each."""

    @property
    def title(self) -> str:
        """With the limit for speeding, since the speed alone does not show how bad it was."""
        limit_kmh = self.episode.speed_limit_kmh
        has_limit = is_speeding(self.episode) and isfinite(limit_kmh)
        return episode_title(self.episode) + f", limit {limit_kmh:.0f}" * has_limit

    @property
    def peak(self) -> str:
        return episode_peak(self.episode)

    @property
    def is_dismissed(self) -> bool:
        return self.review.decision == Decision.DISMISSED

    @property
    def status(self) -> str:
        review = self.review
        return ", ".join(
            filter(None, ["coached" if review.coached else review.decision, "note" * bool(review.note)])
        )

    def __str__(self) -> str:
        parts = (
            f"{self.title}, {self.peak}",
            *self.details,
            self.status.capitalize(),
            self.review.reason,
            self.review.note,
        )
        return ". ".join(filter(None, parts))


class _Model(QStandardItemModel):
    """Holds no items, only their number. A row is described when it is drawn."""

    describe: Callable[[int], EpisodeLine]

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        """For screen readers and tooltips."""
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(str(self.describe(index.row())))
        return str(self.describe(index.row())) if role == Qt.ItemDataRole.DisplayRole else None


class _Rows(QStyledItemDelegate):
    def __init__(self, model: _Model) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        line, c, box = self._model.describe(index.row()), colours(), QRectF(option.rect)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(c.selection))
        painter.fillRect(QRectF(box.left(), box.bottom() - 1, box.width(), 1), QColor(c.border))
        track = QRectF(box.left() + 6, box.top() + _PADDING_PX + 2, 4, box.height() - 2 * _PADDING_PX - 5)
        unfilled_px = track.height() * (1 - min(line.episode.severity / _FULL_BAR_SEVERITY, 1))
        painter.fillRect(track, QColor(c.border))
        bar_colour = QColor(c.faint) if line.is_dismissed else style_colour(AGGRESSIVE)
        painter.fillRect(track.adjusted(0, unfilled_px, 0, 0), bar_colour)

        room = QRectF(
            box.left() + _INDENT_PX, box.top() + _PADDING_PX, box.width() - _INDENT_PX - 8, _LINE_PX
        )
        font = QFont(option.font)
        font.setWeight(QFont.Weight.DemiBold)
        font.setStrikeOut(line.is_dismissed)
        painter.setFont(font)
        ink = c.muted if line.is_dismissed else c.text
        _draw_ends(painter, room, (line.title, ink), (line.peak, ink))
        font = QFont(option.font)
        font.setPixelSize(12)
        painter.setFont(font)
        for number, detail in enumerate(line.details, start=1):
            status = line.status * (number == 1), c.muted if line.is_dismissed else c.accent
            _draw_ends(painter, room.translated(0, number * _LINE_PX), (detail, c.muted), status)
        painter.restore()


class EpisodeList(QTableView):
    chosen = Signal(int)
    """With a row, when the user moves to it or clicks it again."""

    def __init__(self, name: str, detail_lines: int) -> None:
        super().__init__(showGrid=False)
        self.setAccessibleName(name)
        self.empty_text = ""
        self._model = _Model(0, 1, self)
        self.setModel(self._model)
        self.setItemDelegate(_Rows(self._model))
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize((1 + detail_lines) * _LINE_PX + 2 * _PADDING_PX + 1)
        self.selectionModel().currentRowChanged.connect(self._announce)

    @property
    def count(self) -> int:
        return self._model.rowCount()

    @property
    def row(self) -> int:
        """The chosen row, or -1."""
        return self.currentIndex().row() if self.selectionModel().hasSelection() else -1

    def line(self, row: int) -> EpisodeLine:
        return self._model.describe(row)

    def set_rows(self, count: int, describe: Callable[[int], EpisodeLine], row: int = -1) -> None:
        with QSignalBlocker(self):
            self.selectionModel().clear()
            self._model.setRowCount(min(count, self.count))
            self._model.describe = describe
            self._model.setRowCount(count)
        self.mark(row)
        self.viewport().update()

    def mark(self, row: int) -> None:
        """Selects a row without announcing it."""
        with QSignalBlocker(self):
            self.setCurrentIndex(self._model.index(row, 0))

    def keyboardSearch(self, search: str) -> None:
        """Letters are the pages' shortcuts, and a search would word every row."""

    def mousePressEvent(self, event: Any) -> None:
        again = self.indexAt(event.position().toPoint()).row() == self.currentIndex().row()
        super().mousePressEvent(event)
        if again:
            self._announce(self.currentIndex())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.count:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(colours().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(16, 0, -16, 0), flags, self.empty_text)

    def _announce(self, index: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(index.row())


def _draw_ends(painter: QPainter, room: QRectF, left: tuple[str, str], right: tuple[str, str]) -> None:
    """Two texts with their colours at the ends of a line. The left one gives way."""
    metrics = painter.fontMetrics()
    spare_px = int(room.width()) - metrics.horizontalAdvance(right[0]) - 8 * bool(right[0])
    painter.setPen(QColor(left[1]))
    text = metrics.elidedText(left[0], Qt.TextElideMode.ElideRight, spare_px)
    painter.drawText(room, Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextSingleLine, text)
    painter.setPen(QColor(right[1]))
    painter.drawText(room, Qt.AlignmentFlag.AlignRight, right[0])
