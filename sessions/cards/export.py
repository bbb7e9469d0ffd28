"""Writes the cards into a folder: a PDF of them all, and each one's drive as a log."""

import random
from pathlib import Path

from roadjury.engine.cards.presentation import Presentation
from roadjury.engine.fuzzy.rules import RULE_COUNT
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.sessions.cards.logs import is_card_log, log_name, write_log
from roadjury.sessions.cards.pdf import render_cards
from roadjury.sessions.export.outputs import check_outputs
from roadjury.sessions.storage.files import replacing

PDF_NAME = "cards.pdf"


def write_cards(
    presentation: Presentation, folder: Path, briefing: str = "", progress: Progress = ignore_progress
) -> None:
    """Replaces earlier cards, but refuses to replace any other log."""
    paths = [folder / log_name(rule) for rule in range(RULE_COUNT)]
    check_outputs([folder / PDF_NAME, *(path for path in paths if not is_card_log(path))])
    for rule, path in enumerate(paths):
        progress(rule / RULE_COUNT)
        write_log(presentation.deck.card(rule), path)
    write_pdf(presentation, folder / PDF_NAME, briefing)


def write_pdf(presentation: Presentation, path: Path, briefing: str = "") -> None:
    """The cards are shuffled, always in the same way, so that their order suggests no answer."""
    rules = random.Random(0).sample(range(RULE_COUNT), RULE_COUNT)
    with replacing(path) as draft:
        draft.write_bytes(render_cards(presentation, rules, briefing))
