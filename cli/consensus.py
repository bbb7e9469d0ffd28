"""`roadjury consensus`: merges experts' ratings into a rule base."""

from pathlib import Path

import click

from roadjury.api.panel import FILE_NAMES, consensus
from roadjury.cli.common import PATH, out_folder_option, protect_inputs, refuse
from roadjury.engine.errors import InputError
from roadjury.engine.panel.owa import Quantifier, parse_quantifier


def _quantifier(context: click.Context, parameter: click.Parameter, text: str | None) -> Quantifier | None:
    try:
        return None if text is None else parse_quantifier(text)
    except InputError as error:
        raise click.BadParameter(str(error)) from error


@click.command("consensus")
@click.argument("ratings", nargs=-1, required=True, type=PATH, metavar="RATINGS...")
@click.option(
    "--quantifier",
    callback=_quantifier,
    metavar="A,B",
    help="Two shares, or a preset such as most. [default: the study's, or 0,0.5]",
)
@click.option("--profile", metavar="P", help="What rating tables were filled in under. [default: road]")
@click.option("--real-names", is_flag=True, help="Name the experts in panel.json, in place of pseudonyms.")
@out_folder_option
def command(
    ratings: tuple[Path, ...], quantifier: Quantifier | None, profile: str | None, real_names: bool, out: Path
) -> None:
    """Merge a panel's ratings into rules.csv, rules.json and rules.fis, with its agreement in panel.json.

    RATINGS is a study, expert packs, rating tables, or folders of packs and tables.
    """
    protect_inputs(*(out / name for name in FILE_NAMES))
    result = consensus(ratings, quantifier, profile=profile, real_names=real_names, on_refusal=refuse)
    for note in result.notes:
        click.echo(f"Warning: {note}", err=True)
    result.write(out)
