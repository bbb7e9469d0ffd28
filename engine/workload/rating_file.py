"""Workload ratings kept in a table of their own, with a time and a rating in each row."""

from pathlib import Path

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.io.cells import to_texts
from roadjury.engine.io.table import Table
from roadjury.engine.io.table_files import open_table
from roadjury.engine.messages import Message
from roadjury.engine.text import clock
from roadjury.engine.trips.columns.candidates import listed
from roadjury.engine.trips.columns.column_roles import meaning_of
from roadjury.engine.trips.columns.units import UNITS
from roadjury.engine.trips.time.timeline import time_unit, to_clock
from roadjury.engine.trips.time.timestamps import parse_clock
from roadjury.engine.trips.trip import Role
from roadjury.engine.workload.ratings import Ratings

_REGULAR_SHARE = 0.9


def read_ratings(path: Path, offset_s: float, duration_s: float) -> Ratings:
    """For a trip of `duration_s`, in which the file's time zero comes at `offset_s`.

    Dates and times of day count from the file's first row. An empty rating leaves its time unrated.
    """
    table = open_table(path)
    time_column, rating_column = _columns(table)
    values = table.numbers(rating_column)
    if np.isnan(values).all():
        raise InputError(Message("workload.no_rating", column=table.names[rating_column]), table.source)
    time_s = _times(table, time_column, duration_s)
    for at in np.flatnonzero(np.isnan(time_s) & np.isfinite(values))[:1]:
        raise table.error(table.rows[at], time_column, Message("workload.no_time"))
    timed = np.flatnonzero(np.isfinite(time_s))[::-1]
    # Of two rows for one moment, the later counts.
    time_s, last = np.unique(time_s[timed], return_index=True)
    ratings = _hold(time_s, values[timed][last]).shifted(offset_s)
    if not ratings.rated_s(duration_s) > 0:
        start_s, end_s = ratings.time_s[[0, -1]]
        span = {"offset_s": offset_s, "start_s": start_s, "end_s": end_s, "duration": clock(duration_s)}
        raise InputError(Message("workload.outside_trip", **span), table.source)
    return ratings


def _columns(table: Table) -> tuple[int, int]:
    meanings = [meaning_of(name, unit) for name, unit in zip(table.names, table.units, strict=True)]
    time, rating = (
        min(
            ((m.doubt, index) for index, m in enumerate(meanings) if m and m.kind == role), default=(0, None)
        )[1]
        for role in (Role.TIME, Role.WORKLOAD)
    )
    if len(table.names) == 2 and (time is None) != (rating is None):
        time = 1 - (rating or 0) if time is None else time
        rating = 1 - time
    if time is None or rating is None:
        raise InputError(Message("workload.no_columns", columns=listed([table])), table.source)
    return time, rating


def _times(table: Table, column: int, duration_s: float) -> Floats:
    times = (
        None
        if table.holds_numbers(column)
        else parse_clock(to_texts([row.cells[column] for row in table.rows]))
    )
    if times:
        of_day = bool(np.nanmin(times.seconds) > duration_s)
    else:
        counts = table.numbers(column)
        if np.isnan(counts).all():
            return counts
        meaning = meaning_of(table.names[column], table.units[column])
        is_late = np.nanmin(counts) > duration_s
        unit = (meaning and meaning.unit) or (time_unit(counts) if is_late else None)
        times = to_clock(counts, unit or UNITS["s"])
        of_day = times.dated or times.local
        if not unit and np.nanmax(counts) - np.nanmin(counts) > 10 * duration_s:
            raise InputError(Message("workload.time_unit", column=table.names[column]), table.source)
    return times.seconds - (np.nanmin(times.seconds) if of_day else 0)


def _hold(time_s: Floats, values: Floats) -> Ratings:
    """In a regular log, missing rows are unrated time. In a list of changes, each stands until the next."""
    steps_s = np.diff(time_s)
    usual_s = float(np.median(steps_s)) if len(steps_s) else 1.0
    if np.count_nonzero(np.abs(steps_s - usual_s) < usual_s / 2) >= _REGULAR_SHARE * len(steps_s):
        return Ratings.sampled(time_s, values)
    return Ratings.until(time_s, values, time_s[-1] + usual_s)
