"""The vehicle's path: the best pair of position columns, in metres and cleaned."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Bools, Floats, steps
from roadjury.engine.trips.cleaning.outliers import FASTEST_MS, position_jumps, stray_fixes, surprises_m
from roadjury.engine.trips.cleaning.projection import project
from roadjury.engine.trips.cleaning.repeated_values import repeats
from roadjury.engine.trips.cleaning.screening import fresh_samples, without_fix
from roadjury.engine.trips.columns.column_roles import Aid
from roadjury.engine.trips.columns.series import Samples, Sensor, Stream, quantile, sensors, within
from roadjury.engine.trips.columns.units import UNITS, Unit
from roadjury.engine.trips.findings import Findings
from roadjury.engine.trips.trip import GRAVITY_MS2, Role

_PLACEHOLDERS = (-9999.0, 9999.0, -99999.0, 99999.0)
_FARTHEST_M = 1e8
_CREEPING_MS = 0.7
_DRIVING_MS = 5.0
_DRIFT_M = 25.0
_FROZEN_S = 2.0
_NEAR_ZERO_DEG = 1e-3
_SENSOR_RANGE = 200.0
"""A phone's sensors stay below this in their usual units."""
_LEAST_DIRECTNESS = 0.1
_FEWEST_SHAKES, _SHAKING_SHARE = 20, 0.15
_LEAST_STRANDING_M = 20.0


class Position(NamedTuple):
    path: Samples
    """East and north in metres; then latitude and longitude, where the log has them."""
    sensor: Sensor

    @property
    def metres(self) -> Samples:
        return Samples(self.path.time_s, self.path.axes[:2])


def find_position(streams: Sequence[Stream], findings: Findings) -> Position | None:
    """The first pair of columns whose values are those of a vehicle's path."""
    candidates = [*sensors(streams, Role.LATITUDE, Role.LONGITUDE), *sensors(streams, Role.X, Role.Y)]
    for sensor in candidates:
        kinds = [Role(column.kind) for column in sensor.columns]
        read = _read_coordinates if kinds[0] is Role.LATITUDE else _read_metres
        path, unit = read(sensor, findings)
        if path.size < 2:
            continue
        if _is_too_fast(path):
            findings.note("reading.too_fast", column=sensor.label)
            continue
        if _never_moves(path.axes[:2]) and _others_move(streams, candidates):
            findings.note("reading.never_moves", column=sensor.label)
            continue
        path = _without_jumps(path.keep(~_stale(path, findings)), findings)
        if path.size < 2:
            continue
        for role, column in zip(kinds, sensor.columns, strict=True):
            findings.use(role, column, column.unit or unit)
        if others := sum(
            each.stream is not sensor.stream and each.columns[0].kind is kinds[0] for each in candidates
        ):
            findings.note("reading.other_positions", used=sensor.label, count=others)
        return Position(path, sensor)
    return None


def _never_moves(axes: Sequence[Floats]) -> bool:
    return all(axis[0] == axis[-1] and not np.ptp(axis) for axis in axes)


def _others_move(streams: Sequence[Stream], positions: list[Sensor]) -> bool:
    """Whether a speed in any unit, or another pair of positions, shows that the vehicle was driven."""
    speeds = (np.nan_to_num(sensor.samples().axes[0]) for sensor in sensors(streams, Role.SPEED))
    places = ([axis[np.isfinite(axis) & (axis != 0)] for axis in each.samples().axes] for each in positions)
    return any(quantile(speed, 0.9) > _DRIVING_MS for speed in speeds) or any(
        len(axis) and np.ptp(axis) for axes in places for axis in axes
    )


def _is_too_fast(path: Samples) -> bool:
    """Then a unit is wrong, or "LatPos" is the place in the lane and no latitude."""
    rows = np.arange(0, path.size - 1, path.size // 1000 + 1)
    time_s, east_m, north_m = (axis[rows + 1] - axis[rows] for axis in (path.time_s, *path.axes[:2]))
    return quantile(np.hypot(east_m, north_m) / time_s) > FASTEST_MS


def _without_jumps(path: Samples, findings: Findings) -> Samples:
    surprise_m = surprises_m(path)
    if (stray := stray_fixes(path, surprise_m)).any():
        findings.drop(np.count_nonzero(stray), "reading.stray_positions")
        path = path.keep(~stray)
        surprise_m = surprises_m(path)
    jumps = position_jumps(Samples(path.time_s, path.axes[:2]), surprise_m)
    if jumps is None:
        return path
    findings.drop(np.count_nonzero(jumps.faults), "reading.positions_at_jumps")
    findings.drop(len(jumps.corrections_s), "reading.lasting_jumps")
    if degrees := path.axes[2:]:
        time_s, degrees = Samples(path.time_s, degrees).keep(~jumps.faults)
        east_m, north_m = project(*degrees)
    else:
        time_s, (east_m, north_m) = path.keep(~jumps.faults)
    if len(jumps.corrections_s):
        lengths = np.diff(time_s.searchsorted(jumps.corrections_s), prepend=0, append=len(time_s))
        shift_m = np.append(0, jumps.corrections_m.cumsum())
        east_m, north_m = east_m - shift_m.real.repeat(lengths), north_m - shift_m.imag.repeat(lengths)
    return Samples(time_s, (east_m, north_m, *degrees))


def _read_coordinates(sensor: Sensor, findings: Findings) -> tuple[Samples, Unit]:
    logged = sensor.samples()
    unit = findings.unit_of(sensor.columns[0]) or _coordinate_unit(sensor, findings)
    units = unit, findings.unit_of(sensor.columns[1]) or unit
    latitude, longitude = map(_degrees, logged.axes, units)
    impossible = _off_the_globe(latitude, longitude)
    # A path may touch or even start at 0,0 in a simulation. Real ones are nowhere near.
    for axis in (latitude, longitude):
        if (zero := axis == 0).any() and not _passes_zero(axis):
            impossible |= zero
    if zero.any() and not (np.abs([latitude, longitude]) > 0).any():
        impossible[:] = True
    faults = {
        "reading.positions_without_fix": without_fix(sensor.stream, Aid.FIX_VALID),
        "reading.impossible_positions": impossible,
    }
    fixes = Samples(logged.time_s, (latitude, longitude))
    fixes = fresh_samples(sensor, fixes, faults, Aid.FIX_TIME, findings)
    return Samples(fixes.time_s, (*project(*fixes.axes), *fixes.axes)), unit


def _off_the_globe(latitude: Floats, longitude: Floats) -> Bools:
    return (latitude > 90) | (latitude < -90) | (longitude < -180) | (longitude > 360)


def _passes_zero(degrees: Floats) -> bool:
    others = np.abs(degrees[np.abs(degrees) > 0])
    return not len(others) or bool(others.min() < _NEAR_ZERO_DEG)


def _coordinate_unit(sensor: Sensor, findings: Findings) -> Unit:
    sizes = np.abs(sensor.samples().axes[0][:: len(sensor.stream.time_s) // 5000 + 1])
    sizes = sizes[(sizes > 0) & (sizes != 999) & (sizes != 9999)]
    if quantile(sizes, 0.2) <= 90:
        return UNITS["deg"]
    if quantile(sizes) <= 9000 and quantile(sizes % 100, 0.99) < 60:
        return UNITS["ddmm"]
    raise findings.ask(Role.LATITUDE, sensor.columns[0], "1e-7deg, 1e-6deg, semicircles or arcmin", "1e-7deg")


def _degrees(values: Floats, unit: Unit) -> Floats:
    if unit.name == "ddmm":
        whole = np.trunc(values / 100)
        return whole + (values - 100 * whole) / 60
    return values if unit.name == "deg" else np.degrees(values * unit.factor)


def _read_metres(sensor: Sensor, findings: Findings) -> tuple[Samples, Unit]:
    logged, unit = sensor.samples(), findings.unit_of(sensor.columns[0])
    x, y = logged.axes
    impossible = (x > _FARTHEST_M) | (x < -_FARTHEST_M) | (y > _FARTHEST_M) | (y < -_FARTHEST_M)
    if (equal := x == y).any():
        impossible[equal] |= (x[equal, None] == _PLACEHOLDERS).any(axis=1)
        impossible |= _stranded_at_zero(logged, equal & (x == 0))
    path = fresh_samples(sensor, logged, {"reading.impossible_positions": impossible}, None, findings)
    is_other_sensor = unit is None and not sensor.columns[0].chosen and _is_shaking(path)
    if is_other_sensor or (sensor.columns[0].needs_proof and not _is_a_journey(path)):
        return path.keep(np.zeros(0, int)), UNITS["m"]
    if unit is None:
        findings.note("reading.metres_assumed")
    unit = unit or UNITS["m"]
    return path.scaled(unit.factor), unit


def _stranded_at_zero(path: Samples, at_zero: Bools) -> Bools:
    """0,0 is a placeholder unless the path leads there."""
    if not at_zero.any():
        return at_zero
    distances_m = np.hypot(*path.axes)
    step_m = quantile(np.nan_to_num(np.abs(steps(distances_m))), 0.8)
    return at_zero & (distances_m[distances_m > 0].min(initial=np.inf) > _LEAST_STRANDING_M + 3 * step_m)


def _is_shaking(path: Samples) -> bool:
    """An accelerometer's bare x and y stay within a few g and go nowhere, but never rest."""
    if (
        path.size < _FEWEST_SHAKES
        or max(quantile(np.abs(axis), 0.99) for axis in path.axes) > 2 * GRAVITY_MS2
    ):
        return False
    travelled = np.hypot(*map(steps, path.axes)).sum()
    back_and_forth = np.mean(steps(path.axes[0])[1:] * steps(path.axes[0])[:-1] < 0)
    return bool(travelled > 0 and back_and_forth > _SHAKING_SHARE)


def _is_a_journey(path: Samples) -> bool:
    """Whether the path goes further than a sensor's readings range, and not to and fro as they do."""
    if path.size < 2:
        return False
    reach = np.linalg.norm(np.ptp(path.axes, axis=1))
    return bool(reach > _SENSOR_RANGE and reach > _LEAST_DIRECTNESS * np.hypot(*map(steps, path.axes)).sum())


def _stale(path: Samples, findings: Findings) -> Bools:
    """Repeats of a position that the vehicle had left: a lost fix, or one that was not yet renewed."""
    starts, stops, lasted_s = repeats(path)
    if not len(starts):
        return np.zeros(path.size, bool)
    east_m, north_m = path.axes[:2]
    after, before = np.minimum(stops, path.size - 1), np.maximum(starts - 1, 0)
    onward_m = np.hypot(east_m[after] - east_m[starts], north_m[after] - north_m[starts])
    inward_m = np.hypot(east_m[starts] - east_m[before], north_m[starts] - north_m[before])
    arrived_fast = inward_m > _DRIVING_MS * (path.time_s[starts] - path.time_s[before])
    stale = (onward_m > np.minimum(_CREEPING_MS * lasted_s, _DRIFT_M)) | ((stops == path.size) & arrived_fast)
    findings.drop((stops - starts - 1)[stale & (lasted_s > _FROZEN_S)].sum(), "reading.frozen_positions")
    return within(path.size, starts[stale] + 1, stops[stale])
