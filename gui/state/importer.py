"""Reads trips into the study in the background."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from roadjury.engine.progress import Progress
from roadjury.engine.text import counted
from roadjury.engine.trips.trip import ReadOptions
from roadjury.gui.state.jobs import Jobs
from roadjury.sessions.study import Study
from roadjury.sessions.trips.importing import FileResult
from roadjury.sessions.trips.log_files import ImportRequest


class Importer(QObject):
    started = Signal()
    """The user has added files, and should see them arrive."""
    single_trip_read = Signal(object, int)
    """The user added one file with one trip; with its path and the trip's id."""
    refused = Signal(list)
    """A reading has ended; with the files that it refused or did not reach, if any."""
    message = Signal(str)

    def __init__(self, study: Study, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._study, self._jobs = study, jobs
        self._job_numbers = count()

    @property
    def is_busy(self) -> bool:
        return any(key.startswith("import ") for key in self._jobs.running)

    def add(self, paths: Sequence[Path]) -> None:
        """Reads files and folders. A single trip opens; several appear on the Fleet page as they finish."""
        self.started.emit()
        self._read(lambda: self._study.trips.requests_for(paths), open_single=True)

    def add_with_options(self, path: Path, options: ReadOptions) -> None:
        self._read(lambda: self._study.trips.requests_for([path], options), open_single=True)

    def add_quietly(self, path: Path) -> None:
        """Reads a file while the user stays where they are."""
        self._read(lambda: self._study.trips.requests_for([path]))

    def reread(self, paths: Sequence[Path] | None = None) -> None:
        """Reads the study's logs, or those in `paths`, with their own mappings and the present settings."""
        self._read(lambda: self._study.trips.requests_to_reread(paths))

    def reread_trips(self, trip_ids: Sequence[int]) -> None:
        trips = self._study.trips
        self._read(lambda: trips.requests_to_reread(record.file for record in trips.records(trip_ids)))

    def forget(self, paths: Sequence[Path]) -> None:
        """Takes the files off the list of those that were not loaded."""
        self._study.trips.forget_not_loaded(paths)
        self.refused.emit([])

    def _read(
        self,
        requests: Callable[[], list[ImportRequest]],
        *,
        open_single: bool = False,
    ) -> None:
        trips = self._study.trips
        wanted: list[ImportRequest] = []
        seen: list[FileResult] = []

        def work(progress: Progress) -> Iterator[FileResult]:
            wanted.extend(requests())
            return trips.read(wanted, progress)

        def refused() -> list[Path]:
            return [result.path for result in seen if result.is_refused]

        def finished() -> None:
            ids = [trip_id for result in seen for trip_id in result.trip_ids]
            held = sum(len(result.trip_ids) for result in seen if result.was_held)
            text = f"Read {counted(len(ids) - held, 'trip')}."
            text += f" The study held {counted(held, 'trip')} already." if held else ""
            pointer = f" The Fleet page says why {counted(len(refused()), 'file')} could not be loaded."
            self.message.emit(text + pointer if refused() else text)
            if open_single and len(seen) == 1 and len(ids) == 1:
                self.single_trip_read.emit(seen[0].path, ids[0])

        def ended() -> None:
            if wanted:
                unread = trips.note_not_reached(
                    {request.path for request in wanted} - {result.path for result in seen}
                )
                self.refused.emit(refused() + unread)

        key = f"import {next(self._job_numbers)}"
        self._jobs.stream(key, "Reading trips", work, seen.extend, on_done=finished, on_end=ended)
