"""A route, true to scale and coloured by class, over the streets where the study has a map."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.roads.index import RoadMap
from roadjury.engine.roads.plane import Plane, Points
from roadjury.engine.roads.track import Track
from roadjury.gui.plots.streets import Backdrop, draw_path
from roadjury.gui.plots.streets_view import GroundView, point
from roadjury.gui.plots.streets_viewport import Viewport
from roadjury.gui.state.jobs import Jobs
from roadjury.gui.widgets.theme import colours

_MOST_POINTS = 50_000
_SPAN_POINTS = 100


class RouteView(GroundView):
    """A click picks a moment."""

    time_picked = Signal(float)

    def __init__(self) -> None:
        super().__init__("Route")
        self.empty_text = "This log has no positions."
        self._cursor_s: float | None = None
        self._span_s: tuple[float, float] | None = None
        self._picture: tuple[Viewport, QPixmap] | None = None
        self._track: Track | None = None
        self.set_route(np.empty(0), np.empty(0), np.empty(0))

    def set_route(self, time_s: Floats, x_m: Floats, y_m: Floats) -> None:
        """NaN positions break the line."""
        # A long trip keeps every few points, and each one that breaks the line.
        is_kept = ~np.isfinite(x_m) | (np.arange(len(x_m)) % (len(x_m) // _MOST_POINTS + 1) == 0)
        self._kept = np.flatnonzero(is_kept)
        self._time_s, self._logged_m = time_s[self._kept], x_m[self._kept] + 1j * y_m[self._kept]
        self._place_route()
        self.set_classes(np.full(len(time_s), -1), [])

    def set_streets(self, track: Track | None, road_map: RoadMap | None, credit: str, jobs: Jobs) -> None:
        """Draws the map under the route, which `track` places on it. Without either there are no streets."""
        self._track = track if road_map else None
        plane = Plane(*self._track.points_deg[0]) if self._track else None
        self.set_backdrop(Backdrop(plane, road_map, credit) if plane else None, jobs)
        self._place_route()

    def set_classes(self, classes: Ints, palette: Sequence[QColor]) -> None:
        """A class for each point; -1 is grey. Higher classes are drawn wider, and on top."""
        self._classes, self._palette, self._picture = classes[self._kept], palette, None
        self.update()

    def set_cursor(self, time_s: float | None) -> None:
        self._cursor_s = time_s
        self.update()

    def set_span(self, span_s: tuple[float, float] | None) -> None:
        """Highlights the stretch that the plots show."""
        self._span_s = span_s
        self.update()

    def paint_marks(self, painter: QPainter, viewport: Viewport) -> None:
        if self._span_s:
            start, stop = np.searchsorted(self._time_s, self._span_s)
            span_m = self._points_m[start : stop : (stop - start) // _SPAN_POINTS + 1]
            draw_path(painter, viewport.pixels(span_m), viewport, QPen(QColor(colours().selection), 14))
        if self._picture is None or self._picture[0] != viewport:
            self._picture = viewport, self._draw_route(viewport)
        painter.drawPixmap(0, 0, self._picture[1])
        if self._cursor_s is not None:
            index = min(int(np.searchsorted(self._time_s, self._cursor_s)), len(self._time_s) - 1)
            if np.isfinite(cursor_px := viewport.pixels(self._points_m[index])):
                painter.setPen(QPen(QColor(colours().surface), 2))
                painter.setBrush(QColor(colours().text))
                painter.drawEllipse(point(complex(cursor_px)), 6, 6)

    def pick(self, point_px: complex) -> None:
        nearest = np.nanargmin(abs(self.viewport.pixels(self._points_m) - point_px))
        self.time_picked.emit(float(self._time_s[nearest]))

    def _place_route(self) -> None:
        """The log's metres are summed step by step, so they drift off a map; its degrees do not."""
        self._points_m: Points = self._logged_m
        if self._track and self.backdrop:
            on_map_m = self.backdrop.plane.metres(self._track.at(self._time_s))
            self._points_m = np.where(np.isfinite(self._logged_m), on_map_m, np.nan)
        self._picture = None
        self.set_extent(self._points_m)

    def _draw_route(self, viewport: Viewport) -> QPixmap:
        picture = QPixmap(self.size() * self.devicePixelRatio())
        picture.setDevicePixelRatio(self.devicePixelRatio())
        picture.fill(Qt.GlobalColor.transparent)
        points_px = viewport.pixels(self._points_m)
        # Points that share two pixels and a class with the one before add nothing to the picture.
        is_kept = (np.diff(np.round(points_px / 2), prepend=np.inf) != 0) | (
            np.diff(self._classes, prepend=0) != 0
        )
        points_px, classes = points_px[is_kept], self._classes[is_kept]
        grey = QColor(colours().muted if self.backdrop else colours().control)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for level, colour in enumerate([grey, *self._palette], start=-1):
                width = 2 + 2.5 * (level + 1) / max(len(self._palette), 1)
                draw_path(painter, points_px, viewport, QPen(colour, width), classes[:-1] == level)
        return picture
