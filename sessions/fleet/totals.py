"""A study's trips and drivers with their verdicts. Verdicts are kept in the study, so it reopens at once."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from itertools import groupby

from roadjury.engine.progress import Progress
from roadjury.engine.style.summary import Summary, summarise, total
from roadjury.engine.style.verdicts import Jury, judge_all
from roadjury.sessions.study import Study
from roadjury.sessions.trips.record import TripRecord
from roadjury.sessions.workload.estimates import TripWorkload, kept_workload

_TRIPS_PER_UPDATE = 400


@dataclass(frozen=True)
class FleetRow:
    record: TripRecord
    summary: Summary | None
    """None until the trip has been judged by the present jury."""
    workload: TripWorkload | None
    file_problem: str | None = None


@dataclass(frozen=True)
class Totals:
    name: str
    trips: int
    distance_km: float
    duration_s: float
    summary: Summary
    workload: TripWorkload | None


def fleet_rows(study: Study, jury: Jury, progress: Progress) -> Iterator[list[FleetRow]]:
    """Yields the whole table at once, and again as trips are judged and their files checked."""
    store, key = study.trips, _jury_key(jury)
    models = study.workload.model_keys()
    rows = [FleetRow(r, _kept_summary(r, key), kept_workload(r, models)) for r in store.records()]
    stale = [index for index, row in enumerate(rows) if row.summary is None]
    for start in range(0, len(stale), _TRIPS_PER_UPDATE):
        if len(stale) > _TRIPS_PER_UPDATE:
            yield list(rows)
        batch, windows = stale[start : start + _TRIPS_PER_UPDATE], []
        for index in batch:
            progress(index / len(rows))
            windows.append(store.measured(rows[index].record).windows)
        fresh = []
        for index, summary in zip(batch, map(summarise, judge_all(windows, jury)), strict=True):
            rows[index] = replace(rows[index], summary=summary)
            fresh.append((rows[index].record, json.dumps([key, *astuple(summary)])))
        store.keep("summary", fresh)
    yield list(rows)
    checked = []
    for index, row in enumerate(rows):
        progress(index / len(rows))
        checked.append(replace(row, file_problem=problem) if (problem := row.record.file_problem()) else row)
    if any(row.file_problem for row in checked):
        yield checked


def totals(name: str, rows: Sequence[FleetRow]) -> Totals:
    return Totals(
        name,
        len(rows),
        sum(row.record.distance_km for row in rows),
        sum(row.record.duration_s for row in rows),
        total([row.summary for row in rows if row.summary]),
        _mean_workload(rows),
    )


def driver_totals(rows: Sequence[FleetRow]) -> list[Totals]:
    def driver(row: FleetRow) -> str:
        return row.record.driver

    return [totals(name, list(trips)) for name, trips in groupby(sorted(rows, key=driver), driver)]


def _mean_workload(rows: Sequence[FleetRow]) -> TripWorkload | None:
    high_s, known_s, caveats = 0.0, 0.0, set()
    for row in rows:
        if row.workload and row.workload.high_share is not None:
            high_s += row.workload.high_share * row.record.duration_s
            known_s += row.record.duration_s
            caveats.add(row.workload.caveat)
    return TripWorkload(high_s / known_s, " ".join(sorted(caveats)).strip()) if known_s else None


def _jury_key(jury: Jury) -> str:
    return jury.key


def _kept_summary(record: TripRecord, key: str) -> Summary | None:
    kept_key, *counts = json.loads(record.summary or "[null]")
    return Summary(*counts) if kept_key == key else None
