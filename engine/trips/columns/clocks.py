"""Chooses a table's clock among the columns that could be one, and finds when its tracks start."""

from collections.abc import Callable, Sequence

import numpy as np

from roadjury.engine.arrays import Floats, Ints, steps
from roadjury.engine.errors import InputError
from roadjury.engine.io.table import Table
from roadjury.engine.messages import Message
from roadjury.engine.trips.columns.candidates import Column, listed
from roadjury.engine.trips.columns.column_roles import UNKNOWN_WORD, Aid, Kind
from roadjury.engine.trips.columns.series import Stream
from roadjury.engine.trips.columns.unit_inference import frame_rate, pace_m
from roadjury.engine.trips.findings import Findings
from roadjury.engine.trips.time.clock import Clock, Start
from roadjury.engine.trips.time.dates import DAY_S
from roadjury.engine.trips.time.timeline import time_unit, to_clock
from roadjury.engine.trips.trip import Role

SENSOR_CLOCKS = (Aid.FIX_TIME, Aid.ACCEL_TIME, Aid.GYRO_TIME)
CLOCKS: tuple[Kind, ...] = (Role.TIME, Aid.DATE, *SENSOR_CLOCKS, Aid.FRAME)

_DISTINCT_SHARE = 0.9
_MOST_ROWS_PER_COUNT = 20
"""A count of unknown meaning that stays for more rows is a slow counter, not the clock in seconds."""
_SPAN_TOLERANCE = 0.2
_LONGEST_RECORDING_S = 1e8

Times = Clock | Floats
"""A clock read from text, or counts whose unit is still open."""
TimesIn = Callable[[Column], Times]


class NoClock(InputError):
    """A table's rows have no times that can be read."""


def counts_of(times: Times) -> Floats:
    return times.seconds if isinstance(times, Clock) else times


def as_clock(column: Column, times: Times) -> Clock | None:
    """The times in seconds, if their unit is stated or evident from the counts alone."""
    if isinstance(times, Clock):
        return times
    unit = column.unit or time_unit(times)
    return to_clock(times, unit) if unit else None


def choose_time(table: Table, columns: Sequence[Column], times_in: TimesIn) -> Column:
    """The first clock that tells the rows apart, or else the one that does it best."""
    candidates = [column for column in columns if column.chosen and column.kind is Role.TIME] or sorted(
        (column for column in columns if column.kind in CLOCKS),
        key=lambda column: (CLOCKS.index(column.kind), column.doubt, not column.unit),
    )
    tried: dict[Column, int] = {}
    for column in candidates:
        if column.kind is Aid.FRAME and tried:
            break
        counts = counts_of(times_in(column))
        if not _span(counts) > 0 or (
            _is_doubtful(column) and not _is_borne_out(column, candidates, times_in)
        ):
            continue
        if len(candidates) == 1:
            return column
        changes = steps(counts)
        rises, falls = np.count_nonzero(changes > 0), np.count_nonzero(changes < 0)
        if rises >= _DISTINCT_SHARE * len(changes):
            return column
        # A reaction time has many values too, but runs in no direction.
        tried[column] = len(np.unique(counts)) if 3 * min(rises, falls) < max(rises, falls) else 0
    if tried:
        return next(column for column in tried if tried[column] >= _DISTINCT_SHARE * max(tried.values()))
    advice = Message("reading.name_the_clock")
    if candidates and not _is_doubtful(candidates[0]):
        raise NoClock(Message("reading.stopped_clock", column=candidates[0].label), table.source)
    raise NoClock(Message("reading.no_clock", columns=listed([table])), table.source, advice)


def _span(counts: Floats) -> float:
    return float(np.fmax.reduce(counts) - np.fmin.reduce(counts))


def _is_doubtful(column: Column) -> bool:
    return column.doubt >= UNKNOWN_WORD and not column.chosen


def _is_borne_out(column: Column, rivals: Sequence[Column], times_in: TimesIn) -> bool:
    """Whether a count with an unclear name runs as a clock does, and as long as a plainly named clock."""
    times = times_in(column)
    clock = as_clock(column, times)
    if isinstance(times, Clock) or (clock and clock.dated):
        return True
    if column.unit is None and len(times) > _MOST_ROWS_PER_COUNT * len(np.unique(times)):
        return False
    for rival in rivals:
        plain = None if _is_doubtful(rival) or rival.kind is Aid.FRAME else as_clock(rival, times_in(rival))
        if clock and plain and (plain_s := _span(plain.seconds)) > 0:
            return abs(_span(clock.seconds) / plain_s - 1) < _SPAN_TOLERANCE
    return True


def settle_unit(
    column: Column, times: Times, values: dict[Column, Floats], rows: Ints | slice, findings: Findings
) -> Clock:
    """The chosen clock in seconds. The track in `rows` may have to show the unit of its counts."""
    if isinstance(times, Clock):
        findings.use(Role.TIME, column, None)
        return times._replace(local=False) if times.dated and "utc" in column.label.lower() else times
    unit = column.unit
    if unit is None:
        track = Stream(times[rows], {other: numbers[rows] for other, numbers in values.items()})
        counts_frames = column.kind is Aid.FRAME
        unit = frame_rate(track) if counts_frames else time_unit(track.time_s, lambda: pace_m(track))
        if unit is None and counts_frames:
            raise findings.ask(Role.TIME, column, "seconds, or frames at some rate", "25Hz")
        if unit is None:
            raise findings.ask(Role.TIME, column, "seconds or milliseconds", "ms")
        if counts_frames:
            findings.note("reading.frame_rate", column=column.label, rate=unit.name)
    findings.use(Role.TIME, column, unit)
    clock = to_clock(times, unit)
    if _is_doubtful(column) and not clock.dated:
        findings.note("reading.doubtful_clock", column=column.label)
    return clock


def find_calendar(columns: Sequence[Column], times_in: TimesIn) -> Clock | None:
    """The first clock with dates, for a log whose rows are timed by a stopwatch."""
    for column in columns:
        clock = (
            as_clock(column, times_in(column)) if column.kind in (Role.TIME, Aid.DATE, Aid.FIX_TIME) else None
        )
        if clock and clock.dated and _span(clock.seconds) > 0 and (clock.seconds % DAY_S).any():
            return clock
    return None


def start_of(rows: Ints | slice, time_s: Floats, clock: Clock, calendar: Clock | None, table: Table) -> Start:
    """The date and time of the first of these rows, which are all of the table's if they are a slice."""
    if clock.dated:
        return clock.start_at(0 if isinstance(rows, slice) else int(rows[0]), float(time_s[0]))
    if calendar is not None:
        rows = np.arange(len(time_s)) if isinstance(rows, slice) else rows
        # A receiver has no date until its first fix, so the middle of the log is asked too.
        dated = np.flatnonzero(np.isfinite(calendar.seconds[rows]))
        for at in dated[[0, len(dated) // 2]] if len(dated) else ():
            start = calendar.start_at(int(rows[at]), float(calendar.seconds[rows[at]]))
            if start.moments:
                return start.later(float(time_s[0] - time_s[at]))
    if table.time_zero is not None and abs(time_s[0]) < _LONGEST_RECORDING_S:
        return Start((table.time_zero,)).later(float(time_s[0]))
    return Start()
