"""One stored trip, and its log file."""

import json
import os
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.pipeline import MeasureSettings
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.trips.trip import ReadOptions, Trip
from roadjury.sessions.trips.log_files import log_problem

LABELS = ("normal", "aggressive")


class StartSource(StrEnum):
    """Where a trip's start time comes from. Studies store these values."""

    LOG = "log"
    OTHER_LOGS = "other logs"
    """Its own day and month are ambiguous, and logs with the same columns show their order."""
    ANSWER = "answer"
    """Its own day and month are ambiguous, and the user gave their order."""
    ENTERED = "entered"


@dataclass(frozen=True)
class TripRecord:
    """A row of the trip table; see schema/trips.sql."""

    id: int
    name: str
    path: str
    origin: str
    position: int
    sha256: str
    stamp: str
    options: str
    driver: str
    label: str | None
    duration_s: float
    distance_km: float
    measured_with: str
    is_superseded: bool
    vehicle: str | None
    start_time: str | None
    start_source: str | None
    logged_starts: str
    day_first: bool | None
    layout: str
    measure_version: int
    revision: int

    @property
    def file(self) -> Path:
        return Path(os.fsdecode(self.path))

    @property
    def has_driver(self) -> bool:
        return self.driver != self.name

    @property
    def start(self) -> datetime | None:
        return datetime.fromisoformat(self.start_time) if self.start_time else None

    @property
    def read_options(self) -> ReadOptions:
        from roadjury.engine.trips.options import options_from_json

        return options_from_json(self.options)

    @property
    def settings(self) -> MeasureSettings:
        return MeasureSettings(**json.loads(self.measured_with))

    @property
    def start_notes(self) -> tuple[Message, ...]:
        """Where its start time comes from, unless that is plainly the log."""
        if not self.start or self.start_source in (None, StartSource.LOG):
            return ()
        return (
            Message(f"trips.start_from_{StartSource(self.start_source).name.lower()}", day=self.start.date()),
        )

    def load(self, progress: Progress = ignore_progress) -> Trip:
        """Reads the file, so call it from a job. A missing or changed file is refused."""
        from roadjury.engine.trips.loading import load_trips

        if problem := self.file_problem():
            raise InputError(Message("trips.file_problem", problem=problem), self.file)
        trip = load_trips(self.file, self.read_options, progress)[self.position]
        return replace(trip, name=self.name, driver=self.driver, vehicle=self.vehicle, start_time=self.start)

    def file_problem(self) -> str | None:
        """'missing', 'changed' or None. The contents are read only if size or time differ."""
        return "missing" if self.is_superseded else log_problem(self.file, self.stamp, self.sha256)
