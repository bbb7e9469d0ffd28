"""From the tables of one recording to its trips."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.io.cells import release_parsed_text
from roadjury.engine.io.table import Table
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.engine.trips.cleaning.channels import find_channels
from roadjury.engine.trips.columns.candidates import Column, find_columns, listed, shows_motion
from roadjury.engine.trips.columns.clocks import NoClock
from roadjury.engine.trips.columns.column_roles import ACCELS, GRAVITIES, GYROS, Aid, Kind
from roadjury.engine.trips.columns.known_layouts import is_platoon
from roadjury.engine.trips.columns.regrouping import (
    holds_vehicles_in_turn,
    vehicles_side_by_side,
    with_axes_joined,
)
from roadjury.engine.trips.columns.series import Stream
from roadjury.engine.trips.columns.streams import TrackStream, read_streams
from roadjury.engine.trips.columns.tracks import KEYS, Track
from roadjury.engine.trips.findings import Findings
from roadjury.engine.trips.time.clock import Start
from roadjury.engine.trips.trip import PlaceInLog, ReadOptions, Role, Trip

_MEASURED = {*Role, *GRAVITIES, Aid.VELOCITY_X, Aid.VELOCITY_Y} - {Role.TIME, *KEYS}
_TrackStreams = tuple[Track, list[Stream], Findings]


def assemble(
    path: Path, name: str, tables: Sequence[Table], options: ReadOptions, progress: Progress = ignore_progress
) -> list[Trip]:
    """The trips in a recording. One table may hold many tracks, and several tables are different sensors."""
    source = tables[0].source if len(tables) == 1 else str(path)
    found = find_columns(source, tables, options.columns)
    if not shows_motion(column for own in found for column in own):
        cause = Message("reading.no_motion", columns=listed(tables))
        raise InputError(cause, source, Message("reading.name_the_motion"))
    findings = Findings(source, remarks=[note for table in tables for note in table.notes])
    # Overflow and NaN in a damaged log end as dropped samples, not as warnings.
    with np.errstate(all="ignore"):
        read = _read_tables(_useful(tables, found), options, findings, progress)
        release_parsed_text()
        if not read:
            raise InputError(Message("reading.no_rows"), source)
        tracks = (
            _tracks_of_one(read[0], is_platoon(tables[0].names))
            if len(read) == 1
            else _tracks_of_many(read, findings)
        )
        made = []
        for track, streams, own in tracks:
            progress(1)
            made.append(_trip(path, name, track, streams, own))
    trips = sorted((trip for trip in made if trip), key=lambda trip: (len(trip.name), trip.name))
    if not trips:
        lost = [Message("reading.then", note=note) for note in findings.notes()]
        raise InputError(Message("reading.no_usable_motion", notes=lost), source)
    if len(trips) < len(made):
        note = Message("reading.unusable_tracks", count=len(made) - len(trips))
        trips[0] = replace(trips[0], notes=(note, *trips[0].notes))
    return trips


def _useful(tables: Sequence[Table], found: list[list[Column]]) -> list[tuple[Table, list[Column]]]:
    """The tables and their columns, without those that measure nothing, or only what another does better."""
    if len(tables) == 1:
        return [(tables[0], found[0])]
    best: dict[Kind, int] = {
        kind: min((c.doubt for own in found for c in own if c.kind == kind), default=0)
        for kind in (*ACCELS, *GYROS)
    }
    useful = []
    for table, columns in zip(tables, found, strict=True):
        columns = [c for c in columns if not _is_bare_id(c) and c.doubt <= best.get(c.kind, c.doubt)]
        if any(column.kind in _MEASURED for column in columns):
            useful.append((table, columns))
    # The table with the motion comes last, so that its time column is the one shown.
    return sorted(useful, key=lambda pair: shows_motion(pair[1]))


def _is_bare_id(column: Column) -> bool:
    """Among several sensors, such a column numbers messages or devices."""
    is_plain = column.concepts >= {"id"} and bool(column.concepts & {"track", "trip"})
    return column.kind is Role.TRACK and not (column.chosen or is_plain)


def _read_tables(
    useful: list[tuple[Table, list[Column]]], options: ReadOptions, findings: Findings, progress: Progress
) -> list[list[TrackStream]]:
    """The tracks of each table that has any. A table without times is left out if the others show motion."""
    read, errors = [], []
    for at, (table, columns) in enumerate(useful):
        try:
            read.append(
                read_streams(table, columns, options.all_tracks, findings, part_of(progress, at, len(useful)))
            )
        except InputError as error:
            if shows_motion(columns) and not isinstance(error, NoClock):
                raise
            errors.append(error)
    if errors:
        if not shows_motion(column for own in read for each in own for column in each.stream.values):
            raise errors[-1]
        findings.note("reading.tables_without_times", count=len(errors))
    return [own for own in read if own]


def _tracks_of_one(read: list[TrackStream], is_platoon: bool) -> list[_TrackStreams]:
    tracks = []
    for track, stream, own in read:
        if own.columns.keys().isdisjoint((Role.TRACK, Role.VEHICLE)) and holds_vehicles_in_turn(stream):
            raise InputError(
                Message("reading.vehicles_mixed"), own.source, Message("reading.name_the_vehicle")
            )
        parted = vehicles_side_by_side(stream, is_platoon)
        for number, part in parted.items():
            label = "-".join(filter(None, (track.label, number)))
            tracks.append((track._replace(label=label), [part], own.branch()))
        if not parted:
            tracks.append((track, [stream], own))
    return tracks


def _tracks_of_many(read: list[list[TrackStream]], findings: Findings) -> list[_TrackStreams]:
    """The tables' streams, grouped by their track. A table that names no tracks belongs to each."""
    everything = [each for own in read for each in own]
    named = {each.track.label: each.track for each in everything if each.track.label}
    driver = next((each.track.driver for each in everything if each.track.driver), None)
    vehicle = next((each.track.vehicle for each in everything if each.track.vehicle), None)
    tracks = []
    for track in named.values() or [Track("", driver, vehicle, slice(None))]:
        mine = [each for each in everything if not named or _belongs(each.track, track)]
        own = findings.branch() if named else findings
        for each in mine:
            own.dropped |= each.findings.dropped
            own.remarks += [] if each.findings is own else each.findings.remarks
        tracks.append((track, [each.stream for each in mine], own))
    return tracks


def _belongs(part: Track, track: Track) -> bool:
    if part.label:
        return part.label == track.label
    return part.vehicle in (None, track.vehicle) and part.driver in (None, track.driver)


def _trip(path: Path, name: str, track: Track, streams: list[Stream], findings: Findings) -> Trip | None:
    streams = with_axes_joined([stream for stream in streams if len(stream.time_s)])
    moving = [stream for stream in streams if shows_motion(list(stream.values))]
    if not moving:
        return None
    start_s, end_s = min(each.time_s[0] for each in moving), max(each.time_s[-1] for each in moving)
    together = [each for each in streams if each.time_s[0] <= end_s and each.time_s[-1] >= start_s]
    if len(together) < len(streams):
        findings.note("reading.sensor_apart")
    origin_s = float(min(stream.time_s[0] for stream in together))
    streams = [Stream(_from_origin(stream.time_s, origin_s), stream.values) for stream in together]
    channels, findings = find_channels(streams, findings)
    if Role.SPEED not in channels and Role.X not in channels:
        return None
    duration_s = float(max(stream.time_s[-1] for stream in streams))
    starts = (each.start.later(origin_s - float(each.time_s[0])) for each in together if each.start.moments)
    moments, day_first = next(starts, Start())
    return Trip(
        f"{name}#{track.label}" if track.label else name,
        path,
        channels,
        duration_s,
        track.driver,
        findings.notes(),
        findings.columns,
        start_time=moments[0] if len(moments) == 1 else None,
        start_candidates=moments if len(moments) > 1 else (),
        day_first=day_first,
        vehicle=track.vehicle,
        place=PlaceInLog(0, track.label, origin_s),
    )


def _from_origin(time_s: Floats, origin_s: float) -> Floats:
    """The times from the origin, to the microsecond, which is all that a float keeps of an epoch time."""
    since_s = time_s - origin_s
    return since_s.round(6, out=since_s)
