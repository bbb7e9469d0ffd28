"""A trip cut into unbroken legs, and what speed, course and position say of each."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from roadjury.engine.arrays import Bools, Floats, large_steps, runs, steps
from roadjury.engine.kinematics.course import STEERING_SPEED_MS, swept_velocity
from roadjury.engine.kinematics.motion import HORIZON_S, RATE_HZ, REST_MS, Filter
from roadjury.engine.kinematics.sampling import MAX_STEP_S, Samples, Thinning, moving_sum
from roadjury.engine.kinematics.smoothing import differentiate, follow_path
from roadjury.engine.kinematics.standstill import is_parked
from roadjury.engine.trips.trip import Role, Trip

_SHORTEST_LEG_S = 1.0
_PIECE_TICKS = 7200 * RATE_HZ
_COURSE_TRUSTED_MS = 3.0
_TIGHTEST_RADIUS_M = 1.5
_BRISK_CHANGE_MS = 1.0
_SHORTEST_STALE_STEP_S = 0.5
_BRIEF_TICKS = 6 * RATE_HZ
_PATH_CONTEXT = 120 * RATE_HZ
"""Beyond what filtering a path and judging its noise reach."""


@dataclass(frozen=True, eq=False)
class Leg:
    """Consecutive ticks of a trip. Signals have shape (rows, n), and are NaN where unknown."""

    trip: Trip
    grid_s: Floats
    own: slice
    """A long leg is cut into pieces; ticks outside `own` are context, owned by a neighbour."""
    filter: Filter
    _thinnings: dict[int, Thinning] = field(default_factory=dict, init=False)

    def samples(self, *roles: Role) -> Samples | None:
        """One role's samples, or those of several axes at the first one's times."""
        if not self.trip.channels.keys() >= set(roles):
            return None
        channels = [self.trip.channels[role] for role in roles]
        span_s = (self.grid_s[0] - MAX_STEP_S, self.grid_s[-1] + MAX_STEP_S)
        clock_s = channels[0].time_s
        near = slice(*clock_s.searchsorted(span_s))
        if near.stop - near.start < 3:
            return None
        columns = [
            channel.values[near]
            if channel.time_s is clock_s or np.array_equal(channel.time_s[near], clock_s[near])
            else np.interp(clock_s[near], channel.time_s, channel.values)
            for channel in channels
        ]
        if roles == (Role.HEADING,):
            columns = [_unwrapped(columns[0])]
        if id(clock_s) not in self._thinnings:
            self._thinnings[id(clock_s)] = Thinning(clock_s[near])
        thinning = self._thinnings[id(clock_s)]
        means = list(map(thinning.of, columns))
        if len(thinning.time_s) < 3:
            return None
        return Samples(thinning.time_s, means[0] if len(means) == 1 else np.array(means))

    @cached_property
    def speeds(self) -> Samples | None:
        speeds = self.samples(Role.SPEED)
        return speeds and _without_stale(speeds)

    @cached_property
    def fixes(self) -> Samples | None:
        both = self.samples(Role.X, Role.Y)
        return both and Samples(both.time_s, both.values[0] + 1j * both.values[1])

    @cached_property
    def positions(self) -> np.ndarray:
        """East + north i, shape (n,)."""
        return (
            self.fixes.on(self.grid_s) if self.fixes else np.full(len(self.grid_s), complex(np.nan, np.nan))
        )

    def path(self, wanted: Bools) -> Floats:
        """Speed, both accelerations and lateral jerk from positions alone, at least where they are wanted."""
        if not (fixes := self.fixes):
            return self.unknown(4)
        if len(wanted) <= 2 * _PATH_CONTEXT or Role.HEADING not in self.trip.channels:
            return self._whole_path
        starts, stops = runs(moving_sum(wanted, _PATH_CONTEXT) > 0)
        if 2 * (stops - starts).sum() > len(wanted):
            return self._whole_path
        path = self.unknown(4)
        for ticks in map(slice, starts, stops):
            grid_s = self.grid_s[ticks]
            near = slice(*fixes.time_s.searchsorted((grid_s[0] - MAX_STEP_S, grid_s[-1] + MAX_STEP_S)))
            if near.stop - near.start > 2:
                some = Samples(fixes.time_s[near], fixes.values[near])
                path[:, ticks] = follow_path(some, self.positions[ticks], grid_s, self.filter)
        return path

    @cached_property
    def _whole_path(self) -> Floats:
        assert self.fixes
        return follow_path(self.fixes, self.positions, self.grid_s, self.filter)

    @cached_property
    def logged_travel(self) -> Floats:
        """Speed and longitudinal acceleration, from the speed channel alone."""
        if not (speeds := self.speeds):
            return self.unknown(2)
        return differentiate(speeds, self.grid_s, speeds.values > REST_MS, (0, 1), self.filter, drifts=True)

    @cached_property
    def _any_travel(self) -> Floats:
        missing = np.isnan(self.logged_travel[0])
        travel = self.logged_travel
        if missing.any():
            travel = np.where(missing, self.path(missing)[:2], travel)
        if not self.fixes:
            return travel
        return travel * ~is_parked(self.positions, self.logged_travel[0])

    @cached_property
    def travel(self) -> Floats:
        """Speed and longitudinal acceleration, from positions wherever no speed is logged. Zero at rest."""
        return np.where(self._any_travel[0] < REST_MS, 0.0, self._any_travel)

    @property
    def distance_m(self) -> float:
        """Over its own ticks and on to the next piece's first; creeping counts, gaps do not."""
        speed_ms = self._any_travel[0, self.own.start : self.own.stop + 1]
        return float(np.fmax(speed_ms[1:] + speed_ms[:-1], 0).sum()) / 2 / RATE_HZ

    @cached_property
    def heading_turning(self) -> Floats:
        """Lateral acceleration and jerk, from the heading channel alone."""
        if not (headings := self.samples(Role.HEADING)):
            return self.unknown(2)
        speed_ms = self.speed_at(headings.time_s)
        swept = swept_velocity(headings, speed_ms)
        return differentiate(
            swept, self.grid_s, speed_ms > STEERING_SPEED_MS, (1, 2), self.filter, drifts=True
        )

    @cached_property
    def turning(self) -> Floats:
        """Lateral acceleration and jerk, from positions wherever no heading is logged."""
        missing = np.isnan(self.heading_turning[0])
        if not missing.all():
            # A receiver that loses its heading for a moment at speed is in trouble, and its fixes jump.
            for start, stop in zip(*runs(missing), strict=True):
                if start and stop - start < _BRIEF_TICKS and stop < len(missing):
                    missing[start:stop] = self.travel[0, start:stop] < _COURSE_TRUSTED_MS
        turning = self.heading_turning
        if missing.any():
            turning = np.where(missing, self.path(missing)[2:], turning)
        trust = (self.travel[0] - STEERING_SPEED_MS) / (_COURSE_TRUSTED_MS - STEERING_SPEED_MS)
        turning = turning * np.minimum(np.maximum(trust, 0), 1)
        # A settling fix can double back on itself, in a tighter turn than any vehicle makes.
        too_tight = np.abs(turning[0]) > self.travel[0] ** 2 / _TIGHTEST_RADIUS_M
        if self.filter == Filter.SMOOTHER and too_tight.any():
            turning[:, moving_sum(too_tight, RATE_HZ) > 0] = np.nan
        return turning

    def sensed_turning(self, time_s: Floats, lateral_ms2: Floats) -> Floats:
        """Lateral acceleration and jerk, from a sensor's lateral acceleration."""
        moving = self.speed_at(time_s) > REST_MS
        return differentiate(
            Samples(time_s, lateral_ms2), self.grid_s, moving, (0, 1), self.filter, drifts=False
        )

    def speed_at(self, time_s: Floats) -> Floats:
        """Zero where unknown."""
        return np.interp(time_s, self.grid_s, np.fmax(self.travel[0], 0))

    def unknown(self, rows: int) -> Floats:
        return np.full((rows, len(self.grid_s)), np.nan)


def legs(trip: Trip, filter: Filter) -> Iterator[Leg]:
    """In order of time. Between them the log has neither speed nor position often enough."""
    context = round(HORIZON_S * RATE_HZ)
    for start_s, end_s in _covered_spans(trip):
        first, stop = round(start_s * RATE_HZ), round(end_s * RATE_HZ) + 1
        for start in range(first, stop, _PIECE_TICKS):
            ticks = np.arange(max(start - context, first), min(start + _PIECE_TICKS + context, stop))
            own = slice(start - ticks[0], start - ticks[0] + _PIECE_TICKS)
            yield Leg(trip, ticks / RATE_HZ, own, filter)


def _without_stale(speeds: Samples) -> Samples:
    """A slow log's speeds, less each exact repeat in the middle of a brisk change.

    The logger wrote a row before the next reading came, so the step after it holds two steps' change.
    """
    changes_ms, steps_s = steps(speeds.values), speeds.steps_s
    [held] = (changes_ms[1:-1] == 0).nonzero()
    before_ms, after_ms = changes_ms[held], changes_ms[held + 2]
    is_brisk = (before_ms * after_ms > 0) & (np.minimum(abs(before_ms), abs(after_ms)) > _BRISK_CHANGE_MS)
    is_slow = steps_s[held + 1] > _SHORTEST_STALE_STEP_S
    leaves_no_gap = steps_s[held + 1] + steps_s[held + 2] <= MAX_STEP_S
    stale = held[is_brisk & is_slow & leaves_no_gap] + 2
    return Samples(np.delete(speeds.time_s, stale), np.delete(speeds.values, stale)) if len(stale) else speeds


def _unwrapped(angles_rad: Floats) -> Floats:
    wraps = large_steps(angles_rad, np.pi) + 1
    laps = np.rint(np.append(angles_rad[0], angles_rad[wraps] - angles_rad[wraps - 1]) / (2 * np.pi)).cumsum()
    return angles_rad - (2 * np.pi * laps).repeat(np.diff(wraps, prepend=0, append=len(angles_rad)))


def _covered_spans(trip: Trip) -> list[list[float]]:
    spans: list[list[float]] = []
    for role in (Role.SPEED, Role.X):
        if role in trip.channels and len(time_s := trip.channels[role].time_s):
            gaps = large_steps(time_s, MAX_STEP_S)
            starts_s, ends_s = [time_s[0], *time_s[gaps + 1]], [*time_s[gaps], time_s[-1]]
            spans += [[a, z] for a, z in zip(starts_s, ends_s, strict=True) if z - a >= _SHORTEST_LEG_S]
    merged: list[list[float]] = []
    for start_s, end_s in sorted(spans):
        if merged and start_s <= merged[-1][1] + MAX_STEP_S:
            merged[-1][1] = max(merged[-1][1], end_s)
        else:
            merged.append([start_s, end_s])
    return merged
