"""The card that shows where a trip was driven."""

import numpy as np
from PySide6.QtWidgets import QFrame

from roadjury.engine.arrays import Floats, step_at
from roadjury.gui.pages.trip.judged import JudgedTrip
from roadjury.gui.pages.trip.trip_route import episode_classes, place_route
from roadjury.gui.plots.route import RouteView
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import STRETCH, Choice, column, label, row
from roadjury.gui.widgets.theme import style_palette, workload_palette


class Surroundings(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._workspace = workspace
        self._judged: JudgedTrip | None = None
        self._route_s: Floats = np.empty(0)
        self.route = RouteView()
        self.colour_by = Choice("Colour the route by", on_choose=lambda _: self._colour_route())
        self.setLayout(
            layout := column(row(label("Route", "heading"), STRETCH, self.colour_by), (self.route, 1))
        )
        layout.setContentsMargins(8, 8, 8, 8)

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
            self.colour_by.setVisible(len(self._route_s) > 0)
        self._judged = judged
        self._colour_route()

    def set_cursor(self, time_s: float) -> None:
        self.route.set_cursor(time_s)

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
