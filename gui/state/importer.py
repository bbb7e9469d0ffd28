"""Reads trips into the study in the background, and remembers the files that it had to refuse."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from roadjury.engine.errors import InputError
from roadjury.engine.progress import Progress
from roadjury.engine.text import counted
from roadjury.engine.trips.trip import ReadOptions
from roadjury.gui.widgets.notice import cause_of
from roadjury.sessions.trips.copies import files_not_loaded, keep_files_not_loaded
from roadjury.sessions.trips.importing import FileResult, import_into
from roadjury.sessions.trips.log_files import ImportRequest

if TYPE_CHECKING:
    from roadjury.gui.state.workspace import Workspace

CANCELLED = "Reading was stopped before this file was added."


class Importer(QObject):
    refused = Signal(list)
    """A reading has ended; with the files that it refused or did not reach, if any."""

    def __init__(self, workspace: "Workspace") -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._job_numbers = count()
        self.refusals = files_not_loaded(workspace.study)

    @property
    def is_busy(self) -> bool:
        return any(key.startswith("import ") for key in self._workspace.jobs.running)

    def add(self, paths: Sequence[Path]) -> None:
        """Files and folders. A single trip opens; several appear on the Fleet page as they finish."""
        settings = self._workspace.study.measure_settings

        def requests() -> list[ImportRequest]:
            from roadjury.engine.trips.loading import find_trip_sources

            if not (sources := find_trip_sources(paths)):
                raise InputError(f"{paths[0]}: the folder holds no trip logs.")
            return [ImportRequest(source.absolute(), settings) for source in sources]

        self._workspace.go_to("fleet")
        self._read(requests, open_single=True)

    def add_quietly(self, path: Path) -> None:
        """The user stays where they are."""
        request = ImportRequest(path, self._workspace.study.measure_settings)
        self._read(lambda: [request])

    def reread(self, paths: Sequence[Path] | None = None) -> None:
        """The study's trips, or those of `paths`, with their own mappings and the present settings."""
        settings = self._workspace.study.measure_settings
        records = {record.file: record for record in self._workspace.trips.records()}
        chosen = [records[path] for path in dict.fromkeys(records if paths is None else paths)]
        self._read(lambda: [ImportRequest(r.file, settings, r.read_options, renew_only=True) for r in chosen])

    def choose_columns(self, parent: QWidget, path: Path, options: ReadOptions | None = None) -> None:
        from roadjury.gui.pages.importing.dialog import ImportDialog

        dialog = ImportDialog(path, options or ReadOptions(), self._workspace.jobs, parent)

        def accepted() -> None:
            request = ImportRequest(path, self._workspace.study.measure_settings, dialog.options())
            self._read(lambda: [request], open_single=True)

        dialog.accepted.connect(accepted)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def forget(self, paths: Sequence[Path]) -> None:
        """Takes them off the list of files that were not loaded."""
        for path in paths:
            del self.refusals[path]
        keep_files_not_loaded(self._workspace.study, self.refusals)
        self.refused.emit([])

    def leave_unread(self, paths: Collection[Path]) -> list[Path]:
        """Lists as not loaded, and returns, those that the study lacks."""
        unread = (
            sorted(set(paths) - {record.file for record in self._workspace.trips.records()}) if paths else []
        )
        self.refusals |= dict.fromkeys(unread, CANCELLED)
        keep_files_not_loaded(self._workspace.study, self.refusals)
        return unread

    def _read(self, requests: Callable[[], list[ImportRequest]], *, open_single: bool = False) -> None:
        workspace = self._workspace
        wanted: list[ImportRequest] = []
        seen: dict[Path, list[int] | InputError] = {}

        def work(progress: Progress) -> Iterator[FileResult]:
            wanted.extend(requests())
            return import_into(workspace.study, wanted, progress)

        def arrived(results: list[FileResult]) -> None:
            seen.update(results)
            for path, result in results:
                self.refusals.pop(path, None)
                if isinstance(result, InputError):
                    self.refusals[path] = cause_of(result, path)
            workspace.trips_changed.emit()

        def finished() -> None:
            ids = [trip_id for result in seen.values() if isinstance(result, list) for trip_id in result]
            refused = sum(path in self.refusals for path in seen)
            pointer = f" The Fleet page says why {counted(refused, 'file')} could not be loaded." * bool(
                refused
            )
            workspace.message.emit(f"Read {counted(len(ids), 'trip')}.{pointer}")
            if open_single and len(seen) == 1 and len(ids) == 1:
                if workspace.followed_path in seen:
                    workspace.follow(workspace.followed_path)
                else:
                    workspace.show_trip(ids[0])

        def ended() -> None:
            if wanted:
                unread = self.leave_unread({request.path for request in wanted} - seen.keys())
                self.refused.emit([path for path in seen if path in self.refusals] + unread)

        key = f"import {next(self._job_numbers)}"
        workspace.jobs.stream(key, "Reading trips", work, arrived, on_done=finished, on_end=ended)
