"""Beside the plots: the route, why a verdict was given, the episodes, the log's quality and the rules."""

from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QTabWidget, QWidget

from roadjury.engine.style.episodes import find_episodes
from roadjury.engine.style.summary import verdict_notes
from roadjury.engine.style.verdicts import Verdicts
from roadjury.engine.text import clock
from roadjury.gui.pages.trip.jury_box import JuryBox
from roadjury.gui.pages.trip.shown import ShownTrip
from roadjury.gui.pages.trip.why import WhyView
from roadjury.gui.plots.route import RouteView
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import STRETCH, Choice, card, column, label, row, scrolled
from roadjury.gui.widgets.deferred import Deferred
from roadjury.gui.widgets.table import Column, RecordTable
from roadjury.gui.widgets.theme import style_palette, workload_palette

_WIDTH = 330
_WHY, _EPISODES, _QUALITY = range(3)


class TripDetails(QWidget):
    episode_chosen = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setFixedWidth(_WIDTH)
        self._workspace = workspace
        self._shown: tuple[ShownTrip, Verdicts] | None = None
        self._window = -1
        self.route = RouteView()
        self.route.empty_text = "The route appears once the log is read."
        self.colour_by = Choice("Colour the route by", on_choose=lambda _: self._colour_route())
        self.why = WhyView()
        self.episodes = RecordTable(
            "Aggressive episodes, the worst first",
            [
                Column("Main cause", lambda episode: episode.cause),
                Column("At", lambda episode: episode.start_s, clock, 62),
                Column("For", lambda episode: episode.end_s - episode.start_s, "{:.0f} s", 54),
                Column("Peak", lambda episode: episode.peak_score, "{:.2f}", 54),
            ],
            key=lambda episode: episode.start_s,
        )
        self.quality = QPlainTextEdit(readOnly=True)
        self.quality.setAccessibleName("Quality of the log")
        self.jury_box = Deferred(partial(JuryBox, workspace))
        self.tabs = QTabWidget()
        self.tabs.addTab(scrolled(row(self.why, 4)), "Why")
        self.tabs.addTab(self.episodes, "Episodes")
        self.tabs.addTab(self.quality, "Quality")
        self.tabs.addTab(scrolled(row(self.jury_box, 4)), "Rules")
        self._route_card = card(
            row(label("Route", "heading"), STRETCH, self.colour_by), (self.route, 1), margin=8
        )
        self.setLayout(column((self._route_card, 2), (card(self.tabs, margin=10), 4), spacing=10))
        self.tabs.currentChanged.connect(self._fill_tab)
        self.episodes.selection_changed.connect(self._jump)

    def show_trip(self, trip: ShownTrip, verdicts: Verdicts, cursor_s: float) -> None:
        motion = trip.motion
        if not self._shown or self._shown[0] is not trip:
            self._route_card.setVisible(motion is None or bool(np.isfinite(motion.x_m).any()))
            self.route.set_route(*((motion.time_s, motion.x_m, motion.y_m) if motion else np.empty((3, 0))))
            colourings = [("by style", "style"), *([("by workload", "workload")] if trip.workload else [])]
            self.colour_by.set_options(colourings, self.colour_by.value)
            self.colour_by.setVisible(len(colourings) > 1)
        self._shown, self._window = (trip, verdicts), trip.window_at(cursor_s)
        self._colour_route()
        self._fill_tab()

    def set_cursor(self, time_s: float) -> None:
        self.route.set_cursor(time_s)
        if self._shown and (window := self._shown[0].window_at(time_s)) != self._window:
            self._window = window
            if self.why.isVisible():
                self._fill_tab()

    def _fill_tab(self) -> None:
        if not self._shown:
            return
        trip, verdicts = self._shown
        if self.tabs.currentIndex() == _EPISODES:
            self.episodes.set_records(find_episodes(verdicts))
        elif self.tabs.currentIndex() == _QUALITY:
            self.quality.setPlainText("\n\n".join(map(str, [*verdict_notes(verdicts), *trip.measured.notes])))
        elif self.tabs.currentIndex() == _WHY:
            provisional = self._window >= len(verdicts.windows) - trip.provisional
            self.why.show_window(verdicts, self._window, self._workspace.votes(), provisional)

    def _colour_route(self) -> None:
        assert self._shown
        trip, verdicts = self._shown
        if trip.motion and trip.workload and self.colour_by.value == "workload":
            self.route.set_classes(
                trip.levels_at(trip.motion.time_s), workload_palette(len(trip.workload.levels))
            )
        else:
            palette = style_palette()
            self.route.set_classes(np.append(verdicts.style, -1)[trip.window_of_sample], palette)

    def _jump(self) -> None:
        if chosen := self.episodes.selected():
            self.episode_chosen.emit(chosen[0])
