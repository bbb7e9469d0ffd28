"""Writes a study's tables, as CSV or Parquet files or as one workbook."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.sessions.export.outputs import check_outputs
from roadjury.sessions.export.table_files import TABLE_SUFFIXES, write_parts, write_workbook
from roadjury.sessions.fleet.selection import EVERYTHING, Selection
from roadjury.sessions.roads.geojson import write_geojson
from roadjury.sessions.study import Study
from roadjury.sessions.workload.summaries import summarise_workloads

if TYPE_CHECKING:
    from roadjury.sessions.export.fleet_tables import StudyTables

TABLE_NAMES = (
    *("trips", "drivers", "episodes", "windows", "journeys", "weeks", "groups"),
    *("reviews", "labels", "coaching", "ratings"),
)
LOG_TABLE_NAMES = ("signals", "predictions")
"""These have rows for every second, and need the logs."""
_PLACES = "places"
"""The episodes as GeoJSON, beside the tables."""
_HEADERS_WHEN_EMPTY = {
    "signals": ["trip", "time_s", "cleaned_speed_kmh"],
    "predictions": ["trip", "driver", "time_s", "level", "level_number"],
}
_MOST_WORKBOOK_ROWS = 1_048_575


@dataclass(frozen=True)
class Disclosure:
    """What may go out beyond the verdicts. Nothing does unless it is asked for."""

    real_names: bool = False
    coordinates: bool = False


NO_DISCLOSURE = Disclosure()


def table_paths(path: Path, disclosure: Disclosure = NO_DISCLOSURE, *, from_logs: bool = False) -> list[Path]:
    """The files that `write_tables` writes. One workbook holds all; other files begin with `path`'s name."""
    names = TABLE_NAMES + LOG_TABLE_NAMES * from_logs
    return list(dict.fromkeys(_paths(path, f"{path.stem} ", names, disclosure).values()))


def write_tables(
    study: Study,
    path: Path,
    disclosure: Disclosure = NO_DISCLOSURE,
    progress: Progress = ignore_progress,
    *,
    selection: Selection = EVERYTHING,
    from_logs: bool = False,
) -> None:
    """Writes to `table_paths`, in the format that the suffix names.

    If a log was needed and could not be read, that is raised once everything else has been written.
    """
    paths = _paths(path, f"{path.stem} ", TABLE_NAMES + LOG_TABLE_NAMES * from_logs, disclosure)
    if refusals := _write(study, paths, selection, progress):
        raise InputError(Message("trips.logs_left_out", count=len(refusals), first=refusals[0]), path)


def export_study(
    study: Study,
    folder: Path,
    suffix: str,
    names: Sequence[str],
    selection: Selection,
    disclosure: Disclosure,
    progress: Progress,
) -> list[InputError]:
    """Writes each named table to a file of its name in `folder`. Returns why any log could not be read."""
    for name in set(names).difference(TABLE_NAMES, LOG_TABLE_NAMES):
        raise InputError(Message("trips.no_such_table", name=name, names=TABLE_NAMES + LOG_TABLE_NAMES))
    if suffix not in TABLE_SUFFIXES:
        raise InputError(Message("trips.no_such_format", name=suffix[1:]))
    paths = _paths(folder / f"tables{suffix}", "", names, disclosure)
    paths |= {name: folder / f"{name}{suffix}" for name in names}
    return _write(study, paths, selection, progress)


def _paths(path: Path, prefix: str, names: Sequence[str], disclosure: Disclosure) -> dict[str, Path]:
    is_workbook = path.suffix.lower() == ".xlsx"
    paths = {name: path if is_workbook else path.with_stem(prefix + name) for name in names}
    if disclosure.coordinates:
        paths[_PLACES] = path.with_name(f"{prefix}episodes.geojson")
    return paths


def _write(
    study: Study, paths: Mapping[str, Path], selection: Selection, progress: Progress
) -> list[InputError]:
    import pandas as pd

    check_outputs(paths.values(), (record.file for record in study.trips.records()))
    names = [name for name in paths if name != _PLACES]
    is_excel = any(paths[name].suffix.lower() == ".xlsx" for name in names)
    tables = _tables(study, selection, _PLACES in paths, part_of(progress, 0, 3))
    if is_excel and "windows" in names and tables.window_count > _MOST_WORKBOOK_ROWS:
        raise InputError(Message("files.too_many_rows", count=tables.window_count), paths["windows"])
    sheets = {}
    # The windows go first: making them gives the trips their notes.
    for index, name in enumerate(sorted(names, key=lambda each: each != "windows")):
        parts = getattr(tables, name)(part_of(progress, len(names) + 2 * index, 3 * len(names)))
        parts = chain([next(parts, pd.DataFrame(columns=_HEADERS_WHEN_EMPTY.get(name)))], parts)
        if list(paths.values()).count(paths[name]) > 1:
            sheets[name] = pd.concat(parts)
        else:
            write_parts(paths[name], parts)
    if sheets:
        write_workbook(paths[names[0]], {name: sheets[name] for name in names}, part_of(progress, 9, 10))
    if _PLACES in paths:
        credit = study.roads.map.credit if study.roads.map else ""
        write_geojson(paths[_PLACES], next(tables.episodes(ignore_progress)), credit)
    return list(tables.refusals.values())


def _tables(study: Study, selection: Selection, coordinates: bool, progress: Progress) -> "StudyTables":
    from roadjury.sessions.export.fleet_tables import StudyTables

    summarise_workloads(study, part_of(progress, 0, 3))
    if coordinates:
        study.roads.locate_trips(part_of(progress, 1, 3))
    whole = study.fleet.load(part_of(progress, 2, 3))
    if (fleet := whole.select(selection)).sums.empty:
        cause = (
            Message("trips.none_selected", selection=selection)
            if len(whole.sums)
            else Message("trips.none_to_export")
        )
        raise InputError(cause, study.name)
    return StudyTables(study, whole, fleet, coordinates=coordinates)
