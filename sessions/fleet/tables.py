"""A fleet's journeys, trips, drivers and episodes as DataFrames, for any selection."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd

from roadjury.engine.arrays import Floats
from roadjury.engine.messages import Message
from roadjury.engine.style.tables import named
from roadjury.engine.style.verdicts import Jury
from roadjury.sessions.casework.reviews import Review
from roadjury.sessions.casework.store import CoachingDate
from roadjury.sessions.fleet import figures
from roadjury.sessions.fleet.attention import needing_attention
from roadjury.sessions.fleet.selection import EVERYTHING, Selection
from roadjury.sessions.fleet.verdict_rows import EPISODE_FIELDS, EPISODE_TEXTS

GROUPINGS = ("tag", "week", "month", "vehicle")
_PERIODS = {"week": "W", "month": "M"}
_EPISODE_COUNTS = ("trip_id", "journey", "review_id", "limit_source", "road_class", "peak_window")
_JOURNEYS_PER_TRIP = 10**6
"""More than a trip can have, so that its id and a journey's number make one key."""


@dataclass(frozen=True, eq=False)
class FleetSource:
    """What all selections of one fleet share."""

    jury: Jury
    trips: pd.DataFrame
    tags: pd.DataFrame
    episode_rows: Floats
    reviews: pd.DataFrame
    coaching_dates: list[CoachingDate]

    @cached_property
    def choices(self) -> dict[str, list[str]]:
        columns = self.trips.driver, self.trips.vehicle, self.tags.tag
        return {str(column.name): column.value_counts().index.tolist() for column in columns}


class Fleet:
    """A snapshot of a study's verdicts. Each table is made when it is first used.

    Figures are named as in the tables of `roadjury analyse`. Dismissed episodes count in none.
    """

    def __init__(
        self, source: FleetSource, journeys: pd.DataFrame, selection: Selection = EVERYTHING, undated: int = 0
    ) -> None:
        self._source, self.jury, self.coaching_dates = source, source.jury, source.coaching_dates
        self.sums = journeys
        """A row for each journey, with the figures that add up."""
        self.selection = selection
        self.undated = undated
        """How many trips the period left out only because they have no date."""

    def __repr__(self) -> str:
        return f"<Fleet of {self.sums.trip_id.nunique()} trips: {self.selection}>"

    def select(self, selection: Selection) -> "Fleet":
        if selection == EVERYTHING:
            return self
        journeys, tags = self.sums, self._source.tags
        chosen = pd.Series(True, journeys.index)
        for name in ("driver", "vehicle"):
            if (wanted := getattr(selection, name)) is not None:
                chosen &= journeys[name] == wanted
        if selection.tag is not None:
            chosen &= journeys.trip_id.isin(tags.trip_id[tags.tag == selection.tag])
        undated = journeys.trip_id[chosen & journeys.start.isna()].nunique() if selection.has_period else 0
        day = journeys.start.to_numpy("datetime64[D]")
        if selection.first_day:
            chosen &= day >= np.datetime64(selection.first_day, "D")
        if selection.last_day:
            chosen &= day <= np.datetime64(selection.last_day, "D")
        return Fleet(self._source, journeys[chosen], selection, undated)

    @cached_property
    def journeys(self) -> pd.DataFrame:
        """A row for each stretch of a trip between long pauses."""
        return figures.with_own_figures(self.sums)

    @cached_property
    def trips(self) -> pd.DataFrame:
        """Indexed by the trip's id. Of a trip that spans days, only the journeys in the period count."""
        table = figures.totals(self.sums, "trip_id")
        table = table.join(self._source.trips).assign(journeys=self.sums.trip_id.value_counts())
        return table.assign(style=table["style"].where(table.is_judged))

    @cached_property
    def drivers(self) -> pd.DataFrame:
        """Indexed by the driver's name."""
        return figures.against_the_rest(figures.group_figures(self.sums, self.sums.driver), self.total)

    @cached_property
    def total(self) -> pd.Series:
        """The figures of all the selected driving together."""
        return figures.whole_figures(self.sums)

    @cached_property
    def rates(self) -> pd.DataFrame:
        """Episodes per 100 km with their interval, for each cause and for "all"."""
        return figures.rates_by_kind(self.sums)

    @cached_property
    def attention(self) -> pd.DataFrame:
        """The drivers who need attention, with `reasons` as a list of messages, the most pressing first."""
        last_day = self.selection.last_day or date.max
        return needing_attention(
            self.drivers, {c.driver: c.day for c in self.coaching_dates if c.day <= last_day}
        )

    def by(self, grouping: str) -> pd.DataFrame:
        """The figures of each "tag", "week", "month" or "vehicle". A period is named by its first day."""
        journeys = self.sums.merge(self._source.tags, on="trip_id") if grouping == "tag" else self.sums
        names = _periods(journeys, grouping) if grouping in _PERIODS else journeys[grouping]
        return figures.against_the_rest(figures.group_figures(journeys, names), self.total)

    @cached_property
    def driver_weeks(self) -> pd.DataFrame:
        """The figures of each driver in each week, indexed by the driver and the week's Monday."""
        dated = self.sums.dropna(subset="start")
        groups = dated.groupby([dated.driver, _periods(dated, "week")])
        return figures.group_figures(dated, groups.ngroup()).set_axis(groups.size().index)

    @cached_property
    def episodes(self) -> pd.DataFrame:
        """The most severe first, with their reviews. Dismissed ones are listed too."""
        rows, journeys = self._source.episode_rows, self.sums
        wanted = journeys.trip_id * _JOURNEYS_PER_TRIP + journeys.journey
        [chosen] = pd.Index((rows[:, 0] * _JOURNEYS_PER_TRIP + rows[:, 1]).astype(int)).isin(wanted).nonzero()
        order = np.argsort(-rows[chosen, EPISODE_FIELDS.index("severity")], kind="stable")
        table = pd.DataFrame(rows[chosen[order]], columns=EPISODE_FIELDS).astype(
            dict.fromkeys(_EPISODE_COUNTS, int)
        )
        trips = (
            self._source.trips[["trip", "driver", "vehicle", "start"]]
            .loc[table.trip_id]
            .set_axis(table.index)
        )
        reviews = self._source.reviews.reindex(table.review_id).set_axis(table.index)
        return table.assign(
            **{name: named(table[name], texts) for name, texts in EPISODE_TEXTS.items()},
            **trips.assign(start=trips.start + pd.to_timedelta(table.start_s, "s")),
            **reviews.fillna(vars(Review()) | {"decision": ""}).astype({"coached": bool}),
        )

    @cached_property
    def workload_caveats(self) -> pd.Series:
        """By driver: what to show beside their share of high workload. It is that of most of their trips."""
        counted_ids = self.sums.trip_id[self.sums.workload_known_s > 0]
        trips = self._source.trips.loc[counted_ids, ["driver", "workload_caveat"]]
        commonest = trips.value_counts().reset_index().drop_duplicates("driver")
        return commonest.set_index("driver").workload_caveat

    @cached_property
    def lost(self) -> list[str]:
        """The names of the trips without a verdict. After `load`, those whose measurements were lost."""
        trips = self._source.trips
        return trips.trip[~trips.is_judged & trips.index.isin(self.sums.trip_id)].tolist()

    @property
    def omissions(self) -> list[Message]:
        """What the figures leave out, besides dismissed episodes."""
        undated = [Message("trips.undated", count=self.undated)] if self.undated else []
        return undated + [Message("trips.lost", count=len(self.lost), trip=name) for name in self.lost[:1]]

    @property
    def is_complete(self) -> bool:
        return bool(self._source.trips.is_judged.all())

    @property
    def choices(self) -> dict[str, list[str]]:
        """The drivers, vehicles and tags of the whole study, those with the most trips first."""
        return self._source.choices

    @property
    def days(self) -> tuple[date, date] | None:
        """The days of the first and the latest journey, if any has a date."""
        starts = self.sums.start.dropna()
        return (starts.min().date(), starts.max().date()) if len(starts) else None


def _periods(journeys: pd.DataFrame, period: str) -> pd.Series:
    """The first day of each journey's week or month."""
    return journeys.start.dt.to_period(_PERIODS[period]).dt.start_time.rename(period)
