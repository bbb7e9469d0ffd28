"""Fixed scales with their ticks and titles, for small plots that paint themselves.

A pyqtgraph plot takes some 25 ms to build and draw, too long for a page that has four.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from roadjury.gui.plots.base import small_font
from roadjury.gui.widgets.theme import colours

_LEFT_PX, _BOTTOM_PX, _TITLE_PX, _EDGE_PX = 30, 20, 16, 8
_MOST_TICKS = 6


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    title: str = ""
    marks: Sequence[tuple[float, str]] = ()
    """Without them, round numbers from zero up."""

    @property
    def ticks(self) -> Sequence[tuple[float, str]]:
        if self.marks:
            return self.marks
        decade = 10 ** np.floor(np.log10(self.high / _MOST_TICKS))
        step = next(decade * each for each in (1, 2, 5, 10) if decade * each * _MOST_TICKS >= self.high)
        return [(value, f"{value:g}") for value in np.arange(0, self.high, step).tolist()]

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)


class Axes:
    def __init__(self, bounds: QRectF, across: Scale, up: Scale) -> None:
        self._bounds, self._across, self._up = bounds, across, up
        left, bottom = _LEFT_PX + _TITLE_PX * bool(up.title), _BOTTOM_PX + _TITLE_PX * bool(across.title)
        self.area = QRectF(bounds.adjusted(left, _EDGE_PX, -_EDGE_PX, -bottom).toRect())

    def point(self, across: float, up: float) -> QPointF:
        """In pixels."""
        area = self.area
        x = area.left() + area.width() * self._across.share(across)
        return QPointF(x, area.bottom() - area.height() * self._up.share(up))

    def value_at(self, x: float) -> float:
        scale = self._across
        return scale.low + (x - self.area.left()) / self.area.width() * (scale.high - scale.low)

    def paint(self, painter: QPainter) -> None:
        area, centre = self.area, Qt.AlignmentFlag.AlignCenter
        xs = {round(self.point(value, 0).x()): text for value, text in self._across.ticks}
        ys = {round(self.point(0, value).y()): text for value, text in self._up.ticks}
        painter.save()
        painter.setPen(QColor(colours().control))
        painter.drawPolyline([area.topLeft(), area.bottomLeft(), area.bottomRight()])
        painter.drawLines([QLineF(x, area.bottom(), x, area.bottom() + 3) for x in xs])
        painter.drawLines([QLineF(area.left() - 3, y, area.left(), y) for y in ys])
        painter.setPen(QColor(colours().muted))
        painter.setFont(small_font())
        for x, text in xs.items():
            painter.drawText(QRectF(x - 30, area.bottom() + 4, 60, _TITLE_PX), centre, text)
        for y, text in ys.items():
            painter.drawText(
                QPointF(area.left() - 6 - painter.fontMetrics().horizontalAdvance(text), y + 4), text
            )
        below = QRectF(area.left(), area.bottom() + _BOTTOM_PX, area.width(), _TITLE_PX)
        painter.drawText(below, centre, self._across.title)
        painter.translate(self._bounds.bottomLeft())
        painter.rotate(-90)
        painter.drawText(QRectF(0, 0, self._bounds.height(), _TITLE_PX), centre, self._up.title)
        painter.restore()
