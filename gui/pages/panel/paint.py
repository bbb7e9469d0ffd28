"""The few strokes that the panel's pages are made of."""

from functools import cache
from typing import Self

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen
from PySide6.QtWidgets import QWidget

from roadjury.engine.panel.scale import TERM_COUNT
from roadjury.gui.widgets.theme import colours, value_colour

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
TOP = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop
Colour = QColor | str


class Canvas(QPainter):
    """Use it in a `with` block."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)

    def __enter__(self) -> Self:
        return self

    def text(
        self, box: QRectF, text: str, colour: Colour, size: int = 12, align: Qt.AlignmentFlag = CENTRE
    ) -> None:
        """Sizes from 13 pixels up are bold."""
        self.setFont(_font(size))
        self.setPen(colour)
        self.drawText(box, _text_flags(align), text)

    def block(self, box: QRectF, colour: Colour, radius: float = 3) -> None:
        self.setPen(Qt.PenStyle.NoPen)
        self.setBrush(QColor(colour))
        self.drawRoundedRect(box, radius, radius)

    def outline(
        self, box: QRectF, colour: Colour, width: float = 1, radius: float = 3, *, dashed: bool = False
    ) -> None:
        self.setPen(QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
        self.setBrush(Qt.BrushStyle.NoBrush)
        self.drawRoundedRect(box, radius, radius)


@cache
def _font(size: int) -> QFont:
    font = QFont()
    font.setPixelSize(size)
    font.setWeight(QFont.Weight.DemiBold if size >= 13 else QFont.Weight.Normal)
    return font


@cache
def _text_flags(align: Qt.AlignmentFlag) -> int:
    return int(align | Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextDontClip)


@cache
def term_colour(term: int) -> QColor:
    return value_colour(term / TERM_COUNT)


def tint(colour: Colour, strength: float) -> QColor:
    """From the card's own colour at 0 to `colour` at 1."""
    full, none = QColor(colour), QColor(colours().surface)
    channels = ((full.red(), none.red()), (full.green(), none.green()), (full.blue(), none.blue()))
    red, green, blue = (round(low + strength * (high - low)) for high, low in channels)
    return QColor(red, green, blue)
