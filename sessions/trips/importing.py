"""Reading many files into a study."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from roadjury.engine.batch import Outcome, run_batch
from roadjury.engine.errors import InputError
from roadjury.engine.progress import Progress
from roadjury.sessions.study import Study
from roadjury.sessions.trips.log_files import ImportRequest, import_file
from roadjury.sessions.trips.store import TripStore

FileResult = tuple[Path, list[int] | InputError]
"""A file with the ids of its trips, or with its refusal."""
_SAVE_EVERY_S = 0.25


def import_into(study: Study, requests: Sequence[ImportRequest], progress: Progress) -> Iterator[FileResult]:
    """Yields each file once it is saved. Small files share a commit, which costs more than reading one."""
    finished: list[Outcome] = []
    saved_at = 0.0
    for outcome in run_batch(import_file, requests, progress):
        finished.append(outcome)
        if time.monotonic() - saved_at > _SAVE_EVERY_S or len(finished) >= 100:
            yield from _save(study, finished)
            finished, saved_at = [], time.monotonic()
    yield from _save(study, finished)


def _save(study: Study, outcomes: list[Outcome]) -> list[FileResult]:
    store = TripStore(study)
    with study.transaction():
        return [
            (o.item.path, store.put(o.result, renew_only=o.item.renew_only) if o.result else o.error or [])
            for o in outcomes
        ]
