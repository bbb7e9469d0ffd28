"""Judged trips, and their tables: windows, episodes, trips and drivers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from roadjury.engine.fuzzy.styles import STYLE_NAMES
from roadjury.engine.kinematics.windows import FEATURES, PEAKS, LimitSource, Status
from roadjury.engine.messages import Message
from roadjury.engine.pipeline import Measured
from roadjury.engine.roads.classes import RoadClass
from roadjury.engine.style.episodes import Episode, find_episodes
from roadjury.engine.style.explain import CAUSES
from roadjury.engine.style.rank import Ranks
from roadjury.engine.style.summary import (
    LEAST_RATE_KM,
    LEAST_SEEN_SHARE,
    MAXIMA,
    Summary,
    group_totals,
    summarise,
    summary_figures,
    summary_frame,
    verdict_notes,
)
from roadjury.engine.style.verdicts import Jury, Verdicts, judge_all
from roadjury.engine.text import readable

if TYPE_CHECKING:
    import pandas as pd

DECIMALS = 6
_STATUS_NAMES = ["scored" if status == Status.MOVING else status.name.lower() for status in Status]
_SHARES = ["scored_share", "score", *(f"{name}_share" for name in STYLE_NAMES)]
_EPISODE_COUNTS = [f"{cause}_episodes" for cause in CAUSES]
_FURTHER_FIGURES = [*_EPISODE_COUNTS, "limit_known_share", "over_limit_share", *MAXIMA[:-1]]
TRIP_COLUMNS = [
    *("trip", "file", "duration_s", "distance_km", *_SHARES, "notes", "driver", "stopped_share"),
    *("episodes", "episodes_per_100km", "profile", "rule_base", *Ranks._fields, *_FURTHER_FIGURES),
    *("start_time", "vehicle"),
]
DRIVER_COLUMNS = [
    *("driver", "trips", "duration_s", "distance_km", *Ranks._fields, *_SHARES, "stopped_share"),
    *("episodes", "episodes_per_100km", *_FURTHER_FIGURES, "profile", "rule_base"),
]
EPISODE_COLUMNS = [
    *(
        "trip",
        "rank",
        "start_s",
        "end_s",
        "peak_score",
        "severity",
        "cause",
        "rule_base",
        "driver",
        "found_by",
    ),
    *("peak_s", "speed_kmh", "peak", "peak_unit", "speed_limit_kmh", "limit_source", "road_class"),
    *("description", "start_time"),
]


@dataclass(frozen=True, eq=False)
class Judged:
    trip: Measured
    verdicts: Verdicts

    @cached_property
    def episodes(self) -> list[Episode]:
        return find_episodes(self.verdicts)

    @cached_property
    def summary(self) -> Summary:
        return summarise(self.verdicts, episodes=self.episodes)

    @property
    def notes(self) -> list[Message]:
        """What was judged, what could not be, and how the log was read."""
        return [*verdict_notes(self.verdicts), *self.trip.notes]


def judge_trips(trips: Sequence[Measured], jury: Jury) -> list[Judged]:
    return list(map(Judged, trips, judge_all([trip.windows for trip in trips], jury)))


def windows_table(trips: Sequence[Judged]) -> "pd.DataFrame":
    """A row for each window, trip by trip."""
    import pandas as pd

    verdicts = [each.verdicts for each in trips]
    windows = [each.windows for each in verdicts]
    trip = np.repeat(np.arange(len(trips)), list(map(len, windows))) if trips else np.empty(0, int)

    def joined(owners: Sequence[Any], name: str, dtype: type = float, width: Sequence[int] = ()) -> Any:
        return np.concatenate([np.empty((0, *width), dtype), *(getattr(each, name) for each in owners)])

    columns = {
        "trip": named(trip, [each.trip.name for each in trips]),
        **{name: joined(windows, name) for name in ("start_s", "end_s")},
        **dict(zip(FEATURES, joined(windows, "features", width=[len(FEATURES)]).T, strict=True)),
        **{name: joined(verdicts, name) for name in ("score_low", "score_high", "score")},
        "style": named(joined(verdicts, "style", int), STYLE_NAMES),
        "uncertain": joined(verdicts, "uncertain", bool),
        "status": named(joined(verdicts, "status", int), _STATUS_NAMES),
        "reference_kmh": joined(verdicts, "reference_kmh"),
        "reference_is_estimate": joined(verdicts, "reference_is_estimate", bool),
        "rule_base": named(trip, [each.jury.rule_base.label for each in verdicts]),
        **dict(zip(PEAKS, joined(windows, "peaks_ms2", width=[len(PEAKS)]).T, strict=True)),
        **road_columns(
            joined(verdicts, "limit_kmh"),
            joined(verdicts, "limit_source", int),
            joined(windows, "road_class", int),
        ),
    }
    return pd.DataFrame(columns).round(DECIMALS)


def episodes_table(trips: Sequence[Judged]) -> "pd.DataFrame":
    """A row for each episode, trip by trip. `rank` is its place within its trip, the most severe first."""
    import pandas as pd

    rows = [
        vars(episode)
        | _names(each)
        | {
            "rank": rank,
            "found_by": episode.found_by.value,
            "description": str(episode.description),
            "start_time": each.trip.clock_time(episode.start_s),
        }
        for each in trips
        for rank, episode in enumerate(each.episodes, start=1)
    ]
    numbers = {field.name: float for field in fields(Episode) if field.type is float}
    table = pd.DataFrame(rows, columns=EPISODE_COLUMNS)
    texts = [name for name in table if name not in (*numbers, "rank", "limit_source", "road_class")]
    table = table.astype({**numbers, "rank": int, **dict.fromkeys(texts, "str")})
    codes = (table[name].to_numpy(int) for name in ("limit_source", "road_class"))
    return table.assign(**road_columns(table.speed_limit_kmh.to_numpy(), *codes)).round(DECIMALS)


def trips_table(trips: Sequence[Judged]) -> "pd.DataFrame":
    """A row for each trip."""
    table = with_figures(_trip_frame(trips)).assign(
        file=_texts(readable(each.trip.path) for each in trips),
        notes=_texts(" ".join(note.public for note in each.notes) for each in trips),
        start_time=_texts(each.trip.clock_time(0) for each in trips),
        vehicle=_texts(each.trip.vehicle for each in trips),
    )
    return table[TRIP_COLUMNS].round(DECIMALS)


def drivers_table(trips: Sequence[Judged]) -> "pd.DataFrame":
    """A row for each driver, in the order of their names."""
    totals = group_totals(_trip_frame(trips).assign(trips=1), ["driver", "profile", "rule_base"])
    return with_figures(totals.reset_index())[DRIVER_COLUMNS].round(DECIMALS)


def named(codes: Any, names: Sequence[str | None]) -> Any:
    """A column of text with the name of each code. The code -1 is missing."""
    return _texts(names).take(np.asarray(codes, np.intp), allow_fill=True)


def _texts(texts: Iterable[str | None]) -> Any:
    import pandas as pd

    return pd.array([text or None for text in texts], dtype="str")


def _names(judged: Judged) -> dict[str, str]:
    jury = judged.verdicts.jury
    return {
        "trip": judged.trip.name,
        "driver": judged.trip.driver,
        "profile": jury.profile.name,
        "rule_base": jury.rule_base.label,
    }


def _trip_frame(trips: Sequence[Judged]) -> "pd.DataFrame":
    names = list(map(_names, trips))
    return summary_frame(each.summary for each in trips).assign(
        **{key: _texts(row[key] for row in names) for key in ("trip", "driver", "profile", "rule_base")},
        duration_s=np.array([each.trip.duration_s for each in trips], float),
        distance_km=np.array([each.trip.distance_km for each in trips], float),
    )


def with_figures(frame: "pd.DataFrame") -> "pd.DataFrame":
    """Rows of summaries that also have `distance_km`, with their `summary_figures` and episode rate."""
    is_fair = (frame.distance_km >= LEAST_RATE_KM) & (
        frame.manoeuvres_seen_km >= LEAST_SEEN_SHARE * frame.distance_km
    )
    rate = 100 * frame.episodes / frame.distance_km.where(is_fair)
    return frame.assign(**summary_figures(frame), episodes_per_100km=rate)


def road_columns(limit_kmh: Any, source: Any, road_class: Any) -> dict[str, Any]:
    """The limit, its source and the road's class. A road with no limit has a source but no number."""
    return {
        "speed_limit_kmh": np.where(np.isinf(limit_kmh), np.nan, limit_kmh).round(3),
        "limit_source": named(source, [each.tag for each in LimitSource]),
        "road_class": named(road_class, [each.tag for each in RoadClass]),
    }
