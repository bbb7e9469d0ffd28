"""`roadjury compare`: the style paper's baselines on any trips."""

from functools import partial
from pathlib import Path

import click

from roadjury.cli.common import (
    RatingsCommand,
    current_panel,
    for_each_trip,
    jury_options,
    measure_options,
    out_folder_option,
    progress_bar,
    protect_inputs,
    read_options,
    trips_argument,
)
from roadjury.engine.compare.comparison import compare
from roadjury.engine.compare.filters import in_random_order
from roadjury.engine.compare.tables import comparison_tables
from roadjury.engine.pipeline import MeasureSettings, measure_windows, named_apart
from roadjury.engine.style.verdicts import Jury
from roadjury.engine.text import counted
from roadjury.engine.trips.trip import ReadOptions
from roadjury.sessions.export.table_files import write_table


@click.command(cls=RatingsCommand)
@trips_argument
@jury_options
@measure_options
@read_options
@out_folder_option
def command(
    trips: tuple[Path, ...], jury: Jury, settings: MeasureSettings, options: ReadOptions, out: Path
) -> None:
    """Compare with type-1, single experts, other filters and clustering."""
    from roadjury.engine.trips.loading import load_trips

    measured = named_apart(for_each_trip(partial(measure_windows, settings=settings), trips, options))
    logs = in_random_order(
        [partial(load_trips, path, options) for path in dict.fromkeys(t.path for t in measured)]
    )
    with progress_bar("Comparing") as progress:
        comparison = compare(measured, logs, settings, jury, current_panel(), progress)
    tables = comparison_tables(comparison)
    protect_inputs(*(out / f"{name}.csv" for name in tables))
    for name, table in tables.items():
        write_table(out / f"{name}.csv", table)
    for _, note in comparison.notes:
        click.echo(note, err=True)
    click.echo(f"Compared {counted(len(comparison.pool), 'window')}; the tables are in {out}", err=True)
