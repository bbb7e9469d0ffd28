"""Training a study's drivers. It reads trip files and changes nothing, so it suits a background job."""

from collections.abc import Collection
from functools import partial

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.engine.workload.fragments import Fragments, fragments_of
from roadjury.engine.workload.learners import DEFAULT_SETTINGS, TrainingSettings
from roadjury.engine.workload.ratings import logged_ratings
from roadjury.engine.workload.training import check_ratings, train_drivers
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
    refusals: list[InputError] = []
    unread: list[str] = []
    reading, training = partial(_stretch, progress, 0, _READING), partial(_stretch, progress, _READING, 1)
    rated, trained_before = {}, {}
    for index, driver in enumerate(asked):
        rated_before = known[driver].trips if driver in known else ()
        try:
            step = part_of(reading, index, len(asked))
            trips = _rated_trips(store, by_driver[driver], rated_before, unread, step)
            if drivers is not None or any(trip.rated.any() for trip in trips):
                rated[driver] = trips
        except InputError as error:
            refusals.append(error)
    for driver in sorted(known.keys() & by_driver.keys() - set(asked)):
        try:
            records = [record for record in by_driver[driver] if record.name in known[driver].trips]
            check_ratings(
                driver, trips := _rated_trips(store, records, known[driver].trips, unread, training)
            )
            trained_before[driver] = trips
        except InputError as error:
            refusals.append(InputError(Message("workload.left_out_of_pool", cause=error.cause), error.source))
    trained = train_drivers(rated, settings, training, trained_before=trained_before)
    refusals += trained.refusals
    if unread:
        refusals.append(InputError(Message("workload.files_left_out", trips=unread)))
    if not trained.personal and not refusals:
        refusals.append(InputError(Message("workload.nobody_rated")))
    return Trained(trained.personal, stamps, trained.pooled, tuple(refusals))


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
