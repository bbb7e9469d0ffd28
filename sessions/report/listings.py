"""The fleet report's lists of episodes, drivers and trips. Each has a greatest length."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from roadjury.engine.text import counted
from roadjury.sessions.fleet.verdict_rows import episode_of
from roadjury.sessions.report import phrases, wording
from roadjury.sessions.report.blocks import Block, Column, Section, Table, Text, display_name, shown
from roadjury.sessions.report.fleet_data import FleetData, judged_trip
from roadjury.sessions.report.trace_charts import trip_chart

MOST_EPISODES, MOST_PLOTS, MOST_DRIVERS, MOST_TRIPS = 20, 3, 300, 100
_ORDER = (
    "The highest percentile comes first. A dash under “Over the limit” means that speeding was not judged."
)
_FIGURES = (Column("Distance, km"), Column("Style", 0.5, "text"), Column("Percentile"), Column("Episodes"))


def worst_episodes(data: FleetData) -> Iterator[Section]:
    worst = data.episodes.head(MOST_EPISODES)
    if worst.empty:
        return
    with_places = data.disclosure.coordinates
    columns = [
        *[Column("Driver", 1, "text")] * data.has_named_drivers,
        Column("Trip", 1.5, "text"),
        Column("When", 1.2, "text"),
        Column("What", 3, "text"),
        Column("Severity"),
        Column("Review", 0.5, "text"),
        *[Column("Where", 1.5, "text")] * with_places,
    ]
    rows = [
        [
            *[_driver(row)] * data.has_named_drivers,
            display_name(row.trip),
            phrases.episode_time(row),
            _what(row),
            f"{row.severity:.1f}",
            "coached" if row.coached else row.decision or "–",
            *([phrases.episode_place(data.study, row) or "–"] if with_places else []),
        ]
        for row in worst.itertuples()
    ]
    note = Text(f"{_some_of(len(rows), len(data.episodes), 'episode')}, the most severe first.", "note")
    yield Section("The worst episodes", [note, Table(columns, rows), *_plots(data, worst)])


def listings(data: FleetData) -> Iterator[Section]:
    if data.trips.empty:
        return
    over_limit, blocks = Column("Over the limit"), list[Block]()
    if data.has_named_drivers:
        drivers = data.drivers.head(MOST_DRIVERS)
        columns = [
            Column("Driver", 3, "text"),
            Column("Trips"),
            *_FIGURES,
            Column("Per 100 km"),
            Column("Dismissed"),
            over_limit,
        ]
        rows = [
            [
                display_name(str(row.Index)),
                f"{row.trips:,}",
                *_figures(row),
                phrases.rate_text(row.episodes_per_100km, row.rate_low, row.rate_high),
                f"{row.dismissed:,}",
                shown(row.over_limit_share, ".0%"),
            ]
            for row in drivers.itertuples()
        ]
        blocks += [_count_note(len(rows), len(data.drivers), "driver", _ORDER), Table(columns, rows)]
    driver_column = [Column("Driver", 2, "text")] * data.has_named_drivers
    columns = [Column("Trip", 3, "text"), *driver_column, Column("Date"), *_FIGURES, over_limit]
    rows = [
        [
            display_name(row.trip),
            *[_driver(row)] * data.has_named_drivers,
            "–" if pd.isna(row.start) else wording.day_text(row.start),
            *_figures(row),
            shown(row.over_limit_share, ".0%"),
        ]
        for row in data.trips.head(MOST_TRIPS).itertuples()
    ]
    order = "In the same order." if blocks else _ORDER
    blocks += [_count_note(len(rows), len(data.trips), "trip", order), Table(columns, rows)]
    yield Section("Drivers and trips" if data.has_named_drivers else "Trips", blocks)


def _some_of(some: int, count: int, noun: str) -> str:
    return f"{some} of " * (some < count) + counted(count, noun)


def _count_note(some: int, count: int, noun: str, order: str) -> Text:
    return Text(
        f"{_some_of(some, count, noun)}{'; the exported tables have all' * (some < count)}. {order}", "note"
    )


def _driver(row: Any) -> str:
    return display_name(row.driver) if row.driver != row.trip else "–"


def _figures(row: Any) -> list[str]:
    style = "–" if pd.isna(row.style) else row.style
    return [f"{row.distance_km:,.1f}", style, phrases.rank_of(row), f"{row.episodes:,}"]


def _what(row: Any) -> str:
    episode = episode_of(row)
    source = f" Limit from {wording.limit_source_text(episode.limit_source)}."
    return episode.description.public + source * (episode.cause == "speed" and episode.speed_limit_kmh > 0)


def _plots(data: FleetData, worst: pd.DataFrame) -> Iterator[Block]:
    """The journeys of the worst episodes."""
    journeys = data.fleet.sums
    for row in worst.drop_duplicates(["trip_id", "journey"]).head(MOST_PLOTS).itertuples():
        journey = journeys[(journeys.trip_id == row.trip_id) & (journeys.journey == row.journey)].iloc[0]
        own = data.episodes[(data.episodes.trip_id == row.trip_id) & (data.episodes.journey == row.journey)]
        names = ", ".join(map(display_name, dict.fromkeys((row.driver, row.trip))))
        yield Text(names, "subheading")
        verdicts = judged_trip(data.study, row.trip_id).verdicts
        yield trip_chart(verdicts, list(map(episode_of, own.itertuples())), (journey.start_s, journey.end_s))
