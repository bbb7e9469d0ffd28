"""`roadjury.analyse`: trips to verdicts."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path

import pandas as pd

from roadjury.api.method import Method, choose_method
from roadjury.api.reading import OnRefusal, TripSources, for_each_trip, read_options_of, warn_of_refusal
from roadjury.engine.panel.rules_document import RulesDocument
from roadjury.engine.pipeline import named_apart
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.roads.located import PlaceLimits, measure_with_limits
from roadjury.engine.style.profile import Profile
from roadjury.engine.style.tables import (
    Judged,
    drivers_table,
    episodes_table,
    judge_trips,
    trips_table,
    windows_table,
)
from roadjury.engine.trips.trip import ReadOptions
from roadjury.sessions.export.outputs import check_outputs
from roadjury.sessions.export.table_files import write_table
from roadjury.sessions.roads.store import index_map
from roadjury.sessions.study import Study
from roadjury.sessions.study_file import AnyPath

TABLE_NAMES = ("windows", "episodes", "trips", "drivers")


class Analysis:
    """The verdicts on some trips. Each table is a DataFrame with the columns of the file of its name."""

    def __init__(self, judged: Sequence[Judged]) -> None:
        self._judged = judged

    def __repr__(self) -> str:
        return f"<Analysis of {len(self._judged)} trips, with the tables {', '.join(TABLE_NAMES)}>"

    @cached_property
    def trips(self) -> pd.DataFrame:
        return trips_table(self._judged)

    @cached_property
    def windows(self) -> pd.DataFrame:
        return windows_table(self._judged)

    @cached_property
    def episodes(self) -> pd.DataFrame:
        return episodes_table(self._judged)

    @cached_property
    def drivers(self) -> pd.DataFrame:
        return drivers_table(self._judged)

    def write(self, folder: AnyPath, format: str = "csv") -> None:
        """Writes each table into `folder`, as csv, xlsx or parquet. No log or study is ever replaced."""
        paths = table_paths(folder, format)
        check_outputs(paths, (each.trip.path for each in self._judged))
        for path in paths:
            write_table(path, getattr(self, path.stem))


def table_paths(folder: AnyPath, format: str) -> list[Path]:
    return [Path(folder, f"{name}.{format}") for name in TABLE_NAMES]


def analyse(
    trips: TripSources,
    profile: AnyPath | Profile | None = None,
    *,
    study: AnyPath | Study | None = None,
    ratings: AnyPath | Iterable[AnyPath] = (),
    rules: AnyPath | RulesDocument | None = None,
    map: AnyPath | None = None,
    speed_limit_kmh: float | None = None,
    filter: str | None = None,
    window_s: float | None = None,
    step_s: float | None = None,
    columns: Mapping[str, str] | None = None,
    dbc: AnyPath | Iterable[AnyPath] = (),
    all_tracks: bool = False,
    scheduler: str | None = None,
    progress: Progress = ignore_progress,
    on_refusal: OnRefusal = warn_of_refusal,
) -> Analysis:
    """Judges trips, as `roadjury analyse` does.

    Args:
        trips: A log, a folder or a DataFrame; a list of those; or DataFrames by the names of their trips.
        profile: "road", "published" or a profile file. The default is the study's, or "road".
        study: A study, or its file, whose rules and settings apply unless another option overrides them.
        ratings: Packs or rating tables whose consensus gives the rules. The default is the published panel.
        map: An OpenStreetMap extract that gives the speed limits. The default is the study's map.
        rules: A rules.json, whose rules and profile apply.
        speed_limit_kmh: The limit where neither the log nor a map gives one.
        filter: "smoother" (the default), "savgol", "ekf" or "none".
        window_s: The length of a window. The default is 5.
        step_s: The step from one window to the next. The default is their length.
        columns: What columns hold, by role, such as {"speed": "v:mph"}.
        dbc: Databases that decode raw CAN.
        all_tracks: Whether to judge every vehicle of a scene, not only its subject.
        scheduler: The address of a Dask cluster that is to read the files.
        progress: Called with the share of the work that is done.
        on_refusal: Called with the `InputError` of each log that is left out. The default warns.

    Raises:
        InputError: If an option is wrong, or no trip could be read.
    """
    method = choose_method(
        profile=profile,
        study=study,
        ratings=ratings,
        rules=rules,
        speed_limit_kmh=speed_limit_kmh,
        filter=filter,
        window_s=window_s,
        step_s=step_s,
    )
    options = read_options_of(columns, dbc, all_tracks)
    return analyse_with(
        trips, method, options, map=map, scheduler=scheduler, progress=progress, on_refusal=on_refusal
    )


def analyse_with(
    trips: TripSources,
    method: Method,
    options: ReadOptions,
    *,
    map: AnyPath | None = None,
    scheduler: str | None,
    progress: Progress,
    on_refusal: OnRefusal,
) -> Analysis:
    """As `analyse`, for a caller that has settled the method and the reading options already."""
    road_map = index_map(map, progress) if map else None
    limits = method.study.roads.place_limits(road_map, progress) if method.study else PlaceLimits(road_map)
    measure = partial(measure_with_limits, settings=method.settings, limits=limits)
    measured = for_each_trip(
        measure, trips, options, scheduler=scheduler, progress=progress, on_refusal=on_refusal
    )
    return Analysis(judge_trips(named_apart(measured), method.jury))
