"""`roadjury workload`: rated trips to models, held-out scores and a workload for every second."""

from pathlib import Path

import click

from roadjury.api.workload import table_paths, workload_with
from roadjury.cli.common import (
    PATH,
    out_folder_option,
    progress_bar,
    protect_inputs,
    read_options,
    refuse,
    trips_argument,
)
from roadjury.engine.trips.trip import ReadOptions
from roadjury.engine.workload.examples import Protocol
from roadjury.engine.workload.learners import TrainingSettings
from roadjury.engine.workload.levels import DEFAULT_MOST_LEVELS, MOST_LEVELS
from roadjury.engine.workload.model import Learner
from roadjury.engine.workload.tables import describe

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
    protect_inputs(*table_paths(out))
    settings = TrainingSettings.checked(model, levels, max_levels, protocol)
    with progress_bar("Training") as progress:
        result = workload_with(
            trips,
            settings,
            options,
            driver=driver,
            ratings=ratings_path,
            offset_s=offset or 0.0,
            progress=progress,
            on_refusal=refuse,
        )
    result.write(out)
    for name, each in result.models.items():
        click.echo(f"{name}: {' '.join(describe(each))}", err=True)
    click.echo(f"The tables are in {out}", err=True)
