"""From a file to its windows: the one path that the window, the command line and a cluster all take."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from roadjury.engine.errors import InputError
from roadjury.engine.kinematics.estimate import estimate_motion
from roadjury.engine.kinematics.motion import Filter, Motion
from roadjury.engine.kinematics.windows import Windows, window_features, windows_from_table
from roadjury.engine.messages import Message
from roadjury.engine.text import readable
from roadjury.engine.trips.trip import ReadOptions, Trip

Result = TypeVar("Result")

MEASURE_VERSION = 2
"""Raise it when the same log would be measured otherwise. Studies of format 1 hold version 1."""


@dataclass(frozen=True)
class MeasureSettings:
    filter: str = Filter.SMOOTHER
    window_s: float = 5.0
    step_s: float = 5.0


@dataclass(frozen=True, eq=False)
class Measured:
    """What is kept of a trip: enough to judge it again without its file."""

    name: str
    path: Path
    driver: str
    duration_s: float
    distance_km: float
    notes: tuple[Message, ...]
    windows: Windows
    start_time: datetime | None = None
    vehicle: str | None = None

    def arrays(self) -> dict[str, np.ndarray]:
        """The windows and their trace, for `from_arrays`. Compressed, an hour takes about 15 kB."""
        return self.windows.arrays()

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], **other_fields: Any) -> "Measured":
        """The trip with these `arrays`, or with the windows alone that a study of format 1 kept."""
        if "start_s" not in arrays:
            return cls(windows=Windows.from_arrays(arrays), **other_fields)
        columns = [arrays[name] for name in ("start_s", "end_s", "features", "speed_limit_kmh", "status")]
        trip = cls(windows=windows_from_table(np.column_stack(columns)), **other_fields)
        return replace(trip, notes=(Message("motion.windows_only"), *trip.notes))

    def clock_time(self, time_s: float) -> str | None:
        """The ISO date and time of a moment of the trip, if its start is known."""
        return (
            (self.start_time + timedelta(seconds=time_s)).isoformat(timespec="seconds")
            if self.start_time
            else None
        )

    def renamed(self, name: str) -> "Measured":
        """A trip without a named driver is its own driver, under the new name too."""
        return replace(self, name=name, driver=name if self.driver == self.name else self.driver)


def measure(trip: Trip, settings: MeasureSettings) -> tuple[Motion, Measured]:
    motion = estimate_motion(trip, Filter(settings.filter))
    return motion, Measured(
        name=trip.name,
        path=trip.path,
        driver=trip.driver or trip.name,
        duration_s=trip.duration_s,
        distance_km=motion.distance_m / 1000,
        notes=(*motion.notes, *trip.notes),
        windows=window_features(motion, settings.window_s, settings.step_s),
        start_time=trip.start_time,
        vehicle=trip.vehicle,
    )


def measure_windows(trip: Trip, settings: MeasureSettings) -> Measured:
    return measure(trip, settings)[1]


def measure_file(path: Path, options: ReadOptions, settings: MeasureSettings) -> list[Measured]:
    return each_trip(partial(measure_windows, settings=settings), options, path)[0]


def each_trip(
    function: Callable[[Trip], Result], options: ReadOptions, path: Path
) -> tuple[list[Result], tuple[InputError, ...]]:
    """The work on one file: a result for each of its trips, and why any log in it was refused."""
    from roadjury.engine.trips.loading import load_trips

    trips = load_trips(path, options)
    return list(map(function, trips)), trips[0].refusals


def name_candidates(name: str, path: Path) -> Iterator[str]:
    """Names for a trip, in order of preference: loggers often give every file the same name."""
    yield name
    yield f"{name} ({readable(path.absolute().parent.name)})"
    yield from (f"{name} ({number})" for number in count(2))


def named_apart(trips: Iterable[Measured]) -> list[Measured]:
    named: dict[str, Measured] = {}
    for trip in trips:
        name = next(name for name in name_candidates(trip.name, trip.path) if name not in named)
        named[name] = trip if name == trip.name else trip.renamed(name)
    return list(named.values())
