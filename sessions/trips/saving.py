"""Puts a file that has been read into the study, without ever dropping a stored trip."""

import json
from collections.abc import Collection, Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from roadjury.engine.errors import InputError
from roadjury.engine.pipeline import MEASURE_VERSION, Measured, name_candidates
from roadjury.sessions.storage.trip_arrays import put_arrays
from roadjury.sessions.trips.log_files import Imported, contains_drive, stored_path
from roadjury.sessions.trips.notes import NOTES, notes_to_array
from roadjury.sessions.trips.record import TripRecord
from roadjury.sessions.trips.start_times import logged_start_fields

if TYPE_CHECKING:
    from roadjury.sessions.study import Study

MEASURED = "measured"
"""The kind of a trip's arrays that holds its windows."""
_UNNUMBERED_NAMES = 2


class TripSaver:
    def __init__(self, study: "Study") -> None:
        self._study, self._database = study, study.database
        self._numbered_names: dict[str, Iterator[str]] = {}
        """Counting goes on where it stopped, or files of one name would cost the square of their number."""

    def save(self, imported: Imported, *, renew_only: bool) -> list[int]:
        """Returns the ids of the file's trips."""
        trips, ids = self._study.trips, []
        with self._database.transaction():
            known = {record.origin: record for record in trips.records_of(imported.path)}
            for position, trip in enumerate(imported.trips):
                earlier = known.get(trip.name) or _renamed(known.values(), imported, position)
                if earlier and self._may_renew(earlier, imported, trip):
                    trip_id = self._renew(earlier, trip, _fields(imported, position, earlier))
                elif renew_only and not earlier:
                    continue
                else:
                    trip_id = self._insert(imported.path, trip, _fields(imported, position, None))
                put_arrays(
                    self._database, trip_id, MEASURED, trip.arrays() | {NOTES: notes_to_array(trip.notes)}
                )
                self._study.roads.put(trip_id, imported.details[position].located)
                ids.append(trip_id)
            gone = {record.id for record in known.values() if record.sha256 != imported.sha256}
            trips.update(gone.difference(ids), is_superseded=True)
            trips.forget_not_loaded([imported.path])
        return ids

    def _may_renew(self, earlier: TripRecord, imported: Imported, trip: Measured) -> bool:
        if earlier.sha256 == imported.sha256:
            return True
        try:
            return contains_drive(trip, self._study.trips.measured(earlier))
        except InputError:
            return False  # Its measurements are lost, so nothing shows that this is the same drive.

    def _renew(self, earlier: TripRecord, trip: Measured, fields: dict[str, Any]) -> int:
        logged = trip.renamed(earlier.name)
        self._study.trips.update(
            [earlier.id],
            **fields,
            driver=earlier.driver if earlier.has_driver else logged.driver,
            vehicle=earlier.vehicle or logged.vehicle,
            revision=earlier.revision + 1,
        )
        return earlier.id

    def _insert(self, path: Path, trip: Measured, fields: dict[str, Any]) -> int:
        named = trip.renamed(self._unused_name(trip.name, path))
        fields |= {
            "name": named.name,
            "path": stored_path(path),
            "driver": named.driver,
            "vehicle": named.vehicle,
        }
        marks = ", ".join("?" * len(fields))
        with self._database.transaction() as changes:
            return changes.execute(
                f"INSERT INTO trip ({', '.join(fields)}) VALUES ({marks})", [*fields.values()]
            )

    def _unused_name(self, name: str, path: Path) -> str:
        def is_free(candidate: str) -> bool:
            return not self._database.query("SELECT 1 FROM trip WHERE name = ?", (candidate,))

        candidates = name_candidates(name, path)
        return next(filter(is_free, islice(candidates, _UNNUMBERED_NAMES)), None) or next(
            filter(is_free, self._numbered_names.setdefault(name, candidates))
        )


def _fields(imported: Imported, position: int, earlier: TripRecord | None) -> dict[str, Any]:
    """The columns of the trip table that come from reading the file."""
    from roadjury.engine.trips.options import options_to_json

    trip = imported.trips[position]
    return {
        "origin": trip.name,
        "position": position,
        "sha256": imported.sha256,
        "stamp": imported.stamp,
        "options": options_to_json(imported.options),
        "duration_s": trip.duration_s,
        "distance_km": trip.distance_km,
        "measured_with": json.dumps(asdict(imported.settings)),
        "measure_version": MEASURE_VERSION,
        **logged_start_fields(imported.details[position], earlier),
    }


def _renamed(known: Collection[TripRecord], imported: Imported, position: int) -> TripRecord | None:
    """The stored trip at that position, where a relinked file's new name has renamed its trips."""
    is_same = len(known) == 1 or all(record.sha256 == imported.sha256 for record in known)
    if is_same and len(known) == len(imported.trips):
        return next((record for record in known if record.position == position), None)
    return None
