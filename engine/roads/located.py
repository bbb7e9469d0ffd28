"""Where a trip was driven: its track, and the roads that a map gives it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from roadjury.engine.messages import Message
from roadjury.engine.pipeline import Measured, MeasureSettings, measure_windows
from roadjury.engine.roads.index import RoadMap
from roadjury.engine.roads.limits import with_limits
from roadjury.engine.roads.matched import MatchedRoads
from roadjury.engine.roads.matching import match_track
from roadjury.engine.roads.track import Track
from roadjury.engine.roads.user_limits import Zone
from roadjury.engine.trips.trip import Trip


@dataclass(frozen=True)
class Located:
    track: Track | None
    """None for a log without latitude and longitude."""
    roads: MatchedRoads
    map_fingerprint: str | None
    """Of the map that it was matched to, if any."""

    def coverage(self) -> tuple[float, float]:
        """The shares of the logged distance matched to a road, and to one with a mapped limit."""
        if not (self.track and self.roads.stretches):
            return 0.0, 0.0
        step_m = np.where(self.track.gaps(), 0, abs(np.diff(self.track.path_m())))
        index = self.roads.index_at((self.track.time_s[1:] + self.track.time_s[:-1]) / 2)
        has_limit, total_m = ~np.isnan(self.roads.column("limit_kmh")[index]), max(step_m.sum(), 1e-9)
        return float(step_m[index >= 0].sum() / total_m), float(step_m[has_limit].sum() / total_m)


@dataclass(frozen=True)
class PlaceLimits:
    """The limits that hold for any trip that passes: a map's, zones, and corrections by way."""

    road_map: RoadMap | None = None
    zones: Sequence[Zone] = ()
    corrections_kmh: Mapping[int, float] | None = None


def locate(track: Track | None, road_map: RoadMap | None) -> Located:
    roads = match_track(track, road_map) if track and road_map else MatchedRoads()
    return Located(track, roads, road_map.fingerprint if road_map else None)


def measure_with_limits(trip: Trip, settings: MeasureSettings, limits: PlaceLimits) -> Measured:
    """The trip's windows with those limits and, if there is a map, a note on how much of it was matched."""
    measured = measure_windows(trip, settings)
    if not (limits.road_map or limits.zones):
        return measured
    located = locate(Track.of(trip), limits.road_map)
    windows = with_limits(
        measured.windows,
        located.roads,
        track=located.track,
        zones=limits.zones,
        corrections_kmh=limits.corrections_kmh,
    )
    notes = [coverage_note(located.track is not None, *located.coverage())] if limits.road_map else []
    return replace(measured, windows=windows, notes=(*notes, *measured.notes))


def coverage_note(has_track: bool, matched_share: float, limited_share: float) -> Message:
    if matched_share:
        return Message("roads.coverage", matched=matched_share, limited=limited_share)
    return Message("roads.off_the_map" if has_track else "roads.no_coordinates")
