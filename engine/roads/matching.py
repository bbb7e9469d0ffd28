"""Matching a track to the roads of a map, by position, direction and continuity."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from roadjury.engine.arrays import Floats, Ints, runs
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.roads.candidates import SEARCH_RADIUS_M, find_candidates
from roadjury.engine.roads.decoding import ArcSpan, driven_arcs
from roadjury.engine.roads.hidden_markov import measure_steps, step_probabilities
from roadjury.engine.roads.index import RoadMap
from roadjury.engine.roads.matched import MatchedRoads, Stretch
from roadjury.engine.roads.network import Network, Routes
from roadjury.engine.roads.plane import Plane, Points
from roadjury.engine.roads.track import Track

_SPACING_M = 12.0
"""A fix nearer than this to the last one used says nothing new about the road."""
_LONGEST_STEP_M = 2500.0
_SECTION_M, _OVERLAP_M = 8000.0, 500.0
"""A drive is matched in sections, each on the roads near it, so that memory does not grow with its length."""
_JITTER_RANGE_M = (1.0, 6.0)
_STRAIGHT_S = 4.5
"""Over a longer time, bends would pass for noise."""
_FIXES_PER_BOX = 12
_LONGEST_DETOUR = 2.5
"""A route between two fixes is at most this many times the straight line."""


def match_track(track: Track, road_map: RoadMap, progress: Progress = ignore_progress) -> MatchedRoads:
    """The roads that the track drove on. Off the map, or in doubt about the limit, there is no match."""
    path_m = track.path_m()
    step_m = abs(np.diff(path_m))
    # The added time keeps the odometer rising at rest, so that it can be turned back into time.
    odometer_m = np.append(0, np.cumsum(step_m)) + 1e-3 * track.time_s
    jitter_m = _jitter_m(track.time_s, path_m)
    stretches: list[Stretch] = []
    for start, stop in zip(*runs(~track.gaps() & (step_m < _LONGEST_STEP_M)), strict=True):
        used = start + _spaced(path_m[start : stop + 1])
        for context, own in _sections(odometer_m[used]):
            progress(used[context.start] / len(path_m))
            fixes = used[context]
            plane = Plane(*track.points_deg[fixes[len(fixes) // 2]])
            fixes_m = plane.metres(track.points_deg[fixes])
            if not len(ways := road_map.ways_in(_corridor_deg(fixes_m, plane))):
                continue
            network = Network(ways, plane)
            spans = _match_section(network, track.time_s[fixes], fixes_m, jitter_m)
            in_fixes = np.clip([(span.since, span.until) for span in spans], own.start, own.stop)
            in_metres = np.interp(in_fixes, np.arange(len(fixes)), odometer_m[fixes])
            in_seconds = np.interp(in_metres, odometer_m, track.time_s).tolist()
            stretches += [
                network.stretch(span.arc, *at_s) for span, at_s in zip(spans, in_seconds, strict=True)
            ]
    return MatchedRoads.joining(stretches)


def _jitter_m(time_s: Floats, path_m: Points) -> float:
    """The receiver's noise: the median distance of a fix from where its neighbours put it."""
    span_s = time_s[2:] - time_s[:-2]
    expected_m = path_m[:-2] + (path_m[2:] - path_m[:-2]) * (time_s[1:-1] - time_s[:-2]) / span_s
    misses_m = abs(path_m[1:-1] - expected_m)[span_s <= _STRAIGHT_S]
    return float(np.clip(np.median(misses_m) if len(misses_m) else 0, *_JITTER_RANGE_M))


def _spaced(path_m: Points) -> Ints:
    """The first fix, each one that is `_SPACING_M` from the last one kept, and the last."""
    points_m = path_m.tolist()
    kept = [0]
    for index in range(1, len(points_m) - 1):
        if abs(points_m[index] - points_m[kept[-1]]) >= _SPACING_M:
            kept.append(index)
    return np.array([*kept, len(points_m) - 1])


def _sections(odometer_m: Floats) -> Iterator[tuple[slice, slice]]:
    """For each section, the fixes to look at, and among those the first and last one that it decides."""
    cuts = odometer_m.searchsorted(np.arange(odometer_m[0], odometer_m[-1], _SECTION_M))
    for first, last in pairwise(np.unique([*cuts, len(odometer_m) - 1]).tolist()):
        start, stop = odometer_m.searchsorted([odometer_m[first] - _OVERLAP_M, odometer_m[last] + _OVERLAP_M])
        start = max(start - 1, 0)
        yield slice(start, stop + 1), slice(first - start, last - start)


def _corridor_deg(fixes_m: Points, plane: Plane) -> Floats:
    """Boxes that hold the roads near the fixes, and those that could lead from one fix to the next."""
    groups = np.arange(0, len(fixes_m) - 1, _FIXES_PER_BOX)
    corners_m = np.column_stack([fixes_m.real, fixes_m.imag])
    margin_m = SEARCH_RADIUS_M + abs(np.diff(fixes_m))[:, None] / 2
    low_m = np.minimum.reduceat(np.minimum(corners_m[:-1], corners_m[1:]) - margin_m, groups)
    high_m = np.maximum.reduceat(np.maximum(corners_m[:-1], corners_m[1:]) + margin_m, groups)
    return np.hstack([plane.degrees(corner_m @ [1, 1j]) for corner_m in (low_m, high_m)])


def _match_section(network: Network, time_s: Floats, fixes_m: Points, jitter_m: float) -> list[ArcSpan]:
    candidates = find_candidates(network, fixes_m)
    reach_m = _LONGEST_DETOUR * abs(np.diff(fixes_m)).max() + 2 * SEARCH_RADIUS_M
    routes = Routes(network, network.arc_to[candidates.arc], reach_m)
    steps = measure_steps(network, routes, candidates)
    probabilities = step_probabilities(network, candidates, steps, time_s, fixes_m, jitter_m)
    return driven_arcs(network, routes, candidates, steps, probabilities, time_s)
