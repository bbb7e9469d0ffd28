"""The limit of each window, from the map and from the user, and where it came from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from roadjury.engine.arrays import Bools, Floats
from roadjury.engine.kinematics.windows import LimitSource, Windows
from roadjury.engine.roads.matched import MatchedRoads
from roadjury.engine.roads.moments import deciding_moments, moments_s
from roadjury.engine.roads.track import Track
from roadjury.engine.roads.user_limits import TripLimit, Zone


def with_limits(
    windows: Windows,
    roads: MatchedRoads,
    *,
    track: Track | None = None,
    zones: Sequence[Zone] = (),
    trip_limits: Sequence[TripLimit] = (),
    corrections_kmh: Mapping[int, float] | None = None,
) -> Windows:
    """The windows with their road class, and with a limit wherever the log gives none.

    The order is the log, a stretch, a zone, the whole trip, a corrected road, the map.
    """
    at_s = moments_s(windows.start_s, windows.end_s)
    stretch = roads.index_at(at_s)
    limit_kmh, source = np.full(at_s.shape, np.nan), np.full(at_s.shape, LimitSource.NONE, np.int8)

    def overrule(where: Bools | bool, kmh: Floats | float, by: LimitSource) -> None:
        np.copyto(limit_kmh, kmh, where=where)
        np.copyto(source, by.value, where=where)

    mapped_kmh = roads.column("limit_kmh")[stretch]
    overrule(~np.isnan(mapped_kmh), mapped_kmh, LimitSource.MAP)
    if corrections_kmh:
        corrected_kmh = np.array(
            [corrections_kmh.get(way, np.nan) for way in roads.column("way_id", 0).tolist()]
        )[stretch]
        overrule(~np.isnan(corrected_kmh), corrected_kmh, LimitSource.CORRECTION)
    for limit in trip_limits:
        overrule(limit.span_s is None, limit.limit_kmh, LimitSource.TRIP)
    if track and zones:
        points_deg = track.at(at_s.ravel()).reshape(*at_s.shape, 2)
        for zone in sorted(zones, key=lambda zone: -zone.shape.area):
            overrule(zone.holds(points_deg), zone.limit_kmh, LimitSource.ZONE)
    stretches = [(*limit.span_s, limit.limit_kmh) for limit in trip_limits if limit.span_s]
    for start_s, end_s, kmh in sorted(stretches, key=lambda each: each[0] - each[1]):
        overrule((start_s <= at_s) & (at_s < end_s), kmh, LimitSource.STRETCH)

    deciding, is_logged = deciding_moments(limit_kmh), windows.limit_source == LimitSource.LOG
    return replace(
        windows,
        speed_limit_kmh=np.where(is_logged, windows.speed_limit_kmh, limit_kmh[deciding]),
        limit_source=np.where(is_logged, windows.limit_source, source[deciding]),
        road_class=roads.column("road_class", 0).astype(np.int8)[stretch[deciding]],
    )
