"""From the tables of one recording to its trips."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from roadjury.engine.arrays import Floats, blockwise
from roadjury.engine.errors import InputError
from roadjury.engine.io.table import Table
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.engine.trips.cleaning.heading import find_heading
from roadjury.engine.trips.cleaning.inertial import GROUPS, find_inertial
from roadjury.engine.trips.cleaning.other_channels import find_speed_limit, find_steering, find_workload
from roadjury.engine.trips.cleaning.position import find_position
from roadjury.engine.trips.cleaning.speed import Witnesses, find_speed
from roadjury.engine.trips.columns.candidates import Column, find_columns, listed, shows_motion
from roadjury.engine.trips.columns.column_roles import ACCELS, GRAVITIES, GYROS, Aid, Kind
from roadjury.engine.trips.columns.series import Samples, Sensor, Stream, sensors
from roadjury.engine.trips.columns.streams import read_streams
from roadjury.engine.trips.columns.tracks import Track
from roadjury.engine.trips.columns.unit_inference import travel
from roadjury.engine.trips.findings import Findings
from roadjury.engine.trips.time.clock import Start
from roadjury.engine.trips.trip import Channel, PlaceInLog, ReadOptions, Role, Trip

_MEASURED = {*Role, *GRAVITIES, Aid.VELOCITY_X} - {Role.TIME, Role.TRACK, Role.VEHICLE, Role.DRIVER}


def assemble(
    path: Path, name: str, tables: Sequence[Table], options: ReadOptions, progress: Progress = ignore_progress
) -> list[Trip]:
    """One table may hold many tracks. Several tables are the sensors of one vehicle."""
    source = tables[0].source if len(tables) == 1 else str(path)
    found = find_columns(source, tables, options.columns)
    if not any(map(shows_motion, found)):
        raise InputError(
            f"{source}: the log has neither speed nor position, so it cannot be scored. Its columns are "
            f"{listed(tables)}. If one of them is a speed or a position, choose it when importing, or name "
            "it with --column speed=NAME:UNIT."
        )
    findings = Findings(source)
    useful = _useful(tables, found)
    # Overflow and NaN in a damaged log end as dropped samples, not as warnings.
    with np.errstate(all="ignore"):
        tracks = []
        for at, (table, columns) in enumerate(useful):
            try:
                tracks += read_streams(
                    table, columns, options.all_tracks, findings, part_of(progress, at, len(useful))
                )
            except InputError:
                if shows_motion(columns):
                    raise
                findings.remarks.append(f'"{table.title}" was left out: its times cannot be read.')
        if not tracks:
            raise InputError(f"{source}: the log has a header but no rows of data.")
        if len(useful) > 1:
            driver = next((track.driver for track, _, _ in tracks if track.driver), None)
            vehicle = next((track.vehicle for track, _, _ in tracks if track.vehicle), None)
            whole = Track("", driver, vehicle, slice(None))
            trips = [_trip(path, name, whole, [stream for _, stream, _ in tracks], findings)]
        else:
            trips = []
            for track, stream, own in tracks:
                progress(1)
                trips.append(_trip(path, name, track, [stream], own))
    if not any(trips):
        lost = " ".join(map(str, findings.notes()))
        raise InputError(
            f"{source}: the log has neither speed nor position, so it cannot be scored: its columns for "
            f"them hold fewer than two usable values. {lost}".strip()
        )
    return sorted((trip for trip in trips if trip), key=lambda trip: (len(trip.name), trip.name))


def _useful(tables: Sequence[Table], found: list[list[Column]]) -> list[tuple[Table, list[Column]]]:
    """Without the tables that measure nothing, or only what another measures better."""
    if len(tables) == 1:
        return [(tables[0], found[0])]
    best: dict[Kind, int] = {
        kind: min((c.doubt for own in found for c in own if c.kind == kind), default=0)
        for kind in (*ACCELS, *GYROS)
    }
    useful = []
    for table, columns in zip(tables, found, strict=True):
        columns = [c for c in columns if c.kind is not Role.TRACK and c.doubt <= best.get(c.kind, c.doubt)]
        if any(column.kind in _MEASURED for column in columns):
            useful.append((table, columns))
    return sorted(
        useful, key=lambda pair: shows_motion(pair[1])
    )  # so that the drive's time column is the one shown


def _trip(path: Path, name: str, track: Track, streams: list[Stream], findings: Findings) -> Trip | None:
    streams = [stream for stream in streams if len(stream.time_s)]
    moving = [stream for stream in streams if shows_motion(list(stream.values))]
    if not moving:
        return None
    start_s, end_s = min(each.time_s[0] for each in moving), max(each.time_s[-1] for each in moving)
    together = [each for each in streams if each.time_s[0] <= end_s and each.time_s[-1] >= start_s]
    if len(together) < len(streams):
        findings.remarks.append("A sensor was left out: its times do not overlap those of the drive.")
    origin_s = float(min(stream.time_s[0] for stream in together))
    streams = [Stream(_from_origin(stream.time_s, origin_s), stream.values) for stream in together]
    channels, findings = _channels(streams, findings)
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
    """To the microsecond, which is all that a float keeps of an epoch time."""
    return blockwise(lambda block: (block - origin_s).round(6), time_s)


def _channels(streams: list[Stream], findings: Findings) -> tuple[dict[Role, Channel], Findings]:
    channels: dict[Role, Channel] = {}

    def add(roles: Sequence[Role], found: tuple[Samples, Sensor] | None) -> None:
        if found:
            samples, sensor = found
            samples = samples.keep(samples.time_s >= 0) if samples.time_s[0] < 0 else samples
            for at, (role, values) in enumerate(zip(roles, samples.axes, strict=False)):
                source = (
                    sensor.columns[at].label if len(sensor.columns) == len(samples.axes) else sensor.label
                )
                channels[role] = Channel(samples.time_s, values, source)

    position = find_position(streams, findings)
    add((Role.X, Role.Y, Role.LATITUDE, Role.LONGITUDE), position)
    moves = (
        travel(position.metres) if position and any(len(stream.values) > 2 for stream in streams) else None
    )

    acceleration = None
    if (
        any(findings.unit_of(sensor.columns[0]) is None for sensor in sensors(streams, Role.SPEED))
        and not position
    ):
        trials = (find_inertial(streams, roles, None, None, findings.branch()) for roles in GROUPS[1::-1])
        acceleration = next((trial.samples for trial in trials if trial), None)
    speed = find_speed(
        streams, Witnesses(position.metres if position else None, moves, acceleration), findings
    )
    if speed:
        findings = speed.findings
        add((Role.SPEED,), (speed.samples, speed.sensor))

    pace = speed.samples if speed else None
    if pace is None and moves and len(moves.time_s):
        pace = Samples(moves.time_s, (moves.speed_ms,))
    for roles in GROUPS:
        add(roles, find_inertial(streams, roles, pace, moves, findings))
    add((Role.HEADING,), find_heading(streams, position.metres if position else None, moves, findings))
    add((Role.SPEED_LIMIT,), find_speed_limit(streams, speed.unit if speed else None, findings))
    add((Role.STEERING,), find_steering(streams, findings))
    add((Role.WORKLOAD,), find_workload(streams, findings))
    return channels, findings
