"""`roadjury workload`: rated trips to models, held-out scores and a workload for every second."""

from dataclasses import replace
from pathlib import Path

import click

from roadjury.cli.common import (
    PATH,
    for_each_trip,
    out_folder_option,
    progress_bar,
    protect_inputs,
    read_options,
    refuse,
    trips_argument,
)
from roadjury.engine.errors import InputError
from roadjury.engine.pipeline import name_candidates
from roadjury.engine.progress import part_of
from roadjury.engine.trips.trip import ReadOptions, Trip
from roadjury.engine.workload import tables
from roadjury.engine.workload.examples import Protocol
from roadjury.engine.workload.fragments import Fragments, fragments_of
from roadjury.engine.workload.learners import TrainingSettings
from roadjury.engine.workload.levels import DEFAULT_MOST_LEVELS, MOST_LEVELS
from roadjury.engine.workload.model import Learner, WorkloadModel
from roadjury.engine.workload.rating_file import read_ratings
from roadjury.engine.workload.training import Unrated, train, train_pooled
from roadjury.sessions.export.table_files import write_table

Drivers = dict[str, list[Fragments]]
_LEVEL_COUNT = click.IntRange(2, MOST_LEVELS)


@click.command()
@trips_argument
@click.option(
    "--model", type=click.Choice([str(each) for each in Learner]), default="auto", show_default=True
)
@click.option("--levels", type=_LEVEL_COUNT, metavar="K", help="Number of levels. [default: by silhouette]")
@click.option(
    "--max-levels",
    type=_LEVEL_COUNT,
    default=DEFAULT_MOST_LEVELS,
    metavar="K",
    show_default=True,
    help="Where the silhouette search stops.",
)
@click.option(
    "--protocol",
    type=click.Choice([str(Protocol.BLOCKED), str(Protocol.HALVES)]),
    default=str(Protocol.BLOCKED),
    show_default=True,
    help="halves: train on the first half of each trip and test on the rest, as the paper does.",
)
@click.option(
    "--driver", metavar="NAME", help="All trips are this driver's. [default: a column, or each file]"
)
@click.option(
    "--ratings", "ratings_path", type=PATH, metavar="FILE", help="The first trip's ratings, by time."
)
@click.option(
    "--offset", type=float, metavar="SECONDS", help="The time in the trip at which --ratings starts."
)
@read_options
@out_folder_option
def command(
    trips: tuple[Path, ...],
    model: str,
    levels: int | None,
    max_levels: int,
    protocol: str,
    driver: str | None,
    ratings_path: Path | None,
    offset: float | None,
    options: ReadOptions,
    out: Path,
) -> None:
    """Learn each driver's workload from their ratings; write levels, scores and predictions."""
    if offset is not None and not ratings_path:
        raise click.UsageError("--offset needs --ratings.")
    names = ("predictions", "levels", "scores", "confusion", "clusterings")
    protect_inputs(*(out / f"{name}.csv" for name in names))
    drivers: Drivers = {}
    if ratings_path:
        # Read apart from the rest, so that the ratings can never land on another trip.
        rated = for_each_trip(_read, trips[:1], options)
        if len(rated) != 1:
            raise InputError(f"{trips[0]}: --ratings needs the first TRIP to be one readable trip")
        path, own_driver, trip = rated[0]
        ratings = read_ratings(ratings_path, offset or 0.0, len(trip))
        _assign(drivers, [(path, own_driver, trip.rated_by(ratings))], driver)
    _assign(drivers, for_each_trip(_read, trips[bool(ratings_path) :], options), driver)

    models = _train(drivers, TrainingSettings(Learner(model), levels, max_levels, Protocol(protocol)))
    if not models:
        return
    inferred = [(name, trip, each) for name, each in models.items() for trip in drivers[name]]
    write_table(out / "predictions.csv", tables.predictions_table(inferred))
    write_table(out / "levels.csv", tables.levels_table(models))
    write_table(out / "scores.csv", tables.scores_table(models))
    write_table(out / "confusion.csv", tables.confusion_table(models))
    write_table(out / "clusterings.csv", tables.clusterings_table(models))
    for name, each in models.items():
        click.echo(f"{name}: {' '.join(tables.describe(each))}", err=True)
    click.echo(f"The tables are in {out}", err=True)


def _read(trip: Trip) -> tuple[Path, str | None, Fragments]:
    return trip.path, trip.driver, fragments_of(trip)


def _assign(drivers: Drivers, read: list[tuple[Path, str | None, Fragments]], driver: str | None) -> None:
    taken = {trip.name for trips in drivers.values() for trip in trips}
    for path, own_driver, trip in read:
        taken.add(name := next(name for name in name_candidates(trip.name, path) if name not in taken))
        drivers.setdefault(driver or own_driver or name, []).append(replace(trip, name=name))


def _train(drivers: Drivers, settings: TrainingSettings) -> dict[str, WorkloadModel]:
    """A personal model where the ratings allow one, else the pooled model."""
    personal, unrated = {}, []
    with progress_bar("Training") as progress:
        for index, (driver, trips) in enumerate(drivers.items()):
            try:
                personal[driver] = train(driver, trips, settings, part_of(progress, index, len(drivers)))
            except Unrated as error:
                unrated.append(error)
            except InputError as error:
                refuse(error)
    if not personal:
        for each in unrated:
            refuse(f"{each}. Name their column with --column workload=NAME, or give --ratings FILE.")
    if len(personal) in (0, len(drivers)):
        return personal
    pooled = train_pooled({driver: drivers[driver] for driver in personal}, settings)
    return {driver: personal.get(driver, pooled) for driver in drivers}
