"""One trip under one rule base: its figures, its timeline and an overview strip."""

from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame

from roadjury.engine.fuzzy.styles import NO_STYLE, STYLE_NAMES
from roadjury.engine.style.verdicts import Verdicts
from roadjury.engine.text import clock
from roadjury.gui.pages.trip import signal_lanes
from roadjury.gui.pages.trip.channel_lanes import NO_CHANNELS, ChannelLanes
from roadjury.gui.pages.trip.figures import TripFigures
from roadjury.gui.pages.trip.judged import JudgedTrip
from roadjury.gui.pages.trip.shown import ShownTrip
from roadjury.gui.plots.lanes import CurveLane
from roadjury.gui.plots.timeline import Timeline
from roadjury.gui.widgets.basics import boxed, column, label, row
from roadjury.gui.widgets.theme import colours
from roadjury.sessions.report.wording import share_text

_OVERVIEW_PX = 40
_FOLLOW_MS, _SETTLE_MS = 50, 100
"""The overview follows a zoom at the first pace. The figures, which cost more, wait for it to rest."""
_HOW_TO_ZOOM = "Wheel: zoom. Drag: pan. Shift and drag: select. Click: explain. Double click: all."


class TripPane(QFrame):
    span_settled = Signal()
    """Follows the zoom at a pace that leaves the time for drawing the plots."""
    judged: JudgedTrip

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.caption, self.span_caption = label(role="heading"), label(role="muted")
        self.caption.setMinimumWidth(1)
        self._heading = boxed(row((self.caption, 1), self.span_caption))
        self._caveat = label(role="caption", wrap=True)
        self.figures = TripFigures()
        self.timeline = Timeline("Signals and verdicts over time")
        self.timeline.setToolTip(_HOW_TO_ZOOM)
        self.overview = Timeline("Overview of the whole trip", compact=True)
        self.overview.setFixedHeight(_OVERVIEW_PX)
        veil = QColor(colours().accent)
        veil.setAlpha(36)
        self._region = pg.LinearRegionItem(
            brush=veil, hoverBrush=veil, pen=pg.mkPen(colours().accent, width=2)
        )
        self.overview.view.addItem(self._region)
        self._follow_timer = QTimer(self, singleShot=True, interval=_FOLLOW_MS)
        self._summary_timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        parts = self._heading, self.figures, (self.timeline, 1), self.overview, self._caveat
        self.setLayout(layout := column(*parts, spacing=4))
        layout.setContentsMargins(8, 8, 8, 8)
        self._heading.hide()

        self._follow_timer.timeout.connect(self._mark_span)
        self._summary_timer.timeout.connect(self._summarise)
        self.timeline.span_changed.connect(self._follow_span)
        self._region.sigRegionChanged.connect(lambda: self.timeline.set_span(*self._region.getRegion()))
        self.overview.time_picked.connect(self.timeline.time_picked)

    @property
    def trip(self) -> ShownTrip:
        return self.judged.trip

    @property
    def verdicts(self) -> Verdicts:
        return self.judged.verdicts

    @property
    def chosen_span_s(self) -> tuple[float, float] | None:
        """The range in view, or None if that is the whole trip."""
        return None if self.timeline.shows_all else self.timeline.span_s

    def set_narrow(self, narrow: bool) -> None:
        """For two panes side by side."""
        self._heading.setVisible(narrow)
        self.figures.set_narrow(narrow)

    def show_trip(self, judged: JudgedTrip, channels: ChannelLanes = NO_CHANNELS) -> None:
        """Draws the trip, and keeps the zoom. Lanes for the log's own columns take the score's place."""
        self.judged, trip, verdicts = judged, judged.trip, judged.verdicts
        self.caption.setText(f"{trip.measured.name} · {verdicts.jury.rule_base.label}")
        caveat = trip.workload.caveat if trip.workload else ""
        self._caveat.setText(f"Workload: {caveat}")
        self._caveat.setVisible(bool(caveat))
        motion = signal_lanes.motion_lanes(trip, verdicts, channels.raw_speed)
        self._style_lane = signal_lanes.style_lane(trip, verdicts)
        episodes = signal_lanes.episode_lane(judged.episodes, judged.dismissed)
        middle = channels.lanes or [signal_lanes.score_lane(trip, verdicts)]
        lanes = [*motion, *middle, self._style_lane, episodes, *signal_lanes.workload_lanes(trip)]
        self.timeline.set_lanes(lanes, trip.measured.duration_s)
        speed = [replace(lane, curves=lane.curves[:1]) for lane in motion[:1] if isinstance(lane, CurveLane)]
        self.overview.set_lanes([*speed, episodes], trip.measured.duration_s)
        with QSignalBlocker(self._region):
            self._region.setBounds((0, self.timeline.duration_s))
        self._mark_span()
        self._summarise()

    def match_scales(self, other: "TripPane") -> None:
        theirs = {lane.title: lane for lane in other.timeline.lanes}
        lanes = [lane.scaled_like(theirs.get(lane.title, lane)) for lane in self.timeline.lanes]
        self.timeline.set_lanes(lanes, self.timeline.duration_s)

    def set_cursor(self, time_s: float) -> None:
        self.timeline.set_cursor(time_s)
        self.overview.set_cursor(time_s)

    def _follow_span(self) -> None:
        if self.timeline.lanes:
            self._summary_timer.start()
            if not self._follow_timer.isActive():
                self._follow_timer.start()

    def _mark_span(self) -> None:
        with QSignalBlocker(self._region):
            self._region.setRegion(self.timeline.span_s)
        self.span_settled.emit()

    def _summarise(self) -> None:
        span_s = self.chosen_span_s
        start_s, end_s = span_s or (0, self.trip.measured.duration_s)
        summary, dismissed = self.judged.summary(start_s, end_s) if span_s else self.judged.whole
        self.span_caption.setText(f"{clock(start_s)} to {clock(end_s)}" if span_s else "whole trip")
        distance_km = self.trip.distance_km(start_s, end_s)
        self.figures.show_range(start_s if span_s else None, end_s - start_s, distance_km)
        self.figures.show_summary(summary, dismissed)
        # A range that is too short for a rank must not hide the trip's own.
        ranked, scope = (
            (self.judged.whole[0], "whole trip") if summary.style == NO_STYLE else (summary, "in view")
        )
        self.figures.show_rank(ranked, self.verdicts.jury.profile, scope if span_s else "")
        shares = zip(summary.shares, STYLE_NAMES, strict=True) if summary.scored else ()
        self._style_lane.note = " · ".join(f"{share_text(share)} {name}" for share, name in shares)
        self.timeline.scene().update()
