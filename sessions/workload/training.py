"""Training a study's drivers. It reads trip files and changes nothing, so it suits a background job."""

from collections.abc import Collection
from functools import partial

from roadjury.engine.errors import InputError
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.engine.workload.fragments import Fragments, fragments_of
from roadjury.engine.workload.learners import DEFAULT_SETTINGS, TrainingSettings
from roadjury.engine.workload.ratings import logged_ratings
from roadjury.engine.workload.training import check_ratings, train, train_pooled
from roadjury.sessions.study import Study
from roadjury.sessions.trips.store import TripRecord
from roadjury.sessions.workload.store import Trained, WorkloadStore

_READING = 0.15
"""Its share of the progress."""


def train_study(
    study: Study,
    drivers: Collection[str] | None = None,
    settings: TrainingSettings = DEFAULT_SETTINGS,
    progress: Progress = ignore_progress,
) -> Trained:
    """Personal models for `drivers` (default: all who have ratings), and a new pooled model."""
    store = study.workload
    by_driver: dict[str, list[TripRecord]] = {}
    for record in study.trips.records():
        by_driver.setdefault(record.driver, []).append(record)
    known = store.personal_models()
    asked = [driver for driver in by_driver if drivers is None or driver in drivers]
    stamps = {driver: store.stamps(driver) for driver in asked}
    personal, pool, problems = {}, {}, []
    unread: list[str] = []
    # Reading comes first, so that the progress of training is shared among the rated drivers alone.
    reading, training = partial(_stretch, progress, 0, _READING), partial(_stretch, progress, _READING, 1)
    rated = {}
    for index, driver in enumerate(asked):
        rated_before = known[driver].trips if driver in known else ()
        try:
            step = part_of(reading, index, len(asked))
            trips = _rated_trips(store, by_driver[driver], rated_before, unread, step)
            if drivers is not None or any(trip.rated.any() for trip in trips):
                rated[driver] = trips
        except InputError as error:
            problems.append(str(error))
    for index, (driver, trips) in enumerate(rated.items()):
        try:
            personal[driver] = train(driver, trips, settings, part_of(training, index, len(rated) + 1))
            pool[driver] = trips
        except InputError as error:
            problems.append(str(error))
    if unread:
        problems.append(f"Left out, their files being missing or changed: {', '.join(unread)}.")
    if not personal:
        return Trained({}, stamps, None, tuple(problems) or ("No trip has workload ratings yet.",))

    step = part_of(training, len(rated), len(rated) + 1)
    for driver in sorted(known.keys() & by_driver.keys() - set(asked)):
        try:
            records = [record for record in by_driver[driver] if record.name in known[driver].trips]
            check_ratings(driver, trips := _rated_trips(store, records, known[driver].trips, unread, step))
            pool[driver] = trips
        except InputError as error:
            problems.append(f"Left out of the pooled model: {error}")
    return Trained(
        personal, stamps, train_pooled(dict(sorted(pool.items())), settings, step), tuple(problems)
    )


def _stretch(progress: Progress, start: float, end: float, share: float) -> None:
    progress(start + share * (end - start))


def _rated_trips(
    store: WorkloadStore,
    records: list[TripRecord],
    rated_before: Collection[str],
    unread: list[str],
    progress: Progress,
) -> list[Fragments]:
    """Adds unreadable trips to `unread`, but refuses if one is known to be rated: the model would lose it."""
    trips = []
    for record in records:
        progress(0)
        stored = store.ratings(record.id)
        if not stored and record.name not in rated_before and record.file_problem():
            unread.append(record.name)
            continue
        trip = record.load()
        if ratings := stored.ratings if stored else logged_ratings(trip):
            trips.append(fragments_of(trip).rated_by(ratings))
    return trips
