"""The speed that a road is meant for: its limit, else the study's, else an estimate."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from roadjury.engine.arrays import Floats, Ints, steps
from roadjury.engine.kinematics.trace import Trace
from roadjury.engine.kinematics.windows import LimitSource, Windows
from roadjury.engine.roads.classes import estimate_for_class

_SUSTAINED_KMH = (50.0, 90.0, 130.0)
_REFERENCE_KMH = (50.0, 90.0, 120.0)
_PAUSE_S = 60
"""After a longer stop or hole in the log, the ignition may have been off, so a new journey starts."""
_SLOT_S = 5
_REACH = 48
"""Slots to either side: four minutes of driving."""
_SUSTAINED_SHARE = 0.1


class Limits(NamedTuple):
    """Arrays over windows."""

    limit_kmh: Floats
    """The real limit: NaN if unknown, and infinite on a road that has none."""
    source: Ints
    """Values of `LimitSource`."""


def limits_of(windows: Windows, study_limit_kmh: float | None) -> Limits:
    """The windows' own limits, with the study's wherever they have none."""
    own = windows.speed_limit_kmh > 0
    otherwise = LimitSource.STUDY if study_limit_kmh else LimitSource.ESTIMATE
    return Limits(
        np.where(own, windows.speed_limit_kmh, study_limit_kmh or np.nan),
        np.where(own, windows.limit_source, otherwise),
    )


def reference_speeds(windows: Windows, limit_kmh: Floats) -> Floats:
    """Each window's reference speed in km/h: its limit if that is finite, else an estimate."""
    is_real = np.isfinite(limit_kmh)
    if is_real.all():
        return limit_kmh
    sustained_kmh = _sustained_speeds(windows.trace, (windows.start_s + windows.end_s) / 2)
    return np.where(
        is_real, limit_kmh, estimate_for_class(estimate_reference(sustained_kmh), windows.road_class)
    )


def estimate_reference(sustained_kmh: Floats) -> Floats:
    """The reference speed that a sustained speed suggests: from a town street's to a motorway's."""
    return np.interp(sustained_kmh, _SUSTAINED_KMH, _REFERENCE_KMH)


def _sustained_speeds(trace: Trace, time_s: Floats) -> Floats:
    """The speed kept up for a tenth of the eight minutes of driving round each time, within one journey."""
    if not len(trace):
        return np.full(len(time_s), np.nan)
    pauses = np.flatnonzero(steps(trace.time_s) > _PAUSE_S) + 1
    journeys = np.split(trace.speed_kmh, pauses)
    return np.interp(time_s, trace.time_s + 0.5, np.concatenate(list(map(_sustained_in_journey, journeys))))


def _sustained_in_journey(speed_kmh: Floats) -> Floats:
    slots_kmh = speed_kmh[::_SLOT_S]
    length = min(2 * _REACH + 1, len(slots_kmh))
    rank = round((1 - _SUSTAINED_SHARE) * (length - 1))
    sustained_kmh = np.partition(sliding_window_view(slots_kmh, length), rank, axis=1)[:, rank]
    # Near either end of the journey, the eight minutes are its first or last.
    return sustained_kmh.take(np.arange(len(speed_kmh)) // _SLOT_S - _REACH, mode="clip")
