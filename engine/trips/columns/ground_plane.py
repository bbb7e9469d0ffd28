"""Finds out from their values what x, y and z are: metres on the ground, a height, or degrees."""

from dataclasses import replace

import numpy as np

from roadjury.engine.arrays import Floats, Ints, steps
from roadjury.engine.trips.cleaning.projection import EARTH_RADIUS_M, ECCENTRICITY_SQUARED
from roadjury.engine.trips.columns.candidates import Column
from roadjury.engine.trips.columns.column_roles import Aid, Kind
from roadjury.engine.trips.columns.series import quantile
from roadjury.engine.trips.columns.units import UNITS
from roadjury.engine.trips.findings import Findings
from roadjury.engine.trips.trip import Role

Values = dict[Column, Floats]

_SPANS = 100
_STEEPEST_GRADE = 0.35
"""The steepest streets climb 35%."""
_STEEP_SHARE = 0.05
_METRES_PER_DEGREE = np.radians(EARTH_RADIUS_M)
_DRIVING_MS = (1.0, 90.0)
_LEAST_DIRECTNESS = 0.1
"""A drive spans at least this share of its length. The jitter of a parked vehicle does not."""
_HIGHEST_ROAD_M = 20_000.0
"""In metres or in feet."""
_SURFACE_SHARE = 0.005
"""Every road is within this share of the equator's radius from the Earth's centre."""


def on_the_ground(values: Values, time_s: Floats, rows: Ints | slice, findings: Findings) -> Values:
    """The columns, with x, y and z given the roles that the track in `rows` shows them to have."""
    x, y, z = (next((c for c in values if c.kind is kind), None) for kind in (Role.X, Role.Y, Aid.Z))
    if x is None or y is None or x.chosen or y.chosen or any(c.kind is Role.LATITUDE for c in values):
        return values
    stride = len(time_s[rows]) // _SPANS + 1
    spots = np.array([time_s[rows][::stride], *(values[axis][rows][::stride] for axis in (x, y, z) if axis)])
    spots = spots[:, np.isfinite(spots).all(axis=0)]
    if spots.shape[1] < 3:
        return values
    if (
        z
        and (np.abs(np.linalg.norm(spots[1:], axis=0) / EARTH_RADIUS_M - 1) < _SURFACE_SHARE).all()
        and abs(spots[3]).min() > _HIGHEST_ROAD_M
    ):
        findings.note("reading.earth_centred")
        latitude = np.arctan2(values[z], (1 - ECCENTRICITY_SQUARED) * np.hypot(values[x], values[y]))
        angles = {y: np.degrees(latitude), x: np.degrees(np.arctan2(values[y], values[x]))}
        return _recast(values | angles, {Role.X: Role.LONGITUDE, Role.Y: Role.LATITUDE})
    if _are_degrees(spots, [numbers[rows] for c, numbers in values.items() if c.kind is Role.SPEED]):
        findings.note("reading.xy_are_degrees", x=x.label, y=y.label)
        return _recast(values, {Role.X: Role.LONGITUDE, Role.Y: Role.LATITUDE})
    if z and _steep_share(spots[1], spots[2], spots[3]) > _STEEP_SHARE > _steep_share(
        spots[1], spots[3], spots[2]
    ):
        findings.note("reading.y_is_up", x=x.label, y=y.label, z=z.label)
        swaps: dict[Kind, Kind] = {Role.Y: Aid.Z, Aid.VELOCITY_Y: Aid.VELOCITY_Z}
        return _recast(values, swaps | {new: old for old, new in swaps.items()})
    return values


def _are_degrees(spots: Floats, speeds: list[Floats]) -> bool:
    """Whether a path that would creep by millimetres is a drive when it is read as degrees."""
    time_s, x, y = spots[:3]
    if np.abs(x).max() > 180 or np.abs(y).max() > 90:
        return False
    moved = np.hypot(steps(x), steps(y))
    paces_ms = moved * _METRES_PER_DEGREE / np.abs(steps(time_s))
    if not _DRIVING_MS[0] < quantile(paces_ms[np.isfinite(paces_ms)], 0.9) < _DRIVING_MS[1]:
        return False
    if speeds:
        return quantile(np.nan_to_num(speeds[0]), 0.9) > _DRIVING_MS[0]
    return bool(np.hypot(np.ptp(x), np.ptp(y)) > _LEAST_DIRECTNESS * moved.sum())


def _steep_share(east: Floats, north: Floats, height: Floats) -> float:
    """The share of the way that would be steeper than any road, if these were the axes."""
    level, climbed = np.hypot(steps(east), steps(north)), np.abs(steps(height))
    lengths = np.hypot(level, climbed)
    return float(lengths[climbed > _STEEPEST_GRADE * level].sum() / lengths.sum()) if lengths.any() else 0.0


def _recast(values: Values, kinds: dict[Kind, Kind]) -> Values:
    def recast(column: Column) -> Column:
        kind = kinds.get(column.kind, column.kind)
        unit = UNITS["deg"] if kind in (Role.LATITUDE, Role.LONGITUDE) else column.unit
        return column if kind is column.kind else replace(column, kind=kind, unit=unit)

    return {recast(column): numbers for column, numbers in values.items()}
