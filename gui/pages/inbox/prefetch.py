"""Reads the logs of the next few episodes while the user looks at the present one."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from roadjury.engine.errors import InputError
from roadjury.engine.kinematics.motion import Motion
from roadjury.engine.pipeline import measure
from roadjury.engine.progress import Progress
from roadjury.gui.state.workspace import Workspace
from roadjury.sessions.trips.record import TripRecord

_JOB = "inbox prefetch"
_MOST_KEPT = 8
_DELAY_MS = 40
"""Reading competes with drawing, so the present episode is drawn first."""


class MotionPrefetch(QObject):
    """One log is read at a time, so that running through the list starts no pile of jobs."""

    arrived = Signal(int)
    """With the id of a trip whose log was read, or refused."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._wanted: Sequence[int] = ()
        self._found: dict[int, Motion | InputError] = {}
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._read_next)

    def get(self, trip_id: int) -> Motion | InputError | None:
        """The trip's motion, why it cannot be had, or None while it has not been read."""
        return self._found.get(trip_id)

    def want(self, trip_ids: Sequence[int]) -> None:
        """The most urgent first."""
        self._wanted = trip_ids
        self._timer.start()

    def clear(self) -> None:
        self._workspace.jobs.cancel(_JOB)
        self._found.clear()

    def _read_next(self) -> None:
        missing = [each for each in self._wanted if each not in self._found]
        if (
            missing
            and _JOB not in self._workspace.jobs.running
            and (record := self._workspace.trips.record(missing[0]))
        ):
            keep = partial(self._keep, record.id)
            self._workspace.jobs.run(_JOB, "", partial(_motion_of, record), keep, keep)

    def _keep(self, trip_id: int, found: Motion | InputError) -> None:
        self._found[trip_id] = found
        unwanted = [each for each in self._found if each not in self._wanted]
        for each in unwanted[: max(len(self._found) - _MOST_KEPT, 0)]:
            del self._found[each]
        self.arrived.emit(trip_id)
        self._read_next()


def _motion_of(record: TripRecord, progress: Progress) -> Motion:
    return measure(record.load(progress), record.settings)[0]
