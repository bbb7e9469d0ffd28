"""The study: the one model that the window, the command line and scripts use."""

from roadjury.engine.style.verdicts import Jury
from roadjury.sessions.casework.store import CaseworkStore
from roadjury.sessions.fleet.store import FleetStore
from roadjury.sessions.panel.store import PanelStore
from roadjury.sessions.roads.store import RoadStore
from roadjury.sessions.storage.database import Database
from roadjury.sessions.storage.file_format import FileFormat, Topic
from roadjury.sessions.storage.migrations import STUDY_MIGRATIONS
from roadjury.sessions.study_file import StudyFile
from roadjury.sessions.trips.store import TripStore
from roadjury.sessions.workload.store import WorkloadStore

JURY_TOPICS = (Topic.SETTINGS, Topic.PROFILE, Topic.PANEL)
"""The changes that can give a study another jury."""


class Study(StudyFile):
    """A panel, the trips that its rules judge, and the drivers' workload models, in one file."""

    FORMAT = FileFormat("study", int.from_bytes(b"RJst"), 2, tuple(Topic), STUDY_MIGRATIONS)

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self.panel = PanelStore(self)
        self.trips = TripStore(self)
        self.roads = RoadStore(self)
        self.workload = WorkloadStore(self)
        self.casework = CaseworkStore(self)
        self.fleet = FleetStore(self)
        self._jury: tuple[list[int], Jury] | None = None

    @property
    def jury(self) -> Jury:
        """The profile, rule base and speed limit that judge the trips."""
        edits = [self.database.edit_counts[topic] for topic in JURY_TOPICS]
        if self._jury is None or self._jury[0] != edits:
            self._jury = edits, Jury(self.profile, self.panel.rule_base(), self.speed_limit_kmh)
        return self._jury[1]
