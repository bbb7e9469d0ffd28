"""Units, and the ways in which loggers spell them."""

import math
import re
import unicodedata
from enum import Enum, auto
from typing import NamedTuple

from roadjury.engine.trips.trip import GRAVITY_MS2, Role


class Dimension(Enum):
    TIME = auto()
    SPEED = auto()
    LENGTH = auto()
    ANGLE = auto()
    ACCELERATION = auto()
    TURN_RATE = auto()
    OTHER = auto()
    """A unit that rules a column out, such as rpm."""


class Unit(NamedTuple):
    name: str
    dimension: Dimension
    factor: float
    """To SI; angles to radians. NaN for the notations that are no multiple."""


_DEGREE = math.pi / 180
_SPELLINGS: dict[Dimension, dict[str, tuple[float, str]]] = {
    Dimension.TIME: {
        "s": (1, "sec secs second seconds sek sekunden secondes segundos"),
        "ms": (1e-3, "msec msecs millis millisec millisecond milliseconds"),
        "us": (1e-6, "usec micros microsecond microseconds"),
        "ns": (1e-9, "nsec nanos nanosec nanosecond nanoseconds"),
        "min": (60, "mins minutes"),
        "h": (3600, "hr hours"),
        "days": (86400, ""),
        "hhmmss": (math.nan, ""),
    },
    Dimension.SPEED: {
        "km/h": (1 / 3.6, "kmh kph kmph km/hr kmh-1 km/u km/t kilometers/hour kilometres/hour"),
        "m/s": (1, "mps ms-1 m/sec meter/second meters/second metres/second"),
        "mph": (0.44704, "mi/h miles/h miles/hour"),
        "knots": (1852 / 3600, "kn kt kts knot"),
        "ft/s": (0.3048, "ftps ft/sec feet/second"),
        "cm/s": (0.01, "cms"),
        "mm/s": (0.001, "mms"),
    },
    Dimension.LENGTH: {
        "m": (1, "meter meters metre metres"),
        "ft": (0.3048, "feet"),
        "km": (1000, ""),
        "miles": (1609.344, "mi mile"),
        "cm": (0.01, ""),
        "mm": (0.001, ""),
    },
    Dimension.ANGLE: {
        "deg": (_DEGREE, "degree degrees grad grados degres dd wgs84"),
        "rad": (1, "rads radian radians"),
        "1e-7deg": (_DEGREE * 1e-7, "e7 dege7"),
        "1e-6deg": (_DEGREE * 1e-6, "e6 dege6"),
        "semicircles": (math.pi / 2**31, ""),
        "arcmin": (_DEGREE / 60, ""),
        "arcmin west": (-_DEGREE / 60, "arcminwest"),
        "ddmm": (math.nan, "nmea"),
    },
    Dimension.ACCELERATION: {
        "m/s2": (1, "ms2 mps2 ms-2 m/s/s m/ss mss m/sec2"),
        "g": (GRAVITY_MS2, "gs"),
        "mg": (GRAVITY_MS2 / 1000, ""),
        "ft/s2": (0.3048, ""),
    },
    Dimension.TURN_RATE: {
        "deg/s": (_DEGREE, "dps degs degps deg/sec degrees/s degrees/second grad/s"),
        "rad/s": (1, "radps radpersec rad/sec rads/s radians/s radians/second"),
    },
    Dimension.OTHER: {
        "": (math.nan, "rpm 1/min u/min % ut gauss degc kpa psi bar hz px m/s3 ms3 rad/s2 deg/s2")
    },
}
UNITS = {
    spelling: Unit(name, dimension, factor)
    for dimension, units in _SPELLINGS.items()
    for name, (factor, others) in units.items()
    for spelling in (name, *others.split())
    if spelling
}

DIMENSIONS = {
    Role.TIME: Dimension.TIME,
    **dict.fromkeys((Role.SPEED, Role.SPEED_LIMIT), Dimension.SPEED),
    **dict.fromkeys((Role.LATITUDE, Role.LONGITUDE, Role.HEADING, Role.STEERING), Dimension.ANGLE),
    **dict.fromkeys((Role.X, Role.Y), Dimension.LENGTH),
    **dict.fromkeys(
        (Role.ACCEL_X, Role.ACCEL_Y, Role.ACCEL_Z, Role.ACCEL_LONG, Role.ACCEL_LAT), Dimension.ACCELERATION
    ),
    **dict.fromkeys((Role.GYRO_X, Role.GYRO_Y, Role.GYRO_Z, Role.YAW_RATE), Dimension.TURN_RATE),
}
_SPELT_OUT = re.compile(
    r"\b(?:(?P<km>kilomet(?:er|re)s?)|(?P<m>met(?:er|re)s?)|(?P<mi>miles?)|(?P<h>hours?|hr)|(?P<deg>degrees?)"
    r"|(?P<s>seconds?))(?![a-z])"
)
_FRAME_RATE = re.compile(r"(\d{1,6}(?:\.\d+)?)(?:hz|fps)")
# What a short spelling means once the column's dimension is known.
_IN_CONTEXT = {
    (Dimension.SPEED, "ms"): "m/s",
    (Dimension.TURN_RATE, "rad"): "rad/s",
    (Dimension.TURN_RATE, "deg"): "deg/s",
    (Dimension.ANGLE, "deg/s"): "deg",
}


def plain_letters(text: str) -> str:
    """Without accents and superscripts, in the same letter case."""
    text = text.replace("°", " deg ").replace("º", " deg ").replace("µ", "u").replace("μ", "u")
    letters = unicodedata.normalize("NFKD", text.replace("ß", "ss").replace("Μ", "u"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).replace("−", "-")


def find_unit(text: str) -> Unit | None:
    spelling = re.sub(r"[\s^*·_]|\.(?!\d)", "", re.sub(r"[\s_]per[\s_]", "/", plain_letters(text).lower()))
    spelling = spelling if spelling in UNITS else _SPELT_OUT.sub(lambda word: str(word.lastgroup), spelling)
    if (rate := _FRAME_RATE.fullmatch(spelling)) and float(rate[1]):
        return frame_unit(float(rate[1]))
    return UNITS.get(spelling)


def frame_unit(rate_hz: float) -> Unit:
    """For a time column that counts frames."""
    return Unit(f"{rate_hz:g}Hz", Dimension.TIME, 1 / rate_hz)


def as_dimension(unit: Unit | None, dimension: Dimension | None) -> Unit | None:
    if unit is None or unit.dimension is dimension:
        return unit
    return UNITS.get(_IN_CONTEXT.get((dimension, unit.name), "")) if dimension else None


def unit_names(role: Role) -> tuple[str, ...]:
    """The units that a user may give to this role."""
    if role in (Role.HEADING, Role.STEERING):
        return ("deg", "rad")
    return tuple(_SPELLINGS[DIMENSIONS[role]]) if role in DIMENSIONS else ()
