"""`roadjury analyse`: trips to verdicts."""

from functools import partial
from pathlib import Path

import click

from roadjury.cli.common import (
    RatingsCommand,
    for_each_trip,
    jury_options,
    measure_options,
    out_folder_option,
    protect_inputs,
    read_options,
    trips_argument,
)
from roadjury.engine.pipeline import MeasureSettings, measure_windows, named_apart
from roadjury.engine.style.tables import episodes_table, judge_trips, trips_table, windows_table
from roadjury.engine.style.verdicts import Jury
from roadjury.engine.text import counted
from roadjury.engine.trips.trip import ReadOptions
from roadjury.sessions.export.table_files import TABLE_SUFFIXES, write_table


@click.command(cls=RatingsCommand)
@trips_argument
@jury_options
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
    suffix: str,
    scheduler: str | None,
    out: Path,
) -> None:
    """Judge trips; write windows, episodes and trips tables."""
    protect_inputs(*(out / f"{name}.{suffix}" for name in ("windows", "episodes", "trips")))
    measured = for_each_trip(partial(measure_windows, settings=settings), trips, options, scheduler)
    judged = judge_trips(named_apart(measured), jury)
    if not judged:
        return  # Earlier results in `out` are worth more than empty tables.
    for name, table in (("windows", windows_table), ("episodes", episodes_table), ("trips", trips_table)):
        write_table(out / f"{name}.{suffix}", table(judged))
    click.echo(f"Judged {counted(len(judged), 'trip')}; the tables are in {out}", err=True)
