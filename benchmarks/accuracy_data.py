"""What the accuracy benchmarks share: the public drives, and the same drive as other loggers would see it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from roadjury.engine.fuzzy.rules import published_rule_base
from roadjury.engine.pipeline import MeasureSettings, measure_windows
from roadjury.engine.style.profile import DEFAULT_PROFILE, load_profile
from roadjury.engine.style.tables import Judged, judge_trips
from roadjury.engine.style.verdicts import Jury
from roadjury.engine.trips.loading import load_trips
from roadjury.engine.trips.trip import Channel, Role, Trip

DEFAULT_JURY = Jury(load_profile(DEFAULT_PROFILE), published_rule_base())
POSITIONS = (Role.X, Role.Y)
GPS = (*POSITIONS, Role.SPEED, Role.HEADING)


@cache
def trips_in(data: Path, pattern: str) -> list[Trip]:
    return [trip for log in sorted(data.glob(pattern)) for trip in load_trips(log)]


def judged(trips: Iterable[Trip], jury: Jury = DEFAULT_JURY, window_s: float = 5.0) -> list[Judged]:
    settings = MeasureSettings(window_s=window_s, step_s=window_s)
    return judge_trips([measure_windows(trip, settings) for trip in trips], jury)


def with_only(trip: Trip, *roles: Role) -> Trip:
    return replace(trip, channels={role: trip.channels[role] for role in roles if role in trip.channels})


def thinned(trip: Trip, step_s: float) -> Trip:
    """The trip with each channel's first sample in every `step_s`."""
    channels = {}
    for role, channel in trip.channels.items():
        kept = np.unique(channel.time_s // step_s, return_index=True)[1]
        channels[role] = Channel(channel.time_s[kept], channel.values[kept], channel.source)
    return replace(trip, channels=channels)


def started_later(trip: Trip, by_s: float) -> Trip:
    channels = {
        role: Channel(each.time_s[each.time_s >= by_s] - by_s, each.values[each.time_s >= by_s], each.source)
        for role, each in trip.channels.items()
    }
    return replace(trip, channels=channels, duration_s=trip.duration_s - by_s)
