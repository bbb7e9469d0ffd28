"""The card that shows where a trip was driven, or its video."""

import numpy as np
from PySide6.QtWidgets import QFrame, QStackedWidget, QTabBar

from roadjury.engine.arrays import Floats, step_at
from roadjury.engine.style.episodes import Episode
from roadjury.gui.pages.trip.judged import JudgedTrip
from roadjury.gui.pages.trip.trip_route import episode_classes, place_route
from roadjury.gui.plots.route import RouteView
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.video.view import VideoView
from roadjury.gui.widgets.basics import STRETCH, Choice, column, named, row
from roadjury.gui.widgets.theme import style_palette, workload_palette

ROUTE, VIDEO = range(2)
_VIDEO_LEAD_S = 4
"""An episode plays from this long before it to this long after."""


def play_episode(video: VideoView, episode: Episode) -> None:
    if video.has_video:
        video.play_span(episode.start_s - _VIDEO_LEAD_S, episode.end_s + _VIDEO_LEAD_S)


class Surroundings(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._workspace = workspace
        self._judged: JudgedTrip | None = None
        self._route_s: Floats = np.empty(0)
        self.route = RouteView()
        self.colour_by = Choice("Colour the route by", on_choose=lambda _: self._colour_route())
        self.video, self.tabs, self._stack = (
            VideoView(workspace),
            named(QTabBar(), "Route or video"),
            QStackedWidget(),
        )
        for title, view in (("Route", self.route), ("Video", self.video)):
            self.tabs.addTab(title)
            self._stack.addWidget(view)
        self.setLayout(layout := column(row(self.tabs, STRETCH, self.colour_by), (self._stack, 1), spacing=6))
        layout.setContentsMargins(8, 4, 8, 8)
        self.tabs.currentChanged.connect(self._show_tab)
        self.video.video_changed.connect(
            lambda: self.tabs.setCurrentIndex(VIDEO if self.video.has_video else ROUTE)
        )

    def show_trip(self, judged: JudgedTrip) -> None:
        trip = judged.trip
        if not self._judged or self._judged.trip is not trip:
            self._route_s = place_route(self.route, self._workspace, trip)
            self.route.empty_text = (
                "This log has no positions." if trip.motion else "The route appears once the log is read."
            )
            has_levels = trip.workload is not None and bool((trip.workload.level >= 0).any())
            colourings = [
                ("episodes", "episodes"),
                ("verdicts", "verdicts"),
                *[("workload", "workload")] * has_levels,
            ]
            self.colour_by.set_options(colourings, self.colour_by.value)
            self.video.set_trip(trip.trip_id)
            self._show_tab()
        self._judged = judged
        self._colour_route()

    def set_cursor(self, time_s: float, pace: float) -> None:
        """`pace` is that of the replay, or zero."""
        self.route.set_cursor(time_s)
        self.video.show_moment(time_s, pace)

    def play(self, episode: Episode) -> None:
        if self.video.has_video:
            self.tabs.setCurrentIndex(VIDEO)
        play_episode(self.video, episode)

    def _show_tab(self) -> None:
        self._stack.setCurrentIndex(self.tabs.currentIndex())
        self.colour_by.setVisible(self.tabs.currentIndex() == ROUTE and len(self._route_s) > 0)

    def _colour_route(self) -> None:
        assert self._judged
        trip, verdicts = self._judged.trip, self._judged.verdicts
        if trip.workload and self.colour_by.value == "workload":
            classes, palette = (
                trip.workload.level_at(self._route_s),
                workload_palette(len(trip.workload.levels)),
            )
        elif self.colour_by.value == "verdicts":
            classes, palette = (
                np.append(verdicts.style, -1)[step_at(*trip.cells_s, self._route_s)],
                style_palette(),
            )
        else:
            classes, palette = episode_classes(self._route_s, self._judged.kept)
        self.route.set_classes(classes, palette)
