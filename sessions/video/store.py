"""The footage of a study's trips: which files, and where they lie on each trip's clock."""

import math
import os
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from sqlite3 import Row

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.video.files import read_video_file
from roadjury.engine.video.footage import Clip, Footage, OffsetSource
from roadjury.sessions.study_file import AnyPath, StudyFile
from roadjury.sessions.trips.store import TripStore
from roadjury.sessions.video.attaching import Attachment, read_attachment, videos_in

_MOSTLY = 0.9


class VideoStore:
    def __init__(self, study: StudyFile, trips: TripStore) -> None:
        self._database, self._trips = study.database, trips

    def trip_ids(self) -> set[int]:
        """Of the trips that have footage."""
        return {row[0] for row in self._database.query("SELECT trip_id FROM video_clip")}

    def footage(self, trip_id: int | None) -> Footage | None:
        rows = self._database.query(
            "SELECT * FROM video JOIN video_clip USING (trip_id) WHERE trip_id = ? ORDER BY start_s",
            (trip_id and int(trip_id),),
        )
        if not rows:
            return None
        source = next((each for each in OffsetSource if each == rows[0]["source"]), OffsetSource.NONE)
        return Footage(tuple(map(_clip, rows)), rows[0]["offset_s"], source)

    def covers(self, trip_id: int | None, start_s: float, end_s: float) -> bool:
        """Whether that span can be shown on this PC, from footage that has been matched to the trip."""
        footage = self.footage(trip_id)
        return (
            footage is not None
            and footage.source != OffsetSource.NONE
            and footage.covered_s(start_s, end_s) >= _MOSTLY * (end_s - start_s)
            and all(clip.is_present for clip in footage.clips_within(start_s, end_s))
        )

    def attach(self, trip_id: int, *paths: AnyPath, progress: Progress = ignore_progress) -> Attachment:
        """Gives a trip one video, or the run of files and folders in `paths`, in place of any it had."""
        attachment = self.read(trip_id, list(map(Path, paths)), progress)
        self.put(trip_id, attachment.footage)
        return attachment

    def read(self, trip_id: int, paths: list[Path], progress: Progress = ignore_progress) -> Attachment:
        """What `attach` would store."""
        if not (record := self._trips.record(int(trip_id))):
            raise InputError(Message("video.no_trip", trip_id=trip_id))
        return read_attachment(paths, record.start, record.duration_s, progress)

    def put(self, trip_id: int, footage: Footage) -> None:
        """Does nothing if the trip has been removed meanwhile."""
        clips = [(c.start_s, c.duration_s, os.fsencode(c.path), c.size, int(trip_id)) for c in footage.clips]
        with self._database.transaction() as changes:
            self.remove(trip_id)
            changes.execute(
                "INSERT INTO video SELECT id, ?, ? FROM trip WHERE id = ?",
                (footage.offset_s, str(footage.source), int(trip_id)),
            )
            changes.executemany("INSERT INTO video_clip SELECT id, ?, ?, ?, ? FROM trip WHERE id = ?", clips)

    def mark(self, trip_id: int, trip_time_s: float, video_time_s: float) -> None:
        """Matches the footage by one moment: its time in the trip, and from the start of the footage."""
        if not math.isfinite(offset_s := float(trip_time_s - video_time_s)):
            raise InputError(Message("video.bad_offset", value=offset_s))
        if not self.footage(trip_id):
            raise InputError(Message("video.no_footage"))
        with self._database.transaction() as changes:
            changes.execute(
                "UPDATE video SET offset_s = ?, source = ? WHERE trip_id = ?",
                (offset_s, str(OffsetSource.MARK), int(trip_id)),
            )

    def remove(self, trip_id: int) -> None:
        """From the study; the files stay."""
        with self._database.transaction() as changes:
            changes.execute("DELETE FROM video WHERE trip_id = ?", (int(trip_id),))

    def missing(self) -> list[Clip]:
        """The clips, of all trips, whose files are not where they were."""
        clips = map(_clip, self._database.query("SELECT * FROM video_clip"))
        return [clip for clip in clips if not clip.is_present]

    def relink(self, folder: AnyPath, progress: Progress = ignore_progress) -> int:
        """Looks for the missing files under `folder`, and returns how many it found. The offsets stay."""
        self.move(found := self.find_moved(Path(folder), progress))
        return len(found)

    def find_moved(self, folder: Path, progress: Progress = ignore_progress) -> dict[Clip, Path]:
        """The new path of each missing clip: a file of its size and name, or else its size and length."""
        by_size = defaultdict(list)
        for path in videos_in(folder.absolute(), progress):
            with suppress(OSError):
                by_size[path.stat().st_size].append(path)
        missing, found = self.missing(), {}
        for index, clip in enumerate(missing):
            progress(index / len(missing))
            same = [path for path in by_size[clip.size] if path.name == clip.path.name]
            # Some dashcams give all files one size and length, so a renamed file must be the only such one.
            is_unique = len(by_size[clip.size]) == 1 == len({c.path for c in missing if c.size == clip.size})
            if not same and is_unique:
                with suppress(InputError):
                    same = [p for p in by_size[clip.size] if read_video_file(p).duration_s == clip.duration_s]
            if same:
                found[clip] = same[0]
        return found

    def move(self, found: Mapping[Clip, Path]) -> None:
        rows = [(os.fsencode(path), os.fsencode(clip.path), clip.size) for clip, path in found.items()]
        with self._database.transaction() as changes:
            changes.executemany("UPDATE video_clip SET path = ? WHERE path = ? AND size = ?", rows)


def _clip(row: Row) -> Clip:
    return Clip(Path(os.fsdecode(row["path"])), row["size"], row["start_s"], row["duration_s"])
