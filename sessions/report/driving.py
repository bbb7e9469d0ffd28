"""The report's sections on drivers, trips and episodes."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.fuzzy.styles import STYLE_NAMES
from roadjury.engine.style.explain import CAUSES, FEATURE_UNITS
from roadjury.engine.style.verdicts import Verdicts
from roadjury.engine.text import clock, counted
from roadjury.sessions.export.study_tables import window_coordinates
from roadjury.sessions.fleet.totals import Totals
from roadjury.sessions.report.blocks import Block, Column, Section, Table, Text, shown
from roadjury.sessions.report.charts import share_bars, trip_chart
from roadjury.sessions.report.evidence import LEAST_WINDOWS, Evidence, harshest_window
from roadjury.sessions.report.findings import CAUSE_NAMES

MOST_BARS, MOST_PLOTS, MOST_EPISODES = 15, 5, 20
_ORDER = f"The most aggressive come first; those with fewer than {LEAST_WINDOWS} judged windows come last."
_TOTALS_COLUMNS = (
    Column("Distance, km", 1.2),
    Column("Duration", 1.15),
    Column("Judged", 0.95),
    Column("Score, 0 to 1", 0.85),
    Column(STYLE_NAMES[-1].capitalize(), 1.3),
    Column("Episodes per 100 km", 1.3),
)


def driving(evidence: Evidence) -> Iterator[Section]:
    if not evidence.fleet.whole.summary.scored:
        return
    noun = "driver" if evidence.has_named_drivers else "trip"
    judged = [each for each in evidence.drivers if each.summary.scored]
    bars = [(each.name, each.summary.shares) for each in judged[:MOST_BARS]]
    blocks: list[Block] = [
        Text(f"Shares of the time judged, for {_some_of(len(bars), len(judged), noun)}. {_ORDER}", "note"),
        share_bars(f"Shares of the three styles by {noun}", bars),
        Text("Speed and style along the way", "subheading"),
        *_plots(evidence),
    ]
    yield Section("Drivers and trips", blocks)
    if evidence.episodes:
        count = len(evidence.episodes)
        worst = _some_of(min(count, MOST_EPISODES), count, "episode")
        blocks = [
            Text(f"For {worst}, ranked by how far and for how long the score was above 0.7.", "note"),
            _episodes(evidence),
        ]
        yield Section("The worst episodes", blocks)


def listings(evidence: Evidence) -> Iterator[Section]:
    if not evidence.trips:
        return
    blocks: list[Block] = [Text(_ORDER, "note")]
    name, driver = Column("Trip", 3, "text"), Column("Driver", 2.2, "text")
    if evidence.has_named_drivers:
        rows = [[each.name, f"{each.trips:,}", *_cells(each)] for each in evidence.drivers]
        blocks.append(Table([Column("Driver", 4.4, "text"), Column("Trips", 0.8), *_TOTALS_COLUMNS], rows))
        records = evidence.fleet.records
        rows = [[each.name, records[index].driver, *_cells(each)] for index, each in evidence.trips]
        blocks.append(Table([name, driver, *_TOTALS_COLUMNS], rows))
    else:
        blocks.append(
            Table([name, *_TOTALS_COLUMNS], [[each.name, *_cells(each)] for _, each in evidence.trips])
        )
    yield Section("All drivers and trips", blocks)


def _some_of(some: int, count: int, noun: str) -> str:
    return f"{some} of " * (some < count) + counted(count, noun)


def _cells(each: Totals) -> Sequence[str]:
    summary = each.summary
    return (
        f"{each.distance_km:,.1f}",
        clock(each.duration_s),
        f"{summary.scored_share:.0%}",
        shown(summary.score, ".2f"),
        shown(summary.shares[-1], ".1%"),
        shown(summary.episodes_per_100km(each.distance_km), ",.1f"),
    )


def _plots(evidence: Evidence) -> Iterator[Block]:
    trips = [
        evidence.fleet.trips[index] for index, each in evidence.trips[:MOST_PLOTS] if each.summary.scored
    ]
    reference = (
        ", the grey one the speed limit or its estimate" * evidence.fleet.jury.profile.uses_reference_speed
    )
    yield Text(
        f"For {_some_of(len(trips), len(evidence.trips), 'trip')}, over time since the start. The green "
        f"line is the speed{reference}. The ribbon is low for calm, higher for moderate and highest for "
        "aggressive driving; it is blank where nothing was judged.",
        "note",
    )
    for each in trips:
        driver = f", {each.trip.driver}" * (each.trip.driver != each.trip.name)
        yield trip_chart(f"{each.trip.name}{driver}: {each.summary.shares[-1]:.1%} aggressive", each.verdicts)


def _measure(verdicts: Verdicts, window: int, cause: int) -> str:
    """The size of a cause; for speed, what it was judged against."""
    if cause:
        return f"{shown(verdicts.windows.features[window, cause], '.1f')} {FEATURE_UNITS[cause]}"
    if np.isnan(reference_kmh := verdicts.reference_kmh[window]):
        return "–"
    return f"{'about ' * bool(verdicts.reference_is_estimate[window])}{reference_kmh:.0f} km/h"


def _episodes(evidence: Evidence) -> Table:
    fleet = evidence.fleet

    @cache
    def coordinates(index: int) -> Floats:
        return window_coordinates(fleet.records[index], fleet.trips[index])

    columns = [
        Column("Trip", 2.8, "text"),
        *[Column("Driver", 2.2, "text")] * evidence.has_named_drivers,
        Column("Main cause", 1.9, "text"),
        Column("Starts at"),
        Column("Lasts, s"),
    ]
    columns += [Column("Speed, km/h"), Column("Strength, or speed limit", 2.1)]
    columns += [Column("Latitude, longitude", 1.5)] * evidence.disclosure.coordinates
    rows = []
    for index, episode in evidence.episodes[:MOST_EPISODES]:
        trip, verdicts = fleet.trips[index].trip, fleet.trips[index].verdicts
        window = harshest_window(verdicts, episode)
        row = [
            trip.name,
            *[trip.driver if trip.driver != trip.name else "–"] * evidence.has_named_drivers,
            CAUSE_NAMES[episode.cause],
            clock(episode.start_s),
            f"{episode.end_s - episode.start_s:.0f}",
            f"{trip.windows.features[window, 0]:.0f}",
            _measure(verdicts, window, CAUSES.index(episode.cause)),
        ]
        if evidence.disclosure.coordinates:
            place = coordinates(index)[window]
            row.append("{:.5f}, {:.5f}".format(*place) if np.isfinite(place).all() else "–")
        rows.append(row)
    return Table(columns, rows)
