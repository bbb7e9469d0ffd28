"""Trips' start times: settling ambiguous dates, and entering those that a log lacks."""

import os
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.sessions.storage.database import Database
from roadjury.sessions.trips.log_files import TripDetails
from roadjury.sessions.trips.record import StartSource, TripRecord

_FIRST_YEAR, _LAST_YEAR = 1900, 2200
"""An entered year outside these is a slip of the keyboard."""
_IS_AMBIGUOUS = "instr(logged_starts, ' ')"


class DateQuestion(NamedTuple):
    """Trips from one kind of log whose day and month could be swapped, with the first as an example."""

    trip_ids: list[int]
    trip: str
    day_first: datetime
    month_first: datetime

    @property
    def message(self) -> Message:
        days = {
            name: f"{each.day} {each:%B %Y}" for name, each in zip(self._fields[2:], self[2:], strict=True)
        }
        return Message("trips.date_question", count=len(self.trip_ids), trip=self.trip, **days)


def iso_time(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds" if moment.microsecond else "seconds")


def parse_start_time(text: str | datetime) -> datetime:
    """The time from ISO text. Other forms are refused, since their day and month can be mistaken."""
    try:
        moment = text if isinstance(text, datetime) else datetime.fromisoformat(text.strip())
    except ValueError:
        moment = datetime.min
    if not _FIRST_YEAR <= moment.year <= _LAST_YEAR:
        raise InputError(Message("trips.bad_start_time", text=text))
    return moment


def logged_start_fields(trip: TripDetails, earlier: TripRecord | None) -> dict[str, Any]:
    """The trip table's columns for what a log says of its start. What the user said of it stays."""
    starts = list(map(iso_time, trip.logged_starts))
    fields: dict[str, Any] = {"logged_starts": " ".join(starts), "layout": trip.layout}
    source = earlier.start_source if earlier else None
    if source == StartSource.ANSWER and earlier and earlier.logged_starts == fields["logged_starts"]:
        return fields
    fields["day_first"] = trip.day_first
    if source == StartSource.ENTERED:
        return fields
    is_known = len(starts) == 1
    return fields | {
        "start_time": starts[0] if is_known else None,
        "start_source": StartSource.LOG if is_known else None,
    }


def enter_start_time(database: Database, trip_id: int, start: datetime | None) -> None:
    """Sets a trip's start. None goes back to what its log says."""
    with database.transaction() as changes:
        if start:
            row = iso_time(start), StartSource.ENTERED, trip_id
            changes.execute("UPDATE trip SET start_time = ?, start_source = ? WHERE id = ?", row)
            return
        changes.execute(
            f"""UPDATE trip SET start_time = iif({_IS_AMBIGUOUS}, NULL, nullif(logged_starts, '')),
                start_source = iif({_IS_AMBIGUOUS} OR logged_starts = '', NULL, ?),
                day_first = iif({_IS_AMBIGUOUS}, NULL, day_first) WHERE id = ?""",
            (StartSource.LOG, trip_id),
        )
        settle_dates(database)


def settle_dates(database: Database) -> None:
    """Reads ambiguous dates in the order that all logs with the same columns show.

    Where those disagree, the ones in the trip's own folder decide, and failing that the date stays open.
    """
    with database.transaction() as changes:
        ambiguous = database.query(
            f"""SELECT id, path, layout, logged_starts, start_time FROM trip
                WHERE {_IS_AMBIGUOUS} AND coalesce(start_source, ?1) = ?1""",
            (StartSource.OTHER_LOGS,),
        )
        if not ambiguous:
            return
        orders: defaultdict[object, set[bool]] = defaultdict(set)
        proofs = database.query("SELECT path, layout, day_first FROM trip WHERE day_first IS NOT NULL")
        for path, layout, day_first in proofs:
            orders[layout].add(day_first)
            orders[layout, _folder(path)].add(day_first)
        rows = []
        for trip_id, path, layout, logged_starts, start_time in ambiguous:
            shown = orders[layout, _folder(path)] or orders[layout]
            settled = _reading(logged_starts, *shown) if len(shown) == 1 else None
            if settled != start_time:
                rows.append((settled, settled and StartSource.OTHER_LOGS, trip_id))
        changes.executemany("UPDATE trip SET start_time = ?, start_source = ? WHERE id = ?", rows)


def date_questions(database: Database) -> list[DateQuestion]:
    """A question for each kind of log with dates that are still open."""
    questions: dict[str, DateQuestion] = {}
    for trip_id, name, layout, logged_starts in database.query(
        f"SELECT id, name, layout, logged_starts FROM trip WHERE {_IS_AMBIGUOUS} AND start_time IS NULL"
    ):
        first = DateQuestion([], name, *map(datetime.fromisoformat, logged_starts.split()))
        questions.setdefault(layout, first).trip_ids.append(trip_id)
    return list(questions.values())


def answer_date_order(database: Database, records: Iterable[TripRecord], *, day_first: bool) -> None:
    """Reads these trips' ambiguous dates in that order, which then settles later logs of their kind too."""
    rows = [
        (_reading(record.logged_starts, day_first), StartSource.ANSWER, day_first, record.id)
        for record in records
        if " " in record.logged_starts
    ]
    with database.transaction() as changes:
        changes.executemany(
            "UPDATE trip SET start_time = ?, start_source = ?, day_first = ? WHERE id = ?", rows
        )
        settle_dates(database)


def _folder(stored_path: str | bytes) -> Path:
    return Path(os.fsdecode(stored_path)).parent


def _reading(logged_starts: str, day_first: bool) -> str:
    return logged_starts.split()[0 if day_first else 1]
