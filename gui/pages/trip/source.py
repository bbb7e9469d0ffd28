"""Supplies a pane with its trip: first what the study holds, then the file's signals, or a growing log."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from roadjury.engine.pipeline import Measured, measure
from roadjury.engine.progress import Progress
from roadjury.engine.trips.trip import ReadOptions
from roadjury.engine.workload.model import workload_trace
from roadjury.gui.pages.trip.shown import ShownTrip
from roadjury.gui.state.workspace import Workspace
from roadjury.sessions.trips.mappings import recall
from roadjury.sessions.trips.store import TripRecord
from roadjury.sessions.workload.estimates import workload_key

if TYPE_CHECKING:
    from roadjury.engine.live import LogFollower, Update

_POLL_MS = 200


class TripSource(QObject):
    changed = Signal()
    opened = Signal()
    """After `changed`, when it is another trip."""
    grew = Signal()
    problem_changed = Signal(str)

    def __init__(self, workspace: Workspace, job: str, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace, self._job = workspace, job
        self._record: TripRecord | None = None
        self._model_key: str | None = None
        self._follower: LogFollower | None = None
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        self.trip: ShownTrip | None = None

    def open(self, trip_id: int | None) -> None:
        """Does nothing if that trip is on show already, as it now stands in the study."""
        workspace, before = self._workspace, self._record
        record = workspace.trips.record(trip_id)
        record = record and replace(record, summary=None, workload=None, label=None)
        models = workspace.study.workload
        model_key = workload_key(record, models.model_keys()) if record else None
        if (record, model_key) == (before, self._model_key) and bool(record) == bool(self.trip):
            return
        self._record, self._model_key = record, model_key
        workspace.jobs.cancel(self._job)
        self.problem_changed.emit("")
        if record is None:
            self._show(None)
            return
        measured = workspace.trips.measured(record)

        def work(progress: Progress) -> ShownTrip:
            trip = record.load(progress)
            model = models.model_for(record.driver)
            return ShownTrip(
                measured, measure(trip, record.settings)[0], workload_trace(model, trip) if model else None
            )

        self._show(ShownTrip(measured))
        if not before or before.id != record.id:
            self.opened.emit()
        workspace.jobs.run(self._job, "Reading the trip's signals", work, self._show, self._refuse)

    def follow(self, path: Path) -> None:
        """A log that is in the study keeps the columns and the driver that it has there."""
        study, known = self._workspace.study, self._workspace.trips.record_of(path)
        settings, models = study.measure_settings, study.workload

        def work(_: Progress) -> "LogFollower":
            from roadjury.engine.live import LogFollower

            if known:
                return LogFollower(
                    path, known.read_options, settings, lambda _: models.model_for(known.driver)
                )
            return LogFollower(path, recall(path) or ReadOptions(), settings, models.model_for)

        def begin(follower: "LogFollower") -> None:
            self._follower = follower
            self._timer.start()

        self.stop_following()
        self._workspace.followed_path, self._record = path, None
        self._show(None)
        self._workspace.jobs.run(self._job, "", work, begin, self._refuse)

    def stop_following(self) -> None:
        if self._workspace.followed_path:
            self._workspace.followed_path = self._follower = None
            self._timer.stop()
            self._workspace.jobs.cancel(self._job)

    def _poll(self) -> None:
        if (follower := self._follower) and self._job not in self._workspace.jobs.running:
            self._workspace.jobs.run(self._job, "", lambda _: follower.poll(), self._grow)

    def _grow(self, update: "Update | None") -> None:
        path, follower = self._workspace.followed_path, self._follower
        assert path and follower
        self.problem_changed.emit(follower.problem)
        if update:
            distance_km = update.motion.distance_m / 1000
            measured = Measured(
                path.stem, path, path.stem, update.duration_s, distance_km, update.notes, update.windows
            )
            self._show(ShownTrip(measured, update.motion, update.workload, update.provisional))
            self.grew.emit()

    def _show(self, trip: ShownTrip | None) -> None:
        self.trip = trip
        self.changed.emit()

    def _refuse(self, error: Exception) -> None:
        self.problem_changed.emit(str(error))
