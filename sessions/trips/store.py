"""The trips of a study: where their files are, who drove, and their measured windows."""

import json
import os
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from roadjury.engine.batch import Outcome, run_batch
from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.pipeline import Measured, MeasureSettings, name_candidates
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.trips.trip import ReadOptions, Trip
from roadjury.sessions.storage.file_format import Topic
from roadjury.sessions.storage.trip_arrays import get_arrays, put_arrays
from roadjury.sessions.study_file import AnyPath, StudyFile
from roadjury.sessions.trips.log_files import (
    Imported,
    ImportRequest,
    contains_drive,
    import_file,
    is_unchanged,
    stored_path,
)

FileResult = tuple[Path, list[int] | InputError]
"""A file with the ids of its trips, or with its refusal."""
NOT_REACHED = Message("trips.not_reached")
_MEASURED = "measured"
_SAVE_EVERY_S = 0.25
_FILES_PER_COMMIT = 100
LABELS = ("normal", "aggressive")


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
    notes: str
    measured_with: str
    summary: str | None
    workload: str | None
    is_superseded: bool

    @property
    def file(self) -> Path:
        return Path(os.fsdecode(self.path))

    @property
    def read_options(self) -> ReadOptions:
        from roadjury.engine.trips.options import options_from_json

        return options_from_json(self.options)

    @property
    def settings(self) -> MeasureSettings:
        return MeasureSettings(**json.loads(self.measured_with))

    def load(self, progress: Progress = ignore_progress) -> Trip:
        """Reads the file, so call it from a job. A missing or changed file is refused."""
        from roadjury.engine.trips.loading import load_trips

        if problem := self.file_problem():
            raise InputError(Message("trips.file_problem", problem=problem), self.file)
        trips = load_trips(self.file, self.read_options, progress)
        return replace(trips[self.position], name=self.name, driver=self.driver)

    def file_problem(self) -> str | None:
        """'missing', 'changed' or None. The contents are read only if size or time differ."""
        if self.is_superseded:
            return "missing"
        try:
            return None if is_unchanged(self.file, self.stamp, self.sha256) else "changed"
        except OSError:
            return "missing"


class TripStore:
    def __init__(self, study: StudyFile) -> None:
        self._study = study

    def __len__(self) -> int:
        return self._study.database.query("SELECT count(*) FROM trip")[0][0]

    def records(self) -> list[TripRecord]:
        return [TripRecord(*row) for row in self._study.database.query("SELECT * FROM trip ORDER BY id")]

    def names(self) -> dict[int, str]:
        return {
            row["id"]: row["name"]
            for row in self._study.database.query("SELECT id, name FROM trip ORDER BY id")
        }

    def record(self, trip_id: int | None) -> TripRecord | None:
        rows = self._study.database.query("SELECT * FROM trip WHERE id = ?", (trip_id,))
        return TripRecord(*rows[0]) if rows else None

    def record_of(self, file: Path) -> TripRecord | None:
        """The first trip from that file."""
        return next(iter(self._records_of(file)), None)

    def rated_ids(self) -> set[int]:
        """Of the trips whose workload ratings exist only in the study."""
        return {row[0] for row in self._study.database.query("SELECT trip_id FROM workload_rating")}

    def measured(self, record: TripRecord) -> Measured:
        """From the study alone, so it is quick and needs no file."""
        if (arrays := get_arrays(self._study.database, record.id, _MEASURED)) is None:
            raise InputError(Message("trips.not_measured"), record.name)
        return Measured.from_arrays(
            arrays,
            name=record.name,
            path=record.file,
            driver=record.driver,
            duration_s=record.duration_s,
            distance_km=record.distance_km,
            notes=tuple(map(Message.from_json, json.loads(record.notes))),
        )

    def add(
        self, *paths: AnyPath, options: ReadOptions | None = None, progress: Progress = ignore_progress
    ) -> list[FileResult]:
        """Reads logs, and folders of logs, into the study. A refused file does not stop the rest."""
        return list(self.read(self.requests_for(list(map(Path, paths)), options), progress))

    def requests_for(self, paths: Sequence[Path], options: ReadOptions | None = None) -> list[ImportRequest]:
        from roadjury.engine.trips.loading import find_trip_sources

        if paths and not (sources := find_trip_sources(paths)):
            raise InputError(Message("trips.no_logs"), paths[0])
        settings = self._study.measure_settings
        return [ImportRequest(source.absolute(), settings, options) for source in sources] if paths else []

    def requests_to_reread(self, paths: Iterable[Path] | None = None) -> list[ImportRequest]:
        """For the study's logs, or those in `paths`, with their own mappings and the present settings."""
        records = {record.file: record for record in self.records() if not record.is_superseded}
        chosen = (
            records.values() if paths is None else [records[p] for p in dict.fromkeys(paths) if p in records]
        )
        settings = self._study.measure_settings
        return [ImportRequest(r.file, settings, r.read_options, renew_only=True) for r in chosen]

    def read(self, requests: Sequence[ImportRequest], progress: Progress) -> Iterator[FileResult]:
        """Yields each file once it is saved. Small files share a commit, since commits are slow."""
        finished: list[Outcome] = []
        saved_at = 0.0
        for outcome in run_batch(import_file, requests, progress):
            finished.append(outcome)
            if time.monotonic() - saved_at > _SAVE_EVERY_S or len(finished) >= _FILES_PER_COMMIT:
                yield from self._save(finished)
                finished, saved_at = [], time.monotonic()
        yield from self._save(finished)

    def not_loaded(self) -> dict[Path, Message]:
        """The files that were refused or not reached, each with its cause."""
        rows = self._study.database.query("SELECT path, cause FROM file_not_loaded ORDER BY rowid")
        return {Path(os.fsdecode(path)): Message.from_json(json.loads(cause)) for path, cause in rows}

    def note_not_reached(self, paths: Collection[Path]) -> list[Path]:
        """Lists as not loaded, and returns, those of the files that the study lacks."""
        unread = sorted(path for path in paths if not self._records_of(path))
        self._note_not_loaded(dict.fromkeys(unread, NOT_REACHED))
        return unread

    def forget_not_loaded(self, paths: Iterable[Path]) -> None:
        with self._study.database.transaction() as changes:
            rows = [(stored_path(path),) for path in paths]
            changes.executemany("DELETE FROM file_not_loaded WHERE path = ?", rows, Topic.CACHE)

    def _note_not_loaded(self, causes: Mapping[Path, Message]) -> None:
        """A refused file alone is not worth a new study file, and does not count as unsaved work."""
        rows = [(stored_path(path), json.dumps(cause.to_json())) for path, cause in causes.items()]
        with self._study.database.transaction() as changes:
            changes.executemany("INSERT OR REPLACE INTO file_not_loaded VALUES (?, ?)", rows, Topic.CACHE)

    def _save(self, outcomes: list[Outcome]) -> list[FileResult]:
        with self._study.transaction():
            self._note_not_loaded({o.item.path: o.error.cause for o in outcomes if o.error})
            return [
                (o.item.path, self.put(o.result, renew_only=o.item.renew_only) if o.result else o.error or [])
                for o in outcomes
            ]

    def put(self, imported: Imported, *, renew_only: bool = False) -> list[int]:
        """Adds a file's trips. One that the study has already is renewed, keeping its driver and label.

        A trip whose file now holds another drive stays in the study, as one whose file is missing.
        """
        from roadjury.engine.trips.options import options_to_json

        ids = []
        with self._study.database.transaction() as changes:
            known = {record.origin: record for record in self._records_of(imported.path)}
            for position, trip in enumerate(imported.trips):
                fields = {
                    "origin": trip.name,
                    "position": position,
                    "sha256": imported.sha256,
                    "stamp": imported.stamp,
                    "options": options_to_json(imported.options),
                    "duration_s": trip.duration_s,
                    "distance_km": trip.distance_km,
                    "notes": json.dumps([note.to_json() for note in trip.notes]),
                    "measured_with": json.dumps(asdict(imported.settings)),
                    "summary": None,
                    "workload": None,
                }
                earlier = known.get(trip.name) or _renamed(known.values(), imported, position)
                if earlier and self._may_renew(earlier, imported, trip):
                    self.update([trip_id := earlier.id], **fields)
                elif renew_only and not earlier:
                    continue
                else:
                    named = trip.renamed(self._unused_name(trip.name, imported.path))
                    fields |= {
                        "name": named.name,
                        "path": stored_path(imported.path),
                        "driver": named.driver,
                    }
                    marks = ", ".join("?" * len(fields))
                    trip_id = changes.execute(
                        f"INSERT INTO trip ({', '.join(fields)}) VALUES ({marks})", [*fields.values()]
                    )
                put_arrays(self._study.database, trip_id, _MEASURED, trip.arrays())
                ids.append(trip_id)
            gone = {r.id for r in known.values() if r.sha256 != imported.sha256}.difference(ids)
            self.update(gone, is_superseded=True)
            self.forget_not_loaded([imported.path])
        return ids

    def update(self, trip_ids: Iterable[int], **fields: Any) -> None:
        """Sets columns, such as `driver` or `label`, to one value for all."""
        assignments = ", ".join(f"{name} = ?" for name in fields)
        with self._study.database.transaction() as changes:
            changes.executemany(
                f"UPDATE trip SET {assignments} WHERE id = ?", [(*fields.values(), i) for i in trip_ids]
            )

    def keep(self, column: str, results: Iterable[tuple[TripRecord, str]]) -> None:
        """Caches results in `summary` or `workload`, unless the trip has been read again since."""
        same = "id = ? AND sha256 = ? AND options = ? AND measured_with = ?"
        rows = [(text, r.id, r.sha256, r.options, r.measured_with) for r, text in results]
        with self._study.database.transaction() as changes:
            changes.executemany(f"UPDATE trip SET {column} = ? WHERE {same}", rows, Topic.CACHE)

    def remove(self, trip_ids: Iterable[int]) -> None:
        """From the study; the files stay."""
        with self._study.database.transaction() as changes:
            changes.executemany("DELETE FROM trip WHERE id = ?", [(trip_id,) for trip_id in trip_ids])

    def _records_of(self, file: Path) -> list[TripRecord]:
        rows = self._study.database.query(
            "SELECT * FROM trip WHERE path = ? AND NOT is_superseded ORDER BY id",
            (stored_path(file.absolute()),),
        )
        return [TripRecord(*row) for row in rows]

    def _may_renew(self, earlier: TripRecord, imported: Imported, trip: Measured) -> bool:
        return earlier.sha256 == imported.sha256 or contains_drive(trip, self.measured(earlier))

    def _unused_name(self, name: str, path: Path) -> str:
        return next(
            each
            for each in name_candidates(name, path)
            if not self._study.database.query("SELECT 1 FROM trip WHERE name = ?", (each,))
        )


def _renamed(known: Collection[TripRecord], imported: Imported, position: int) -> TripRecord | None:
    """A file that was relinked under another name gives its trips other names too."""
    is_same = len(known) == 1 or all(record.sha256 == imported.sha256 for record in known)
    if is_same and len(known) == len(imported.trips):
        return next((record for record in known if record.position == position), None)
    return None
