"""Timeline lanes and colours for workload."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from roadjury.engine.arrays import Floats
from roadjury.engine.kinematics.motion import KMH_PER_MS, Motion
from roadjury.gui.plots.envelope import curve_points
from roadjury.gui.plots.lanes import Curve, CurveLane, Span
from roadjury.gui.widgets.theme import colours

_RATED = "rated"
_POINTS_PER_S = 4
"""Enough that the cursor always finds a value to read out."""


def speed_lane(motion: Motion, weight: float) -> CurveLane:
    curve = Curve("", motion.speed_ms * KMH_PER_MS, colours().series[0])
    return CurveLane("Speed, km/h", motion.time_s, [curve], 50, False, weight=weight)


class _RatingLane(CurveLane):
    """The driver's own rating is a shaded area, so that the estimate's line stands out against it."""

    def paint(self, painter: QPainter, box: QRectF, span_s: Span) -> None:
        for curve in (curve for curve in self.curves if curve.name == _RATED):
            time_s, values = curve_points(self.time_s, curve.values, span_s, int(box.width()))
            time_s, values = time_s[np.isfinite(time_s)], values[np.isfinite(time_s)]
            x = np.interp(time_s, span_s, (box.left(), box.right()))
            y = self.y_of(np.pad(np.nan_to_num(values), 1), box)
            painter.fillPath(pg.arrayToQPath(np.pad(x, 1, "edge"), y), QColor(colours().border))
        super().paint(painter, box, span_s)


def rating_lane(
    title: str,
    least_top: float,
    *,
    rated: Floats | None = None,
    inferred: Floats | None = None,
    untrusted: Floats | None = None,
) -> CurveLane:
    """Each curve has a value for every second."""
    given = (
        ("inferred", inferred, colours().series[1]),
        ("not trusted", untrusted, colours().faint),
        (_RATED, rated, colours().faint),
    )
    curves = [
        Curve(name, np.repeat(values, _POINTS_PER_S), colour)
        for name, values, colour in given
        if values is not None
    ]
    signed = any((curve.values < 0).any() for curve in curves)
    return _RatingLane(
        title, np.arange(len(curves[0].values)) / _POINTS_PER_S, curves, least_top or 1, signed
    )
