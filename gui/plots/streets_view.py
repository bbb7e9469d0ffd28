"""A view of the ground that pans and zooms, with a scale bar and, where there is a map, its streets."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from roadjury.engine.roads.plane import Points
from roadjury.gui.plots.base import small_font
from roadjury.gui.plots.streets import Backdrop
from roadjury.gui.plots.streets_viewport import Viewport
from roadjury.gui.state.jobs import Jobs
from roadjury.gui.widgets.theme import colours

_MARGIN_PX = 22
_SPARE_PX = 80
"""The backdrop is drawn this much beyond the view, so that a short drag shows no blank edge."""
_SETTLE_MS = 60
_CLICK_PX = 4
_ZOOM_STEP, _KEY_STEP_PX = 1.3, 60
_SMALLEST_EXTENT_M, _MOST_PIXELS_PER_METRE = 10.0, 40.0
_KEY_DIRECTIONS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -1j, Qt.Key.Key_Down: 1j}
_KEY_ZOOMS = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1}


class GroundView(QWidget):
    """The wheel or + and - zoom, dragging or the arrows pan, and a double click or Home shows it all."""

    widest_zoom = 1.0
    """How far the view zooms out, as a share of the scale that shows it all."""

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name)
        self.setMinimumSize(160, 120)
        self.empty_text = ""
        self.backdrop: Backdrop | None = None
        self._jobs: Jobs | None = None
        self._drawn: tuple[Viewport, QImage] | None = None
        self._asked: Viewport | None = None
        self._extent_m: tuple[complex, complex] | None = None
        self._moved_to: Viewport | None = None
        self._pressed = self._dragged = 0j
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settling.timeout.connect(self._draw_backdrop)

    def paint_marks(self, painter: QPainter, viewport: Viewport) -> None:
        """Draws what lies over the backdrop."""

    def pick(self, point_px: complex) -> None:
        """Answers a click."""

    def set_extent(self, points_m: Points) -> None:
        """What "all" is. Without a known point, the view shows `empty_text`."""
        known = points_m[np.isfinite(points_m)]
        bounds = [complex(pick(known.real), pick(known.imag)) for pick in (np.min, np.max) if len(known)]
        self._extent_m = (bounds[0], bounds[1]) if bounds else None
        self.update()

    def set_backdrop(self, backdrop: Backdrop | None, jobs: Jobs | None = None) -> None:
        if not (backdrop and self.backdrop and backdrop.plane == self.backdrop.plane):
            self._drawn = None
        self.backdrop, self._jobs, self._asked = backdrop, jobs, None
        self.update()

    def show_all(self) -> None:
        self._moved_to = None
        self.update()

    def centre_on(self, point_m: complex, least_pixels_per_metre: float) -> None:
        self._moved_to = Viewport(point_m, max(self.viewport.pixels_per_metre, least_pixels_per_metre), 0)
        self.update()

    @property
    def viewport(self) -> Viewport:
        size_px = complex(self.width(), self.height())
        return replace(self._moved_to, size_px=size_px) if self._moved_to else self._whole()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setPen(colours().muted)
            if self._extent_m is None:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.empty_text)
                return
            viewport = self.viewport
            if self.backdrop and self._asked != viewport:
                self._asked = viewport
                self._settling.start(_SETTLE_MS if self._drawn else 0)
            if self._drawn:
                low_px, high_px = viewport.pixels(self._drawn[0].corners_m)
                painter.drawImage(QRectF(point(low_px), point(high_px)).normalized(), self._drawn[1])
            self.paint_marks(painter, viewport)
            self._paint_scale_and_credit(painter, viewport)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(event.angleDelta().y() / 120, _pixel(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._dragged = _pixel(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_drag = self._dragged != self._pressed or abs(_pixel(event) - self._pressed) >= _CLICK_PX
        if event.buttons() and is_drag and np.isfinite(self._pressed):
            self._pan(self._dragged - _pixel(event))
            self._dragged = _pixel(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (
            self._extent_m
            and self._dragged == self._pressed
            and abs(_pixel(event) - self._pressed) < _CLICK_PX
        ):
            self.pick(_pixel(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.forget_press()
        self.show_all()

    def forget_press(self) -> None:
        """The release that follows a double click is no click, and a move before it is no drag."""
        self._pressed = self._dragged = complex(np.nan)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _KEY_DIRECTIONS:
            self._pan(_KEY_DIRECTIONS[key] * _KEY_STEP_PX)
        elif key in _KEY_ZOOMS:
            self._zoom(_KEY_ZOOMS[key], self.viewport.size_px / 2)
        elif key == Qt.Key.Key_Home:
            self.show_all()
        else:
            super().keyPressEvent(event)

    def _whole(self) -> Viewport:
        low_m, high_m = self._extent_m or (0j, 0j)
        size_m = high_m - low_m
        across = (self.width() - 2 * _MARGIN_PX) / max(size_m.real, _SMALLEST_EXTENT_M)
        upwards = (self.height() - 2 * _MARGIN_PX) / max(size_m.imag, _SMALLEST_EXTENT_M)
        return Viewport((low_m + high_m) / 2, min(across, upwards), complex(self.width(), self.height()))

    def _pan(self, by_px: complex) -> None:
        viewport = self.viewport
        self._moved_to = replace(
            viewport, centre_m=viewport.centre_m + by_px.conjugate() / viewport.pixels_per_metre
        )
        self.update()

    def _zoom(self, steps: float, anchor_px: complex) -> None:
        viewport, whole = self.viewport, self._whole().pixels_per_metre
        scale = min(viewport.pixels_per_metre * _ZOOM_STEP**steps, max(_MOST_PIXELS_PER_METRE, whole))
        scale = max(scale, self.widest_zoom * whole)
        anchor_m = complex(viewport.metres(np.array(anchor_px)))
        centre_m = anchor_m + (viewport.centre_m - anchor_m) * viewport.pixels_per_metre / scale
        self._moved_to = None if scale == whole else Viewport(centre_m, scale, 0)
        self.update()

    def _draw_backdrop(self) -> None:
        backdrop, viewport = self.backdrop, self.viewport.widened(_SPARE_PX)
        palette, pixel_ratio = colours(), self.devicePixelRatio()

        def show(image: QImage) -> None:
            if isValid(self) and backdrop is self.backdrop:
                self._drawn = viewport, image
                self.update()

        if backdrop and self._jobs:
            self._jobs.run(
                f"streets {id(self)}",
                "",
                lambda progress: backdrop.draw(viewport, palette, pixel_ratio, progress),
                show,
                lambda _: None,  # An index that has gone is the Map page's to report.
            )

    def _paint_scale_and_credit(self, painter: QPainter, viewport: Viewport) -> None:
        most_m = min(self.width() / 3, 160) / viewport.pixels_per_metre
        decade = 10 ** np.floor(np.log10(most_m))
        length_m = max(step * decade for step in (1, 2, 5) if step * decade <= most_m)
        left, base, length = 6, self.height() - 5, round(length_m * viewport.pixels_per_metre)
        text = f"{length_m / 1000:g} km" if length_m >= 1000 else f"{length_m:g} m"
        painter.setPen(QPen(QColor(colours().muted), 1.2))
        painter.setFont(small_font())
        corners = [(left, base - 4), (left, base), (left + length, base), (left + length, base - 4)]
        if self.backdrop:
            bar_width = left + length + 10 + painter.fontMetrics().horizontalAdvance(text)
            painter.fillRect(QRectF(0, self.height() - 16, bar_width, 16), QColor(colours().surface))
        painter.drawPolyline([QPointF(*corner) for corner in corners])
        painter.drawText(left + length + 6, base + 1, text)
        if self.backdrop and (credit := self.backdrop.credit):
            width = painter.fontMetrics().horizontalAdvance(credit) + 8
            fits_beside = left + length + 56 + width < self.width()
            box = QRectF(self.width() - width, self.height() - 16 if fits_beside else 0, width, 16)
            painter.fillRect(box, QColor(colours().surface))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, credit)


def point(point_px: complex) -> QPointF:
    return QPointF(point_px.real, point_px.imag)


def _pixel(event: QMouseEvent | QWheelEvent) -> complex:
    return complex(event.position().x(), event.position().y())
