"""A percentile and its interval, on the scale from calm to aggressive."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from roadjury.engine.fuzzy.styles import STYLE_NAMES
from roadjury.engine.style.rank import AGGRESSIVE_FROM, CALM_BELOW
from roadjury.gui.plots.base import small_font
from roadjury.gui.widgets.theme import colours, style_colour

_EDGE_PX, _BAND_TOP_PX, _BAND_PX, _MARKER_Y_PX = 6, 19, 7, 10
_ALIGNMENTS = (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight)


class RankBar(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Percentile, from calm to aggressive")
        self.setMinimumSize(170, 42)
        self.percentiles = (np.nan, np.nan, np.nan)

    def sizeHint(self) -> QSize:
        return QSize(230, 42)

    def set_rank(self, low: float, middle: float, high: float) -> None:
        """Percentiles from 0 to 100. With NaN, the scale is greyed out."""
        self.percentiles = low, middle, high
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        c, is_ranked = colours(), np.isfinite(self.percentiles[1])
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(small_font())
            edges = map(self._x_of, (0, CALM_BELOW, AGGRESSIVE_FROM, 100))
            words = QRectF(_EDGE_PX, _BAND_TOP_PX + _BAND_PX + 1, self.width() - 2 * _EDGE_PX, 15)
            for style, (left, right) in enumerate(pairwise(edges)):
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(style_colour(style) if is_ranked else QColor(c.border))
                painter.drawRoundedRect(QRectF(left, _BAND_TOP_PX, right - left - 1.5, _BAND_PX), 2, 2)
                painter.setPen(QColor(c.muted if is_ranked else c.faint))
                painter.drawText(words, _ALIGNMENTS[style], STYLE_NAMES[style])
            if is_ranked:
                low, middle, high = (QPointF(self._x_of(each), _MARKER_Y_PX) for each in self.percentiles)
                painter.setPen(QPen(QColor(c.text), 2, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(low, high)
                painter.setPen(QPen(QColor(c.surface), 1.5))
                painter.setBrush(QColor(c.text))
                painter.drawEllipse(middle, 5, 5)

    def _x_of(self, percentile: float) -> float:
        return _EDGE_PX + (self.width() - 2 * _EDGE_PX) * percentile / 100
