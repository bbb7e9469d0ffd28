"""A route, true to scale and coloured by class, drawn with no map."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QWheelEvent
from PySide6.QtWidgets import QWidget

from roadjury.engine.arrays import Bools, Floats, Ints
from roadjury.gui.plots.base import small_font
from roadjury.gui.theme import colours

_MARGIN_PX = 22
_MOST_POINTS = 50_000


class RouteView(QWidget):
    """The wheel zooms, dragging pans, a double click shows it all, and a click picks a moment."""

    time_picked = Signal(float)

    def __init__(self) -> None:
        super().__init__(accessibleName="Route")
        self.setMinimumSize(160, 120)
        self.empty_text = "This log has no positions."
        self._cursor_s: float | None = None
        self._picture: QPixmap | None = None
        self._span_s: tuple[float, float] | None = None
        self._pressed = self._dragged = QPointF()
        self._zoom, self._pan = 1.0, QPointF()
        self.set_route(np.empty(0), np.empty(0), np.empty(0))

    def set_route(self, time_s: Floats, x_m: Floats, y_m: Floats) -> None:
        """NaN positions break the line."""
        known = np.isfinite(x_m)
        # A long trip keeps every few points, and each one that breaks the line.
        self._kept = np.flatnonzero(~known | (np.arange(len(x_m)) % (len(x_m) // _MOST_POINTS + 1) == 0))
        self._time_s, self._x_m, self._y_m = time_s[self._kept], x_m[self._kept], y_m[self._kept]
        self._bounds = None
        if known.any():
            left, top = float(np.nanmin(x_m)), float(np.nanmin(y_m))
            self._bounds = QRectF(left, top, float(np.nanmax(x_m)) - left, float(np.nanmax(y_m)) - top)
        self.set_classes(np.full(len(time_s), -1), [])

    def set_classes(self, classes: Ints, palette: Sequence[QColor]) -> None:
        """A class for each point; -1 is grey. Higher classes are drawn wider, and on top."""
        self._classes, self._palette = classes[self._kept], palette
        self._redraw()

    def set_cursor(self, time_s: float | None) -> None:
        self._cursor_s = time_s
        self.update()

    def set_span(self, span_s: tuple[float, float] | None) -> None:
        """Highlights the stretch that the plots show."""
        self._span_s = span_s
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colours().muted)
            if self._bounds is None:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.empty_text)
                return
            if self._span_s:
                self._paint_span(painter, *np.searchsorted(self._time_s, self._span_s))
            if self._picture is None or self._picture.deviceIndependentSize().toSize() != self.size():
                self._picture = self._draw_route()
            painter.drawPixmap(0, 0, self._picture)
            if self._cursor_s is not None:
                index = min(int(np.searchsorted(self._time_s, self._cursor_s)), len(self._time_s) - 1)
                x, y = self._pixels(index)
                if np.isfinite(x):
                    painter.setPen(QPen(QColor(colours().surface), 2))
                    painter.setBrush(QColor(colours().text))
                    painter.drawEllipse(QPointF(float(x), float(y)), 6, 6)

    def wheelEvent(self, event: QWheelEvent) -> None:
        zoom = min(max(self._zoom * 1.3 ** (event.angleDelta().y() / 120), 1.0), 5000.0)
        anchor = event.position() - QRectF(self.rect()).center()
        self._pan = anchor - (anchor - self._pan) * (zoom / self._zoom) if zoom > 1 else QPointF()
        self._zoom = zoom
        self._redraw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._dragged = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pan += event.position() - self._dragged
        self._dragged = event.position()
        self._redraw()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._bounds is not None and (event.position() - self._pressed).manhattanLength() < 4:
            x, y = self._pixels(slice(None))
            nearest = np.nanargmin(np.hypot(x - event.position().x(), y - event.position().y()))
            self.time_picked.emit(float(self._time_s[nearest]))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.show_all()

    def show_all(self) -> None:
        self._zoom, self._pan = 1.0, QPointF()
        self._redraw()

    @property
    def pixels_per_metre(self) -> float:
        assert self._bounds is not None
        across = (self.width() - 2 * _MARGIN_PX) / max(self._bounds.width(), 10)
        return self._zoom * min(across, (self.height() - 2 * _MARGIN_PX) / max(self._bounds.height(), 10))

    def _pixels(self, which: slice | int) -> tuple[Floats, Floats]:
        assert self._bounds is not None
        scale, middle = self.pixels_per_metre, self._bounds.center()
        x = (self._x_m[which] - middle.x()) * scale + self.width() / 2 + self._pan.x()
        return x, (middle.y() - self._y_m[which]) * scale + self.height() / 2 + self._pan.y()

    def _redraw(self) -> None:
        self._picture = None
        self.update()

    def _draw_route(self) -> QPixmap:
        picture = QPixmap(self.size() * self.devicePixelRatio())
        picture.setDevicePixelRatio(self.devicePixelRatio())
        picture.fill(Qt.GlobalColor.transparent)
        x, y = self._pixels(slice(None))
        near = (abs(x - self.width() / 2) < self.width()) & (abs(y - self.height() / 2) < self.height())
        # Points that share a pixel and a class with the one before add nothing to the picture.
        cell = np.where(near, (x // 2 + 4096 * (y // 2)) * 16 + self._classes, 0.5)
        kept = np.flatnonzero(np.diff(cell, prepend=np.inf))
        x, y, classes = np.where(near, x, np.nan)[kept], y[kept], self._classes[kept]
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for level, colour in enumerate([QColor(colours().control), *self._palette], start=-1):
                width = 2 + 2.5 * (level + 1) / max(len(self._palette), 1)
                _draw_steps(painter, x, y, classes[:-1] == level, colour, width)
            self._paint_scale_bar(painter)
        return picture

    def _paint_span(self, painter: QPainter, start: int, stop: int) -> None:
        x, y = self._pixels(slice(start, stop, (stop - start) // 100 + 1))
        if len(x):
            _draw_steps(painter, x, y, np.ones(len(x) - 1, bool), QColor(colours().selection), 14)

    def _paint_scale_bar(self, painter: QPainter) -> None:
        most_m = self.width() / 3 / self.pixels_per_metre
        decade = 10 ** np.floor(np.log10(most_m))
        length_m = max(step * decade for step in (1, 2, 5) if step * decade <= most_m)
        left, base, length = 6, self.height() - 5, round(length_m * self.pixels_per_metre)
        painter.setPen(QPen(QColor(colours().muted), 1.2))
        painter.setFont(small_font())
        corners = [(left, base - 4), (left, base), (left + length, base), (left + length, base - 4)]
        painter.drawPolyline([QPointF(*corner) for corner in corners])
        painter.drawText(
            left + length + 6, base + 1, f"{length_m / 1000:g} km" if length_m >= 1000 else f"{length_m:g} m"
        )


def _draw_steps(painter: QPainter, x: Floats, y: Floats, chosen: Bools, colour: QColor, width: float) -> None:
    """Step i joins points i and i + 1. Separate lines are far quicker to stroke than one wide path."""
    steps = np.column_stack([x[:-1], y[:-1], x[1:], y[1:]])[chosen]
    painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.RoundCap))
    painter.drawLines([QLineF(*step) for step in steps[np.isfinite(steps).all(axis=1)].tolist()])
