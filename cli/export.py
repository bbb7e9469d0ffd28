"""`roadjury export`: a study's tables."""

from datetime import datetime
from pathlib import Path

import click

from roadjury.cli.common import PATH, out_folder_option, progress_bar, refuse
from roadjury.sessions.export.study_tables import LOG_TABLE_NAMES, TABLE_NAMES
from roadjury.sessions.export.table_files import TABLE_SUFFIXES
from roadjury.sessions.fleet.selection import Selection
from roadjury.sessions.study import Study

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.argument("study_path", type=PATH, metavar="STUDY")
@click.option("--from", "first", type=_DAY, metavar="DATE", help="The first day, as 2026-03-01.")
@click.option("--to", "last", type=_DAY, metavar="DATE", help="The last day.")
@click.option("--driver", metavar="NAME", help="Only this driver.")
@click.option("--vehicle", metavar="NAME", help="Only this vehicle.")
@click.option("--tag", metavar="TEXT", help="Only trips with this tag.")
@click.option(
    "--table",
    "tables",
    multiple=True,
    type=click.Choice(TABLE_NAMES + LOG_TABLE_NAMES),
    help="Only these tables.",
)
@click.option(
    "--signals", is_flag=True, help="Add the cleaned signals and workload per second. Reads the logs."
)
@click.option("--coordinates", is_flag=True, help="Say where each window and episode was.")
@click.option(
    "--format", "suffix", type=click.Choice([s[1:] for s in TABLE_SUFFIXES]), default="csv", show_default=True
)
@out_folder_option
def command(
    study_path: Path,
    first: datetime | None,
    last: datetime | None,
    driver: str | None,
    vehicle: str | None,
    tag: str | None,
    tables: tuple[str, ...],
    signals: bool,
    coordinates: bool,
    suffix: str,
    out: Path,
) -> None:
    """Write a study's trips, drivers, episodes, reviews and other tables."""
    selection = Selection(
        first.date() if first else None, last.date() if last else None, driver, tag, vehicle
    )
    with Study.read(study_path) as study, progress_bar("Writing the tables") as progress:
        refusals = study.export(
            out,
            suffix,
            selection=selection,
            tables=tables,
            from_logs=signals,
            coordinates=coordinates,
            progress=progress,
        )
        for refusal in refusals:
            refuse(refusal)
        for omission in study.fleet.load(selection=selection).omissions:
            click.echo(f"Warning: {omission}", err=True)
    click.echo(f"The tables are in {out}", err=True)
