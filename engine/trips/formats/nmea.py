"""NMEA 0183: the RMC, GGA and VTG sentences of any satellite system."""

import re

import numpy as np

from roadjury.engine.arrays import Bools, Floats
from roadjury.engine.io import kernels
from roadjury.engine.io.cells import Texts, matches, offsets_of, parse_numbers, take, to_texts
from roadjury.engine.io.limits import MAX_DOCUMENT_BYTES, check_size
from roadjury.engine.io.memory import Field, MemoryTable
from roadjury.engine.io.table import Table
from roadjury.engine.io.text import Opener
from roadjury.engine.trips.columns.series import last_known
from roadjury.engine.trips.columns.units import UNITS
from roadjury.engine.trips.time.dates import DAY_S
from roadjury.engine.trips.time.timeline import to_clock

_START = re.compile(rb"\$[A-Z]{2}(?:RMC|GGA|VTG|GSV|GSA),")
_SENTENCE = re.compile(rb"\$([A-Z]{2}(?:RMC|GGA|VTG),[\w.,+-]{0,120})(?:\*([0-9A-Fa-f]{2})|(?=[\r\n]))")
_WIDTH = 10
_BLOCK = 50_000
_KINDS = {"RMC": 0, "GGA": 1, "VTG": 2}


def is_nmea(head: bytes) -> bool:
    return b"$" in head and len(_START.findall(head)) >= 2


def read_nmea(source: str, opener: Opener, size_bytes: int) -> list[Table]:
    check_size(source, size_bytes, MAX_DOCUMENT_BYTES)
    with opener() as stream:
        data = stream.read()
    sentences = _SENTENCE.findall(data)
    bodies = _checked(sentences)
    broken = sum(data.count(kind.encode() + b",") for kind in _KINDS) - len(bodies)
    blocks = [_parse(bodies[start : start + _BLOCK]) for start in range(0, len(bodies) or 1, _BLOCK)]
    kind, clock, valid, latitude, longitude, knots, course, date = np.concatenate(blocks, axis=1)

    # VTG has no time of its own, and only RMC has a date.
    time_s = _filled_down(to_clock(clock, UNITS["hhmmss"]).seconds) if len(clock) else clock
    time_s = time_s + DAY_S * _days(date, time_s)
    valid = _filled_down(valid)
    placed = kind != _KINDS["VTG"]
    moving = kind == _KINDS["RMC" if np.isfinite(knots[kind == _KINDS["RMC"]]).any() else "VTG"]
    position = [Field("latitude", "ddmm", latitude), Field("longitude", "ddmm", longitude)]
    velocity = [Field("speed", "knots", knots), Field("course", "deg", course)]

    def table(title: str, rows: Bools, fields: list[Field], broken_rows: int) -> Table:
        fields = [Field("time", "s", time_s), *fields, Field("valid", "", valid)]
        return MemoryTable(
            source, title, [f._replace(values=np.asarray(f.values)[rows]) for f in fields], broken_rows
        )

    return [table("position", placed, position, max(broken, 0)), table("velocity", moving, velocity, 0)]


def _checked(sentences: list[tuple[bytes, bytes]]) -> list[bytes]:
    """Those whose checksum is right. It is optional, but a receiver that writes one always does."""
    summed = [(body, checksum) for body, checksum in sentences if checksum]
    if 2 * len(summed) <= len(sentences):
        return [body for body, _ in sentences]
    bodies, checksums = zip(*summed, strict=True)
    starts = np.cumsum([0, *map(len, bodies[:-1])])
    actual = np.bitwise_xor.reduceat(np.frombuffer(b"".join(bodies), np.uint8), starts)
    right = actual == np.frombuffer(bytes.fromhex(b"".join(checksums).decode()), np.uint8)
    return [body for body, is_right in zip(bodies, right.tolist(), strict=True) if is_right]


def _parse(bodies: list[bytes]) -> Floats:
    """Shape (8, n): kind, hhmmss, valid, latitude, longitude, knots, course and ddmmyy."""
    parsed = np.full((8, len(bodies)), np.nan)
    if not bodies:
        return parsed
    padding = b"," * _WIDTH
    lines = kernels.split_pattern(
        to_texts([b"\n".join(body + padding for body in bodies).decode()]), "\n"
    ).values
    split = kernels.split_pattern(lines, ",")
    firsts = offsets_of(split)[:-1]

    def cells(rows: Bools, at: int) -> Texts:
        return take(split.values, firsts[rows] + at)

    def numbers(rows: Bools, *places: int) -> list[Floats]:
        return [parse_numbers(cells(rows, at)) for at in places]

    rmc, gga, vtg = (matches(lines, f"^..{kind}") for kind in _KINDS)
    parsed[0] = np.select([rmc, gga, vtg], list(_KINDS.values()))
    for rows, first in ((rmc, 3), (gga, 2)):
        clock, latitude, longitude = numbers(rows, 1, first, first + 2)
        south, west = (matches(cells(rows, first + at), "[SW]") for at in (1, 3))
        parsed[1, rows], parsed[3:5, rows] = clock, np.where([south, west], -1, 1) * [latitude, longitude]
    parsed[2, rmc], parsed[5:, rmc] = matches(cells(rmc, 2), "A"), numbers(rmc, 7, 8, 9)
    parsed[2:3, gga], parsed[5:7, vtg] = numbers(gga, 6), numbers(vtg, 5, 1)
    return parsed


def _filled_down(values: Floats) -> Floats:
    return values[last_known(np.isfinite(values))] if len(values) else values


def _days(ddmmyy: Floats, time_s: Floats) -> Floats:
    """Days since 1970. A sentence without a date takes the day that puts it nearest the last dated one."""
    dated = (ddmmyy >= 10100) & (ddmmyy <= 311299) & np.isfinite(time_s)
    if not dated.any():
        return np.zeros(len(time_s))
    day, month, year = (ddmmyy[dated].astype(int) // 100**place % 100 for place in (2, 1, 0))
    months = ((year + 20) % 100 + 10) * 12 + month - 1  # the years run from 1980 to 2079
    moments_s = np.full(len(time_s), np.nan)
    days = months.astype("datetime64[M]").astype("datetime64[D]").astype(int) + day - 1
    moments_s[dated] = days * DAY_S + time_s[dated]
    return np.rint((_filled_down(moments_s) - time_s) / DAY_S)
