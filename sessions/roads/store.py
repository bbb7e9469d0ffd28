"""`study.roads`: the study's map, where each trip was driven, and the user's own limits."""

import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.kinematics.windows import Windows
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.engine.roads.index import CREDIT, RoadMap, open_map
from roadjury.engine.roads.limits import with_limits
from roadjury.engine.roads.located import Located, PlaceLimits, coverage_note, locate
from roadjury.engine.roads.matched import MatchedRoads
from roadjury.engine.roads.track import Track
from roadjury.engine.roads.user_limits import Correction, TripLimit, UserLimit, Zone
from roadjury.sessions.roads.limit_store import delete_limits, read_limits, write_limit
from roadjury.sessions.storage.file_format import Topic
from roadjury.sessions.storage.folders import cache_folder
from roadjury.sessions.storage.trip_arrays import get_arrays, put_arrays
from roadjury.sessions.study_file import AnyPath

if TYPE_CHECKING:
    from roadjury.sessions.study import Study

_TRACK, _ROADS = "track", "roads"
_TRIPS_PER_COMMIT = 200


class StudyMap(NamedTuple):
    path: str
    fingerprint: str
    credit: str

    @property
    def name(self) -> str:
        return self.path.replace("\\", "/").rpartition("/")[2]


class Coverage(NamedTuple):
    trips_with_track: int
    matched_share: float
    """Of the distance of those trips."""
    limited_share: float


def index_map(path: AnyPath, progress: Progress = ignore_progress) -> RoadMap:
    """An OpenStreetMap extract's index, which is built in the user's cache unless it is there already."""
    return open_map(Path(path), _index_folder(), progress)


def _index_folder() -> Path:
    return cache_folder() / "maps"


class RoadStore:
    """Tracks and matched roads are kept in the study, so limits need neither the logs nor the map."""

    def __init__(self, study: "Study") -> None:
        self._study, self._database = study, study.database
        self._shared: tuple[str, list[Zone], dict[int, float]] | None = None

    @property
    def revision(self) -> str:
        """Changes whenever the limits of a trip in the study may have."""
        return self._study.setting("roads_revision", "")

    @property
    def map(self) -> StudyMap | None:
        stored = self._study.setting("map")
        return StudyMap(*stored) if stored else None

    @property
    def road_map(self) -> RoadMap | None:
        """The map's index, if this computer has it."""
        return RoadMap.cached(chosen.fingerprint, _index_folder()) if (chosen := self.map) else None

    def find_map(self, progress: Progress = ignore_progress) -> RoadMap | None:
        """As `road_map`, but a lost index is rebuilt from the extract, which may lie beside the study."""
        if (chosen := self.map) and not self.road_map:
            for path in filter(Path.is_file, (Path(chosen.path), self._study.path.with_name(chosen.name))):
                with suppress(InputError):
                    # Only the same extract will do: another would change limits unasked.
                    if index_map(path, progress).fingerprint == chosen.fingerprint:
                        break
        return self.road_map

    def use_map(self, path: AnyPath, progress: Progress = ignore_progress, *, credit: str = CREDIT) -> None:
        """Indexes an OpenStreetMap extract and matches the trips to it, as it will those added later.

        A trip that lies wholly off this map keeps the roads that an earlier one gave it.
        """
        chosen = StudyMap(
            str(Path(path).absolute()), index_map(path, part_of(progress, 0, 2)).fingerprint, credit
        )
        with self._study.transaction():
            self._study.set_setting("map", chosen, Topic.ROADS)
            self._revise()
        self.locate_trips(part_of(progress, 1, 2))

    def remove_map(self) -> None:
        """Forgets the map and the limits that it gave. The user's own limits stay."""
        with self._database.transaction() as changes:
            changes.execute("DELETE FROM trip_arrays WHERE kind = ?", (_ROADS,))
            changes.execute(
                "UPDATE trip_place SET map_fingerprint = NULL, matched_share = 0, limited_share = 0"
            )
            self._study.set_setting("map", None, Topic.ROADS)
            self._revise()

    def located_trip_ids(self) -> set[int]:
        """The trips that have a track."""
        return {row[0] for row in self._database.query("SELECT trip_id FROM trip_place WHERE has_track")}

    def waiting_trip_ids(self) -> list[int]:
        """The trips whose positions have not been read, or not been matched to the present map."""
        rows = self._database.query(
            "SELECT id FROM trip LEFT JOIN trip_place ON id = trip_id"
            " WHERE trip_id IS NULL OR has_track AND ?1 IS NOT NULL AND map_fingerprint IS NOT ?1",
            (chosen.fingerprint if (chosen := self.map) else None,),
        )
        return [trip_id for (trip_id,) in rows]

    def locate_trips(self, progress: Progress = ignore_progress) -> None:
        """Catches up on the waiting trips, as far as their logs and the map can be found."""
        road_map, waiting = self.find_map(progress), self.waiting_trip_ids()
        for start in range(0, len(waiting), _TRIPS_PER_COMMIT):
            found = {}
            for done, trip_id in enumerate(waiting[start : start + _TRIPS_PER_COMMIT], start):
                progress(done / len(waiting))
                if located := self._locate(trip_id, road_map):
                    found[trip_id] = located
            progress(done / len(waiting))
            with self._study.transaction():
                for trip_id in filter(self._study.trips.record, found):
                    self.put(trip_id, found[trip_id])
                if found:
                    self._revise()

    def put(self, trip_id: int, located: Located) -> None:
        """Stores where a trip was driven. If it found no roads, those from an earlier map stay."""
        with self._database.transaction() as changes:
            if located.track:
                put_arrays(self._database, trip_id, _TRACK, located.track.to_arrays())
            else:
                changes.execute(
                    "DELETE FROM trip_arrays WHERE trip_id = ? AND kind IN (?, ?)", (trip_id, _TRACK, _ROADS)
                )
            if located.roads.stretches:
                put_arrays(self._database, trip_id, _ROADS, located.roads.to_arrays())
            else:
                located = Located(located.track, self.matched(trip_id), located.map_fingerprint)
            row = (trip_id, located.track is not None, located.map_fingerprint, *located.coverage())
            changes.execute("INSERT OR REPLACE INTO trip_place VALUES (?, ?, ?, ?, ?)", row)

    def track(self, trip_id: int) -> Track | None:
        arrays = get_arrays(self._database, trip_id, _TRACK)
        return Track.from_arrays(arrays) if arrays else None

    def matched(self, trip_id: int) -> MatchedRoads:
        arrays = get_arrays(self._database, trip_id, _ROADS)
        return MatchedRoads.from_arrays(arrays) if arrays else MatchedRoads()

    def places(self, trip_id: int, time_s: Floats) -> dict[str, np.ndarray]:
        """The `latitude`, `longitude` and `street` at these times. All three are private unless asked for."""
        track, roads = self.track(trip_id), self.matched(trip_id)
        longitude, latitude = track.at(time_s).round(6).T if track else np.full((2, len(time_s)), np.nan)
        return {
            "latitude": latitude,
            "longitude": longitude,
            "street": roads.column("name", "")[roads.index_at(time_s)],
        }

    def coverage(self) -> Coverage:
        [row] = self._database.query(
            "SELECT count(*), total(matched_share * distance_km), total(limited_share * distance_km),"
            " total(distance_km) FROM trip JOIN trip_place ON id = trip_id WHERE has_track"
        )
        return Coverage(row[0], row[1] / (row[3] or 1), row[2] / (row[3] or 1))

    def notes(self, trip_id: int) -> tuple[Message, ...]:
        """What the map did for the trip, if the study has one."""
        if not (chosen := self.map):
            return ()
        rows = self._database.query(
            "SELECT has_track, matched_share, limited_share FROM trip_place"
            " WHERE trip_id = ? AND (NOT has_track OR matched_share OR map_fingerprint = ?)",
            (trip_id, chosen.fingerprint),
        )
        return (coverage_note(*rows[0]) if rows else Message("roads.not_matched"),)

    def limits(self) -> dict[int, UserLimit]:
        """The user's own limits, by id."""
        return read_limits(self._database)

    @property
    def corrections_kmh(self) -> dict[int, float]:
        """The user's limits for mapped roads, by OpenStreetMap way."""
        return self._fleet_limits()[2]

    def set_limit(self, limit: UserLimit, limit_id: int | None = None) -> int:
        """Adds a `Zone`, `TripLimit` or `Correction`, or replaces the limit with that id. Returns the id."""
        if isinstance(limit, TripLimit) and not self._study.trips.record(limit.trip_id):
            raise InputError(Message("roads.no_such_trip", trip_id=limit.trip_id))
        with self._study.transaction():
            self._revise()
            return write_limit(self._database, limit, limit_id)

    def remove_limits(self, limit_ids: Iterable[int]) -> None:
        with self._study.transaction():
            delete_limits(self._database, limit_ids)
            self._revise()

    def with_limits(self, trip_id: int, windows: Windows) -> Windows:
        """The trip's windows with their road classes, and the limits of the map and of the user."""
        if not self.revision:
            return windows
        _, zones, corrections_kmh = self._fleet_limits()
        own = read_limits(self._database, "trip_id = ?", trip_id).values()
        return with_limits(
            windows,
            self.matched(trip_id),
            track=self.track(trip_id) if zones else None,
            zones=zones,
            trip_limits=[limit for limit in own if isinstance(limit, TripLimit)],
            corrections_kmh=corrections_kmh,
        )

    def place_limits(
        self, road_map: RoadMap | None = None, progress: Progress = ignore_progress
    ) -> PlaceLimits:
        """The study's map or another, with its zones and corrections, for judging logs outside the study."""
        if not road_map and (chosen := self.map):
            road_map = self.find_map(progress) or index_map(chosen.path, progress)
        return PlaceLimits(road_map, *self._fleet_limits()[1:])

    def _fleet_limits(self) -> tuple[str, list[Zone], dict[int, float]]:
        """The revision, with its zones and corrections. They are read once, not for each trip."""
        revision, kept = self.revision, self._shared
        if kept is None or kept[0] != revision:
            limits = read_limits(self._database, "trip_id IS NULL").values()
            zones = [limit for limit in limits if isinstance(limit, Zone)]
            corrections_kmh = {each.way_id: each.limit_kmh for each in limits if isinstance(each, Correction)}
            kept = self._shared = revision, zones, corrections_kmh
        return kept

    def _locate(self, trip_id: int, road_map: RoadMap | None) -> Located | None:
        """None where nothing new can be found. A trip from an earlier release needs its log once more."""
        if track := self.track(trip_id):
            return locate(track, road_map) if road_map else None
        with suppress(InputError):
            if record := self._study.trips.record(trip_id):
                return locate(Track.of(record.load()), road_map)
        return None

    def _revise(self) -> None:
        self._study.set_setting("roads_revision", uuid.uuid4().hex, Topic.ROADS)
