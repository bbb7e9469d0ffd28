"""A confusion matrix of workload levels."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from roadjury.engine.arrays import Ints
from roadjury.gui.plots.base import small_font
from roadjury.gui.widgets.theme import colours

_NAMES_PX, _HEAD_PX = 76, 30
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class ConfusionView(QWidget):
    """A row for each rated level, shaded by its own shares."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Confusion matrix")
        self.setMinimumSize(280, 130)
        self.show_matrix(np.zeros((0, 0), int), ())

    def show_matrix(self, seconds: Ints, names: Sequence[str]) -> None:
        self.seconds, self._names = seconds, names
        cells = (f"rated {names[i]}, inferred {names[j]}: {n} s" for (i, j), n in np.ndenumerate(seconds))
        self.setAccessibleDescription("; ".join(cells))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not len(self.seconds):
            return
        c, count = colours(), len(self.seconds)
        width, height = (self.width() - _NAMES_PX) / count, (self.height() - _HEAD_PX) / count
        with QPainter(self) as painter:
            painter.setFont(small_font())
            painter.setPen(QColor(c.muted))
            painter.drawText(QRectF(0, 0, _NAMES_PX - 6, _HEAD_PX), _RIGHT, "inferred →\nrated ↓")
            for index, name in enumerate(self._names):
                painter.drawText(QRectF(_NAMES_PX + index * width, 0, width, _HEAD_PX), _CENTRED, name)
                painter.drawText(QRectF(0, _HEAD_PX + index * height, _NAMES_PX - 6, height), _RIGHT, name)
            for (rated, inferred), seconds in np.ndenumerate(self.seconds):
                cell = QRectF(_NAMES_PX + inferred * width, _HEAD_PX + rated * height, width - 2, height - 2)
                shade = QColor(c.button)
                shade.setAlphaF(0.05 + 0.6 * seconds / max(self.seconds[rated].sum(), 1))
                painter.fillRect(cell, shade)
                painter.setPen(QColor(c.text))
                painter.drawText(cell, _CENTRED, f"{seconds:,}")
                if rated == inferred:
                    painter.setPen(QColor(c.accent))
                    painter.drawRect(cell)
