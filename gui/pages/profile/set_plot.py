"""One input's footprints of uncertainty over a histogram, with handles to drag."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from roadjury.engine.arrays import Floats
from roadjury.engine.fuzzy import editing
from roadjury.engine.fuzzy.editing import Corner
from roadjury.engine.fuzzy.rules import INPUT_LABELS, TERM_LABELS
from roadjury.engine.fuzzy.sets import LOWER_HEIGHT, Variable
from roadjury.gui.plots.axes import Axes, Scale
from roadjury.gui.plots.base import small_font
from roadjury.gui.widgets.theme import colours

_BINS = 50
_REACH_PX = 10
_HEIGHTS = {"upper": (0, 1, 1, 0), "lower": (0, LOWER_HEIGHT, LOWER_HEIGHT, 0)}
_MEMBERSHIP = Scale(-0.06, 1.24, "Membership", [(0, "0"), (1, "1")])


def axis_title(index: int, variable: Variable) -> str:
    return f"{INPUT_LABELS[index].capitalize()}, {variable.unit}"


@dataclass(frozen=True)
class _Handle:
    corners: list[Corner]
    value: float
    height: float


class SetPlot(QWidget):
    term_picked = Signal(int)
    dragged = Signal(object, str)
    """The variable as it now would be, and what holds the handle back, if anything."""
    dropped = Signal()
    abandoned = Signal()

    def __init__(self, index: int, variable: Variable) -> None:
        super().__init__(accessibleName=f"Sets of {INPUT_LABELS[index]}")
        self._index, self.variable = index, variable
        self.term: int | None = None
        self._values: Floats = np.empty(0)
        self._bars: Floats = np.zeros(_BINS)
        self._drag: tuple[Variable, list[Corner], float] | None = None
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 80)
        self.setMouseTracking(True)

    def show_variable(self, variable: Variable, term: int | None) -> None:
        """`term` is the one whose corners can be dragged."""
        before, self.variable, self.term = self.variable, variable, term
        if before.top != variable.top:
            self._count_values()
        self.update()

    def show_values(self, values: Floats) -> None:
        self._values = values[np.isfinite(values)]
        self._count_values()

    def point(self, value: float, height: float) -> QPointF:
        """In pixels."""
        return self._axes().point(value, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        axes, bar_colour = self._axes(), _tinted(colours().faint, 95)
        edges = np.linspace(0, self.variable.top, _BINS + 1).tolist()
        with QPainter(self) as painter:
            axes.paint(painter)
            for left, right, height in zip(edges, edges[1:], self._bars.tolist(), strict=False):
                if height:
                    bar = QRectF(axes.point(left, height), axes.point(right, 0))
                    painter.fillRect(bar.adjusted(0, 0, -1, 0), bar_colour)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(small_font())
            for term in range(len(self.variable.terms)):
                self._paint_term(painter, axes, term)
            for handle in self._handles():
                self._paint_handle(painter, handle)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if handle := self._handle_at(event.position()):
            self._drag = (self.variable, handle.corners, self._value_at(event))
        else:
            grades = self.variable.memberships(np.array([self._value_at(event)]))
            self.term_picked.emit(int(grades.sum(axis=0).argmax()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            start, corners, grabbed_at = self._drag
            distance = round(self._value_at(event) - grabbed_at, editing.decimals(start))
            self.dragged.emit(*editing.shift(start, corners, distance))
        else:
            over_handle = self._handle_at(event.position())
            self.setCursor(Qt.CursorShape.SizeHorCursor if over_handle else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag = None
            self.dropped.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._drag and event.key() == Qt.Key.Key_Escape:
            self._drag = None
            self.abandoned.emit()
        else:
            event.ignore()

    def _axes(self) -> Axes:
        top, title = self.variable.top, axis_title(self._index, self.variable)
        return Axes(QRectF(self.rect()), Scale(-0.015 * top, 1.015 * top, title), _MEMBERSHIP)

    def _count_values(self) -> None:
        top = self.variable.top
        counts = np.histogram(self._values.clip(0, top), _BINS, (0, top))[0]
        # The rare, harsh windows are the ones that the sets are about; the root keeps them visible.
        self._bars = np.sqrt(counts / max(counts.max(), 1))
        self.update()

    def _value_at(self, event: QMouseEvent) -> float:
        return self._axes().value_at(event.position().x())

    def _handles(self) -> list[_Handle]:
        variable = self.variable
        handles = []
        for term in range(len(variable.terms) - 1):
            value = editing.boundary(variable, term)
            height = float(variable.terms[term].membership(np.array(value))[1])
            handles.append(_Handle(editing.boundary_corners(term), value, height))
        return handles + [
            _Handle([corner], corner.value(variable), _HEIGHTS[corner.bound][corner.position])
            for corner in editing.corners(variable)
            if corner.term == self.term
            and not (editing.is_origin(corner) or corner in editing.top_corners(variable))
        ]

    def _handle_at(self, position: QPointF) -> _Handle | None:
        def distance(handle: _Handle) -> float:
            # Of corners that coincide, a press left of them takes the first, and one to the right the last.
            nudge = QPointF(0.01 * handle.corners[0].position, 0)
            return (self.point(handle.value, handle.height) + nudge - position).manhattanLength()

        nearest = min(self._handles(), key=distance)
        return nearest if distance(nearest) <= _REACH_PX else None

    def _paint_term(self, painter: QPainter, axes: Axes, index: int) -> None:
        term, chosen = self.variable.terms[index], index == self.term
        colour = colours().series[1] if chosen else colours().accent
        footprint = QPainterPath()
        for bound, heights in _HEIGHTS.items():
            footprint.addPolygon(QPolygonF(list(map(axes.point, getattr(term, bound), heights))))
        painter.setPen(QPen(_tinted(colour, 255 if chosen else 170), 1))
        painter.setBrush(_tinted(colour, 90 if chosen else 45))
        painter.drawPath(footprint)
        name = TERM_LABELS[self._index][index]
        width = painter.fontMetrics().horizontalAdvance(name)
        above = axes.point(sum(term.upper) / 4, 1)
        painter.setPen(QColor(colour))
        painter.drawText(QPointF(above.x() - width / 2, above.y() - 7), name)

    def _paint_handle(self, painter: QPainter, handle: _Handle) -> None:
        centre, c = self.point(handle.value, handle.height), colours()
        if len(handle.corners) > 1:
            painter.setPen(QPen(QColor(c.surface), 1))
            painter.setBrush(QColor(c.text))
            tips = ((-7, 0), (0, -6), (7, 0), (0, 6))
            painter.drawPolygon(QPolygonF([centre + QPointF(*tip) for tip in tips]))
        else:
            painter.setPen(QPen(QColor(c.series[1]), 1.5))
            painter.setBrush(QColor(c.series[1] if handle.corners[0].bound == "upper" else c.surface))
            painter.drawEllipse(centre, 4, 4)


def _tinted(colour: str, alpha: int) -> QColor:
    tint = QColor(colour)
    tint.setAlpha(alpha)
    return tint
