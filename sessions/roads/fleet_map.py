"""What the fleet map shows: the routes driven, and where episodes cluster."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.engine.roads.hotspots import Hotspot, PlacedEpisode, find_hotspots
from roadjury.engine.roads.track import Track
from roadjury.engine.style.tables import Judged, episodes_table, judge_trips
from roadjury.sessions.export.outputs import check_outputs
from roadjury.sessions.roads.geojson import write_geojson
from roadjury.sessions.study import Study
from roadjury.sessions.trips.store import TripRecord

_TRIPS_PER_BATCH = 200
_MOST_ROUTES, _MOST_ROUTE_POINTS = 300, 200_000


@dataclass(frozen=True, eq=False)
class FleetMap:
    hotspots: list[Hotspot]
    routes_deg: Floats
    """Shape (n, 2): longitude and latitude, with NaN between routes. A large fleet shows a sample of them."""


def survey_fleet(study: Study, progress: Progress = ignore_progress) -> FleetMap:
    with_track = study.roads.located_trip_ids()
    records = [record for record in study.trips.records() if record.id in with_track]
    episodes = []
    for record, trip, places in _judged_with_places(study, records, part_of(progress, 0, 2)):
        for episode, *place in zip(
            trip.episodes, places["street"].tolist(), places["longitude"], places["latitude"], strict=True
        ):
            if np.isfinite(place[-1]):
                episodes.append(
                    PlacedEpisode(
                        record.id, record.name, _driver(record), episode.peak_s, episode.cause, *place
                    )
                )
    hotspots = find_hotspots(episodes, _tracks(study, records, part_of(progress, 1, 2)))
    shown = records[:: len(records) // _MOST_ROUTES + 1]
    routes = [
        _route_deg(track, _MOST_ROUTE_POINTS // len(shown))
        for _, _, track in _tracks(study, shown, ignore_progress)
    ]
    return FleetMap(hotspots, np.concatenate([np.empty((0, 2)), *routes]))


def export_episodes(study: Study, path: Path, progress: Progress = ignore_progress) -> None:
    """Writes every episode, with its coordinates and street, as GeoJSON."""
    import pandas as pd

    records = study.trips.records()
    check_outputs([path], (record.file for record in records))
    judged = _judged_with_places(study, records, progress)
    tables = [episodes_table([trip]).assign(**places) for _, trip, places in judged]
    credit = study.roads.map.credit if study.roads.map else ""
    write_geojson(path, pd.concat(tables) if tables else pd.DataFrame(), credit)


def _judged_with_places(
    study: Study, records: list[TripRecord], progress: Progress
) -> Iterator[tuple[TripRecord, Judged, dict[str, np.ndarray]]]:
    """Each trip that has episodes, with the places of their peaks."""
    for start in range(0, len(records), _TRIPS_PER_BATCH):
        progress(start / len(records))
        batch = records[start : start + _TRIPS_PER_BATCH]
        for record, trip in zip(
            batch, judge_trips(list(map(study.trips.measured, batch)), study.jury), strict=True
        ):
            if trip.episodes:
                yield (
                    record,
                    trip,
                    study.roads.places(record.id, np.array([each.peak_s for each in trip.episodes])),
                )


def _tracks(study: Study, records: list[TripRecord], progress: Progress) -> Iterator[tuple[int, str, Track]]:
    for done, record in enumerate(records):
        progress(done / len(records))
        if track := study.roads.track(record.id):
            yield record.id, _driver(record), track


def _driver(record: TripRecord) -> str:
    """Trips with no named driver count as one driver's, or a habit would be blamed on the place."""
    return "Unnamed driver" if record.driver == record.name else record.driver


def _route_deg(track: Track, most_points: int) -> Floats:
    """Every few fixes, with NaN at each gap and at the end."""
    stride = len(track.time_s) // most_points + 1
    pieces = np.split(track.points_deg, np.flatnonzero(track.gaps()) + 1)
    return np.vstack([part for piece in pieces for part in (piece[::stride], piece[-1], (np.nan, np.nan))])
