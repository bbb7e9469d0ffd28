"""Reads the video files chosen for a trip, and matches them to it. Nothing is changed, so it suits a job."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.text import readable
from roadjury.engine.video.clocks import matched_by_clock
from roadjury.engine.video.files import VIDEO_SUFFIXES, VideoFile, read_video_file
from roadjury.engine.video.footage import Footage, OffsetSource, lay_out

MOST_FILES = 3000


@dataclass(frozen=True)
class Attachment:
    footage: Footage
    notes: tuple[Message, ...]
    """The files that were left out, and what the user must do about the offset."""


def read_attachment(
    paths: Sequence[Path], trip_start: datetime | None, trip_s: float, progress: Progress = ignore_progress
) -> Attachment:
    """From files and folders. An unreadable file is left out, unless it is the only one."""
    found = [file for path in paths for file in (videos_in(path, progress) if path.is_dir() else [path])]
    found = list(dict.fromkeys(path.absolute() for path in found))
    if not found:
        raise InputError(Message("video.no_videos"), next(iter(paths), None))
    if len(found) > MOST_FILES:
        raise InputError(Message("video.too_many", count=len(found), most=MOST_FILES))
    files, refusals = [], {}
    for index, path in enumerate(found):
        progress(index / len(found))
        try:
            files.append(read_video_file(path))
        except InputError as error:
            refusals[path] = error
    if not files:
        raise refusals[found[0]]
    notes = [Message("video.left_out", name=readable(p.name), cause=e.cause) for p, e in refusals.items()]
    kept, footage = lay_out(files)
    if len(kept) < len(files):
        notes.append(Message("video.other_camera", count=len(files) - len(kept)))
    footage = matched_by_clock(footage, kept[0], trip_start, trip_s)
    return Attachment(footage, (*_advice(footage.source, kept[0], trip_start), *notes))


def videos_in(folder: Path, progress: Progress = ignore_progress) -> Iterator[Path]:
    """The files with a video's suffix, in subfolders too, less hidden ones."""
    for parent, folders, names in os.walk(folder):
        progress(0)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if name.lower().endswith(VIDEO_SUFFIXES) and not name.startswith("."):
                yield Path(parent, name)


def _advice(source: OffsetSource, first: VideoFile, trip_start: datetime | None) -> Iterable[Message]:
    if source == OffsetSource.GUESSED_ZONE:
        return [Message("video.guessed_zone")]
    if source != OffsetSource.NONE:
        return []
    if trip_start is None:
        return [Message("video.no_trip_time")]
    return [Message("video.clocks_apart" if first.name_time or first.header_time else "video.no_video_time")]
