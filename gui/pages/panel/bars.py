"""A small bar chart with its figures written on it."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from roadjury.gui.pages.panel.paint import LEFT, RIGHT, Canvas, Colour
from roadjury.gui.widgets.theme import colours

_LINE = 15


class Bar(NamedTuple):
    height: float
    colour: Colour
    above: str = ""
    below: str = ""


class Bars(QWidget):
    def __init__(self, name: str, height: int, ends: tuple[str, str] = ("", "")) -> None:
        """`ends` label the two ends of the axis."""
        super().__init__(accessibleName=name)
        self.setFixedHeight(height)
        self._ends = ends
        self.bars: Sequence[Bar] = ()

    def set_bars(self, bars: Sequence[Bar]) -> None:
        self.bars = bars
        self.setAccessibleDescription(", ".join(f"{bar.below} {bar.above}" for bar in bars if bar.above))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        c = colours()
        lines_below = any(bar.below for bar in self.bars) + any(self._ends)
        base, width = self.height() - _LINE * lines_below, self.width() / max(len(self.bars), 1)
        scale = (base - _LINE) / (max((bar.height for bar in self.bars), default=0) or 1)
        with Canvas(self) as canvas:
            for index, bar in enumerate(self.bars):
                height = max(bar.height * scale, 2)
                box = QRectF(index * width, base - height, width, height)
                inset = max(width * 0.1, (width - 44) / 2)
                canvas.block(box.adjusted(inset, 0, -inset, 0), bar.colour if bar.height else c.control, 2)
                if width >= 22:
                    canvas.text(QRectF(box.x(), box.y() - _LINE, width, _LINE), bar.above, c.text, 11)
                canvas.text(QRectF(box.x(), base, width, _LINE), bar.below, c.muted, 11)
            for text, side in zip(self._ends, (LEFT, RIGHT), strict=True):
                canvas.text(QRectF(0, self.height() - _LINE, self.width(), _LINE), text, c.muted, 11, side)
