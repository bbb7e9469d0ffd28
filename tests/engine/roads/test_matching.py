import numpy as np
import pytest

from benchmarks.roads import simulated_drives, tally_all
from roadjury.engine.roads.index import open_map
from roadjury.engine.roads.matched import MatchedRoads
from roadjury.engine.roads.matching import match_track
from roadjury.engine.roads.plane import Plane
from roadjury.engine.roads.simulated_drives import DriveSimulator
from roadjury.engine.roads.track import Track


def road(limit, *points_m, **tags):
    return points_m, {"highway": "primary", "maxspeed": str(limit), **tags}


def limits(track, road_map):
    return [stretch.limit_kmh for stretch in match_track(track, road_map).stretches]


def test_the_limit_changes_at_the_sign_even_between_sparse_fixes(map_of, track_through):
    road_map = map_of(road(50, 0, 430), road(30, 430, 470), road(80, 470, 1000))
    for step_s in (0.1, 1, 10):
        found = match_track(track_through(0, 1000, step_s=step_s), road_map).stretches
        assert [(each.end_s, each.limit_kmh) for each in found] == [(43, 50), (47, 30), (100, 80)]


def test_with_a_fix_a_minute_the_time_of_a_sign_is_not_guessed(map_of, track_through):
    found = match_track(track_through(0, 1200, step_s=60), map_of(road(50, 0, 900), road(80, 900, 1200)))
    assert [(*each[:2], each.limit_kmh) for each in found.stretches] == [(0, 70, 50), (110, 120, 80)]


def test_each_direction_has_its_own_limit(map_of, track_through):
    road_map = map_of(road(70, 0, 1000, **{"maxspeed:backward": "50"}))
    assert limits(track_through(100, 800, 100), road_map) == [70, 50]


def test_a_bridge_does_not_lend_its_limit(map_of, track_through):
    road_map = map_of(road(30, 0, 1000), road(120, -60j, 1000 + 60j, bridge="yes"))
    assert limits(track_through(4j, 1000 + 4j), road_map) == [30]


def test_a_parallel_street_does_not_lend_its_limit_though_it_is_nearer_for_a_while(map_of, track_through):
    road_map = map_of(road(100, 0, 2000), road(30, 600 + 12j, 1400 + 12j))
    assert limits(track_through(0, 500, 800 + 9j, 1200 + 9j, 1500, 2000), road_map) == [100]


def test_a_slip_road_counts_only_when_it_is_taken(map_of, track_through):
    slip_m = (500, 600 - 8j, 800 - 10j, 900 - 100j, 900 - 400j)
    road_map = map_of(road(120, 0, 500, 2000, oneway="yes"), road(60, *slip_m, oneway="yes"))
    assert limits(track_through(-6j, 2000 - 6j, speed_ms=30), road_map) == [120]
    assert limits(track_through(0, *slip_m, speed_ms=20), road_map) == [120, 60]


def test_the_other_carriageway_does_not_lend_its_limit(map_of, track_through):
    road_map = map_of(road(120, 0, 2000, oneway="yes"), road(80, 2000 + 10j, 10j, oneway="yes"))
    assert limits(track_through(8j, 2000 + 8j), road_map) == [120]


def test_midway_between_two_roads_there_is_no_match_unless_their_limits_agree(map_of, track_through):
    track = track_through(5j, 1000 + 5j)
    assert limits(track, map_of(road(50, 0, 1000), road(80, 10j, 1000 + 10j))) == []
    assert set(limits(track, map_of(road(50, 0, 1000), road(50, 10j, 1000 + 10j)))) == {50}


@pytest.mark.parametrize("path_m", [(30j, 1000 + 30j), (500 - 500j, 500 + 500j), (9000j, 1000 + 9000j)])
def test_beside_across_or_far_from_the_roads_there_is_no_match(map_of, track_through, path_m):
    assert limits(track_through(*path_m), map_of(road(50, 0, 1000))) == []


def test_the_match_ends_where_the_drive_leaves_the_road(map_of, track_through):
    [stretch] = match_track(track_through(0, 500, 500 + 500j), map_of(road(50, 0, 1000))).stretches
    assert (stretch.start_s, stretch.end_s) == pytest.approx((0, 50), abs=2)


def test_nothing_is_matched_across_a_long_gap(map_of, track_through):
    whole = track_through(0, 3000)
    kept = (whole.time_s <= 100) | (whole.time_s >= 200)
    found = match_track(Track(whole.time_s[kept], whole.points_deg[kept]), map_of(road(50, 0, 3000)))
    assert [stretch[:2] for stretch in found.stretches] == [(0, 100), (200, 300)]


def test_a_long_drive_over_the_date_line_is_one_stretch_on_each_side(map_of, track_through):
    plane = Plane(180, -16.8)
    west, east = np.linspace(-15_000, -1, 30), np.linspace(1, 15_000, 30)
    road_map = map_of(road(80, *west), road(50, *east), plane=plane)
    assert limits(track_through(-15_000, 15_000, plane=plane), road_map) == [80, 50]


@pytest.mark.parametrize("fixes", [1, 2, 50])
def test_a_vehicle_that_never_moves_is_no_error(map_of, fixes):
    track = Track(np.arange(fixes, dtype=float), np.tile([9.001, 48.0], (fixes, 1)))
    assert set(limits(track, map_of(road(50, 0, 1000)))) <= {50}


def test_matched_roads_survive_storage(map_of, track_through):
    road_map = map_of(road("none", 0, 500, name="Große <b>"), road("signals", 500, 1000))
    found = match_track(track_through(0, 1000), road_map)
    assert str(MatchedRoads.from_arrays(found.to_arrays())) == str(found)
    assert str(found.column("limit_kmh")[:2]) == "[inf nan]"


@pytest.mark.parametrize("name", ["helsinki.osm.pbf", "north-bayreuth.osm.pbf", "seattle.osm.gz"])
def test_99_in_100_windows_get_the_mapped_limit_on_real_maps(shared, tmp_path, name):
    road_map = open_map(shared / "data" / "maps" / name, tmp_path)
    counts = tally_all(list(simulated_drives(DriveSimulator(road_map), 20)), road_map, 4.0, 1.0)
    assert counts["mapped"] > 400
    assert counts["right"] >= 0.99 * counts["mapped"]
