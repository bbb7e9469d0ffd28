"""The fleet map: places with episodes, the user's zones, and drawing a new zone."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen, QPolygonF

from roadjury.engine.arrays import Floats
from roadjury.engine.fuzzy.styles import AGGRESSIVE
from roadjury.engine.roads.hotspots import Hotspot, Pattern
from roadjury.engine.roads.plane import Plane, Points
from roadjury.engine.roads.user_limits import Zone
from roadjury.gui.plots.base import small_font
from roadjury.gui.plots.streets import draw_path
from roadjury.gui.plots.streets_view import GroundView, point
from roadjury.gui.plots.streets_viewport import Viewport
from roadjury.gui.widgets.theme import colours, ink_on, style_colour

_REACH_PX = 10
_CLOSE_UP_PIXELS_PER_METRE = 0.6


def pattern_colour(pattern: Pattern) -> QColor:
    if pattern == Pattern.PLACE:
        return style_colour(AGGRESSIVE)
    return QColor(colours().series[1] if pattern == Pattern.DRIVER else colours().faint)


class FleetMapView(GroundView):
    hotspot_picked = Signal(object)
    ground_picked = Signal(object, float)
    """With the longitude and latitude, and how many metres a click may miss by."""
    zone_drawn = Signal(object)
    """With its corners' longitudes and latitudes."""
    drawing_ended = Signal()
    widest_zoom = 0.02

    def __init__(self) -> None:
        super().__init__("Map of the fleet's episodes")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.empty_text = "No trip has latitude and longitude."
        self.plane = Plane(0, 0)
        self._hotspots: Sequence[Hotspot] = []
        self._zones: Sequence[Zone] = []
        self._selected: Hotspot | None = None
        self._street_deg: Floats | None = None
        self._corners_deg: list[Floats] | None = None

    @property
    def is_drawing(self) -> bool:
        return self._corners_deg is not None

    def set_plane(self, plane: Plane) -> None:
        if plane != self.plane:
            self.plane = plane
            self.show_all()

    def set_marks(self, hotspots: Sequence[Hotspot], zones: Sequence[Zone]) -> None:
        self._hotspots, self._zones = hotspots, zones
        self.update()

    def highlight(self, hotspot: Hotspot | None = None, street_deg: Floats | None = None) -> None:
        self._selected, self._street_deg = hotspot, street_deg
        self.update()

    def go_to(self, place_deg: Floats) -> None:
        self.centre_on(complex(self.plane.metres(place_deg)), _CLOSE_UP_PIXELS_PER_METRE)

    def bring_into_view(self, place_deg: Floats) -> None:
        if not self.viewport.shows(self._pixels(place_deg)):
            self.centre_on(complex(self.plane.metres(place_deg)), 0)

    def start_drawing(self) -> None:
        self._corners_deg = []
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setFocus()

    def finish_drawing(self) -> None:
        corners_deg = self._corners_deg
        self.stop_drawing()
        if corners_deg:
            self.zone_drawn.emit(np.array(corners_deg))

    def stop_drawing(self) -> None:
        self._corners_deg = None
        self.unsetCursor()
        self.update()
        self.drawing_ended.emit()

    def pick(self, point_px: complex) -> None:
        place_deg = self.plane.degrees(self.viewport.metres(np.array(point_px)))
        if self._corners_deg is None:
            hits = [
                spot
                for spot, at_px in self._placed(self.viewport)
                if abs(at_px - point_px) <= _radius_px(spot)
            ]
            if hits:
                self.hotspot_picked.emit(hits[0])
            else:
                self.ground_picked.emit(place_deg, _REACH_PX / self.viewport.pixels_per_metre)
        elif len(self._corners_deg) > 2 and abs(self._pixels(self._corners_deg[0]) - point_px) < _REACH_PX:
            self.finish_drawing()
        else:
            self._corners_deg.append(place_deg)
            self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.is_drawing:
            self.forget_press()
            self.finish_drawing()
        else:
            super().mouseDoubleClickEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._corners_deg is not None and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.finish_drawing()
        elif self._corners_deg is not None and event.key() == Qt.Key.Key_Escape:
            self.stop_drawing()
        elif self._corners_deg and event.key() == Qt.Key.Key_Backspace:
            self._corners_deg.pop()
            self.update()
        else:
            super().keyPressEvent(event)

    def paint_marks(self, painter: QPainter, viewport: Viewport) -> None:
        painter.setFont(small_font())
        if self._street_deg is not None:
            draw_path(painter, self._pixels(self._street_deg), viewport, QPen(QColor(colours().text), 4))
        for zone in self._zones:
            _paint_area(
                painter, self._pixels(np.array(zone.corners_deg)), f"{zone.name} · {zone.limit_kmh:.0f} km/h"
            )
        if self._corners_deg:
            corners_px = self._pixels(np.array(self._corners_deg))
            _paint_area(painter, corners_px, "")
            painter.setBrush(QColor(colours().surface))
            for corner_px in corners_px:
                painter.drawEllipse(point(corner_px), 4, 4)
        for spot, at_px in reversed(self._placed(viewport)):
            colour, radius_px, is_selected = (
                pattern_colour(spot.pattern),
                _radius_px(spot),
                spot is self._selected,
            )
            painter.setPen(
                QPen(
                    QColor(colours().text if is_selected else colours().surface), 2.5 if is_selected else 1.5
                )
            )
            painter.setBrush(colour)
            painter.drawEllipse(point(at_px), radius_px, radius_px)
            if (count := spot.passages_with_episode.total()) > 1:
                painter.setPen(ink_on(colour))
                painter.drawText(
                    QRectF(at_px.real - 30, at_px.imag - 10, 60, 20),
                    Qt.AlignmentFlag.AlignCenter,
                    f"{count:,}",
                )

    def _pixels(self, points_deg: Floats) -> Points:
        return self.viewport.pixels(self.plane.metres(points_deg))

    def _placed(self, viewport: Viewport) -> list[tuple[Hotspot, complex]]:
        """The places in view, each with its pixel."""
        at_px = self._pixels(np.reshape([spot.place_deg for spot in self._hotspots], (-1, 2)))
        return [
            (self._hotspots[index], complex(at_px[index]))
            for index in np.flatnonzero(viewport.shows(at_px)).tolist()
        ]


def _radius_px(spot: Hotspot) -> float:
    return min(5 + 2.5 * float(np.log2(spot.passages_with_episode.total())), 22)


def _paint_area(painter: QPainter, corners_px: Points, title: str) -> None:
    tint = QColor(colours().accent)
    painter.setPen(QPen(tint, 1.5))
    tint.setAlpha(36)
    painter.setBrush(tint)
    painter.drawPolygon(QPolygonF([point(corner_px) for corner_px in corners_px]))
    if np.ptp(corners_px.real) > _REACH_PX and corners_px.real.max() > 0:
        painter.drawText(point(complex(max(corners_px.real.min(), 2), corners_px.imag.min() - 5)), title)
