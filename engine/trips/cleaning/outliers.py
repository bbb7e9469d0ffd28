"""Finds what no vehicle can have done: spikes that return, and leaps that stay."""

from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints, large_steps, steps
from roadjury.engine.trips.columns.series import Samples, quantile, step_quantile, within

_LONGEST_SPIKE_S = 1.0
_LONGEST_SPIKE_SAMPLES = 3
_LONGEST_DETOUR_S = 10.0
_NOISE_FACTOR = 10

_LEAST_SPIKE_MS, _SPIKE_MS2 = 0.5, 5.0
_FEWEST_STRAYS, _STRAY_SHARE = 5, 0.2
"""A stray reply bends the speed at three samples, and the middle one has its value."""
_HARDEST_BRAKING_MS2, _HARDEST_LAUNCH_MS2 = 13.0, 9.0
_SPEED_SLACK_MS = 2.0
_PLACEHOLDER_SPEED_MS = 65.0
_POSITION_SLACK_M = 1.0
_CORRECTION_M, _CORRECTION_STEP_S = 15.0, 0.5
_SWERVE_MS2 = 6.0
FASTEST_MS = 140.0
_STRAY_FIX_M = 5.0
_FEWEST_FIXES = 5
_AROUND = np.arange(-2, 3)[:, None]


def spikes(samples: Samples, least: float, per_second: float = 0.0) -> Bools:
    """A step away that is undone within moments, and far above both `least` and the noise."""
    found, time_s = np.zeros(samples.size, bool), samples.time_s
    for axis in samples.axes:
        big = large_steps(axis, max(least, _NOISE_FACTOR * step_quantile(axis)))
        if not len(big):
            continue
        big = big[np.abs(axis[big + 1] - axis[big]) > least + per_second * (time_s[big + 1] - time_s[big])]
        if len(big) and samples.size > 3:
            # At either end of the log there is no seeing whether a step is undone.
            found[0] |= big[0] == 0 and abs(axis[1] - axis[0]) > 3 * abs(axis[2] - axis[1])
            found[-1] |= big[-1] == len(axis) - 2 and abs(axis[-1] - axis[-2]) > 3 * abs(axis[-2] - axis[-3])
            found |= _undone(time_s, big, axis[big + 1] - axis[big], _LONGEST_SPIKE_S)[0]
    return found


def stray_replies(speed: Samples) -> Bools:
    """Readings of one value that keeps turning up in spikes, as when an OBD adapter misreads a reply.

    Near the true speed such a reading makes no spike, so each must fit the readings on both sides of it.
    """
    time_s, (values,) = speed
    if len(large_steps(values, _SPEED_SLACK_MS)) < _FEWEST_STRAYS:
        return np.zeros(speed.size, bool)
    peaks = (
        np.flatnonzero(np.abs(np.diff(values, 2)) > 2 * _SPEED_SLACK_MS + _SPIKE_MS2 * step_quantile(time_s))
        + 1
    )
    distinct, counts = np.unique(values[peaks], return_counts=True)
    if not len(peaks) or counts.max() < max(_FEWEST_STRAYS, _STRAY_SHARE * len(peaks)):
        return np.zeros(speed.size, bool)
    value = distinct[counts.argmax()]
    suspect = values == value
    spiking = np.count_nonzero(suspect & spikes(speed, _LEAST_SPIKE_MS, _SPIKE_MS2))
    if not value or spiking < _FEWEST_STRAYS:
        return np.zeros(speed.size, bool)
    expected = np.interp(time_s, time_s[~suspect], values[~suspect])
    return suspect & (np.abs(values - expected) > _LEAST_SPIKE_MS)


def speed_faults(speed: Samples) -> Bools:
    """Spikes, placeholders between two leaps, and the samples round a leap that stays."""
    faults = spikes(speed, _LEAST_SPIKE_MS, _SPIKE_MS2)
    time_s, (values,) = speed.keep(~faults)
    slack_ms = max(_SPEED_SLACK_MS, _NOISE_FACTOR * step_quantile(values, 0.25))
    leaps = large_steps(values, slack_ms)
    change = values[leaps + 1] - values[leaps]
    hardest_ms2 = np.where(change > 0, _HARDEST_LAUNCH_MS2, _HARDEST_BRAKING_MS2)
    leaps = leaps[np.abs(change) > slack_ms + hardest_ms2 * (time_s[leaps + 1] - time_s[leaps])]
    if not len(leaps):
        return faults
    starts, stops = np.append(0, leaps + 1), np.append(leaps + 1, len(values))
    constant = np.minimum.reduceat(values, starts) == np.maximum.reduceat(values, starts)
    inner = (starts > 0) & (stops < len(values))
    placeholder = constant & ((values[starts] > _PLACEHOLDER_SPEED_MS) | (inner & (values[starts] == 0)))
    wrong = within(len(values), starts[placeholder], stops[placeholder])
    leaps = leaps[~(placeholder[:-1] | placeholder[1:])]
    detours, lone = _resolve(time_s, leaps, values[leaps + 1] - values[leaps])
    faults[~faults] = wrong | detours | _holes(time_s, leaps[lone])
    return faults


class Jumps(NamedTuple):
    faults: Bools
    corrections_s: Floats
    """When the path moved aside and went on from there, a distance that nobody drove."""
    corrections_m: np.ndarray
    """By how much: east + i north."""


def stray_fixes(path: Samples, surprise_m: Floats) -> Bools:
    """Single fixes far off the line between their neighbours, as phones take from the mobile network."""
    stray = np.zeros(path.size, bool)
    if path.size < _FEWEST_FIXES:
        return stray
    # Only steps that end far from where they were heading need a closer look.
    slack_m = max(_STRAY_FIX_M, _NOISE_FACTOR * quantile(surprise_m, 0.25))
    at = np.flatnonzero(surprise_m > slack_m) + 1
    if not len(at := at[(at > 1) & (at < path.size - 2)]):
        return stray
    time_s, places = path.time_s[at + _AROUND], path.axes[0][at + _AROUND] + 1j * path.axes[1][at + _AROUND]

    def off_m(middle: int, before: int, after: int) -> Floats:
        share = (time_s[middle] - time_s[before]) / (time_s[after] - time_s[before])
        return np.abs(places[middle] - places[before] - share * (places[after] - places[before]))

    swerve_m = _SWERVE_MS2 * (time_s[2] - time_s[1]) * (time_s[3] - time_s[2]) / 2
    # Without the fix, its neighbours must lie on a smooth path.
    rest_m = np.maximum(off_m(1, 0, 3), off_m(3, 1, 4))
    stray[at] = (off_m(2, 1, 3) > slack_m + 2 * swerve_m) & (off_m(2, 1, 3) > 4 * rest_m)
    return stray


def position_jumps(path: Samples, surprise_m: Floats) -> Jumps | None:
    """A step is a jump if it departs from the steps around it by more than a vehicle can swerve."""
    if path.size < 4:
        return None
    slack_m = max(_POSITION_SLACK_M, _NOISE_FACTOR / 2 * quantile(surprise_m))
    suspects = np.flatnonzero(surprise_m > slack_m)
    if not len(suspects):
        return None
    count = path.size - 1
    suspects = np.flatnonzero(within(count, suspects, suspects + 2))
    width = min(7, count)
    around = np.minimum(np.maximum(suspects - width // 2, 0), count - width)[:, None] + np.arange(width)
    took_s, east_m, north_m = (axis[around + 1] - axis[around] for axis in (path.time_s, *path.axes))
    east, north = (np.sort(moved_m / took_s)[:, width // 2] for moved_m in (east_m, north_m))
    usual, itself = east + 1j * north, around == suspects[:, None]
    own_s = took_s[itself]
    own = (east_m[itself] + 1j * north_m[itself]) / own_s
    extra_m = (own - usual) * own_s
    # At either end of the log the usual velocity is that of some steps away.
    away = np.maximum(np.abs(suspects - around[:, width // 2]), 1)
    allowed_m = slack_m + own_s * (_SWERVE_MS2 * away * np.maximum(own_s, took_s.mean(axis=1)))
    jumps = (np.abs(extra_m) > allowed_m + 0.2 * np.abs(usual) * own_s) | (
        np.abs(own) * own_s > slack_m + FASTEST_MS * own_s
    )
    if not jumps.any():
        return None
    leaps, extra_m, own_s = suspects[jumps], extra_m[jumps], own_s[jumps]
    detours, lone = _resolve(path.time_s, leaps, extra_m)
    small = lone & (np.abs(extra_m) < _CORRECTION_M) & (own_s < _CORRECTION_STEP_S)
    faults = detours | _holes(path.time_s, leaps[lone & ~small])
    closed = small | (lone & (np.abs(extra_m) > FASTEST_MS * own_s))
    return Jumps(faults, path.time_s[leaps[closed] + 1], extra_m[closed])


def surprises_m(path: Samples) -> Floats:
    """How far each step ends from where the step before it was heading."""
    # Single precision is ample for steps, and halves the memory that ten hours take.
    took_s, east, north = (
        np.subtract(axis[1:], axis[:-1], out=np.empty(len(axis) - 1, np.float32))
        for axis in (path.time_s, *path.axes[:2])
    )
    return (np.abs(steps(east / took_s)) + np.abs(steps(north / took_s))) * took_s[1:]


def _resolve(time_s: Floats, leaps: Ints, sizes: np.ndarray) -> tuple[Bools, Bools]:
    """The samples between a leap and its return and in short loose ends; and which leaps remain."""
    faults, paired = _undone(time_s, leaps, sizes, _LONGEST_DETOUR_S)
    count = len(time_s)
    early = ~paired & (leaps < _LONGEST_SPIKE_SAMPLES) & (2 * leaps < count)
    late = ~paired & ~early & (count - 2 - leaps < _LONGEST_SPIKE_SAMPLES)
    faults[: leaps[early].max(initial=-1) + 1] = True
    faults[leaps[late].min(initial=count) + 1 :] = True
    return faults, ~(paired | early | late)


def _holes(time_s: Floats, leaps: Ints) -> Bools:
    """Just enough samples around each leap to put it in a gap, across which nothing is filtered."""
    middle_s = (time_s[leaps] + time_s[leaps + 1]) / 2
    reach_s = np.clip(3 * (time_s[leaps + 1] - time_s[leaps]), 0.45, 1.3)
    starts = np.minimum(np.searchsorted(time_s, middle_s - reach_s), leaps)
    stops = np.maximum(np.searchsorted(time_s, middle_s + reach_s), leaps + 2)
    return within(len(time_s), starts, stops)


def _undone(time_s: Floats, leaps: Ints, sizes: np.ndarray, longest_s: float) -> tuple[Bools, Bools]:
    """The samples between leaps that cancel, and which leaps those are. Leap i follows sample i."""
    paired = np.zeros(len(leaps), bool)
    starts, stops = [], []
    places, amounts = leaps.tolist(), sizes.tolist()
    first = 0
    while first < len(places):
        total, largest = amounts[first], abs(amounts[first])
        for last in range(first + 1, min(first + 1 + _LONGEST_SPIKE_SAMPLES, len(places))):
            start, stop = places[first] + 1, places[last] + 1
            if stop - start > _LONGEST_SPIKE_SAMPLES and time_s[stop - 1] - time_s[start] > longest_s:
                break
            total, largest = total + amounts[last], max(largest, abs(amounts[last]))
            if abs(total) < largest / 2:
                starts.append(start)
                stops.append(stop)
                paired[first : last + 1] = True
                first = last
                break
        first += 1
    return within(len(time_s), np.array(starts, int), np.array(stops, int)), paired
