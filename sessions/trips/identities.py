"""Who drove what, and when: from a log's folder, a pattern in its name, or a roster."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePath

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.text import readable
from roadjury.sessions.trips.record import TripRecord

_DATE = r"(?:19|20)\d\d[-_.]?\d\d[-_.]?\d\d(?:[-_ T]?\d\d[-_.:]?\d\d(?:[-_.:]?\d\d)?)?"
_FIELDS = {"driver": "[^/]+?", "vehicle": "[^/]+?", "tag": "[^/]+?", "date": _DATE}
_MOST_WILDCARDS = 6
"""With many more, a name that does not match could take minutes to be found out."""
_DATE_FOLDERS = re.compile(r"(?:/(?:19|20)\d\d(?:[-_./]\d\d?){1,2}|/(?:19|20)\d\d[01]\d[0-3]\d)+$")
"""Such as 2026/03, 2026-03-14 or 20260314, at the end of a path. A number alone may be a driver's."""


@dataclass(frozen=True)
class Identity:
    """What a rule says of a trip. What it leaves empty stays as it is."""

    driver: str | None = None
    vehicle: str | None = None
    tags: tuple[str, ...] = ()
    start: datetime | None = None
    """Only for a trip whose log has no date."""

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def __str__(self) -> str:
        named = {
            "driver": self.driver,
            "vehicle": self.vehicle,
            "tag": ", ".join(self.tags),
            "start": self.start,
        }
        return ", ".join(f"{name} {value}" for name, value in named.items() if value)


Rule = Callable[[TripRecord], Identity]


def driver_from_folder(record: TripRecord) -> Identity:
    """The folder that holds the log names its driver. Folders that are named for a date are passed over."""
    return Identity(driver=_folder_name(record))


def vehicle_from_folder(record: TripRecord) -> Identity:
    return Identity(vehicle=_folder_name(record))


def _folder_name(record: TripRecord) -> str:
    return readable(PurePath(_DATE_FOLDERS.sub("", record.file.parent.as_posix())).name).strip()


class NamePattern:
    """A rule such as `{vehicle}_{driver}_*` or `{driver}/{date}`, for the end of a log's path.

    It has the fields driver, vehicle, tag and date (year first), and `*` for anything.
    The file's suffix may be left out.
    """

    def __init__(self, pattern: str) -> None:
        parts = re.split(r"(\{[^{}]*\}|\*+)", pattern.strip().replace("\\", "/"))
        fields = [part[1:-1] for part in parts[1::2] if part[0] == "{"]
        if not fields or len(set(fields)) < len(fields) or not _FIELDS.keys() >= set(fields):
            raise InputError(
                Message("trips.bad_pattern", pattern=pattern, fields=[f"{{{f}}}" for f in _FIELDS])
            )
        if len(parts[1::2]) > _MOST_WILDCARDS:
            raise InputError(Message("trips.long_pattern", most=_MOST_WILDCARDS))
        parts[::2] = map(re.escape, parts[::2])
        parts[1::2] = (
            f"(?P<{part[1:-1]}>{_FIELDS[part[1:-1]]})" if part[0] == "{" else "[^/]*" for part in parts[1::2]
        )
        self._has_suffix = bool(re.search(r"\.[A-Za-z]\w*$", pattern.strip()))
        self._regex = re.compile(f"(?:^|/){''.join(parts)}$", re.IGNORECASE)

    def __call__(self, record: TripRecord) -> Identity:
        # With its suffix, `{driver}` alone would take ".csv" for part of the name.
        path = record.file if self._has_suffix else _without_suffix(record.file)
        if not (match := self._regex.search(readable(path.as_posix()))):
            return Identity()
        found = {name: text.strip() for name, text in match.groupdict().items()}
        tags = (found["tag"],) if found.get("tag") else ()
        return Identity(found.get("driver"), found.get("vehicle"), tags, _time_in_name(found.get("date", "")))


def _without_suffix(path: PurePath) -> PurePath:
    return path.with_name(re.sub(r"(\.[A-Za-z]\w{1,6})(\.(gz|bz2|xz|zst|zip))?$", "", path.name) or path.name)


def _time_in_name(text: str) -> datetime | None:
    try:
        return datetime.strptime(re.sub(r"\D", "", text).ljust(14, "0"), "%Y%m%d%H%M%S")
    except ValueError:
        return None


def split_tags(text: str) -> tuple[str, ...]:
    """The tags in a text that separates them by commas or semicolons."""
    return tuple(dict.fromkeys(filter(None, (" ".join(tag.split()) for tag in re.split("[,;]", text)))))


def with_tags(tags: Sequence[str]) -> Rule:
    return lambda _: Identity(tags=split_tags(",".join(tags)))
