"""`roadjury calibrate`: a fleet's trips to a profile of its own."""

from functools import partial
from pathlib import Path

import click

from roadjury.cli.common import (
    PATH,
    RatingsCommand,
    for_each_trip,
    jury_options,
    measure_options,
    out_file_option,
    protect_inputs,
    read_options,
    trips_argument,
)
from roadjury.engine.pipeline import MeasureSettings, measure_windows, named_apart
from roadjury.engine.style.calibration import calibrate, held_out_separation, separation
from roadjury.engine.style.labels import read_labels
from roadjury.engine.style.verdicts import Jury
from roadjury.engine.text import counted
from roadjury.engine.trips.trip import ReadOptions
from roadjury.sessions.storage.files import write_text


@click.command(cls=RatingsCommand)
@trips_argument
@click.option(
    "--labels",
    type=PATH,
    metavar="FILE",
    help="A table of trip and label (normal or aggressive), to test the new profile against --profile.",
)
@jury_options
@measure_options
@read_options
@out_file_option
def command(
    trips: tuple[Path, ...],
    labels: Path | None,
    jury: Jury,
    settings: MeasureSettings,
    options: ReadOptions,
    out: Path,
) -> None:
    """Write a profile that ranks trips against a fleet's own, for --profile. Labels never shape it."""
    protect_inputs(out)
    measured = named_apart(for_each_trip(partial(measure_windows, settings=settings), trips, options))
    if not measured:
        return
    write_text(out, calibrate(measured, jury.profile, f"fleet ({out.stem[:60]})").to_json())
    click.echo(f"Calibrated to {counted(len(measured), 'trip')}; the profile is {out}", err=True)
    if labels:
        known = read_labels(labels, measured)
        click.echo(f"Profile {jury.profile.name}: {separation(measured, known, jury).sentence}")
        click.echo(f"Calibrated, on trips left out: {held_out_separation(measured, known, jury).sentence}")
