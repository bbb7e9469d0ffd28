"""The File menu's exports."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QWidget

from roadjury.engine.errors import InputError
from roadjury.engine.progress import Progress
from roadjury.gui.shell.export.dialog import ExportDialog
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import dialogs
from roadjury.sessions.export.outputs import check_outputs
from roadjury.sessions.export.study_tables import Disclosure, table_paths, write_tables
from roadjury.sessions.report.files import REPORT_KINDS
from roadjury.sessions.report.writing import write_report
from roadjury.sessions.study import Study

_TABLE_KINDS = {".xlsx": "Excel workbook", ".csv": "CSV files", ".parquet": "Parquet files"}
_Writer = Callable[[Study, Path, Disclosure, Progress], None]


def export_tables(parent: QWidget, workspace: Workspace) -> None:
    if not len(workspace.trips):
        raise InputError("There are no trips to export yet. Add some with File > Add trips.")
    about = "Four tables: trips, drivers, episodes and windows. CSV and Parquet give a file for each."
    dialog = ExportDialog(parent, "Export tables", about, _TABLE_KINDS)
    dialog.real_names.hide()  # These tables name no expert.
    _ask_then_write(dialog, workspace, _TABLE_KINDS, write_tables, table_paths)


def export_report(parent: QWidget, workspace: Workspace) -> None:
    about = "Findings first, then drivers, episodes, the panel, workload and data quality. Drivers are named."
    dialog = ExportDialog(parent, "Write a report", about, REPORT_KINDS)
    _ask_then_write(dialog, workspace, REPORT_KINDS, write_report, lambda path: [path])


def _ask_then_write(
    dialog: ExportDialog,
    workspace: Workspace,
    kinds: Mapping[str, str],
    write: _Writer,
    files_of: Callable[[Path], list[Path]],
) -> None:
    def accepted() -> None:
        parent, title, suffix = dialog.parentWidget() or dialog, dialog.windowTitle(), dialog.kind.value
        disclosure, study = dialog.disclosure, workspace.study
        path = dialogs.ask_save_path(parent, title, study.name, {suffix: kinds[suffix]})
        if path:
            check_outputs(files_of(path), (record.file for record in workspace.trips.records()))
        if path and _may_replace(parent, [each for each in files_of(path) if each != path]):
            saved = f"Saved {', '.join(each.name for each in files_of(path))} in {path.parent}"
            workspace.jobs.run(
                f"export {path}",
                f"Writing {path.name}",
                lambda progress: write(study, path, disclosure, progress),
                lambda _: workspace.message.emit(saved),
            )
        dialog.deleteLater()

    dialog.accepted.connect(accepted)
    dialog.rejected.connect(dialog.deleteLater)
    dialog.open()


def _may_replace(parent: QWidget, paths: list[Path]) -> bool:
    """For files that the file dialog could not know of."""
    names = "\n".join(path.name for path in paths if path.exists())
    return not names or dialogs.confirm(parent, "Replace files?", f"These exist already:\n{names}", "Replace")
