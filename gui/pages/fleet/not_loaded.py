"""The files that were not loaded: why, and what can be done about them."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from roadjury.gui.pages.fleet.columns import refusal_columns
from roadjury.gui.pages.importing.dialog import choose_columns
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import button, column, label, row
from roadjury.gui.widgets.notice import cause_of
from roadjury.gui.widgets.table import RecordTable

_ADVICE = "If a column or a unit was not recognised, select the file and name it yourself."


class NotLoaded(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, importer = workspace, workspace.importer
        self.table = RecordTable("Files not loaded", refusal_columns(), key=lambda row: row[0])
        self.advice = label(role="muted", wrap=True)
        self.retry = button("", lambda: importer.add(self._chosen()))
        self.forget = button("", lambda: importer.forget(self._chosen()))
        self._fix = button("Choose columns and units…", self._choose_columns)
        self.setLayout(column(self.table, row((self.advice, 1), self.forget, self.retry, self._fix)))
        self.table.opened.connect(self._choose_columns)
        self.table.selection_changed.connect(self._follow_selection)

    def refresh(self) -> None:
        self.table.set_records(
            [(path, cause_of(cause)) for path, cause in self._workspace.trips.not_loaded().items()]
        )
        self._follow_selection()

    def _chosen(self) -> list[Path]:
        return [path for path, _ in self.table.selected() or self.table.rows]

    def _choose_columns(self) -> None:
        choose_columns(self, self._workspace, self._chosen()[0])

    def _follow_selection(self) -> None:
        selected = self.table.selected()
        self._fix.setEnabled(bool(selected))
        self.retry.setText("Try again" if selected else "Try all again")
        self.forget.setText("Take off the list" if selected else "Clear the list")
        self.advice.setText(selected[0][1] if selected else _ADVICE)
