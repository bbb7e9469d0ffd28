"""From a trip's channels to its motion, with the best sensor for each feature at each moment."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

import numpy as np

from roadjury.engine.arrays import Floats, blockwise, runs
from roadjury.engine.cores import side_by_side
from roadjury.engine.kinematics.device import read_device
from roadjury.engine.kinematics.kalman import track
from roadjury.engine.kinematics.legs import Leg, legs
from roadjury.engine.kinematics.motion import RATE_HZ, Filter, Motion
from roadjury.engine.kinematics.quality import Sources, describe, usual_step_s
from roadjury.engine.kinematics.sampling import MAX_STEP_S
from roadjury.engine.kinematics.vehicle_sensors import vehicle_turnings
from roadjury.engine.trips.trip import Channel, Role, Trip

_LONGEST_BRIDGE_S = 120
"""With no positions, distance across a longer gap is unknown, and not counted."""
_LIMIT_MEMORY_S = 10
_ROWS_PER_TICK = 3
"""For deciding on threads, a tick is as much work as at least this many rows."""


def estimate_motion(trip: Trip, filter: Filter = Filter.SMOOTHER) -> Motion:
    """Except under `Filter.EKF`, no result depends on samples more than `HORIZON_S` away."""
    blocks: list[Floats] = []
    sources, distance_m = Sources(Counter(), Counter()), 0.0
    for block, leg_sources, leg_m in _blocks(trip, filter):
        blocks.append(block)
        distance_m += leg_m
        sources.speed.update(leg_sources.speed)
        sources.lateral.update(leg_sources.lateral)
    time_s, speed_ms, accel_long, accel_lat, jerk_lat, x_m, y_m = _spanning(trip, blocks)
    step_s = usual_step_s(trip)
    bridged_m = _bridged(trip, time_s, speed_ms)
    return Motion(
        time_s=time_s,
        speed_ms=speed_ms,
        accel_long_ms2=accel_long,
        accel_lat_ms2=accel_lat,
        jerk_lat_ms3=jerk_lat,
        x_m=x_m,
        y_m=y_m,
        speed_limit_ms=_speed_limits(trip, time_s),
        bridged_m=bridged_m,
        distance_m=distance_m + float(bridged_m.sum()),
        notes=describe(step_s, _gaps(time_s, speed_ms), sources),
        too_sparse=step_s > MAX_STEP_S,
    )


def _blocks(trip: Trip, filter: Filter) -> Iterable[tuple[Floats, Sources, float]]:
    """Each leg's time, signals and position, shape (7, n), with its sources and its length in metres."""

    def block(numbered: tuple[int, Leg]) -> tuple[Floats, Sources, float]:
        number, leg = numbered
        signals, sources = _signals(leg)
        if filter == Filter.EKF:
            signals = track(leg, signals)
        rows = np.array([leg.grid_s, *signals, leg.positions.real, leg.positions.imag])[:, leg.own]
        if number and leg.own.start == 0:
            rows = np.hstack([_unknown_at(leg.grid_s[0] - 1 / RATE_HZ), rows])
        return rows, sources, leg.distance_m

    numbered = enumerate(legs(trip, Filter.NONE if filter == Filter.EKF else filter))
    return side_by_side(block, numbered, round(trip.duration_s * RATE_HZ) * _ROWS_PER_TICK)


def _signals(leg: Leg) -> tuple[Floats, Sources]:
    """Speed, longitudinal and lateral acceleration, and lateral jerk; and each source's moving ticks."""
    sources = Sources(Counter(), Counter())
    counted = np.zeros(len(leg.grid_s), bool)
    counted[leg.own] = leg.travel[0, leg.own] > 0
    logged = np.count_nonzero(counted & ~np.isnan(leg.logged_travel[0]))
    sources.speed.update({"the logged speed": logged, "positions": np.count_nonzero(counted) - logged})
    travel, turning, candidates = leg.travel, leg.turning.copy(), list(vehicle_turnings(leg))
    if device := read_device(leg):
        travel = _advanced(leg, device.lag_s)
        candidates.append(("the accelerometer", device.turning))
    unsensed = ~np.isnan(travel[0])
    for name, candidate in candidates:
        taken = unsensed & ~np.isnan(candidate[0])
        np.copyto(turning, candidate, where=taken)
        sources.lateral[name] += int((taken & counted).sum())
        unsensed &= ~taken
    known = counted & unsensed & ~np.isnan(turning[0])
    logged = np.count_nonzero(known & ~np.isnan(leg.heading_turning[0]))
    sources.lateral.update({"the heading": logged, "positions": np.count_nonzero(known) - logged})
    turning[:, travel[0] == 0] = 0
    return np.concatenate([travel, turning]), sources


def _advanced(leg: Leg, lag_s: Floats) -> Floats:
    """Speed and acceleration with their lag taken out. Gaps stay where they are."""
    later = np.array([np.interp(leg.grid_s + lag_s, leg.grid_s, row) for row in leg.travel])
    return np.where(np.isnan(later + leg.travel), leg.travel, later)


def _unknown_at(time_s: float) -> Floats:
    return np.array([[time_s], *[[np.nan]] * 6])


def _spanning(trip: Trip, blocks: list[Floats]) -> Floats:
    """The blocks joined, with an unknown sample at either end of the trip if they fall short of it."""
    first_s = min(
        (channel.time_s[0] for channel in trip.channels.values() if len(channel.time_s)), default=0.0
    )
    first_s, last_s = round(first_s * RATE_HZ) / RATE_HZ, round(trip.duration_s * RATE_HZ) / RATE_HZ
    if not blocks or first_s < blocks[0][0, 0]:
        blocks = [_unknown_at(first_s), *blocks]
    if last_s > blocks[-1][0, -1]:
        blocks = [*blocks, _unknown_at(last_s)]
    return np.concatenate(blocks, axis=1)


def _gaps(time_s: Floats, speed_ms: Floats) -> Floats:
    """Shape (2, gaps): from the last known moment before each to the first after it."""
    unknown = np.isnan(speed_ms)
    if not unknown.any():
        return np.empty((2, 0))
    starts, stops = runs(unknown)
    return time_s[np.array([np.maximum(starts - 1, 0), np.minimum(stops, len(time_s) - 1)])]


def _bridged(trip: Trip, ticks_s: Floats, ticks_ms: Floats) -> Floats:
    """Nothing is scored in a gap, but the vehicle did cover it: along what few fixes or speeds there are."""
    bridged_m, unseen = np.zeros(len(ticks_s)), np.flatnonzero(np.isnan(ticks_ms[1:] + ticks_ms[:-1]))
    if not len(unseen):
        return bridged_m
    if Role.X in trip.channels:
        time_s = trip.channels[Role.X].time_s
        steps_m = np.hypot(np.diff(trip.channels[Role.X].values), np.diff(trip.channels[Role.Y].values))
    else:
        time_s, speed_ms = trip.channels[Role.SPEED].time_s, trip.channels[Role.SPEED].values
        steps_s = np.diff(time_s)
        steps_m = (speed_ms[1:] + speed_ms[:-1]) / 2 * steps_s * (steps_s <= _LONGEST_BRIDGE_S)
    if len(steps_m):
        ends_s = ticks_s[np.array([unseen, unseen + 1])]
        before_m, after_m = np.interp(ends_s, time_s, np.append(0.0, np.cumsum(steps_m)))
        bridged_m[unseen + 1] = after_m - before_m
    return bridged_m


def _speed_limits(trip: Trip, time_s: Floats) -> Floats:
    """A limit holds until the next one, unless the log repeats it row by row and then falls silent."""
    limits = trip.channels.get(Role.SPEED_LIMIT)
    if limits is None or not len(limits.values):
        return np.full(len(time_s), np.nan)
    return blockwise(partial(_limits_at, limits), time_s)


def _limits_at(limits: Channel, time_s: Floats) -> Floats:
    last = np.maximum(limits.time_s.searchsorted(time_s + 0.5 / RATE_HZ) - 1, 0)
    limit_ms, age_s = limits.values[last], time_s - limits.time_s[last]
    repeated = (last > 0) & (limit_ms == limits.values[last - 1])
    repeated &= limits.time_s[last] - limits.time_s[last - 1] <= MAX_STEP_S
    lapsed = (age_s < -_LIMIT_MEMORY_S) | (repeated & (age_s > _LIMIT_MEMORY_S))
    return np.where(lapsed | (limit_ms <= 0), np.nan, limit_ms)
