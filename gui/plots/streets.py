"""A picture of a map's streets. It is drawn on an image, which a job's thread may do."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTransform

from roadjury.engine.progress import Progress
from roadjury.engine.roads.classes import RoadClass
from roadjury.engine.roads.index import RoadMap
from roadjury.engine.roads.plane import Plane, Points
from roadjury.engine.roads.ways import Ways
from roadjury.gui.plots.base import small_font
from roadjury.gui.plots.streets_viewport import Viewport
from roadjury.gui.widgets.theme import Colours

_DETAIL = (
    (6, RoadClass.TRACK),
    (16, RoadClass.LIVING_STREET),
    (60, RoadClass.TERTIARY_LINK),
    (250, RoadClass.PRIMARY),
)
"""Up to so many metres per pixel, roads down to this class are drawn; beyond, only motorways."""
_STROKES = (
    # The most minor class of the stroke, its least width in pixels, and its width in metres.
    (RoadClass.TRACK, 0.7, 2.5),
    (RoadClass.LIVING_STREET, 1.1, 5.0),
    (RoadClass.TERTIARY_LINK, 1.9, 7.0),
    (RoadClass.TRUNK_LINK, 2.8, 9.0),
)
_WIDEST_PX = 12.0
_MOST_WAYS = 60_000
_LINES_PER_CALL = 2000
"""Qt holds the interpreter's lock while it draws, so the window gets its turn between calls."""
_NAMED_UP_TO_M_PER_PX = 2.5
_MOST_NAMES = 60


@dataclass(frozen=True, eq=False)
class Backdrop:
    """What lies under a map's marks."""

    plane: Plane
    road_map: RoadMap | None
    credit: str = ""
    routes_m: Points = field(default_factory=lambda: np.empty(0, complex))
    """Drawn faintly over the streets. NaN breaks the line."""
    corrections_kmh: Mapping[int, float] | None = None
    """The user's limits by way. Streets are labelled, with names and limits, only if this is given."""

    def draw(self, viewport: Viewport, palette: Colours, pixel_ratio: float, progress: Progress) -> QImage:
        size_px = viewport.size_px * pixel_ratio
        image = QImage(round(size_px.real), round(size_px.imag), QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(pixel_ratio)
        image.fill(Qt.GlobalColor.transparent)
        ways = self._ways_in(viewport)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if ways:
                points_px = viewport.pixels(self.plane.metres(ways.points_deg))
                _draw_streets(painter, ways, points_px, viewport, palette, progress)
            route_pen = QPen(QColor(palette.accent), 1.2)
            draw_path(painter, viewport.pixels(self.routes_m), viewport, route_pen)
            if (
                ways
                and self.corrections_kmh is not None
                and viewport.pixels_per_metre > 1 / _NAMED_UP_TO_M_PER_PX
            ):
                _draw_names(painter, ways, points_px, viewport, palette, self.corrections_kmh)
        return image

    def _ways_in(self, viewport: Viewport) -> Ways | None:
        if self.road_map is None:
            return None
        fitting = (down_to for most_m, down_to in _DETAIL if most_m * viewport.pixels_per_metre >= 1)
        return self.road_map.ways_in(
            viewport.box_deg(self.plane), next(fitting, RoadClass.MOTORWAY), _MOST_WAYS
        )


def draw_path(
    painter: QPainter, points_px: Points, viewport: Viewport, pen: QPen, chosen: np.ndarray | bool = True
) -> None:
    """Draws the chosen steps from each point to the next. Separate lines are quicker than a wide path."""
    # Steps within one pixel add nothing to the picture, once the longer ones end on whole pixels.
    is_dense = len(points_px) > _LINES_PER_CALL
    points_px = np.round(points_px) if is_dense else points_px
    starts, ends = points_px[:-1], points_px[1:]
    is_near = (
        abs((starts + ends) / 2 - viewport.size_px / 2) < (abs(viewport.size_px) + abs(ends - starts)) / 2
    )
    lines = np.column_stack([starts, ends])[chosen & is_near & (starts != ends)].view(float)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    painter.setPen(pen)
    for first in range(0, len(lines), _LINES_PER_CALL):
        painter.drawLines([QLineF(*line) for line in lines[first : first + _LINES_PER_CALL].tolist()])


def _draw_streets(
    painter: QPainter, ways: Ways, points_px: Points, viewport: Viewport, palette: Colours, progress: Progress
) -> None:
    is_segment, road_class = np.diff(ways.way_of_point) == 0, ways.road_class[ways.way_of_point[:-1]]
    for rank, (down_to, least_px, width_m) in enumerate(_STROKES):
        progress(rank / len(_STROKES))
        above = _STROKES[rank + 1][0] if rank + 1 < len(_STROKES) else RoadClass.UNKNOWN
        width_px = min(max(width_m * viewport.pixels_per_metre, least_px), _WIDEST_PX)
        pen = QPen(QColor(palette.control), width_px)
        draw_path(
            painter, points_px, viewport, pen, is_segment & (above < road_class) & (road_class <= down_to)
        )


def _draw_names(
    painter: QPainter,
    ways: Ways,
    points_px: Points,
    viewport: Viewport,
    palette: Colours,
    corrections_kmh: Mapping[int, float],
) -> None:
    """Each street's name and limit, once, beside its longest straight piece that has room."""
    starts = ways.segment_starts
    middles_px, along_px = (points_px[starts] + points_px[starts + 1]) / 2, np.diff(points_px)[starts]
    [visible] = np.nonzero(viewport.shows(middles_px))
    painter.setFont(small_font())
    painter.setPen(QColor(palette.muted))
    taken: dict[str, QRectF] = {}
    for segment in visible[np.argsort(-abs(along_px[visible]))][: 20 * _MOST_NAMES]:
        way = ways.way_of_point[starts[segment]]
        corrected_kmh = corrections_kmh.get(int(ways.way_id[way]))
        limits_kmh = [corrected_kmh] if corrected_kmh else ways.limits_kmh(way)
        limits = " / ".join(f"{kmh:.0f}" for kmh in limits_kmh if np.isfinite(kmh))
        text = " · ".join(filter(None, (ways.name[way], limits)))
        if not text or text in taken or len(taken) == _MOST_NAMES:
            continue
        width_px = painter.fontMetrics().horizontalAdvance(text) + 8
        upright_deg = (np.degrees(np.angle(along_px[segment])) + 90) % 180 - 90
        place = QTransform().translate(middles_px[segment].real, middles_px[segment].imag).rotate(upright_deg)
        box = QRectF(-width_px / 2, -19, width_px, 15)
        if not any(place.mapRect(box).intersects(other) for other in taken.values()):
            taken[text] = place.mapRect(box)
            painter.setTransform(place)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
