"""A logged heading, turned into a signal whose derivative is the lateral acceleration."""

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.kinematics.sampling import Samples

STEERING_SPEED_MS = 1.0
"""Below this speed a heading means nothing."""
_GLITCH_MS = 1.0
_GLITCH_OVER_NEIGHBOURS = 4.0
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
    turns_rad = _without_glitches(headings.values[:-1] - headings.values[1:], between_ms)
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


def _without_glitches(turns_rad: Floats, speed_ms: Floats) -> Floats:
    """The turns between headings, less those to and from one heading that stands alone.

    A real swerve shows in several samples running.
    """
    sideways_ms = np.pad(turns_rad * speed_ms, 1, mode="edge")
    before, out, back, after = (sideways_ms[at : len(sideways_ms) - 3 + at] for at in range(4))
    steady_ms = (before + after) / 2
    out, back = out - steady_ms, back - steady_ms
    size_ms = np.minimum(np.abs(out), np.abs(back))
    unrest_ms = np.maximum(np.abs(before - after), np.abs(out + back))
    least_ms = np.maximum(_GLITCH_MS, _GLITCH_OVER_NEIGHBOURS * unrest_ms)
    [lone] = ((out * back < 0) & (size_ms > least_ms) & (np.abs(steady_ms) < size_ms / 2)).nonzero()
    mended_rad = turns_rad.copy()
    mended_rad[lone] = mended_rad[lone + 1] = (turns_rad[lone] + turns_rad[lone + 1]) / 2
    return mended_rad
