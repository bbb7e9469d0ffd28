"""What physics says about a unit that the file leaves open."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats, steps
from roadjury.engine.trips.cleaning.projection import project
from roadjury.engine.trips.columns.column_roles import Aid
from roadjury.engine.trips.columns.series import Samples, Stream, quantile, sensors
from roadjury.engine.trips.columns.units import UNITS, Unit, frame_unit
from roadjury.engine.trips.trip import Role

_SPAN_S = 2.0
_MOST_SPANS = 2000
_MOVING_MS = 2.0
_FEWEST_SPANS_FOR_A_FIT = 12
_LEAST_EXPLAINED = 0.6
_FRAME_RATES_HZ = (1, 2, 2.5, 4, 5, 8, 10, 12.5, 15, 20, 25, 30, 40, 50, 60, 100)


class Travel(NamedTuple):
    """The vehicle's speed and course over short spans in which its positions move."""

    time_s: Floats
    speed_ms: Floats
    course_rad: Floats


def travel(path: Samples) -> Travel:
    first = np.arange(0, path.size, path.size // _MOST_SPANS + 1)
    span_s = min(_SPAN_S, (path.time_s[-1] - path.time_s[0]) / 4)
    last = np.maximum(np.searchsorted(path.time_s, path.time_s[first] + span_s), first + 1)
    first, last = first[last < path.size], last[last < path.size]
    took_s = path.time_s[last] - path.time_s[first]
    east_m, north_m = (axis[last] - axis[first] for axis in path.axes)
    speed_ms = np.hypot(east_m, north_m) / took_s
    good = (speed_ms > _MOVING_MS) & (took_s <= 3 * max(span_s, quantile(took_s)))
    return Travel((path.time_s[first] + took_s / 2)[good], speed_ms[good], np.arctan2(east_m, north_m)[good])


def speed_factor(logged: Samples, time_s: Floats, speed_ms: Floats) -> float | None:
    """What turns the logged values into these speeds, if one factor does."""
    inside = (time_s >= logged.time_s[0]) & (time_s <= logged.time_s[-1])
    values, speed_ms = np.abs(logged.at(time_s[inside])[0]), speed_ms[inside]
    ratios = speed_ms[values > 0] / values[values > 0]
    if len(ratios) < 3 or quantile(ratios, 0.7) > 1.4 * quantile(ratios, 0.3):
        return None
    return quantile(ratios)


def odometer_factor(logged: Samples, stream: Stream) -> float | None:
    """What turns the logged speeds into the distance that an odometer of a stated unit counts."""
    for sensor in sensors([stream], Aid.DISTANCE):
        odometer, unit = sensor.samples(), sensor.columns[0].unit
        odometer = odometer.keep(np.isfinite(odometer.axes[0]))
        counted = steps(odometer.axes[0])
        if unit and np.count_nonzero(counted) >= 20 and counted.min() >= 0:
            time_s = odometer.time_s[np.linspace(0, odometer.size - 1, 6).astype(int)]
            took_s = steps(logged.time_s)
            driven = steps(
                np.interp(time_s, logged.time_s, np.append(0, (logged.axes[0][1:] * took_s).cumsum()))
            )
            ratios = (steps(odometer.at(time_s)[0]) * unit.factor / driven)[driven > driven.max() / 10]
            return quantile(ratios) if len(ratios) > 1 and ratios.max() < 1.3 * ratios.min() else None
    return None


def rate_factor(total: Samples, rates: Samples) -> float | None:
    """What turns `rates`, along the direction that fits best, into the rate of change of `total`."""
    start_s, end_s = max(total.time_s[0], rates.time_s[0]), min(total.time_s[-1], rates.time_s[-1])
    span_s = 2 * _SPAN_S
    edges_s = start_s + span_s * np.arange(min((end_s - start_s) // span_s + 1, _MOST_SPANS))
    counts = [np.diff(np.searchsorted(each.time_s, edges_s)) for each in (total, rates)]
    covered = (counts[0] >= 2) & (counts[1] >= 2)
    if covered.sum() < _FEWEST_SPANS_FOR_A_FIT:
        return None
    firsts = np.searchsorted(rates.time_s, edges_s)
    means = np.column_stack([np.add.reduceat(axis, firsts)[:-1] for axis in rates.axes])[covered]
    means /= counts[1][covered, None]
    change = steps(total.at(edges_s)[0])[covered] / span_s
    means, change = means - means.mean(axis=0), change - change.mean()
    # A ridge keeps the noise of an axis that barely varies, such as the vertical, out of the direction.
    spread = means.T @ means
    if not 0 < spread.trace() < np.inf:
        return None
    direction = np.linalg.solve(spread + 0.01 * spread.trace() * np.eye(len(spread)), means.T @ change)
    along = means @ direction
    if not (along @ change) ** 2 > _LEAST_EXPLAINED * (along @ along) * (change @ change):
        return None
    return float(np.linalg.norm(direction) * np.sqrt((change @ change) / (along @ along)))


def nearest_unit(factor: float | None, names: Iterable[str], tolerance: float) -> Unit | None:
    """The only unit, or the closest, whose factor is within this ratio."""
    if not factor or not np.isfinite(factor):
        return None
    unit = min((UNITS[name] for name in names), key=lambda unit: abs(np.log(unit.factor / factor)))
    return unit if abs(np.log(unit.factor / factor)) < np.log(tolerance) else None


def pace_m(track: Stream) -> float | None:
    """Metres per count of the track's time column, while it is moving briskly."""
    paces = _paces_m(track)
    return None if paces is None else quantile(paces[0], 0.9)


def frame_rate(track: Stream) -> Unit | None:
    """From velocities, per second, against the positions' steps per frame."""
    paces = _paces_m(track)
    logged = sensors([track], Aid.VELOCITY_X, Aid.VELOCITY_Y) or [
        sensor for sensor in sensors([track], Role.SPEED) if sensor.columns[0].unit
    ]
    if paces is None or not logged:
        return None
    unit = logged[0].columns[0].unit or UNITS["m/s"]
    speed_ms = np.linalg.norm(logged[0].samples().axes, axis=0)[paces[1]] * unit.factor
    moving = (speed_ms > 1) & (paces[0] > 0)
    rate_hz = quantile(speed_ms[moving] / paces[0][moving])
    usual_hz = min(_FRAME_RATES_HZ, key=lambda usual: abs(usual - rate_hz))
    return frame_unit(usual_hz) if abs(rate_hz / usual_hz - 1) < 0.08 else None


def _paces_m(track: Stream) -> tuple[Floats, np.ndarray] | None:
    """Metres per count over stretches of some rows, and the row in the middle of each."""
    found = sensors([track], Role.LATITUDE, Role.LONGITUDE) or sensors([track], Role.X, Role.Y)
    if not found:
        return None
    counts, (first, second) = found[0].samples()
    rows = np.flatnonzero(np.isfinite(counts + first + second))
    rows = rows[:: max(min(len(rows) // 10, 10), len(rows) // _MOST_SPANS, 1)]
    column = found[0].columns[0]
    if column.kind is Role.LATITUDE:
        east_m, north_m = project(first[rows], second[rows])
    else:
        east_m, north_m = (axis[rows] * (column.unit or UNITS["m"]).factor for axis in (first, second))
    paces = np.hypot(steps(east_m), steps(north_m)) / np.abs(steps(counts[rows]))
    known = np.isfinite(paces)
    return (paces[known], ((rows[1:] + rows[:-1]) // 2)[known]) if known.any() else None
