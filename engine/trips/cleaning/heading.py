"""The direction of travel. The positions tell its sense and zero, and whether it follows the vehicle."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Bools, Floats
from roadjury.engine.trips.cleaning.outliers import spikes
from roadjury.engine.trips.cleaning.screening import fresh_samples, without_fix
from roadjury.engine.trips.columns.column_roles import Aid
from roadjury.engine.trips.columns.series import (
    Samples,
    Sensor,
    Stream,
    quantile,
    second_starts,
    sensors,
    within,
)
from roadjury.engine.trips.columns.unit_inference import Travel
from roadjury.engine.trips.columns.units import UNITS
from roadjury.engine.trips.findings import Findings
from roadjury.engine.trips.trip import Role

_ASTRAY_RAD = np.pi / 4
_LEAST_SHARE_ON_COURSE = 0.75
_LEAST_AGREEMENT, _LEAST_COMPASS_AGREEMENT = 0.96, 0.997
"""The mean cosine between a heading and the course over the ground."""
_QUARTER_TURN_RAD = np.pi / 2
_SPIKE_RAD, _SPIKE_RAD_PER_S = 0.1, 0.6
_MOVING_MS = 3.0
_PLACEHOLDER = 999
_LARGEST_RAD = 7
"""Headings above a full turn in radians are degrees."""
_SQUARE_RAD = 0.1
"""A zero this close to north, east, south or west is exactly there."""
_SQUARE_MERIT, _CLOCKWISE_MERIT = 0.002, 0.0005
"""Just enough to settle ties in favour of the usual conventions."""


class _Convention(NamedTuple):
    sense: int
    zero_rad: float

    def to_compass(self, factor: float, logged: Floats) -> Floats:
        return logged * (self.sense * factor) + self.zero_rad


def find_heading(
    streams: Sequence[Stream], path: Samples | None, travel: Travel | None, findings: Findings
) -> tuple[Samples, Sensor] | None:
    for sensor in sensors(streams, Role.HEADING):
        column, logged = sensor.columns[0], sensor.samples()
        unknown = (logged.axes[0] == -1) | (np.abs(logged.axes[0]) >= _PLACEHOLDER)
        # What a lost fix costs is already counted for the positions.
        faults = {"reading.unknown_headings": unknown | without_fix(sensor.stream, Aid.FIX_VALID)}
        logged = fresh_samples(sensor, logged, faults, Aid.FIX_TIME, findings.branch())
        if logged.size < 2:
            continue
        unit = findings.unit_of(column) or (
            UNITS["deg"] if quantile(np.abs(logged.axes[0]), 0.99) > _LARGEST_RAD else None
        )
        convention = None
        if travel and len(travel.time_s) >= 3:
            unit = unit or UNITS["rad"]
            # What changes far more often than the fixes may be a phone's compass, which wobbles.
            compass = path is not None and logged.size > 3 * path.size
            least = _LEAST_COMPASS_AGREEMENT if compass else _LEAST_AGREEMENT
            convention = _convention(logged, unit.factor, travel, least)
        elif column.chosen or column.concepts & {"heading", "course"}:
            convention = _Convention(1, 0.0)
        if unit is None or convention is None or unit.name not in ("deg", "rad"):
            continue
        heading_rad = convention.to_compass(unit.factor, logged.axes[0])
        heading = Samples(logged.time_s, (heading_rad,))
        heading = heading.keep(~_spikes(heading))
        heading = heading.keep(~_astray(heading, path)) if path and heading.size else heading
        if heading.size > 1:
            findings.use(Role.HEADING, column, unit)
            return heading, sensor
    return None


def _convention(logged: Samples, factor: float, travel: Travel, least_agreement: float) -> _Convention | None:
    """On a straight road both senses fit, and the compass's wins."""
    values = logged.axes[0][np.minimum(np.searchsorted(logged.time_s, travel.time_s), logged.size - 1)]
    fits = []
    for sense in (1, -1):
        turns = np.exp(1j * (travel.course_rad - sense * factor * values))
        on_course = np.abs(np.angle(turns / turns.mean())) < _ASTRAY_RAD
        if on_course.mean() < _LEAST_SHARE_ON_COURSE or abs(turns[on_course].mean()) < least_agreement:
            continue
        zero_rad = float(np.angle(turns[on_course].mean()))
        square_rad = round(zero_rad / _QUARTER_TURN_RAD) * _QUARTER_TURN_RAD
        square = abs(zero_rad - square_rad) < _SQUARE_RAD
        merit = abs(turns.mean()) + _SQUARE_MERIT * square + _CLOCKWISE_MERIT * sense
        fits.append((merit, _Convention(sense, square_rad if square else zero_rad)))
    return max(fits)[1] if fits else None


def _spikes(heading: Samples) -> Bools:
    axes = (part(heading.axes[0], dtype=np.float32) for part in (np.cos, np.sin))
    return spikes(Samples(heading.time_s, tuple(axes)), _SPIKE_RAD, _SPIKE_RAD_PER_S)


def _astray(heading: Samples, path: Samples) -> Bools:
    """The seconds in which it points away from where the vehicle is going, as when it is stuck."""
    starts = second_starts(heading.time_s)
    time_s: Floats = heading.time_s[starts]
    east_m, north_m = np.subtract(path.at(time_s + 1), path.at(time_s - 1))
    fixes = np.searchsorted(path.time_s, time_s + 1.5) - np.searchsorted(path.time_s, time_s - 1.5)
    off = np.cos(np.arctan2(east_m, north_m) - heading.axes[0][starts]) < np.cos(_ASTRAY_RAD)
    off &= (np.hypot(east_m, north_m) > 2 * _MOVING_MS) & (fixes > 2)
    return within(heading.size, starts[off], np.append(starts[1:], heading.size)[off])
