"""A clip's video in place of the drawn road, where the facilitator wants it and this PC has it."""

from PySide6.QtCore import QObject

from roadjury.gui.pages.rating.stage import Stage
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.video.view import VideoView
from roadjury.sessions.cards.clip_session import ClipSession


class ClipVideo(QObject):
    """It follows the stage's clock."""

    def __init__(self, workspace: Workspace, stage: Stage, clips: ClipSession) -> None:
        super().__init__(stage)
        self._videos, self._stage, self._clips = workspace.study.videos, stage, clips
        self._start_s = 0.0
        self.view = VideoView(workspace, controls=False)
        stage.picture.addWidget(self.view)
        stage.moment_shown.connect(self._show_moment)
        self.view.picture.changed.connect(self._choose_picture)

    def load(self) -> None:
        """Finds the footage of the clip that is on show."""
        clip, source, trip_id = self._clips.clip, self._clips.source, None
        if clip and source and self._videos.covers(source[0], *(source[1] + s for s in clip.judged_s)):
            trip_id, self._start_s = source
        self.view.set_trip(trip_id)
        self._choose_picture()

    def _choose_picture(self) -> None:
        """A video that cannot be played gives way to the road, since its message would name the file."""
        plays = self.view.has_video and not self.view.picture.problem
        self._stage.picture.setCurrentWidget(self.view if plays else self._stage.road)

    def _show_moment(self, time_s: float | None) -> None:
        if not (self.view.has_video and (scene := self._stage.scene)):
            return
        if time_s is None:
            self.view.show_moment(self._start_s + sum(scene.judged_s) / 2)
        else:
            self.view.show_moment(self._start_s + time_s, pace=time_s < scene.drive.duration_s)
