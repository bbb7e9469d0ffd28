"""`roadjury add`: logs into a study, for a nightly job."""

from pathlib import Path

import click

from roadjury.cli.common import PATH, progress_bar, read_options, refuse, trips_argument
from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.text import counted
from roadjury.engine.trips.trip import ReadOptions
from roadjury.sessions.storage.files import STUDY_SUFFIX
from roadjury.sessions.study import Study
from roadjury.sessions.workload.summaries import summarise_workloads


@click.command()
@click.argument("study_path", type=PATH, metavar="STUDY")
@trips_argument
@click.option("--driver-from-folder", is_flag=True, help="Each log's folder names its driver.")
@click.option("--vehicle-from-folder", is_flag=True, help="Each log's folder names its vehicle.")
@click.option("--pattern", metavar="TEXT", help="What a log's name says, such as '{vehicle}_{driver}_*'.")
@click.option("--roster", type=PATH, metavar="FILE", help="A table of who drove which trip or vehicle.")
@click.option("--tag", "tags", multiple=True, metavar="TEXT", help="Tag these trips.")
@click.option("--day-first/--month-first", default=None, help="How to read dates that no log settles.")
@click.option(
    "--map", "map_file", type=PATH, metavar="FILE", help="Take limits from this OpenStreetMap extract."
)
@read_options
@click.option("--scheduler", metavar="ADDRESS", help="Send the files to this Dask cluster.")
def command(
    study_path: Path,
    trips: tuple[Path, ...],
    driver_from_folder: bool,
    vehicle_from_folder: bool,
    pattern: str | None,
    roster: Path | None,
    tags: tuple[str, ...],
    day_first: bool | None,
    map_file: Path | None,
    options: ReadOptions,
    scheduler: str | None,
) -> None:
    """Add logs to a study, which is created if need be. What it holds already is skipped."""
    with _opened(study_path) as study:
        if map_file:
            with progress_bar("Reading the map") as progress:
                study.roads.use_map(map_file, progress)
        with progress_bar("Reading trips") as progress:
            results = study.trips.add(
                *trips,
                options=None if options == ReadOptions() else options,
                driver_from_folder=driver_from_folder,
                vehicle_from_folder=vehicle_from_folder,
                pattern=pattern,
                roster=roster,
                tags=tags,
                day_first=day_first,
                scheduler=scheduler,
                progress=progress,
            )
        for result in results:
            for refusal in result.refusals:
                refuse(refusal)
        # So that the window opens on finished tables in the morning.
        with progress_bar("Judging") as progress:
            study.fleet.catch_up(progress)
        with progress_bar("Estimating workload") as progress:
            summarise_workloads(study, progress)
        held, read = (
            sum(len(each.trip_ids) for each in results if each.was_held == was) for was in (True, False)
        )
        click.echo(f"Read {counted(read, 'trip')} and skipped {held:,} that the study held.", err=True)
        _warn(study)


def _opened(path: Path) -> Study:
    """A new study reaches the disk with its first trip, so that a failed call leaves no empty one."""
    if not path.exists():
        if path.suffix.lower() != STUDY_SUFFIX:
            raise InputError(Message("trips.study_name", suffix=STUDY_SUFFIX), path)
        return Study.untitled(path)
    study = Study.open(path)
    if problem := study.problem:
        study.close()
        raise problem
    return study


def _warn(study: Study) -> None:
    for question in study.trips.date_questions():
        click.echo(f"Warning: {question.message} Give --day-first or --month-first.", err=True)
    if copies := study.trips.copies():
        click.echo(
            f"Warning: {Message('trips.copies', count=len(copies))} The first is {copies[0].file}.", err=True
        )
