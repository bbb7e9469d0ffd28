"""The replay bar: play, pace, and the present episode or style, and workload."""

import numpy as np
from PySide6.QtCore import QElapsedTimer, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHideEvent
from PySide6.QtWidgets import QLabel, QWidget

from roadjury.engine.fuzzy.styles import AGGRESSIVE, STYLE_NAMES
from roadjury.engine.kinematics.windows import Status
from roadjury.engine.text import clock
from roadjury.gui.pages.trip.judged import JudgedTrip
from roadjury.gui.widgets.basics import STRETCH, Choice, button, label, row
from roadjury.gui.widgets.theme import colours, ink_on, style_colour, workload_colour
from roadjury.sessions.report.wording import episode_title

PACES = (1, 2, 5, 10, 20, 50, 100)


class Badge(QLabel):
    def __init__(self, name: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setAccessibleName(name)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setProperty("role", "heading")
        self.setMinimumSize(112, 32)

    def show_class(self, text: str, colour: QColor | None) -> None:
        colour = colour or QColor(colours().border)
        self.setText(text)
        ink = ink_on(colour).name()
        sheet = f"background: {colour.name()}; color: {ink}; border-radius: 6px; padding: 0 10px"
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
        self._clock, self._time_of_day = label(role="figure"), label(role="muted")
        self.style_badge, self.workload_badge = Badge("Present style"), Badge("Present workload")
        self.setLayout(
            row(
                self.play,
                self.pace,
                self.follow,
                STRETCH,
                self._time_of_day,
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

    def show_moment(self, judged: JudgedTrip, time_s: float, *, is_silent: bool) -> None:
        """`is_silent` marks the end of a followed log that has stopped growing, which is not the present."""
        trip, verdicts = judged.trip, judged.verdicts
        moment = trip.moment(time_s)
        self._clock.setText(clock(time_s))
        self._time_of_day.setText(f"{moment:%H:%M:%S}" if moment else "")
        self.workload_badge.setVisible(trip.workload is not None and not is_silent)
        window = trip.window_at(time_s)
        if is_silent:
            self.style_badge.show_class("Log is silent", QColor(colours().text))
        elif episode := judged.episode_at(time_s):
            self.style_badge.show_class(episode_title(episode), style_colour(AGGRESSIVE))
        elif window >= 0 and (style := verdicts.style[window]) >= 0:
            doubt = "?" * bool(verdicts.uncertain[window])
            self.style_badge.show_class(STYLE_NAMES[style].capitalize() + doubt, style_colour(style))
        else:
            stopped = window >= 0 and verdicts.status[window] == Status.STOPPED
            self.style_badge.show_class("Stopped" if stopped else "Not judged", None)
        if trace := trip.workload:
            level = trace.level_at(np.array([time_s]))[0]
            colour = workload_colour(level, len(trace.levels)) if level >= 0 else None
            self.workload_badge.show_class(f"Workload: {trace.text_at(time_s)}", colour)

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()
