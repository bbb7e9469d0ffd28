"""A study's verdicts, ready to leave the program, and the tables that hold them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.styles import STYLE_NAMES
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.engine.style.tables import Judged, episodes_table, judge_trips, trips_table, windows_table
from roadjury.engine.style.verdicts import Jury
from roadjury.engine.text import readable
from roadjury.engine.trips.trip import Role
from roadjury.sessions.export.table_files import write_table, write_workbook
from roadjury.sessions.fleet.totals import FleetRow, Totals, driver_totals, totals
from roadjury.sessions.study import Study
from roadjury.sessions.trips.record import TripRecord
from roadjury.sessions.workload.estimates import estimate_workloads, kept_workload

TABLE_NAMES = ("trips", "drivers", "episodes", "windows")
_DECIMALS = 6


@dataclass(frozen=True)
class Disclosure:
    """What may go out beyond the verdicts. Nothing does unless it is asked for."""

    real_names: bool = False
    coordinates: bool = False


NO_DISCLOSURE = Disclosure()


@dataclass(frozen=True, eq=False)
class JudgedFleet:
    jury: Jury
    rows: Sequence[FleetRow]
    trips: Sequence[Judged]
    """In the order of `rows`."""

    @cached_property
    def records(self) -> list[TripRecord]:
        return [row.record for row in self.rows]

    @cached_property
    def drivers(self) -> list[Totals]:
        return driver_totals(self.rows)

    @cached_property
    def whole(self) -> Totals:
        return totals("All trips", self.rows)


def judge_fleet(study: Study, progress: Progress = ignore_progress) -> JudgedFleet:
    """A log is read only if its workload has not been estimated yet."""
    store, jury = study.trips, study.jury
    fresh = estimate_workloads(study, part_of(progress, 0, 2))
    records, models = store.records(), study.workload.model_keys()
    measured, rows = [], []
    for index, record in enumerate(records):
        progress((1 + index / len(records)) / 2)
        measured.append(store.measured(record))
    trips = judge_trips(measured, jury)
    for record, trip in zip(records, trips, strict=True):
        workload = fresh.get(record.id) or kept_workload(record, models)
        # Without a share, its caveat is an error message that holds the log's path.
        known = workload if workload and workload.high_share is not None else None
        rows.append(FleetRow(record, trip.summary, known))
    return JudgedFleet(jury, rows, trips)


def window_coordinates(record: TripRecord, trip: Judged) -> Floats:
    """Shape (windows, 2): latitude and longitude at the first fix in each window, NaN where there is none.

    A study keeps no positions, so this reads the log.
    """
    channels, windows = record.load().channels, trip.trip.windows
    coordinates = np.full((len(windows), 2), np.nan)
    for column, role in enumerate((Role.LATITUDE, Role.LONGITUDE)):
        if channel := channels.get(role):
            first, stop = np.searchsorted(channel.time_s, [windows.start_s, windows.end_s])
            coordinates[first < stop, column] = channel.values[first[first < stop]]
    return coordinates.round(_DECIMALS)


def table_paths(path: Path) -> list[Path]:
    """A workbook holds all the tables. CSV and Parquet hold one each, so `path` lends them its name."""
    if path.suffix.lower() == ".xlsx":
        return [path]
    return [path.with_stem(f"{path.stem} {name}") for name in TABLE_NAMES]


def write_tables(
    study: Study, path: Path, disclosure: Disclosure = NO_DISCLOSURE, progress: Progress = ignore_progress
) -> None:
    """To `table_paths(path)`, in the format that the suffix names."""
    fleet = judge_fleet(study, part_of(progress, 0, 3))
    if not fleet.trips:
        raise InputError(Message("trips.none_to_export"), study.name)
    tables = _tables(fleet, disclosure, part_of(progress, 1, 3))
    progress(2 / 3)
    if path.suffix.lower() == ".xlsx":
        write_workbook(path, tables, part_of(progress, 2, 3))
    else:
        for name, each in zip(TABLE_NAMES, table_paths(path), strict=True):
            write_table(each, tables[name])


def _tables(fleet: JudgedFleet, disclosure: Disclosure, progress: Progress) -> dict[str, dict[str, Any]]:
    # A full path would give away the user's folders; the hash tells files of one name apart.
    files = {
        "file": [readable(r.file.name) for r in fleet.records],
        "sha256": [r.sha256 for r in fleet.records],
    }
    tables = {
        "trips": dict(trips_table(fleet.trips)) | files | _workload_columns(fleet.rows),
        "drivers": _drivers_table(fleet) | _workload_columns(fleet.drivers),
        "episodes": dict(episodes_table(fleet.trips)),
        "windows": dict(windows_table(fleet.trips)),
    }
    if disclosure.coordinates:
        windows, peaks = [], []
        for index, (record, trip) in enumerate(zip(fleet.records, fleet.trips, strict=True)):
            progress(index / len(fleet.trips))
            windows.append(window_coordinates(record, trip))
            peaks.append(windows[-1][[episode.peak_window for episode in trip.episodes]])
        for name, parts in (("windows", windows), ("episodes", peaks)):
            tables[name] |= dict(zip(("latitude", "longitude"), np.concatenate(parts).T, strict=True))
    return tables


def _workload_columns(rows: Sequence[FleetRow | Totals]) -> dict[str, Any]:
    shares = np.array([row.workload.high_share if row.workload else None for row in rows], float)
    return {
        "high_workload_share": shares.round(_DECIMALS),
        "workload_caveat": [row.workload.caveat if row.workload else "" for row in rows],
    }


def _drivers_table(fleet: JudgedFleet) -> dict[str, Any]:
    drivers = fleet.drivers
    numbers: dict[str, list[Any]] = {
        "trips": [each.trips for each in drivers],
        "duration_s": [each.duration_s for each in drivers],
        "distance_km": [each.distance_km for each in drivers],
        "scored_share": [each.summary.scored_share for each in drivers],
        "score": [each.summary.score for each in drivers],
        **{
            f"{name}_share": [each.summary.shares[style] for each in drivers]
            for style, name in enumerate(STYLE_NAMES)
        },
        "episodes": [each.summary.episodes for each in drivers],
        "episodes_per_100km": [each.summary.episodes_per_100km(each.distance_km) for each in drivers],
    }
    return {
        "driver": [each.name for each in drivers],
        **{name: np.round(values, _DECIMALS) for name, values in numbers.items()},
        "profile": [fleet.jury.profile.name] * len(drivers),
        "rule_base": [fleet.jury.rule_base.label] * len(drivers),
    }
