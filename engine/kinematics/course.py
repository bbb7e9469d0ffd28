"""A logged heading, turned into a signal whose derivative is the lateral acceleration."""

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.kinematics.sampling import Samples

STEERING_SPEED_MS = 1.0
"""Below this speed a heading means nothing."""
_SUDDEN_MS = 5.0
_IMPOSSIBLE_MS = 12.0
_SLACK_RAD = 0.4
_TIGHTEST_RADIUS_M = 4.0
_CATCH_UP_S = np.linspace(-3, 3, 25)


def swept_velocity(headings: Samples, speed_ms: Floats) -> Samples:
    """Speed times turn, summed: smooth through a stop, and with the same noise at every speed.

    A receiver may hold its course through a corner and catch up in one step; that step is spread over
    the seconds round it. A step that no car could make is left out.
    """
    time_s, between_ms = headings.time_s, (speed_ms[1:] + speed_ms[:-1]) / 2
    turns_rad = headings.values[:-1] - headings.values[1:]
    steerable = np.abs(turns_rad) < _SLACK_RAD + between_ms * headings.steps_s / _TIGHTEST_RADIUS_M
    moving = np.minimum(speed_ms[1:], speed_ms[:-1]) > STEERING_SPEED_MS
    swerves_ms = np.append(0.0, turns_rad * between_ms * moving)
    sizes_ms = np.pad(np.abs(swerves_ms), 2)
    sudden = sizes_ms[2:-2] > np.maximum(_SUDDEN_MS, 4 * np.maximum(sizes_ms[:-4], sizes_ms[4:]))
    sudden[1:] |= moving & ~steerable
    swept_ms = np.cumsum(swerves_ms * ~sudden)
    if sudden.any():
        caught_up_ms = np.cumsum(swerves_ms * (sudden & (sizes_ms[2:-2] < _IMPOSSIBLE_MS)))
        earlier, later = np.interp(time_s + _CATCH_UP_S[[0, -1], None], time_s, sudden.cumsum())
        spread = later > earlier
        shifted_ms = np.interp(time_s[spread] + _CATCH_UP_S[:, None], time_s, caught_up_ms)
        caught_up_ms[spread] = np.average(shifted_ms, axis=0, weights=np.hanning(len(_CATCH_UP_S)))
        swept_ms += caught_up_ms
    return Samples(time_s, swept_ms)
