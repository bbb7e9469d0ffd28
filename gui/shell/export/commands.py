"""The File menu's exports."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress
from roadjury.gui.shell.export.dialog import ExportDialog, ReportDialog, TablesDialog
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import dialogs
from roadjury.sessions.export.outputs import check_outputs
from roadjury.sessions.export.study_tables import Disclosure, table_paths, write_tables
from roadjury.sessions.fleet.selection import Selection
from roadjury.sessions.report.blocks import display_name
from roadjury.sessions.study import Study


def export_tables(parent: QWidget, workspace: Workspace) -> None:
    if not len(workspace.trips):
        raise InputError(Message("report.nothing_to_export"))
    dialog = TablesDialog(parent, workspace)

    def accepted() -> None:
        disclosure, selection, from_logs = (
            dialog.disclosure,
            dialog.filters.selection,
            dialog.from_logs.isChecked(),
        )
        if path := _ask_path(dialog, workspace):
            write = partial(
                write_tables, workspace.study, path, disclosure, selection=selection, from_logs=from_logs
            )
            _write(parent, workspace, path, table_paths(path, disclosure, from_logs=from_logs), write)

    _open(dialog, accepted)


def export_report(parent: QWidget, workspace: Workspace) -> None:
    """The fleet's report, or one driver's if the filter names one."""
    dialog = ReportDialog(parent, workspace)

    def accepted() -> None:
        if path := _ask_path(dialog, workspace):
            write = partial(_write_report, workspace.study, path, dialog.disclosure, dialog.filters.selection)
            _write(parent, workspace, path, [path], write)

    _open(dialog, accepted)


def _write_report(
    study: Study, path: Path, disclosure: Disclosure, selection: Selection, progress: Progress
) -> None:
    from roadjury.sessions.report.writing import write_report

    write_report(study, path, disclosure, progress, selection=selection)


def _open(dialog: ExportDialog, accepted: Callable[[], None]) -> None:
    def finished(is_accepted: int) -> None:
        try:
            if is_accepted:
                accepted()
        finally:
            dialog.deleteLater()

    dialog.finished.connect(finished)
    dialog.open()


def _ask_path(dialog: ExportDialog, workspace: Workspace) -> Path | None:
    name, suffix = display_name(dialog.filters.selection.driver or workspace.study.name), dialog.kind.value
    return dialogs.ask_save_path(
        dialog.parentWidget() or dialog, dialog.windowTitle(), name, {suffix: dialog.kinds[suffix]}
    )


def _write(
    parent: QWidget, workspace: Workspace, path: Path, files: list[Path], write: Callable[[Progress], None]
) -> None:
    """The file dialog has asked about replacing `path`. It could not know of the other files."""
    existing = "\n".join(each.name for each in files if each != path and each.exists())
    if existing and not dialogs.confirm(
        parent, "Replace files?", f"These exist already:\n{existing}", "Replace"
    ):
        return
    trips = workspace.trips

    def work(progress: Progress) -> None:
        check_outputs(files, (record.file for record in trips.records()))
        write(progress)

    saved = f"Saved {files[0].name if len(files) == 1 else f'{len(files)} files'} in {path.parent}"
    workspace.jobs.run(
        f"export {path}", f"Writing {path.name}", work, lambda _: workspace.message.emit(saved)
    )
