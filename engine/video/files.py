"""What a video file says of itself: its length, and the times in its name and its header."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.text import readable

VIDEO_SUFFIXES = (".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm", ".ts", ".mts", ".m2ts", ".mpg", ".wmv")
_CONTAINERS = {
    *("MPEG-4", "QuickTime", "AVI", "Matroska", "WebM"),
    *("MPEG-TS", "BDAV", "MPEG-PS", "Windows Media"),
}
"""MediaInfo's names. Playlists are not among them, since a player would follow their links."""
_NAME_TIME = re.compile(
    r"""(?<!\d) (20\d\d|\d\d) [-_.]? ([01]\d) [-_.]? ([0-3]\d) (?:[-_\sT]|\sat\s)?
    ([0-2]\d) [-_.:h]? ([0-5]\d) [-_.:m]? ([0-5]\d) (\d{3})? (?!\d)""",
    re.VERBOSE,
)
_NAMED_IN_UTC = "PXL_"
"""Pixel phones."""
_FIRST_YEAR = 2001
"""A camera whose clock was never set writes 1904, 1970 or 2000."""


@dataclass(frozen=True)
class VideoFile:
    path: Path
    size: int
    """In bytes. With the name, it finds the file again after a move."""
    duration_s: float
    name_time: datetime | None = None
    """Cameras name a file by its start, in local time."""
    header_time: datetime | None = None
    """The formats define it as UTC, but many dashcams write local time."""


def read_video_file(path: Path) -> VideoFile:
    """Reads the header alone. Raises InputError unless the file is a video of known length."""
    from pymediainfo import MediaInfo

    if not path.is_file():
        raise InputError(Message("video.no_such_file"), path)
    if readable(path) != str(path):
        raise InputError(Message("video.odd_name"), readable(path))
    try:
        with path.open("rb") as file:
            info = MediaInfo.parse(file, parse_speed=0)
    except OSError as error:
        raise InputError(Message("video.cannot_open", cause=error.strerror or error), path) from error
    general = info.general_tracks[0]
    if general.format not in _CONTAINERS:
        raise InputError(Message("video.not_a_video"), path)
    duration_ms = info.video_tracks and (info.video_tracks[0].duration or general.duration)
    if not duration_ms or not float(duration_ms) > 0:
        raise InputError(Message("video.no_picture" if info.audio_tracks else "video.unfinished"), path)
    stated = (
        general.comapplequicktimecreationdate,
        general.recorded_date,
        general.encoded_date,
        general.mastered_date,
    )
    header_time = next(filter(None, map(_header_time, stated)), None)
    return VideoFile(
        path, path.stat().st_size, float(duration_ms) / 1000, time_in_name(path.stem), header_time
    )


def time_in_name(name: str) -> datetime | None:
    """The time in a name such as 2024_0305_101112_001F or FILE240305-101112. The year comes first."""
    for match in _NAME_TIME.finditer(name):
        year, month, day, hour, minute, second, ms = (int(part or 0) for part in match.groups())
        with suppress(ValueError):
            zone = UTC if name.startswith(_NAMED_IN_UTC) else None
            return datetime(2000 + year % 100, month, day, hour, minute, second, 1000 * ms, zone)
    return None


def _header_time(stated: object) -> datetime | None:
    """MediaInfo gives "2024-03-05 10:11:12 UTC" or ISO 8601, and joins several values with slashes."""
    text = str(stated).split(" / ")[0].replace(" UTC", "Z")
    with suppress(ValueError):
        time = datetime.fromisoformat(text)
        return time if ":" in text and time.year >= _FIRST_YEAR else None
    return None
