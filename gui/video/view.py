"""A trip's video for any page: it follows a cursor or a replay, steps by frames and plays a span."""

from pathlib import Path

from PySide6.QtCore import QElapsedTimer, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QHideEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from roadjury.engine.video.files import VIDEO_SUFFIXES
from roadjury.engine.video.footage import OffsetSource
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.video.actions import VideoActions
from roadjury.gui.video.screen import Screen
from roadjury.gui.video.steps import frame_buttons
from roadjury.gui.widgets.basics import boxed, button, column, label, menu_button, row, tip

_TICK_MS = 33
_MATCHED_BY = {
    OffsetSource.NONE: "Not matched to the trip",
    OffsetSource.NAME: "Timed by its name",
    OffsetSource.HEADER: "Timed by its clock",
    OffsetSource.GUESSED_ZONE: "Time zone guessed",
    OffsetSource.MARK: "",
}


class VideoView(QWidget):
    """Without `controls` it is the picture alone."""

    moved = Signal(float)
    """To this time of the trip, by the view's own stepping or playing."""
    video_changed = Signal()
    """The trip on show has other footage, or none."""

    def __init__(self, workspace: Workspace, controls: bool = True) -> None:
        super().__init__()
        self._workspace = workspace
        self.trip_id: int | None = None
        self.picture, self.commands = Screen(), VideoActions(self, workspace)
        self._span: tuple[float, float, bool] = (0, 0, False)
        self._ticker, self._played = QTimer(self, interval=_TICK_MS), QElapsedTimer()
        self._status = label(role="caption")
        self._status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.back, self.forward = frame_buttons(self.step)
        self.attach_button = button("Attach video…", self.attach)
        self.match_button = button("Match…", self._match, "primary")
        self.relink_button = button("Relink…", self.commands.relink, "primary")
        self.menu = menu_button(
            "Video",
            {
                "Match a moment in video and trip…": self._match,
                "Match by the clocks": lambda: self.commands.match_by_clocks(self.trip_id),
                "Attach other files…": self.attach,
                "Find moved files…": self.commands.relink,
                "Remove from the trip…": lambda: self.commands.remove(self.trip_id),
            },
        )
        prompts = (self.attach_button, self.match_button, self.relink_button)
        bar = boxed(row(self.back, self.forward, (self._status, 1), *prompts, self.menu, spacing=4))
        self.setLayout(column((self.picture, 1), bar, spacing=4))
        bar.setVisible(controls)
        self.setAcceptDrops(controls)
        self._ticker.timeout.connect(self._tick)
        self.picture.changed.connect(self._show_controls)
        workspace.video_changed.connect(self._reload)
        workspace.trips_changed.connect(self._reload)
        self._show_controls()

    @property
    def has_video(self) -> bool:
        return self.picture.footage is not None

    @property
    def is_playing(self) -> bool:
        return self._ticker.isActive()

    @property
    def frame_s(self) -> float:
        return self.picture.frame_s

    def set_trip(self, trip_id: int | None) -> None:
        if trip_id != self.trip_id:
            self.stop()
            self.trip_id = trip_id
            self._reload()

    def show_moment(self, time_s: float, pace: float = 0.0) -> None:
        """Shows a time of the trip, and ends any span. A replay gives its `pace`, so that the video plays."""
        if time_s != self.picture.time_s:  # Otherwise it is a cursor that follows `moved`.
            self._ticker.stop()
            self.picture.show_moment(time_s, pace)

    def step(self, frames: int) -> None:
        self._ticker.stop()
        self._move(max(self.picture.stepped(frames), 0))

    def play_span(self, start_s: float, end_s: float, loop: bool = False) -> None:
        self._span = max(start_s, 0), end_s, loop
        self._played.start()
        self._ticker.start()
        self._move(self._span[0], pace=1)

    def stop(self) -> None:
        if self.is_playing:
            self._ticker.stop()
            self.picture.show_moment(self.picture.time_s)

    def attach(self) -> None:
        self.commands.ask_and_attach(self.trip_id)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.trip_id is not None and _dropped_videos(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = _dropped_videos(event)
        # A question asked here would hold up the program that the files were dragged from.
        QTimer.singleShot(0, self, lambda: self.commands.attach(self.trip_id, paths))

    def hideEvent(self, event: QHideEvent) -> None:
        self._ticker.stop()

    def _match(self) -> None:
        self.stop()
        self.commands.match(self.trip_id, self.picture.time_s)

    def _move(self, time_s: float, pace: float = 0.0) -> None:
        self.picture.show_moment(time_s, pace)
        self.moved.emit(time_s)

    def _tick(self) -> None:
        start_s, end_s, loop = self._span
        if (time_s := start_s + self._played.elapsed() / 1000) < end_s:
            self._move(time_s, pace=1)
        elif loop:
            self.picture.show_moment(start_s)
            self.play_span(*self._span)
        else:
            self._ticker.stop()
            self._move(end_s)

    def _reload(self) -> None:
        if (
            footage := self._workspace.study.videos.footage(self.trip_id)
        ) != self.picture.footage or self.picture.problem:
            self.picture.set_footage(footage)
            self.video_changed.emit()
        self._show_controls()

    def _show_controls(self) -> None:
        footage, is_lost = self.picture.footage, self.picture.problem is not None
        is_unmatched = footage is not None and footage.source == OffsetSource.NONE and not is_lost
        shown: dict[QPushButton, bool] = {
            self.attach_button: footage is None and self.trip_id is not None,
            self.match_button: is_unmatched,
            self.relink_button: is_lost,
            self.menu: footage is not None,
            self.back: footage is not None and not is_lost and not is_unmatched,
            self.forward: footage is not None and not is_lost and not is_unmatched,
        }
        for each, is_shown in shown.items():
            each.setVisible(is_shown)
        self._status.setText(text := _MATCHED_BY[footage.source] if footage and not is_lost else "")
        self._status.setToolTip(tip(text))


def _dropped_videos(event: QDropEvent) -> list[Path]:
    paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
    return paths if all(path.suffix.lower() in VIDEO_SUFFIXES for path in paths) else []
