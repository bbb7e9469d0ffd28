"""A driver's own ratings of a trip, on any numeric scale."""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.trips.trip import Role, Trip

_LONGEST_STEP_S = 120.0
"""Ratings further apart than this are single remarks, not a log."""
_MISSED_STEPS = 2.5


@dataclass(frozen=True, eq=False)
class Ratings:
    """A step function of the trip's time: each value stands until the next time. NaN is unrated.

    The last value is always NaN.
    """

    time_s: Floats
    values: Floats

    @classmethod
    def until(cls, time_s: Floats, values: Floats, end_s: float) -> "Ratings":
        """From the moments at which a rating changed, as a slider reports them."""
        return cls(np.append(time_s, end_s), np.append(values, np.nan))._without_repeats()

    @classmethod
    def sampled(cls, time_s: Floats, values: Floats) -> "Ratings":
        """From a log of the rating. Where samples are missing, the trip is unrated."""
        steps = np.diff(time_s)
        usual_s = min(float(np.median(steps)), _LONGEST_STEP_S) if len(steps) else 1.0
        holes = np.flatnonzero(steps > _MISSED_STEPS * usual_s)
        return cls.until(
            np.insert(time_s, holes + 1, time_s[holes] + usual_s),
            np.insert(values, holes + 1, np.nan),
            time_s[-1] + usual_s,
        )

    def at(self, time_s: Floats) -> Floats:
        # Before the first time the index is -1, which is the closing NaN.
        return self.values[np.searchsorted(self.time_s, time_s, side="right") - 1]

    def shifted(self, offset_s: float) -> "Ratings":
        return Ratings(self.time_s + offset_s, self.values)

    def overlaid(self, newer: "Ratings") -> "Ratings":
        """`newer` wherever it rates, and these ratings elsewhere."""
        time_s = np.union1d(self.time_s, newer.time_s)
        values = newer.at(time_s)
        return Ratings(time_s, np.where(np.isnan(values), self.at(time_s), values))._without_repeats()

    def rated_s(self, duration_s: float) -> float:
        """How much of a trip of that length they cover."""
        spans_s = np.diff(np.clip(self.time_s, 0, duration_s))
        return float(spans_s[np.isfinite(self.values[:-1])].sum())

    def first_unrated_s(self, duration_s: float) -> float:
        """Where to carry on rating: the start of the first unrated second, or else the trip's start."""
        unrated = np.flatnonzero(np.isnan(self.at(np.arange(1.0, duration_s) - 0.01)))
        return float(unrated[0]) if len(unrated) else 0.0

    def _without_repeats(self) -> "Ratings":
        new = np.append(True, self.values[1:] != self.values[:-1])
        return Ratings(self.time_s[new], self.values[new])


def logged_ratings(trip: Trip) -> Ratings | None:
    """The ratings in the log's own column."""
    channel = trip.channels.get(Role.WORKLOAD)
    return Ratings.sampled(channel.time_s, channel.values) if channel and len(channel.values) else None
