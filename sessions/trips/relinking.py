"""Finding the files of trips that have moved."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from roadjury.engine.progress import Progress
from roadjury.sessions.trips.log_files import hash_of, stamp_of, stored_path
from roadjury.sessions.trips.store import TripRecord, TripStore


def find_moved(records: Sequence[TripRecord], folder: Path, progress: Progress) -> dict[int, Path]:
    """New paths by trip id. Contents decide, so a renamed file is found and a namesake is not."""
    from roadjury.engine.trips.loading import find_trip_sources

    by_size = defaultdict(list)
    for source in find_trip_sources([folder.absolute()]):
        progress(0)
        by_size[stamp_of(source).split()[0]].append(source)
    hashed, found = cache(hash_of), {}
    for index, record in enumerate(records):
        progress(index / len(records))
        candidates = sorted(
            by_size[record.stamp.split()[0]], key=lambda source: source.name != record.file.name
        )
        if match := next((source for source in candidates if hashed(source) == record.sha256), None):
            found[record.id] = match
    return found


def relink(store: TripStore, found: dict[int, Path]) -> None:
    for trip_id, path in found.items():
        store.update([trip_id], path=stored_path(path), stamp=stamp_of(path), is_superseded=False)
