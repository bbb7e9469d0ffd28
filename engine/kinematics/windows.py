"""A trip's windows: the four features of each, its speed limit, and the trace that lies beneath them."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints, steps
from roadjury.engine.kinematics.motion import KMH_PER_MS, RATE_HZ, Motion
from roadjury.engine.kinematics.trace import PEAK_SPAN_S, Trace, rounded_trace, trace_of

FEATURES = ("mean_speed_kmh", "mean_accel_ms2", "mean_decel_ms2", "std_lateral_jerk_ms3")
PEAKS = ("peak_accel_ms2", "peak_decel_ms2", "peak_lateral_ms2")
STOPPED_KMH = 2.0
"""A window with a lower mean speed counts as standing still."""
_NEGLIGIBLE_SHARE, _NEGLIGIBLE_MS2 = 0.03, 0.005
_SAME_SPEED_KMH = 1.0
_LEAST_COVER = 0.9
_LONGEST_LISTED_HOLE = 600 * RATE_HZ
"""No windows are listed inside a longer hole, so that their number follows the log's rows, not its span."""
_BLOCK_TICKS = 100_000
_BLUR_OF_MEANS = 1.6
"""Mean speeds hide as much of a manoeuvre as fixes do that are this many window lengths apart."""
_ARRAYS = ("start_s", "end_s", "features", "speed_limit_kmh", "status", "limit_source", "road_class")


class Status(IntEnum):
    """Whether a window can be scored, and if not, why. Studies store these numbers."""

    MOVING = 0
    STOPPED = 1
    GAP = 2
    TOO_SPARSE = 3
    UNRATED_RULE = 4


class LimitSource(IntEnum):
    """Where a window's speed limit, or the estimate in its place, comes from. Studies store these numbers."""

    NONE = 0
    LOG = 1
    ZONE = 2
    STRETCH = 3
    TRIP = 4
    CORRECTION = 5
    """The user's limit for a mapped road."""
    MAP = 6
    STUDY = 7
    ESTIMATE = 8

    @property
    def tag(self) -> str:
        """As tables write it."""
        return self.name.lower() if self else ""


@dataclass(frozen=True, eq=False)
class Windows:
    """`features` has shape (n, 4), in the order of `FEATURES`; the other arrays (n,). NaN is unknown."""

    start_s: Floats
    end_s: Floats
    features: Floats
    speed_limit_kmh: Floats
    """A real limit, never an estimate. Infinite on a road that has none."""
    status: Ints
    limit_source: Ints
    road_class: Ints
    """Values of `RoadClass`."""
    trace: Trace

    def __len__(self) -> int:
        return len(self.start_s)

    @cached_property
    def peaks_ms2(self) -> Floats:
        """Shape (n, 3), in the order of `PEAKS`. NaN where not seen.

        A peak is the largest value within `PEAK_SPAN_S`, whatever the window's length, so that it keeps one
        meaning. A longer window has the mean of its parts' peaks.
        """
        length_s = self.end_s - self.start_s
        parts = max(round(length_s.max(initial=0) / PEAK_SPAN_S), 1)
        centres_s = self.start_s + length_s * (np.arange(parts)[:, None] + 0.5) / parts
        peaks = self.trace.peaks_round(centres_s.ravel()).reshape(parts, len(self), len(PEAKS))
        with np.errstate(invalid="ignore"):
            return np.nansum(peaks, axis=0) / np.isfinite(peaks).sum(axis=0)

    def nearest(self, time_s: Floats | Ints) -> Ints:
        """For each time, the window whose middle is closest."""
        middles_s = (self.start_s + self.end_s) / 2
        return ((middles_s[1:] + middles_s[:-1]) / 2).searchsorted(time_s, side="right")

    def continued_by(self, later: "Windows", from_s: float) -> "Windows":
        """These windows up to `from_s`, and the later ones from there on."""
        kept, added = self.end_s <= from_s, later.end_s > from_s
        arrays: dict[str, Any] = {
            name: np.concatenate([getattr(self, name)[kept], getattr(later, name)[added]]) for name in _ARRAYS
        }
        earlier, rest = self.trace.only(self.trace.time_s < from_s), later.trace.time_s >= from_s
        return Windows(**arrays, trace=earlier.followed_by(later.trace.only(rest)))

    def could_be_same_drive(self, other: "Windows") -> bool:
        """Whether the speeds agree where both are known, as when a log has grown or a row was mended."""
        if not (len(self) and len(other)):
            return True
        own_s, other_s = ((each.start_s + each.end_s) / 2 for each in (self, other))
        own_kmh, other_kmh = (
            self.features[:, 0],
            np.interp(own_s, other_s, other.features[:, 0], np.nan, np.nan),
        )
        differences_kmh = np.abs(own_kmh - other_kmh)[np.maximum(own_kmh, other_kmh) > STOPPED_KMH]
        return not len(differences_kmh) or bool(np.median(differences_kmh) < _SAME_SPEED_KMH)

    def arrays(self) -> dict[str, np.ndarray]:
        """Arrays that compress well, from which `from_arrays` gives back the same windows."""
        start, end = np.rint(np.array([self.start_s, self.end_s]) * RATE_HZ).astype(np.int64)
        return {
            "start_steps": np.diff(start, prepend=0),
            "lengths": (end - start).astype(np.int32),
            "features": np.ascontiguousarray(self.features.T, np.float32),
            "speed_limit_kmh": self.speed_limit_kmh.astype(np.float32),
            "status": self.status.astype(np.int8),
            "limit_source": self.limit_source.astype(np.int8),
            "road_class": self.road_class.astype(np.int8),
            **self.trace.arrays(),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Windows":
        start = arrays["start_steps"].cumsum()
        return cls(
            start / RATE_HZ,
            (start + arrays["lengths"]) / RATE_HZ,
            arrays["features"].T.astype(float),
            arrays["speed_limit_kmh"].astype(float),
            arrays["status"],
            arrays["limit_source"],
            arrays["road_class"],
            Trace.from_arrays(arrays),
        )


def window_features(motion: Motion, length_s: float = 5.0, step_s: float = 5.0) -> Windows:
    """The motion's windows, which start at multiples of `step_s` of trip time.

    One that lacks up to a tenth at either end, as a 4.9 s track does, still counts.
    """
    length, step = max(round(length_s * RATE_HZ), 2), max(round(step_s * RATE_HZ), 1)
    ticks = np.rint(motion.time_s * RATE_HZ).astype(np.int64)
    least = int(np.ceil(_LEAST_COVER * length))
    starts = _starts(ticks, length, least, step)
    table = np.empty((len(starts), 6))
    block = max(_BLOCK_TICKS // length, 1)
    for first in range(0, len(starts), block):
        wanted = starts[first : first + block, None] + np.arange(length)
        table[first : first + block] = _measure(motion, ticks, wanted, least)
    start_s, end_s = starts / RATE_HZ, (starts + length) / RATE_HZ
    return _windows(np.column_stack([start_s, end_s, table]), trace_of(motion))


def windows_from_table(table: Floats) -> Windows:
    """Windows from the rows that a study of format 1 holds: start, end, four features, limit and status.

    Their trace is what such rows can show: speed as in a sparse log, and the means in place of peaks.
    """
    start_s, end_s, speed_kmh = table[table[:, 7] == Status.MOVING, :3].T
    peaks_ms2 = table[table[:, 7] == Status.MOVING, 3:6] * (1, 1, np.nan)
    first_s, counts = np.floor(start_s).astype(np.int64), np.ceil(end_s - start_s).astype(np.int64)
    seconds = np.repeat(first_s - (counts.cumsum() - counts), counts) + np.arange(counts.sum())
    time_s, places = np.unique(seconds, return_index=True)
    rows = np.repeat(np.arange(len(counts)), counts)[places]
    step_s = _BLUR_OF_MEANS * (end_s - start_s)
    speeds_kmh = np.interp(time_s + 0.5, (start_s + end_s) / 2, speed_kmh) if len(rows) else np.empty(0)
    return _windows(
        table, rounded_trace(time_s, speeds_kmh, peaks_ms2[rows], np.zeros(len(rows)), step_s[rows])
    )


def _windows(table: Floats, trace: Trace) -> Windows:
    """From rows of start, end, four features, the logged limit and status, at a study's precision."""
    values = table[:, 2:7].astype(np.float32).astype(float)
    limit_kmh = values[:, 4].copy()
    source = np.where(limit_kmh > 0, LimitSource.LOG, LimitSource.NONE).astype(np.int8)
    status, road_class = table[:, 7].astype(np.int8), np.zeros(len(table), np.int8)
    return Windows(table[:, 0], table[:, 1], values[:, :4], limit_kmh, status, source, road_class, trace)


def _starts(ticks: Ints, length: int, least: int, step: int) -> Ints:
    if not len(ticks):
        return ticks
    [breaks] = (steps(ticks) > _LONGEST_LISTED_HOLE).nonzero()
    spans = zip((ticks[0], *ticks[breaks + 1]), (*ticks[breaks], ticks[-1]), strict=True)
    return np.concatenate(
        [np.arange(max(-((length - least - a) // step), 0) * step, z + 2 - least, step) for a, z in spans]
    )


def _measure(motion: Motion, ticks: Ints, wanted: Ints, least: int) -> Floats:
    """For each row of ticks: the four features, the speed limit and the status."""
    is_unbroken = ticks[-1] - ticks[0] == len(ticks) - 1
    index = (wanted - ticks[0] if is_unbroken else ticks.searchsorted(wanted)).clip(0, len(ticks) - 1)
    signals = motion.speed_ms, motion.accel_long_ms2, motion.jerk_lat_ms3, motion.speed_limit_ms
    speed, accel, jerk, limit = (signal[index] for signal in signals)
    known = (ticks[index] == wanted) & (speed == speed)
    if not is_unbroken:
        in_stop = (ticks[index] > wanted) & (index > 0) & (speed == 0) & (motion.speed_ms[index - 1] == 0)
        accel[in_stop], jerk[in_stop] = 0, jerk[in_stop] * 0
        known |= in_stop
    count = known.sum(axis=1)
    span = known.shape[1] - known.argmax(axis=1) - known[:, ::-1].argmax(axis=1)
    is_sparse = (known & (accel != accel)).any(axis=1)
    accel = np.where(known & (accel == accel), accel, 0)
    has_jerk = known & (jerk == jerk)
    spread = np.sqrt(_mean((jerk - _mean(jerk, has_jerk)[:, None]) ** 2, has_jerk))
    features = np.array(
        [
            _mean(speed, known) * KMH_PER_MS,
            *_mean_where_positive(np.array([accel, -accel])),
            np.where(has_jerk.sum(axis=1) >= least, spread, np.nan),
        ]
    )
    is_broken = (count < least) | (count != span)
    status = np.where(features[0] < STOPPED_KMH, Status.STOPPED, is_sparse * Status.TOO_SPARSE)
    status[is_broken] = Status.TOO_SPARSE if motion.too_sparse else Status.GAP
    features[1:, is_sparse] = features[:, is_broken] = np.nan
    # Where the limit changes within a window, the higher one applies.
    return np.array([*features, np.fmax.reduce(limit, axis=1) * KMH_PER_MS, status]).T


def _mean(values: Floats, chosen: Bools) -> Floats:
    return np.where(chosen, values, 0).sum(axis=-1) / np.maximum(chosen.sum(axis=-1), 1)


def _mean_where_positive(accel_ms2: Floats) -> Floats:
    """What is next to nothing counts as zero: rounding or a filter's tail must not dilute a hard stop."""
    least_ms2 = np.maximum(_NEGLIGIBLE_SHARE * accel_ms2.max(axis=-1, keepdims=True), _NEGLIGIBLE_MS2)
    return _mean(accel_ms2, accel_ms2 > least_ms2)
