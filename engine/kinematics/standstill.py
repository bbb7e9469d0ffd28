"""Standing still that a log does not show as zero speed: drifting fixes, and holes at stops."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from roadjury.engine.arrays import Bools, Floats, Ints, runs
from roadjury.engine.kinematics.motion import RATE_HZ

_PARKED_S = 120
_PARKED_M = 60.0
"""Fixes that stay in a box with this diagonal for `_PARKED_S` get nowhere: it is under 2 km/h."""
_ARRIVING_S = 15
"""This much at either end of a parked spell may be the last of the braking or the first of driving off."""
_DRIFT_MS = 1.5
"""A parked receiver reports less than this speed."""
_HALTED_MS = 1.0
"""Loggers that pause at stops do so, and start again, below this speed."""
_PROBE_S = 2


def is_parked(positions: np.ndarray, logged_speed_ms: Floats) -> Bools:
    """For consecutive ticks, whether the fixes (east + north i) merely drift. A logged speed can deny it."""
    stride, length = _PROBE_S * RATE_HZ, _PARKED_S // _PROBE_S + 1
    parked, probes = np.zeros(len(positions), bool), positions[::stride]
    if len(probes) < length:
        return parked
    [near] = (np.abs(probes[length - 1 :] - probes[: len(probes) - length + 1]) < _PARKED_M).nonzero()
    spans = sliding_window_view(probes, length)[near]
    confined = np.zeros(len(probes), bool)
    confined[near] = np.hypot(np.ptp(spans.real, axis=1), np.ptp(spans.imag, axis=1)) < _PARKED_M
    margin = _ARRIVING_S * RATE_HZ
    for first, stop in zip(*runs(confined), strict=True):
        start, end = first * stride, (stop + length - 1) * stride
        parked[start + margin * (start > 0) : end - margin * (end < len(parked))] = True
    return parked & ~(logged_speed_ms > _DRIFT_MS)


def unlogged_stops(speed_ms: Floats, x_m: Floats, y_m: Floats) -> tuple[Ints, Ints]:
    """The samples before and after each hole with standstill on both sides, at one place if that is known."""
    starts, stops = runs(np.isnan(speed_ms))
    inner = (starts > 0) & (stops < len(speed_ms))
    before, after = starts[inner] - 1, stops[inner]
    moved = np.hypot(x_m[after] - x_m[before], y_m[after] - y_m[before]) > _PARKED_M
    halted = (np.maximum(speed_ms[before], speed_ms[after]) < _HALTED_MS) & ~moved
    return before[halted], after[halted]
