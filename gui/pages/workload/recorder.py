"""Recording a driver's ratings with a slider, while the trip's video plays at real speed."""

import math

import numpy as np
from PySide6.QtCore import QElapsedTimer, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QDialog, QSlider, QSpinBox, QWidget

from roadjury.engine.text import clock
from roadjury.engine.video.footage import OffsetSource
from roadjury.engine.workload.recording import Recording
from roadjury.gui.pages.workload.lanes import rating_lane, speed_lane
from roadjury.gui.pages.workload.shown import ShownWorkload
from roadjury.gui.plots.route import RouteView
from roadjury.gui.plots.timeline import Timeline
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.video.view import VideoView
from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.basics import STRETCH, button, card, column, label, row, tip

COUNTDOWN_S = 5
"""Time to start a video in another player. With a video of its own, the recorder waits less."""
_OWN_VIDEO_COUNTDOWN_S = 2
_LEAST_TAKE_S = 1.0
_SLIDER_STEPS = 100
_SAVE_EVERY_S = 1.0
_SHOWN_S = 150
_HINT = (
    "Move the slider, or use the arrow keys or 0 to 9, as the workload changes. Space starts and pauses. "
    "Ratings are saved as you go."
)
_WHY_HIDDEN = (
    "The model learns from the speed, and the trace shows what is coming. A driver who sees it rates "
    "the trace instead of the drive, and the model then looks better than it is."
)


class Recorder(QDialog):
    recorded = Signal(object)
    """With all of the trip's ratings: every second while recording, and at each pause."""
    discarded = Signal()

    def __init__(self, parent: QWidget, workspace: Workspace, shown: ShownWorkload, scale_top: int) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Record workload: {shown.record.name}")
        self._shown, self._ratings = shown, shown.ratings
        self._recording: Recording | None = None
        self._saved_s = self._end_s = self._countdown_s = 0.0
        self.video = VideoView(workspace)
        self.video.set_trip(shown.record.id)
        self._timer, self._elapsed = QTimer(self, interval=50), QElapsedTimer()
        self.status, self._clock, self._value = label(role="title"), label(role="hero"), label(role="hero")
        self._value.setMinimumWidth(90)
        self._value.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.timeline, self.route = Timeline("The trip and its ratings"), RouteView()
        self.route.setFixedSize(230, 190)
        self.slider, self.top = QSlider(Qt.Orientation.Horizontal), QSpinBox()
        self.slider.setAccessibleName("Workload now")
        self.slider.setRange(0, _SLIDER_STEPS)
        self.slider.setSingleStep(2)
        self.slider.setMinimumHeight(36)
        self.top.setAccessibleName("Top of the rating scale")
        self.top.setRange(1, 1_000_000)
        self.top.setValue(scale_top)
        self.show_speed = QCheckBox("Show speed and route")
        self.show_speed.setToolTip(tip(_WHY_HIDDEN))
        self.start = button("Start", self.toggle, "primary")
        self.discard, done = button("Discard this recording", self._discard), button("Done", self.accept)
        for each in (self.start, self.discard, done):
            each.setAutoDefault(False)
        self.setLayout(
            layout := column(
                row(self.status, STRETCH, self._clock),
                (self.video, 1),
                row(label("No demand"), (self.slider, 1), label("At my limit"), self._value),
                card(row((self.timeline, 1), self.route), margin=8),
                label(_HINT, "muted", wrap=True),
                row(
                    self.start,
                    12,
                    label("Scale: 0 to"),
                    self.top,
                    12,
                    self.show_speed,
                    STRETCH,
                    self.discard,
                    done,
                ),
                spacing=10,
            )
        )
        layout.setContentsMargins(18, 14, 18, 14)
        self.resize(1000, 690)

        self._timer.timeout.connect(self._tick)
        self.slider.valueChanged.connect(self._rate)
        self.top.valueChanged.connect(self._rate)
        self.timeline.time_picked.connect(self._seek)
        self.route.time_picked.connect(self._seek)
        self.video.moved.connect(self._seek)
        self.video.video_changed.connect(lambda: self._cue(self.timeline.cursor_s))
        self.video.picture.changed.connect(self._stop_without_picture)
        self.show_speed.toggled.connect(self._draw)
        self.show_speed.toggled.connect(lambda: self.slider.setFocus())
        for widget in (self.slider, self.timeline):
            QShortcut(Qt.Key.Key_Space, widget, self.toggle).setContext(Qt.ShortcutContext.WidgetShortcut)
        for digit in range(10):
            QShortcut(
                QKeySequence(str(digit)),
                self,
                lambda d=digit: self.slider.setValue(round(d * _SLIDER_STEPS / 9)),
            )
        self.route.set_route(shown.motion.time_s, shown.motion.x_m, shown.motion.y_m)
        self.discard.setEnabled(False)
        self._draw()
        self.timeline.show_all()
        self._cue(shown.ratings.first_unrated_s(shown.record.duration_s) if shown.ratings else 0.0)
        self._rate()
        self.slider.setFocus()

    @property
    def rating(self) -> float:
        return self.slider.value() * self.top.value() / _SLIDER_STEPS

    def toggle(self) -> None:
        if self._recording:
            self._pause()
        elif (take := self._take_from(self.timeline.cursor_s)) and not self._obstacle(take[0]):
            self._recording = Recording(take[0], self.rating)
            self._saved_s, self._end_s = take
            self._countdown_s = (
                min(COUNTDOWN_S, _OWN_VIDEO_COUNTDOWN_S) if self.video.has_video else COUNTDOWN_S
            )
            self._move_cursor(take[0])
            self.video.setEnabled(False)
            self._elapsed.start()
            self._timer.start()
            self.start.setText("Pause")
            self.top.setEnabled(False)
            self._tick()
        self.slider.setFocus()

    def done(self, result: int) -> None:
        """However the dialog is closed, what was recorded is kept."""
        self._pause()
        super().done(result)

    def _now_s(self, recording: Recording) -> float:
        """The time in the trip. During the countdown it is before the recording's start."""
        return min(recording.start_s + self._elapsed.elapsed() / 1000 - self._countdown_s, self._end_s)

    def _take_from(self, time_s: float) -> tuple[float, float] | None:
        """The span that Start would record. With a video, only what it shows is rated."""
        footage, duration_s = self.video.picture.footage, self._shown.record.duration_s
        span = footage.stretch_from(time_s) if footage else (time_s, duration_s)
        if footage and span and span[1] - span[0] < _LEAST_TAKE_S:
            span = footage.stretch_from(span[1] + _LEAST_TAKE_S)
        return (span[0], min(span[1], duration_s)) if span and span[0] < duration_s else None

    def _obstacle(self, time_s: float) -> str:
        """Why recording cannot start from there, or ""."""
        footage = self.video.picture.footage
        if self.video.picture.problem:
            return "The video cannot be shown. Relink it, or remove it."
        if footage and footage.source == OffsetSource.NONE:
            return "Match the video to the trip first, or the ratings would be misplaced."
        if not self._take_from(time_s):
            return f"The {'video' if footage else 'trip'} is over. Click the plot to rate a part again."
        return ""

    def _stop_without_picture(self) -> None:
        if self.video.picture.problem:
            self._pause()
        if not self._recording:
            self._advise(self.timeline.cursor_s)

    def _rate(self) -> None:
        self._value.setText(f"{self.rating:g}")
        if self._recording:
            self._recording.rate(self._now_s(self._recording), self.rating)

    def _tick(self) -> None:
        assert self._recording
        now_s, start_s = self._now_s(self._recording), self._recording.start_s
        if now_s < start_s:
            action = "Starting" if self.video.has_video else "Start the video"
            self.status.setText(f"{action} in {math.ceil(start_s - now_s)}…")
            return
        self.status.setText("Recording: how demanding is the driving now?")
        self._move_cursor(now_s, pace=1)
        if not self._recording:  # The next file of the video turned out to be missing.
            return
        self.timeline.set_span(now_s - 0.75 * _SHOWN_S, now_s + 0.25 * _SHOWN_S)
        if now_s >= self._end_s:
            self._pause()
        elif now_s - self._saved_s >= _SAVE_EVERY_S:
            self._save(self._recording, now_s)

    def _pause(self) -> None:
        if recording := self._recording:
            self._timer.stop()
            self._recording = None
            self.start.setText("Start")
            self.video.setEnabled(True)
            if (now_s := self._now_s(recording)) > recording.start_s:
                self._save(recording, now_s)
            self.timeline.show_all()
            self._cue(max(now_s, recording.start_s))

    def _save(self, recording: Recording, now_s: float) -> None:
        self._ratings, self._saved_s = recording.onto(self._ratings, now_s), now_s
        self.recorded.emit(self._ratings)
        self.discard.setEnabled(True)
        self._draw()

    def _cue(self, time_s: float) -> None:
        """Moves to where a recording from that time would start."""
        self._seek((self._take_from(time_s) or [time_s])[0])

    def _seek(self, time_s: float) -> None:
        if self._recording:
            self.slider.setFocus()  # A stray click must not take the arrow keys from the slider.
            return
        # Another player can be cued to whole seconds only.
        is_exact = self.video.has_video or time_s >= self._shown.record.duration_s
        self._move_cursor(cue_s := time_s if is_exact else math.floor(time_s))
        self._advise(cue_s)

    def _advise(self, cue_s: float) -> None:
        obstacle = self._obstacle(cue_s)
        is_rated = self._ratings and not math.isnan(self._ratings.at(np.array(cue_s + 1.0)))
        purpose = " to rate this part anew." if is_rated else "."
        elsewhere = f"Attach the video, or cue it to {clock(cue_s)} in another player. "
        self.status.setText(obstacle or f"{'' if self.video.has_video else elsewhere}Press Start{purpose}")
        self.start.setEnabled(not obstacle)

    def _move_cursor(self, time_s: float, pace: float = 0.0) -> None:
        self._clock.setText(clock(math.floor(time_s)))
        self.timeline.set_cursor(time_s)
        self.route.set_cursor(time_s)
        self.video.show_moment(time_s, pace)

    def _draw(self) -> None:
        shown, with_speed = self._shown, self.show_speed.isChecked()
        rated = shown.fragments.rated_by(self._ratings).rating
        ratings = rating_lane("Workload, rating points", self.top.value(), rated=rated)
        self.timeline.set_lanes(
            [speed_lane(shown.motion, 1), ratings] if with_speed else [ratings], shown.record.duration_s
        )
        self.timeline.setFixedHeight(190 if with_speed else 100)
        self.route.setVisible(with_speed and bool(np.isfinite(shown.motion.x_m).any()))

    def _discard(self) -> None:
        self._pause()
        if dialogs.confirm(
            self, "Discard", "Discard what you have recorded since opening this window?", "Discard"
        ):
            self.discarded.emit()
            self.reject()
