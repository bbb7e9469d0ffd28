"""The accelerations that a passenger felt: the signals from which peaks and hard manoeuvres are taken.

An accelerometer shows the true peak of a stop, which a receiver blurs. A receiver in turn has glitches that
no passenger felt. So each source counts only as far as something else bears it out.
"""

from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Bools, Floats, steps
from roadjury.engine.kinematics.legs import Leg
from roadjury.engine.kinematics.motion import RATE_HZ
from roadjury.engine.kinematics.mounting import slow
from roadjury.engine.kinematics.sampling import moving_mean, moving_sum, neighbourhoods
from roadjury.engine.trips.trip import Role

_PEAK_REACH = 2
"""A peak is the mean of half a second, which a pothole's jolt does not last."""
_OFFSET_REACH = 10 * RATE_HZ
"""What an accelerometer reads beyond the speed's change over this many ticks either way is slope or bias."""
_LEAST_CORRELATION = 0.5
_PLAUSIBLE_GAIN = (0.4, 2.0)
_UNQUESTIONED_MS2 = 1.0
"""Accelerations under this are not checked, since nothing is made of them."""
_SLACK_MS2, _OVER_WITNESS = 1.5, 4.0
"""A sensor's peak counts up to the slack plus this multiple of what a witness shows near it."""
_DOUBTED_HEADING_MS2 = 2.2
"""From this size on, a turn of the heading is checked against the positions."""
_NEAR_TICKS = np.arange(-20, 21, 5)
_MOST_SHARPENING = 1.5
"""Beyond this multiple of the smoothed braking, a loss of speed is a held reading that catches up."""
_LEAP_OVER_NEIGHBOURS = 4.0
_LEAST_LEAP_UP_MS2, _LEAST_LEAP_DOWN_MS2 = 2.0, 6.0
"""An engine takes longer than a second to pull hard and let go. A jab on the brakes can be that short."""
_SLOW_STEP_S = 0.5
_SHORTEST_CHECKED_PATH = 10 * RATE_HZ
_GRIP_MS2 = 11.0
"""Road tyres give no more than this."""
_PULL_TAPS_S = np.arange(-1.25, 1.3, 0.5)
"""The ends of the five half seconds round a tick, in most of which a hard pull must show."""
_STEP_S = 0.1
_DRIVING_ON_MS = 3.0
"""A drop to less than this speed may be a crash into something."""
_STEP_TAPS_S = np.array([-1.2, -0.3, 0.3, 1.2])
"""The ends of the spans just before and just after a step in a fast log's speed."""


class _Evidence(NamedTuple):
    """How a lasting change of velocity is measured, in seconds."""

    median_s: int
    """The length of the running median that removes a glitch."""
    apart_s: float
    """The time between the medians before and after."""
    quickest_s: float
    """The source cannot show that the change took less time than this."""


# A slow receiver's glitch lasts one sample, and a jump in position upsets two speeds.
_SLOW_SPEEDS, _PATH_SPEEDS, _PATH_TURNS = _Evidence(3, 2, 0.7), _Evidence(5, 2, 2), _Evidence(5, 3, 3)


def felt_longitudinal(leg: Leg, travel: Floats, device_ms2: Floats | None) -> tuple[Floats, Bools]:
    """Longitudinal acceleration in m/s², and where an accelerometer supplied it.

    `travel` holds speed and its derivative, and `device_ms2` a mounted phone's forward acceleration.
    """
    speed_ms, derived_ms2 = travel
    from_path = np.isnan(leg.logged_travel[0])
    is_slow = leg.speeds.step_on(leg.grid_s) > _SLOW_STEP_S if leg.speeds else ~from_path
    felt_ms2 = _without_leaps(_sharpened(derived_ms2, leg), leg)
    felt_ms2 = _sustained_pull(_without_steps(felt_ms2, leg), leg)
    felt_ms2 = _lasting(felt_ms2, speed_ms, is_slow & ~from_path, _SLOW_SPEEDS)
    felt_ms2 = _checked_path(leg, felt_ms2, speed_ms, from_path, _PATH_SPEEDS)
    sensor_ms2 = _vehicle_sensor(leg, derived_ms2)
    if device_ms2 is not None:
        sensor_ms2 = np.where(np.isnan(sensor_ms2), device_ms2, sensor_ms2)
    sensed = ~np.isnan(sensor_ms2 + derived_ms2)
    if sensed.any():
        offset_ms2 = _known_mean(sensor_ms2 - derived_ms2, _OFFSET_REACH)
        measured_ms2 = _borne_out(_known_mean(sensor_ms2, _PEAK_REACH) - offset_ms2, derived_ms2)
        felt_ms2 = np.where(sensed, measured_ms2, felt_ms2)
    return felt_ms2, sensed


def felt_lateral(leg: Leg, lateral_ms2: Floats, sensed: Bools) -> Floats:
    """Lateral acceleration in m/s². Where it was not `sensed`, it came from the heading or the positions."""
    if np.isnan(lateral_ms2).all():
        return lateral_ms2
    from_path = ~sensed & np.isnan(leg.heading_turning[0])
    felt_ms2 = _known_mean(lateral_ms2, _PEAK_REACH)
    if (doubted := ~sensed & ~from_path & (np.abs(felt_ms2) > _DOUBTED_HEADING_MS2)).any():
        path_ms2 = leg.path(doubted)[2]
        felt_ms2 = np.where(doubted & ~np.isnan(path_ms2), _borne_out(felt_ms2, path_ms2), felt_ms2)
    swept_ms = np.where(np.isnan(lateral_ms2), np.nan, np.nancumsum(lateral_ms2) / RATE_HZ)
    return _checked_path(leg, felt_ms2, swept_ms, from_path, _PATH_TURNS)


def _sharpened(derived_ms2: Floats, leg: Leg) -> Floats:
    """`derived_ms2`, with braking raised towards the speed lost in a second: smoothing blunts a stop."""
    if not (speeds := leg.speeds):
        return derived_ms2
    [ticks] = ((derived_ms2 < -_UNQUESTIONED_MS2) & ~np.isnan(leg.logged_travel[0])).nonzero()
    before_ms, after_ms = np.interp(leg.grid_s[ticks] + [[-0.5], [0.5]], speeds.time_s, speeds.values)
    result = derived_ms2.copy()
    result[ticks] = np.clip(after_ms - before_ms, _MOST_SHARPENING * result[ticks], result[ticks])
    return result


def _without_leaps(rate_ms2: Floats, leg: Leg) -> Floats:
    """`rate_ms2`, cut down round each lone step in a slow log's speed: a held reading caught up there."""
    if not (speeds := leg.speeds):
        return rate_ms2
    rates = np.pad(steps(speeds.values) / speeds.steps_s, 1)
    own, sign = rates[1:-1], np.sign(rates[1:-1])
    beside = np.maximum(sign * rates[:-2], sign * rates[2:])
    is_large = (own > _LEAST_LEAP_UP_MS2) | (own < -_LEAST_LEAP_DOWN_MS2)
    leaps = is_large & (np.abs(own) > _LEAP_OVER_NEIGHBOURS * beside) & (speeds.steps_s > _SLOW_STEP_S)
    result = rate_ms2.copy()
    for at in np.flatnonzero(leaps):
        near = slice(*leg.grid_s.searchsorted(speeds.time_s[at : at + 2] + np.array([-1, 1])))
        most_ms2 = max(beside[at], _UNQUESTIONED_MS2)
        result[near] = result[near].clip(-most_ms2, most_ms2)
    return result


def _without_steps(rate_ms2: Floats, leg: Leg) -> Floats:
    """`rate_ms2`, cut down where a fast log's speed drops quicker than tyres allow, amid steady driving.

    A receiver does that when it corrects itself. A crash has braking before it or after it.
    """
    if not (speeds := leg.speeds):
        return rate_ms2
    [ticks] = (rate_ms2 < -_LEAST_LEAP_UP_MS2).nonzero()
    at_s = leg.grid_s[ticks]
    ends_s = at_s + _STEP_S * np.array([[-0.5], [0.5]])
    before_ms, after_ms = np.interp(ends_s, speeds.time_s, speeds.values)
    taps_ms = np.interp(at_s + _STEP_TAPS_S[:, None], speeds.time_s, speeds.values)
    beside_ms2 = (np.diff(taps_ms, axis=0) / np.diff(_STEP_TAPS_S)[:, None])[::2]
    is_step = (before_ms - after_ms > _GRIP_MS2 * _STEP_S) & (beside_ms2 > -_UNQUESTIONED_MS2).all(axis=0)
    stepped = np.zeros(len(rate_ms2), bool)
    stepped[ticks[is_step & (taps_ms[-1] > _DRIVING_ON_MS)]] = True
    return np.where(moving_sum(stepped, RATE_HZ) > 0, np.maximum(rate_ms2, -_UNQUESTIONED_MS2), rate_ms2)


def _sustained_pull(rate_ms2: Floats, leg: Leg) -> Floats:
    """`rate_ms2`, with hard acceleration cut down to what the logged speed keeps up for 1.5 s.

    A receiver's speed lags as the vehicle drives off, and then catches up in less time than that.
    """
    if not (speeds := leg.speeds):
        return rate_ms2
    [ticks] = ((rate_ms2 > _LEAST_LEAP_UP_MS2) & ~np.isnan(leg.logged_travel[0])).nonzero()
    taps_ms = np.interp(leg.grid_s[ticks] + _PULL_TAPS_S[:, None], speeds.time_s, speeds.values)
    kept_up_ms2 = np.median(np.diff(taps_ms, axis=0) / np.diff(_PULL_TAPS_S)[:, None], axis=0)
    result = rate_ms2.copy()
    result[ticks] = np.minimum(rate_ms2[ticks], np.maximum(kept_up_ms2, _LEAST_LEAP_UP_MS2))
    return result


def _lasting(rate_ms2: Floats, level_ms: Floats, chosen: Bools, evidence: _Evidence) -> Floats:
    """`rate_ms2`, cut down at the `chosen` ticks to the lasting change of its integral, `level_ms`.

    A manoeuvre changes the velocity for good, and a glitch is undone at once. A running median keeps the
    first and removes the second.
    """
    [ticks] = (chosen & (np.abs(rate_ms2) > _UNQUESTIONED_MS2)).nonzero()
    if not len(ticks):
        return rate_ms2
    median_s, apart_s, quickest_s = evidence
    offsets_s = np.arange(median_s) - median_s // 2 + np.array([[-apart_s], [apart_s]]) / 2
    taps = level_ms.take(ticks[:, None, None] + (offsets_s * RATE_HZ).astype(int), mode="clip")
    before_ms, after_ms = np.median(taps, axis=2).T
    result, sign = rate_ms2.copy(), np.sign(rate_ms2[ticks])
    allowed_ms2 = np.fmax(sign * (after_ms - before_ms) / quickest_s, _UNQUESTIONED_MS2)
    result[ticks] = sign * np.minimum(np.abs(rate_ms2[ticks]), allowed_ms2)
    return result


def _checked_path(
    leg: Leg, rate_ms2: Floats, level_ms: Floats, from_path: Bools, evidence: _Evidence
) -> Floats:
    """`_lasting`, for the ticks that come from positions. NaN in a noisy track that is too short to check.

    Positions are least sure near their ends and where another source takes over, so no change counts there.
    """
    if len(rate_ms2) < _SHORTEST_CHECKED_PATH:
        return rate_ms2 if _is_clean_track(leg) else np.where(from_path, np.nan, rate_ms2)
    own_ms = np.where(from_path, level_ms, np.nan)
    own_ms[[0, -1]] = np.nan
    return _lasting(rate_ms2, own_ms, from_path, evidence)


def _is_clean_track(leg: Leg) -> bool:
    """Whether the fixes are frequent, and a car could have driven through every one of them as it stands."""
    if not (fixes := leg.fixes) or fixes.steps_s.max() > _SLOW_STEP_S / 2:
        return False
    velocities_ms = steps(fixes.values) / fixes.steps_s
    return bool((np.abs(steps(velocities_ms)) <= _GRIP_MS2 * fixes.steps_s[1:]).all())


def _vehicle_sensor(leg: Leg, derived_ms2: Floats) -> Floats:
    """The vehicle's longitudinal accelerometer, signed by the speed. NaN where the two do not agree."""
    samples = leg.samples(Role.ACCEL_LONG)
    if not samples:
        return leg.unknown(1)[0]
    sensor_ms2 = np.where(samples.step_on(leg.grid_s) < _SLOW_STEP_S, samples.on(leg.grid_s), np.nan)
    usable = ~np.isnan(sensor_ms2 + derived_ms2)
    both = slow(np.where(usable, [sensor_ms2, derived_ms2], np.nan))
    for ticks, near in neighbourhoods(leg.grid_s):
        sign = np.nan
        if np.count_nonzero(usable[near]) > RATE_HZ:
            (own, shared), (_, expected) = np.cov(both[:, near][:, usable[near]])
            agrees = shared**2 > _LEAST_CORRELATION**2 * own * expected > 0
            if agrees and _PLAUSIBLE_GAIN[0] < np.sqrt(expected / own) < _PLAUSIBLE_GAIN[1]:
                sign = np.sign(shared)
        sensor_ms2[ticks] *= sign
    return sensor_ms2


def _borne_out(measured_ms2: Floats, witness_ms2: Floats) -> Floats:
    """`measured_ms2`, cut down where a blunter witness shows next to nothing: the sensor was at fault."""
    [ticks] = (np.abs(measured_ms2) > _SLACK_MS2).nonzero()
    result, sign = measured_ms2.copy(), np.sign(measured_ms2[ticks])
    near_ms2 = sign[:, None] * witness_ms2.take(ticks[:, None] + _NEAR_TICKS, mode="clip")
    allowed_ms2 = _SLACK_MS2 + _OVER_WITNESS * np.fmax.reduce(near_ms2, axis=1, initial=0)
    result[ticks] = sign * np.minimum(np.abs(measured_ms2[ticks]), allowed_ms2)
    return result


def _known_mean(values: Floats, reach: int) -> Floats:
    """The moving mean of the values that are known; NaN where the value itself is not."""
    known = ~np.isnan(values)
    if known.all():
        return moving_mean(values, reach)
    sums, counts = moving_sum(np.where(known, values, 0), reach), moving_sum(known, reach)
    return np.where(known, sums / np.maximum(counts, 1), np.nan)
