"""One trip's workload: over time, on the route, and where it meets aggressive style."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from roadjury.engine.fuzzy.styles import AGGRESSIVE, STYLE_NAMES
from roadjury.engine.text import clock
from roadjury.gui.pages.workload.lanes import rating_lane, speed_lane
from roadjury.gui.pages.workload.model_view import interval_text
from roadjury.gui.pages.workload.shown import Inferred, ShownWorkload
from roadjury.gui.plots.lanes import Lane, RibbonLane
from roadjury.gui.plots.route import RouteView
from roadjury.gui.plots.timeline import Timeline
from roadjury.gui.widgets.basics import STRETCH, Figure, card, column, label, row
from roadjury.gui.widgets.table import Column, RecordTable
from roadjury.gui.widgets.theme import style_palette, workload_palette

_CONTEXT_S = 45
_TITLE = "Workload, rating points"


class TripView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._trip_id: int | None = None
        self.rated, self.high = Figure(""), Figure("at high workload")
        self.correlation, self.accuracy = Figure("held-out correlation"), Figure("")
        for each in (self.correlation, self.accuracy):
            each.setToolTip("The range is a 90% interval. A new trip usually scores somewhat lower.")
        for each in (self.rated, self.high, self.correlation, self.accuracy):
            each.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
            each.caption.setMinimumHeight(2 * each.caption.fontMetrics().lineSpacing())
        self.timeline, self.route = Timeline("Rated and inferred workload over time"), RouteView()
        self.key = label(role="caption", wrap=True)
        self.overlap = label(role="muted", wrap=True)
        columns: list[Column] = [
            Column("From, m:ss", lambda span: span[0], clock),
            Column("For", lambda span: span[1] - span[0], "{} s"),
        ]
        self.stretches = RecordTable("Stretches of high workload with aggressive style", columns)
        figures = row(4, self.rated, self.high, self.correlation, self.accuracy, STRETCH, spacing=26)
        route_card = self._route_card = card((self.route, 1), self.key, title="Route by workload level")
        overlap_card = card(self.overlap, (self.stretches, 1), title="High workload and aggressive")
        for side_card in (route_card, overlap_card):
            side_card.setFixedWidth(270)
        side = column((route_card, 1), (overlap_card, 1), spacing=10)
        self.setLayout(row((card(figures, (self.timeline, 1), margin=8), 1), side, spacing=10))
        self.timeline.time_picked.connect(self._move_cursor)
        self.route.time_picked.connect(self._move_cursor)
        self.stretches.selection_changed.connect(self._show_stretch)

    def show_trip(self, shown: ShownWorkload) -> None:
        inferred, motion = shown.inferred, shown.motion
        self.rated.value.setText(clock(shown.rated_s))
        self.rated.caption.setText(f"rated ({shown.rating_source})"[:40] if shown.ratings else "rated")
        self.timeline.set_lanes([speed_lane(motion, 0.6), *_workload_lanes(shown)], shown.record.duration_s)
        self.route.set_route(motion.time_s, motion.x_m, motion.y_m)
        if shown.record.id != self._trip_id:
            self._trip_id = shown.record.id
            self.timeline.show_all()
            self.route.show_all()
            self._move_cursor(0)
        self._show_figures(inferred)
        self._route_card.setVisible(bool(np.isfinite(motion.x_m).any()))
        self.key.setVisible(bool(inferred and inferred.trace.trusted.any()))
        if inferred:
            trace = inferred.trace
            self.route.set_classes(trace.level_at(motion.time_s), workload_palette(len(trace.levels)))
            self.key.setText(
                f"Thin and pale: {trace.level_names[0]}. Wide and deep: {trace.level_names[-1]}."
            )

    def clear(self) -> None:
        self._trip_id = None
        self.rated.value.setText("–")
        self.timeline.set_lanes([], 1)
        self._route_card.hide()
        self._show_figures(None)

    def _show_figures(self, inferred: Inferred | None) -> None:
        self.stretches.set_records(inferred.overlap.stretches_s if inferred else [])
        self.overlap.setText(_describe_overlap(inferred))
        scores = inferred.model.scores if inferred else ()
        self.high.value.setText(_text(inferred.trace.high_share if inferred else None, "{:.0%}"))
        self.high.caption.setText(_high_caption(inferred))
        self.correlation.value.setText(_text(scores[0].correlation if scores else None, "{:.2f}"))
        self.accuracy.value.setText(_text(scores[0].accuracy if scores else None, "{:.0%}"))
        own, guessing = (scores[0], f"; guessing {scores[-1].accuracy:.0%}") if scores else (None, "")
        self.correlation.caption.setText(
            "held-out correlation"
            + interval_text(own.correlation_interval if own else None, "\n{:z.2f} to {:z.2f}")
        )
        self.accuracy.caption.setText(
            "held-out levels right"
            + interval_text(own.accuracy_interval if own else None, "\n{:.0%} to {:.0%}")
            + guessing
        )

    def _move_cursor(self, time_s: float) -> None:
        self.timeline.set_cursor(time_s)
        self.route.set_cursor(time_s)

    def _show_stretch(self) -> None:
        for start_s, end_s in self.stretches.selected()[:1]:
            self.timeline.set_span(start_s - _CONTEXT_S, end_s + _CONTEXT_S)
            self._move_cursor((start_s + end_s) / 2)


def _workload_lanes(shown: ShownWorkload) -> list[Lane]:
    inferred, rated = shown.inferred, shown.fragments.rating if shown.rated_s else None
    if inferred is None:
        return [] if rated is None else [rating_lane(_TITLE, 1, rated=rated)]
    trace, overlap = inferred.trace, inferred.overlap
    top = float(np.fmax.reduce(shown.fragments.rating, initial=abs(trace.levels.means[-1])))
    curves = {"inferred": np.where(trace.trusted, trace.estimate, np.nan)}
    if trace.trusted_share < 1:
        curves["untrusted"] = np.where(trace.trusted, np.nan, trace.estimate)
    lanes: list[Lane]
    if np.isfinite(inferred.held_out).any():
        tested = "The test: each minute inferred by a model that had not seen it, rating points"
        lanes = [
            rating_lane(tested, top, rated=rated, inferred=inferred.held_out),
            rating_lane(_TITLE, top, **curves),
        ]
    else:
        lanes = [rating_lane(_TITLE, top, rated=rated, **curves)]
    if not trace.trusted.any():
        return lanes
    seconds = (trace.time_s, trace.time_s + 1)
    styles = style_palette()
    both: list[QColor] = [styles[AGGRESSIVE]]
    return [
        *lanes,
        RibbonLane(
            "Workload level",
            *seconds,
            trace.level,
            trace.level_names,
            workload_palette(len(trace.levels)),
            weight=0,
        ),
        RibbonLane("Style", *seconds, overlap.style, STYLE_NAMES, styles, weight=0),
        RibbonLane(
            "High workload and aggressive", *seconds, np.where(overlap.both, 0, -1), ["both"], both, weight=0
        ),
    ]


def _high_caption(inferred: Inferred | None) -> str:
    if inferred is None or inferred.trace.trusted_share == 1:
        return "at high workload"
    if inferred.model.fault:
        return "at high workload\nno reliable model"
    if inferred.trace.high_share is None:
        return "at high workload\nmostly unfamiliar driving"
    return f"at high workload\nof the {inferred.trace.trusted_share:.0%} that has a level"


def _describe_overlap(inferred: Inferred | None) -> str:
    if inferred is None:
        return "Shown once there is a model."
    if not inferred.trace.trusted.any():
        return "No part of this trip has a workload level."
    high, other = (inferred.overlap.aggressive_share(high=high) for high in (True, False))
    if high is None:
        return "No judged driving at high workload."
    return (
        f"Aggressive for {high:.0%} of the time at high workload"
        + _text(other, ", {:.0%} otherwise", "")
        + "."
    )


def _text(value: float | None, form: str, missing: str = "–") -> str:
    return missing if value is None else form.format(value)
