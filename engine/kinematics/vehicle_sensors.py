"""Lateral motion from sensors that log in the vehicle's own frame."""

from collections.abc import Iterator

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.kinematics.legs import Leg
from roadjury.engine.kinematics.mounting import settled, slow
from roadjury.engine.kinematics.sampling import Samples, moving_mean, moving_sum, neighbourhoods
from roadjury.engine.trips.trip import Role

_TELLING_MS2 = 0.3
"""Slow lateral acceleration of this size is enough to check a sensor's scale."""
_PLAUSIBLE_GAIN = (0.4, 2.0)
_CHARACTERISTIC_MS = 25.0
"""A typical car's understeer: at this speed a bend needs twice the steering that it does at a crawl."""
_LEAST_STEERING_FIT = 0.85
_BLEND_REACH = 50


def vehicle_turnings(leg: Leg) -> Iterator[tuple[str, Floats]]:
    """Each sensor's key, and its lateral acceleration and jerk, shape (2, n). The best comes first."""
    if rates := leg.samples(Role.YAW_RATE):
        yield "yaw_rate", _checked(leg, rates, leg.speed_at(rates.time_s))
    if angles := leg.samples(Role.STEERING):
        yield "steering", _steered(leg, angles)
    if accelerations := leg.samples(Role.ACCEL_LAT):
        yield "lateral_accelerometer", _checked(leg, accelerations, 1.0)


def _checked(leg: Leg, sensor: Samples, scale: Floats | float) -> Floats:
    """Signed by the course, and unknown where the sensor is silent or out of scale."""
    turning = leg.sensed_turning(sensor.time_s, sensor.values * scale)
    usable = settled(~np.isnan(turning[0] + leg.turning[0]))
    own, course = slow(turning[0]), slow(leg.turning[0])
    for ticks, near in neighbourhoods(leg.grid_s):
        factor = 1.0
        readings = sensor.values[slice(*sensor.time_s.searchsorted(leg.grid_s[near][[0, -1]]))]
        if not len(readings) or not readings.any():
            factor = np.nan
        elif usable[near].any():
            felt, expected = own[near][usable[near]], course[near][usable[near]]
            gain = felt @ expected / (felt @ felt + 1e-12)
            off_scale = felt.std() > _TELLING_MS2 and not _PLAUSIBLE_GAIN[0] < abs(gain) < _PLAUSIBLE_GAIN[1]
            factor = np.nan if off_scale else -1.0 if gain < 0 else 1.0
        turning[:, ticks] *= factor
    return turning


def _steered(leg: Leg, angles: Samples) -> Floats:
    """By the bicycle model, scaled to the course. Unknown where that fits badly, or on a straight."""
    speed_ms = leg.speed_at(angles.time_s)
    unscaled = Samples(
        angles.time_s, angles.values * speed_ms**2 / (1 + (speed_ms / _CHARACTERISTIC_MS) ** 2)
    )
    on_grid = unscaled.on(leg.grid_s)
    usable = settled(~np.isnan(on_grid + leg.turning[0]))
    own, course, gain = slow(on_grid), slow(leg.turning[0]), np.zeros(len(leg.grid_s))
    for ticks, near in neighbourhoods(leg.grid_s):
        steered, expected = own[near][usable[near]], course[near][usable[near]]
        if len(expected) > 1 and expected.std() > _TELLING_MS2 / 2:
            (own_variance, covariance), (_, variance) = np.cov(steered, expected)
            if covariance**2 > _LEAST_STEERING_FIT**2 * own_variance * variance > 0:
                gain[ticks] = covariance / own_variance
    blended = np.interp(angles.time_s, leg.grid_s, moving_mean(gain, _BLEND_REACH))
    turning = leg.sensed_turning(angles.time_s, unscaled.values * blended)
    turning[:, moving_sum(gain == 0, 2 * _BLEND_REACH) > 0] = np.nan
    return turning
