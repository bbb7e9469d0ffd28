"""What a phone or logger in any position adds to a leg, wherever it holds still."""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Bools, Floats, steps
from roadjury.engine.kinematics.legs import Leg
from roadjury.engine.kinematics.motion import RATE_HZ
from roadjury.engine.kinematics.mounting import (
    ACCELEROMETER,
    expected_accelerations,
    find_mountings,
    moments,
    slow,
)
from roadjury.engine.kinematics.sampling import (
    NEIGHBOURS,
    moving_mean,
    moving_sum,
    neighbourhoods,
    stretches,
)
from roadjury.engine.trips.trip import Role

_GYROSCOPE = (Role.GYRO_X, Role.GYRO_Y, Role.GYRO_Z)
_MISMATCH_MS2 = 1.0
_TUMBLING_RAD_S = 0.5
_DISTURBANCE_REACH = 3 * RATE_HZ
_LONGEST_STEP_S = 0.3
"""Sampled more slowly than this, an accelerometer gives mostly aliased vibration."""
_LONGEST_LAG = 3 * RATE_HZ
_LEAST_LIKENESS = 0.5
_LAG_BLEND_REACH = 5 * RATE_HZ


@dataclass(frozen=True, eq=False)
class Device:
    turning: Floats
    """Lateral acceleration and jerk, shape (2, n). Unknown while the device is loose or in someone's hand."""
    forward_ms2: Floats
    """Longitudinal acceleration, unfiltered and with the slope's share of gravity. Unknown likewise."""
    lag_s: Floats
    """How late the speed is against the accelerometer. A phone's receiver is often 1 or 2 s behind."""


def read_device(leg: Leg) -> Device | None:
    """None without an accelerometer that holds still somewhere."""
    accelerations = leg.samples(*ACCELEROMETER)
    if not accelerations:
        return None
    raw = accelerations.on(leg.grid_s)
    felt, (expected, usable) = slow(raw), expected_accelerations(leg, ~np.isnan(raw[0]))
    edges = stretches(leg.grid_s)[1]
    mountings = find_mountings(moving_sum(moments(felt, expected, usable, edges), NEIGHBOURS))
    if not mountings.hold.any():
        return None
    lengths = np.diff(edges)
    axes = (np.moveaxis(mountings.axes, 0, -1) * mountings.hold).repeat(lengths, axis=-1)
    gravity_ms2, doubtful = mountings.gravity_ms2.repeat(lengths), ~mountings.hold.repeat(lengths)
    forward, left, up = np.einsum("ijn,jn->in", axes, felt)
    doubtful |= usable & (_differs(forward, expected[0]) | (np.abs(up - gravity_ms2) > _MISMATCH_MS2))
    doubtful |= usable & ~np.isnan(leg.turning[0]) & _differs(left, expected[1])
    doubtful |= accelerations.step_on(leg.grid_s) > _LONGEST_STEP_S
    # A phone's gyroscope mostly feels its holder shake, so it only serves to tell when the phone is handled.
    if rates := leg.samples(*_GYROSCOPE):
        doubtful |= np.hypot(*np.einsum("ijn,jn->in", axes[:2], rates.on(leg.grid_s))) > _TUMBLING_RAD_S
    tick = np.ceil((accelerations.time_s - leg.grid_s[0]) * RATE_HZ - 1e-6).astype(int)
    lateral_ms2 = np.einsum("jn,jn->n", axes[1].take(tick, 1, mode="clip"), accelerations.values)
    turning = leg.sensed_turning(accelerations.time_s, lateral_ms2)
    disturbed = moving_sum(doubtful, _DISTURBANCE_REACH) > 0
    turning[:, disturbed] = np.nan
    forward_ms2 = np.where(disturbed, np.nan, np.einsum("jn,jn->n", axes[0], raw))
    # The vehicle's own speed, or a fast receiver's, has no lag worth the risk of misjudging it.
    speeds = leg.speeds or leg.fixes
    sparse = speeds.step_on(leg.grid_s) > _LONGEST_STEP_S if speeds else np.ones(len(leg.grid_s), bool)
    lag_s = np.zeros(len(leg.grid_s))
    for (ticks, near), holds in zip(neighbourhoods(leg.grid_s), mountings.hold, strict=True):
        if holds and sparse[ticks].any():
            pushed = axes[0, :, ticks.start] @ felt[:, near]
            lag_s[ticks] = _lag_s(steps(pushed), steps(expected[0, near]), usable[near][1:]) * sparse[ticks]
    return Device(turning, forward_ms2, moving_mean(lag_s, _LAG_BLEND_REACH))


def _differs(felt: Floats, expected: Floats) -> Bools:
    """By more than slopes, banking and a receiver's lag explain."""
    return np.abs(felt - expected) > _MISMATCH_MS2 + moving_mean(np.abs(expected), _DISTURBANCE_REACH)


def _lag_s(felt: Floats, expected: Floats, usable: Bools) -> float:
    """The delay at which the two agree best, if well. Changes of acceleration are least upset by hills."""
    counted = usable[:-_LONGEST_LAG].astype(float)
    if not counted.any():
        return 0.0
    felt = felt[:-_LONGEST_LAG] * counted
    likeness = np.correlate(expected, felt) / np.sqrt(
        np.correlate(expected**2, counted) * (felt @ felt) + 1e-12
    )
    return float(likeness.argmax()) / RATE_HZ if likeness.max() > _LEAST_LIKENESS else 0.0
