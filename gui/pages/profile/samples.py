"""Random samples of a study's trips, which describe a fleet of any size in a few seconds."""

from collections.abc import Sequence

from roadjury.engine.compare.pool import sample_rows
from roadjury.engine.pipeline import Measured
from roadjury.engine.progress import Progress
from roadjury.sessions.trips.store import TripRecord, TripStore


def sample_records(store: TripStore, trip_ids: Sequence[int], most: int) -> list[TripRecord]:
    """At most `most` of these trips, the same on every run. Any without measurements is passed over."""
    records = store.records(trip_ids[row] for row in sample_rows(len(trip_ids), most))
    return [record for record in records if store.is_measured(record.id)]


def load_measured(store: TripStore, records: Sequence[TripRecord], progress: Progress) -> list[Measured]:
    trips = []
    for index, record in enumerate(records):
        progress(index / len(records))
        trips.append(store.measured(record))
    return trips
