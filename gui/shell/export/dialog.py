"""Asks which trips an export covers, its format, and what it may disclose."""

from collections.abc import Mapping

from PySide6.QtWidgets import QCheckBox, QDialog, QLayout, QWidget

from roadjury.gui.pages.fleet.filter_bar import FilterBar
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import STRETCH, Choice, button, column, label, row
from roadjury.sessions.export.study_tables import Disclosure
from roadjury.sessions.report.files import REPORT_KINDS

_TABLE_KINDS = {".xlsx": "Excel workbook", ".csv": "CSV files", ".parquet": "Parquet files"}
_TEXT_PX = 540
_JOB = "export choices"


class ExportDialog(QDialog):
    """It starts from the filter of the Fleet page and the inbox, and never changes that."""

    def __init__(
        self, parent: QWidget, workspace: Workspace, title: str, kinds: Mapping[str, str], option: QCheckBox
    ) -> None:
        """`kinds` maps suffixes to descriptions."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.kinds, self.about, self.filters = kinds, label(wrap=True), FilterBar()
        self.kind = Choice("Format", [(name, suffix) for suffix, name in kinds.items()])
        self.coordinates = QCheckBox("Include streets and &coordinates, which can show where a driver lives")
        self.save = button("Save as…", self.accept, "primary")
        buttons = row(STRETCH, self.save, button("Cancel", self.reject))
        form = row(self.filters, STRETCH), row(label("Format"), (self.kind, 1))
        layout = column(self.about, 4, *form, 4, option, self.coordinates, 8, buttons)
        layout.setContentsMargins(18, 16, 18, 14)
        self.setLayout(layout)
        self.about.setMinimumWidth(_TEXT_PX)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.save.setDefault(True)
        self.filters.show_selection(workspace.selection)
        study, jobs = workspace.study, workspace.jobs
        jobs.run(_JOB, "", lambda _: study.fleet.kept(), self.filters.offer)
        self.finished.connect(lambda: jobs.cancel(_JOB))


class TablesDialog(ExportDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        from_logs = QCheckBox("Include the cleaned &signals and workload per second, which reads every log")
        super().__init__(parent, workspace, "Export tables", _TABLE_KINDS, from_logs)
        self.from_logs = from_logs
        self.about.setText(
            "Trips, drivers, episodes, windows, weeks, reviews, labels and workload ratings. "
            "Excel gets a sheet for each table; CSV and Parquet get a file for each."
        )

    @property
    def disclosure(self) -> Disclosure:
        return Disclosure(coordinates=self.coordinates.isChecked())


class ReportDialog(ExportDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        real_names = QCheckBox("Include the experts' &real names")
        super().__init__(parent, workspace, "Write a report", REPORT_KINDS, real_names)
        self.real_names = real_names
        self.filters.changed.connect(self._describe)
        self._describe()

    @property
    def disclosure(self) -> Disclosure:
        return Disclosure(self.real_names.isChecked(), self.coordinates.isChecked())

    def _describe(self) -> None:
        is_for_fleet = self.filters.selection.driver is None
        self.real_names.setVisible(is_for_fleet)
        self.about.setText(
            "The fleet's report opens with who needs attention and why, and names the drivers. "
            "Choose a driver for a report to hand over."
            if is_for_fleet
            else "This driver's own report has two pages: what went well, the trend, and a few moments to "
            "discuss. It names nobody else."
        )
