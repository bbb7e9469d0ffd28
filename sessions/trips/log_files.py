"""Reading a trip's file for a study, and recognising the file later."""

import hashlib
import os
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

import numpy as np

from roadjury.engine.errors import InputError
from roadjury.engine.kinematics.windows import Status
from roadjury.engine.messages import Message
from roadjury.engine.pipeline import Measured, MeasureSettings, each_trip, measure_windows
from roadjury.engine.roads.index import RoadMap
from roadjury.engine.roads.located import Located, locate
from roadjury.engine.roads.track import Track
from roadjury.engine.text import readable
from roadjury.engine.trips.trip import ReadOptions, Trip
from roadjury.sessions.trips.mappings import recall

_SAME_LENGTH_S = 5.0
_SAME_SPEED_KMH = 1.0
_SAME_SHARE = 0.9
"""The share of windows whose speeds must agree. A mended row changes the few windows round it."""
_STANDSTILL_KM = 0.05


@dataclass(frozen=True)
class ImportRequest:
    path: Path
    settings: MeasureSettings
    options: ReadOptions | None = None
    """None uses the mapping that the user has chosen for files like this one, if any."""
    renew_only: bool = False
    """Leaves out trips that are not in the study, or are no longer by the time the file has been read."""
    road_map: RoadMap | None = None

    def __str__(self) -> str:
        return str(self.path)


@dataclass(frozen=True)
class TripDetails:
    """What a study keeps of a trip besides its measurements."""

    located: Located
    logged_starts: tuple[datetime, ...]
    """None, one, or the two that ambiguous dates allow: day first and month first."""
    day_first: bool | None
    layout: str


@dataclass(frozen=True)
class Imported:
    path: Path
    sha256: str
    stamp: str
    options: ReadOptions
    settings: MeasureSettings
    trips: list[Measured]
    details: list[TripDetails]
    """In the order of `trips`."""
    refusals: tuple[InputError, ...] = ()
    """Why other logs in the same file could not be read."""


def import_file(request: ImportRequest) -> Imported:
    """Reads and measures a file. It touches no study, so it can run in another process."""
    path = request.path.absolute()
    options = request.options or recall(path) or ReadOptions()
    try:
        # Before reading, so that a file that grows meanwhile counts as changed.
        stamp = stamp_of(path)
        found, refusals = each_trip(partial(_import_trip, request), options, path)
        trips, details = [trip for trip, _ in found], [detail for _, detail in found]
        return Imported(path, hash_of(path), stamp, options, request.settings, trips, details, refusals)
    except OSError as error:
        raise InputError(Message("files.cannot_read", cause=error.strerror), path) from error


def _import_trip(request: ImportRequest, trip: Trip) -> tuple[Measured, TripDetails]:
    columns = sorted(choice.name for choice in trip.columns.values())
    return measure_windows(trip, request.settings), TripDetails(
        located=locate(Track.of(trip), request.road_map),
        logged_starts=(trip.start_time,) if trip.start_time else trip.start_candidates,
        day_first=trip.day_first,
        layout=hashlib.sha256(ascii(columns).encode()).hexdigest()[:8],
    )


def stamp_of(source: Path) -> str:
    stats = [file.stat() for file in _files(source)]
    return f"{sum(stat.st_size for stat in stats)} {max((stat.st_mtime_ns for stat in stats), default=0)}"


def hash_of(source: Path) -> str:
    """SHA-256 of a file, or of a phone export's tables one after another in the order of their names."""
    return _digest(_files(source))


def log_problem(source: Path, stamp: str, sha256: str) -> str | None:
    """'missing', 'changed' or None. The contents are read only if size or time differ."""
    try:
        return None if _is_unchanged(source, stamp, sha256) else "changed"
    except OSError:
        return "missing"


def _is_unchanged(source: Path, stamp: str, sha256: str) -> bool:
    if stamp_of(source) == stamp or hash_of(source) == sha256:
        return True
    # Studies of format 1 hashed every file in a phone export's folder.
    files = sorted(path for path in source.iterdir() if path.is_file()) if source.is_dir() else []
    visible = [path for path in files if not path.name.startswith(".")]
    return bool(files) and sha256 in (_digest(files), _digest(visible))


def contains_drive(new: Measured, old: Measured) -> bool:
    """Whether `new` holds all the driving of `old`, as when a log has grown or a row was mended."""
    if new.duration_s < old.duration_s - _SAME_LENGTH_S:
        return False
    moving = old.windows.status == Status.MOVING
    if not (moving.any() and len(new.windows)):
        return old.distance_km < _STANDSTILL_KM
    old_s, new_s = ((trip.windows.start_s + trip.windows.end_s) / 2 for trip in (old, new))
    new_kmh = np.interp(old_s[moving], new_s, new.windows.features[:, 0], np.nan, np.nan)
    agrees = np.abs(new_kmh - old.windows.features[moving, 0]) < _SAME_SPEED_KMH
    return bool(agrees.mean() >= _SAME_SHARE)


def stored_path(path: Path) -> str | bytes:
    """The path as SQLite can hold it: as bytes, where the system's name is not UTF-8."""
    return str(path) if readable(path) == str(path) else os.fsencode(path)


def _digest(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


def _files(source: Path) -> list[Path]:
    """Of a folder, only what is read counts, not what a file manager or the user leaves there."""
    if not source.is_dir():
        return [source]
    from roadjury.engine.trips.sources import export_files

    return export_files(source)
