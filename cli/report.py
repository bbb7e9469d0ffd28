"""`roadjury report`: a study to a PDF or HTML report."""

from pathlib import Path

import click

from roadjury.cli.common import PATH, out_file_option, progress_bar, protect_inputs
from roadjury.sessions.export.study_tables import Disclosure
from roadjury.sessions.report.files import REPORT_KINDS
from roadjury.sessions.report.writing import write_report
from roadjury.sessions.study import Study


@click.command()
@click.argument("study", type=PATH)
@click.option("--real-names", is_flag=True, help="Name the experts, in place of Expert 1, 2, ...")
@click.option("--coordinates", is_flag=True, help="Say where the worst episodes happened. Reads their logs.")
@out_file_option
def command(study: Path, real_names: bool, coordinates: bool, out: Path) -> None:
    """Write a study's report, as PDF or HTML."""
    if out.suffix.lower() not in REPORT_KINDS:
        raise click.BadParameter(f"the name must end in {' or '.join(REPORT_KINDS)}", param_hint="--out")
    protect_inputs(out)
    with progress_bar("Writing the report") as progress:
        write_report(Study.read(study), out, Disclosure(real_names, coordinates), progress)
    click.echo(f"The report is in {out}", err=True)
