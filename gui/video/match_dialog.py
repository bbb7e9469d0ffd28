"""Matching a video to its trip by marking one moment in both."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QDialog, QDoubleSpinBox, QSlider, QWidget

from roadjury.engine.errors import InputError
from roadjury.engine.kinematics.motion import KMH_PER_MS, Motion
from roadjury.engine.pipeline import measure
from roadjury.engine.text import clock
from roadjury.engine.video.footage import Footage
from roadjury.gui.plots.lanes import Curve, CurveLane
from roadjury.gui.plots.timeline import Timeline
from roadjury.gui.state.jobs import Jobs
from roadjury.gui.video.screen import Screen
from roadjury.gui.video.steps import frame_buttons
from roadjury.gui.widgets.basics import STRETCH, button, card, column, label, named, row
from roadjury.gui.widgets.theme import colours
from roadjury.sessions.trips.record import TripRecord

_JOB = "video match"
_STEPS_PER_S = 10
_HINT = "Choose a moment that shows in both, such as pulling away from a stop."


class MatchDialog(QDialog):
    def __init__(
        self, parent: QWidget, jobs: Jobs, record: TripRecord, footage: Footage, trip_time_s: float
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Match the video to {record.name}")
        self._record, self._last_s = record, footage.duration_s - 0.001
        self.picture, self.timeline = Screen(), Timeline("The trip's speed")
        self.picture.set_footage(replace(footage, offset_s=0.0))
        self.timeline.setFixedHeight(140)
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Time in the video")
        self.slider.setRange(0, int(self._last_s * _STEPS_PER_S))
        self.slider.setPageStep(5 * _STEPS_PER_S)
        self.trip_time = named(QDoubleSpinBox(), "Time in the trip")
        self.trip_time.setRange(0, record.duration_s)
        self.trip_time.setSingleStep(0.1)
        self.trip_time.setSuffix(" s")
        self._video_clock, self._outcome = label(), label(role="muted")
        self._video_clock.setMinimumWidth(64)
        self._trip_title = label("2. Click the same moment in the trip. The wheel zooms.", "heading")
        self.match = button("These are the same moment", self.accept, "primary")
        cancel = button("Cancel", self.reject)
        cancel.setAutoDefault(False)
        steps = frame_buttons(lambda frames: self.show_video_time(self.picture.stepped(frames)))
        video = card(
            row(label("1. Find a moment in the video.", "heading"), label(_HINT, "muted"), STRETCH),
            (self.picture, 1),
            row(*steps, (self.slider, 1), self._video_clock),
        )
        trip = card(row(self._trip_title, STRETCH, self.trip_time), self.timeline)
        self.setLayout(layout := column((video, 1), trip, row(self._outcome, STRETCH, cancel, self.match)))
        layout.setContentsMargins(14, 12, 14, 12)
        self.resize(860, 660)

        self.slider.valueChanged.connect(lambda steps: self.show_video_time(steps / _STEPS_PER_S))
        self.timeline.time_picked.connect(self.trip_time.setValue)
        self.trip_time.valueChanged.connect(self._show_outcome)
        self.finished.connect(lambda: jobs.cancel(_JOB))
        self.timeline.set_lanes([], record.duration_s)
        self.trip_time.setValue(trip_time_s)
        self.show_video_time(trip_time_s - footage.offset_s)
        self.slider.setFocus()
        jobs.run(
            _JOB,
            "Reading the trip",
            lambda _: measure(record.load(), record.settings)[0],
            self._show_speed,
            self._show_no_speed,
        )

    @property
    def trip_time_s(self) -> float:
        return self.trip_time.value()

    @property
    def video_time_s(self) -> float:
        return self.picture.time_s

    def show_video_time(self, time_s: float) -> None:
        self.picture.show_moment(time_s := min(max(time_s, 0), self._last_s))
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(time_s * _STEPS_PER_S))
        self._video_clock.setText(f"{clock(int(time_s))}.{int(time_s % 1 * 100):02}")
        self._show_outcome()

    def _show_outcome(self) -> None:
        self.timeline.set_cursor(self.trip_time_s)
        offset_s = self.trip_time_s - self.video_time_s
        self._outcome.setText(
            f"The video starts {abs(offset_s):,.2f} s {'before' if offset_s < 0 else 'after'} the trip."
        )

    def _show_speed(self, motion: Motion) -> None:
        curve = Curve("", motion.speed_ms * KMH_PER_MS, colours().series[0])
        self.timeline.set_lanes(
            [CurveLane("Speed, km/h", motion.time_s, [curve], 50, False)], self._record.duration_s
        )
        self.timeline.show_all()
        self._show_outcome()

    def _show_no_speed(self, error: InputError) -> None:
        self.timeline.hide()
        self._trip_title.setText("2. Enter the time of that moment in the trip, whose log cannot be read.")
