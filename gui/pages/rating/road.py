"""A car seen from above, driving as the card says."""

import numpy as np
from PySide6.QtCore import QElapsedTimer, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QPainterPath, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from roadjury.engine.panel.scenes import LANE_WIDTH_M, Scene
from roadjury.gui.pages.panel.paint import LEFT, Canvas, tint
from roadjury.gui.widgets.theme import colours

_FRAME_MS = 25
_TRAIL_S = np.linspace(-5, 0, 101)
_LEAST_DEPTH_M, _LEAST_LENGTH_M = 10.5, 64.0
_KEY = "Five seconds of driving; a dot for each half second. The figures are averages, not peaks."
_RELATIVE_KEY = " Light to strong compare with everyday driving at this speed."
_ASPHALT, _PAINT, _BRAKE_LIGHT = "#3d4756", "#e7ebf1", "#ff5546"


class RoadView(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Drawing of the driving on this card")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(90)
        self.setMaximumHeight(340)
        self._scene: Scene | None = None
        self._is_moving = True
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self.update)

    def set_scene(self, scene: Scene) -> None:
        self._scene = scene
        self.setAccessibleDescription("; ".join(scene.anchors()))
        self._clock.start()
        self.update()

    def set_moving(self, is_moving: bool) -> None:
        self._is_moving = is_moving
        if is_moving and self.isVisible():
            self._timer.start()
        else:
            self._timer.stop()
        self.update()

    def showEvent(self, event: QShowEvent) -> None:
        self.set_moving(self._is_moving)

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (scene := self._scene):
            return
        now_s = self._clock.elapsed() / 1000 if self._is_moving else 0.0
        (along_m, speeds), across_m = scene.along(now_s + _TRAIL_S), scene.across(now_s + _TRAIL_S)
        scale = min(self.height() / _LEAST_DEPTH_M, self.width() / _LEAST_LENGTH_M)
        width_m = self.width() / scale
        # The view keeps the mean speed, so the car is seen to surge and fall back.
        left_m = scene.speed_ms * now_s - 0.8 * width_m
        is_braking = bool(speeds[-1] < speeds[-2])
        with Canvas(self) as canvas:
            frame = QPainterPath()
            frame.addRoundedRect(QRectF(self.rect()), 7, 7)
            canvas.fillPath(frame, tint(colours().accent, 0.16))
            canvas.save()
            canvas.translate(0, self.height() / 2)
            canvas.scale(scale, scale)
            canvas.translate(-left_m, 0)
            _paint_road(canvas, left_m, width_m)
            points = [QPointF(x, y) for x, y in zip(along_m.tolist(), across_m.tolist(), strict=True)]
            _paint_trail(canvas, points)
            _paint_car(canvas, points[-2], points[-1], is_braking=is_braking)
            canvas.restore()
            self._paint_signs(canvas, scene)
            tag = QRectF((along_m[-1] - left_m) * scale - 85, self.height() / 2 + 2.3 * scale, 170, 22)
            canvas.block(tag, "#111820", 11)
            pedal = "braking" if is_braking else "speeding up"
            canvas.text(tag, f"{speeds[-1]:.0f} {scene.unit.name}, {pedal}", _PAINT, 12)

    def _paint_signs(self, canvas: Canvas, scene: Scene) -> None:
        line = QRectF(10, 2, self.width(), 18)
        canvas.text(line, _KEY + _RELATIVE_KEY * scene.has_limit, colours().muted, 12, LEFT)
        if scene.has_limit:
            sign = QRectF(self.width() - 62, 10, 46, 46)
            canvas.block(sign, "#cf3f2c", 23)
            canvas.block(sign.adjusted(5, 5, -5, -5), "white", 18)
            canvas.text(sign, str(scene.unit.town_limit), "#111820", 19)


def _paint_road(canvas: Canvas, left_m: float, width_m: float) -> None:
    half_m = LANE_WIDTH_M - 0.1
    canvas.fillRect(QRectF(left_m, -half_m, width_m, 2 * half_m), QColor(_ASPHALT))
    for start_m in range(int(left_m // 6) * 6, int(left_m + width_m) + 6, 6):
        for side in (-1, 1):
            canvas.fillRect(QRectF(start_m, side * LANE_WIDTH_M / 2 - 0.06, 2.5, 0.12), QColor(_PAINT))
        if start_m % 18 == 0:
            for x_m, y_m, size_m in ((0, 0.4, 1.3), (0.9, 0.7, 0.9), (-0.6, 0.8, 0.8)):
                bush = QRectF(start_m + x_m, half_m + y_m, size_m, size_m)
                canvas.block(bush, tint(colours().accent, 0.4), size_m / 2)


def _paint_trail(canvas: Canvas, points: list[QPointF]) -> None:
    colour = QColor("#4fd1c0")
    for index in range(0, len(points) - 1, 10):
        colour.setAlphaF(0.25 + 0.75 * index / len(points))
        canvas.setPen(QPen(colour, 0.1, c=Qt.PenCapStyle.FlatCap))
        canvas.drawPolyline(points[index : index + 11])
        canvas.block(QRectF(points[index].x() - 0.2, points[index].y() - 0.2, 0.4, 0.4), colour, 0.2)


def _paint_car(canvas: Canvas, before: QPointF, place: QPointF, *, is_braking: bool) -> None:
    step = place - before
    canvas.translate(place)
    canvas.rotate(float(np.clip(np.degrees(np.arctan2(step.y(), step.x())), -25, 25)))
    canvas.block(QRectF(-2.1, -0.8, 4.4, 1.85), QColor(0, 0, 0, 70), 0.6)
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
