"""Accelerometers and gyroscopes, in SI units and cleaned. They are optional, so a doubt drops them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import steps
from roadjury.engine.trips.cleaning.outliers import spikes
from roadjury.engine.trips.cleaning.screening import flagged_bad, fresh_samples
from roadjury.engine.trips.columns.column_roles import ACCELS, GRAVITIES, GYROS, Aid
from roadjury.engine.trips.columns.series import Samples, Sensor, Stream, quantile, sensors, step_quantile
from roadjury.engine.trips.columns.unit_inference import Travel, nearest_unit, rate_factor
from roadjury.engine.trips.columns.units import DIMENSIONS, UNITS, Dimension, Unit
from roadjury.engine.trips.findings import Findings
from roadjury.engine.trips.trip import GRAVITY_MS2, Role


class _Scale(NamedTuple):
    units: tuple[str, ...]
    largest: float
    """In SI units. Anything larger is a placeholder or a dropped device."""
    least_spike: float
    clock: Aid
    fault: str
    """The code of the message that counts what is dropped."""


_SCALES = {
    Dimension.ACCELERATION: _Scale(
        ("m/s2", "g", "mg"), 6 * GRAVITY_MS2, 8.0, Aid.ACCEL_TIME, "reading.impossible_accelerations"
    ),
    Dimension.TURN_RATE: _Scale(
        ("rad/s", "deg/s"), 35.0, 0.8, Aid.GYRO_TIME, "reading.impossible_turn_rates"
    ),
}
_PLACEHOLDER = -9999.0
_EQUAL_AXES_PLACEHOLDER = 30
"""Three axes that are equal and larger than this hold a placeholder."""
_FASTEST_SPIN_RAD_S = 8
_STEADY_SHARE = 0.8
_MOUNTING_SAMPLES = 2000
GROUPS: tuple[tuple[Role, ...], ...] = (
    ACCELS,
    (Role.ACCEL_LONG,),
    (Role.ACCEL_LAT,),
    GYROS,
    (Role.YAW_RATE,),
)


class Inertial(NamedTuple):
    samples: Samples
    sensor: Sensor


def find_inertial(
    streams: Sequence[Stream],
    roles: tuple[Role, ...],
    speed: Samples | None,
    travel: Travel | None,
    findings: Findings,
) -> Inertial | None:
    """The first sensor for these roles that works, and whose unit is stated or shown by the motion."""
    scale = _SCALES[DIMENSIONS[roles[0]]]
    candidates = sensors(streams, *roles)
    if roles == ACCELS and len(candidates) > 1:
        candidates.sort(key=lambda sensor: not _feels_gravity(sensor.samples()))
    for sensor in candidates:
        logged = sensor.samples()
        first = logged.axes[0]
        placeholders = first <= _PLACEHOLDER
        if len(roles) == 3 and (equal := first == logged.axes[1]).any():
            placeholders |= equal & (first == logged.axes[2]) & (np.abs(first) > _EQUAL_AXES_PLACEHOLDER)
        faults = {scale.fault: placeholders | flagged_bad(sensor.stream, Aid.VALID)}
        logged = fresh_samples(sensor, logged, faults, scale.clock, findings)
        if logged.size < 2 or not any(axis.any() for axis in logged.axes):
            continue
        unit = _unit_of(sensor, logged, roles, scale, speed, travel, findings)
        if unit is None:
            if speed or travel:
                findings.note("reading.unit_not_evident", column=sensor.label)
            continue
        samples = logged.scaled(unit.factor)
        rough_road = 3 * max(step_quantile(axis[:50_000], 0.97) for axis in samples.axes)
        wrong = spikes(samples, max(scale.least_spike, rough_road))
        for axis in samples.axes:
            wrong |= (axis > scale.largest) | (axis < -scale.largest)
        findings.drop(np.count_nonzero(wrong), scale.fault)
        samples = samples.keep(~wrong)
        if samples.size < 2:
            continue
        for role, column in zip(roles, sensor.columns, strict=True):
            findings.use(role, column, unit)
        return Inertial(_with_gravity(samples, streams, unit) if roles == ACCELS else samples, sensor)
    return None


def _unit_of(
    sensor: Sensor,
    logged: Samples,
    roles: tuple[Role, ...],
    scale: _Scale,
    speed: Samples | None,
    travel: Travel | None,
    findings: Findings,
) -> Unit | None:
    stated = findings.unit_of(sensor.columns[0])
    if stated and (roles != ACCELS or sensor.columns[0].unit_chosen):
        return stated
    if roles == ACCELS:
        factor = GRAVITY_MS2 / _gravity_in(logged) if _feels_gravity(logged) else None
        if shown := nearest_unit(factor, scale.units, 1.3):
            return shown
        if stated:
            return stated
    total = speed if roles in (ACCELS, (Role.ACCEL_LONG,)) else _turning(travel, roles == (Role.ACCEL_LAT,))
    if total and (shown := nearest_unit(rate_factor(total, logged), scale.units, 2)):
        return shown
    if Role.ACCEL_LONG in findings.columns and roles == (Role.ACCEL_LAT,):
        return UNITS[str(findings.columns[Role.ACCEL_LONG].unit)]
    if (
        scale.clock is Aid.GYRO_TIME
        and max(quantile(np.abs(axis), 0.99) for axis in logged.axes) > _FASTEST_SPIN_RAD_S
    ):
        return UNITS["deg/s"]
    return None


def _feels_gravity(samples: Samples) -> bool:
    """Whether most of what it measures is one steady pull, which shows its mounting and its unit."""
    start = Samples(
        samples.time_s[:_MOUNTING_SAMPLES], tuple(axis[:_MOUNTING_SAMPLES] for axis in samples.axes)
    )
    start = start.keep(np.isfinite(sum(start.axes)))
    return _gravity_in(start) > _STEADY_SHARE * quantile(np.linalg.norm(start.axes, axis=0))


def _gravity_in(samples: Samples) -> float:
    return float(np.linalg.norm([quantile(axis[:_MOUNTING_SAMPLES]) for axis in samples.axes]))


def _turning(travel: Travel | None, times_speed: bool) -> Samples | None:
    """The course, or the integral of lateral acceleration, as the positions show it."""
    if not travel or len(travel.time_s) < 2:
        return None
    time_s, first = np.unique(travel.time_s, return_index=True)
    turns = steps(np.unwrap(travel.course_rad[first])) * (travel.speed_ms[first][1:] if times_speed else 1)
    return Samples(time_s, (np.append(0, turns.cumsum()),))


def _with_gravity(samples: Samples, streams: Sequence[Stream], unit: Unit) -> Samples:
    """Gravity shows how the device is mounted, so it is put back where a phone logs it apart."""
    for sensor in sensors(streams, *GRAVITIES)[:1]:
        gravity = sensor.samples()
        gravity = gravity.keep(np.isfinite(sum(gravity.axes))).scaled((sensor.columns[0].unit or unit).factor)
        if gravity.size and _gravity_in(samples) < GRAVITY_MS2 / 2 < _gravity_in(gravity) < 2 * GRAVITY_MS2:
            parts = zip(samples.axes, gravity.at(samples.time_s), strict=True)
            return Samples(samples.time_s, tuple(own + pull for own, pull in parts))
    return samples
