"""`roadjury report`: a study to a PDF or HTML report."""

from datetime import datetime
from pathlib import Path

import click

from roadjury.api.reports import panel_report, report
from roadjury.cli.common import PATH, out_file_option, progress_bar, protect_inputs
from roadjury.sessions.fleet.selection import EVERYTHING, Selection
from roadjury.sessions.report.files import REPORT_KINDS
from roadjury.sessions.study import Study

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.argument("study_path", type=PATH, metavar="STUDY")
@click.option("--driver", metavar="NAME", help="Write this driver's own report, of two pages.")
@click.option("--from", "first", type=_DAY, metavar="DATE", help="The first day, as 2026-03-01.")
@click.option("--to", "last", type=_DAY, metavar="DATE", help="The last day.")
@click.option("--vehicle", metavar="NAME", help="Only this vehicle.")
@click.option("--tag", metavar="TEXT", help="Only trips with this tag.")
@click.option("--panel", is_flag=True, help="Report on the panel of experts, and not on trips.")
@click.option("--real-names", is_flag=True, help="Name the experts, in place of Expert 1, 2, ...")
@click.option("--coordinates", is_flag=True, help="Give the street and coordinates of the episodes shown.")
@out_file_option
def command(
    study_path: Path,
    driver: str | None,
    first: datetime | None,
    last: datetime | None,
    vehicle: str | None,
    tag: str | None,
    panel: bool,
    real_names: bool,
    coordinates: bool,
    out: Path,
) -> None:
    """Write the report on a study's fleet, one of its drivers or its panel, as PDF or HTML."""
    if out.suffix.lower() not in REPORT_KINDS:
        raise click.BadParameter(f"the name must end in {' or '.join(REPORT_KINDS)}", param_hint="--out")
    selection = Selection(
        first.date() if first else None, last.date() if last else None, driver, tag, vehicle
    )
    if panel and selection != EVERYTHING:
        raise click.UsageError("--panel takes no driver, period, vehicle or tag.")
    protect_inputs(out)
    with Study.read(study_path) as study, progress_bar("Writing the report") as progress:
        if panel:
            panel_report(study, out, real_names=real_names, progress=progress)
        else:
            report(
                study,
                out,
                selection=selection,
                real_names=real_names,
                coordinates=coordinates,
                progress=progress,
            )
            for omission in study.fleet.load(selection=selection).omissions:
                click.echo(f"Warning: {omission}", err=True)
    click.echo(f"The report is in {out}", err=True)
