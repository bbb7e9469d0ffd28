"""NMEA 0183: the RMC, GGA and VTG sentences of any satellite system."""

import re

import numpy as np
import pandas as pd

from roadjury.engine.arrays import Floats
from roadjury.engine.io.cells import matches, parse_numbers
from roadjury.engine.io.csv_lines import LineParser
from roadjury.engine.io.frames import FrameTable
from roadjury.engine.io.limits import MAX_DOCUMENT_BYTES, check_size
from roadjury.engine.io.table import Table
from roadjury.engine.io.text import Opener

# A name that starts with P is a maker's own: Garmin's $PGRMC is a configuration, not a fix.
_NAME = re.compile(rb"\$[A-OQ-Z][A-Z](?:RMC|GGA|VTG),")
_SENTENCE = re.compile(rb"\$([A-OQ-Z][A-Z](?:RMC|GGA|VTG),[\w.,+-]{0,120})(?:\*([0-9A-Fa-f]{2})|(?=[\r\n]))")
_FIELDS = 10
"""The name and the fields after it that are read."""
_DAY_S = 86400.0
_UNITS = {"time": "s", "latitude": "ddmm", "longitude": "ddmm", "speed": "knots", "course": "deg"}


def read_nmea(source: str, opener: Opener, size_bytes: int) -> list[Table]:
    """A table of positions and one of velocities."""
    check_size(source, size_bytes, MAX_DOCUMENT_BYTES)
    with opener() as stream:
        data = stream.read()
    bodies = _checked(_SENTENCE.findall(data))
    broken_rows = len(_NAME.findall(data)) - len(bodies)
    padding = b"," * _FIELDS
    text = b"\n".join(b",".join((body[2:] + padding).split(b",")[:_FIELDS]) for body in bodies).decode()
    cells = LineParser(",", _FIELDS).columns(text, (), range(_FIELDS), _FIELDS).table.to_pandas()
    rmc, gga, vtg = (cells[cells["0"] == name] for name in ("RMC", "GGA", "VTG"))
    fixes = pd.concat([_rmc(rmc), _gga(gga), _vtg(vtg)]).sort_index()

    # VTG has no time of its own, only RMC has a date, and only GGA counts satellites.
    time_s = _seconds_of_day(fixes["hhmmss"]).ffill().bfill()
    midnight_s = (pd.to_datetime(fixes["date"], format="%d%m%y", errors="coerce") - pd.Timestamp(0)).dt
    # A sentence without a date takes the day that puts it nearest to the last dated one.
    days = (((midnight_s.total_seconds() + time_s).ffill().bfill() - time_s) / _DAY_S).round().fillna(0)
    fixes["time"] = time_s + _DAY_S * days
    fixes["valid"] = fixes["valid"].ffill().bfill()
    fixes["satellites"] = fixes.groupby("time", dropna=False)["satellites"].transform("max")
    moving = rmc.index if fixes.loc[rmc.index, "speed"].notna().any() else vtg.index
    positions = fixes.drop(vtg.index)[["time", "latitude", "longitude", "valid", "satellites"]]
    velocities = fixes.loc[moving, ["time", "speed", "course", "valid", "satellites"]]
    return [
        FrameTable(source, "position", positions, _UNITS, broken_rows),
        FrameTable(source, "velocity", velocities, _UNITS),
    ]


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


def _rmc(cells: pd.DataFrame) -> pd.DataFrame:
    return _fix(cells, 3).assign(
        valid=matches(cells["2"], "A").astype(float),
        speed=parse_numbers(cells["7"]),
        course=parse_numbers(cells["8"]),
        date=cells["9"],
    )


def _gga(cells: pd.DataFrame) -> pd.DataFrame:
    return _fix(cells, 2).assign(valid=parse_numbers(cells["6"]), satellites=parse_numbers(cells["7"]))


def _vtg(cells: pd.DataFrame) -> pd.DataFrame:
    """The old form has only its four numbers, without the letters T, M, N and K between them."""
    is_old = ~matches(cells["2"], "T") & matches(cells["4"], r"\d") & ~matches(cells["6"], "N")
    knots = parse_numbers(cells["3"].where(is_old, cells["5"]))
    kmh = parse_numbers(cells["4"].where(is_old, cells["7"]))
    speed = np.where(np.isnan(knots), kmh / 1.852, knots)
    return pd.DataFrame({"speed": speed, "course": parse_numbers(cells["1"])}, cells.index)


def _fix(cells: pd.DataFrame, latitude_at: int) -> pd.DataFrame:
    def signed(at: int) -> Floats:
        return np.where(matches(cells[str(at + 1)], "[SW]"), -1, 1) * parse_numbers(cells[str(at)])

    places = {"latitude": signed(latitude_at), "longitude": signed(latitude_at + 2)}
    return pd.DataFrame({"hhmmss": parse_numbers(cells["1"]), **places}, cells.index)


def _seconds_of_day(hhmmss: pd.Series) -> pd.Series:
    return hhmmss // 10000 * 3600 + hhmmss // 100 % 100 * 60 + hhmmss % 100
