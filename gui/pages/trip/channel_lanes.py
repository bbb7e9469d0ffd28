"""Lanes for the log's own columns. One that RoadJury uses is drawn raw beside cleaned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.kinematics.motion import KMH_PER_MS
from roadjury.engine.trips.trip import Channel, Role, Trip
from roadjury.gui.plots.lanes import ChannelLane, Curve, Lane
from roadjury.gui.widgets.theme import Colours

if TYPE_CHECKING:
    from roadjury.engine.trips.raw_columns import LogColumn

_GAP_STEPS, _SHORTEST_GAP_S = 10, 3.0
"""A line breaks at a step that is this many times the usual one, and at least this long."""
_LONGEST_TITLE = 60


@dataclass(frozen=True)
class ChannelLanes:
    lanes: Sequence[Lane] = ()
    raw_speed: Curve | None = None
    """It goes into the speed's own lane."""


NO_CHANNELS = ChannelLanes()


def channel_lanes(
    log: Trip, columns: Sequence["LogColumn"], raw: Mapping[str, Channel], palette: Colours
) -> ChannelLanes:
    """A lane for each column, in the log's own unit. `raw` holds those columns that have any number."""
    lanes, raw_speed, raw_colour, own_colour = [], None, palette.series[3], palette.series[2]
    for column in columns:
        logged, factor = raw.get(column.label), column.to_channel
        title = column.label[:_LONGEST_TITLE]
        title += f", {column.unit}" * (column.unit not in title)
        if logged is None:
            lanes.append(
                ChannelLane(title, np.empty(0), [Curve("", np.empty(0), own_colour)], note="no numbers")
            )
        elif column.role is Role.SPEED and factor:
            raw_speed = _curve("raw", logged, factor * KMH_PER_MS, raw_colour)
        elif column.role and factor:
            cleaned = _curve("cleaned", log.channels[column.role], 1 / factor, own_colour)
            lanes.append(ChannelLane(title, logged.time_s, [cleaned, _curve("raw", logged, 1, raw_colour)]))
        else:
            lanes.append(
                ChannelLane(title, logged.time_s, [_curve("", logged, 1, own_colour)], note="as logged")
            )
    return ChannelLanes(lanes, raw_speed)


def _curve(name: str, channel: Channel, factor: float, colour: str) -> Curve:
    time_s: Floats = channel.time_s
    steps_s = np.diff(time_s)
    gap_s = max(_GAP_STEPS * float(np.median(steps_s)), _SHORTEST_GAP_S) if len(steps_s) else np.inf
    gaps = np.flatnonzero(steps_s > gap_s) + 1
    values = np.insert(channel.values * factor, gaps, np.nan)
    return Curve(name, values, colour, np.insert(time_s, gaps, (time_s[gaps - 1] + time_s[gaps]) / 2))
