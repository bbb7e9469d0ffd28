"""Loggers repeat a slow sensor's last value on every row. This finds the moments when it was new."""

from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints, runs, steps
from roadjury.engine.trips.columns.series import Samples, quantile, within

_FEWEST_RUNS = 8
_MOST_JITTER_S = 3.0
_SLOWEST_SENSOR_S = 30.0


class Runs(NamedTuple):
    """Stretches of equal values. Each lasts until the next begins."""

    starts: Ints
    stops: Ints
    lasted_s: Floats


def changes(samples: Samples) -> Bools:
    """Whether each sample but the first differs from the one before."""
    return _any_change(*samples.axes)


def _any_change(*axes: Floats) -> Bools:
    return reduce(or_, (axis[1:] != axis[:-1] for axis in axes))


def repeats(samples: Samples) -> Runs:
    """The runs of two samples or more."""
    starts, stops = runs(~changes(samples))
    stops = stops + 1
    return Runs(starts, stops, samples.time_s[np.minimum(stops, samples.size - 1)] - samples.time_s[starts])


def one_per_time(samples: Samples) -> Samples:
    """Rows of one time are repeats, unless the clock is coarser than the rows: then they are spread out."""
    again = ~_any_change(samples.time_s)
    if not again.any():
        return samples
    firsts = np.flatnonzero(np.concatenate([[True], ~again]))
    changed = changes(samples)
    if len(firsts) < 3 or 4 * (changed & again).sum() <= changed.sum():
        return samples.keep(firsts)
    counts = np.diff(firsts, append=samples.size)
    tick_s = quantile(steps(samples.time_s[firsts]), 0.25)
    places = np.arange(samples.size) - np.repeat(firsts, counts)
    # The log begins and ends within a tick, so those two ticks hold only some of their rows.
    slots = counts.copy()
    slots[0], slots[-1] = max(counts[0], counts[1]), max(counts[-1], counts[-2])
    places[: counts[0]] += slots[0] - counts[0]
    return _rising(Samples(samples.time_s + tick_s * places / np.repeat(slots, counts), samples.axes))


def on_own_clock(samples: Samples, stamps_s: Floats, resting: Bools | None = None) -> Samples | None:
    """One sample for each of the sensor's own time stamps, or None if they do not belong to these values.

    A phone stops stamping fixes while it stands still, so the `resting` rows of a long wait are kept.
    """
    new = stamps_s[1:] != stamps_s[:-1]
    changed = changes(samples)
    if not np.isfinite(stamps_s).all() or not new.any() or 10 * (changed & ~new).sum() > changed.sum():
        return None
    rows = np.flatnonzero(np.concatenate([[True], new]))
    delays_s = samples.time_s[rows] - stamps_s[rows]
    period_s = quantile(steps(samples.time_s[rows]))
    # The stamps are free of the rows' jitter, but their clock has another zero.
    usual_s = _usual_delays_s(samples.time_s[rows], delays_s)
    time_s = samples.time_s.copy()
    time_s[rows] -= np.where(np.abs(delays_s - usual_s) < _MOST_JITTER_S, delays_s - usual_s, 0)
    kept = np.concatenate([[True], new])
    if resting is not None:
        waited_s = samples.time_s - np.repeat(samples.time_s[rows], np.diff(rows, append=samples.size))
        left_s = np.repeat(np.append(samples.time_s[rows[1:]], np.inf), np.diff(rows, append=samples.size))
        ticks = waited_s // max(period_s, 1e-3)
        kept[1:] |= (resting & (left_s - samples.time_s > period_s))[1:] & (steps(ticks) > 0)
    return _rising(Samples(time_s, samples.axes).keep(kept))


def _usual_delays_s(time_s: Floats, delays_s: Floats) -> Floats:
    """The median of each minute, joined up: two clocks drift apart, and a live log has no whole to go by."""
    minutes = time_s // 60
    starts = np.flatnonzero(np.append(True, steps(minutes)))
    middles = (starts + np.append(starts[1:], len(minutes))) // 2
    return np.interp(time_s, time_s[middles], delays_s[np.lexsort((delays_s, minutes))][middles])


def at_sensor_rate(samples: Samples) -> Samples:
    """Each new value, and a value that stays once per period of the sensor, so that it makes no gap."""
    changed = changes(samples)
    if not _FEWEST_RUNS <= np.count_nonzero(changed) < 0.9 * len(changed):
        return samples
    starts = np.flatnonzero(np.append(True, changed))
    counts = np.diff(starts, append=samples.size)
    blends = _blends(counts)
    if quantile(counts[~blends].astype(float), 0.3) < 2:
        return samples
    leaps = np.abs(steps(samples.axes[0][starts]))
    coarse = len(samples.axes) == 1 and quantile(leaps, 0.9) < 2.5 * leaps.min()
    if blends.any() and not coarse:
        samples = samples.keep(~within(samples.size, starts[blends], starts[blends] + 1))
        changed = changes(samples)
        starts = np.flatnonzero(np.append(True, changed))
        counts = np.diff(starts, append=samples.size)
    lasted_s = np.diff(samples.time_s[starts], append=samples.time_s[-1])
    period_s = _period_s(lasted_s[1:-1], coarse)
    if not 0 < period_s <= _SLOWEST_SENSOR_S:
        return samples
    periods = np.maximum(np.rint(lasted_s / period_s), 1)
    pace = np.repeat(periods / np.maximum(lasted_s, period_s), counts)
    ticks = np.floor((samples.time_s - np.repeat(samples.time_s[starts], counts)) * pace + 1e-6)
    return samples.keep(np.concatenate([[True], changed | (steps(ticks) > 0)]))


def _period_s(lasted_s: Floats, coarse: bool) -> float:
    """0 for a fast sensor on a coarse scale, whose values stay too, but change at any moment."""
    shortest_s = quantile(lasted_s, 0.1 if coarse else 0.2)
    period_s = quantile(lasted_s[(lasted_s >= shortest_s) & (lasted_s <= 1.5 * shortest_s)])
    if not coarse or not period_s:
        return period_s
    periods = lasted_s[lasted_s < 3.5 * period_s] / period_s
    on_the_beat = np.abs(periods - np.maximum(np.rint(periods), 1)) < 0.25
    return min(period_s, 1.0) if on_the_beat.mean() > 0.9 else 0.0


def _blends(counts: Ints) -> Bools:
    """Which runs are the few rows that an averaging logger writes between one held value and the next."""
    starts, stops = runs(counts == 1)
    padded = np.pad(counts, 1)
    between = (stops - starts <= 3) & (padded[starts] > 2) & (padded[stops + 1] > 2)
    return within(len(counts), starts[between], stops[between])


def _rising(samples: Samples) -> Samples:
    return samples.keep(samples.time_s > np.maximum.accumulate(np.append(-np.inf, samples.time_s[:-1])))
