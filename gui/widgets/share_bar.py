"""The shares of the three styles, as one bar over its key."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from roadjury.engine.fuzzy.styles import STYLE_NAMES
from roadjury.gui.widgets.theme import colours, style_colour


class ShareBar(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Shares of calm, moderate and aggressive driving")
        self.setMinimumWidth(320)
        self.shares: tuple[float, ...] = (np.nan,) * len(STYLE_NAMES)

    def sizeHint(self) -> QSize:
        return QSize(360, 40)

    def set_shares(self, shares: tuple[float, ...]) -> None:
        self.shares = shares
        self.setAccessibleDescription(", ".join(self._texts()))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = painter.font()
            font.setPixelSize(12)
            painter.setFont(font)
            if np.isnan(self.shares[0]):
                _block(painter, QRectF(0, 6, self.width(), 12), QColor(colours().border))
            left, key_left, base = 0.0, 0.0, self.height() - 3
            for style, (share, text) in enumerate(zip(self.shares, self._texts(), strict=True)):
                if share > 0:
                    _block(
                        painter, QRectF(left, 6, max(share * self.width() - 2, 2), 12), style_colour(style)
                    )
                    left += share * self.width()
                _block(painter, QRectF(key_left, base - 9, 9, 9), style_colour(style))
                painter.setPen(QColor(colours().text))
                painter.drawText(QPointF(key_left + 13, base), text)
                key_left += painter.fontMetrics().horizontalAdvance(text) + 26

    def _texts(self) -> list[str]:
        return [
            name if np.isnan(share) else f"{share:.0%} {name}"
            for name, share in zip(STYLE_NAMES, self.shares, strict=True)
        ]


def _block(painter: QPainter, box: QRectF, colour: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(box, 2.5, 2.5)
