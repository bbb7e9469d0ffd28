"""The study's driving, gathered once in a job for all the panel's pages."""

from PySide6.QtCore import QObject, Signal

from roadjury.gui.state.workspace import Workspace
from roadjury.sessions.panel.driving import Driving, gather_driving

_JOB = "panel driving"


class StudyDriving(QObject):
    changed = Signal()
    """`get` has another answer."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._driving: Driving | None = None
        self._gathered_under: object = None
        for signal in (workspace.trips_changed, workspace.roads_changed):
            signal.connect(self._forget)

    @classmethod
    def of(cls, workspace: Workspace) -> "StudyDriving":
        return workspace.findChild(cls) or cls(workspace)

    def get(self) -> Driving | None:
        """The driving, or None while it is being gathered or there is none."""
        study = self._workspace.study
        if self._gathered_under != (scales := (study.profile.fingerprint, study.speed_limit_kmh)):
            self._driving, self._gathered_under = None, scales
            jury = study.jury
            self._workspace.jobs.run(
                _JOB, "", lambda progress: gather_driving(study, jury, None, progress), self._keep
            )
        return self._driving

    def _keep(self, driving: Driving) -> None:
        if len(driving):
            self._driving = driving
            self.changed.emit()

    def _forget(self) -> None:
        self._workspace.jobs.cancel(_JOB)
        self._driving = self._gathered_under = None
        self.changed.emit()
