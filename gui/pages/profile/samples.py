"""Random samples of a study's trips, which describe a fleet of any size in a few seconds."""

from collections.abc import Sequence

from roadjury.engine.compare.pool import sample_rows
from roadjury.engine.pipeline import Measured
from roadjury.engine.progress import Progress
from roadjury.sessions.trips.store import TripStore


def sample_trips(store: TripStore, trip_ids: Sequence[int], most: int, progress: Progress) -> list[Measured]:
    """At most `most` of these trips, the same on every run. Any without measurements is passed over."""
    records, trips = store.records(trip_ids[row] for row in sample_rows(len(trip_ids), most)), []
    for index, record in enumerate(records):
        progress(index / len(records))
        if store.is_measured(record.id):
            trips.append(store.measured(record))
    return trips
