"""Asks for an export's format, and for what it may disclose."""

from collections.abc import Mapping

from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from roadjury.gui.widgets.basics import STRETCH, Choice, button, column, label, row
from roadjury.sessions.export.study_tables import Disclosure


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, about: str, kinds: Mapping[str, str]) -> None:
        """`kinds` maps suffixes to descriptions."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.kind = Choice("Format", [(name, suffix) for suffix, name in kinds.items()])
        self.real_names = QCheckBox("Include the experts' &real names")
        self.coordinates = QCheckBox("Include &coordinates, which can show where a driver lives")
        self.save = button("Save as…", self.accept, "primary")
        buttons = row(STRETCH, self.save, button("Cancel", self.reject))
        form = row(label("Format"), (self.kind, 1))
        layout = column(label(about, wrap=True), 4, form, 4, self.real_names, self.coordinates, 8, buttons)
        layout.setContentsMargins(18, 16, 18, 14)
        self.setLayout(layout)
        self.setMinimumWidth(460)
        self.save.setDefault(True)

    @property
    def disclosure(self) -> Disclosure:
        return Disclosure(self.real_names.isChecked(), self.coordinates.isChecked())
