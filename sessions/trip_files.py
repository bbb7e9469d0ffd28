"""Reading a trip's file for a study, and recognising the file later."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from roadjury.engine.analysis import Measured, MeasureSettings, measure_file
from roadjury.engine.errors import InputError
from roadjury.engine.trips.trip import ReadOptions
from roadjury.sessions.mappings import recall


@dataclass(frozen=True)
class ImportRequest:
    path: Path
    settings: MeasureSettings
    options: ReadOptions | None = None
    """None uses the mapping that the user has chosen for files like this one, if any."""
    renew_only: bool = False
    """Leaves out trips that are not in the study, or are no longer by the time the file has been read."""

    def __str__(self) -> str:
        return str(self.path)


@dataclass(frozen=True)
class Imported:
    path: Path
    sha256: str
    stamp: str
    options: ReadOptions
    settings: MeasureSettings
    trips: list[Measured]


def import_file(request: ImportRequest) -> Imported:
    path = request.path.absolute()
    options = request.options or recall(path) or ReadOptions()
    try:
        # Before reading, so that a file that grows meanwhile counts as changed.
        stamp = stamp_of(path)
        trips = measure_file(path, options, request.settings)
        return Imported(path, hash_of(path), stamp, options, request.settings, trips)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error


def stamp_of(source: Path) -> str:
    stats = [file.stat() for file in _files(source)]
    return f"{sum(stat.st_size for stat in stats)} {max((stat.st_mtime_ns for stat in stats), default=0)}"


def hash_of(source: Path) -> str:
    """SHA-256 of a file, or of a folder's files one after another in the order of their names."""
    digest = hashlib.sha256()
    for path in _files(source):
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


def _files(source: Path) -> list[Path]:
    if not source.is_dir():
        return [source]
    return sorted((path for path in source.iterdir() if path.is_file()), key=lambda path: path.name)
