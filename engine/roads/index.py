"""A map's index: its roads in an SQLite file with an R-tree, built once for each extract."""

import hashlib
import json
import sqlite3
import tempfile
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.roads.classes import RoadClass
from roadjury.engine.roads.extract import Way, read_ways
from roadjury.engine.roads.plane import Plane, nearest_share
from roadjury.engine.roads.ways import Ways

CREDIT = "© OpenStreetMap contributors"
LARGEST_EXTRACT_GB = 5.0
_INDEX_VERSION = 1
"""Raise it when tags are read differently or the tables change, so that extracts are indexed anew."""
_UNITS_PER_DEGREE = 1e7
_HASH_BLOCK_BYTES = 1 << 22
_HASHING_SHARE = 0.02
# The class is the tree's third axis, so that a wide view finds the major roads without visiting the rest.
_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE ways (
    id INTEGER PRIMARY KEY, way_id, road_class, name, forward, backward, forward_kmh, backward_kmh, points
);
CREATE VIRTUAL TABLE boxes USING rtree(id, west, east, south, north, class_from, class_to);
CREATE TABLE summary (ways, ways_with_limit, west, south, east, north);
"""
_SUMMARISE = """
INSERT INTO summary SELECT count(*), count(coalesce(forward_kmh, backward_kmh)),
    min(west), min(south), max(east), max(north) FROM boxes JOIN ways USING (id)
"""
_WAYS_IN_BOXES = """
WITH wanted AS MATERIALIZED (
    SELECT json_extract(value, '$[0]') AS west, json_extract(value, '$[1]') AS south,
        json_extract(value, '$[2]') AS east, json_extract(value, '$[3]') AS north FROM json_each(?)
)
SELECT way_id, road_class, forward, backward, forward_kmh, backward_kmh, name, points FROM ways WHERE id IN (
    SELECT id FROM wanted CROSS JOIN boxes WHERE boxes.east >= wanted.west AND boxes.west <= wanted.east
        AND boxes.north >= wanted.south AND boxes.south <= wanted.north AND class_from <= ? LIMIT ?
)
"""


class MapSummary(NamedTuple):
    ways: int
    ways_with_limit: int
    box_deg: tuple[float, float, float, float]
    """West, south, east and north."""


@dataclass(frozen=True)
class RoadMap:
    """An indexed extract. It holds nothing open, so any thread or process may use it."""

    index_path: Path

    @property
    def fingerprint(self) -> str:
        """Stands for the extract's content and for how it was read."""
        return self.index_path.stem

    @classmethod
    def cached(cls, fingerprint: str, folder: Path) -> "RoadMap | None":
        road_map = cls(folder / f"{fingerprint}.roads")
        return road_map if road_map.index_path.parent == folder and road_map.index_path.is_file() else None

    def summary(self) -> MapSummary:
        [(ways, ways_with_limit, *box_deg)] = self._query("SELECT * FROM summary")
        return MapSummary(ways, ways_with_limit, tuple(box_deg))

    def ways_in(self, boxes_deg: Floats, down_to: RoadClass = RoadClass.TRACK, most: int = -1) -> Ways:
        """The ways whose bounds touch any of the boxes, which are rows of west, south, east and north."""
        rows = self._query(_WAYS_IN_BOXES, json.dumps(boxes_deg.tolist()), down_to.value, most)
        numbers = np.array([row[:6] for row in rows], float).reshape(-1, 6)
        lines = [row[7] for row in rows]
        return Ways(
            way_id=numbers[:, 0].astype(np.int64),
            road_class=numbers[:, 1].astype(np.int8),
            name=[row[6] for row in rows],
            is_open=numbers[:, 2:4] > 0,
            limit_kmh=numbers[:, 4:6],
            points_deg=np.frombuffer(b"".join(lines), "<i4").reshape(-1, 2) / _UNITS_PER_DEGREE,
            way_of_point=np.repeat(np.arange(len(rows)), [len(line) // 8 for line in lines]),
        )

    def way_near(self, point_deg: Floats, within_m: float) -> Ways | None:
        """The one nearest way, if any is that near."""
        plane = Plane(*point_deg)
        ways = self.ways_in(plane.degrees(np.array([-1, 1]) * within_m * (1 + 1j)).reshape(1, 4))
        points_m, starts = plane.metres(ways.points_deg), ways.segment_starts
        starts_m, ends_m = points_m[starts], points_m[starts + 1]
        distance_m = abs(
            starts_m + nearest_share(np.zeros(1, complex), starts_m, ends_m) * (ends_m - starts_m)
        )
        if distance_m.min(initial=np.inf) > within_m:
            return None
        return ways.only(ways.way_of_point[starts[distance_m.argmin()]])

    def _query(self, sql: str, *values: Any) -> list[Any]:
        try:
            with closing(sqlite3.connect(self.index_path)) as index:
                return index.execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            self.index_path.unlink(missing_ok=True)
            raise InputError(Message("roads.index_damaged")) from error


def open_map(extract: Path, folder: Path, progress: Progress = ignore_progress) -> RoadMap:
    """The extract's index in `folder`, which is built unless it is there already."""
    fingerprint = _fingerprint(extract, lambda share: progress(share * _HASHING_SHARE))
    if road_map := RoadMap.cached(fingerprint, folder):
        with suppress(InputError):  # A damaged index removes itself, and is built again.
            road_map.summary()
            return road_map
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            draft = Path(scratch) / "draft"
            _build(extract, draft, lambda share: progress(_HASHING_SHARE + share * (1 - _HASHING_SHARE)))
            return RoadMap(draft.replace(folder / f"{fingerprint}.roads"))
    except (OSError, sqlite3.OperationalError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(Message("roads.cannot_index", folder=folder, reason=reason), extract) from error


def _fingerprint(extract: Path, progress: Progress) -> str:
    digest = hashlib.sha256()
    try:
        if (size := extract.stat().st_size) > LARGEST_EXTRACT_GB * 1e9:
            cause = Message("roads.too_large", size_gb=size / 1e9, most_gb=LARGEST_EXTRACT_GB)
            raise InputError(cause, extract)
        with extract.open("rb") as file:
            while block := file.read(_HASH_BLOCK_BYTES):
                digest.update(block)
                progress(file.tell() / max(size, file.tell()))
    except OSError as error:
        raise InputError(Message("roads.cannot_read", reason=error.strerror), extract) from error
    return f"{digest.hexdigest()[:32]}-{_INDEX_VERSION}"


def _build(extract: Path, draft: Path, progress: Progress) -> None:
    with closing(sqlite3.connect(draft)) as index:
        index.executescript(_SCHEMA)
        count = 0
        for ways in filter(None, read_ways(extract, progress)):
            _insert(index, ways, count)
            count += len(ways)
        if not count:
            raise InputError(Message("roads.no_roads"), extract)
        index.execute(_SUMMARISE)
        index.commit()


def _insert(index: sqlite3.Connection, ways: list[Way], first_id: int) -> None:
    points_deg = np.concatenate([way.points_deg for way in ways])
    ends = np.cumsum([len(way.points_deg) for way in ways])
    starts = np.append(0, ends[:-1])
    (west, south), (east, north) = (
        bound.reduceat(points_deg, starts).T for bound in (np.minimum, np.maximum)
    )
    classes = np.array([way.road_class for way in ways])
    ids = first_id + np.arange(len(ways))
    boxes = np.column_stack([ids, west, east, south, north, classes, classes + 0.5])
    index.executemany("INSERT INTO boxes VALUES (?, ?, ?, ?, ?, ?, ?)", boxes.tolist())
    points = np.rint(points_deg * _UNITS_PER_DEGREE).astype("<i4")
    rows = zip(ids.tolist(), ways, starts.tolist(), ends.tolist(), strict=True)
    index.executemany(
        "INSERT INTO ways VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        ((row_id, *way[:-1], points[start:end].tobytes()) for row_id, way, start, end in rows),
    )
