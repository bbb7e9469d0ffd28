"""Attaching, matching, relinking and removing a trip's video."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from roadjury.engine.errors import InputError
from roadjury.engine.text import clock, counted
from roadjury.engine.video.files import VIDEO_SUFFIXES
from roadjury.engine.video.footage import Clip, OffsetSource
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import dialogs
from roadjury.sessions.video.attaching import Attachment

_FILTERS = f"Videos ({' '.join(f'*{s} *{s.upper()}' for s in VIDEO_SUFFIXES)});;All files (*)"


class VideoActions:
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        self._parent, self._workspace, self._store = parent, workspace, workspace.study.videos
        self.match_dialog: QDialog | None = None

    def ask_and_attach(self, trip_id: int | None) -> None:
        self.attach(
            trip_id, dialogs.ask_files(self._parent, "The trip's video, or all files of a run", _FILTERS)
        )

    def attach(self, trip_id: int | None, paths: list[Path]) -> None:
        question = "Replace this trip's video, and forget how it was matched? The files stay where they are."
        if trip_id is None or not paths:
            return
        if not self._store.footage(trip_id) or dialogs.confirm(
            self._parent, "Replace video", question, "Replace"
        ):
            self._read(trip_id, paths, keep_unmatched=True)

    def match_by_clocks(self, trip_id: int | None) -> None:
        if trip_id is not None and (footage := self._store.footage(trip_id)):
            if lost := next((clip for clip in footage.clips if not clip.is_present), None):
                dialogs.tell(
                    self._parent, "Video", f"{lost.path.name} is missing. Find the moved files first."
                )
            else:
                self._read(trip_id, [clip.path for clip in footage.clips], keep_unmatched=False)

    def match(self, trip_id: int | None, trip_time_s: float) -> None:
        from roadjury.gui.video.match_dialog import MatchDialog

        record, footage = self._workspace.trips.record(trip_id), self._store.footage(trip_id)
        if record and footage:
            dialog = self.match_dialog = MatchDialog(
                self._parent, self._workspace.jobs, record, footage, trip_time_s
            )
            dialog.accepted.connect(
                lambda: self._store.mark(record.id, dialog.trip_time_s, dialog.video_time_s)
            )
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.open()

    def relink(self) -> None:
        if folder := dialogs.ask_folder(self._parent, "The folder that now holds the video files"):
            work = partial(self._store.find_moved, folder)
            self._workspace.jobs.run("video relink", "Looking for video files", work, self._relinked)

    def remove(self, trip_id: int | None) -> None:
        question = "Remove the video from this trip? The files stay where they are."
        if trip_id is not None and dialogs.confirm(self._parent, "Remove video", question, "Remove"):
            self._store.remove(trip_id)

    def _read(self, trip_id: int, paths: list[Path], *, keep_unmatched: bool) -> None:
        def keep(attachment: Attachment) -> None:
            footage, record = attachment.footage, self._workspace.trips.record(trip_id)
            if record and (keep_unmatched or footage.source != OffsetSource.NONE):
                self._store.put(trip_id, footage)
                covered = clock(footage.covered_s(0, record.duration_s))
                self._workspace.message.emit(
                    f"The video shows {covered} of the trip's {clock(record.duration_s)}."
                )
            if attachment.notes:
                dialogs.tell(self._parent, "Video", "\n\n".join(map(str, attachment.notes)))

        def refuse(error: InputError) -> None:
            dialogs.tell(self._parent, "The video was not attached", str(error))

        work = partial(self._store.read, trip_id, paths)
        self._workspace.jobs.run(f"video {trip_id}", "Reading video files", work, keep, refuse)

    def _relinked(self, found: dict[Clip, Path]) -> None:
        if found:
            self._store.move(found)
            self._workspace.message.emit(f"Found {counted(len(found), 'video file')}.")
        else:
            text = (
                "None of the missing video files is in that folder. To use a converted or repaired copy, "
                "choose Attach other files."
            )
            dialogs.tell(self._parent, "Video", text)
