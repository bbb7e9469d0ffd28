"""A roster: a table that says who drove a trip, or who had a vehicle and when."""

from collections import defaultdict
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.text import readable
from roadjury.sessions.trips.identities import Identity, split_tags
from roadjury.sessions.trips.record import TripRecord
from roadjury.sessions.trips.start_times import parse_start_time

_HEADERS = {
    "trip": ("trip", "file", "log", "file name"),
    "driver": ("driver", "driver name", "driver id", "name"),
    "vehicle": ("vehicle", "vehicle id", "van", "car", "plate", "registration"),
    "tags": ("tags", "tag"),
    "from": ("from", "start", "start time", "date", "day"),
    "to": ("to", "until", "end", "end time"),
}
_DAY_HEADERS = ("date", "day")


class _Shift(NamedTuple):
    start: datetime
    end: datetime
    identity: Identity


class Roster:
    """A rule from a CSV, Excel or Parquet table.

    A row with a `trip` or `file` gives that trip its `driver`, `vehicle`, `tags` and `start_time`. Any other
    row gives its `driver` and `tags` to the trips that its `vehicle` began between `from` and `to`,
    or on `date`.
    """

    def __init__(self, path: Path) -> None:
        from roadjury.engine.io.table_files import open_table

        table = open_table(path)
        columns = {field: at for field, names in _HEADERS.items() if (at := table.find(*names)) is not None}
        if not ("trip" in columns and len(columns) > 1) and not {"vehicle", "driver"} <= columns.keys():
            raise InputError(Message("trips.not_a_roster", names=table.names), path)
        is_by_day = "to" not in columns and columns.get("from", -1) == table.find(*_DAY_HEADERS)
        self._by_trip: dict[str, Identity] = {}
        self._shifts: defaultdict[str, list[_Shift]] = defaultdict(list)
        for row in table.rows:
            cells = defaultdict(str, {field: row.cells[at] for field, at in columns.items()})
            if is_by_day:
                cells["to"] = cells["from"]
            try:
                self._add(cells)
            except InputError as error:
                raise InputError(
                    Message("trips.roster_row", row=row.number, cause=error.cause), path
                ) from error

    def _add(self, cells: dict[str, str]) -> None:
        start, end = (parse_start_time(cells[field]) if cells[field] else None for field in ("from", "to"))
        driver, tags = cells["driver"], split_tags(cells["tags"])
        if trip := cells["trip"].replace("\\", "/").casefold():
            identity = Identity(driver, cells["vehicle"], tags, start)
            if self._by_trip.setdefault(trip, identity) != identity:
                raise InputError(Message("trips.roster_repeats", trip=cells["trip"]))
        elif cells["vehicle"]:
            if end and end.time() == time.min and ":" not in cells["to"].removesuffix("00:00:00"):
                end += timedelta(days=1)  # A day alone means all of it. Excel adds midnight to a day.
            span = _wall_clock(start or datetime.min), _wall_clock(end or datetime.max)
            self._shifts[cells["vehicle"].casefold()].append(_Shift(*span, Identity(driver, tags=tags)))

    def __call__(self, record: TripRecord) -> Identity:
        """Says nothing of a trip that falls into the shifts of two drivers."""
        file = Path(readable(record.file))
        for name in (record.name, f"{file.parent.name}/{file.name}", file.name, file.stem):
            if identity := self._by_trip.get(name.casefold()):
                return identity
        start = _wall_clock(record.start) if record.start else None
        found = {
            shift.identity
            for shift in self._shifts.get((record.vehicle or "").casefold(), ())
            if (shift.start <= start < shift.end if start else shift[:2] == (datetime.min, datetime.max))
        }
        return found.pop() if len(found) == 1 else Identity()


def _wall_clock(moment: datetime) -> datetime:
    return moment.replace(tzinfo=None)
