"""A clip: a few seconds of a real trip, as an expert sees them. It holds no place, time of day or driver."""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.kinematics.motion import KMH_PER_MS, RATE_HZ, Motion

MARGIN_S = 2.0
"""Shown before and after the stretch to rate."""


@dataclass(frozen=True, eq=False)
class Clip:
    """Signals at `RATE_HZ`, all of shape (n,)."""

    speed_kmh: Floats
    accel_long_ms2: Floats
    accel_lat_ms2: Floats
    """Positive when turning left. All NaN if the log does not show it."""
    judged_s: tuple[float, float]
    """The start and end of the stretch to rate."""
    limit_kmh: float | None

    @property
    def time_s(self) -> Floats:
        return np.arange(len(self.speed_kmh)) / RATE_HZ


def cut_clip(motion: Motion, start_s: float, end_s: float, limit_kmh: float) -> Clip | None:
    """The clip of a window, or None if `motion` lacks it. The margins stop short of a gap or an end."""
    ticks = np.rint(motion.time_s * RATE_HZ)
    first, middle, last = (RATE_HZ * s for s in (start_s - MARGIN_S, (start_s + end_s) / 2, end_s + MARGIN_S))
    near = np.flatnonzero((ticks >= round(first)) & (ticks < round(last)) & np.isfinite(motion.speed_ms))
    if round(middle) not in ticks[near]:
        return None
    stretch = np.cumsum(np.diff(ticks[near], prepend=0) != 1)
    rows = near[stretch == stretch[np.abs(ticks[near] - middle).argmin()]]
    zero_s = float(motion.time_s[rows[0]])
    return Clip(
        (KMH_PER_MS * motion.speed_ms[rows]).round(1),
        _bridged(motion.felt_long_ms2[rows]),
        _bridged(motion.felt_lat_ms2[rows]),
        (round(max(start_s - zero_s, 0), 1), round(min(end_s - zero_s, len(rows) / RATE_HZ), 1)),
        round(float(limit_kmh), 1) if np.isfinite(limit_kmh) else None,
    )


def _bridged(accel_ms2: Floats) -> Floats:
    """The signal with its holes interpolated, unless it is unknown throughout."""
    known = np.flatnonzero(np.isfinite(accel_ms2))
    return np.interp(np.arange(len(accel_ms2)), known, accel_ms2[known]).round(2) if len(known) else accel_ms2
