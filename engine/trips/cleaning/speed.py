"""The vehicle's speed: the best of the logged speeds, in m/s and cleaned."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Bools, Floats, steps
from roadjury.engine.trips.cleaning.outliers import FASTEST_MS, speed_faults
from roadjury.engine.trips.cleaning.repeated_values import repeats
from roadjury.engine.trips.cleaning.screening import flagged_bad, fresh_samples, without_fix
from roadjury.engine.trips.columns.column_roles import Aid
from roadjury.engine.trips.columns.series import (
    Samples,
    Sensor,
    Stream,
    quantile,
    second_starts,
    sensors,
    step_quantile,
    within,
)
from roadjury.engine.trips.columns.unit_inference import (
    Travel,
    nearest_unit,
    odometer_factor,
    rate_factor,
    speed_factor,
)
from roadjury.engine.trips.columns.units import UNITS, Unit
from roadjury.engine.trips.findings import Findings
from roadjury.engine.trips.trip import Role

_ROAD_UNITS = ("km/h", "m/s", "mph")
_ALL_UNITS = (*_ROAD_UNITS, "knots", "cm/s", "mm/s")
_UNIT_TOLERANCE = 1.12
_FROZEN_S = 3.0
_LEAP_MS = 2.0
_MOVING_MS = 3.0
_USEFUL_STEP_S = 2.5


class Witnesses(NamedTuple):
    """What else in the log tells how fast the vehicle went."""

    path: Samples | None
    travel: Travel | None
    acceleration: Samples | None


class Speed(NamedTuple):
    samples: Samples
    sensor: Sensor
    unit: Unit
    findings: Findings
    agrees: bool
    """False if the positions contradict it."""


def find_speed(streams: Sequence[Stream], witnesses: Witnesses, findings: Findings) -> Speed | None:
    """The likeliest by name among those that cover the most of the trip. Its findings go on from these."""
    candidates = sensors(streams, Role.SPEED) or sensors(streams, Aid.VELOCITY_X, Aid.VELOCITY_Y)
    if not candidates and not witnesses.path:
        candidates = sensors(streams, Aid.VELOCITY_X)
    speeds: list[Speed] = []
    undecided = []
    for sensor in sorted(candidates, key=lambda sensor: findings.unit_of(sensor.columns[0]) is None):
        own = findings.branch()
        logged = _logged(sensor, own)
        if logged.size < 2:
            continue
        unit, agrees = _unit_of(sensor, logged, witnesses, speeds, own)
        if unit is None:
            undecided.append(sensor)
        elif (samples := _cleaned(logged.scaled(unit.factor), sensor, witnesses.path, own)).size > 1:
            speeds.append(Speed(samples, sensor, unit, own, agrees))
    if not speeds:
        if undecided and (len(undecided[0].columns) == 1 or not witnesses.path):
            raise findings.ask(Role.SPEED, undecided[0].columns[0], "km/h, mph or m/s", "km/h")
        return None
    speeds = [speed for speed in speeds if speed.agrees] or speeds
    if len(speeds) > 1:
        speeds.sort(key=lambda speed: candidates.index(speed.sensor))
        covered_s = list(map(_covered_s, speeds))
        speeds = [speed for speed, s in zip(speeds, covered_s, strict=True) if s >= 0.97 * max(covered_s)]
    best = speeds[0]
    best.findings.units[best.sensor.columns[0].label] = best.unit
    if len(best.sensor.columns) == 1:
        best.findings.use(Role.SPEED, best.sensor.columns[0], best.unit)
    return best


def _from_vehicle(sensor: Sensor) -> bool:
    return bool(sensor.columns[0].concepts & {"vehicle", "wheel"})


def _logged(sensor: Sensor, findings: Findings) -> Samples:
    time_s, axes = sensor.samples()
    values = axes[0] if len(axes) == 1 else np.hypot(*axes)
    # -1 is how phones write "unknown". Other negative speeds are reversing.
    placeholders = (values == -1) | (values <= -99) if sensor.columns[0].kind is Role.SPEED else values > 9000
    if _from_vehicle(sensor):
        disowned, clock = flagged_bad(sensor.stream, Aid.SPEED_VALID), None
    else:
        disowned, clock = without_fix(sensor.stream, Aid.SPEED_VALID), Aid.FIX_TIME
    faults = {"speed(s) without a good fix": disowned, "placeholder speed(s)": placeholders}
    logged = fresh_samples(sensor, Samples(time_s, (values,)), faults, clock, findings, resting=values == 0)
    return Samples(logged.time_s, (np.abs(logged.axes[0]),)) if logged.axes[0].min(initial=0) < 0 else logged


def _unit_of(
    sensor: Sensor, logged: Samples, witnesses: Witnesses, others: list[Speed], findings: Findings
) -> tuple[Unit | None, bool]:
    column, stated = sensor.columns[0], findings.unit_of(sensor.columns[0])
    travel = witnesses.travel
    factor = speed_factor(logged, travel.time_s, travel.speed_ms) if travel else None
    shown = nearest_unit(factor, _ALL_UNITS, _UNIT_TOLERANCE)
    if stated:
        agrees = not travel or len(travel.time_s) < 10 or bool(nearest_unit(factor, [stated.name], 1.2))
        if agrees or not shown or column.label in findings.units:
            return stated, agrees
        if column.unit_chosen:
            findings.remarks.append(
                f'"{column.label}" is read as {stated.name}, as chosen; positions show {shown.name}.'
            )
            return stated, agrees
        findings.remarks.append(f'"{column.label}" says {stated.name}, but the positions show {shown.name}.')
        return shown, True
    witness = "the positions show"
    if not shown and others:
        time_s, (speed_ms,) = others[0].samples.keep(others[0].samples.axes[0] > _MOVING_MS)
        shown = nearest_unit(speed_factor(logged, time_s, speed_ms), _ALL_UNITS, _UNIT_TOLERANCE)
        witness = f'"{others[0].sensor.label}" shows'
    if not shown:
        shown = nearest_unit(odometer_factor(logged, sensor.stream), _ALL_UNITS, _UNIT_TOLERANCE)
        witness = "the distance driven shows"
    if not shown and witnesses.acceleration:
        factor = rate_factor(logged, witnesses.acceleration)
        shown = nearest_unit(factor and 1 / factor, _ROAD_UNITS, _UNIT_TOLERANCE)
        witness = "the accelerometer shows"
    if shown:
        findings.remarks.append(f'"{sensor.label}" is in {shown.name}, as {witness}.')
        return shown, True
    return (None if logged.axes[0].any() else UNITS["m/s"]), False


def _cleaned(speed: Samples, sensor: Sensor, path: Samples | None, findings: Findings) -> Samples:
    def without(faults: Bools, what: str) -> Samples:
        findings.drop(np.count_nonzero(faults), what)
        return speed.keep(~faults)

    speed = without(speed.axes[0] > FASTEST_MS, "impossible speed(s)")
    if speed.size > 1:
        speed = without(_frozen(speed, None if _from_vehicle(sensor) else path), "frozen speed(s)")
    if path:
        speed = without(_false_standstill(speed, path), "speed(s) of zero while moving")
    return without(speed_faults(speed), "impossible speed(s)") if speed.size > 1 else speed


def _frozen(speed: Samples, path: Samples | None) -> Bools:
    """A reading that stops changing. Cruising on a coarse scale, or in a simulation, is not that."""
    time_s, (values,) = speed
    starts, stops, lasted_s = repeats(speed)
    long = (lasted_s > _FROZEN_S) & (stops - starts > 3) & (values[starts] > 0)
    starts, stops = starts[long], stops[long]
    if not len(starts):
        return np.zeros(speed.size, bool)
    sizes = np.abs(steps(values))
    sizes = sizes[sizes > 0]
    # A reading that catches up does it in one leap. Braking goes on in the next step.
    after, later = (values[np.minimum(stops + ahead, speed.size - 1)] for ahead in (0, 1))
    leap_ms = after - values[starts]
    catches_up = np.abs(leap_ms) > max(_LEAP_MS, 2 * quantile(sizes, 0.95))
    catches_up &= (later - after) / leap_ms < 1 / 3
    frozen = _is_noisy(speed) & (_is_fine(values) | catches_up)
    if path:
        since_s, until_s = time_s[starts + 1], time_s[stops - 1]
        moved_m = np.hypot(*np.subtract(path.at(until_s), path.at(since_s)))
        fixes = np.searchsorted(path.time_s, until_s) - np.searchsorted(path.time_s, since_s)
        due = (until_s - since_s) / step_quantile(path.time_s)
        lost = (due > 2) & (fixes < due / 4)
        stuck = (values[starts] > _MOVING_MS) & (moved_m == 0)
        borne_out = ~lost & (np.abs(moved_m / (until_s - since_s) / values[starts] - 1) < 0.1)
        coarse = len(sizes) > 0 and sizes.min() > 0.2
        frozen = (frozen & ~borne_out) | ((lost | stuck) & (not coarse))
    return within(speed.size, starts[frozen] + 1, stops[frozen])


def _is_noisy(speed: Samples) -> bool:
    """Measured speed wobbles from one second to the next; a drawn profile does not."""
    seconds = speed.axes[0][second_starts(speed.time_s)[1:] - 1]
    bends = np.diff(seconds, 2)
    clear = bends[np.abs(bends) > 0.02]
    enough = len(clear) > max(20, np.count_nonzero(steps(seconds)) / 3)
    return bool(enough and np.mean(clear[1:] * clear[:-1] < 0) > 0.27)


def _is_fine(values: Floats) -> bool:
    """Whether the scale is so fine that the same reading seldom comes twice."""
    readings = values[1:][(steps(values) != 0) & (values[1:] > _MOVING_MS)]
    readings = readings[:: len(readings) // 300 + 1]
    return len(set(readings.tolist())) > 0.7 * len(readings)


def _false_standstill(speed: Samples, path: Samples) -> Bools:
    """Receivers report zero when they have no speed. A real stop has no fast travel on both sides."""
    zero = speed.axes[0] == 0
    if zero.any():
        time_s = speed.time_s[zero]
        before, now, after = (np.array(path.at(time_s + shift_s)) for shift_s in (-2, 0, 2))
        later = np.maximum(np.searchsorted(path.time_s, time_s), 1)
        step_s = path.time_s.take(later, mode="clip") - path.time_s[later - 1]
        slower_ms = np.minimum(np.hypot(*(now - before)), np.hypot(*(after - now))) / 2
        zero[zero] = (slower_ms > _MOVING_MS) & (step_s < _USEFUL_STEP_S) & (later < path.size)
    return zero


def _covered_s(speed: Speed) -> float:
    if not speed.samples.axes[0].any():
        return 0.0
    took_s = steps(speed.samples.time_s)
    return float(np.minimum(took_s, _USEFUL_STEP_S).sum())
