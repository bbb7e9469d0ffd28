"""The replay bar: play, pace, and the present style and workload in large type."""

import numpy as np
from PySide6.QtCore import QElapsedTimer, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHideEvent
from PySide6.QtWidgets import QLabel, QWidget

from roadjury.engine.fuzzy.styles import STYLE_NAMES
from roadjury.engine.kinematics.windows import Status
from roadjury.engine.style.verdicts import Verdicts
from roadjury.engine.text import clock
from roadjury.gui.pages.trip.shown import ShownTrip
from roadjury.gui.widgets.basics import STRETCH, Choice, button, label, row
from roadjury.gui.widgets.theme import colours, ink_on, style_colour, workload_colour

PACES = (1, 2, 5, 10, 20, 50, 100)


class Badge(QLabel):
    def __init__(self, name: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setAccessibleName(name)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setProperty("role", "figure")
        self.setMinimumSize(150, 38)

    def show_class(self, text: str, colour: QColor | None) -> None:
        colour = colour or QColor(colours().border)
        self.setText(text)
        ink = ink_on(colour).name()
        sheet = f"background: {colour.name()}; color: {ink}; border-radius: 8px; padding: 0 12px"
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)


class Player(QWidget):
    advanced = Signal(float)
    """By so many seconds of the trip."""

    def __init__(self) -> None:
        super().__init__()
        self._timer, self._elapsed = QTimer(self, interval=33), QElapsedTimer()
        self.play = button("Replay", self.toggle, "primary")
        self.play.setFixedWidth(76)
        self.pace = Choice("Replay speed", [(f"{pace}×", pace) for pace in PACES])
        self.pace.choose(5)
        self.follow = button("Follow file", lambda: None)
        self.follow.setCheckable(True)
        self.follow.setToolTip("Keep reading this log while another program writes it")
        self._clock = label(role="figure")
        self.style_badge, self.workload_badge = Badge("Present style"), Badge("Present workload")
        self.setLayout(
            row(
                self.play,
                self.pace,
                self.follow,
                STRETCH,
                self._clock,
                6,
                self.style_badge,
                self.workload_badge,
            )
        )
        self._timer.timeout.connect(
            lambda: self.advanced.emit(self._elapsed.restart() / 1000 * self.pace.value)
        )

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    def toggle(self) -> None:
        if self.is_playing:
            self.pause()
        else:
            self._elapsed.start()
            self._timer.start()
            self.play.setText("Pause")

    def pause(self) -> None:
        self._timer.stop()
        self.play.setText("Replay")

    def show_following(self, on: bool) -> None:
        self.follow.setChecked(on)
        self.follow.setText("Following" if on else "Follow file")

    def show_moment(self, trip: ShownTrip, verdicts: Verdicts, time_s: float) -> None:
        self._clock.setText(clock(time_s))
        window = trip.window_at(time_s)
        if window >= 0 and (style := verdicts.style[window]) >= 0:
            doubt = "?" * bool(verdicts.uncertain[window])
            self.style_badge.show_class(STYLE_NAMES[style].capitalize() + doubt, style_colour(style))
        else:
            stopped = window >= 0 and verdicts.status[window] == Status.STOPPED
            self.style_badge.show_class("Stopped" if stopped else "Not judged", None)
        self.workload_badge.setVisible(trip.workload is not None)
        if trip.workload and (level := trip.levels_at(np.array([time_s]))[0]) >= 0:
            colour = workload_colour(level, len(trip.workload.levels))
            self.workload_badge.show_class(f"Workload: {trip.workload.level_names[level]}", colour)
        else:
            self.workload_badge.show_class("Workload: unknown", None)

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()
