"""Judged trips as the columns of the windows, episodes and trips tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.fuzzy.styles import STYLE_NAMES, style_names
from roadjury.engine.kinematics.windows import FEATURES, Status
from roadjury.engine.pipeline import Measured
from roadjury.engine.style.episodes import Episode, find_episodes
from roadjury.engine.style.summary import Summary, summarise, verdict_notes
from roadjury.engine.style.verdicts import Jury, Verdicts, judge_all
from roadjury.engine.text import readable

_DECIMALS = 6


@dataclass(frozen=True, eq=False)
class Judged:
    trip: Measured
    verdicts: Verdicts

    @cached_property
    def summary(self) -> Summary:
        return summarise(self.verdicts)

    @cached_property
    def episodes(self) -> list[Episode]:
        return find_episodes(self.verdicts)

    @property
    def notes(self) -> list[str]:
        """The quality summary, in plain sentences."""
        return [*verdict_notes(self.verdicts), *(note.public for note in self.trip.notes)]


def judge_trips(trips: Sequence[Measured], jury: Jury) -> list[Judged]:
    return list(map(Judged, trips, judge_all([trip.windows for trip in trips], jury)))


def windows_table(trips: Sequence[Judged]) -> dict[str, Any]:
    verdicts = [each.verdicts for each in trips]

    def joined(arrays: Sequence[Any], dtype: type = float) -> Any:
        return np.concatenate([np.empty(0, dtype), *arrays])

    def numbers(arrays: Sequence[Floats]) -> Floats:
        return joined(arrays).round(_DECIMALS)

    features = np.concatenate([np.empty((0, len(FEATURES))), *(v.windows.features for v in verdicts)])
    statuses = ["scored" if status == Status.MOVING else status.name.lower() for status in Status]
    return {
        "trip": [each.trip.name for each in trips for _ in range(len(each.trip.windows))],
        "start_s": numbers([v.windows.start_s for v in verdicts]),
        "end_s": numbers([v.windows.end_s for v in verdicts]),
        **dict(zip(FEATURES, features.T.round(_DECIMALS), strict=True)),
        "score_low": numbers([v.score_low for v in verdicts]),
        "score_high": numbers([v.score_high for v in verdicts]),
        "score": numbers([v.score for v in verdicts]),
        "style": style_names(joined([v.style for v in verdicts], int)),
        "uncertain": joined([v.uncertain for v in verdicts], bool),
        "status": [statuses[status] for status in joined([v.status for v in verdicts], int)],
        "reference_kmh": numbers([v.reference_kmh for v in verdicts]),
        "reference_is_estimate": joined([v.reference_is_estimate for v in verdicts], bool),
        "rule_base": [v.jury.rule_base.label for v in verdicts for _ in range(len(v.windows))],
    }


def episodes_table(trips: Sequence[Judged]) -> dict[str, Any]:
    rows = [(each, rank, episode) for each in trips for rank, episode in enumerate(each.episodes, start=1)]
    return {
        "trip": [each.trip.name for each, _, _ in rows],
        "rank": np.array([rank for _, rank, _ in rows], int),
        **{
            name: _numbers([getattr(episode, name) for _, _, episode in rows])
            for name in ("start_s", "end_s", "peak_score", "severity")
        },
        "cause": [episode.cause for _, _, episode in rows],
        "rule_base": [each.verdicts.jury.rule_base.label for each, _, _ in rows],
    }


def trips_table(trips: Sequence[Judged]) -> dict[str, Any]:
    return {
        "trip": [each.trip.name for each in trips],
        "file": [readable(each.trip.path) for each in trips],
        "duration_s": _numbers([each.trip.duration_s for each in trips]),
        "distance_km": _numbers([each.trip.distance_km for each in trips]),
        "scored_share": _numbers([each.summary.scored_share for each in trips]),
        "score": _numbers([each.summary.score for each in trips]),
        **{
            f"{name}_share": _numbers([each.summary.shares[style] for each in trips])
            for style, name in enumerate(STYLE_NAMES)
        },
        "notes": [" ".join(each.notes) for each in trips],
        "driver": [each.trip.driver for each in trips],
        "stopped_share": _numbers([each.summary.stopped_share for each in trips]),
        "episodes": np.array([each.summary.episodes for each in trips], int),
        "episodes_per_100km": _numbers(
            [each.summary.episodes_per_100km(each.trip.distance_km) for each in trips]
        ),
        "profile": [each.verdicts.jury.profile.name for each in trips],
        "rule_base": [each.verdicts.jury.rule_base.label for each in trips],
    }


def _numbers(values: list[float]) -> Floats:
    return np.array(values, float).round(_DECIMALS)
