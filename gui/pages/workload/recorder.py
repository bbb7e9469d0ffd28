"""Recording a driver's ratings with a slider, while the trip replays at real speed beside their video."""

import math

import numpy as np
from PySide6.QtCore import QElapsedTimer, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QSlider, QSpinBox, QWidget

from roadjury.engine.text import clock
from roadjury.engine.workload.recording import Recording
from roadjury.gui.pages.workload.lanes import rating_lane, speed_lane
from roadjury.gui.pages.workload.shown import ShownWorkload
from roadjury.gui.plots.route import RouteView
from roadjury.gui.plots.timeline import Timeline
from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.basics import STRETCH, button, card, column, label, row

COUNTDOWN_S = 5
_SLIDER_STEPS = 100
_SAVE_EVERY_S = 1.0
_SHOWN_S = 150
_HINT = (
    "Move the slider, or use the arrow keys or 0 to 9, as the workload changes. Space starts and pauses. "
    "Ratings are saved as you go."
)


class Recorder(QDialog):
    recorded = Signal(object)
    """With all of the trip's ratings: every second while recording, and at each pause."""
    discarded = Signal()

    def __init__(self, parent: QWidget, shown: ShownWorkload, scale_top: int) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Record workload: {shown.record.name}")
        self._shown, self._ratings = shown, shown.ratings
        self._recording: Recording | None = None
        self._saved_s = 0.0
        self._timer, self._elapsed = QTimer(self, interval=50), QElapsedTimer()
        self.status, self._clock, self._value = label(role="title"), label(role="hero"), label(role="hero")
        self._value.setMinimumWidth(90)
        self._value.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.timeline, self.route = Timeline("The trip and its ratings"), RouteView()
        self.route.setFixedWidth(230)
        self.slider, self.top = QSlider(Qt.Orientation.Horizontal), QSpinBox()
        self.slider.setAccessibleName("Workload now")
        self.slider.setRange(0, _SLIDER_STEPS)
        self.slider.setSingleStep(2)
        self.slider.setMinimumHeight(36)
        self.top.setAccessibleName("Top of the rating scale")
        self.top.setRange(1, 1_000_000)
        self.top.setValue(scale_top)
        self.start = button("Start", self.toggle, "primary")
        self.discard, done = button("Discard this recording", self._discard), button("Done", self.accept)
        for each in (self.start, self.discard, done):
            each.setAutoDefault(False)
        self.setLayout(
            layout := column(
                row(self.status, STRETCH, self._clock),
                (card(row((self.timeline, 1), self.route), margin=8), 1),
                row(label("No demand"), (self.slider, 1), label("At my limit"), self._value),
                label(_HINT, "muted", wrap=True),
                row(self.start, 12, label("Scale: 0 to"), self.top, STRETCH, self.discard, done),
                spacing=10,
            )
        )
        layout.setContentsMargins(18, 14, 18, 14)
        self.resize(1000, 560)

        self._timer.timeout.connect(self._tick)
        self.slider.valueChanged.connect(self._rate)
        self.top.valueChanged.connect(self._rate)
        self.timeline.time_picked.connect(self._seek)
        self.route.time_picked.connect(self._seek)
        for widget in (self.slider, self.timeline):
            QShortcut(Qt.Key.Key_Space, widget, self.toggle).setContext(Qt.ShortcutContext.WidgetShortcut)
        for digit in range(10):
            QShortcut(
                QKeySequence(str(digit)),
                self,
                lambda d=digit: self.slider.setValue(round(d * _SLIDER_STEPS / 9)),
            )
        self.route.set_route(shown.motion.time_s, shown.motion.x_m, shown.motion.y_m)
        self.route.setVisible(bool(np.isfinite(shown.motion.x_m).any()))
        self.discard.setEnabled(False)
        self._draw()
        self.timeline.show_all()
        self._seek(shown.ratings.first_unrated_s(shown.record.duration_s) if shown.ratings else 0.0)
        self._rate()
        self.slider.setFocus()

    @property
    def rating(self) -> float:
        return self.slider.value() * self.top.value() / _SLIDER_STEPS

    def toggle(self) -> None:
        if self._recording:
            self._pause()
        else:
            self._recording = Recording(self.timeline.cursor_s, self.rating)
            self._saved_s = self._recording.start_s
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
        return min(
            recording.start_s + self._elapsed.elapsed() / 1000 - COUNTDOWN_S, self._shown.record.duration_s
        )

    def _rate(self) -> None:
        self._value.setText(f"{self.rating:g}")
        if self._recording:
            self._recording.rate(self._now_s(self._recording), self.rating)

    def _tick(self) -> None:
        assert self._recording
        now_s, start_s = self._now_s(self._recording), self._recording.start_s
        if now_s < start_s:
            self.status.setText(f"Start the video in {math.ceil(start_s - now_s)}…")
            return
        self.status.setText("Recording: how demanding is the driving now?")
        self._move_cursor(now_s)
        self.timeline.set_span(now_s - 0.75 * _SHOWN_S, now_s + 0.25 * _SHOWN_S)
        if now_s >= self._shown.record.duration_s:
            self._pause()
        elif now_s - self._saved_s >= _SAVE_EVERY_S:
            self._save(self._recording, now_s)

    def _pause(self) -> None:
        if recording := self._recording:
            self._timer.stop()
            self._recording = None
            self.start.setText("Start")
            if (now_s := self._now_s(recording)) > recording.start_s:
                self._save(recording, now_s)
            self.timeline.show_all()
            self._seek(max(now_s, recording.start_s))

    def _save(self, recording: Recording, now_s: float) -> None:
        self._ratings, self._saved_s = recording.onto(self._ratings, now_s), now_s
        self.recorded.emit(self._ratings)
        self.discard.setEnabled(True)
        self._draw()

    def _seek(self, time_s: float) -> None:
        if self._recording:
            self.slider.setFocus()  # A stray click must not take the arrow keys from the slider.
            return
        # A video player can be cued to whole seconds only.
        self._move_cursor(cue_s := math.floor(time_s))
        if time_s >= self._shown.record.duration_s:
            self.status.setText("The trip is over. Click the plot to rate a part again.")
        else:
            again = self._ratings and not math.isnan(self._ratings.at(np.array(cue_s + 1.0)))
            self.status.setText(
                f"Cue the video to {clock(cue_s)}, then press Start"
                + (" to rate this part anew." if again else ".")
            )

    def _move_cursor(self, time_s: float) -> None:
        self._clock.setText(clock(math.floor(time_s)))
        self.timeline.set_cursor(time_s)
        self.route.set_cursor(time_s)

    def _draw(self) -> None:
        shown = self._shown
        rated = shown.fragments.rated_by(self._ratings).rating
        lanes = [
            speed_lane(shown.motion, 1),
            rating_lane("Workload, rating points", self.top.value(), rated=rated),
        ]
        self.timeline.set_lanes(lanes, shown.record.duration_s)

    def _discard(self) -> None:
        self._pause()
        if dialogs.confirm(
            self, "Discard", "Discard what you have recorded since opening this window?", "Discard"
        ):
            self.discarded.emit()
            self.reject()
