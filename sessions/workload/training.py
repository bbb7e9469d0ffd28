"""Training a study's drivers. It reads trip files and changes nothing, so it suits a background job."""

from collections.abc import Collection, Iterable
from functools import partial

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.engine.trips.trip import Role
from roadjury.engine.workload.fragments import Fragments, fragments_of
from roadjury.engine.workload.learners import DEFAULT_SETTINGS, TrainingSettings
from roadjury.engine.workload.ratings import logged_ratings
from roadjury.engine.workload.training import check_ratings, train_drivers
from roadjury.sessions.study import Study
from roadjury.sessions.trips.record import TripRecord
from roadjury.sessions.workload.store import Trained, WorkloadStore

_READING = 0.15
"""Its share of the progress."""
_MOST_NAMED = 10


def train_study(
    study: Study,
    drivers: Collection[str] | None = None,
    settings: TrainingSettings = DEFAULT_SETTINGS,
    progress: Progress = ignore_progress,
) -> Trained:
    """Personal models for `drivers` (default: all who have ratings), and a new pooled model."""
    store = study.workload
    by_driver: dict[str, list[TripRecord]] = {}
    with study.transaction():  # The window may remove trips meanwhile.
        all_records, stamps = study.trips.records(), store.stamps_by_driver()
    for record in all_records:
        by_driver.setdefault(record.driver, []).append(record)
    known = store.personal_models()
    asked = [driver for driver in by_driver if drivers is None or driver in drivers]
    refusals: list[InputError] = []
    reader = _RatedTrips(store)
    reading, training = partial(_stretch, progress, 0, _READING), partial(_stretch, progress, _READING, 1)
    rated, trained_before = {}, {}
    for index, driver in enumerate(asked):
        rated_before = known[driver].trips if driver in known else ()
        try:
            step = part_of(reading, index, len(asked))
            trips = reader.read(by_driver[driver], rated_before, step)
            if drivers is not None or any(trip.rated.any() for trip in trips):
                rated[driver] = trips
        except InputError as error:
            refusals.append(error)
    for driver in sorted(known.keys() & by_driver.keys() - set(asked)):
        try:
            records = [record for record in by_driver[driver] if record.name in known[driver].trips]
            check_ratings(driver, trips := reader.read(records, known[driver].trips, training))
            trained_before[driver] = trips
        except InputError as error:
            refusals.append(InputError(Message("workload.left_out_of_pool", cause=error.cause), error.source))
    trained = train_drivers(rated, settings, training, trained_before=trained_before)
    refusals += trained.refusals
    if unread := reader.unread:
        refusals.append(
            InputError(Message("workload.files_left_out", trips=unread[:_MOST_NAMED], count=len(unread)))
        )
    if not trained.personal and not refusals:
        refusals.append(InputError(Message("workload.nobody_rated")))
    return Trained(trained.personal, stamps, trained.pooled, tuple(refusals))


def _stretch(progress: Progress, start: float, end: float, share: float) -> None:
    progress(start + share * (end - start))


class _RatedTrips:
    """Reads the trips that have ratings, and as few of the others as it can."""

    def __init__(self, store: WorkloadStore) -> None:
        self._store, self._rated_ids = store, set(store.rated_ids())
        self._layouts_without_ratings: set[tuple[str, str]] = set()
        self.unread: list[str] = []
        """The trips that may have ratings, but whose logs cannot be read."""

    def read(
        self, records: Iterable[TripRecord], rated_before: Collection[str], progress: Progress
    ) -> list[Fragments]:
        """Refuses if the log of a trip that is known to be rated is gone, since the model would lose it."""
        trips = []
        for record in records:
            progress(0)
            if record.id not in self._rated_ids and record.name not in rated_before:
                if (record.layout, record.options) in self._layouts_without_ratings:
                    continue
                if record.file_problem():
                    self.unread.append(record.name)
                    continue
            trip, stored = record.load(), self._store.ratings(record.id)
            if record.layout and Role.WORKLOAD not in trip.columns:
                self._layouts_without_ratings.add((record.layout, record.options))
            if ratings := stored.ratings if stored else logged_ratings(trip):
                trips.append(fragments_of(trip).rated_by(ratings))
        return trips
