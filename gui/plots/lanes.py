"""The lanes of a timeline: curves, a score with its band, and ribbons. They paint in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen

from roadjury.engine.arrays import Bools, Floats, Ints, step_at
from roadjury.engine.fuzzy.styles import STYLE_CUTS
from roadjury.gui.plots.envelope import column_edges, column_maxima, curve_points
from roadjury.gui.widgets.theme import colours

Span = tuple[float, float]
_NEAR_S = 0.2
"""A read-out shows no sample further from the cursor than this, or than one step of a slower signal."""
_NARROWEST_MARK_PX = 4
_MOST_BOLD_POINTS = 500


@dataclass
class Lane:
    """`weight` is its share of the height; a lane without one is a thin strip."""

    title: str
    weight: float = field(default=1.0, kw_only=True)
    limits: Span = field(default=(0.0, 1.0), kw_only=True)
    ticks: Sequence[float] = field(default=(), kw_only=True)
    note: str = field(default="", kw_only=True)
    """Stands at the right end of the title's line, where there is room."""

    def paint(self, painter: QPainter, box: QRectF, span_s: Span) -> None:
        raise NotImplementedError

    def readouts(self, time_s: float) -> list[tuple[str, str]]:
        """Texts, with their colours, for the moment under the cursor."""
        raise NotImplementedError

    def scaled_like(self, other: "Lane") -> "Lane":
        """With a scale that has room for `other` too."""
        return self

    def cropped(self, span_s: Span) -> "Lane":
        """For showing only this span, on a scale that fits it."""
        return self

    def y_of(self, values: Floats, box: QRectF) -> Floats:
        low, high = self.limits
        return box.bottom() - (values - low) * (box.height() / (high - low))


@dataclass(frozen=True)
class Curve:
    name: str
    values: Floats
    colour: str
    time_s: Floats | None = None
    """Its own times, where they are not its lane's."""


@dataclass
class CurveLane(Lane):
    time_s: Floats
    curves: Sequence[Curve]
    least_top: float
    """The scale reaches at least this far, so that small noise looks small."""
    signed: bool = True
    guides: Sequence[float] = field(default=(), kw_only=True)
    """Values at which to draw a dashed line, such as thresholds."""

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

    def cropped(self, span_s: Span) -> Lane:
        curves = []
        for curve in self.curves:
            first, last = (time_s := self._times(curve)).searchsorted(span_s)
            kept = slice(max(first - 1, 0), last + 1)
            curves.append(replace(curve, values=curve.values[kept], time_s=time_s[kept]))
        return replace(self, curves=curves)

    def paint(self, painter: QPainter, box: QRectF, span_s: Span) -> None:
        if self.guides:
            painter.setPen(QPen(QColor(colours().faint), 0, Qt.PenStyle.DashLine))
            heights = self.y_of(np.array(self.guides), box).round()
            painter.drawLines([QLineF(box.left(), y, box.right(), y) for y in heights])
        for curve in reversed(self.curves):
            time_s, values = curve_points(self._times(curve), curve.values, span_s, int(box.width()))
            x = box.left() + (time_s - span_s[0]) * (box.width() / (span_s[1] - span_s[0]))
            # Qt strokes wide lines a hundred times slower than hairlines.
            few = len(x) < _MOST_BOLD_POINTS
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, span_s[1] - span_s[0] < 2 * box.width())
            painter.setPen(QPen(QColor(curve.colour), 1.5 if few else 0))
            painter.drawPath(path := pg.arrayToQPath(x, self.y_of(values, box), connect="finite"))
            if not few and (ratio := painter.device().devicePixelRatio()) > 1:
                painter.drawPath(path.translated(0, 1 / ratio))  # One hairline is faint on a dense screen.

    def readouts(self, time_s: float) -> list[tuple[str, str]]:
        values = [_value_near(self._times(curve), curve.values, time_s) for curve in self.curves]
        return [
            (f"{curve.name} {self._text(value) if np.isfinite(value) else '–'}".strip(), curve.colour)
            for curve, value in zip(self.curves, values, strict=True)
        ]

    def _text(self, value: float) -> str:
        return f"{value:z.1f}"

    def _times(self, curve: Curve) -> Floats:
        return self.time_s if curve.time_s is None else curve.time_s


@dataclass
class ChannelLane(CurveLane):
    """A logged channel of any size, on a scale from its least value to its greatest."""

    least_top: float = 0.0

    def __post_init__(self) -> None:
        low = min(np.fmin.reduce(curve.values, initial=np.inf) for curve in self.curves)
        high = max(np.fmax.reduce(curve.values, initial=-np.inf) for curve in self.curves)
        if not np.isfinite(high - low):
            low = high = 0.0
        self._peak, margin = 0.0, 0.06 * (high - low) or max(abs(high) * 0.01, 1.0)
        self.limits, self.ticks = (low - margin, high + margin), sorted({low, high})

    def scaled_like(self, other: Lane) -> Lane:
        return self

    def _text(self, value: float) -> str:
        return (
            f"{value:z.8g}" if abs(value) >= 1000 or self.limits[1] - self.limits[0] < 1 else f"{value:z.4g}"
        )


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


@dataclass
class MarkLane(Lane):
    """Named stretches that stay visible however far the view zooms out. Earlier ones lie on top."""

    spans_s: Floats
    """Shape (n, 2). They may overlap."""
    names: Sequence[str]
    is_faded: Bools
    colour: QColor

    def paint(self, painter: QPainter, box: QRectF, span_s: Span) -> None:
        width = int(box.width())
        edges = (self.spans_s - span_s[0]) * (width / (span_s[1] - span_s[0]))
        edges += np.maximum(_NARROWEST_MARK_PX - np.diff(edges), 0) * (-0.5, 0.5)
        columns = edges.round().clip(0, width).astype(int)
        for chosen, colour, inset in ((self.is_faded, colours().faint, 5), (~self.is_faded, self.colour, 1)):
            starts, stops = (np.bincount(each, minlength=width + 1) for each in columns[chosen].T)
            top = np.where((starts - stops).cumsum()[:-1] > 0, box.top() + inset, np.nan)
            _fill_columns(painter, box.left(), top, top + box.height() - 2 * inset, QColor(colour))

    def readouts(self, time_s: float) -> list[tuple[str, str]]:
        here = np.flatnonzero((self.spans_s[:, 0] <= time_s) & (time_s <= self.spans_s[:, 1]))
        return [(self.names[index], colours().text) for index in here[:2]]


def _value_near(times_s: Floats, values: Floats, time_s: float) -> float:
    """The sample nearest to a time; NaN if that time lies in a gap."""
    if not len(times_s):
        return np.nan
    after = int(times_s.searchsorted(time_s))
    index = min((max(after - 1, 0), min(after, len(times_s) - 1)), key=lambda i: abs(times_s[i] - time_s))
    step_s = np.diff(times_s[max(index - 2, 0) : index + 3]).min(initial=np.inf)
    return values[index] if abs(times_s[index] - time_s) < max(_NEAR_S, step_s) else np.nan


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
