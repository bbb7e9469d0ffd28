"""Any numeric column of a trip's log, as it was logged, on the trip's own time axis."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.io.table import Table
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.trips.cleaning.repeated_values import one_per_time
from roadjury.engine.trips.columns.candidates import Column, find_columns, labels_of
from roadjury.engine.trips.columns.clocks import CLOCKS
from roadjury.engine.trips.columns.column_roles import Aid, split_unit
from roadjury.engine.trips.columns.series import Samples
from roadjury.engine.trips.columns.streams import read_streams
from roadjury.engine.trips.columns.tracks import LABELS
from roadjury.engine.trips.columns.units import UNITS, Dimension
from roadjury.engine.trips.findings import Findings
from roadjury.engine.trips.formats.log_files import open_log
from roadjury.engine.trips.trip import Channel, ReadOptions, Role, Trip

_SLACK_S = 1e-5


@dataclass(frozen=True)
class LogColumn:
    label: str
    """Its name, made unique within the log."""
    unit: str
    """As the log states it or as reading found it. It is empty where neither did."""
    role: Role | None = None
    """The channel of the trip that was made from it."""
    to_channel: float | None = None
    """What to multiply it by to draw it beside that channel. None where no factor will do."""


def numeric_columns(trip: Trip, options: ReadOptions) -> list[LogColumn]:
    """The columns of the trip's log that can be plotted, in the log's order. `options` made the trip."""
    roles = {choice.name: role for role, choice in trip.columns.items() if role in trip.channels}
    listed = []
    with _tables_of(trip, options) as tables:
        for table, labels, columns in tables:
            not_measured = {column.index for column in columns if column.kind in (*CLOCKS, *LABELS)}
            for at, label in enumerate(labels):
                if label in roles:
                    unit = trip.columns[roles[label]].unit or ""
                    listed.append(LogColumn(label, unit, roles[label], _to_channel(roles[label], unit)))
                elif at not in not_measured and table.holds_numbers(at) is not False:
                    in_name = split_unit(table.names[at])[1]
                    listed.append(LogColumn(label, table.units[at] or (in_name.name if in_name else "")))
    return listed


def read_raw_columns(
    trip: Trip, options: ReadOptions, wanted: Collection[str], progress: Progress = ignore_progress
) -> dict[str, Channel]:
    """The `wanted` columns by label, neither cleaned nor converted. One without any number is absent."""
    channels: dict[str, Channel] = {}
    track_label, zero_s = (trip.place.track, trip.place.zero_s) if trip.place else ("", 0.0)
    with _tables_of(trip, options) as tables, np.errstate(all="ignore"):
        for table, labels, columns in tables:
            kinds = {column.index: column for column in reversed(columns)}
            raw = [
                Column(at, label, Aid.RAW, kinds[at].unit if at in kinds else None)
                for at, label in enumerate(labels)
                if label in wanted
            ]
            if not raw:
                continue
            with suppress(InputError):  # A sensor's table without readable times is no part of the trip.
                streams = read_streams(
                    table, [*columns, *raw], options.all_tracks, Findings(table.source), progress
                )
                for track, stream, _ in streams:
                    if track.label == track_label or len(streams) == 1:
                        channels |= {
                            column.label: channel
                            for column, values in stream.values.items()
                            if column.kind is Aid.RAW
                            and (channel := _channel(column.label, stream.time_s - zero_s, values, trip))
                        }
    return channels


def _channel(label: str, time_s: Floats, values: Floats, trip: Trip) -> Channel | None:
    inside = np.isfinite(values) & (time_s > -_SLACK_S) & (time_s < trip.duration_s + _SLACK_S)
    if not inside.any():
        return None
    samples = one_per_time(Samples(time_s.round(6), (values,)).keep(inside))
    return Channel(samples.time_s, samples.axes[0], label)


def _to_channel(role: Role, unit_name: str) -> float | None:
    unit = UNITS.get(unit_name)
    if role is Role.HEADING or (unit and np.isnan(unit.factor)):
        return None  # A heading also gets another zero and sense.
    if unit is None:
        return 1.0
    in_degrees = unit.dimension is Dimension.ANGLE and role is not Role.STEERING
    return float(np.degrees(unit.factor)) if in_degrees else unit.factor


@contextmanager
def _tables_of(
    trip: Trip, options: ReadOptions
) -> Iterator[Sequence[tuple[Table, tuple[str, ...], list[Column]]]]:
    with open_log(trip.path, options) as recordings:
        at = trip.place.recording if trip.place else 0
        tables = recordings[at].tables if at < len(recordings) else []
        columns = find_columns(str(trip.path), tables, options.columns)
        yield list(zip(tables, labels_of(tables), columns, strict=True))
