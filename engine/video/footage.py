"""A trip's footage: one file or a dashcam's run of files, laid out on one clock."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from itertools import accumulate, pairwise
from math import inf
from pathlib import Path

from roadjury.engine.text import natural_key
from roadjury.engine.video.files import VideoFile

_ROUNDING_S = 0.99
"""Stated times are whole seconds, so files that miss each other by less than one are taken to join."""
_SAME_TIME_S = 2.0
_BREAK_S = 3.0
"""Some dashcams lose a second or two between files, which is no break."""
_OTHER_CAMERA = re.compile(r"(?:[\d_][NEPM]?[RBI]|RH|(?i:rear|back|cabin|inter|left|right)\w*)$")
"""How dashcams end the names of files that do not look ahead."""


class OffsetSource(StrEnum):
    NONE = "none"
    """Nothing has matched the footage to the trip yet."""
    NAME = "name"
    HEADER = "header"
    GUESSED_ZONE = "guessed_zone"
    """The clocks match, but only in one of several possible time zones."""
    MARK = "mark"


@dataclass(frozen=True)
class Clip:
    """One file's place in the footage."""

    path: Path
    size: int
    start_s: float
    duration_s: float

    @property
    def end_s(self) -> float:
        return self.start_s + self.duration_s

    @property
    def is_present(self) -> bool:
        """Dashcams reuse names, so a file of another size is not this one."""
        try:
            return self.path.stat().st_size == self.size
        except OSError:
            return False


@dataclass(frozen=True)
class Footage:
    clips: tuple[Clip, ...]
    """In order of time. The first starts at 0."""
    offset_s: float = 0.0
    """The time in the trip at which the footage starts. Negative if the camera started first."""
    source: OffsetSource = OffsetSource.NONE

    @property
    def duration_s(self) -> float:
        return self.clips[-1].end_s

    def locate(self, trip_time_s: float) -> tuple[Clip, float] | None:
        """The clip that shows a moment of the trip and the time within it, or None if none does."""
        time_s = trip_time_s - self.offset_s
        clip = self.clips[bisect_right(self.clips, time_s, key=lambda clip: clip.start_s) - 1]
        return (clip, time_s - clip.start_s) if clip.start_s <= time_s < clip.end_s else None

    def stretch_from(self, trip_time_s: float) -> tuple[float, float] | None:
        """The first span of the trip from then on that is filmed without a break, or None if none is."""
        start_s = end_s = None
        for clip in self.clips_within(trip_time_s, inf):
            if end_s is not None and clip.start_s - end_s > _BREAK_S:
                break
            start_s, end_s = clip.start_s if start_s is None else start_s, clip.end_s
        if start_s is None or end_s is None:
            return None
        return max(start_s + self.offset_s, trip_time_s), end_s + self.offset_s

    def clips_within(self, start_s: float, end_s: float) -> list[Clip]:
        """Those that show any of that span of the trip."""
        return [
            c for c in self.clips if c.start_s < end_s - self.offset_s and c.end_s > start_s - self.offset_s
        ]

    def covered_s(self, start_s: float, end_s: float) -> float:
        """How much of that span of the trip is on film."""
        covered_s, reached_s = 0.0, start_s - self.offset_s
        for clip in self.clips_within(start_s, end_s):
            until_s = min(clip.end_s, end_s - self.offset_s)
            covered_s += max(until_s - max(clip.start_s, reached_s), 0)
            reached_s = max(reached_s, until_s)
        return covered_s


def lay_out(files: Sequence[VideoFile]) -> tuple[list[VideoFile], Footage]:
    """The files of one camera in order of time, and the footage that they make.

    Files are placed by the times in their names, or else in their headers. Without usable times they run end
    to end in the order of their names. Of files filmed at once, the one that looks ahead is kept.
    """
    files = sorted(files, key=lambda file: natural_key(file.path.name))
    timed = _timed(files, [file.name_time for file in files])
    if not timed:
        timed = _timed(files, [file.header_time for file in files])
        # The chapters of one recording may all bear the time of its start.
        if len(timed) < len(files) and not any(map(_looks_elsewhere, files)):
            timed = []
    if not timed:
        ahead = [file for file in files if not _looks_elsewhere(file)] or files
        timed = list(zip(accumulate((file.duration_s for file in ahead), initial=0.0), ahead, strict=False))
    clips: list[Clip] = []
    for stated_s, file in timed:
        start_s = stated_s - timed[0][0]
        if clips and abs(start_s - clips[-1].end_s) < _ROUNDING_S:
            start_s = clips[-1].end_s
        clips.append(Clip(file.path, file.size, start_s, file.duration_s))
    return [file for _, file in timed], Footage(tuple(clips))


def _timed(files: Sequence[VideoFile], times: Sequence[datetime | None]) -> list[tuple[float, VideoFile]]:
    """Each file with its start in seconds, less those that repeat another. Empty unless all have a time."""
    known = [time.replace(tzinfo=None) for time in times if time]
    if len(known) < len(files):
        return []
    timed = sorted(
        zip([(time - known[0]).total_seconds() for time in known], files, strict=True),
        key=lambda pair: pair[0],
    )
    repeats: set[Path] = set()
    ahead = [(start_s, file) for start_s, file in timed if not _looks_elsewhere(file)]
    for start_s, file in timed:
        if _looks_elsewhere(file) and any(abs(start_s - other_s) <= _SAME_TIME_S for other_s, _ in ahead):
            repeats.add(file.path)
    timed = [pair for pair in timed if pair[1].path not in repeats]
    for (earlier_s, earlier), (start_s, file) in pairwise(timed):
        if start_s + file.duration_s <= earlier_s + earlier.duration_s or start_s == earlier_s:
            repeats.add(file.path)
    return [pair for pair in timed if pair[1].path not in repeats]


def _looks_elsewhere(file: VideoFile) -> bool:
    return bool(_OTHER_CAMERA.search(file.path.stem))
