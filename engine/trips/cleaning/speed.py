"""The vehicle's speed: the best of the logged speeds, in m/s and cleaned."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Bools, Floats, runs, steps
from roadjury.engine.trips.cleaning.outliers import FASTEST_MS, speed_faults, stray_replies
from roadjury.engine.trips.cleaning.repeated_values import repeats
from roadjury.engine.trips.cleaning.screening import flagged_bad, fresh_samples, without_fix
from roadjury.engine.trips.columns.column_roles import UNKNOWN_WORD, Aid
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
_FEWEST_SPANS = 10
"""Fewer spans of travel are no evidence against a logged speed."""
_STATED_TOLERANCE = 1.2
_CLEAR_RATIO = 1.5
_COVERAGE_SHARE = 0.97
_LEAST_BEND_MS, _FEWEST_BENDS, _WOBBLING_SHARE = 0.02, 20, 0.27
"""In a measured speed, over a quarter of the clear bends are followed by one the other way."""
_COARSE_STEP_MS = 0.2
"""Whole km/h or mph."""
_DISTINCT_SHARE = 0.7
_CARRIED_S, _PASSAGE_STEP_S, _FASTEST_FERRY_MS = 120.0, 10.0, 20.0
_STEADY_PASSAGE = 1.4
"""A ferry's top speed is under this multiple of its usual one. A car in traffic varies far more."""


class SpeedEvidence(NamedTuple):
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


def find_speed(streams: Sequence[Stream], evidence: SpeedEvidence, findings: Findings) -> Speed | None:
    """The likeliest by name among those that cover the most of the trip. Its findings go on from these."""
    candidates = sensors(streams, Role.SPEED) or sensors(streams, Aid.VELOCITY_X, Aid.VELOCITY_Y)
    if not candidates and not evidence.path:
        candidates = sensors(streams, Aid.VELOCITY_X)
    speeds: list[Speed] = []
    undecided = []
    for sensor in sorted(candidates, key=lambda sensor: findings.unit_of(sensor.columns[0]) is None):
        own = findings.branch()
        logged = _logged(sensor, own)
        if logged.size < 2:
            continue
        if not sensor.columns[0].chosen and _is_a_setting(logged, evidence.travel):
            findings.note("reading.never_changes", column=sensor.label)
            continue
        unit, agrees = _unit_of(sensor, logged, evidence, speeds, own)
        if unit is None and evidence.path and sensor.columns[0].doubt >= UNKNOWN_WORD:
            findings.note("reading.unit_not_evident", column=sensor.label)
        elif unit is None:
            undecided.append(sensor)
        elif (samples := _cleaned(logged.scaled(unit.factor), sensor, evidence.path, own)).size > 1:
            speeds.append(Speed(samples, sensor, unit, own, agrees))
    if not speeds:
        if undecided and (len(undecided[0].columns) == 1 or not evidence.path):
            raise findings.ask(Role.SPEED, undecided[0].columns[0], "km/h, mph or m/s", "km/h")
        return None
    speeds = [speed for speed in speeds if speed.agrees] or speeds
    if len(speeds) > 1:
        speeds.sort(key=lambda speed: candidates.index(speed.sensor))
        covered_s = list(map(_covered_s, speeds))
        speeds = [
            speed for speed, s in zip(speeds, covered_s, strict=True) if s >= _COVERAGE_SHARE * max(covered_s)
        ]
    best = speeds[0]
    if not best.agrees and _is_far_off(best.samples, evidence.travel):
        best.findings.note("reading.speed_disagrees", column=best.sensor.label)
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
    faults = {"reading.speeds_without_fix": disowned, "reading.placeholder_speeds": placeholders}
    logged = fresh_samples(sensor, Samples(time_s, (values,)), faults, clock, findings, resting=values == 0)
    return Samples(logged.time_s, (np.abs(logged.axes[0]),)) if logged.axes[0].min(initial=0) < 0 else logged


def _unit_of(
    sensor: Sensor, logged: Samples, evidence: SpeedEvidence, others: list[Speed], findings: Findings
) -> tuple[Unit | None, bool]:
    column, stated = sensor.columns[0], findings.unit_of(sensor.columns[0])
    travel = evidence.travel
    factor = speed_factor(logged, travel.time_s, travel.speed_ms) if travel else None
    shown = nearest_unit(factor, _ALL_UNITS, _UNIT_TOLERANCE)
    if stated:
        agrees = (
            not travel
            or len(travel.time_s) < _FEWEST_SPANS
            or bool(nearest_unit(factor, [stated.name], _STATED_TOLERANCE))
        )
        if agrees or not shown or column.label in findings.units:
            return stated, agrees
        if column.unit_chosen:
            findings.note("reading.unit_as_chosen", column=column.label, chosen=stated.name, shown=shown.name)
            return stated, agrees
        findings.note("reading.unit_overruled", column=column.label, stated=stated.name, shown=shown.name)
        return shown, True
    code, other = "reading.unit_by_positions", ""
    if not shown and others:
        time_s, (speed_ms,) = others[0].samples.keep(others[0].samples.axes[0] > _MOVING_MS)
        shown = nearest_unit(speed_factor(logged, time_s, speed_ms), _ALL_UNITS, _UNIT_TOLERANCE)
        code, other = "reading.unit_by_other_speed", others[0].sensor.label
    if not shown:
        shown = nearest_unit(odometer_factor(logged, sensor.stream), _ALL_UNITS, _UNIT_TOLERANCE)
        code = "reading.unit_by_odometer"
    if not shown and evidence.acceleration:
        factor = rate_factor(logged, evidence.acceleration)
        shown = nearest_unit(factor and 1 / factor, _ROAD_UNITS, _UNIT_TOLERANCE)
        code = "reading.unit_by_accelerometer"
    if shown:
        findings.note(code, column=sensor.label, unit=shown.name, other=other)
        return shown, True
    return (None if logged.axes[0].any() else UNITS["m/s"]), False


def _is_a_setting(logged: Samples, travel: Travel | None) -> bool:
    """Whether a reading never changes although the positions show that the speed does."""
    values = logged.axes[0]
    if travel is None or len(travel.time_s) < _FEWEST_SPANS or not values[0] or np.ptp(values):
        return False
    return quantile(travel.speed_ms, 0.9) > _CLEAR_RATIO * quantile(travel.speed_ms, 0.1)


def _is_far_off(speed: Samples, travel: Travel | None) -> bool:
    if travel is None or len(travel.time_s) < _FEWEST_SPANS:
        return False
    ratio = quantile(speed.at(travel.time_s)[0] / travel.speed_ms)
    return not 1 / _CLEAR_RATIO < ratio < _CLEAR_RATIO


def _cleaned(speed: Samples, sensor: Sensor, path: Samples | None, findings: Findings) -> Samples:
    def without(faults: Bools, what: str) -> Samples:
        findings.drop(np.count_nonzero(faults), what)
        return speed.keep(~faults)

    speed = without(speed.axes[0] > FASTEST_MS, "reading.impossible_speeds")
    if speed.size > 1:
        speed = without(stray_replies(speed), "reading.placeholder_speeds")
        speed = without(_frozen(speed, None if _from_vehicle(sensor) else path), "reading.frozen_speeds")
    if path:
        speed = without(_false_standstill(speed, path) & ~_carried(speed, path), "reading.false_standstills")
    return without(speed_faults(speed), "reading.impossible_speeds") if speed.size > 1 else speed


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
        coarse = len(sizes) > 0 and sizes.min() > _COARSE_STEP_MS
        frozen = (frozen & ~borne_out) | ((lost | stuck) & (not coarse))
    return within(speed.size, starts[frozen] + 1, stops[frozen])


def _is_noisy(speed: Samples) -> bool:
    """Measured speed wobbles from one second to the next; a drawn profile does not."""
    seconds = speed.axes[0][second_starts(speed.time_s)[1:] - 1]
    bends = np.diff(seconds, 2)
    clear = bends[np.abs(bends) > _LEAST_BEND_MS]
    enough = len(clear) > max(_FEWEST_BENDS, np.count_nonzero(steps(seconds)) / 3)
    return bool(enough and np.mean(clear[1:] * clear[:-1] < 0) > _WOBBLING_SHARE)


def _is_fine(values: Floats) -> bool:
    """Whether the scale is so fine that the same reading seldom comes twice."""
    readings = values[1:][(steps(values) != 0) & (values[1:] > _MOVING_MS)]
    readings = readings[:: len(readings) // 300 + 1]
    return len(set(readings.tolist())) > _DISTINCT_SHARE * len(readings)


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


def _carried(speed: Samples, path: Samples) -> Bools:
    """Zeros that are true although the fixes move: the wheels came to rest, and a ferry took over."""
    time_s, (values,) = speed
    found = np.zeros(speed.size, bool)
    starts, stops = runs(values == 0)
    long = time_s[stops - 1] - time_s[starts] >= _CARRIED_S
    for start, stop in zip(starts[long], stops[long], strict=True):
        edges_ms = np.append(values[start - 1 : start], values[stop : stop + 1])
        moments_s = time_s[start:stop][second_starts(time_s[start:stop] / _PASSAGE_STEP_S)]
        moved_ms = np.hypot(*np.diff(path.at(moments_s))) / steps(moments_s)
        under_way_ms = moved_ms[moved_ms > _MOVING_MS]
        if len(edges_ms) and edges_ms.max() < _MOVING_MS and len(under_way_ms):
            usual_ms, top_ms = np.quantile(under_way_ms, [0.5, 0.95])
            found[start:stop] = top_ms < min(_FASTEST_FERRY_MS, _STEADY_PASSAGE * usual_ms)
    return found


def _covered_s(speed: Speed) -> float:
    if not speed.samples.axes[0].any():
        return 0.0
    took_s = steps(speed.samples.time_s)
    return float(np.minimum(took_s, _USEFUL_STEP_S).sum())
