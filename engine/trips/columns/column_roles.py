"""What a column means, from its name and its unit."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from roadjury.engine.trips.columns.units import (
    DIMENSIONS,
    UNITS,
    Dimension,
    Unit,
    as_dimension,
    find_unit,
    plain_letters,
)
from roadjury.engine.trips.columns.vocabulary import CONCEPTS, names_a_vehicle, words_of
from roadjury.engine.trips.trip import Role


class Aid(StrEnum):
    """Columns that help to read the others."""

    DATE = "date"
    FRAME = "frame"
    FIX_TIME = "fix_time"
    ACCEL_TIME = "accel_time"
    GYRO_TIME = "gyro_time"
    VELOCITY_X = "velocity_x"
    VELOCITY_Y = "velocity_y"
    VELOCITY_Z = "velocity_z"
    Z = "z"
    NORTH_SOUTH = "north_south"
    EAST_WEST = "east_west"
    GRAVITY_X = "gravity_x"
    GRAVITY_Y = "gravity_y"
    GRAVITY_Z = "gravity_z"
    DISTANCE = "distance"
    ACCURACY = "accuracy"
    FIX = "fix"
    SATELLITES = "satellites"
    VALID = "valid"
    SPEED_VALID = "speed_valid"
    FIX_VALID = "fix_valid"
    OBJECT_TYPE = "object_type"
    SUBJECT = "subject"
    RAW = "raw"
    """Read as it is, to be plotted."""


Kind = Role | Aid


class Meaning(NamedTuple):
    kind: Kind
    unit: Unit | None
    doubt: int
    """Of two columns of one kind, the one with less is preferred."""
    concepts: frozenset[str]


def _axes(pattern: str, kinds: tuple[Kind, ...]) -> dict[Kind, str]:
    return {kind: pattern.replace("*", axis) for axis, kind in zip("xyz", kinds, strict=False)}


ACCELS = (Role.ACCEL_X, Role.ACCEL_Y, Role.ACCEL_Z)
GYROS = (Role.GYRO_X, Role.GYRO_Y, Role.GYRO_Z)
GRAVITIES = (Aid.GRAVITY_X, Aid.GRAVITY_Y, Aid.GRAVITY_Z)

# Each kind's sets of concepts, best first. A name must have one set exactly, besides qualifiers.
_PHRASES: dict[Kind, str] = {
    Role.TIME: "time, date time, frame time, trip time, track time",
    Role.SPEED: "speed, speed longitudinal, speed lon, g speed",
    Role.SPEED_LIMIT: "speed limit, limit",
    Role.LATITUDE: "latitude, lat, latitude position, lat position, latitude y position, latitude y, lat y",
    Role.LONGITUDE: "longitude, lon, longitude position, lon position, longitude x position, "
    "longitude x, lon x",
    Role.X: "x position, x, east, east position, east x",
    Role.Y: "y position, y, north, north position, north y",
    Role.HEADING: "course, course angle, heading, heading angle, track angle, yaw, yaw angle, angle",
    **_axes("accel *, accel g *, g *", ACCELS),
    **_axes("gyro *, gyro angular *, gyro rate *, angular rate *, angular speed *, angular *", GYROS),
    Role.ACCEL_LONG: "accel longitudinal, accel lon, g longitudinal, g lon, accel g longitudinal, "
    "accel g lon, accel longitudinal x, accel g, accel",
    Role.ACCEL_LAT: "accel lateral, accel lat, g lateral, g lat, accel g lateral, accel g lat, "
    "accel lateral y",
    Role.YAW_RATE: "yaw rate, yaw speed, yaw angular rate, yaw angular speed, gyro yaw, gyro yaw rate",
    Role.STEERING: "steering angle, steering, steering position",
    Role.WORKLOAD: "workload, workload rating, driver workload, rating, driver rating",
    Role.DRIVER: "driver, driver id, driver name",
    Role.TRACK: "track id, trip id, id, track, trip",
    Aid.DATE: "date",
    Aid.FRAME: "frame, frame id",
    Aid.FIX_TIME: "fix time, position time",
    Aid.ACCEL_TIME: "accel time",
    Aid.GYRO_TIME: "gyro time",
    Aid.VELOCITY_X: "speed x, speed east",
    Aid.VELOCITY_Y: "speed y, speed north",
    Aid.VELOCITY_Z: "speed z",
    Aid.Z: "z position, z",
    **_axes("gravity *", GRAVITIES),
    Aid.DISTANCE: "distance, trip distance",
    Aid.ACCURACY: "accuracy, position accuracy",
    Aid.FIX: "fix, fix type",
    Aid.SATELLITES: "satellites",
    Aid.VALID: "valid",
    Aid.SPEED_VALID: "speed valid",
    Aid.FIX_VALID: "position valid, fix valid",
    Aid.OBJECT_TYPE: "type",
    Aid.SUBJECT: "focal track id, focal id",
}
_KINDS = {
    frozenset(phrase.split()): (kind, rank)
    for kind, phrases in _PHRASES.items()
    for rank, phrase in enumerate(phrases.split(","))
}
_QUALIFIERS = {"": 0, "total": 0, "gps": 1, "vehicle": 2, "wheel": 4, "linear": 20}
UNKNOWN_WORD = 10
"""The doubt that each word adds which is in no vocabulary."""
_AID_DIMENSIONS = {
    **dict.fromkeys((Aid.DATE, Aid.FIX_TIME, Aid.ACCEL_TIME, Aid.GYRO_TIME), Dimension.TIME),
    **dict.fromkeys((Aid.VELOCITY_X, Aid.VELOCITY_Y, Aid.VELOCITY_Z), Dimension.SPEED),
    **dict.fromkeys(GRAVITIES, Dimension.ACCELERATION),
    **dict.fromkeys((Aid.DISTANCE, Aid.ACCURACY, Aid.Z), Dimension.LENGTH),
}
_IMPLIED = {
    Dimension.TIME: "time",
    Dimension.SPEED: "speed",
    Dimension.ACCELERATION: "accel",
    Dimension.TURN_RATE: "gyro",
}
_SURE_OF_ANY_COMPANY = {
    Role.TIME,
    Role.SPEED,
    Role.LATITUDE,
    Role.LONGITUDE,
    Role.SPEED_LIMIT,
    Role.WORKLOAD,
    *ACCELS,
    *GYROS,
}
"""The kinds that a name may nominate although it has unknown words and no unit."""
_ENGINE_CLOCK = re.compile(r"(engine)?(run|running|on)time(sinceenginestart)?|timesinceenginestart")
"""OBD's seconds since the engine started, which is the only clock of some logs."""
_HEMISPHERE_NAMES = {
    Aid.NORTH_SOUTH: re.compile(r"(?i)n[/_ ]s|NS|lat(itude)?[ _]?(dir(ection)?|hem(isphere)?|ref|ns)"),
    Aid.EAST_WEST: re.compile(r"(?i)e[/_ ]w|EW|lon(g|gitude)?[ _]?(dir(ection)?|hem(isphere)?|ref|ew)"),
}
_BRACKETS = re.compile(r"[(\[{]([^()\[\]{}]*)[)\]}]")
_HEMISPHERES = re.compile(r"\b(N/S|E/W)\b", re.IGNORECASE)
_DATE_FORM = re.compile(r"\b(yyyy|dd|mm|hh?)([-/:. _T](y{2,4}|m[mio]|dd|hh|s{2,9}|f+))+\b", re.IGNORECASE)
_SOURCES = ("network", "fused", "watch")
_LONGEST_NAME = 200


@lru_cache(4096)
def meaning_of(name: str, unit_text: str = "", sensor: str = "") -> Meaning | None:
    """`sensor` is the concept that a bare x, y or z belongs to, where the table's title tells it."""
    words, unit = split_unit(name)
    unit = find_unit(unit_text) or unit
    if not unit and names_a_vehicle(words):
        return Meaning(Role.VEHICLE, None, 0, frozenset({"vehicle", "id"}))
    if _ENGINE_CLOCK.fullmatch("".join(words)):
        return Meaning(Role.TIME, as_dimension(unit, Dimension.TIME), UNKNOWN_WORD - 1, frozenset({"time"}))
    for hemisphere, pattern in _HEMISPHERE_NAMES.items():
        if pattern.fullmatch(name):
            return Meaning(hemisphere, None, 0, frozenset())
    found = [CONCEPTS.get(word) for word in words if not word.isdigit()]
    concepts = {concept for concept in found if concept is not None}
    core = concepts - _QUALIFIERS.keys()
    unknown = found.count(None)
    if "lap" in words and core == {"time"}:
        return None
    if core <= {"x", "y", "z"} and not unknown:
        if sensor and core:
            core.add(sensor)
        elif unit and unit.dimension in _IMPLIED:
            core.add(_IMPLIED[unit.dimension])
    if core <= {"accel", "g"} and (unknown or (not unit and words in (["a"], ["acc"]))):
        return None
    if core == {"yaw"} and unit and unit.dimension is Dimension.TURN_RATE:
        core.add("rate")
    if frozenset(core) not in _KINDS or ("total" in concepts and core <= {"accel", "g"}):
        return None
    kind, rank = _KINDS[frozenset(core)]
    if kind is Role.TIME and "gps" in concepts:
        kind = Aid.FIX_TIME
    if kind in (Role.ACCEL_LONG, Role.ACCEL_LAT) and "g" in core:
        unit = unit or UNITS["g"]
    fitting = as_dimension(
        unit, DIMENSIONS.get(kind) if isinstance(kind, Role) else _AID_DIMENSIONS.get(kind)
    )
    if (unit and not fitting) or (unknown and not fitting and kind not in _SURE_OF_ANY_COMPANY):
        return None
    # A "limit" or a "rating" may be of anything, so its name must say nothing else.
    if (
        core in ({"limit"}, {"rating"})
        and not fitting
        and (unknown or (core == {"limit"} and "current" in words))
    ):
        return None
    if (
        kind is Role.SPEED
        and unknown
        and not fitting
        and not concepts & {"gps", "vehicle"}
        and "." not in name
    ):
        return None
    doubt = rank + unknown * UNKNOWN_WORD + sum(_QUALIFIERS.get(concept, 0) for concept in concepts)
    return Meaning(kind, fitting, doubt, frozenset(concepts))


def split_unit(name: str) -> tuple[list[str], Unit | None]:
    """A name's words, and the unit in its brackets or at its end."""
    name = _HEMISPHERES.sub("", plain_letters(name[:_LONGEST_NAME]))
    name = _DATE_FORM.sub(lambda form: " time " if "ss" in form[0].lower() else " date ", name)
    for bracket in reversed(list(_BRACKETS.finditer(name))):
        if unit := find_unit(bracket[1]):
            return words_of(f"{name[: bracket.start()]} {name[bracket.end() :]}"), unit
    for start in re.finditer(r"(?<![^\W_])[^\W_]", name):
        tail = name[start.start() :]
        unit = find_unit(tail) or find_unit(tail.replace("_", "/"))
        # In "Lateral G" the g is also the only word for acceleration.
        if unit and tail.lower() not in ("g", "gs", "min"):
            return words_of(name[: start.start()]), unit
    words = words_of(name)
    if len(words) > 1 and words[-1] in ("g", "gs"):
        return words, UNITS["g"]
    spelt = [word for word in words if word in UNITS and word not in CONCEPTS]
    return [word for word in words if word not in spelt], UNITS[spelt[-1]] if spelt else None


def names_only_a_sensor(title: str) -> bool:
    """Whether a file is named as in "Location" or "RAW_GPS", and not as in "gps to work"."""
    words = words_of(plain_letters(title[:_LONGEST_NAME]))
    return all(CONCEPTS.get(word) in ("gps", "position", "") or word in _SOURCES for word in words)


def sensor_in(title: str) -> str | None:
    """The concept of the sensor that a file or a sheet is named after; "veto" for those of no use."""
    concepts = {CONCEPTS.get(word) for word in words_of(plain_letters(title[:_LONGEST_NAME]))}
    sensors = ("veto", "gravity", "accel", "gyro", "gps", "position")
    return next((sensor for sensor in sensors if sensor in concepts), None)
