"""Puts a trip on a route view, from its log or from the track that the study keeps."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QColor

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.fuzzy.styles import AGGRESSIVE
from roadjury.engine.style.episodes import Episode
from roadjury.gui.pages.trip.shown import ShownTrip
from roadjury.gui.plots.route import RouteView
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.theme import colours, style_colour


def place_route(
    view: RouteView, workspace: Workspace, trip: ShownTrip, span_s: tuple[float, float] = (-np.inf, np.inf)
) -> Floats:
    """Draws the route within a span, over the study's streets.

    Returns the times of its points, for `set_classes`. There are none if no position is known.
    """
    roads = workspace.study.roads
    track = None if trip.trip_id is None else roads.track(trip.trip_id)
    time_s: Floats = np.empty(0)
    x_m = y_m = time_s
    if trip.motion:
        time_s, x_m, y_m = trip.motion.time_s, trip.motion.x_m, trip.motion.y_m
    elif track:
        gaps = np.flatnonzero(track.gaps()) + 1
        points_m = np.insert(track.path_m(), gaps, complex(np.nan, np.nan))
        time_s, x_m, y_m = np.insert(track.time_s, gaps, track.time_s[gaps]), points_m.real, points_m.imag
    first, stop = time_s.searchsorted(span_s)
    shown = slice(first, stop if np.isfinite(x_m[first:stop]).any() else first)
    view.set_route(time_s[shown], x_m[shown], y_m[shown])
    view.set_streets(track, roads.road_map, roads.map.credit if roads.map else "", workspace.jobs)
    return time_s[shown]


def episode_classes(time_s: Floats, episodes: Sequence[Episode]) -> tuple[Ints, list[QColor]]:
    """Classes and their palette, for a route on which the episodes stand out."""
    classes = np.zeros(len(time_s), int)
    for episode in episodes:
        first, stop = time_s.searchsorted((episode.start_s, episode.end_s))
        classes[max(first - 1, 0) : stop + 1] = 1
    return classes, [QColor(colours().series[0]), style_colour(AGGRESSIVE)]


def street_at(workspace: Workspace, trip: ShownTrip, time_s: float) -> str:
    """The name of the mapped road at a moment; empty if there is none."""
    stretch = None if trip.trip_id is None else workspace.study.roads.matched(trip.trip_id).at(time_s)
    return stretch.name if stretch else ""
