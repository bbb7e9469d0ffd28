"""Splits a log that spans many ignitions into its journeys."""

import numpy as np

from roadjury.engine.kinematics.windows import Windows

PAUSE_S = 600
"""A standstill or a hole of this length ends a journey. Lights and level crossings take less."""
_SHORTEST_KM = 0.2
"""Less movement between two pauses is shunting, and belongs to a neighbouring journey."""


def journeys_of(windows: Windows) -> list[tuple[float, float]]:
    """The start and end of each journey, in seconds of the trip. Every trip has at least one."""
    time_s, travelled_km = windows.trace.time_s, np.append(0, windows.trace.speed_kmh.cumsum()) / 3600
    if not len(time_s):
        return [(0.0, float(windows.end_s.max(initial=0)))]
    firsts = np.append(0, np.flatnonzero(np.diff(time_s) > PAUSE_S) + 1)
    stops = np.append(firsts[1:], len(time_s))
    is_drive = travelled_km[stops] - travelled_km[firsts] >= _SHORTEST_KM
    if not is_drive.any():
        return [(0.0, float(time_s[-1] + 1))]
    starts_s, ends_s = time_s[firsts[is_drive]].astype(float), time_s[stops[is_drive] - 1] + 1.0
    if starts_s[0] <= PAUSE_S:
        starts_s[0] = 0
    return list(zip(starts_s.tolist(), ends_s.tolist(), strict=True))
