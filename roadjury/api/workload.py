"""`roadjury.workload`: rated trips to models, held-out scores and a workload for every second."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from roadjury.api.reading import OnRefusal, TripSources, for_each_trip, read_options_of, warn_of_refusal
from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.pipeline import name_candidates
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.engine.trips.trip import ReadOptions, Trip
from roadjury.engine.workload import tables
from roadjury.engine.workload.fragments import Fragments, fragments_of
from roadjury.engine.workload.learners import TrainingSettings
from roadjury.engine.workload.levels import DEFAULT_MOST_LEVELS
from roadjury.engine.workload.model import WorkloadModel
from roadjury.engine.workload.rating_file import read_ratings
from roadjury.engine.workload.training import Drivers, Unrated, train_drivers
from roadjury.sessions.export.outputs import check_outputs
from roadjury.sessions.export.table_files import write_table
from roadjury.sessions.study_file import AnyPath

TABLE_NAMES = ("predictions", "levels", "scores", "confusion", "clusterings")


class Workload:
    """Drivers' models and what they make of the trips. Each table has the columns of the file of its name."""

    def __init__(self, models: Mapping[str, WorkloadModel], drivers: Drivers, inputs: Sequence[Path]) -> None:
        self.models = models
        """By driver: their own model, or else the pooled one."""
        self._drivers, self._inputs = drivers, inputs

    def __repr__(self) -> str:
        return f"<Workload of {len(self.models)} drivers, with the tables {', '.join(TABLE_NAMES)}>"

    @cached_property
    def predictions(self) -> pd.DataFrame:
        return tables.predictions_table(
            (driver, trip, model) for driver, model in self.models.items() for trip in self._drivers[driver]
        )

    @cached_property
    def levels(self) -> pd.DataFrame:
        return tables.levels_table(self.models)

    @cached_property
    def scores(self) -> pd.DataFrame:
        return tables.scores_table(self.models)

    @cached_property
    def confusion(self) -> pd.DataFrame:
        return tables.confusion_table(self.models)

    @cached_property
    def clusterings(self) -> pd.DataFrame:
        return tables.clusterings_table(self.models)

    def write(self, folder: AnyPath, format: str = "csv") -> None:
        """Writes each table into `folder`, as csv, xlsx or parquet. No log or study is ever replaced."""
        paths = table_paths(folder, format)
        check_outputs(paths, self._inputs)
        for path in paths:
            write_table(path, getattr(self, path.stem))


def table_paths(folder: AnyPath, format: str = "csv") -> list[Path]:
    return [Path(folder, f"{name}.{format}") for name in TABLE_NAMES]


def workload(
    trips: TripSources,
    *,
    model: str = "auto",
    levels: int | None = None,
    max_levels: int = DEFAULT_MOST_LEVELS,
    protocol: str = "blocked",
    driver: str | None = None,
    ratings: AnyPath | None = None,
    offset_s: float = 0.0,
    columns: Mapping[str, str] | None = None,
    dbc: AnyPath | Iterable[AnyPath] = (),
    all_tracks: bool = False,
    progress: Progress = ignore_progress,
    on_refusal: OnRefusal = warn_of_refusal,
) -> Workload:
    """Learns each driver's workload from their ratings, as `roadjury workload` does.

    Args:
        trips: A log, a folder or a DataFrame; a list of those; or DataFrames by the names of their trips.
        model: "auto", "context", "svm" or "gmm".
        levels: The number of levels, from 2 to 9. The default is the one with the best silhouette.
        max_levels: Where that search stops.
        protocol: "blocked", or the paper's "halves".
        driver: Whose all the trips are. The default is a driver column, or else each trip's name.
        ratings: A table with a time and a rating in each row, for the first of `trips`.
        offset_s: The time in that trip at which the table's time starts.
        columns: What columns hold, by role, such as {"workload": "Effort"}.
        dbc: Databases that decode raw CAN.
        all_tracks: Whether to read every vehicle of a scene, not only its subject.
        progress: Called with the share of the work that is done.
        on_refusal: Called with the `InputError` of each log or driver that is left out. The default warns.

    Raises:
        InputError: If an option is wrong, or no driver's ratings support a model.
    """
    return workload_with(
        trips,
        TrainingSettings.checked(model, levels, max_levels, protocol),
        read_options_of(columns, dbc, all_tracks),
        driver=driver,
        ratings=Path(ratings) if ratings else None,
        offset_s=offset_s,
        progress=progress,
        on_refusal=on_refusal,
    )


def workload_with(
    trips: TripSources,
    settings: TrainingSettings,
    options: ReadOptions,
    *,
    driver: str | None,
    ratings: Path | None,
    offset_s: float,
    progress: Progress,
    on_refusal: OnRefusal,
) -> Workload:
    """As `workload`, for a caller that has settled the training and reading options already."""
    read = for_each_trip(_read, trips, options, progress=part_of(progress, 0, 10), on_refusal=on_refusal)
    if ratings:
        index = _index_of_first(trips, read)
        trip = read[index].fragments
        read[index] = read[index]._replace(
            fragments=trip.rated_by(read_ratings(ratings, offset_s, len(trip)))
        )
    drivers = _by_driver(read, driver)
    trained = train_drivers(drivers, settings, lambda share: progress(0.1 + 0.9 * share))
    refusals = [error for error in trained.refusals if not isinstance(error, Unrated)]
    if not trained.personal:
        unrated = [error.source for error in trained.refusals if isinstance(error, Unrated)]
        refusals += [InputError(Message("workload.unrated_with_advice"), name) for name in unrated]
    for refusal in refusals if trained.personal else refusals[:-1]:
        on_refusal(refusal)
    if not trained.personal:
        raise refusals[-1]
    models = {name: model for name in drivers if (model := trained.personal.get(name, trained.pooled))}
    return Workload(models, drivers, [*(each.path for each in read), *filter(None, [ratings])])


class _ReadTrip(NamedTuple):
    path: Path
    driver: str | None
    fragments: Fragments


def _read(trip: Trip) -> _ReadTrip:
    return _ReadTrip(trip.path, trip.driver, fragments_of(trip))


def _index_of_first(trips: TripSources, read: Sequence[_ReadTrip]) -> int:
    """Finds the one trip of the first source, so that its ratings never land on another trip."""
    first = trips[0] if isinstance(trips, list | tuple) else trips
    if isinstance(first, str | Path):
        source = Path(first).absolute()
        own = [index for index, each in enumerate(read) if each.path.absolute().is_relative_to(source)]
    else:
        names = [str(next(iter(first)))] if isinstance(first, Mapping) else ["trip", "trip 1"]
        own = [index for index, each in enumerate(read) if each.fragments.name in names]
    if len(own) != 1:
        raise InputError(
            Message("workload.ratings_need_one_trip"), first if isinstance(first, str | Path) else None
        )
    return own[0]


def _by_driver(read: Sequence[_ReadTrip], driver: str | None) -> Drivers:
    drivers: dict[str, list[Fragments]] = {}
    taken: set[str] = set()
    for path, own_driver, trip in read:
        taken.add(name := next(name for name in name_candidates(trip.name, path) if name not in taken))
        drivers.setdefault(driver or own_driver or name, []).append(replace(trip, name=name))
    return drivers
