"""Reads a table's useful columns, settles its time and splits it into tracks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pyarrow as pa

from roadjury.engine.arrays import Floats, Ints, steps
from roadjury.engine.errors import InputError
from roadjury.engine.io.cells import Texts, count_unreadable, parse_numbers
from roadjury.engine.io.table import Table
from roadjury.engine.progress import Progress
from roadjury.engine.trips.columns.candidates import Column, listed
from roadjury.engine.trips.columns.column_roles import Aid, Kind
from roadjury.engine.trips.columns.notation import FLAGS, read_text_column
from roadjury.engine.trips.columns.series import Stream
from roadjury.engine.trips.columns.tracks import Track, split_tracks
from roadjury.engine.trips.columns.unit_inference import frame_rate, pace_m
from roadjury.engine.trips.findings import Findings
from roadjury.engine.trips.time.clock import Clock, Start
from roadjury.engine.trips.time.timeline import put_in_order, time_unit, to_clock
from roadjury.engine.trips.time.timestamps import is_compact_date, parse_clock
from roadjury.engine.trips.trip import Role

LABELS = (Role.TRACK, Role.VEHICLE, Role.DRIVER, Aid.OBJECT_TYPE, Aid.SUBJECT)
_SENSOR_CLOCKS = (Aid.FIX_TIME, Aid.ACCEL_TIME, Aid.GYRO_TIME)
CLOCKS: tuple[Kind, ...] = (Role.TIME, Aid.DATE, *_SENSOR_CLOCKS, Aid.FRAME)
_DISTINCT_SHARE = 0.9
_MOTION = (Role.SPEED, Role.LATITUDE, Role.LONGITUDE, Role.X, Role.Y)
_UNREADABLE = "unreadable value(s)"
_MANY_ROWS = 100_000
_LONGEST_RECORDING_S = 1e8

Times = Clock | Floats
"""A clock read from text, or counts whose unit is still open."""


def read_streams(
    table: Table, columns: Sequence[Column], all_tracks: bool, findings: Findings, progress: Progress
) -> list[tuple[Track, Stream, Findings]]:
    """One for each track, the one that moves furthest first."""
    types = [column.index for column in columns if column.kind is Aid.OBJECT_TYPE]
    if types and not all_tracks:
        table = table.narrowed(types[0], "AGENT")  # Argoverse's subject, among many short tracks
    as_text = [column for column in columns if _is_text(table, column)]
    as_numbers = [column for column in columns if column not in as_text]
    read = table.read({column.index for column in as_numbers}, {column.index for column in as_text}, progress)
    findings.drop(read.broken_rows, "broken row(s)")
    findings.drop(read.unreadable_cells, _UNREADABLE)
    if not read.length:
        return []
    texts = {column: read.texts[column.index] for column in as_text}
    values: dict[Column, Floats] = {}
    for column in columns:
        if column in as_numbers:
            values[column] = read.numbers[column.index]
        elif column.kind not in (*LABELS, *CLOCKS):
            numbers, unit = read_text_column(texts[column], column.kind, table.mark)
            findings.drop(count_unreadable(texts[column], numbers) * (column.kind in _MOTION), _UNREADABLE)
            values[replace(column, unit=column.unit or unit)] = numbers

    times_in = cache(partial(_times_in, values=dict(values), texts=dict(texts), mark=table.mark))

    time_column, times = _choose_time(table, columns, times_in)
    for column in columns:
        if column.kind in _SENSOR_CLOCKS and column != time_column:
            values[column] = _sensor_seconds(column, times_in(column))
    values = {
        column: numbers
        for column, numbers in values.items()
        if column != time_column and column.kind not in (Role.TIME, Aid.DATE, Aid.FRAME) and _has_any(numbers)
    }
    tracks = split_tracks(texts, _counts(times), all_tracks, findings)
    del read
    texts.clear()
    if len(_counts(times)) > _MANY_ROWS:
        pa.default_memory_pool().release_unused()
    if len(tracks) > 1:
        tracks.sort(key=lambda track: -_reach(values, track.rows))
    clock = _settle_unit(time_column, times, values, tracks[0].rows, findings)

    calendar = None if clock.dated else _calendar(columns, times_in)
    all_rows = np.arange(len(clock.seconds))
    streams = []
    for track in tracks:
        own = findings.branch() if len(tracks) > 1 else findings
        time_s, order = put_in_order(clock._replace(seconds=clock.seconds[track.rows]), own)
        ordered = {column: numbers[track.rows][order] for column, numbers in values.items()}
        rows = all_rows[track.rows][order]
        start = _start(rows, time_s, clock, calendar, table) if len(rows) else Start()
        streams.append((track, Stream(time_s, ordered, start), own))
    return streams


def _calendar(columns: Sequence[Column], times_in: Callable[[Column], Times]) -> Clock | None:
    """The first clock with dates, for a log whose rows are timed by a stopwatch."""
    for column in columns:
        if column.kind in (Role.TIME, Aid.DATE, Aid.FIX_TIME):
            times = times_in(column)
            if not isinstance(times, Clock) and (unit := column.unit or time_unit(times)):
                times = to_clock(times, unit)
            if isinstance(times, Clock) and times.dated:
                return times
    return None


def _start(rows: Ints, time_s: Floats, clock: Clock, calendar: Clock | None, table: Table) -> Start:
    """The date and time of the first of these rows."""
    if clock.dated:
        return clock.start_at(int(rows[0]), float(time_s[0]))
    if calendar is not None:
        # A receiver has no date until its first fix, so the middle of the log is asked too.
        dated = np.flatnonzero(np.isfinite(calendar.seconds[rows]))
        for at in dated[[0, len(dated) // 2]] if len(dated) else ():
            start = calendar.start_at(int(rows[at]), float(calendar.seconds[rows[at]]))
            if start.moments:
                return start.later(float(time_s[0] - time_s[at]))
    if table.time_zero is not None and abs(time_s[0]) < _LONGEST_RECORDING_S:
        return Start((table.time_zero,)).later(float(time_s[0]))
    return Start()


def _is_text(table: Table, column: Column) -> bool:
    if column.kind in LABELS:
        return True
    numeric = table.holds_numbers(column.index)
    if numeric is None:
        return column.kind in (*CLOCKS, *FLAGS)
    first = table.first_cells(column.index, 1) if numeric and column.kind in CLOCKS else []
    return not numeric or any(map(is_compact_date, first))


def _choose_time(
    table: Table, columns: Sequence[Column], times_in: Callable[[Column], Times]
) -> tuple[Column, Times]:
    """The first clock that tells the rows apart, or else the one that does it best."""
    candidates = [column for column in columns if column.chosen and column.kind is Role.TIME] or sorted(
        (column for column in columns if column.kind in CLOCKS),
        key=lambda column: (CLOCKS.index(column.kind), column.doubt, not column.unit),
    )
    tried: list[tuple[float, Column, Times]] = []
    for column in candidates:
        if column.kind is Aid.FRAME and tried:
            break
        times = times_in(column)
        counts = _counts(times)
        if not np.fmax.reduce(counts) > np.fmin.reduce(counts):
            continue
        if len(candidates) == 1:
            return column, times
        changes = steps(counts)
        rises, falls = np.count_nonzero(changes > 0), np.count_nonzero(changes < 0)
        if rises >= _DISTINCT_SHARE * len(changes):
            return column, times
        # A reaction time has many values too, but runs in no direction.
        tried.append(
            (len(np.unique(counts)) if 3 * min(rises, falls) < max(rises, falls) else 0, column, times)
        )
    if tried:
        least = _DISTINCT_SHARE * max(distinct for distinct, _, _ in tried)
        return next((column, times) for distinct, column, times in tried if distinct >= least)
    if candidates:
        raise InputError(
            f'{table.source}: column "{candidates[0].label}" holds no two different times that can be read.'
        )
    raise InputError(
        f"{table.source}: no column of times was found among {listed([table])}. "
        "Choose it when importing, or name it with --column time=NAME."
    )


def _times_in(
    column: Column, values: dict[Column, Floats], texts: dict[Column, Texts], mark: str | None
) -> Times:
    if column in values:
        return values[column]
    dates = next(
        (cells for other, cells in texts.items() if other.kind is Aid.DATE and other != column), None
    )
    return parse_clock(texts[column], dates) or parse_numbers(texts[column], mark)


def _counts(times: Times) -> Floats:
    return times.seconds if isinstance(times, Clock) else times


def _has_any(numbers: Floats) -> bool:
    return bool(np.isfinite(numbers[-1]) or np.isfinite(numbers).any())


def _sensor_seconds(column: Column, times: Times) -> Floats:
    if isinstance(times, Clock):
        return times.seconds
    unit = column.unit or time_unit(times)
    return to_clock(times, unit).seconds if unit else times


def _reach(values: dict[Column, Floats], rows: Ints | slice) -> float:
    kinds = (Role.X, Role.Y, Role.LATITUDE, Role.LONGITUDE)
    places = [numbers[rows] for column, numbers in values.items() if column.kind in kinds]
    return float(np.nansum([np.fmax.reduce(place) - np.fmin.reduce(place) for place in places]))


def _settle_unit(
    column: Column, times: Times, values: dict[Column, Floats], rows: Ints | slice, findings: Findings
) -> Clock:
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
            findings.remarks.append(f'"{column.label}" counts frames at {unit.name}, as the velocities show.')
    findings.use(Role.TIME, column, unit)
    return to_clock(times, unit)
