"""Previews a log, shows the roles and units that were found, and lets the user change them."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QTableWidget, QTableWidgetItem, QWidget

from roadjury.engine.progress import Progress
from roadjury.engine.trips.trip import ColumnChoice, ReadOptions, Role
from roadjury.gui.pages.importing.roles import TITLES, RoleForm
from roadjury.gui.state.jobs import Jobs
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.basics import STRETCH, button, card, column, label, row, scrolled
from roadjury.gui.widgets.notice import Notice, cause_of
from roadjury.sessions.trips.mappings import recall, remember

if TYPE_CHECKING:
    from roadjury.engine.trips.preview import Preview

_JOB = "preview of a log"


class ImportDialog(QDialog):
    """Only what the user changes goes into `options()`; the rest is found anew in each file."""

    def __init__(self, path: Path, options: ReadOptions, jobs: Jobs, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Columns and units")
        self._path, self._options, self._jobs = path, options, jobs
        self.notice = Notice()
        self.notice.dismiss.hide()
        self.form = RoleForm()
        self.form.chosen.connect(self._choose)
        self._form_area = scrolled(column(self.form, STRETCH))
        self._form_area.setFixedWidth(470)
        self.rows = _rows_table()
        self.summary, self._notes = label("", "heading"), label("", "muted", wrap=True)
        self.dbc_button = button("Choose DBC files…", self._choose_dbc)
        self.dbc_button.hide()
        self.all_tracks = QCheckBox("Import every vehicle, not only the scene's subject")
        self.all_tracks.hide()
        self.all_tracks.clicked.connect(lambda on: self._read(replace(self._options, all_tracks=on)))
        self.remembering = QCheckBox("Use these choices for other files with the same columns")
        self.remembering.setChecked(True)
        self.reset_button = button("Undo my choices", lambda: self._read(ReadOptions()), "quiet")
        self.import_button = button("Import", self.accept, "primary")
        cancel = button("Cancel", self.reject)
        for other in (self.dbc_button, self.reset_button, cancel):
            other.setAutoDefault(False)
        self.import_button.setDefault(True)

        outcome = card(self.summary, self._notes, self.all_tracks, row(self.dbc_button, STRETCH))
        title = label(path.name, "title")
        title.setMinimumWidth(1)
        layout = column(
            title,
            self.notice,
            (
                row(
                    card(self._form_area, title="Columns"),
                    (column((card(self.rows, title="First rows"), 1), outcome), 1),
                ),
                1,
            ),
            row(self.remembering, STRETCH, self.reset_button, cancel, self.import_button),
            spacing=10,
        )
        layout.setContentsMargins(16, 14, 16, 14)
        self.setLayout(layout)
        self.resize(1140, 620)
        self._read(options, may_recall=options == ReadOptions())

    def options(self) -> ReadOptions:
        return self._options

    def accept(self) -> None:
        if self.remembering.isChecked():
            path, options = self._path, self._options
            self._jobs.run(f"remember {path}", "", lambda _: remember(path, options), lambda _: None)
        super().accept()

    def done(self, result: int) -> None:
        self._jobs.cancel(_JOB)
        super().done(result)

    def _choose(self, role: Role, choice: ColumnChoice) -> None:
        """A column has one role, so an earlier choice of it gives way."""
        kept = {
            other: own
            for other, own in self._options.columns.items()
            if not own.name or own.name != choice.name
        }
        self._read(replace(self._options, columns={**kept, Role(role): choice}))

    def _choose_dbc(self) -> None:
        if files := dialogs.ask_files(
            self, "Choose DBC files", "CAN databases (*.dbc *.arxml);;All files (*)"
        ):
            self._read(replace(self._options, dbc=tuple(files), columns={}))

    def _read(self, options: ReadOptions, *, may_recall: bool = False) -> None:
        path, self._options = self._path, options
        self.import_button.setEnabled(False)
        self.summary.setText("Reading…")

        def work(progress: Progress) -> "tuple[ReadOptions, Preview]":
            from roadjury.engine.trips.preview import preview_log

            used = (may_recall and recall(path)) or options
            return used, preview_log(path, used, progress)

        self._jobs.run(_JOB, "", work, lambda result: self._show(*result))

    def _show(self, options: ReadOptions, preview: "Preview") -> None:
        self._options = options
        self.form.show_columns(preview.labels, {**options.columns, **preview.columns}, preview.undecided)
        self._show_rows(preview)
        self.summary.setText(preview.summary or "Not ready to import")
        dbc = [f"DBC: {', '.join(file.name for file in options.dbc)}"] if options.dbc else []
        self._notes.setText("\n".join([*dbc, *map(str, preview.notes[:5])]))
        self._notes.setVisible(bool(dbc or preview.notes))
        self.dbc_button.setVisible(preview.takes_dbc)
        self.all_tracks.setVisible(Role.TRACK in preview.columns or Role.VEHICLE in preview.columns)
        self.all_tracks.setChecked(options.all_tracks)
        self.reset_button.setEnabled(options != ReadOptions())
        self.import_button.setEnabled(not preview.problem)
        if preview.undecided:
            name = preview.columns[preview.undecided].name
            self.notice.say(
                f'Which unit is "{name}" in? The log does not say, so choose it below.', "warning"
            )
            self.form.units[preview.undecided].setFocus()
        elif preview.needs_dbc and not options.dbc:
            self.notice.say(
                "This log holds raw CAN frames. Choose the DBC file that describes them.", "warning"
            )
            self.dbc_button.setFocus()
        elif preview.problem:
            advice = " Choose the right column below." if preview.problem.script_advice else ""
            self.notice.error(cause_of(preview.problem) + advice)
        else:
            self.notice.clear()

    def _show_rows(self, preview: "Preview") -> None:
        roles = {choice.name: f"→ {TITLES[role]}" for role, choice in preview.columns.items()}
        self.rows.clear()
        self.rows.setColumnCount(len(preview.cells))
        self.rows.setRowCount(max(map(len, preview.cells.values()), default=0))
        self.rows.setHorizontalHeaderLabels([f"{name}\n{roles.get(name, '')}" for name in preview.cells])
        for at, cells in enumerate(preview.cells.values()):
            for line, cell in enumerate(cells):
                self.rows.setItem(line, at, QTableWidgetItem(cell[:80]))
        self.rows.resizeColumnsToContents()


def _rows_table() -> QTableWidget:
    table = QTableWidget()
    table.setAccessibleName("The log's first rows")
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(24)
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    table.horizontalHeader().setMaximumSectionSize(230)
    return table


def choose_columns(
    parent: QWidget, workspace: Workspace, path: Path, options: ReadOptions | None = None
) -> None:
    """Asks what the log's columns hold, and then reads it into the study."""
    dialog = ImportDialog(path, options or ReadOptions(), workspace.jobs, parent)
    dialog.accepted.connect(lambda: workspace.importer.add_with_options(path, dialog.options()))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
