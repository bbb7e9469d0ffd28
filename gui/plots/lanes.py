"""The lanes of a timeline: curves, a score with its band, and ribbons. They paint in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen

from roadjury.engine.arrays import Bools, Floats, Ints, step_at
from roadjury.engine.fuzzy.styles import STYLE_CUTS
from roadjury.gui.plots.envelope import column_edges, column_maxima, curve_points
from roadjury.gui.widgets.theme import colours

Span = tuple[float, float]


@dataclass
class Lane:
    """`weight` is its share of the height; a lane without one is a thin strip."""

    title: str
    weight: float = field(default=1.0, kw_only=True)
    limits: Span = field(default=(0.0, 1.0), kw_only=True)
    ticks: Sequence[float] = field(default=(), kw_only=True)

    def paint(self, painter: QPainter, box: QRectF, span_s: Span) -> None:
        raise NotImplementedError

    def readouts(self, time_s: float) -> list[tuple[str, str]]:
        """Texts, with their colours, for the moment under the cursor."""
        raise NotImplementedError

    def scaled_like(self, other: "Lane") -> "Lane":
        """With a scale that has room for `other` too."""
        return self

    def y_of(self, values: Floats, box: QRectF) -> Floats:
        low, high = self.limits
        return box.bottom() - (values - low) * (box.height() / (high - low))


@dataclass(frozen=True)
class Curve:
    name: str
    values: Floats
    colour: str


@dataclass
class CurveLane(Lane):
    time_s: Floats
    curves: Sequence[Curve]
    least_top: float
    """The scale reaches at least this far, so that small noise looks small."""
    signed: bool = True

    def __post_init__(self) -> None:
        peak = max(np.fmax.reduce(np.abs(curve.values), initial=self.least_top) for curve in self.curves)
        decade = 10 ** np.floor(np.log10(peak))
        tick = max(step * decade for step in (1, 1.5, 2, 3, 4, 5, 6, 8) if step * decade <= peak * 1.001)
        self._peak = peak
        self.limits = (-1.04 * peak if self.signed else 0.0, 1.04 * peak)
        self.ticks = (-tick, 0, tick) if self.signed else (0, tick / 2, tick)

    def scaled_like(self, other: Lane) -> Lane:
        if isinstance(other, CurveLane) and other._peak > self._peak:
            return replace(self, least_top=other._peak)
        return self

    def paint(self, painter: QPainter, box: QRectF, span_s: Span) -> None:
        for curve in reversed(self.curves):
            time_s, values = curve_points(self.time_s, curve.values, span_s, int(box.width()))
            x = box.left() + (time_s - span_s[0]) * (box.width() / (span_s[1] - span_s[0]))
            # Qt strokes wide lines a hundred times slower than hairlines.
            few = len(x) < box.width() / 2
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, span_s[1] - span_s[0] < 2 * box.width())
            painter.setPen(QPen(QColor(curve.colour), 1.5 if few else 0))
            painter.drawPath(path := pg.arrayToQPath(x, self.y_of(values, box), connect="finite"))
            if not few and (ratio := painter.device().devicePixelRatio()) > 1:
                painter.drawPath(path.translated(0, 1 / ratio))  # One hairline is faint on a dense screen.

    def readouts(self, time_s: float) -> list[tuple[str, str]]:
        index = min(int(np.searchsorted(self.time_s, time_s - 0.05)), len(self.time_s) - 1)
        here = index >= 0 and abs(self.time_s[index] - time_s) < 0.2
        texts = []
        for curve in self.curves:
            value = curve.values[index] if here else np.nan
            texts.append(
                (f"{curve.name} {f'{value:z.1f}' if np.isfinite(value) else '–'}".strip(), curve.colour)
            )
        return texts


@dataclass
class _StepLane(Lane):
    start_s: Floats
    end_s: Floats

    def _maxima(self, values: Floats, box: QRectF, span_s: Span) -> Floats:
        return column_maxima(self.start_s, self.end_s, values, column_edges(span_s, int(box.width())))

    def _step_at(self, time_s: float) -> int:
        return int(step_at(self.start_s, self.end_s, np.array(time_s)))


@dataclass
class ScoreLane(_StepLane):
    low: Floats
    high: Floats

    def __post_init__(self) -> None:
        self.ticks = STYLE_CUTS
        self._score = (self.low + self.high) / 2
        self._outlines = np.array([self.high, -self.low, self._score, -self._score])

    def paint(self, painter: QPainter, box: QRectF, span_s: Span) -> None:
        line, band = QColor(colours().series[2]), QColor(colours().control)
        signs = np.array([[1], [-1], [1], [-1]])
        high, low, top, bottom = self.y_of(signs * self._maxima(self._outlines, box, span_s), box).round()
        _fill_columns(painter, box.left(), high, low, band)
        _fill_columns(painter, box.left(), top - 1, bottom + 1, line)

    def readouts(self, time_s: float) -> list[tuple[str, str]]:
        index = self._step_at(time_s)
        if index < 0 or np.isnan(self.low[index]):
            return [("–", colours().text)]
        return [
            (
                f"{self._score[index]:.2f} (band {self.low[index]:.2f} to {self.high[index]:.2f})",
                colours().text,
            )
        ]


@dataclass
class RibbonLane(_StepLane):
    """Higher classes stand taller, so colour is not the only cue and none hides another when zoomed out."""

    classes: Ints
    names: Sequence[str]
    palette: Sequence[QColor]
    hatched: Bools | None = None

    def __post_init__(self) -> None:
        marks = [self.classes == level for level in range(len(self.palette))]
        self._present = np.where([*marks, *([] if self.hatched is None else [self.hatched])], 1.0, np.nan)

    def paint(self, painter: QPainter, box: QRectF, span_s: Span) -> None:
        bottoms = box.bottom() * self._maxima(self._present, box, span_s)
        for level in reversed(range(len(self.palette))):
            height = round(box.height() * (0.3 + 0.7 * (level + 1) / len(self.palette)))
            _fill_columns(painter, box.left(), bottoms[level] - height, bottoms[level], self.palette[level])
        first, last = self.start_s.searchsorted(span_s)
        # Hatching means nothing once a window is only a pixel or two wide.
        if self.hatched is not None and last - first < box.width() / 3:
            stripes = QBrush(QColor(colours().surface), Qt.BrushStyle.BDiagPattern)
            _fill_columns(painter, box.left(), bottoms[-1] - box.height(), bottoms[-1], stripes)

    def readouts(self, time_s: float) -> list[tuple[str, str]]:
        index = self._step_at(time_s)
        if index < 0 or self.classes[index] < 0:
            return [("–", colours().text)]
        doubt = ", uncertain" if self.hatched is not None and self.hatched[index] else ""
        return [(self.names[self.classes[index]] + doubt, colours().text)]


def _fill_columns(
    painter: QPainter, left: float, top: Floats, bottom: Floats, brush: QBrush | QColor
) -> None:
    """One rectangle for each run of equal pixel columns; NaN leaves a column blank."""
    changes = np.ones(len(top) + 1, bool)
    changes[1:-1] = (top[1:] != top[:-1]) | (bottom[1:] != bottom[:-1])
    edges = changes.nonzero()[0]
    filled = np.isfinite(top[edges[:-1]])
    starts, stops = edges[:-1][filled], edges[1:][filled]
    if not len(starts):
        return
    boxes = PrimitiveArray(QRectF, 4)
    boxes.resize(len(starts))
    boxes.ndarray().T[:] = left + starts, top[starts], stops - starts, bottom[starts] - top[starts]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRects(*boxes.drawargs())
    painter.setBrush(Qt.BrushStyle.NoBrush)
