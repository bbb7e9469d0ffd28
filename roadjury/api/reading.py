"""Reads the trips that a script names, as files, folders or DataFrames."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from roadjury.engine.batch import run_batch, run_on_cluster
from roadjury.engine.cores import one_thread
from roadjury.engine.errors import InputError, NothingRead
from roadjury.engine.messages import Message
from roadjury.engine.pipeline import each_trip
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.trips.loading import find_trip_sources, trips_from_frame
from roadjury.engine.trips.options import parse_column_choice
from roadjury.engine.trips.trip import ReadOptions, Trip
from roadjury.sessions.study_file import AnyPath

if TYPE_CHECKING:
    import pandas as pd

Result = TypeVar("Result")
TripSources: TypeAlias = (
    "AnyPath | pd.DataFrame | Iterable[AnyPath | pd.DataFrame] | Mapping[str, pd.DataFrame]"
)
"""A log, a folder of logs or a DataFrame; a list of those; or DataFrames by the names of their trips."""
OnRefusal = Callable[[InputError], object]


class RefusalWarning(UserWarning):
    """One input was refused, and the work went on with the others."""


def warn_of_refusal(refusal: InputError) -> None:
    warnings.warn(str(refusal), RefusalWarning, stacklevel=4)


def as_paths(paths: AnyPath | Iterable[AnyPath]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | PathLike) else list(map(Path, paths))


def read_options_of(
    columns: Mapping[str, str] | None = None, dbc: AnyPath | Iterable[AnyPath] = (), all_tracks: bool = False
) -> ReadOptions:
    """The options for `columns` such as {"speed": "v:mph"}, as `--column speed=v:mph` gives them."""
    chosen = dict(parse_column_choice(f"{role}={name}") for role, name in (columns or {}).items())
    return ReadOptions(chosen, tuple(path.absolute() for path in as_paths(dbc)), all_tracks)


def for_each_trip(
    function: Callable[[Trip], Result],
    trips: TripSources,
    options: ReadOptions,
    *,
    scheduler: str | None = None,
    progress: Progress = ignore_progress,
    on_refusal: OnRefusal = warn_of_refusal,
) -> list[Result]:
    """The result of `function` for every trip, in the order of the logs. Files are read on all cores.

    `on_refusal` hears of each log that cannot be used. If none can, `NothingRead` is raised.
    """
    paths, frames = _paths_and_frames(trips)
    files, refusals = _find_logs(paths, absolute=bool(scheduler))
    work = partial(each_trip, function, options)
    batch = run_on_cluster(work, files, scheduler) if scheduler else run_batch(work, files, progress)
    results: list[Result] = []
    for outcome in sorted(batch, key=lambda outcome: outcome.index):
        own, left_out = outcome.result or ([], ())
        results += own
        refusals += [outcome.error] if outcome.error else left_out
    for name, frame in frames.items():
        try:
            with one_thread():
                results += map(function, trips_from_frame(frame, options, name))
        except InputError as error:
            refusals.append(error)
    if results or on_refusal is not warn_of_refusal:
        for refusal in refusals:
            on_refusal(refusal)
    if not results:
        raise NothingRead(*refusals[0].args) if refusals else NothingRead(Message("api.no_trips"))
    return results


def _paths_and_frames(trips: TripSources) -> tuple[list[Path], dict[str, "pd.DataFrame"]]:
    if isinstance(trips, Mapping):
        return [], {str(name): frame for name, frame in trips.items()}
    is_single = isinstance(trips, str | PathLike) or hasattr(trips, "columns")
    items: list[Any] = [trips] if is_single else list(trips)  # type: ignore[arg-type]
    frames = [each for each in items if hasattr(each, "columns")]
    names = ["trip"] if len(frames) == 1 else [f"trip {number + 1}" for number in range(len(frames))]
    return [Path(each) for each in items if not hasattr(each, "columns")], dict(
        zip(names, frames, strict=True)
    )


def _find_logs(paths: list[Path], *, absolute: bool) -> tuple[list[Path], list[InputError]]:
    logs: dict[Path, Path] = {}
    refusals = []
    for path in paths:
        if not (found := find_trip_sources([path.absolute() if absolute else path])):
            refusals.append(InputError(Message("trips.no_logs"), path))
        logs |= {log.absolute(): log for log in found}
    return list(logs.values()), refusals
