"""`study.fleet`: the verdicts on a study's trips. They are kept in the study, so that it reopens at once."""

import threading
import zlib
from contextlib import suppress
from typing import TYPE_CHECKING

from roadjury.engine.errors import InputError
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.style.summary import SUMMARY_FIELDS, Summary, total
from roadjury.engine.style.tables import Judged, judge_trips
from roadjury.engine.style.verdicts import Jury
from roadjury.sessions.fleet.selection import EVERYTHING, Selection
from roadjury.sessions.fleet.verdict_rows import EPISODE_FIELDS, EPISODE_TEXTS, JOURNEY_FIELDS, verdict_rows
from roadjury.sessions.trips.record import TripRecord

if TYPE_CHECKING:
    from roadjury.sessions.fleet.tables import Fleet
    from roadjury.sessions.study import Study

_TRIPS_PER_COMMIT = 200
_HOURS_PER_INFERENCE = 50.0
"""Trips are judged together, which is quicker, up to this many hours, which bounds the memory."""
_LAYOUT = zlib.crc32(repr((JOURNEY_FIELDS, EPISODE_FIELDS, EPISODE_TEXTS)).encode())


class FleetStore:
    def __init__(self, study: "Study") -> None:
        self._study, self._database = study, study.database
        self._judging, self._reading = threading.Lock(), threading.Lock()
        self._last: tuple[object, Fleet] | None = None

    def load(self, progress: Progress = ignore_progress, selection: Selection = EVERYTHING) -> "Fleet":
        """The fleet's tables. Trips that are new, or were judged by another jury, are judged first."""
        if not (self._is_current() and self._last and self._last[1].is_complete):
            self.catch_up(progress)
        return self.kept().select(selection)

    def catch_up(self, progress: Progress = ignore_progress) -> None:
        """Judges the trips that are waiting. What is done survives a cancellation."""
        with self._judging:
            key, jury = self._key(), self._study.jury
            waiting = self._waiting_ids(key)
            for start in range(0, len(waiting), _TRIPS_PER_COMMIT):
                progress(start / len(waiting))
                self._renew(self._study.trips.records(waiting[start : start + _TRIPS_PER_COMMIT]), jury, key)

    def kept(self) -> "Fleet":
        """The tables as they stand, without judging. A trip that is still to be judged has no figures."""
        from roadjury.sessions.fleet.reading import read_fleet

        with self._reading:
            if not (self._last and self._is_current()):
                state = self._state()
                self._last = state, read_fleet(self._study, self._key())
            return self._last[1]

    def waiting(self) -> int:
        """How many trips `load` would have to judge."""
        return len(self._waiting_ids(self._key()))

    def judged(self, record: TripRecord) -> Judged:
        """One trip's verdicts, window by window."""
        return judge_trips([self._study.trips.measured(record)], self._study.jury)[0]

    def judge(self, records: list[TripRecord], jury: Jury) -> dict[int, Judged]:
        """Several trips' verdicts, by id. A trip whose measurements are lost is passed over."""
        trips = {}
        for record in records:
            with suppress(InputError):
                trips[record.id] = self._study.trips.measured(record)
        return dict(zip(trips, judge_trips(list(trips.values()), jury), strict=True))

    def summary(self, record: TripRecord, judged: Judged | None = None) -> Summary:
        """One trip's summary, without its dismissed episodes."""
        rows = verdict_rows(
            record.id, judged or self.judged(record), self._study.casework.stored_reviews(record.id)
        )
        kinds = [type(value) for value in vars(Summary()).values()]
        return total(
            Summary(*(kind(value) for kind, value in zip(kinds, row[-len(SUMMARY_FIELDS) :], strict=True)))
            for row in rows.journeys
        )

    def _key(self) -> str:
        return f"{self._study.jury.key} {self._study.roads.revision} {_LAYOUT:x}"

    def _state(self) -> object:
        return dict(self._database.edit_counts)

    def _is_current(self) -> bool:
        return self._last is not None and self._last[0] == self._state()

    def _waiting_ids(self, key: str) -> list[int]:
        query = """SELECT id FROM trip LEFT JOIN verdict ON trip_id = id
                   WHERE key IS NOT ? OR verdict.revision != trip.revision ORDER BY id"""
        return [trip_id for (trip_id,) in self._database.query(query, (key,))]

    def _renew(self, records: list[TripRecord], jury: Jury, key: str) -> None:
        rows, revisions = [], {record.id: record.revision for record in records}
        for batch in batches(records):
            for trip_id, judged in self.judge(batch, jury).items():
                found = verdict_rows(trip_id, judged, self._study.casework.stored_reviews(trip_id))
                rows.append((key, revisions[trip_id], *(each.tobytes() for each in found), trip_id))
        with self._database.transaction() as changes:
            changes.executemany(
                "INSERT OR REPLACE INTO verdict SELECT id, ?, ?, ?, ? FROM trip WHERE id = ?", rows
            )


def batches(records: list[TripRecord]) -> list[list[TripRecord]]:
    """The trips in order, in groups that are small enough to be judged together."""
    groups: list[list[TripRecord]] = []
    hours = _HOURS_PER_INFERENCE
    for record in records:
        if hours >= _HOURS_PER_INFERENCE:
            groups.append([])
            hours = 0
        groups[-1].append(record)
        hours += record.duration_s / 3600
    return groups
