"""Channels of any rate, brought on to one 10 Hz grid with their gaps left open."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints, runs, steps
from roadjury.engine.kinematics.motion import RATE_HZ

MAX_STEP_S = 2.5
"""Samples further apart than this cannot describe a 5 s window."""
STRETCH_S = 60
"""Noise, rate and mounting are judged once for each minute of trip time."""
STRETCH_TICKS = STRETCH_S * RATE_HZ
NEIGHBOURS = 2
"""A sensor's scale and mounting are judged from this many stretches to either side."""
_SHORTEST_GAP_S = 0.75
_GAP_IN_STEPS = 5
_HALF_TICK_S = 0.5 / RATE_HZ


@dataclass(frozen=True, eq=False)
class Samples:
    """A signal at no more than about 10 Hz. `values` has shape (n,) or (axes, n); positions are complex."""

    time_s: Floats
    values: np.ndarray

    @cached_property
    def steps_s(self) -> Floats:
        return steps(self.time_s)

    @cached_property
    def unbroken(self) -> list[slice]:
        """The runs of three or more samples with no gap among them."""
        joined = ~is_gap(self.steps_s)
        if joined.all():
            return [slice(0, len(self.time_s))] if len(joined) > 1 else []
        return [slice(start, stop + 1) for start, stop in zip(*runs(joined), strict=True) if stop > start + 1]

    def step_on(self, grid_s: Floats) -> Floats:
        """The time between samples at each tick."""
        return np.interp(grid_s, self.time_s[1:], self.steps_s)

    def on(self, grid_s: Floats) -> np.ndarray:
        """The values at consecutive ticks; NaN in gaps."""
        result = np.full((*self.values.shape[:-1], len(grid_s)), np.nan, self.values.dtype)
        for run in self.unbroken:
            time_s = self.time_s[run]
            ticks = slice(*grid_s.searchsorted((time_s[0] - _HALF_TICK_S, time_s[-1] + _HALF_TICK_S)))
            result[..., ticks] = _interpolate(time_s, self.values[..., run], grid_s[ticks])
        return result


class Thinning:
    """Brings signals that share a clock down to one sample for each tick: the mean of those nearest to it."""

    def __init__(self, time_s: Floats) -> None:
        # The offset keeps the samples of 20 and 100 Hz logs off the boundaries between ticks.
        is_first = steps(np.floor(time_s * RATE_HZ + 0.501)) > 0
        self._firsts = None if is_first.all() else np.append(0, np.flatnonzero(is_first) + 1)
        self._counts = None if self._firsts is None else np.diff(self._firsts, append=len(time_s))
        self.time_s = self.of(time_s)

    def of(self, values: Floats) -> Floats:
        return values if self._firsts is None else np.add.reduceat(values, self._firsts) / self._counts


def is_gap(steps_s: Floats) -> Bools:
    """Steps that are too long for any log, or far longer than both their neighbours."""
    gaps = steps_s > _SHORTEST_GAP_S
    if len(steps_s) > 1 and gaps.any():
        beside = np.concatenate([steps_s[1:2], steps_s, steps_s[-2:-1]])
        gaps &= steps_s > _GAP_IN_STEPS * np.maximum(beside[:-2], beside[2:])
    return gaps | (steps_s > MAX_STEP_S)


def stretches(grid_s: Floats) -> tuple[Floats, Ints]:
    """The start of each stretch that the grid touches, and where each begins and the last ends on it."""
    first = round(grid_s[0] * RATE_HZ)
    edges = np.arange(first - first % STRETCH_TICKS, first + len(grid_s) + STRETCH_TICKS, STRETCH_TICKS)
    starts_s = edges[:-1] / RATE_HZ
    edges -= first
    edges[0], edges[-1] = 0, len(grid_s)
    return starts_s, edges


def neighbourhoods(grid_s: Floats) -> Iterator[tuple[slice, slice]]:
    """Each stretch's ticks, and those of the minutes round it from which its sensors are judged."""
    edges = stretches(grid_s)[1].tolist()
    for at in range(len(edges) - 1):
        around = edges[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS + 2]
        yield slice(edges[at], edges[at + 1]), slice(around[0], around[-1])


def median(values: Floats) -> Floats:
    """The upper median along the last axis, at a tenth of the cost of np.median on few values."""
    middle = values.shape[-1] // 2
    ordered = values.copy()
    ordered.partition(middle)
    return ordered[..., middle]


def moving_sum(values: np.ndarray, reach: int) -> Floats:
    """Along the last axis, over `reach` samples to either side, or as many as there are."""
    count, width = values.shape[-1], 2 * reach + 1
    sums = np.zeros((*values.shape[:-1], count + 2 * reach), np.promote_types(values.dtype, np.float32))
    sums[..., reach : reach + count] = values
    # Sums of 2, 4, 8 ... neighbours are quicker than a running sum, and carry no rounding along.
    total, summed, size = sums[..., :count].copy(), 1, 1
    while 2 * size <= width:
        sums = sums[..., :-size] + sums[..., size:]
        size *= 2
        if width & size:
            total += sums[..., summed : summed + count]
            summed += size
    return total


def moving_mean(values: np.ndarray, reach: int) -> Floats:
    reached = np.minimum(np.arange(values.shape[-1], dtype=np.float32), reach)
    return moving_sum(values, reach) / (reached + reached[::-1] + 1)


def _interpolate(time_s: Floats, values: np.ndarray, at_s: Floats) -> np.ndarray:
    """Cubic Hermite interpolation. Unlike a spline's, each value depends on four samples only."""
    if len(at_s) == len(time_s) and np.abs(at_s - time_s).max() < 1e-7:
        return values
    took_s = steps(time_s)
    # Dividing complex numbers is slow, and so is searching for each tick afresh.
    per_s = 1 / took_s
    piece = np.minimum(
        np.interp(at_s, time_s, np.arange(len(time_s), dtype=float)).astype(int), len(took_s) - 1
    )
    chords = (values[..., 1:] - values[..., :-1]) * per_s
    # This blend is exact for a parabola; the cap keeps a very short step's noise out of a long one.
    before, after = np.minimum(took_s[1:], 4 * took_s[:-1]), np.minimum(took_s[:-1], 4 * took_s[1:])
    inner = chords[..., :-1] + (chords[..., 1:] - chords[..., :-1]) * (after / (before + after))
    ends = 2 * chords[..., :1] - inner[..., :1], 2 * chords[..., -1:] - inner[..., -1:]
    slopes = np.concatenate([ends[0], inner, ends[1]], axis=-1)
    since_s = at_s - time_s[piece]
    share = since_s * per_s[piece]
    result = values.take(piece, axis=-1)
    result += chords.take(piece, axis=-1) * (since_s * share * (3 - 2 * share))
    result += slopes.take(piece, axis=-1) * (since_s * (1 - share) ** 2)
    result += slopes.take(piece + 1, axis=-1) * (since_s * share * (share - 1))
    return result
