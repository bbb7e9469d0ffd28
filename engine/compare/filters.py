"""The same trips, measured through each filter."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from roadjury.engine.compare.methods import Group, Method, assess
from roadjury.engine.compare.pool import Pool
from roadjury.engine.errors import InputError
from roadjury.engine.kinematics.motion import Filter
from roadjury.engine.pipeline import MeasureSettings, measure
from roadjury.engine.progress import Progress
from roadjury.engine.style.verdicts import Jury, Verdicts, judge
from roadjury.engine.trips.trip import Channel, Trip

MOST_HOURS = 3
MOST_TRIPS = 500
"""Filters need the logs again, four times over, so a large collection is sampled."""
FILTER_NAMES = {
    Filter.SMOOTHER: "Smoother",
    Filter.SAVGOL: "Savitzky-Golay",
    Filter.EKF: "Extended Kalman",
    Filter.NONE: "No filter",
}


def compare_filters(
    trips: Iterable[Trip], settings: MeasureSettings, jury: Jury, progress: Progress
) -> tuple[list[Method], int]:
    """The methods, and how many of `trips` they rest on. Only windows that every filter scores count."""
    filters = list(dict.fromkeys([Filter(settings.filter), *Filter]))
    verdicts: dict[Filter, list[Verdicts]] = {each: [] for each in filters}
    for trip in _within_limits(trips, progress):
        for each in filters:
            verdicts[each].append(judge(measure(trip, replace(settings, filter=each))[1].windows, jury))
    if not (count := len(verdicts[filters[0]])):
        return [], 0
    pools = [Pool.of(verdicts[each]) for each in filters]
    shared = np.logical_and.reduce([pool.comparable() for pool in pools])
    if not shared.any():
        return [], 0
    pools = [pool.only(shared) for pool in pools]
    methods = [
        assess(Group.FILTERS, pool, {FILTER_NAMES[each]: pool.style}, pools[0].style)[0]
        for each, pool in zip(filters, pools, strict=True)
    ]
    return methods, count


def in_random_order(readers: Sequence[Callable[[], list[Trip]]]) -> Iterator[Trip]:
    """Reads logs only as they are asked for. One that has gone or changed is passed over."""
    for index in np.random.default_rng(0).permutation(len(readers)):
        with suppress(InputError):
            yield from readers[index]()


def _within_limits(trips: Iterable[Trip], progress: Progress) -> Iterator[Trip]:
    most_s, used_s = MOST_HOURS * 3600, 0.0
    for count, trip in zip(range(MOST_TRIPS), trips, strict=False):
        progress(max(used_s / most_s, count / MOST_TRIPS))
        yield _start_of(trip, most_s) if trip.duration_s > most_s else trip
        if (used_s := used_s + trip.duration_s) >= most_s:
            return


def _start_of(trip: Trip, duration_s: float) -> Trip:
    channels = {
        role: Channel(channel.time_s[:stop], channel.values[:stop], channel.source)
        for role, channel in trip.channels.items()
        if (stop := np.searchsorted(channel.time_s, duration_s, side="right"))
    }
    return replace(trip, channels=channels, duration_s=duration_s)
