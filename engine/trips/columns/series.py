"""Columns with their times, between reading and cleaning."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints
from roadjury.engine.trips.columns.candidates import Column
from roadjury.engine.trips.columns.column_roles import Kind
from roadjury.engine.trips.time.clock import Start

_ENOUGH_FOR_A_QUANTILE = 20_000
_UNKNOWN_START = Start()


class Samples(NamedTuple):
    """One sensor: one array of values for each of its axes."""

    time_s: Floats
    axes: tuple[Floats, ...]

    def keep(self, which: Bools | Ints) -> "Samples":
        """These samples. If none goes there is no copy, so a clean log's channels share their times."""
        if which.dtype == bool and which.all():
            return self
        return Samples(self.time_s[which], tuple(axis[which] for axis in self.axes))

    def scaled(self, factor: float) -> "Samples":
        if factor == 1:
            return self
        return Samples(self.time_s, tuple(axis * factor for axis in self.axes))

    def at(self, time_s: Floats) -> list[Floats]:
        return [np.interp(time_s, self.time_s, axis) for axis in self.axes]

    @property
    def size(self) -> int:
        return len(self.time_s)


@dataclass(frozen=True, eq=False)
class Stream:
    """The rows of one table, or of one track in it, in order of time. Times may repeat."""

    time_s: Floats
    values: dict[Column, Floats]
    """Likeliest first. Empty columns are absent."""
    start: Start = _UNKNOWN_START
    """The date and time of the first row."""

    @cached_property
    def by_kind(self) -> dict[Kind, list[Column]]:
        found: dict[Kind, list[Column]] = {}
        for column in self.values:
            found.setdefault(column.kind, []).append(column)
        return found

    def first(self, kind: Kind) -> Floats | None:
        return self.values[self.by_kind[kind][0]] if kind in self.by_kind else None


class Sensor(NamedTuple):
    stream: Stream
    columns: tuple[Column, ...]

    def samples(self) -> Samples:
        return Samples(self.stream.time_s, tuple(self.stream.values[column] for column in self.columns))

    @property
    def label(self) -> str:
        return ", ".join(column.label for column in self.columns)


def sensors(streams: Sequence[Stream], *kinds: Kind) -> list[Sensor]:
    """Each set of columns of these kinds within one stream, likeliest first."""
    found = [
        Sensor(stream, columns)
        for stream in streams
        if kinds[0] in stream.by_kind
        for columns in zip(*(stream.by_kind.get(kind, ()) for kind in kinds), strict=False)
    ]
    return sorted(found, key=lambda sensor: sensor.columns[0].doubt)


def quantile(values: Floats, share: float = 0.5) -> float:
    """A quantile of finite values, taken from an even spread of them. It is 0 where there are none."""
    if not len(values):
        return 0.0
    spread = values[:: _stride(len(values))].copy()
    rank = round(share * (len(spread) - 1))
    spread.partition(rank)
    return float(spread[rank])


def finite_median(values: Floats) -> float:
    """`quantile` at one half, of values among which some may be NaN."""
    spread = values[:: _stride(len(values))]
    return quantile(spread[np.isfinite(spread)])


def step_quantile(values: Floats, share: float = 0.5) -> float:
    """`quantile` of the sizes of the steps."""
    stride = _stride(len(values) - 1)
    return quantile(np.abs(values[1::stride] - values[:-1:stride]), share)


def _stride(count: int) -> int:
    """An odd stride does not lock on to rows that alternate."""
    return max(count, 0) // _ENOUGH_FOR_A_QUANTILE | 1


def second_starts(time_s: Floats) -> Ints:
    """The first row of each whole second that has any."""
    seconds = np.floor(time_s)
    return np.append(0, np.flatnonzero(seconds[1:] != seconds[:-1]) + 1)


def within(count: int, starts: Ints, stops: Ints) -> Bools:
    """The mask of these ranges of indices, which may overlap."""
    if len(starts) < 100:
        mask = np.zeros(count, bool)
        for start, stop in zip(starts.tolist(), stops.tolist(), strict=True):
            mask[start:stop] = True
        return mask
    edges = np.zeros(count + 1, np.int32)
    np.add.at(edges, starts, 1)
    np.add.at(edges, stops, -1)
    return edges.cumsum(dtype=np.int32)[:-1] > 0
