"""An expert's name, background and consent."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from roadjury.gui.pages.panel.forms import FormDialog, text_box
from roadjury.gui.widgets.basics import label, named
from roadjury.sessions.panel.roster import MAX_NAME_LENGTH, Expert
from roadjury.sessions.panel.store import PanelStore


class ExpertDialog(FormDialog):
    def __init__(self, store: PanelStore, expert: Expert, parent: QWidget) -> None:
        super().__init__(parent, expert.pseudonym, "Save", self._save)
        self._store, self._expert = store, expert
        self.name = named(QLineEdit(expert.name, maxLength=MAX_NAME_LENGTH), "Name")
        self.background = text_box(
            "Background", expert.background, "Such as: driving instructor, 12 years", 70
        )
        self.consent = text_box("Consent", expert.consent, "Such as: written, on 3 March", 52)
        form = QFormLayout()
        for title, field in (("Name", self.name), ("Background", self.background), ("Consent", self.consent)):
            form.addRow(title, field)
        form.addRow(
            label("Background and consent go into the panel report, and never into packs.", "caption")
        )
        self.set_form(form, 500)

    def _save(self) -> None:
        background, consent = self.background.toPlainText(), self.consent.toPlainText()
        with self._store.study.transaction():
            self._store.rename(self._expert, self.name.text())
            self._store.describe(self._expert, background=background, consent=consent)
