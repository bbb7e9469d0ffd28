"""From a trip's channels to its motion, with the best sensor for each feature at each moment."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from roadjury.engine.arrays import Floats, Ints, runs, steps
from roadjury.engine.kinematics.device import read_device
from roadjury.engine.kinematics.felt import felt_lateral, felt_longitudinal
from roadjury.engine.kinematics.kalman import track
from roadjury.engine.kinematics.legs import Leg, legs
from roadjury.engine.kinematics.motion import RATE_HZ, Filter, Motion
from roadjury.engine.kinematics.quality import Sources, describe, usual_step_s
from roadjury.engine.kinematics.sampling import MAX_STEP_S
from roadjury.engine.kinematics.sparse import SparseStretch, sparse_stretches
from roadjury.engine.kinematics.standstill import unlogged_stops
from roadjury.engine.kinematics.vehicle_sensors import vehicle_turnings
from roadjury.engine.trips.trip import Role, Trip

_LONGEST_BRIDGE_S = 120
"""With no positions, distance across a longer gap is unknown, and not counted."""
_LIMIT_MEMORY_S = 10
_ROWS = _TIME, _SPEED, _LONG, _LAT, _JERK, _FELT_LONG, _FELT_LAT, _X, _Y, _STEP = range(10)
"""A block is an array of shape (10, n), with a row for each of these signals and a column for each tick."""


def estimate_motion(trip: Trip, filter: Filter = Filter.SMOOTHER) -> Motion:
    """The trip's motion. Except under `Filter.EKF`, no result depends on samples over `HORIZON_S` away."""
    blocks, sources, distance_m = [], Sources(Counter(), Counter(), Counter()), 0.0
    for leg in legs(trip, Filter.NONE if filter == Filter.EKF else filter):
        blocks.append(_leg_block(leg, filter, sources))
        distance_m += leg.distance_m
    block = _with_sparse(np.hstack([_unknown_at([]), *blocks]), sparse_stretches(trip))
    block, stops = _with_stops(_with_gaps_marked(trip, block))
    time_s, speed_ms, step_s = block[_TIME], block[_SPEED], np.nan_to_num(block[_STEP])
    bridged_m = _bridged(trip, time_s, speed_ms)
    usual_s = usual_step_s(trip)
    return Motion(
        time_s=time_s,
        speed_ms=speed_ms,
        accel_long_ms2=block[_LONG],
        accel_lat_ms2=block[_LAT],
        jerk_lat_ms3=block[_JERK],
        x_m=block[_X],
        y_m=block[_Y],
        speed_limit_ms=_speed_limits(trip, time_s),
        bridged_m=bridged_m,
        felt_long_ms2=block[_FELT_LONG],
        felt_lat_ms2=block[_FELT_LAT],
        sparse_step_s=step_s,
        distance_m=distance_m + float(bridged_m.sum()) + _sparse_distance_m(speed_ms, step_s),
        notes=describe(usual_s, _gap_lengths_s(time_s, speed_ms), stops, sources),
        too_sparse=usual_s > MAX_STEP_S,
    )


def _leg_block(leg: Leg, filter: Filter, sources: Sources) -> Floats:
    """The block of the leg's own ticks. Each sensor's moving ticks are added to `sources`."""
    counted = np.zeros(len(leg.grid_s), bool)
    counted[leg.own] = leg.travel[0, leg.own] > 0
    logged = int((counted & ~np.isnan(leg.logged_travel[0])).sum())
    sources.speed.update(logged_speed=logged, positions=int(counted.sum()) - logged)
    travel, turning, candidates = leg.travel, leg.turning.copy(), list(vehicle_turnings(leg))
    if device := read_device(leg):
        travel = _advanced(leg, device.lag_s)
        candidates.append(("accelerometer", device.turning))
    unsensed = ~np.isnan(travel[0])
    for name, candidate in candidates:
        taken = unsensed & ~np.isnan(candidate[0])
        np.copyto(turning, candidate, where=taken)
        sources.lateral[name] += int((taken & counted).sum())
        unsensed &= ~taken
    known = counted & unsensed & ~np.isnan(turning[0])
    logged = int((known & ~np.isnan(leg.heading_turning[0])).sum())
    sources.lateral.update(heading=logged, positions=int(known.sum()) - logged)
    turning[:, travel[0] == 0] = 0
    signals = np.concatenate([travel, turning])
    if filter == Filter.EKF:
        signals = track(leg, signals)
    felt_long, sensed = felt_longitudinal(leg, signals[:2], device.forward_ms2 if device else None)
    sources.peaks["accelerometer"] += int((sensed & counted).sum())
    felt = felt_long, felt_lateral(leg, signals[2], ~unsensed)
    place = leg.positions.real, leg.positions.imag
    return np.array([leg.grid_s, *signals, *felt, *place, np.zeros(len(leg.grid_s))])[:, leg.own]


def _advanced(leg: Leg, lag_s: Floats) -> Floats:
    """Speed and acceleration with their lag taken out. Gaps stay where they are."""
    later = np.array([np.interp(leg.grid_s + lag_s, leg.grid_s, row) for row in leg.travel])
    return np.where(np.isnan(later + leg.travel), leg.travel, later)


def _unknown_at(time_s: Floats | list[float]) -> Floats:
    block = np.full((len(_ROWS), len(time_s)), np.nan)
    block[_TIME] = time_s
    return block


def _with_sparse(block: Floats, stretches: Iterable[SparseStretch]) -> Floats:
    """The block with what sparse fixes show, wherever it has no speed of its own."""
    blocks = []
    for time_s, speed_ms, accel_ms2, positions, step_s in stretches:
        blocks.append(_unknown_at(time_s))
        blocks[-1][[_SPEED, _LONG, _X, _Y, _STEP]] = (
            speed_ms,
            accel_ms2,
            positions.real,
            positions.imag,
            step_s,
        )
    if not blocks:
        return block
    joined = np.hstack([block[:, ~np.isnan(block[_SPEED])], *blocks])
    return joined[:, np.unique(_ticks(joined), return_index=True)[1]]


def _with_gaps_marked(trip: Trip, block: Floats) -> Floats:
    """The block with an unknown sample wherever ticks are missing, and at an end that it falls short of."""
    first_s = min((each.time_s[0] for each in trip.channels.values() if len(each.time_s)), default=0.0)
    ticks, first, last = _ticks(block), round(first_s * RATE_HZ), round(trip.duration_s * RATE_HZ)
    marks = set((ticks[1:][steps(ticks) > 1] - 1).tolist())
    if not len(ticks) or first < ticks[0]:
        marks.add(first)
    if not len(ticks) or last > ticks[-1]:
        marks.add(last)
    if not marks:
        return block
    missing = np.array(sorted(marks))
    return np.insert(block, ticks.searchsorted(missing), _unknown_at(missing / RATE_HZ), axis=1)


def _with_stops(block: Floats) -> tuple[Floats, int]:
    """The block with its unlogged stops no longer marked as gaps, and their number."""
    before, after = unlogged_stops(block[_SPEED], block[_X], block[_Y])
    if not len(before):
        return block, 0
    block[_SPEED, before] = block[_SPEED, after] = 0
    return np.delete(block, np.concatenate(list(map(np.arange, before + 1, after))), axis=1), len(before)


def _ticks(block: Floats) -> Ints:
    return np.rint(block[_TIME] * RATE_HZ).astype(np.int64)


def _gap_lengths_s(time_s: Floats, speed_ms: Floats) -> Floats:
    """From the last known moment before each gap to the first after it."""
    starts, stops = runs(np.isnan(speed_ms))
    return time_s[np.minimum(stops, len(time_s) - 1)] - time_s[np.maximum(starts - 1, 0)]


def _sparse_distance_m(speed_ms: Floats, step_s: Floats) -> float:
    [ticks] = (step_s[1:] + step_s[:-1]).nonzero()
    return float(np.nansum(speed_ms[ticks] + speed_ms[ticks + 1])) / 2 / RATE_HZ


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
    last = np.maximum(limits.time_s.searchsorted(time_s + 0.5 / RATE_HZ) - 1, 0)
    limit_ms, age_s = limits.values[last], time_s - limits.time_s[last]
    repeated = (last > 0) & (limit_ms == limits.values[last - 1])
    repeated &= limits.time_s[last] - limits.time_s[last - 1] <= MAX_STEP_S
    lapsed = (age_s < -_LIMIT_MEMORY_S) | (repeated & (age_s > _LIMIT_MEMORY_S))
    return np.where(lapsed | (limit_ms <= 0), np.nan, limit_ms)
