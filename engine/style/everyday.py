"""Everyday driving, as the distribution of its manoeuvres at each speed: what trips are ranked against.

It holds physical sizes and no scores, so one description serves any panel's rules and any sets.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.errors import InputError
from roadjury.engine.kinematics.motion import KMH_PER_MS
from roadjury.engine.kinematics.trace import Trace
from roadjury.engine.messages import Message

SPAN_S = 7
"""The rank sees the speed's change over this many seconds, which every kind of logger shows alike."""
STRIDE_S = 2
LONGEST_RANKED_STEP_S = 10
"""Real logs that are thinned to longer steps no longer give their own rank."""
_SLOWEST_KMH = 5.0
_PUMPING_SHARE, _PUMPING_NOISE_MS2 = 0.7, 0.45
"""Speeding up and braking within a span cancel out. This share of its peaks, less noise, still counts."""
_KEPT_SPEEDS_KMH, _KEPT_AT_LONGEST_STEP = (10.0, 30.0, 50.0), (0.7, 0.78, 0.88)
"""The share of its size that a span's acceleration keeps in a log thinned to the longest step."""

Shares = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Everyday:
    """Each table of shares has a row for each of `speed_kmh` and a column for each of `size_ms2`."""

    speed_kmh: tuple[float, ...]
    size_ms2: tuple[float, ...]
    accelerating: Shares
    braking: Shares
    """At each speed, accelerating and braking share the time between them."""
    cornering: Shares
    spread: float
    """By what share manoeuvres are larger in driving that is one standard deviation brisker."""

    def __post_init__(self) -> None:
        for place, values in (("speed_kmh", self.speed_kmh), ("size_ms2", self.size_ms2)):
            if len(values) < 2 or any(first >= second for first, second in pairwise(values)):
                raise InputError(Message("profile.must_rise", place=f"everyday, {place}"))
        tables = self.accelerating, self.braking, self.cornering
        if (
            any(len(rows) != len(self.speed_kmh) for rows in tables)
            or any(len(row) != len(self.size_ms2) or not any(row) for rows in tables for row in rows)
            or not self.spread > 0
        ):
            raise InputError(Message("profile.everyday_shape"))


class Spans(NamedTuple):
    """Overlapping stretches of `SPAN_S` of a trip, one every `STRIDE_S`. Each array has shape (n,)."""

    middle_s: Floats
    speed_kmh: Floats
    accel_ms2: Floats
    """Negative when braking."""
    lateral_ms2: Floats
    """NaN where not seen."""
    step_s: Ints


def spans_of(trace: Trace) -> Spans:
    """The spans of unbroken driving. Those of a sparse log are scaled up by what its rate hides."""
    [first] = (trace.time_s[:-SPAN_S] % STRIDE_S == 0).nonzero()
    last, middle = first + SPAN_S, first + SPAN_S // 2
    speed_kmh = (trace.speed_kmh[first] + trace.speed_kmh[last]) / 2
    step_s = np.maximum(trace.sparse_step_s[middle], 1)
    kept = (trace.time_s[last] - trace.time_s[first] == SPAN_S) & (speed_kmh >= _SLOWEST_KMH)
    kept &= step_s <= LONGEST_RANKED_STEP_S
    first, last, middle, speed_kmh, step_s = (each[kept] for each in (first, last, middle, speed_kmh, step_s))
    hidden = 1 - np.interp(speed_kmh, _KEPT_SPEEDS_KMH, _KEPT_AT_LONGEST_STEP)
    seen = 1 - hidden * (step_s - 1) / (LONGEST_RANKED_STEP_S - 1)
    accel_ms2 = (trace.speed_kmh[last] - trace.speed_kmh[first]) / KMH_PER_MS / SPAN_S / seen
    along_ms2 = np.maximum(trace.peaks_ms2[:, 0], trace.peaks_ms2[:, 1])
    peaks_ms2 = along_ms2[first + np.arange(SPAN_S)[:, None]].mean(axis=0)
    pumping_ms2 = _PUMPING_SHARE * peaks_ms2 - _PUMPING_NOISE_MS2
    accel_ms2 = np.copysign(np.fmax(np.abs(accel_ms2), pumping_ms2), accel_ms2)
    return Spans(trace.time_s[middle] + 0.5, speed_kmh, accel_ms2, trace.peaks_ms2[middle, 2], step_s)


def linear_weights(values: Floats, grid: Floats | tuple[float, ...]) -> Floats:
    """Shape (n, len(grid)): each value shared between the two grid points round it, or given to an end."""
    place = np.interp(values, grid, np.arange(len(grid)))
    return np.maximum(1 - np.abs(place[:, None] - np.arange(len(grid))), 0)
