"""A trip second by second: what episodes and the rank are taken from, whatever the windows are."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints, steps
from roadjury.engine.kinematics.motion import KMH_PER_MS, RATE_HZ, Motion

PEAK_SPAN_S = 5
"""A profile that uses peaks takes the largest value within this many seconds."""
_SPEED_STEP_KMH, _PEAK_STEP_MS2 = 0.1, 0.05
"""Values are rounded to these steps, so that they compress well and a study gives them back exactly."""
_MEDIAN_REACH_S, _SWING_REACH_S = 2, 1
_UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Trace:
    """A row for each second in which the vehicle is known to move. All but `peaks_ms2` have shape (n,)."""

    time_s: Ints
    """The start of each second, rising."""
    speed_kmh: Floats
    """The median of the five seconds round it, which keeps every real change and drops a glitch."""
    peaks_ms2: Floats
    """Shape (n, 3): the largest acceleration, braking and sideways acceleration. NaN where not seen."""
    swing_ms2: Floats
    """A swerve's size: twice the sideways acceleration reached to both sides within three seconds."""
    sparse_step_s: Ints
    """The time between the speeds that were interpolated; zero where the log is dense."""

    def __len__(self) -> int:
        return len(self.time_s)

    def only(self, rows: Bools | slice) -> "Trace":
        return Trace(*(getattr(self, field.name)[rows] for field in fields(self)))

    def followed_by(self, later: "Trace") -> "Trace":
        names = [field.name for field in fields(self)]
        return Trace(*(np.concatenate([getattr(self, name), getattr(later, name)]) for name in names))

    def peaks_round(self, centres_s: Floats) -> Floats:
        """Shape (n, 3): the peaks within the `PEAK_SPAN_S` round each time. NaN where none was seen."""
        if not len(self):
            return np.full((len(centres_s), 3), np.nan)
        wanted = np.floor(centres_s - PEAK_SPAN_S / 2 + 0.5).astype(int) + np.arange(PEAK_SPAN_S)[:, None]
        rows = np.minimum(self.time_s.searchsorted(wanted), len(self) - 1)
        found = (self.time_s[rows] == wanted)[..., None]
        return np.fmax.reduce(np.where(found, self.peaks_ms2[rows], np.nan), axis=0)

    def arrays(self) -> dict[str, np.ndarray]:
        """Small integers, mostly differences, for `from_arrays`."""
        peaks = np.nan_to_num(self.peaks_ms2.T / _PEAK_STEP_MS2, nan=_UNKNOWN)
        speeds = np.rint(self.speed_kmh / _SPEED_STEP_KMH)
        return {
            "trace_time_steps": np.diff(self.time_s, prepend=0).astype(np.int64),
            "trace_speed_steps": np.diff(speeds, prepend=0).astype(np.int16),
            "trace_peaks": np.ascontiguousarray(np.rint(peaks), np.int16),
            "trace_swing": np.rint(self.swing_ms2 / _PEAK_STEP_MS2).astype(np.int16),
            "trace_sparse_step_s": self.sparse_step_s.astype(np.int16),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Trace":
        peaks = arrays["trace_peaks"].T
        return cls(
            arrays["trace_time_steps"].cumsum(),
            arrays["trace_speed_steps"].cumsum() * _SPEED_STEP_KMH,
            np.where(peaks == _UNKNOWN, np.nan, peaks * _PEAK_STEP_MS2),
            arrays["trace_swing"] * _PEAK_STEP_MS2,
            arrays["trace_sparse_step_s"],
        )


def rounded_trace(
    time_s: Ints, speed_kmh: Floats, peaks_ms2: Floats, swing_ms2: Floats, sparse_step_s: Floats
) -> Trace:
    """A trace with these values, as a study would give them back."""
    largest = np.iinfo(np.int16).max
    return Trace(
        time_s,
        np.minimum(np.rint(speed_kmh / _SPEED_STEP_KMH), largest) * _SPEED_STEP_KMH,
        np.minimum(np.rint(peaks_ms2 / _PEAK_STEP_MS2), largest) * _PEAK_STEP_MS2,
        np.minimum(np.rint(swing_ms2 / _PEAK_STEP_MS2), largest) * _PEAK_STEP_MS2,
        np.minimum(np.rint(sparse_step_s), largest).astype(np.int16),
    )


def trace_of(motion: Motion) -> Trace:
    """The seconds of a motion."""
    # A tick stands for the time up to the next one, so the last before a gap or the end stands for none.
    [ticks] = ((motion.speed_ms[:-1] > 0) & ~np.isnan(motion.speed_ms[1:])).nonzero()
    seconds = np.rint(motion.time_s[ticks] * RATE_HZ).astype(np.int64) // RATE_HZ
    firsts = np.flatnonzero(np.append(len(ticks) > 0, steps(seconds)))
    time_s = seconds[firsts]
    speed_ms = np.add.reduceat(motion.speed_ms[ticks], firsts) / np.diff(firsts, append=len(ticks))
    along, across = motion.felt_long_ms2[ticks], motion.felt_lat_ms2[ticks]
    forward, backward, left, right = np.fmax.reduceat([along, -along, across, -across], firsts, axis=1).clip(
        0
    )
    sides_ms2 = [_neighbours(time_s, side, _SWING_REACH_S).max(axis=0) for side in (left, right)]
    median_ms = np.sort(_neighbours(time_s, speed_ms, _MEDIAN_REACH_S), axis=0)[_MEDIAN_REACH_S]
    return rounded_trace(
        time_s,
        median_ms * KMH_PER_MS,
        np.column_stack([forward, backward, np.maximum(left, right)]),
        np.fmax(2 * np.minimum(*sides_ms2), 0),
        np.maximum.reduceat(motion.sparse_step_s[ticks], firsts),
    )


def _neighbours(time_s: Ints, values: Floats, reach_s: int) -> Floats:
    """Shape (2 * reach_s + 1, n): the values round each second. A missing one counts as the second's own."""
    offsets_s = np.arange(-reach_s, reach_s + 1)[:, None]
    rows = np.arange(len(time_s)) + offsets_s
    return np.where(
        time_s.take(rows, mode="clip") - time_s == offsets_s, values.take(rows, mode="clip"), values
    )
