"""`roadjury consensus`: merges experts' ratings into a rule base."""

import json
from dataclasses import replace
from pathlib import Path

import click

from roadjury.cli.common import PATH, out_folder_option, protect_inputs, refuse
from roadjury.engine.errors import InputError
from roadjury.engine.panel.owa import Quantifier, parse_quantifier
from roadjury.sessions.export.table_files import write_table
from roadjury.sessions.panel.export import panel_statistics, rules_table
from roadjury.sessions.panel.rating_import import gather_ratings
from roadjury.sessions.storage.files import write_text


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
@click.option("--real-names", is_flag=True, help="Name the experts in panel.json, in place of pseudonyms.")
@out_folder_option
def command(ratings: tuple[Path, ...], quantifier: Quantifier | None, real_names: bool, out: Path) -> None:
    """Merge a panel's ratings into rules.csv, with its agreement in panel.json.

    RATINGS is a study, expert packs, rating tables, or folders of packs and tables.
    """
    protect_inputs(out / "rules.csv", out / "panel.json")
    store, refusals = gather_ratings(ratings)
    for refusal in refusals:
        refuse(refusal)
    panel = replace(store.panel(), quantifier=quantifier or store.quantifier)
    if not panel.has_ratings:
        raise InputError(f"{', '.join(map(str, ratings))}: there are no ratings to merge.")
    statistics = panel_statistics(store, panel.quantifier, real_names=real_names)
    if conflicts := statistics["unsettled_conflicts"]:
        click.echo(
            f"Warning: copies of a pack disagree on {conflicts} answers; the later ones count. "
            "The Experts page can settle them.",
            err=True,
        )
    write_table(out / "rules.csv", rules_table(panel.rule_base, panel))
    write_text(out / "panel.json", json.dumps(statistics, indent=2, ensure_ascii=False) + "\n")
