"""`roadjury analyse`: trips to verdicts."""

from pathlib import Path

import click

from roadjury.api.analysis import analyse_with, table_paths
from roadjury.cli.common import (
    PATH,
    RatingsCommand,
    current_method,
    jury_options,
    measure_options,
    out_folder_option,
    progress_bar,
    protect_inputs,
    read_options,
    refuse,
    trips_argument,
)
from roadjury.engine.pipeline import MeasureSettings
from roadjury.engine.style.verdicts import Jury
from roadjury.engine.text import counted
from roadjury.engine.trips.trip import ReadOptions
from roadjury.sessions.export.table_files import TABLE_SUFFIXES


@click.command(cls=RatingsCommand)
@trips_argument
@jury_options
@click.option(
    "--map", "map_file", type=PATH, metavar="FILE", help="Take limits from this OpenStreetMap extract."
)
@measure_options
@read_options
@click.option(
    "--format", "suffix", type=click.Choice([s[1:] for s in TABLE_SUFFIXES]), default="csv", show_default=True
)
@click.option("--scheduler", metavar="ADDRESS", help="Send the files to this Dask cluster.")
@out_folder_option
def command(
    trips: tuple[Path, ...],
    jury: Jury,
    settings: MeasureSettings,
    options: ReadOptions,
    map_file: Path | None,
    suffix: str,
    scheduler: str | None,
    out: Path,
) -> None:
    """Judge trips; write windows, episodes and trips tables."""
    protect_inputs(*table_paths(out, suffix))
    with progress_bar("Reading trips") as progress:
        result = analyse_with(
            trips,
            current_method(),
            options,
            map=map_file,
            scheduler=scheduler,
            progress=progress,
            on_refusal=refuse,
        )
    result.write(out, suffix)
    click.echo(f"Judged {counted(len(result.trips), 'trip')}; the tables are in {out}", err=True)
