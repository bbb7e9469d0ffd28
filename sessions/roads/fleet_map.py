"""What the fleet map shows and exports: the routes driven, the episodes' places, and where they cluster."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.engine.roads.hotspots import Hotspot, PlacedEpisode, find_hotspots
from roadjury.engine.roads.track import Track
from roadjury.sessions.casework.reviews import Decision
from roadjury.sessions.export.outputs import check_outputs
from roadjury.sessions.roads.geojson import write_geojson
from roadjury.sessions.roads.store import Coverage
from roadjury.sessions.study import Study
from roadjury.sessions.trips.record import TripRecord

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROUTES, _MOST_ROUTE_POINTS = 300, 200_000
_UNNAMED_DRIVER = "Unnamed driver"
"""Trips with no named driver count as one driver's, or a habit would be blamed on the place."""


@dataclass(frozen=True, eq=False)
class FleetMap:
    hotspots: list[Hotspot]
    routes_deg: Floats
    """Shape (n, 2): longitude and latitude, with NaN between routes. A large fleet shows a sample of them."""
    coverage: Coverage
    waiting_trips: int


def survey_fleet(study: Study, progress: Progress = ignore_progress) -> FleetMap:
    matching = study.roads.coverage(), len(study.roads.waiting_trip_ids())
    if not (with_track := study.roads.located_trip_ids()):
        return FleetMap([], np.empty((0, 2)), *matching)
    records = [record for record in study.trips.records() if record.id in with_track]
    table = _placed_episodes(study, part_of(progress, 0, 2))
    table = table[table.latitude.notna() & table.trip_id.isin(with_track)]
    table = table.assign(driver=table.driver.where(table.driver != table.trip, _UNNAMED_DRIVER))
    columns = ["trip_id", "trip", "driver", "peak_s", "cause", "street", "longitude", "latitude"]
    episodes = list(map(PlacedEpisode._make, table[columns].itertuples(index=False)))
    hotspots = find_hotspots(episodes, _tracks(study, records, part_of(progress, 1, 2)))
    shown = records[:: len(records) // _MOST_ROUTES + 1]
    tracks = _tracks(study, shown, lambda _: progress(1))
    routes = [_route_deg(track, _MOST_ROUTE_POINTS // len(shown)) for _, _, track in tracks]
    return FleetMap(hotspots, np.concatenate([np.empty((0, 2)), *routes]), *matching)


def export_episodes(study: Study, path: Path, progress: Progress = ignore_progress) -> None:
    """Writes the table of episodes, with their coordinates and streets, as GeoJSON."""
    from roadjury.sessions.export.fleet_tables import StudyTables

    check_outputs([path], (record.file for record in study.trips.records()))
    fleet = study.fleet.load(progress)
    episodes = next(StudyTables(study, fleet, fleet, coordinates=True).episodes(progress))
    write_geojson(path, episodes, study.roads.map.credit if study.roads.map else "")


def _placed_episodes(study: Study, progress: Progress) -> "pd.DataFrame":
    """The fleet's episodes that were not dismissed, each with the place of its peak."""
    table = study.fleet.load(part_of(progress, 0, 2)).episodes
    table = table[table.decision != Decision.DISMISSED]
    count, peaks_s, trips = len(table), table.peak_s.to_numpy(), table.groupby("trip_id").indices
    places = {"latitude": np.empty(count), "longitude": np.empty(count), "street": np.empty(count, object)}
    for done, (trip_id, rows) in enumerate(trips.items()):
        progress((1 + done / len(trips)) / 2)
        for name, values in study.roads.places(int(trip_id), peaks_s[rows]).items():
            places[name][rows] = values
    return table.assign(**places)


def _tracks(study: Study, records: list[TripRecord], progress: Progress) -> Iterator[tuple[int, str, Track]]:
    for done, record in enumerate(records):
        progress(done / len(records))
        if track := study.roads.track(record.id):
            yield record.id, record.driver if record.has_driver else _UNNAMED_DRIVER, track


def _route_deg(track: Track, most_points: int) -> Floats:
    """Every few fixes, with NaN at each gap and at the end."""
    stride = len(track.time_s) // most_points + 1
    pieces = np.split(track.points_deg, np.flatnonzero(track.gaps()) + 1)
    return np.vstack([part for piece in pieces for part in (piece[::stride], piece[-1], (np.nan, np.nan))])
