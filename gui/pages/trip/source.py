"""Supplies a pane with its trip: first what the study holds, then the file's signals, or a growing log."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from roadjury.engine.kinematics.motion import Motion
from roadjury.engine.pipeline import Measured, measure
from roadjury.engine.progress import Progress
from roadjury.engine.trips.trip import ReadOptions
from roadjury.engine.workload.model import WorkloadTrace, workload_trace
from roadjury.gui.pages.trip.shown import ShownTrip
from roadjury.gui.state.workspace import Workspace
from roadjury.sessions.study import Study
from roadjury.sessions.trips.mappings import recall
from roadjury.sessions.trips.record import TripRecord

if TYPE_CHECKING:
    from roadjury.engine.live import LogFollower, Update

_POLL_MS = 200


class TripSource(QObject):
    changed = Signal()
    opened = Signal()
    """After `changed`, when it is another trip."""
    file_changed = Signal(object)
    """With the record whose log is now on show, or None."""
    grew = Signal()
    silence_changed = Signal()
    refusal_changed = Signal(object)
    """With the `InputError` that keeps the log from being read, or None."""

    def __init__(self, workspace: Workspace, job: str, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace, self._job = workspace, job
        self._opened: tuple[object, ...] = ()
        self._file: tuple[object, ...] = ()
        self._follower: LogFollower | None = None
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        self.trip: ShownTrip | None = None
        self.has_grown = False
        """Whether the followed log has gained rows since it was first read."""
        self.silent_s = 0
        """For how long the followed log has been silent; zero while it is not."""

    def open(self, trip_id: int | None) -> None:
        """Does nothing if that trip is on show already, as it now stands in the study."""
        workspace, study, before = self._workspace, self._workspace.study, self.trip
        record = workspace.trips.record(trip_id)
        record = record if record and workspace.trips.is_measured(record.id) else None
        opened, self._opened = self._opened, (record, study.roads.revision, study.workload.model_keys())
        if opened == self._opened and bool(record) == bool(before):
            return
        file, self._file = self._file, _signals_key(study, record) if record else ()
        if record and before and file == self._file:
            self._show(replace(before, measured=workspace.trips.measured(record)))
            return
        workspace.jobs.cancel(self._job)
        self.refusal_changed.emit(None)
        self.file_changed.emit(record)
        self._show(ShownTrip(workspace.trips.measured(record), trip_id=record.id) if record else None)
        if record:
            if not before or before.trip_id != record.id:
                self.opened.emit()
            work = partial(_read_signals, study, record)
            workspace.jobs.run(
                self._job, "Reading the trip's signals", work, self._add_signals, self.refusal_changed.emit
            )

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
        self._workspace.followed_path, self._opened, self._file = path, (), ()
        self.file_changed.emit(None)
        self._show(None)
        self._workspace.jobs.run(self._job, "", work, begin, self.refusal_changed.emit)

    def stop_following(self) -> None:
        if self._workspace.followed_path:
            self._workspace.followed_path = self._follower = None
            self.has_grown, self.silent_s = False, 0
            self._timer.stop()
            self._workspace.jobs.cancel(self._job)

    def _poll(self) -> None:
        if (follower := self._follower) and self._job not in self._workspace.jobs.running:
            self._workspace.jobs.run(self._job, "", lambda _: follower.poll(), self._grow)

    def _grow(self, update: "Update | None") -> None:
        path, follower = self._workspace.followed_path, self._follower
        assert path and follower
        self.refusal_changed.emit(follower.refusal)
        silent_s, self.silent_s = self.silent_s, int(follower.silent_s)
        if update:
            self.has_grown |= bool(self.trip and update.duration_s != self.trip.measured.duration_s)
            figures = update.duration_s, update.motion.distance_m / 1000, update.notes, update.windows
            measured = Measured(path.stem, path, path.stem, *figures, update.start_time)
            self._show(ShownTrip(measured, update.motion, update.workload, update.provisional))
            self.grew.emit()
        elif silent_s != self.silent_s:
            self.silence_changed.emit()

    def _add_signals(self, signals: tuple[Motion, WorkloadTrace | None]) -> None:
        assert self.trip
        self._show(replace(self.trip, motion=signals[0], workload=signals[1]))

    def _show(self, trip: ShownTrip | None) -> None:
        self.trip = trip
        self.changed.emit()


def _signals_key(study: Study, record: TripRecord) -> tuple[object, ...]:
    """Equal for records whose logs give the same motion and workload."""
    log = record.id, record.path, record.sha256, record.options, record.measured_with
    return *log, record.driver, study.workload.model_keys()


def _read_signals(
    study: Study, record: TripRecord, progress: Progress
) -> tuple[Motion, WorkloadTrace | None]:
    trip, model = record.load(progress), study.workload.model_for(record.driver)
    return measure(trip, record.settings)[0], workload_trace(model, trip) if model else None
