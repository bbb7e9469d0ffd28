"""Finds the logs among files and folders."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from roadjury.engine.text import natural_key
from roadjury.engine.trips.columns.column_roles import sensor_in
from roadjury.engine.trips.result_tables import is_named_like_a_result, is_result_table

# Only what is known to be no log is passed over. Anything else is read, or refused with a reason.
_OTHER_SUFFIXES = re.compile(
    r"\.(dbc|arxml|md|rst|pdf|docx?|odt|rtf|pptx?|html?|png|jpe?g|gif|svg|bmp|ico|heic|mp[34]|mov|avi|mkv|m4a"
    r"|wav|caf|pyc?|ipynb|m|r|sh|bat|exe|dll|ini|cfg|toml|ya?ml|lnk|url|tmp|bak|phyphox|npy|rjpack|roadjury.*)$"
)
_OTHER_NAMES = re.compile(
    r"(licen[cs]e|copying|notice|readme|changelog|authors)\b.*|thumbs\.db|[.~].*|__macosx"
)
_NUMPY_MAGIC = b"\x93NUMPY"
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt")


def find_trip_sources(paths: Iterable[Path]) -> list[Path]:
    """Each log once, in natural order. A file that is named outright is never passed over."""
    found = (source for path in paths for source in (_walk(path) if path.is_dir() else [path]))
    return list({os.path.abspath(source): source for source in found}.values())  # noqa: PTH100


def export_files(folder: Path) -> list[Path]:
    """The sensors' tables, if this folder is one recording with a file for each sensor."""
    try:
        return _export_files(folder, [file.name for file in folder.iterdir()])
    except OSError:
        return []


def _export_files(folder: Path, names: list[str]) -> list[Path]:
    tables = [name for name in names if name.lower().endswith(_TABLE_SUFFIXES) and not _is_other(name)]
    tables = [name for name in tables if not _is_own_result(folder / name)]
    if not tables or len(tables) > 60:
        return []
    # A name with a number in it is one of a series of trips, not a sensor.
    sensors = [sensor_in(Path(name).stem) for name in tables if not re.search(r"\d", name)]
    located = sum(sensor in ("gps", "position") for sensor in sensors)
    inertial = sum(sensor in ("accel", "gyro", "gravity") for sensor in sensors)
    lower = {name.lower() for name in names}
    marked = ("meta" in lower and (folder / "meta" / "device.csv").exists()) or (
        located + inertial > 0 and not lower.isdisjoint(("metadata.csv", "raw_gps.txt"))
    )
    if marked or (located == 1 and 0 < inertial == len(tables) - 1):
        return [folder / name for name in sorted(tables)]
    return []


def _walk(top: Path) -> Iterator[Path]:
    unreadable: list[Path] = []
    for place, folders, names in os.walk(top, onerror=lambda error: unreadable.append(Path(error.filename))):
        folder = Path(place)
        members = {file.name for file in _export_files(folder, [*folders, *names])}
        folders[:] = sorted(
            (name for name in folders if not _is_other(name) and not (members and name == "meta")),
            key=natural_key,
        )
        if members:
            yield folder
        for name in sorted(set(names) - members, key=natural_key):
            if not (_is_other(name) or _is_own_result(folder / name) or _is_array(folder / name)):
                yield folder / name
    yield from unreadable


def _is_other(name: str) -> bool:
    name = name.lower()
    return bool(_OTHER_SUFFIXES.search(name) or _OTHER_NAMES.fullmatch(name))


def _is_own_result(file: Path) -> bool:
    return file.name in ("panel.json", "rules.json") or (
        is_named_like_a_result(file.name) and is_result_table(file)
    )


def _is_array(file: Path) -> bool:
    """A bare NumPy array has no names, units or times."""
    if "." in file.name:
        return False
    try:
        with file.open("rb") as stream:
            return stream.read(len(_NUMPY_MAGIC)) == _NUMPY_MAGIC
    except OSError:
        return False
