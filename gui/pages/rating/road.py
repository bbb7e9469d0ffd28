"""A car seen from above, driving as the scene says."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from roadjury.engine.cards.drive import LANE_WIDTH_M, Drive
from roadjury.engine.cards.scene import Scene
from roadjury.engine.kinematics.motion import RATE_HZ
from roadjury.gui.pages.panel.paint import LEFT, Canvas, tint
from roadjury.gui.pages.panel.rule_grid import text_width
from roadjury.gui.widgets.theme import colours

_LEAST_DEPTH_M, _LEAST_LENGTH_M = 16.0, 46.0
_CAR_PLACE = 0.62
"""The share of the view's width that lies behind the car."""
_SURGE_SHOWN = 0.6
"""The view leaves the car this share of its lead or lag, so that it is seen to surge and fall back."""
_ROAD_BEYOND_M = 150.0
_DASH_M, _DASH_GAP_M, _BUSH_STEP_M, _LINE_M = 2.5, 3.5, 18, 0.12
_DOT_TICKS = RATE_HZ // 2
_ASPHALT, _PAINT, _INK, _TRAIL = "#3d4756", "#e7ebf1", "#111820", "#4fd1c0"
_SIGN_RED, _BRAKE_LIGHT = "#cf3f2c", "#ff5546"


class RoadView(QWidget):
    """It shows the moment `time_s`, or the whole drive at once if that is None."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.time_s: float | None = None
        self._scene: Scene | None = None

    def set_scene(self, scene: Scene) -> None:
        self._scene, self._road = scene, _Road(scene.drive)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (scene := self._scene):
            return
        drive, now_s = scene.drive, scene.drive.duration_s if self.time_s is None else self.time_s
        centre_m, scale = self._camera(drive)
        with Canvas(self) as canvas:
            frame = QPainterPath()
            frame.addRoundedRect(QRectF(self.rect()), 7, 7)
            canvas.fillPath(frame, tint(colours().accent, 0.16))
            canvas.save()
            canvas.translate(self.width() / 2, self.height() / 2)
            canvas.scale(scale, -scale)
            canvas.translate(-centre_m.real, -centre_m.imag)
            self._road.paint(canvas, centre_m, self.width() / scale)
            _paint_trail(canvas, drive, now_s, 1 / scale)
            _paint_car(canvas, drive, now_s)
            canvas.restore()
            self._paint_signs(canvas, scene)

    def _camera(self, drive: Drive) -> tuple[complex, float]:
        """The place in the middle of the view, and pixels per metre."""
        path_m, depth_m, length_m = drive.path_m, _LEAST_DEPTH_M, _LEAST_LENGTH_M
        if self.time_s is None:
            depth_m, length_m = depth_m + np.ptp(path_m.imag), max(length_m, np.ptp(path_m.real) + 12)
        scale = min(self.height() / depth_m, self.width() / length_m)
        if self.time_s is None:
            return complex(_middle(path_m.real), _middle(path_m.imag) * drive.is_logged), scale
        car_m, ahead_m = _place_at(drive, self.time_s), (0.5 - _CAR_PLACE) * self.width() / scale
        if drive.is_logged:
            return car_m + ahead_m, scale
        lead_m = car_m.real - path_m[-1].real * self.time_s / drive.duration_s
        return complex(car_m.real - _SURGE_SHOWN * lead_m + ahead_m), scale

    def _paint_signs(self, canvas: Canvas, scene: Scene) -> None:
        if self.time_s is None:
            canvas.text(
                QRectF(12, 8, self.width() - 80, 26),
                scene.language.tr("A dot for each half second"),
                colours().muted,
                12,
                LEFT,
            )
        else:
            tag = QRectF(10, 10, self.width() - 80, 28)
            caption = scene.caption(self.time_s)
            canvas.block(QRectF(10, 10, text_width(caption, 15) + 26, 28), _INK, 14)
            canvas.text(tag.translated(13, 0), caption, _PAINT, 15, LEFT)
        if scene.limit:
            sign = QRectF(self.width() - 56, 8, 46, 46)
            canvas.block(sign, _SIGN_RED, 23)
            canvas.block(sign.adjusted(5, 5, -5, -5), "white", 18)
            canvas.text(sign, str(scene.limit), _INK, 19 if scene.limit < 100 else 16)


class _Road:
    """A card's road is straight. A logged drive's is not known, so it is laid along the car's path."""

    def __init__(self, drive: Drive) -> None:
        line_m = drive.path_m if drive.is_logged else drive.path_m[[0, -1]]
        ends = np.exp(1j * drive.direction_rad[[0, -1]] * drive.is_logged) * _ROAD_BEYOND_M
        self._line_m = np.concatenate([[line_m[0] - ends[0]], line_m, [line_m[-1] + ends[1]]])
        self._along_m = np.append(0, np.abs(np.diff(self._line_m)).cumsum())
        self._half_width_m = LANE_WIDTH_M * (0.75 if drive.is_logged else 1.5)
        starts_m = np.arange(0, self._along_m[-1] - _DASH_M, _DASH_M + _DASH_GAP_M)
        sides_m = (-LANE_WIDTH_M / 2, LANE_WIDTH_M / 2)
        self._dashes = np.hstack(
            [[self._beside(starts_m + at_m, side_m) for at_m in (0, _DASH_M)] for side_m in sides_m]
        )
        bushes_m = np.arange(0, self._along_m[-1], _BUSH_STEP_M)
        self._bushes = self._beside(bushes_m, (self._half_width_m + 1.2) * (-1) ** np.arange(len(bushes_m)))

    def paint(self, canvas: Canvas, centre_m: complex, reach_m: float) -> None:
        flat, round_join = Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin
        canvas.setPen(QPen(QColor(_ASPHALT), 2 * self._half_width_m, c=flat, j=round_join))
        canvas.drawPolyline(_points(self._line_m))
        canvas.setPen(QPen(QColor(_PAINT), _LINE_M, c=flat))
        for dash in self._dashes.T[np.abs(self._dashes[0] - centre_m) < reach_m]:
            canvas.drawPolyline(_points(dash))
        green = tint(colours().accent, 0.4)
        for bush in self._bushes[np.abs(self._bushes - centre_m) < reach_m].tolist():
            for x_m, size_m in ((0, 1.3), (0.9, 0.9), (-0.8, 0.8)):
                canvas.block(
                    QRectF(bush.real + x_m - size_m / 2, bush.imag - size_m / 2, size_m, size_m),
                    green,
                    size_m / 2,
                )

    def _beside(self, along_m: np.ndarray, left_m: np.ndarray | float) -> np.ndarray:
        behind, here, ahead = (np.interp(along_m + at_m, self._along_m, self._line_m) for at_m in (-1, 0, 1))
        return here + 1j * left_m * np.exp(1j * np.angle(ahead - behind))


def _middle(values: np.ndarray) -> float:
    return (values.min() + values.max()) / 2


def _points(places_m: np.ndarray) -> list[QPointF]:
    return [QPointF(place.real, place.imag) for place in places_m.tolist()]


def _place_at(drive: Drive, time_s: float) -> complex:
    return complex(np.interp(time_s, drive.time_s, drive.path_m))


def _paint_trail(canvas: Canvas, drive: Drive, now_s: float, pixel_m: float) -> None:
    points = _points(np.append(drive.path_m[drive.time_s <= now_s], _place_at(drive, now_s)))
    canvas.setPen(QPen(QColor(_TRAIL), 2 * pixel_m))
    canvas.drawPolyline(points)
    dot_m = 3.5 * pixel_m
    for point in points[:-1:_DOT_TICKS]:
        canvas.block(QRectF(point, point).adjusted(-dot_m, -dot_m, dot_m, dot_m), _TRAIL, dot_m)


def _paint_car(canvas: Canvas, drive: Drive, now_s: float) -> None:
    place_m, phase = _place_at(drive, now_s), drive.phase_at(now_s)
    is_braking = bool(phase and phase.is_braking)
    canvas.translate(place_m.real, place_m.imag)
    canvas.rotate(float(np.degrees(np.interp(now_s, drive.time_s, drive.direction_rad))))
    canvas.block(QRectF(-2.1, -1.05, 4.4, 1.85), QColor(0, 0, 0, 70), 0.6)
    for side in (-1, 1):
        canvas.block(QRectF(0.55, side * 0.98 - 0.12, 0.22, 0.24), "#d5dbe3", 0.08)
    canvas.block(QRectF(-2.2, -0.9, 4.4, 1.8), "#f7f9fb", 0.55)
    canvas.block(QRectF(-1.6, -0.74, 2.75, 1.48), "#26303d", 0.45)
    canvas.block(QRectF(-1.15, -0.66, 1.6, 1.32), "#e4e9ef", 0.22)
    for side in (-1, 1):
        lamp = QRectF(-2.24, side * 0.55 - 0.22, 0.2, 0.44)
        if is_braking:
            canvas.block(lamp.adjusted(-0.35, -0.2, 0.1, 0.2), QColor(255, 85, 70, 90), 0.35)
        canvas.block(lamp, _BRAKE_LIGHT if is_braking else "#8d4a45", 0.08)
