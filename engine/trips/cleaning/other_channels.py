"""The channels that accompany the motion: steering, the speed limit and the driver's rating."""

from collections.abc import Sequence

import numpy as np

from roadjury.engine.arrays import Floats, steps
from roadjury.engine.trips.cleaning.outliers import FASTEST_MS, spikes
from roadjury.engine.trips.cleaning.screening import fresh_samples
from roadjury.engine.trips.columns.series import Samples, Sensor, Stream, quantile, sensors
from roadjury.engine.trips.columns.units import Unit
from roadjury.engine.trips.findings import Findings
from roadjury.engine.trips.trip import Role

_STEERING_PLACEHOLDER = 3000.0
_LOWEST_LIMIT_MS = 1.35
"""5 km/h."""
_MOST_LIMITS = 30
_MOST_CHANGES_SHARE = 0.1

Found = tuple[Samples, Sensor]


def find_steering(streams: Sequence[Stream], findings: Findings) -> Found | None:
    """Its scale depends on the vehicle and is fitted to the turns later, so it needs no unit."""
    for sensor in sensors(streams, Role.STEERING):
        logged, unit = sensor.samples(), sensor.columns[0].unit
        faults = {"reading.impossible_steering": np.abs(logged.axes[0]) >= _STEERING_PLACEHOLDER}
        angles = fresh_samples(sensor, logged, faults, None, findings)
        if angles.size < 2 or not np.ptp(angles.axes[0]) or (unit and np.isnan(unit.factor)):
            continue
        wrong = spikes(angles, quantile(np.abs(angles.axes[0]), 0.95) / 2)
        findings.drop(np.count_nonzero(wrong), *faults)
        if (angles := angles.keep(~wrong)).size:
            findings.use(Role.STEERING, sensor.columns[0], unit)
            return angles.scaled(unit.factor if unit else 1), sensor
    return None


def find_speed_limit(streams: Sequence[Stream], speed_unit: Unit | None, findings: Findings) -> Found | None:
    """Without a unit of its own it shares the speed's, if signs are written in that."""
    for sensor in sensors(streams, Role.SPEED_LIMIT):
        column = sensor.columns[0]
        unit = column.unit or (speed_unit if speed_unit and speed_unit.name in ("km/h", "mph") else None)
        limits = _as_logged(sensor)
        if unit is None and speed_unit and (limits.axes[0] % 5).any():
            unit = speed_unit
        if unit is None:
            findings.note("reading.limit_unit_unknown", column=column.label)
            continue
        limits = limits.scaled(unit.factor)
        limits = limits.keep((limits.axes[0] > 0) & (limits.axes[0] < FASTEST_MS / 2))
        if limits.size and (column.chosen or _are_limits(limits.axes[0])):
            findings.use(Role.SPEED_LIMIT, column, unit)
            return limits, sensor
        if limits.size:
            findings.note("reading.not_a_limit", column=column.label)
    return None


def _are_limits(values_ms: Floats) -> bool:
    """Whether the values are few and fast enough for road signs. A flag or a measurement is not."""
    distinct = np.unique(values_ms[np.append(True, steps(values_ms) != 0)])
    stays = np.count_nonzero(steps(values_ms)) < _MOST_CHANGES_SHARE * len(values_ms)
    return quantile(values_ms) >= _LOWEST_LIMIT_MS and (len(distinct) <= _MOST_LIMITS or bool(stays))


def find_workload(streams: Sequence[Stream], findings: Findings) -> Found | None:
    """Any number is a rating, and one that stays is still a rating."""
    for sensor in sensors(streams, Role.WORKLOAD):
        if (ratings := _as_logged(sensor)).size:
            findings.use(Role.WORKLOAD, sensor.columns[0], None)
            return ratings, sensor
    return None


def _as_logged(sensor: Sensor) -> Samples:
    samples = sensor.samples()
    samples = samples.keep(np.isfinite(samples.axes[0]))
    return samples.keep(np.append(True, samples.time_s[1:] > samples.time_s[:-1])[: samples.size])
