from math import inf, nan

import numpy as np
import pytest

from roadjury.engine.errors import InputError
from roadjury.engine.kinematics.windows import LimitSource, window_features
from roadjury.engine.roads.classes import RoadClass, estimate_for_class
from roadjury.engine.roads.limits import with_limits
from roadjury.engine.roads.matched import MatchedRoads, Stretch
from roadjury.engine.roads.plane import Plane
from roadjury.engine.roads.user_limits import TripLimit, Zone
from roadjury.engine.simulate.driver import PLAN_HZ
from roadjury.engine.simulate.drives import record


def windows_of(duration_s, logged_from_s=inf):
    """At 10 m/s. The log's own limit is 72 km/h."""
    time_s = np.arange(duration_s * PLAN_HZ) / PLAN_HZ
    return window_features(
        record(np.full(len(time_s), 10.0), 0, np.where(time_s >= logged_from_s, 20, nan)).truth
    )


def roads(*spans):
    return MatchedRoads(
        tuple(
            Stretch(start, end, way, RoadClass.PRIMARY, kmh, "")
            for way, (start, end, kmh) in enumerate(spans, 1)
        )
    )


def zone(limit_kmh, west_m, east_m):
    corners_m = np.array([west_m - 50j, east_m - 50j, east_m + 50j, west_m + 50j])
    return Zone(limit_kmh, "", Plane(9, 48).degrees(corners_m))


def test_each_source_gives_way_to_the_one_above(track_through):
    found = with_limits(
        windows_of(35, logged_from_s=30),
        roads((5, 10, 50), (10, 35, 60)),
        track=track_through(0, 350),
        zones=[zone(10, 200, 350), zone(20, 150, 900)],
        trip_limits=[TripLimit(30, 1, (25, 35))],
        corrections_kmh={2: 70},
    )
    assert found.speed_limit_kmh == pytest.approx([nan, 50, 70, 20, 10, 30, 72], nan_ok=True)
    assert [LimitSource(each).tag for each in found.limit_source] == [
        "",
        "map",
        "correction",
        "zone",
        "zone",
        "stretch",
        "log",
    ]
    assert found.road_class.tolist() == [RoadClass.UNKNOWN] + [RoadClass.PRIMARY] * 6


def test_a_trips_limit_beats_the_map_but_not_a_zone_or_a_stretch(track_through):
    limits = [TripLimit(30, 1, (15, 20)), TripLimit(40, 1, (10, 20)), TripLimit(80, 1)]
    found = with_limits(
        windows_of(20),
        roads((0, 20, inf)),
        track=track_through(0, 200),
        zones=[zone(20, 50, 100)],
        trip_limits=limits,
    )
    assert found.speed_limit_kmh.tolist() == [80, 20, 40, 30]


@pytest.mark.parametrize(
    ("spans", "kmh"),
    [
        ([(0, 2, 100), (2, 5, 50)], 100),
        ([(0, 0.7, 100), (0.7, 5, 50)], 50),
        ([(0, 3, 50)], 50),
        ([(0, 2, 50)], nan),
        ([(0, 2, 120), (2, 5, inf)], inf),
        ([], nan),
    ],
)
def test_a_window_with_a_change_of_limit(spans, kmh):
    assert with_limits(windows_of(5), roads(*spans)).speed_limit_kmh == pytest.approx([kmh], nan_ok=True)


def test_a_trip_too_short_for_a_window_is_no_error(track_through):
    assert not len(
        with_limits(windows_of(1), roads((0, 1, 50)), track=track_through(0, 10), zones=[zone(20, 0, 9)])
    )


def test_a_zone_drawn_across_itself_holds_both_loops():
    bow_tie = Zone(20, "", ((0, 0), (2, 2), (2, 0), (0, 2)))
    assert bow_tie.holds(np.array([[0.2, 1], [1.8, 1], [1, 0.2], [nan, nan]])).tolist() == [
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    "make",
    [
        lambda: TripLimit(0, 1),
        lambda: TripLimit(nan, 1),
        lambda: TripLimit(50, 1, (9, 9)),
        lambda: Zone(20, "", ()),
        lambda: Zone(20, "", ((0, 0), (1, 1), (2, 2))),
        lambda: Zone(20, "", ((40, 120), (41, 120), (41, 121))),
    ],
)
def test_an_impossible_limit_is_refused(make):
    with pytest.raises(InputError):
        make()


def test_the_class_of_road_bounds_an_estimate():
    classes = np.array([RoadClass.RESIDENTIAL, RoadClass.MOTORWAY, RoadClass.PRIMARY, RoadClass.UNKNOWN])
    assert estimate_for_class(np.full(4, 80.0), classes).tolist() == [50, 100, 80, 80]
