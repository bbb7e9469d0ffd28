"""Finds the logs among files and folders."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.io.table_files import open_tables
from roadjury.engine.text import natural_key
from roadjury.engine.trips.columns.candidates import tables_show_motion
from roadjury.engine.trips.columns.column_roles import names_only_a_sensor, sensor_in
from roadjury.engine.trips.result_tables import is_named_like_a_result, is_result_table, is_rules_document

# Only what is known to be no log is passed over. Anything else is read, or refused with a reason.
_OTHER_SUFFIXES = re.compile(
    r"\.(dbc|arxml|md|rst|pdf|docx?|odt|rtf|pptx?|html?|png|jpe?g|gif|svg|bmp|ico|heic|mp[34]|mov|avi|mkv|m4a"
    r"|wav|caf|pyc?|ipynb|m|r|sh|bat|exe|dll|ini|cfg|toml|ya?ml|lnk|url|tmp|bak|phyphox|npy"
    r"|fis|rjpack|roadjury.*|m4v|webm|m?ts|m2ts|mpg|wmv|osm(\.gz|\.bz2)?|pbf)$"
)
_OTHER_NAMES = re.compile(
    r"(licen[cs]e|copying|notice|readme|changelog|authors)\b.*|thumbs\.db|[.~].*|__macosx"
)
_NUMPY_MAGIC = b"\x93NUMPY"
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
_BAG_SUFFIXES = (".db3", ".mcap", ".db3.zstd", ".mcap.zstd")
_EXPORT_MARKS = ("metadata.csv", "raw_gps.txt")
"""Sensor Logger and UAH-DriveSet write these."""
_MOST_SENSORS = 60


def find_trip_sources(paths: Iterable[Path]) -> list[Path]:
    """Each log once, in natural order. A file that is named outright is never passed over."""
    found = (source for path in paths for source in (_walk(path) if path.is_dir() else [path]))
    return list({os.path.abspath(source): source for source in found}.values())  # noqa: PTH100


def export_files(folder: Path) -> list[Path]:
    """The files of a folder that is one recording: a ROS 2 bag, or a phone's table for each sensor."""
    try:
        return _export_files(folder, [file.name for file in folder.iterdir()])
    except OSError:
        return []


def bag_files(folder: Path) -> list[Path]:
    """The parts of the ROS 2 bag that this folder is, if it is one."""
    return _bag_files(folder, [file.name for file in folder.iterdir()])


def _bag_files(folder: Path, names: list[str]) -> list[Path]:
    parts = [folder / name for name in sorted(names) if name.endswith(_BAG_SUFFIXES)]
    return parts if "metadata.yaml" in names else []


def _export_files(folder: Path, names: list[str]) -> list[Path]:
    if parts := _bag_files(folder, names):
        return parts
    tables = [name for name in names if name.lower().endswith(_TABLE_SUFFIXES) and not _is_other(name)]
    tables = [name for name in tables if not _is_own_result(folder / name)]
    if not tables or len(tables) > _MOST_SENSORS:
        return []
    # A name with a number in it is one of a series of trips, not a sensor.
    sensors = {name: sensor_in(Path(name).stem) for name in tables if not re.search(r"\d", name)}
    located = [
        name
        for name in sensors
        if sensors[name] in ("gps", "position") and names_only_a_sensor(Path(name).stem)
    ]
    inertial = [name for name in sensors if sensors[name] in ("accel", "gyro", "gravity")]
    lower = {name.lower() for name in names}
    is_phyphox = "meta" in lower and (folder / "meta" / "device.csv").exists()
    marked = is_phyphox or (bool(located or inertial) and not lower.isdisjoint(_EXPORT_MARKS))
    with_place = sum(sensor in ("gps", "position") for sensor in sensors.values())
    if not marked and not (with_place == 1 and 0 < len(inertial) == len(tables) - 1):
        return []
    # Drives that lie beside the export, or are named like its sensors, are logs of their own.
    drives = [name for name in tables if name not in located and _shows_motion(folder / name)]
    if not located and len(drives) == 1 and (inertial or is_phyphox):
        drives = [
            name for name in drives if name in inertial
        ]  # The one table with motion is the export's own.
    if drives and not (located and (inertial or is_phyphox)):
        return []
    return [folder / name for name in sorted(set(tables) - set(drives))]


def _shows_motion(file: Path) -> bool:
    try:
        return tables_show_motion(open_tables(file), {})
    except InputError:
        return False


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
    if file.name in ("panel.json", "rules.json") or is_rules_document(file):
        return True
    return is_named_like_a_result(file.name) and is_result_table(file)


def _is_array(file: Path) -> bool:
    """A bare NumPy array has no names, units or times."""
    if "." in file.name:
        return False
    try:
        with file.open("rb") as stream:
            return stream.read(len(_NUMPY_MAGIC)) == _NUMPY_MAGIC
    except OSError:
        return False
