"""One trip under one rule base: its figures, its timeline and an overview strip."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame

from roadjury.engine.fuzzy.styles import STYLE_NAMES
from roadjury.engine.kinematics.motion import KMH_PER_MS
from roadjury.engine.style.verdicts import Verdicts
from roadjury.engine.text import clock, plural
from roadjury.gui.pages.trip.shown import ShownTrip
from roadjury.gui.plots.lanes import Curve, CurveLane, Lane, RibbonLane, ScoreLane
from roadjury.gui.plots.timeline import Timeline
from roadjury.gui.widgets.basics import STRETCH, Figure, boxed, column, label, row
from roadjury.gui.widgets.share_bar import ShareBar
from roadjury.gui.widgets.theme import colours, style_palette, workload_palette


class TripPane(QFrame):
    span_settled = Signal()
    """Follows the zoom at a pace that leaves the time for drawing the plots."""
    trip: ShownTrip
    verdicts: Verdicts

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._signals: tuple[object, list[Lane]] = (None, [])
        self.caption = label(role="heading")
        self.caption.setMinimumWidth(1)
        self.span_caption = label(role="muted")
        self._heading = boxed(row((self.caption, 1), self.span_caption))
        self._caveat = label(role="caption", wrap=True)
        self.span, self.distance, self.score = Figure(""), Figure("driven"), Figure("")
        self.episodes, self.shares = Figure("episodes"), ShareBar()
        self.timeline = Timeline("Signals and verdicts over time")
        self.timeline.setToolTip(
            "Wheel: zoom. Drag: pan. Shift and drag: select. Click: explain. Double click: all."
        )
        self.overview = Timeline("Overview of the whole trip", compact=True)
        self.overview.setFixedHeight(40)
        veil = QColor(colours().accent)
        veil.setAlpha(36)
        self._region = pg.LinearRegionItem(
            brush=veil, hoverBrush=veil, pen=pg.mkPen(colours().accent, width=2)
        )
        self.overview.view.addItem(self._region)
        self._summary_timer = QTimer(self, singleShot=True, interval=50)
        figures = row(
            4, self.span, self.distance, self.score, self.episodes, STRETCH, self.shares, spacing=20
        )
        self.setLayout(
            layout := column(
                self._heading, figures, (self.timeline, 1), self.overview, self._caveat, spacing=4
            )
        )
        layout.setContentsMargins(8, 8, 8, 8)
        self._heading.hide()

        self._summary_timer.timeout.connect(self._summarise)
        self.timeline.span_changed.connect(self._follow_span)
        self._region.sigRegionChanged.connect(lambda: self.timeline.set_span(*self._region.getRegion()))
        self.overview.time_picked.connect(self.timeline.time_picked)

    def set_narrow(self, narrow: bool) -> None:
        """For two panes side by side."""
        self._heading.setVisible(narrow)
        for figure in (self.span, self.distance):
            figure.setVisible(not narrow)

    def show_trip(self, trip: ShownTrip, verdicts: Verdicts) -> None:
        """Keeps the zoom."""
        self.trip, self.verdicts = trip, verdicts
        self.caption.setText(f"{trip.measured.name} · {verdicts.jury.rule_base.label}")
        caveat = trip.workload.caveat if trip.workload else ""
        self._caveat.setText(f"About the workload model. {caveat}")
        self._caveat.setVisible(bool(caveat))
        if self._signals[0] is not trip:
            self._signals = (trip, _signal_lanes(trip))
        signals = self._signals[1]
        if signals and np.isfinite(verdicts.reference_kmh).any():
            signals = [_with_reference(signals[0], trip, verdicts), *signals[1:]]
        palette = style_palette()
        style = RibbonLane(
            "Style", *trip.cells_s, verdicts.style, STYLE_NAMES, palette, verdicts.uncertain, weight=0
        )
        score = ScoreLane(
            "Style score, 0 calm to 1 aggressive", *trip.cells_s, verdicts.score_low, verdicts.score_high
        )
        self.timeline.set_lanes([*signals, score, style, *_workload_lanes(trip)], trip.measured.duration_s)
        self.overview.set_lanes(
            [*self._signals[1][:1], replace(style, hatched=None)], trip.measured.duration_s
        )
        with QSignalBlocker(self._region):
            self._region.setBounds((0, self.timeline.duration_s))
        self._summarise()

    def match_scales(self, other: "TripPane") -> None:
        lanes = list(self.timeline.lanes)
        for index, theirs in enumerate(other.timeline.lanes[: len(lanes)]):
            lanes[index] = lanes[index].scaled_like(theirs)
        self.timeline.set_lanes(lanes, self.timeline.duration_s)

    def set_cursor(self, time_s: float) -> None:
        self.timeline.set_cursor(time_s)
        self.overview.set_cursor(time_s)

    def _follow_span(self) -> None:
        if self.timeline.lanes and not self._summary_timer.isActive():
            self._summary_timer.start()

    def _summarise(self) -> None:
        with QSignalBlocker(self._region):
            self._region.setRegion(self.timeline.span_s)
        self.span_settled.emit()
        whole = self.timeline.shows_all
        start_s, end_s = (0, self.trip.measured.duration_s) if whole else self.timeline.span_s
        summary, distance_km = self.trip.range_summary(self.verdicts, start_s, end_s)
        self.span.value.setText(clock(end_s - start_s))
        self.span.caption.setText("whole trip" if whole else f"from {clock(start_s)}")
        self.span_caption.setText("whole trip" if whole else f"{clock(start_s)} to {clock(end_s)}")
        self.distance.value.setText(f"{distance_km:,.2f} km" if np.isfinite(distance_km) else "–")
        self.score.value.setText(f"{summary.score:.2f}" if summary.scored else "–")
        self.score.caption.setText(f"overall: {summary.style_name}" if summary.scored else "not judged")
        self.episodes.value.setText(f"{summary.episodes:,}")
        self.episodes.caption.setText(plural(summary.episodes, "episode"))
        self.shares.set_shares(summary.shares)


def _signal_lanes(trip: ShownTrip) -> list[Lane]:
    motion, series = trip.motion, colours().series
    if motion is None or not len(motion.time_s):
        return []
    accelerations = [
        Curve("forward", motion.accel_long_ms2, series[0]),
        Curve("sideways", motion.accel_lat_ms2, series[1]),
    ]
    jerk = "Swerving (lateral jerk), m/s³" + (
        "" if np.isfinite(motion.jerk_lat_ms3).any() else ": not in this log"
    )
    return [
        CurveLane(
            "Speed, km/h", motion.time_s, [Curve("", motion.speed_ms * KMH_PER_MS, series[0])], 50, False
        ),
        CurveLane("Acceleration, m/s²", motion.time_s, accelerations, 2),
        CurveLane(jerk, motion.time_s, [Curve("", motion.jerk_lat_ms3, series[1])], 2, weight=0.8),
    ]


def _with_reference(speed: Lane, trip: ShownTrip, verdicts: Verdicts) -> Lane:
    assert isinstance(speed, CurveLane)
    values = np.append(verdicts.reference_kmh, np.nan)[trip.window_of_sample]
    name = "estimated limit" if verdicts.reference_is_estimate.any() else "limit"
    return replace(speed, curves=[*speed.curves, Curve(name, values, colours().faint)])


def _workload_lanes(trip: ShownTrip) -> list[Lane]:
    trace = trip.workload
    if trace is None:
        return []
    title = "Workload" + " (see the note below)" * bool(trace.caveat)
    return [
        RibbonLane(
            title,
            trace.time_s,
            trace.time_s + 1,
            trace.level,
            trace.level_names,
            workload_palette(len(trace.levels)),
            weight=0,
        )
    ]
