"""`roadjury infer`: a table of window features to scores."""

from pathlib import Path

import click

from roadjury.cli.common import (
    PATH,
    RatingsCommand,
    jury_options,
    out_file_option,
    progress_bar,
    protect_inputs,
    refuse,
)
from roadjury.engine.style.feature_table import read_feature_table, score_table, table_notes
from roadjury.engine.style.verdicts import Jury
from roadjury.engine.text import counted
from roadjury.sessions.export.table_files import write_table


@click.command(cls=RatingsCommand)
@click.argument("features", type=PATH, metavar="FEATURES.csv")
@jury_options
@out_file_option
def command(features: Path, jury: Jury, out: Path) -> None:
    """Score each row of a table of window features.

    The table needs mean_speed_kmh, mean_accel_ms2, mean_decel_ms2 and std_lateral_jerk_ms3. The road
    profile also uses what `analyse` writes beside them: the peaks, speed_limit_kmh and reference_kmh.
    """
    protect_inputs(out)
    table = read_feature_table(features)
    for problem in table.problems:
        refuse(problem)
    with progress_bar("Scoring") as progress:
        write_table(out, score_table(table, jury, progress))
    for note in table_notes(table, jury):
        click.echo(note, err=True)
    click.echo(f"Wrote {counted(len(table.refused), 'row')} to {out}", err=True)
