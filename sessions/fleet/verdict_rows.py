"""A trip's verdict as rows of numbers: one for each journey, and one for each episode.

A study keeps the rows as little-endian float64, so that a fleet's tables are one `frombuffer` away.
"""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any, NamedTuple

import numpy as np

from roadjury.engine.arrays import Bools, Floats
from roadjury.engine.casework.journeys import journeys_of
from roadjury.engine.kinematics.windows import LimitSource
from roadjury.engine.roads.classes import RoadClass
from roadjury.engine.style.episodes import PEAK_UNITS, Episode, FoundBy
from roadjury.engine.style.explain import CAUSES
from roadjury.engine.style.rank import RankSums
from roadjury.engine.style.summary import MAXIMA, SUMMARY_FIELDS, Summary, summarise
from roadjury.engine.style.tables import Judged
from roadjury.engine.style.verdicts import Verdicts
from roadjury.sessions.casework.reviews import Decision, StoredReview, is_speeding, review_for

JOURNEY_FIELDS = (
    *("trip_id", "journey", "start_s", "end_s", "duration_s", "distance_km", "dismissed", "unreviewed"),
    *("worst_unreviewed", *SUMMARY_FIELDS),
)
"""`duration_s` includes the pause that follows, so that a trip's journeys add up to the trip."""
EPISODE_FIELDS = ("trip_id", "journey", "review_id", *(field.name for field in fields(Episode)))
EPISODE_TEXTS: dict[str, Sequence[str]] = {
    "cause": CAUSES,
    "found_by": [each.value for each in FoundBy],
    "peak_unit": PEAK_UNITS,
}
"""These fields are stored as an index into their texts."""
_FIGURES_WITHOUT_DISMISSED = (
    *(*RankSums._fields, *MAXIMA[:-1], "over_limit_s"),
    *("windows", "stopped", "calm", "moderate", "aggressive", "uncertain", "score_sum"),
)


class VerdictRows(NamedTuple):
    journeys: Floats
    episodes: Floats


def verdict_rows(trip_id: int, judged: Judged, reviews: Sequence[StoredReview]) -> VerdictRows:
    windows, episodes = judged.trip.windows, judged.episodes
    found = [review_for(episode, reviews) for episode in episodes]
    decisions = [each.review.decision if each else Decision.OPEN for each in found]
    starts_s, ends_s = np.transpose(journeys_of(windows))
    # A window that holds a journey's first second belongs to that journey, even if it begins before.
    of_window = ((ends_s[:-1] + starts_s[1:]) / 2).searchsorted(windows.start_s)
    of_episode = [int(of_window[episode.peak_window]) for episode in episodes]
    durations_s = np.diff([0, *starts_s[1:], judged.trip.duration_s])
    distances_km = judged.trip.distance_km * _distance_shares(judged.verdicts, of_window, len(starts_s))
    journeys = []
    for number, extent in enumerate(zip(starts_s, ends_s, durations_s, distances_km, strict=True)):
        own = {
            decision: [
                e
                for e, j, d in zip(episodes, of_episode, decisions, strict=True)
                if (j, d) == (number, decision)
            ]
            for decision in Decision
        }
        kept, dismissed = own[Decision.OPEN] + own[Decision.CONFIRMED], own[Decision.DISMISSED]
        summary = counted_summary(judged.verdicts, of_window == number, kept, dismissed)
        worst = max((episode.severity for episode in own[Decision.OPEN]), default=0)
        review_counts = len(dismissed), len(own[Decision.OPEN]), worst
        journeys.append([trip_id, number + 1, *extent, *review_counts, *vars(summary).values()])
    episode_rows = [
        [trip_id, journey + 1, review.id if review else 0, *_numbers(episode)]
        for episode, journey, review in zip(episodes, of_episode, found, strict=True)
    ]
    return VerdictRows(
        np.array(journeys, "<f8"), np.array(episode_rows, "<f8").reshape(-1, len(EPISODE_FIELDS))
    )


def counted_summary(
    verdicts: Verdicts, within: Bools, kept: Sequence[Episode], dismissed: Sequence[Episode]
) -> Summary:
    """The summary of some windows. Those of dismissed episodes count only for distance and time."""
    summary = summarise(verdicts, within, kept)
    if not dismissed:
        return summary
    manoeuvres = [episode for episode in kept if not is_speeding(episode)]
    excused = _windows_of(verdicts, dismissed) & ~_windows_of(verdicts, manoeuvres)
    rest = summarise(verdicts, within & ~excused, ())
    return replace(summary, **{name: getattr(rest, name) for name in _FIGURES_WITHOUT_DISMISSED})


def episode_of(row: Any) -> Episode:
    """The `Episode` in a row of the fleet's table of episodes."""
    kinds = {"found_by": FoundBy, "limit_source": LimitSource, "road_class": RoadClass}
    values = {field.name: getattr(row, field.name) for field in fields(Episode)}
    return Episode(**values | {name: kind(values[name]) for name, kind in kinds.items()})


def _numbers(episode: Episode) -> list[float]:
    return [EPISODE_TEXTS[name].index(v) if name in EPISODE_TEXTS else v for name, v in vars(episode).items()]


def _distance_shares(verdicts: Verdicts, journey_of_window: np.ndarray, count: int) -> Floats:
    if count == 1:
        return np.ones(1)
    speeds = np.bincount(
        journey_of_window[verdicts.window_of_second], verdicts.windows.trace.speed_kmh, count
    )
    return speeds / speeds.sum()


def _windows_of(verdicts: Verdicts, episodes: Sequence[Episode]) -> Bools:
    windows = verdicts.windows
    starts_s, ends_s = np.reshape([(each.start_s, each.end_s) for each in episodes], (-1, 2)).T[..., None]
    return ((windows.end_s > starts_s) & (windows.start_s < ends_s)).any(axis=0)
