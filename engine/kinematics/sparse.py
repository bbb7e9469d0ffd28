"""Speed and route between fixes that are too far apart to show a manoeuvre, as telematics feeds give them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Bools, Floats, runs, steps
from roadjury.engine.kinematics.motion import RATE_HZ, REST_MS
from roadjury.engine.kinematics.sampling import MAX_STEP_S, moving_sum
from roadjury.engine.kinematics.standstill import is_parked
from roadjury.engine.trips.trip import Role, Trip

MAX_SPARSE_STEP_S = 65.0
"""A fix a minute, with some jitter, still tells the route and the speed."""
LONGEST_SCORED_STEP_S = 6.0
"""Real logs that are thinned to this step still give most windows their own style."""
_BLUR_OF_CHORDS = 1.5
"""A chord's mean speed hides as much of a manoeuvre as logged speeds this many times as far apart."""
_NEIGHBOURS = 2
"""A long step is a rate, and no gap, if most steps within this many of it are long too."""


class SparseStretch(NamedTuple):
    """Values at consecutive ticks, interpolated linearly."""

    time_s: Floats
    speed_ms: Floats
    accel_ms2: Floats
    """The mean between fixes. NaN where they are too far apart for windows to be scored."""
    positions: np.ndarray
    """East + north i, or NaN."""
    step_s: Floats
    """The time between fixes, and at least the stretch's usual one. See also `_BLUR_OF_CHORDS`."""


def sparse_stretches(trip: Trip) -> Iterator[SparseStretch]:
    """Those of the logged speed; with none, those of the positions, whose chords give a speed."""
    logged = trip.channels.get(Role.SPEED)
    clock_s = (logged or trip.channels[Role.X]).time_s
    for first, last in zip(*runs(_is_sparse(steps(clock_s))), strict=True):
        fixes_s = clock_s[first : last + 1]
        time_s = np.arange(round(fixes_s[0] * RATE_HZ), round(fixes_s[-1] * RATE_HZ) + 1) / RATE_HZ
        middles_s, steps_s = (fixes_s[1:] + fixes_s[:-1]) / 2, steps(fixes_s)
        positions = _positions_at(trip, time_s)
        if logged:
            speed_ms = np.interp(time_s, fixes_s, logged.values[first : last + 1])
        else:
            speed_ms = np.interp(time_s, middles_s, np.abs(steps(_positions_at(trip, fixes_s))) / steps_s)
        speed_ms[(speed_ms < REST_MS) | is_parked(positions, speed_ms * (1 if logged else np.nan))] = 0
        step_s = np.maximum(np.interp(time_s, middles_s, steps_s), np.median(steps_s))
        accel_ms2 = np.where(step_s <= LONGEST_SCORED_STEP_S, np.gradient(speed_ms, 1 / RATE_HZ), np.nan)
        yield SparseStretch(
            time_s, speed_ms, accel_ms2, positions, step_s * (1 if logged else _BLUR_OF_CHORDS)
        )


def _is_sparse(steps_s: Floats) -> Bools:
    is_long = (steps_s > MAX_STEP_S) & (steps_s <= MAX_SPARSE_STEP_S)
    if not is_long.any():
        return is_long
    # A feed with a step of 3 s has some of 2 s, which belong to it too.
    is_slow = (steps_s > MAX_STEP_S / 2) & (steps_s <= MAX_SPARSE_STEP_S)
    return is_slow & (moving_sum(is_slow, _NEIGHBOURS) > _NEIGHBOURS) & (moving_sum(is_long, _NEIGHBOURS) > 0)


def _positions_at(trip: Trip, time_s: Floats) -> np.ndarray:
    if Role.X not in trip.channels:
        return np.full(len(time_s), complex(np.nan, np.nan))
    east, north = trip.channels[Role.X], trip.channels[Role.Y]
    first, last = east.time_s.searchsorted(time_s[[0, -1]])
    near = slice(max(first - 1, 0), last + 1)
    fixes_s = east.time_s[near]
    positions = np.interp(time_s, fixes_s, east.values[near] + 1j * north.values[near])
    edges_s = np.concatenate([[-np.inf], fixes_s - 0.5 / RATE_HZ, [np.inf]])
    later = edges_s.searchsorted(time_s)
    is_at_fix = time_s - edges_s[later - 1] <= 1 / RATE_HZ
    is_between = edges_s[later] - edges_s[later - 1] <= MAX_SPARSE_STEP_S
    return np.where(is_at_fix | is_between, positions, complex(np.nan, np.nan))
