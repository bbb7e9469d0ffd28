"""The trips of a study: where their files are, who drove, and their measured windows."""

import json
import os
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from roadjury.engine.errors import InputError
from roadjury.engine.kinematics.windows import Windows
from roadjury.engine.pipeline import Measured, MeasureSettings, name_candidates
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.trips.trip import ReadOptions, Trip
from roadjury.sessions.study import Study
from roadjury.sessions.trips.log_files import (
    Imported,
    contains_drive,
    is_unchanged,
    stored_path,
)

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
            raise InputError(f"{self.path}: the file is {problem}. The Fleet page can relink or reread it.")
        trips = load_trips(self.file, self.read_options, progress)
        return replace(trips[self.position], name=self.name, driver=self.driver)

    def file_problem(self) -> str | None:
        """'missing', 'changed' or None. The contents are read only if size or time differ."""
        try:
            return None if is_unchanged(self.file, self.stamp, self.sha256) else "changed"
        except OSError:
            return "missing"


class TripStore:
    def __init__(self, study: Study) -> None:
        self._study = study

    def __len__(self) -> int:
        return self._study.query("SELECT count(*) FROM trip")[0][0]

    def records(self) -> list[TripRecord]:
        return [TripRecord(*row) for row in self._study.query("SELECT * FROM trip ORDER BY id")]

    def names(self) -> dict[int, str]:
        return {row["id"]: row["name"] for row in self._study.query("SELECT id, name FROM trip ORDER BY id")}

    def record(self, trip_id: int | None) -> TripRecord | None:
        rows = self._study.query("SELECT * FROM trip WHERE id = ?", (trip_id,))
        return TripRecord(*rows[0]) if rows else None

    def record_of(self, file: Path) -> TripRecord | None:
        """The first trip from that file."""
        return next(iter(self._records_of(file)), None)

    def rated_ids(self) -> set[int]:
        """Of the trips whose workload ratings exist only in the study."""
        return {row[0] for row in self._study.query("SELECT trip_id FROM workload_rating")}

    def measured(self, record: TripRecord) -> Measured:
        """From the study alone, so it is quick and needs no file."""
        rows = self._study.query("SELECT windows FROM trip_windows WHERE trip_id = ?", (record.id,))
        if not rows:
            raise InputError(f"{record.name}: the trip has been removed from the study")
        table = np.frombuffer(rows[0][0], "<f8").reshape(-1, 8)
        windows = Windows(table[:, 0], table[:, 1], table[:, 2:6], table[:, 6], table[:, 7].astype(np.int8))
        notes = tuple(json.loads(record.notes))
        return Measured(
            record.name, record.file, record.driver, record.duration_s, record.distance_km, notes, windows
        )

    def put(self, imported: Imported, *, renew_only: bool = False) -> list[int]:
        """Adds a file's trips. One that the study has already is renewed, keeping its driver and label.

        A trip whose file now holds another drive stays in the study, as one whose file is missing.
        """
        from roadjury.engine.trips.options import options_to_json

        ids = []
        with self._study.transaction() as changes:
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
                    "notes": json.dumps(trip.notes),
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
                    if earlier:
                        self.update([earlier.id], path=stored_path(Path(f"{earlier.file} (replaced)")))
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
                changes.execute(
                    "INSERT OR REPLACE INTO trip_windows VALUES (?, ?)", (trip_id, _pack(trip.windows))
                )
                ids.append(trip_id)
        return ids

    def update(self, trip_ids: Iterable[int], **fields: Any) -> None:
        """Sets columns, such as `driver` or `label`, to one value for all."""
        assignments = ", ".join(f"{name} = ?" for name in fields)
        with self._study.transaction() as changes:
            changes.executemany(
                f"UPDATE trip SET {assignments} WHERE id = ?", [(*fields.values(), i) for i in trip_ids]
            )

    def keep(self, column: str, results: Iterable[tuple[TripRecord, str]]) -> None:
        """Caches results in `summary` or `workload`, unless the trip has been read again since."""
        if self._study.problem:
            return  # They can be computed again, so they must not count as unsaved work.
        same = "id = ? AND sha256 = ? AND options = ? AND measured_with = ?"
        rows = [(text, r.id, r.sha256, r.options, r.measured_with) for r, text in results]
        with self._study.transaction() as changes:
            changes.executemany(f"UPDATE trip SET {column} = ? WHERE {same}", rows)

    def remove(self, trip_ids: Iterable[int]) -> None:
        """From the study; the files stay."""
        with self._study.transaction() as changes:
            changes.executemany("DELETE FROM trip WHERE id = ?", [(trip_id,) for trip_id in trip_ids])

    def _records_of(self, file: Path) -> list[TripRecord]:
        rows = self._study.query(
            "SELECT * FROM trip WHERE path = ? ORDER BY id", (stored_path(file.absolute()),)
        )
        return [TripRecord(*row) for row in rows]

    def _may_renew(self, earlier: TripRecord, imported: Imported, trip: Measured) -> bool:
        return earlier.sha256 == imported.sha256 or contains_drive(trip, self.measured(earlier))

    def _unused_name(self, name: str, path: Path) -> str:
        return next(
            each
            for each in name_candidates(name, path)
            if not self._study.query("SELECT 1 FROM trip WHERE name = ?", (each,))
        )


def _renamed(known: Collection[TripRecord], imported: Imported, position: int) -> TripRecord | None:
    """A file that was relinked under another name gives its trips other names too."""
    is_same = len(known) == 1 or all(record.sha256 == imported.sha256 for record in known)
    if is_same and len(known) == len(imported.trips):
        return next((record for record in known if record.position == position), None)
    return None


def _pack(windows: Windows) -> bytes:
    columns = [windows.start_s, windows.end_s, windows.features, windows.speed_limit_kmh, windows.status]
    return np.column_stack(columns).astype("<f8").tobytes()
