"""The speed that a road is meant for: its limit, else the user's setting, else an estimate."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from roadjury.engine.arrays import Bools, Floats
from roadjury.engine.kinematics.windows import Status, Windows

_SUSTAINED_KMH = (50.0, 90.0, 130.0)
_REFERENCE_KMH = (50.0, 90.0, 120.0)
_SLOT_S = 5.0
_REACH = 48
"""Slots to either side: four minutes of driving."""
_SUSTAINED_SHARE = 0.1


def reference_speeds(windows: Windows, speed_limit_kmh: float | None = None) -> tuple[Floats, Bools]:
    """Each window's reference speed in km/h, and whether it is an estimate."""
    given_kmh = given_speeds(windows.speed_limit_kmh, speed_limit_kmh)
    is_estimate = np.isnan(given_kmh)
    if not is_estimate.any():
        return given_kmh, is_estimate
    return np.where(is_estimate, estimate_reference(_sustained_speeds(windows)), given_kmh), is_estimate


def given_speeds(logged_kmh: Floats, speed_limit_kmh: float | None) -> Floats:
    """The logged limit, else the user's; NaN with neither."""
    return np.where(logged_kmh > 0, logged_kmh, speed_limit_kmh or np.nan)


def estimate_reference(sustained_kmh: Floats) -> Floats:
    """The road that a sustained speed suggests: from a town street, by a country road, to a motorway.

    Out of town the estimate rises more slowly than the speed, and it stops at the motorway's, so going
    faster always counts as faster. Steps from one class of road to the next would reward a driver
    for speeding into the next class.
    """
    return np.interp(sustained_kmh, _SUSTAINED_KMH, _REFERENCE_KMH)


def _sustained_speeds(windows: Windows) -> Floats:
    """The speed kept up for a tenth of the eight minutes of driving round each window."""
    moving = windows.status == Status.MOVING
    if not moving.any():
        return np.full(len(windows), np.nan)
    speed_kmh = windows.features[moving, 0]
    if len(speed_kmh) == 1:
        return np.full(len(windows), speed_kmh[0])
    # One window per slot makes the estimate, and its cost, independent of the windows' step.
    slots, firsts = np.unique(windows.start_s[moving] // _SLOT_S, return_index=True)
    length = min(2 * _REACH + 1, len(slots))
    rank = round((1 - _SUSTAINED_SHARE) * (length - 1))
    sustained_kmh = np.partition(sliding_window_view(speed_kmh[firsts], length), rank, axis=1)[:, rank]
    # Near either end of the trip, the eight minutes are its first or last.
    span = slots.searchsorted(windows.start_s // _SLOT_S) - _REACH
    return sustained_kmh[np.clip(span, 0, len(sustained_kmh) - 1)]
