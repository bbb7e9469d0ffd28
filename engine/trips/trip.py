"""A trip as read and cleaned: channels by role, in SI units, each on its own clock ticks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message

GRAVITY_MS2 = 9.80665
"""Standard gravity, which defines the unit g."""


class Role(StrEnum):
    """What a column means. The values are the ROLE of `--column ROLE=NAME[:UNIT]`."""

    TIME = "time"
    SPEED = "speed"  # m/s
    LATITUDE = "latitude"  # degrees
    LONGITUDE = "longitude"  # degrees
    X = "x"  # m; east where the log has latitude and longitude, which are projected to X and Y
    Y = "y"  # m; north
    HEADING = "heading"  # rad, direction of travel, clockwise from north
    SPEED_LIMIT = "speed_limit"  # m/s
    ACCEL_X = "accel_x"  # m/s², the device's own axes, with or without gravity
    ACCEL_Y = "accel_y"
    ACCEL_Z = "accel_z"
    GYRO_X = "gyro_x"  # rad/s, the device's own axes
    GYRO_Y = "gyro_y"
    GYRO_Z = "gyro_z"
    ACCEL_LONG = "accel_long"  # m/s², the vehicle's frame; the sign is the logger's
    ACCEL_LAT = "accel_lat"  # m/s², the vehicle's frame; the sign is the logger's
    YAW_RATE = "yaw_rate"  # rad/s, the vehicle's frame; the sign is the logger's
    STEERING = "steering"  # the steering wheel's angle: rad if its unit is stated, else as logged
    WORKLOAD = "workload"  # the driver's own rating, on any scale
    DRIVER = "driver"
    VEHICLE = "vehicle"
    TRACK = "track"


@dataclass(frozen=True, eq=False)
class Channel:
    """Finite values at strictly rising times. Missing and dropped samples are absent, not NaN.

    A slow sensor's value that the logger merely repeats is kept once, at the time when it was new.
    """

    time_s: Floats
    values: Floats
    source: str
    """The column or signal that it came from."""


@dataclass(frozen=True, eq=False)
class Trip:
    """Times count from the trip's first sample. X and Y always come together, at the same times."""

    name: str
    path: Path
    channels: Mapping[Role, Channel]
    duration_s: float
    driver: str | None = None
    """From a driver column, where there is one."""
    notes: tuple[Message, ...] = ()
    """What reading assumed and what cleaning dropped."""
    columns: Mapping[Role, "ColumnChoice"] = field(default_factory=dict)
    """The column and unit that each role was read from."""
    refusals: tuple[InputError, ...] = ()
    """On a file's first trip: why other logs or sheets in that file could not be read."""
    start_time: datetime | None = None
    """Of the first sample, where the log has dates. It has a zone where the log states one."""
    start_candidates: tuple[datetime, ...] = ()
    """The start with the day first and with the month first, where 01/02 could be either.

    `start_time` is then None.
    """
    day_first: bool | None = None
    """Whether the day comes before the month, where the log writes both as numbers and shows their order."""
    vehicle: str | None = None
    """From a vehicle column, where there is one."""
    place: "PlaceInLog | None" = None


@dataclass(frozen=True)
class PlaceInLog:
    """Where a trip lies in its file, so that further columns can be read for it."""

    recording: int
    """Counts the logs in an archive, or the sheets of a workbook."""
    track: str
    zero_s: float
    """What the log's clock showed at the trip's first sample."""


@dataclass(frozen=True)
class ColumnChoice:
    """A user's word on a role. An empty name switches the role off."""

    name: str
    unit: str | None = None


@dataclass(frozen=True)
class ReadOptions:
    columns: Mapping[Role, ColumnChoice] = field(default_factory=dict)
    dbc: tuple[Path, ...] = ()
    all_tracks: bool = False
    """Every vehicle of a scene, not only its subject."""
