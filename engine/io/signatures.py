"""Tells a file's format from its first bytes."""

import re
from enum import StrEnum
from pathlib import Path

CANDUMP_LINE = re.compile(
    r"\s*\(\d+\.\d+\)\s+\S+\s+[0-9A-F]{3,8}#(?:R\d?|(?:#\d)?(?:[0-9A-F]{2})*)(?: [RT])?\s*", re.IGNORECASE
)
GLANCE_BYTES = 16384


class Format(StrEnum):
    MDF = "MDF"
    BLF = "BLF"
    ASC = "ASC"
    CANDUMP = "candump"
    FIT = "FIT"
    ROS1 = "ROS bag"
    MCAP = "MCAP"
    SQLITE = "ROS 2 bag"
    ZIP = "zip"
    GZIP = "gzip"
    OLD_EXCEL = "Excel"
    PARQUET = "Parquet"
    NMEA = "NMEA"
    TEXT = "text"
    """Anything else."""


CAN_FORMATS = (Format.MDF, Format.BLF, Format.ASC, Format.CANDUMP)
ROS_FORMATS = (Format.ROS1, Format.MCAP, Format.SQLITE)
_STARTS = {
    Format.MDF: rb"MDF     |UnFinMF ",
    Format.BLF: rb"LOGG[\x00-\xff]\0\0\0",
    Format.FIT: rb"(?s)[\x0c\x0e].{7}\.FIT",
    Format.ROS1: rb"#ROSBAG V",
    Format.MCAP: rb"\x89MCAP0",
    Format.SQLITE: rb"SQLite format 3\0",
    Format.ZIP: rb"PK\x03\x04",
    Format.GZIP: rb"\x1f\x8b",
    Format.OLD_EXCEL: rb"\xd0\xcf\x11\xe0",
    Format.PARQUET: rb"PAR1",
    Format.ASC: rb"(?i)(\xef\xbb\xbf)?\s*(date .*\s+)?base\s+(hex|dec)\b",
    Format.CANDUMP: rb"(.*\n){0,3}?(\xef\xbb\xbf)?[ \t]*\(\d+\.\d+\)\s+\S+\s+[0-9A-Fa-f]{3,8}#",
}
_PATTERNS = {kind: re.compile(start) for kind, start in _STARTS.items()}
# A name that starts with P is a maker's own: Garmin's $PGRMC is a configuration, not a fix.
_NMEA_SENTENCE = re.compile(rb"\$[A-OQ-Z][A-Z](?:RMC|GGA|VTG|GSV|GSA),")


def format_of(path: Path) -> Format:
    with path.open("rb") as stream:
        return format_in(stream.read(GLANCE_BYTES))


def format_in(head: bytes) -> Format:
    """The format of a file that starts with these bytes."""
    for kind, pattern in _PATTERNS.items():
        if pattern.match(head):
            return kind
    # Receivers mix binary messages in with their sentences.
    return Format.NMEA if len(_NMEA_SENTENCE.findall(head, 0, GLANCE_BYTES)) >= 2 else Format.TEXT
