"""Reads a table's useful columns, settles its time and splits it into tracks."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.io.cells import Texts, count_unreadable, to_texts
from roadjury.engine.io.table import Table
from roadjury.engine.progress import Progress
from roadjury.engine.trips.columns.candidates import Column
from roadjury.engine.trips.columns.clocks import (
    CLOCKS,
    SENSOR_CLOCKS,
    Times,
    as_clock,
    choose_time,
    counts_of,
    find_calendar,
    settle_unit,
    start_of,
)
from roadjury.engine.trips.columns.column_roles import Aid
from roadjury.engine.trips.columns.ground_plane import Values, on_the_ground
from roadjury.engine.trips.columns.notation import COORDINATES, FLAGS, is_mangled, read_text_column
from roadjury.engine.trips.columns.series import Stream
from roadjury.engine.trips.columns.tracks import LABELS, Track, split_tracks
from roadjury.engine.trips.findings import Findings
from roadjury.engine.trips.time.clock import Start
from roadjury.engine.trips.time.timeline import put_in_order, to_clock
from roadjury.engine.trips.time.timestamps import is_compact_date, parse_clock
from roadjury.engine.trips.trip import Role

_PLACES = (*COORDINATES, Role.X, Role.Y)
_HEMISPHERES = {Aid.NORTH_SOUTH: Role.LATITUDE, Aid.EAST_WEST: Role.LONGITUDE}
_UNREADABLE_SHARE = 0.2
"""Where more of a column's cells are no plain numbers, they may be in some notation."""


class TrackStream(NamedTuple):
    track: Track
    stream: Stream
    findings: Findings


def read_streams(
    table: Table, columns: Sequence[Column], all_tracks: bool, findings: Findings, progress: Progress
) -> list[TrackStream]:
    """One for each track, the one that moves furthest first."""
    values, texts, length = _read(table, columns, findings, progress)
    if not length:
        return []
    counts = {column: values.pop(column) for column in columns if column.kind in CLOCKS and column in values}

    @cache
    def times_in(column: Column) -> Times:
        if column in counts:
            return counts[column]
        dates = next((texts[other] for other in texts if other.kind is Aid.DATE and other != column), None)
        if clock := parse_clock(texts[column], dates):
            return clock
        numbers, unit = read_text_column(texts[column], Role.TIME, table.mark)
        return to_clock(numbers, unit) if unit else numbers

    time_column = choose_time(table, columns, times_in)
    times = times_in(time_column)
    for column in columns:
        if column.kind in SENSOR_CLOCKS and column != time_column:
            values[column] = counts_of(as_clock(column, times_in(column)) or times_in(column))
    values = _with_hemispheres({column: numbers for column, numbers in values.items() if _has_any(numbers)})
    tracks = split_tracks(texts, counts_of(times), _scene_axes(values), all_tracks, findings)
    if len(tracks) > 1:
        tracks.sort(key=lambda track: -_reach(values, track.rows))
    clock = settle_unit(time_column, times, values, tracks[0].rows, findings)
    values = on_the_ground(values, clock.seconds, tracks[0].rows, findings)
    calendar = None if clock.dated else find_calendar(columns, times_in)

    streams = []
    for track in tracks:
        own = findings.branch() if len(tracks) > 1 else findings
        time_s, order = put_in_order(clock._replace(seconds=clock.seconds[track.rows]), own)
        ordered = {column: numbers[track.rows][order] for column, numbers in values.items()}
        rows = order if isinstance(track.rows, slice) else track.rows[order]
        start = start_of(rows, time_s, clock, calendar, table) if len(time_s) else Start()
        streams.append(TrackStream(track, Stream(time_s, ordered, start), own))
    return streams


def _read(
    table: Table, columns: Sequence[Column], findings: Findings, progress: Progress
) -> tuple[Values, dict[Column, Texts], int]:
    """The numbers of the measured columns, the text of labels and of clocks, and the number of rows."""
    as_text = {column.index for column in columns if _is_text(table, column)}
    read = table.read({column.index for column in columns}, as_text, progress)
    findings.drop(read.broken_rows, "reading.broken_rows")
    # The first rows may not show a column's notation.
    if unusual := {
        at
        for at, count in read.unreadable_cells.items()
        if count > _UNREADABLE_SHARE * np.isfinite(read.frame[at].to_numpy()).sum()
    }:
        as_text |= unusual
        read = table.read({column.index for column in columns}, as_text)
    findings.drop(read.unreadable_cells.total(), "reading.unreadable_values")
    values: Values = {}
    texts: dict[Column, Texts] = {}
    for column in columns if read.length else ():
        if column.index not in as_text:
            values[column] = read.frame[column.index].to_numpy()
        elif column.kind in (*LABELS, *CLOCKS):
            texts[column] = read.frame[column.index]
        else:
            values |= _from_notation(column, to_texts(read.frame[column.index]), table.mark, findings)
    return values, texts, read.length


def _from_notation(column: Column, cells: Texts, mark: str | None, findings: Findings) -> Values:
    if column.kind in COORDINATES and not column.unit_chosen and is_mangled(cells):
        findings.note("reading.mangled_coordinates", column=column.label)
        return {}
    numbers, unit = read_text_column(cells, column.kind, mark)
    if column.kind in (Role.SPEED, *_PLACES):
        findings.drop(count_unreadable(cells, numbers), "reading.unreadable_values")
    return {replace(column, unit=column.unit if column.unit_chosen else unit or column.unit): numbers}


def _is_text(table: Table, column: Column) -> bool:
    if column.kind in (*LABELS, *_HEMISPHERES):
        return True
    numeric = table.holds_numbers(column.index)
    if numeric is None:
        return column.kind in (*CLOCKS, *FLAGS)
    first = table.first_cells(column.index, 1) if numeric and column.kind in CLOCKS else []
    return not numeric or any(map(is_compact_date, first))


def _has_any(numbers: Floats) -> bool:
    return bool(np.isfinite(numbers[-1]) or np.isfinite(numbers).any())


def _with_hemispheres(values: Values) -> Values:
    """The columns, with the coordinates signed by the columns that say N or S, and E or W."""
    signs = {_HEMISPHERES[Aid(c.kind)]: numbers for c, numbers in values.items() if c.kind in _HEMISPHERES}
    return {
        column: np.where(signs[Role(column.kind)] < 0, -np.abs(numbers), numbers)
        if column.kind in signs
        else numbers
        for column, numbers in values.items()
        if column.kind not in _HEMISPHERES
    }


def _scene_axes(values: Values) -> list[Floats]:
    """The x and y of a table that has no other positions."""
    first = {column.kind: numbers for column, numbers in reversed(values.items())}
    is_scene = Role.X in first and Role.Y in first and Role.LATITUDE not in first
    return [first[Role.X], first[Role.Y]] if is_scene else []


def _reach(values: Values, rows: Ints | slice) -> float:
    places = [numbers[rows] for column, numbers in values.items() if column.kind in _PLACES]
    return float(np.nansum([np.fmax.reduce(place) - np.fmin.reduce(place) for place in places]))
