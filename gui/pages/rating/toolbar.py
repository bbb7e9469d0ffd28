"""The expert's own choices, which this PC remembers, and the ways to help and out."""

from collections.abc import Callable

from PySide6.QtCore import QLocale, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from roadjury.engine.cards.units import KMH, SPEED_UNITS
from roadjury.engine.languages import ENGLISH, LANGUAGES, Language
from roadjury.gui.widgets import preferences
from roadjury.gui.widgets.basics import Choice, button, row
from roadjury.gui.widgets.manual import show_single_page


def preferred_language() -> Language:
    """The one chosen last, or else the first of the system's languages that the cards come in."""
    codes = [preferences.get("card_language", ""), *(tag[:2] for tag in QLocale.system().uiLanguages())]
    return next((LANGUAGES[code] for code in codes if code in LANGUAGES), ENGLISH)


def manual_page(language: Language) -> str:
    """The name of the expert's page in docs/."""
    return "expert" if language == ENGLISH else f"expert.{language.code}"


class Toolbar(QWidget):
    changed = Signal()

    def __init__(self, introduce: Callable[[], object], leave: Callable[[], object]) -> None:
        super().__init__()
        self.language = Choice("", ((each.name, each) for each in LANGUAGES.values()), lambda _: self._keep())
        self.language.choose(preferred_language())
        self.unit = Choice("", SPEED_UNITS.items(), lambda _: self._keep())
        self.unit.choose(SPEED_UNITS.get(preferences.get("card_unit", ""), KMH))
        self.animate = QCheckBox()
        self.animate.setChecked(preferences.get("card_animation", True))
        self.animate.clicked.connect(self._keep)
        self.introduction_button = button("", introduce, "quiet")
        self.help_button = button("", self._show_help, "quiet")
        self.leave_button = button("", leave)
        buttons = self.introduction_button, self.help_button, self.leave_button
        self.setLayout(row(self.animate, self.unit, self.language, *buttons))
        self._translate()

    def _keep(self) -> None:
        preferences.put("card_language", self.language.value.code)
        preferences.put("card_unit", self.unit.value.name)
        preferences.put("card_animation", self.animate.isChecked())
        self._translate()
        self.changed.emit()

    def _translate(self) -> None:
        tr = self.language.value.tr
        self.language.setAccessibleName(tr("Language"))
        self.unit.setAccessibleName(tr("Unit of speed"))
        self.animate.setText(tr("Animate"))
        self.introduction_button.setText(tr("Introduction"))
        self.help_button.setText(tr("Help"))

    def _show_help(self) -> None:
        language = self.language.value
        show_single_page(self, manual_page(language), language.tr("Print…"), language.tr("Close"))
