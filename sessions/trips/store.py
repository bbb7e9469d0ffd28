"""`study.trips`: where the trips' files are, who drove, and what was measured."""

import json
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.pipeline import MEASURE_VERSION, Measured
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.trips.trip import ReadOptions
from roadjury.sessions.storage.file_format import Topic
from roadjury.sessions.storage.trip_arrays import get_arrays
from roadjury.sessions.study_file import AnyPath
from roadjury.sessions.trips import identities, start_times
from roadjury.sessions.trips.identities import Rule
from roadjury.sessions.trips.importing import FileResult, Import
from roadjury.sessions.trips.log_files import Imported, ImportRequest, log_problem, stored_path
from roadjury.sessions.trips.notes import NOTES, notes_from_array
from roadjury.sessions.trips.record import TripRecord
from roadjury.sessions.trips.roster import Roster
from roadjury.sessions.trips.saving import MEASURED, TripSaver

if TYPE_CHECKING:
    from roadjury.sessions.study import Study

NOT_REACHED = Message("trips.not_reached")


class TripStore:
    def __init__(self, study: "Study") -> None:
        self._study, self._database, self._saver = study, study.database, TripSaver(study)

    def __len__(self) -> int:
        return self._database.query("SELECT count(*) FROM trip")[0][0]

    def records(self, trip_ids: Iterable[int] | None = None) -> list[TripRecord]:
        """All trips, or those with these ids, in the order in which they were added."""
        if trip_ids is None:
            return self._records("1")
        return self._records("id IN (SELECT value FROM json_each(?))", json.dumps(list(map(int, trip_ids))))

    def names(self) -> dict[int, str]:
        rows = self._database.query("SELECT id, name FROM trip ORDER BY id")
        return {row["id"]: row["name"] for row in rows}

    def record(self, trip_id: int | None) -> TripRecord | None:
        return next(iter(self._records("id = ?", None if trip_id is None else int(trip_id))), None)

    def records_of(self, file: Path) -> list[TripRecord]:
        """The trips that the file holds now, as far as the study knows."""
        return self._records("path = ? AND NOT is_superseded", stored_path(file.absolute()))

    def record_of(self, file: Path) -> TripRecord | None:
        """The first trip from that file."""
        return next(iter(self.records_of(file)), None)

    def file_problems(self, progress: Progress = ignore_progress) -> dict[int, str]:
        """The trips whose logs are "missing" or "changed", by id."""
        rows = self._database.query("SELECT id, path, stamp, sha256, is_superseded FROM trip")
        problems = {}
        for index, (trip_id, path, stamp, sha256, is_superseded) in enumerate(rows):
            progress(index / len(rows))
            if problem := "missing" if is_superseded else log_problem(Path(os.fsdecode(path)), stamp, sha256):
                problems[trip_id] = problem
        return problems

    def outdated_ids(self) -> list[int]:
        """The ids of the trips that an earlier release measured."""
        return [
            row[0]
            for row in self._database.query(
                "SELECT id FROM trip WHERE measure_version < ?", (MEASURE_VERSION,)
            )
        ]

    def copies(self) -> list[TripRecord]:
        """The trips that repeat another: the same bytes, read in the same way.

        The original is the one that the user has worked on, or else the one added first.
        """
        worked_on = set(self._study.workload.rated_ids()) | self._study.casework.reviewed_ids()
        records = self._records(
            "sha256 IN (SELECT sha256 FROM trip GROUP BY sha256, position HAVING count(*) > 1)"
        )
        records.sort(key=lambda each: (each.id not in worked_on, not each.label, not each.has_driver))
        firsts: dict[tuple[str, int, str], TripRecord] = {}
        return [
            each
            for each in records
            if firsts.setdefault((each.sha256, each.position, each.options), each) is not each
        ]

    def assign_driver(self, trip_ids: Iterable[int], driver: str) -> None:
        """A driver who is left without trips has been renamed, and takes their coaching dates along."""
        records = self.records(trip_ids)
        with self._database.transaction():
            self.update((record.id for record in records), driver=driver)
            self._study.casework.follow_renaming({record.driver for record in records}, driver)

    def is_measured(self, trip_id: int) -> bool:
        """False if the trip's measurements were lost with a failed disk."""
        rows = self._database.query(
            "SELECT key FROM trip_arrays WHERE trip_id = ? AND kind = ?", (trip_id, MEASURED)
        )
        return bool(rows and self._database.blob(rows[0][0]))

    def measured(self, record: TripRecord) -> Measured:
        """The trip's windows with their speed limits, from the study alone: it needs no file."""
        if (arrays := get_arrays(self._database, record.id, MEASURED)) is None:
            raise InputError(Message("trips.not_measured"), record.name)
        roads, notes = self._study.roads, notes_from_array(arrays.pop(NOTES))
        trip = Measured.from_arrays(
            arrays,
            name=record.name,
            path=record.file,
            driver=record.driver,
            duration_s=record.duration_s,
            distance_km=record.distance_km,
            notes=(*roads.notes(record.id), *notes, *record.start_notes),
            start_time=record.start,
            vehicle=record.vehicle,
        )
        return replace(trip, windows=roads.with_limits(record.id, trip.windows))

    def each_measured(self, progress: Progress = ignore_progress) -> Iterator[tuple[TripRecord, Measured]]:
        """Every trip with its windows, one at a time, but for those whose measurements were lost."""
        records = self.records()
        for index, record in enumerate(records):
            progress(index / len(records))
            try:
                yield record, self.measured(record)
            except InputError:
                continue

    def add(
        self,
        *paths: AnyPath,
        options: ReadOptions | None = None,
        driver_from_folder: bool = False,
        vehicle_from_folder: bool = False,
        pattern: str | None = None,
        roster: AnyPath | None = None,
        tags: Sequence[str] = (),
        day_first: bool | None = None,
        scheduler: str | None = None,
        progress: Progress = ignore_progress,
    ) -> list[FileResult]:
        """Reads logs, and folders of logs, into the study, as `roadjury add` does.

        What the study holds already is skipped, and a refused file does not stop the rest.

        Args:
            paths: Logs and folders.
            options: What the columns hold, where that is not recognised.
            driver_from_folder: Whether each log's folder names its driver.
            vehicle_from_folder: Whether it names the vehicle.
            pattern: What a log's name says, such as "{vehicle}_{driver}_*".
            roster: A table of who drove which trip, or had which vehicle when.
            tags: Tags for all of these trips.
            day_first: How to read those of their dates that no log settles. None leaves them undated.
            scheduler: The address of a Dask cluster that is to read the files.
            progress: Called with the share of the work that is done.
        """
        rules: list[Rule | None] = [
            identities.driver_from_folder if driver_from_folder else None,
            identities.vehicle_from_folder if vehicle_from_folder else None,
            identities.NamePattern(pattern) if pattern else None,
            Roster(Path(roster)) if roster else None,
            identities.with_tags([tags] if isinstance(tags, str) else tags) if tags else None,
        ]
        requests = self.requests_for(list(map(Path, paths)), options)
        requests = [each for each in requests if not (roster and each.path == Path(roster).absolute())]
        results = list(self.read(requests, progress, used := list(filter(None, rules)), scheduler))
        if day_first is not None:
            undated = {trip_id for question in self.date_questions() for trip_id in question.trip_ids}
            undated &= {trip_id for result in results for trip_id in result.trip_ids}
            self.set_date_order(undated, day_first=day_first)
            self.identify(undated, *used, overwrite=False)
        return results

    def requests_for(self, paths: Sequence[Path], options: ReadOptions | None = None) -> list[ImportRequest]:
        from roadjury.engine.trips.loading import find_trip_sources

        if paths and not (sources := find_trip_sources(paths)):
            raise InputError(Message("trips.no_logs"), paths[0])
        request, requests = self._blank_request(), []
        for file in dict.fromkeys(map(Path.absolute, sources if paths else ())):
            # A file that has grown is read as it was before.
            own = known.read_options if (known := self.record_of(file)) else ReadOptions()
            requests.append(request(file, options=options or (None if own == ReadOptions() else own)))
        return requests

    def requests_to_reread(self, paths: Iterable[Path] | None = None) -> list[ImportRequest]:
        """Requests for the study's logs, or those in `paths`, with their mappings and today's settings."""
        found = self._records("NOT is_superseded") if paths is None else map(self.record_of, paths)
        records, request = {record.file: record for record in found if record}, self._blank_request()
        return [request(file, options=each.read_options, renew_only=True) for file, each in records.items()]

    def _blank_request(self) -> Callable[..., ImportRequest]:
        return partial(
            ImportRequest,
            settings=self._study.measure_settings,
            road_map=self._study.roads.find_map(ignore_progress),
        )

    def read(
        self,
        requests: Sequence[ImportRequest],
        progress: Progress,
        rules: Sequence[Rule] = (),
        scheduler: str | None = None,
    ) -> Iterator[FileResult]:
        """Yields each file once it is saved. `rules` say who drove what."""
        return Import(self._study, rules).run(requests, progress, scheduler)

    def put(self, imported: Imported, *, renew_only: bool = False) -> list[int]:
        """Adds a file's trips. One that the study has already is renewed, and keeps what the user entered.

        A trip whose file now holds another drive stays in the study, as one whose file is missing.
        """
        return self._saver.save(imported, renew_only=renew_only)

    def update(self, trip_ids: Iterable[int], **fields: Any) -> None:
        """Sets columns, such as `driver`, `vehicle` or `label`, to one value for all."""
        if unknown := fields.keys() - TripRecord.__annotations__.keys():
            raise TypeError(f"a trip has no {unknown.pop()!r}")
        assignments = ", ".join(f"{name} = ?" for name in fields)
        rows = [(*fields.values(), int(trip_id)) for trip_id in trip_ids] if fields else []
        with self._database.transaction() as changes:
            changes.executemany(f"UPDATE trip SET {assignments} WHERE id = ?", rows)

    def identify(self, trip_ids: Iterable[int], *rules: Rule, overwrite: bool = True) -> int:
        """Gives trips the driver, vehicle, tags and missing date that each rule in turn says.

        Returns how many of the trips a rule said anything of.
        """
        trip_ids, matched = list(trip_ids), set()
        with self._database.transaction():
            for rule in rules:
                for record in self.records(trip_ids):
                    if identity := rule(record):
                        self._identify(record, identity, overwrite=overwrite)
                        matched.add(record.id)
        return len(matched)

    def _identify(self, record: TripRecord, identity: identities.Identity, *, overwrite: bool) -> None:
        known = {"driver": record.driver if record.has_driver else None, "vehicle": record.vehicle}
        said = {name: value for name in known if (value := getattr(identity, name)) and value != known[name]}
        self.update([record.id], **{name: said[name] for name in said if overwrite or not known[name]})
        self.tag([record.id], *(set(identity.tags) - self.tags_of([record.id]) if identity.tags else ()))
        if identity.start and not record.start_time:
            self.set_start_time(record.id, identity.start)

    def tags_of(self, trip_ids: Iterable[int]) -> set[str]:
        """The tags that any of these trips has."""
        query = "SELECT DISTINCT tag FROM trip_tag WHERE trip_id IN (SELECT value FROM json_each(?))"
        return {tag for (tag,) in self._database.query(query, (json.dumps(list(map(int, trip_ids))),))}

    def tag(self, trip_ids: Iterable[int], *tags: str) -> None:
        rows = [(tag, int(trip_id)) for trip_id in trip_ids for tag in identities.split_tags(",".join(tags))]
        with self._database.transaction() as changes:
            changes.executemany("INSERT OR IGNORE INTO trip_tag SELECT id, ? FROM trip WHERE id = ?", rows)

    def untag(self, trip_ids: Iterable[int], *tags: str) -> None:
        rows = [(int(trip_id), tag) for trip_id in trip_ids for tag in tags]
        with self._database.transaction() as changes:
            changes.executemany("DELETE FROM trip_tag WHERE trip_id = ? AND tag = ?", rows)

    def set_start_time(self, trip_id: int, start: str | datetime | None) -> None:
        """Enters a trip's start, as ISO text or a datetime. None goes back to what its log says."""
        moment = start_times.parse_start_time(start) if start else None
        start_times.enter_start_time(self._database, int(trip_id), moment)

    def date_questions(self) -> list[start_times.DateQuestion]:
        """The trips that stay undated until the order of their day and month is known."""
        return start_times.date_questions(self._database)

    def set_date_order(self, trip_ids: Iterable[int], *, day_first: bool) -> None:
        """Answers a date question, for these trips and for later logs with the same columns."""
        start_times.answer_date_order(self._database, self.records(trip_ids), day_first=day_first)

    def remove(self, trip_ids: Iterable[int]) -> None:
        """Takes trips out of the study, with their reviews. The files stay."""
        with self._database.transaction() as changes:
            changes.executemany("DELETE FROM trip WHERE id = ?", [(int(trip_id),) for trip_id in trip_ids])

    def not_loaded(self) -> dict[Path, Message]:
        """The files that were refused or not reached, each with its cause."""
        rows = self._database.query("SELECT path, cause FROM file_not_loaded ORDER BY rowid")
        return {Path(os.fsdecode(path)): Message.from_json(json.loads(cause)) for path, cause in rows}

    def note_not_loaded(self, causes: Mapping[Path, Message]) -> None:
        """Lists files as not loaded. That alone is not worth a new study file, and is no unsaved work."""
        rows = [(stored_path(path), json.dumps(cause.to_json())) for path, cause in causes.items()]
        with self._database.transaction() as changes:
            changes.executemany("INSERT OR REPLACE INTO file_not_loaded VALUES (?, ?)", rows, Topic.CACHE)

    def note_not_reached(self, paths: Collection[Path]) -> list[Path]:
        """Lists as not loaded, and returns, those of the files that the study lacks."""
        unread = sorted(path for path in paths if not self.records_of(path))
        self.note_not_loaded(dict.fromkeys(unread, NOT_REACHED))
        return unread

    def forget_not_loaded(self, paths: Iterable[Path]) -> None:
        with self._database.transaction() as changes:
            rows = [(stored_path(path),) for path in paths]
            changes.executemany("DELETE FROM file_not_loaded WHERE path = ?", rows, Topic.CACHE)

    def _records(self, condition: str, *values: object) -> list[TripRecord]:
        rows = self._database.query(f"SELECT * FROM trip WHERE {condition} ORDER BY id", values)
        return [TripRecord(*row) for row in rows]
