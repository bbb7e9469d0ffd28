"""An extended Kalman filter on the constant turn rate and acceleration (CTRA) vehicle model.

The state is east and north position, direction (anticlockwise from east), speed, longitudinal
acceleration and yaw rate. Jerk and yaw acceleration drive it as white noise. The filter only looks
back, so it lags; it is offered for comparison with the style paper.
"""

import numpy as np

from roadjury.engine.arrays import Floats, runs
from roadjury.engine.kinematics.legs import Leg
from roadjury.engine.kinematics.motion import RATE_HZ, REST_MS
from roadjury.engine.kinematics.noise import measure_noise

_X, _Y, _DIRECTION, _SPEED, _ACCEL, _YAW_RATE = range(6)
_STEP_S = 1 / RATE_HZ
_ACCEL_DRIFT = 1.0
"""Variance that each acceleration gains per second, in (m/s²)²."""
_LEAST_POSITION_VARIANCE = 0.02**2
_SPEED_VARIANCE = 0.1**2
_LATERAL_VARIANCE = 0.5**2
_STEERING_SPEED_MS = 3.0
_FIRST_DOUBT = np.array([10.0, 10.0, 0.3, 2.0, 1.5, 0.1])


def track(leg: Leg, raw: Floats) -> Floats:
    """Filters speed, both accelerations and lateral jerk, shape (4, n), as the unfiltered `leg` gave them."""
    position_variance = np.full(len(leg.grid_s), _LEAST_POSITION_VARIANCE)
    if leg.fixes:
        noise = measure_noise(leg.fixes, leg.grid_s, np.ones(len(leg.fixes.time_s), bool))
        position_variance += noise.white.mean(axis=0)
    # What was itself worked out from positions is no second measurement.
    lateral = np.where(np.isclose(raw[2], leg.turning[0]) & np.isnan(leg.heading_turning[0]), np.nan, raw[2])
    yaw_rate = np.where(raw[0] > _STEERING_SPEED_MS, lateral, np.nan) / np.fmax(raw[0], _STEERING_SPEED_MS)
    measured = np.array([leg.positions.real, leg.positions.imag, leg.logged_travel[0], yaw_rate]).T
    result = np.full_like(raw, np.nan)
    for start, stop in zip(*runs(~np.isnan(raw[0])), strict=True):
        states = _filter(measured[start:stop], position_variance[start:stop], raw[0, start])
        speed, accel = np.abs(states[:, _SPEED]), states[:, _ACCEL] * np.sign(states[:, _SPEED])
        across = speed * states[:, _YAW_RATE]
        result[:, start:stop] = np.array([speed, accel, across, np.gradient(across, _STEP_S)]) * (
            speed > REST_MS
        )
    result[2:, np.isnan(raw[2])] = np.nan
    return result


def _filter(measured: Floats, position_variance: Floats, first_speed_ms: float) -> Floats:
    """Rows of east, north, speed and yaw rate, NaN where not measured, give a state for each."""
    state, covariance = np.array([0, 0, 0, first_speed_ms, 0, 0], float), np.diag(_FIRST_DOUBT**2)
    states, has_fix = np.empty((len(measured), 6)), False
    for tick, row in enumerate(measured.tolist()):
        if row[0] == row[0] and not has_fix:
            chord = np.nan_to_num(measured[min(tick + RATE_HZ // 2, len(measured) - 1), :2] - row[:2])
            state[:3] = row[0], row[1], np.arctan2(chord[1], chord[0])
            covariance = np.diag(_FIRST_DOUBT**2)
        has_fix = row[0] == row[0]
        steering = max(abs(state[_SPEED]), _STEERING_SPEED_MS) ** 2
        variances = (
            position_variance[tick],
            position_variance[tick],
            _SPEED_VARIANCE,
            _LATERAL_VARIANCE / steering,
        )
        for index, value, variance in zip((_X, _Y, _SPEED, _YAW_RATE), row, variances, strict=True):
            if value == value:
                gain = covariance[index] / (covariance[index, index] + variance)
                state += gain * (value - state[index])
                covariance -= gain[:, None] * covariance[index]
        states[tick] = state
        state, jacobian = _predict(state)
        covariance = jacobian @ covariance @ jacobian.T
        covariance = (covariance + covariance.T) / 2
        covariance[_ACCEL, _ACCEL] += _ACCEL_DRIFT * _STEP_S
        covariance[_YAW_RATE, _YAW_RATE] += _ACCEL_DRIFT * _STEP_S / steering
    return states


def _predict(state: Floats) -> tuple[Floats, Floats]:
    """One tick on, by the midpoint rule, which unlike the closed form holds at zero yaw rate."""
    x, y, direction, speed, accel, yaw_rate = state.tolist()
    half = _STEP_S / 2
    distance, middle = (speed + accel * half) * _STEP_S, direction + yaw_rate * half
    cos, sin = np.cos(middle), np.sin(middle)
    jacobian = np.eye(6)
    jacobian[_X, 2:] = -distance * sin, _STEP_S * cos, half * _STEP_S * cos, -distance * sin * half
    jacobian[_Y, 2:] = distance * cos, _STEP_S * sin, half * _STEP_S * sin, distance * cos * half
    jacobian[_DIRECTION, _YAW_RATE] = jacobian[_SPEED, _ACCEL] = _STEP_S
    moved = x + distance * cos, y + distance * sin, direction + yaw_rate * _STEP_S, speed + accel * _STEP_S
    return np.array([*moved, accel, yaw_rate]), jacobian
