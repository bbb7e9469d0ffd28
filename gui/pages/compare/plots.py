"""Windows as points, and each style's spread as box plots."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from roadjury.engine.arrays import Floats
from roadjury.engine.compare.figures import STATISTICS
from roadjury.engine.compare.methods import Method
from roadjury.engine.compare.pool import sample_rows
from roadjury.engine.fuzzy.rules import INPUT_LABELS
from roadjury.engine.fuzzy.styles import STYLE_NAMES
from roadjury.engine.style.explain import FEATURE_UNITS
from roadjury.gui.plots.axes import Axes, Scale
from roadjury.gui.plots.base import style_plot
from roadjury.gui.widgets.theme import colours, style_colour

FEATURE_TITLES = [
    f"{name.capitalize()}, {unit}" for name, unit in zip(INPUT_LABELS, FEATURE_UNITS, strict=True)
]
MOST_POINTS = 1500
SYMBOLS = {"o": "●", "s": "■", "t1": "▲"}
"""One for each style: pyqtgraph's name, and the character for a key."""
_FIVE_NUMBERS = slice(STATISTICS.index("min"), None)
_STYLES = Scale(-0.5, len(STYLE_NAMES) - 0.5, marks=list(enumerate(SYMBOLS.values())))


class Scatter(pg.GraphicsLayoutWidget):
    """The baseline's windows beside the chosen method's."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Windows by style")
        self.setBackground(colours().surface)
        self.setAntialiasing(True)
        self.ci.setContentsMargins(0, 0, 0, 0)
        self.plots = [self.ci.addPlot(enableMenu=False) for _ in range(2)]
        self._points = [[pg.ScatterPlotItem(pen=None, size=5, symbol=s) for s in SYMBOLS] for _ in self.plots]
        for plot, items in zip(self.plots, self._points, strict=True):
            plot.setMouseEnabled(False, False)
            for style, item in enumerate(items):
                colour = style_colour(style)
                colour.setAlpha(180)
                item.setBrush(colour)
                plot.addItem(item)

    def show_methods(self, baseline: Method, method: Method, across: int, up: int) -> None:
        rows = sample_rows(len(method.style), MOST_POINTS)
        for plot, items, each in zip(self.plots, self._points, (baseline, method), strict=True):
            features, styles = each.features[rows], each.style[rows]
            for style, item in enumerate(items):
                shown = features[(styles == style) & np.isfinite(features[:, [across, up]]).all(axis=1)]
                item.setData(shown[:, across], shown[:, up])
            plot.setTitle(each.name, color=colours().text, size="12px")
            style_plot(plot, FEATURE_TITLES[across], FEATURE_TITLES[up] if plot is self.plots[0] else "")
            # A few wild windows must not squeeze the rest into a corner.
            right, top = 0.1 + 1.2 * np.quantile(np.nan_to_num(features[:, [across, up]]), 0.995, axis=0)
            plot.setRange(xRange=(0, right), yRange=(0, top), padding=0.04)


class BoxPlots(QWidget):
    """For each feature and style: the baseline's box hollow, the method's filled."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Quartiles of each feature by style")
        self.setMinimumHeight(80)
        self._features: Floats = np.empty(0)

    def show_methods(self, baseline: Method, method: Method) -> None:
        both = np.array([baseline.statistics, method.statistics])[:, : len(STYLE_NAMES), :, _FIVE_NUMBERS]
        self._features = np.moveaxis(both, 2, 0)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        width = self.width() // len(FEATURE_TITLES)
        with QPainter(self) as painter:
            for index, five_numbers in enumerate(self._features):
                *_, q3, most = np.fmax.reduce(five_numbers, axis=(0, 1), initial=0.1)
                # One wild window must not flatten the boxes, so a long whisker leaves the plot.
                top = min(most, 2.5 * q3)
                up = Scale(-0.03 * top, 1.03 * top, FEATURE_TITLES[index])
                axes = Axes(QRectF(index * width, 0, width, self.height()), _STYLES, up)
                axes.paint(painter)
                painter.save()
                painter.setClipRect(axes.area)
                for filled, style in np.argwhere(~np.isnan(five_numbers[:, :, 0])).tolist():
                    _paint_box(painter, axes, style, five_numbers[filled, style], filled=bool(filled))
                painter.restore()


def _paint_box(painter: QPainter, axes: Axes, style: int, five_numbers: Floats, *, filled: bool) -> None:
    least, q1, median, q3, most = five_numbers.tolist()
    x, colour, at = style + (0.19 if filled else -0.19), style_colour(style), axes.point
    painter.setPen(QPen(colour, 1))
    painter.drawLines([QLineF(at(x, least), at(x, q1)), QLineF(at(x, q3), at(x, most))])
    painter.setBrush(colour if filled else Qt.BrushStyle.NoBrush)
    painter.drawRect(QRectF(at(x - 0.15, q3), at(x + 0.15, q1)))
    painter.setPen(QPen(QColor(colours().text), 2, c=Qt.PenCapStyle.FlatCap))
    painter.drawLine(at(x - 0.13, median), at(x + 0.13, median))
