"""`roadjury cards`: the rating cards as a PDF, and each card's drive as a log."""

from pathlib import Path

import click

from roadjury.cli.common import PATH, out_folder_option, progress_bar, protect_inputs
from roadjury.engine.cards.deck import deck_for
from roadjury.engine.cards.presentation import Presentation
from roadjury.engine.cards.units import KMH, SPEED_UNITS
from roadjury.engine.languages import ENGLISH, LANGUAGES
from roadjury.engine.style.profile import DEFAULT_PROFILE, load_profile
from roadjury.sessions.cards.export import PDF_NAME, write_cards
from roadjury.sessions.cards.logs import log_name
from roadjury.sessions.panel.protocol import CardSettings
from roadjury.sessions.study import Study


@click.command()
@click.option("--profile", metavar="P", help="road, published or a file. [default: the study's, or road]")
@click.option(
    "--study", "study_path", type=PATH, metavar="FILE", help="Use this study's profile, road and briefing."
)
@click.option(
    "--speed-limit",
    type=click.IntRange(10, 200),
    metavar="KMH",
    help="Of the road on the cards. [default: the study's, or 50 km/h or 30 mph]",
)
@click.option("--language", type=click.Choice(list(LANGUAGES)), default=ENGLISH.code, show_default=True)
@click.option("--unit", type=click.Choice(list(SPEED_UNITS)), default=KMH.name, show_default=True)
@out_folder_option
def command(
    profile: str | None, study_path: Path | None, speed_limit: int | None, language: str, unit: str, out: Path
) -> None:
    """Write the rating cards as a PDF, and each card's simulated drive as a log."""
    protect_inputs(out / PDF_NAME)
    study = Study.read(study_path) if study_path else None
    settings = study.panel.card_settings if study else CardSettings()
    chosen = study.profile if study and not profile else load_profile(profile or DEFAULT_PROFILE)
    deck = deck_for(chosen, SPEED_UNITS[unit], speed_limit or settings.road_limit_kmh)
    with progress_bar("Driving the cards") as progress:
        write_cards(
            Presentation(deck, SPEED_UNITS[unit], LANGUAGES[language]), out, settings.briefing, progress
        )
    click.echo(f"Wrote {PDF_NAME} and {len(deck.cards())} simulated drives to {out}", err=True)
    if missed := [log_name(card.rule) for card in deck.cards() if card.missed_inputs]:
        heading = (
            "These rules are at or beyond what a car can do. Their drives fall short, and their cards say so:"
        )
        click.echo("\n  ".join([heading, *missed]), err=True)
