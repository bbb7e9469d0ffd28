"""One reading of many files into a study. What the study holds already is not read or counted again."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from roadjury.engine.batch import Outcome, run_batch, run_on_cluster
from roadjury.engine.errors import InputError
from roadjury.engine.pipeline import MEASURE_VERSION
from roadjury.engine.progress import Progress
from roadjury.sessions.trips.identities import Rule
from roadjury.sessions.trips.log_files import Imported, ImportRequest, import_file, stored_path
from roadjury.sessions.trips.record import TripRecord
from roadjury.sessions.trips.start_times import settle_dates

if TYPE_CHECKING:
    from roadjury.sessions.study import Study

_SAVE_EVERY_S = 0.25
_FILES_PER_COMMIT = 100


class FileResult(NamedTuple):
    path: Path
    trip_ids: list[int]
    refusals: tuple[InputError, ...] = ()
    """Why the file, or some of the logs in it, could not be read."""
    was_held: bool = False
    """Whether the study had its trips already."""

    @property
    def is_refused(self) -> bool:
        return bool(self.refusals and not self.trip_ids)


class Import:
    def __init__(self, study: "Study", rules: Sequence[Rule]) -> None:
        self._study, self._trips, self._rules = study, study.trips, rules
        self._last_old_id = study.database.query("SELECT coalesce(max(id), 0) FROM trip")[0][0]

    def run(
        self, requests: Sequence[ImportRequest], progress: Progress, scheduler: str | None
    ) -> Iterator[FileResult]:
        """Yields each file once it is saved. Small files share a commit, since commits are slow."""
        unread, held = [], []
        for request in requests:
            progress(0)
            if records := self._held(request):
                held.append(FileResult(request.path, [record.id for record in records], was_held=True))
            else:
                unread.append(request)
        with self._study.transaction():
            self._identify(trip_id for result in held for trip_id in result.trip_ids)
            self._trips.forget_not_loaded(self._trips.not_loaded().keys() & {each.path for each in held})
        yield from held
        batch = (
            run_on_cluster(import_file, unread, scheduler)
            if scheduler
            else run_batch(import_file, unread, progress)
        )
        finished, saved_at = [], 0.0
        for outcome in _in_order(batch):
            finished.append(outcome)
            if time.monotonic() - saved_at > _SAVE_EVERY_S or len(finished) >= _FILES_PER_COMMIT:
                yield from self._save(finished)
                finished, saved_at = [], time.monotonic()
        last = self._save(finished)
        self._settle_dates()
        yield from last

    def _held(self, request: ImportRequest) -> list[TripRecord]:
        """The file's trips, if reading it again would give the same."""
        records = [] if request.renew_only else self._trips.records_of(request.path)
        is_current = all(
            (record.measure_version, record.settings) == (MEASURE_VERSION, request.settings)
            and request.options in (None, record.read_options)
            and self._trips.is_measured(record.id)
            for record in records
        )
        # The user may have removed some of an archive's trips, and now wants them back.
        is_whole = [record.position for record in records] == list(range(len(records)))
        return records if records and is_current and is_whole and not records[0].file_problem() else []

    def _save(self, outcomes: list[Outcome]) -> list[FileResult]:
        with self._study.transaction():
            self._trips.note_not_loaded({each.item.path: each.error.cause for each in outcomes if each.error})
            results = list(map(self._put, outcomes))
            self._identify(trip_id for result in results for trip_id in result.trip_ids)
        return results

    def _put(self, outcome: Outcome[ImportRequest, Imported]) -> FileResult:
        request, imported = outcome.item, outcome.result
        if imported is None:
            return FileResult(request.path, [], tuple(filter(None, [outcome.error])))
        if not (originals := self._originals(imported)):
            trip_ids = self._trips.put(imported, renew_only=request.renew_only)
            return FileResult(request.path, trip_ids, imported.refusals)
        moved = [record.id for record in originals if record.file_problem()]
        self._trips.update(moved, path=stored_path(imported.path), stamp=imported.stamp, is_superseded=False)
        return FileResult(request.path, [record.id for record in originals], was_held=True)

    def _originals(self, imported: Imported) -> list[TripRecord]:
        """The trips from an earlier reading that a file under a new path only repeats."""
        if self._trips.records_of(imported.path):
            return []
        rows = self._study.database.query(
            "SELECT * FROM trip WHERE sha256 = ? AND id <= ? ORDER BY id",
            (imported.sha256, self._last_old_id),
        )
        by_file: dict[Path, list[TripRecord]] = {}
        for record in (TripRecord(*row) for row in rows):
            if record.read_options == imported.options and not self._names_another_driver(
                record, imported.path
            ):
                by_file.setdefault(record.file, []).append(record)
        return next((each for each in by_file.values() if len(each) == len(imported.trips)), [])

    def _names_another_driver(self, record: TripRecord, path: Path) -> bool:
        """Whether the rules give the copy at `path` to someone else, while the original is still there."""
        drivers = {rule(replace(record, path=str(path))).driver for rule in self._rules} - {None, ""}
        return (
            bool(drivers) and record.has_driver and record.driver not in drivers and not record.file_problem()
        )

    def _identify(self, trip_ids: Iterable[int]) -> None:
        """Rules overrule a new trip's columns, but only fill the gaps of an old one, which may be edited."""
        for trip_id in trip_ids if self._rules else ():
            self._trips.identify([trip_id], *self._rules, overwrite=trip_id > self._last_old_id)

    def _settle_dates(self) -> None:
        """A roster can place a trip only once its date is known."""
        database = self._study.database
        with database.transaction():
            undated = database.query(
                "SELECT id FROM trip WHERE id > ? AND start_time IS NULL", (self._last_old_id,)
            )
            settle_dates(database)
            self._identify(trip_id for (trip_id,) in undated)


def _in_order(outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """In the order of the files, so that names and ids do not depend on which worker was quicker."""
    early, next_index = {}, 0
    for outcome in outcomes:
        early[outcome.index] = outcome
        while next_index in early:
            yield early.pop(next_index)
            next_index += 1
