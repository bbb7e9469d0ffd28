"""Regroups streams: axes that lie in separate tables are joined, and vehicles side by side are parted."""

from collections.abc import Sequence

import numpy as np

from roadjury.engine.arrays import Floats, steps
from roadjury.engine.trips.cleaning.projection import project
from roadjury.engine.trips.columns.column_roles import ACCELS, GRAVITIES, GYROS, Aid, Kind
from roadjury.engine.trips.columns.series import Stream, quantile, sensors
from roadjury.engine.trips.trip import Role

_POSITIONS = ((Role.LATITUDE, Role.LONGITUDE), (Role.X, Role.Y))
_SETS: tuple[tuple[Kind, ...], ...] = (
    *_POSITIONS,
    (Aid.VELOCITY_X, Aid.VELOCITY_Y),
    ACCELS,
    GYROS,
    GRAVITIES,
)
_SAME_MOMENT_STEPS = 0.25
"""Values that are closer in time than this share of a step were measured together."""
_LONGEST_BRIDGE_STEPS = 2.5
_FEWEST_TIMES, _MOST_ROWS_COMPARED, _CLEARLY_FURTHER = 10, 2000, 3
_SAME_VEHICLE_M = 6.0
"""Two receivers on one vehicle are usually closer than this."""


def with_axes_joined(streams: list[Stream]) -> list[Stream]:
    """The streams, where a latitude or an axis without its partners has got them from other streams."""
    for kinds in _SETS if len(streams) > 1 else ():
        parts = [sensors(streams, kind)[:1] for kind in kinds]
        if all(parts) and not sensors(streams, *kinds):
            base = parts[0][0].stream
            added = {
                own.columns[0]: _at(base.time_s, *own.samples()) for [own] in parts if own.stream is not base
            }
            joined = Stream(base.time_s, base.values | added, base.start)
            streams = [joined if stream is base else stream for stream in streams]
    return streams


def _at(time_s: Floats, own_s: Floats, axes: tuple[Floats, ...]) -> Floats:
    """The axis at other times: its own value where one is at hand, NaN in its gaps, and else interpolated."""
    known = np.isfinite(axes[0])
    own_s, values = own_s[known], axes[0][known]
    if len(own_s) < 2:
        return np.full(len(time_s), np.nan)
    step_s = quantile(steps(own_s))
    after = np.clip(np.searchsorted(own_s, time_s), 1, len(own_s) - 1)
    nearest = after - (time_s - own_s[after - 1] < own_s[after] - time_s)
    bridged = own_s[after] - own_s[after - 1] < _LONGEST_BRIDGE_STEPS * step_s
    between = np.where(bridged, np.interp(time_s, own_s, values, np.nan, np.nan), np.nan)
    return np.where(np.abs(own_s[nearest] - time_s) <= _SAME_MOMENT_STEPS * step_s, values[nearest], between)


def vehicles_side_by_side(stream: Stream, is_platoon: bool) -> dict[str, Stream]:
    """A stream for each number in names such as Lat1 and Lat2, if those are of different vehicles."""
    if any(column.chosen and column.number for column in stream.values):
        return {}
    moving = (Role.SPEED,) if is_platoon else (Role.LATITUDE, Role.X)
    numbers = sorted({column.number for column in stream.values if column.kind in moving})
    if len(numbers) < 2 or "" in numbers:
        return {}
    parted = {
        number: Stream(
            stream.time_s,
            {c: values for c, values in stream.values.items() if c.number in (number, "")},
            stream.start,
        )
        for number in numbers
    }
    return parted if is_platoon or _are_apart(list(parted.values())) else {}


def holds_vehicles_in_turn(stream: Stream) -> bool:
    """Whether rows of one time lie far apart, while each is near its counterpart at the next time."""
    times = np.count_nonzero(stream.time_s[1:] != stream.time_s[:-1]) + 1
    lag = round(len(stream.time_s) / times)
    found = sensors([stream], *_POSITIONS[0]) or sensors([stream], *_POSITIONS[1])
    if lag < 2 or times < _FEWEST_TIMES or not found:
        return False
    first, second = found[0].samples().axes
    rows = np.arange(0, len(first) - lag, len(first) // _MOST_ROWS_COMPARED | 1)
    near, far = (np.hypot(first[rows + n] - first[rows], second[rows + n] - second[rows]) for n in (1, lag))
    known = np.isfinite(near + far)
    return quantile(near[known]) > _CLEARLY_FURTHER * quantile(far[known]) > 0


def _are_apart(streams: Sequence[Stream]) -> bool:
    for kinds in _POSITIONS:
        found = [sensor.samples().axes for stream in streams for sensor in sensors([stream], *kinds)[:1]]
        if len(found) == len(streams):
            # The two sets of positions take turns, so that every other step leads from one to the other.
            first, second = (np.column_stack(pair).ravel() for pair in zip(*found[:2], strict=True))
            known = np.isfinite(first + second).reshape(-1, 2).all(axis=1).repeat(2)
            axes = (
                project(first[known], second[known])
                if kinds[0] is Role.LATITUDE
                else (first[known], second[known])
            )
            return quantile(np.hypot(*map(steps, axes))[::2], 0.75) > _SAME_VEHICLE_M
    return False
