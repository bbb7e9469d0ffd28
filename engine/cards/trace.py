"""A scene's speed trace, with its sideways force beneath, as marks that the window and the PDF both draw.

Places are in the units of the given width and height, from the top left. Text is about 11 units high.
"""

from enum import Enum, auto
from math import ceil, inf
from typing import Literal, NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.cards.scene import Scene
from roadjury.engine.cards.shapes import GRIP_MS2

_LEFT, _RIGHT, _TOP, _BOTTOM, _GAP = 34, 10, 26, 18, 16
_SPEED_SHARE = 0.72
_TICK_STEPS, _LEAST_TICK_GAP = (10, 20, 25, 50, 100, 200), 24
_CHARACTER_WIDTH, _SPEED_LABEL_WIDTH = 6.2, 26


class Ink(Enum):
    """What a mark stands for. Each renderer has a colour for it."""

    GRID = auto()
    AXIS = auto()
    STEADY = auto()
    SPEEDING_UP = auto()
    BRAKING = auto()
    TEXT = auto()


PEDAL_INKS = (Ink.SPEEDING_UP, Ink.BRAKING)


class Stroke(NamedTuple):
    points: list[tuple[float, float]]
    ink: Ink
    width: float = 1.0
    is_dashed: bool = False


class Caption(NamedTuple):
    x: float
    y: float
    """Of the text's middle."""
    text: str
    ink: Ink = Ink.AXIS
    anchor: Literal["start", "middle", "end"] = "start"


class Trace:
    def __init__(self, scene: Scene, width: float, height: float) -> None:
        self._scene, self._drive = scene, scene.drive
        self.left, self.right, self.top, self.bottom = _LEFT, width - _RIGHT, _TOP, height - _BOTTOM
        self._speed_base = self.top + _SPEED_SHARE * (self.bottom - self.top - _GAP)
        self._speeds = scene.unit.of(scene.drive.speed_ms)
        highest = max(scene.axis_top_kmh / scene.unit.kmh, 1.1 * self._speeds.max(), scene.limit or 0)
        self._axis_top = 10 * ceil(highest / 10 - 1e-6)

    def x_of(self, time_s: Floats | float) -> Floats:
        return self.left + (self.right - self.left) * np.asarray(time_s) / self._drive.duration_s

    def y_of(self, speed: Floats | float) -> Floats:
        """`speed` is in the scene's unit."""
        return self._speed_base - (self._speed_base - self.top) * np.asarray(speed) / self._axis_top

    def marks(self) -> list[Stroke | Caption]:
        return [*self._axes(), *self._legend(), *self._speed(), *self._sideways()]

    def _level(self, y: float, ink: Ink, *, is_dashed: bool = False) -> Stroke:
        return Stroke([(self.left, y), (self.right, y)], ink, is_dashed=is_dashed)

    def _axes(self) -> list[Stroke | Caption]:
        least_step = self._axis_top * _LEAST_TICK_GAP / (self._speed_base - self.top)
        step = next((step for step in _TICK_STEPS if step >= least_step), self._axis_top)
        marks: list[Stroke | Caption] = [Caption(0, 8, self._scene.unit.name)]
        for speed in range(0, self._axis_top + 1, step):
            y = float(self.y_of(speed))
            marks += [self._level(y, Ink.GRID), Caption(self.left - 8, y, str(speed), anchor="end")]
        for second in range(int(self._drive.duration_s) + 1):
            x = float(self.x_of(second))
            marks.append(Stroke([(x, self.top), (x, self.bottom)], Ink.GRID))
            marks.append(Caption(x, self.bottom + 10, f"{second} s", anchor="middle"))
        if limit := self._scene.limit:
            marks.append(self._level(float(self.y_of(limit)), Ink.AXIS, is_dashed=True))
        return marks

    def _legend(self) -> list[Stroke | Caption]:
        entries = list(zip(self._scene.pedal_names, PEDAL_INKS, strict=True))
        entries += [(self._scene.language.tr("limit"), Ink.AXIS)] if self._scene.limit else []
        x, marks = self.left + 8.0, list[Stroke | Caption]()
        for name, ink in entries:
            is_limit = ink == Ink.AXIS
            marks += [
                Stroke([(x, 8), (x + 14, 8)], ink, 1 if is_limit else 3, is_limit),
                Caption(x + 19, 8, name, ink),
            ]
            x += 28 + _CHARACTER_WIDTH * len(name)
        return marks

    def _speed(self) -> list[Stroke | Caption]:
        points = _points(self.x_of(self._drive.time_s), self.y_of(self._speeds))
        marks: list[Stroke | Caption] = [Stroke(points, Ink.STEADY, 2)]
        turns = []
        for first, last, is_braking in self._drive.phases:
            marks.append(Stroke(points[first : last + 1], PEDAL_INKS[is_braking], 3))
            turns += [first, last]
        labelled_x, label = -inf, ""
        for tick in turns or [len(points) // 2]:
            (x, y), speed = points[tick], f"{self._speeds[tick]:.0f}"
            if x - labelled_x >= _SPEED_LABEL_WIDTH * (3 if speed == label else 1):
                inside_x, labelled_x, label = min(max(x, self.left + 10), self.right - 8), x, speed
                marks.append(Caption(inside_x, y - 12, label, Ink.TEXT, "middle"))
        return marks

    def _sideways(self) -> list[Stroke | Caption]:
        tr, top = self._scene.language.tr, self._speed_base + _GAP
        middle, lateral_ms2 = (top + self.bottom) / 2, self._drive.lateral_ms2
        if np.isnan(lateral_ms2).all():
            return [
                Caption(
                    (self.left + self.right) / 2, middle, tr("Steering was not recorded"), anchor="middle"
                )
            ]
        y = middle - (middle - top) * np.clip(np.nan_to_num(lateral_ms2) / GRIP_MS2, -1, 1)
        return [
            self._level(middle, Ink.GRID),
            Stroke(_points(self.x_of(self._drive.time_s), y), Ink.STEADY, 2),
            Caption(self.left + 4, top - 6, tr("Sideways force")),
            # Translators: L and R are the initials of "left" and "right".
            Caption(self.left - 8, (top + middle) / 2, tr("L"), anchor="end"),
            Caption(self.left - 8, (middle + self.bottom) / 2, tr("R"), anchor="end"),
        ]


def _points(x: Floats, y: Floats) -> list[tuple[float, float]]:
    return list(zip(x.tolist(), y.tolist(), strict=True))
