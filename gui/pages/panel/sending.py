"""Hands the cards out: as packs, as Excel sheets, or on paper."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QFormLayout

from roadjury.engine.cards.units import SPEED_UNITS, SpeedUnit
from roadjury.engine.languages import LANGUAGES, Language
from roadjury.engine.progress import Progress
from roadjury.engine.text import counted
from roadjury.gui.pages.page import Page
from roadjury.gui.pages.panel.forms import FormDialog
from roadjury.gui.pages.panel.names import namer
from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.basics import Choice
from roadjury.sessions.panel.packs import export_pack, file_for
from roadjury.sessions.panel.roster import Expert
from roadjury.sessions.storage.files import PACK_SUFFIX


def send_packs(page: Page, experts: Sequence[Expert]) -> None:
    """Writes a pack for each of `experts`, or for everybody if there are none."""
    store = page.workspace.panel
    _send(page, experts, PACK_SUFFIX, lambda expert, path: export_pack(store, expert, path))


def send_sheets(page: Page, experts: Sequence[Expert], unit: SpeedUnit, language: Language) -> None:
    def write(expert: Expert, path: Path) -> None:
        from roadjury.sessions.panel.rating_sheet import export_sheet

        export_sheet(page.workspace.panel, expert, unit, path, language)

    _send(page, experts, ".xlsx", write)


def print_cards(page: Page, unit: SpeedUnit, language: Language) -> None:
    """Writes the PDF of all cards, and each card's drive as a log."""
    profile, settings = page.workspace.study.profile, page.workspace.panel.card_settings
    if not (folder := dialogs.ask_folder(page, "Folder for the cards")):
        return

    def write(progress: Progress) -> None:
        from roadjury.engine.cards.deck import deck_for
        from roadjury.engine.cards.presentation import Presentation
        from roadjury.sessions.cards.export import write_cards

        presentation = Presentation(deck_for(profile, unit, settings.road_limit_kmh), unit, language)
        write_cards(presentation, folder, settings.briefing, progress)

    text = f"The cards are in {folder}, as a PDF, with each card's drive as a log."
    page.workspace.jobs.run(f"cards {folder}", "Writing cards", write, lambda _: page.notice.say(text))


class WordingDialog(FormDialog):
    """Asks for the unit of speed and the language of sheets or printed cards."""

    def __init__(self, page: Page, title: str, then: Callable[[SpeedUnit, Language], object]) -> None:
        super().__init__(page, title, "Choose a folder…", lambda: then(self.unit.value, self.language.value))
        self.unit = Choice("Unit of speed", SPEED_UNITS.items())
        self.language = Choice("Language", ((each.name, each) for each in LANGUAGES.values()))
        form = QFormLayout()
        form.addRow("Language", self.language)
        form.addRow("Speeds in", self.unit)
        self.set_form(form, 320)


def _send(page: Page, experts: Sequence[Expert], suffix: str, write: Callable[[Expert, Path], None]) -> None:
    store = page.workspace.panel
    experts = experts or store.experts()
    whom = namer(store)(experts[0]) if len(experts) == 1 else counted(len(experts), "expert")
    if not (folder := dialogs.ask_folder(page, f"Folder for the cards of {whom}")):
        return

    def write_all(progress: Progress) -> None:
        for index, expert in enumerate(experts):
            progress(index / len(experts))
            write(expert, file_for(expert, store, folder, suffix))

    text = f"The cards of {whom} are in {folder}. Give each their own file, and import it when it returns."
    page.workspace.jobs.run(f"cards {folder}", "Writing cards", write_all, lambda _: page.notice.say(text))
