"""The study: the one model that the window, the command line and scripts use."""

from collections.abc import Sequence
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.style.verdicts import Jury
from roadjury.sessions.casework.store import CaseworkStore
from roadjury.sessions.fleet.selection import EVERYTHING, Selection
from roadjury.sessions.fleet.store import FleetStore
from roadjury.sessions.panel.store import PanelStore
from roadjury.sessions.roads.store import RoadStore
from roadjury.sessions.storage.database import Database
from roadjury.sessions.storage.file_format import FileFormat, Topic
from roadjury.sessions.storage.migrations import STUDY_MIGRATIONS
from roadjury.sessions.study_file import AnyPath, StudyFile
from roadjury.sessions.trips.store import TripStore
from roadjury.sessions.video.store import VideoStore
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
        self.videos = VideoStore(self, self.trips)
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

    def export(
        self,
        folder: AnyPath,
        format: str = "csv",
        *,
        selection: Selection = EVERYTHING,
        tables: Sequence[str] = (),
        from_logs: bool = False,
        coordinates: bool = False,
        progress: Progress = ignore_progress,
    ) -> list[InputError]:
        """Writes the study's tables into a folder, as `roadjury export` does.

        Args:
            folder: Where the files go. No log or study in it is ever replaced.
            format: "csv", "xlsx" or "parquet".
            selection: The period, driver, tag and vehicle.
            tables: The names of the tables to write. The default is all that need no log.
            from_logs: Whether to add the cleaned signals and workload per second, which reads every log.
            coordinates: Whether to say where each window and episode was.
            progress: Called with the share of the work that is done.

        Returns:
            The refusals of the logs that were needed and could not be read.
        """
        from roadjury.sessions.export import study_tables

        names = list(
            dict.fromkeys([*(tables or study_tables.TABLE_NAMES), *study_tables.LOG_TABLE_NAMES * from_logs])
        )
        disclosure = study_tables.Disclosure(coordinates=coordinates)
        return study_tables.export_study(
            self, Path(folder), f".{format}", names, selection, disclosure, progress
        )
