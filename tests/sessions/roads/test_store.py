import json
import shutil

import numpy as np
import pytest

from roadjury.engine.errors import Cancelled, InputError
from roadjury.engine.kinematics.windows import LimitSource
from roadjury.engine.roads.hotspots import Pattern
from roadjury.engine.roads.osm_xml import write_osm
from roadjury.engine.roads.plane import Plane
from roadjury.engine.roads.user_limits import Correction, TripLimit, Zone
from roadjury.sessions.casework.reviews import Decision, Review
from roadjury.sessions.roads.demo import add_simulated_town
from roadjury.sessions.roads.fleet_map import export_episodes, survey_fleet
from roadjury.sessions.storage.folders import cache_folder
from roadjury.sessions.study import Study

PLANE = Plane(9, 48)


def write_map(path, limit="50", plane=PLANE):
    street = {"highway": "residential", "name": "Baker Street", "maxspeed": limit}
    write_osm(path, [([0, 1000], street), ([1000, 2000], {"highway": "primary"})], plane)
    return path


def write_log(path):
    """100 s at 72 km/h: half on the street with a limit, half on the road without.

    The name sets the last digit, since a study passes over a copy of a log that it has.
    """
    points_deg = PLANE.degrees(np.arange(101) * 20 + 0j)
    rows = "".join(
        f"{time_s},{north},{east},{72 + len(path.name) / 100}\n"
        for time_s, (east, north) in enumerate(points_deg)
    )
    path.write_text("time_s,latitude,longitude,speed_kmh\n" + rows)
    return path


@pytest.fixture
def study(tmp_path):
    with Study.create(tmp_path / "study.roadjury") as study:
        study.trips.add(write_log(tmp_path / "drive.csv"))
        yield study


def limits(study, trip_id=1):
    """The limit and its source in each half of the trip."""
    windows = study.trips.measured(study.trips.record(trip_id)).windows
    return [
        (np.nan_to_num(windows.speed_limit_kmh[at]), LimitSource(windows.limit_source[at]).tag)
        for at in (4, 15)
    ]


def test_a_map_gives_limits_to_trips_added_before_and_after_it(study, tmp_path):
    assert limits(study) == [(0, ""), (0, "")]
    study.roads.use_map(write_map(tmp_path / "map.osm"))
    study.trips.add(write_log(tmp_path / "later drive.csv"))
    assert limits(study, 1) == limits(study, 2) == [(50, "map"), (0, "")]
    assert study.roads.coverage() == pytest.approx((2, 1, 0.5))
    assert "50% has a mapped limit" in str(study.roads.notes(2)[0])


def test_limits_outlive_the_map_its_index_and_the_log(study, tmp_path):
    study.roads.use_map(write_map(tmp_path / "map.osm"))
    (tmp_path / "map.osm").unlink()
    shutil.rmtree(cache_folder())
    study.trips.add(tmp_path / "drive.csv", write_log(tmp_path / "later drive.csv"))
    (tmp_path / "drive.csv").unlink()
    study.roads.locate_trips()
    reopened = Study.read(study.path)
    assert limits(reopened) == [(50, "map"), (0, "")]
    assert reopened.roads.places(1, np.array([10.0]))["street"] == ["Baker Street"]
    assert reopened.roads.notes(2)[0].code == "roads.not_matched"

    write_map(tmp_path / "map.osm")
    study.roads.locate_trips()
    assert limits(study, 2) == [(50, "map"), (0, "")] and not study.roads.waiting_trip_ids()


def test_a_study_that_moved_finds_its_map_beside_it_but_takes_no_other(study, tmp_path):
    (tmp_path / "old").mkdir()
    study.roads.use_map(write_map(tmp_path / "old" / "map.osm"))
    shutil.rmtree(cache_folder())
    write_map(tmp_path / "old" / "map.osm", "30")
    assert study.roads.find_map() is None
    write_map(tmp_path / "map.osm")
    assert study.roads.find_map().fingerprint == study.roads.map.fingerprint


def test_a_newer_map_replaces_limits_but_one_of_elsewhere_does_not(study, tmp_path):
    study.roads.use_map(write_map(tmp_path / "old.osm"))
    study.roads.use_map(write_map(tmp_path / "new.osm", "30"))
    study.roads.use_map(write_map(tmp_path / "far.osm", "90", Plane(20, 60)))
    assert limits(study)[0] == (30, "map")
    study.roads.remove_map()
    assert limits(study)[0] == (0, "") and study.roads.map is None


def test_a_refused_or_cancelled_map_changes_nothing(study, tmp_path):
    def cancel(share):
        raise Cancelled

    study.roads.use_map(write_map(tmp_path / "map.osm"))
    with pytest.raises(InputError):
        study.roads.use_map(tmp_path / "drive.csv")
    with pytest.raises(Cancelled):
        study.roads.use_map(write_map(tmp_path / "other.osm", "30"), cancel)
    assert (study.roads.map.name, limits(study)[0]) == ("map.osm", (50, "map"))


def test_the_users_limits_are_stored_replaced_and_removed(study, tmp_path):
    roads = study.roads
    zone = Zone(20, "Depot'); --", PLANE.degrees(np.array([1200 - 50j, 1900 - 50j, 1900 + 50j, 1200 + 50j])))
    zone_id = roads.set_limit(zone)
    assert limits(study) == [(0, ""), (20, "zone")]
    roads.use_map(write_map(tmp_path / "map.osm"))
    roads.set_limit(Correction(60, way_id=1))
    roads.set_limit(Correction(70, way_id=1))
    assert limits(study) == [(70, "correction"), (20, "zone")]
    roads.set_limit(TripLimit(80, 1))
    roads.set_limit(TripLimit(90, 1))
    assert [*Study.read(study.path).roads.limits().values()] == [zone, Correction(70, 1), TripLimit(90, 1)]
    roads.remove_limits([zone_id])
    assert limits(study) == [(90, "trip")] * 2
    study.trips.remove([1])
    assert [*roads.limits().values()] == [Correction(70, 1)]
    with pytest.raises(InputError, match="no trip"):
        roads.set_limit(TripLimit(80, 1))


def test_episodes_export_as_geojson_with_their_street_and_the_credit(study, tmp_path):
    export_episodes(study, path := tmp_path / "episodes.geojson")
    assert json.loads(path.read_text())["features"] == []
    study.roads.use_map(write_map(tmp_path / "map.osm"))
    export_episodes(study, path)
    collection = json.loads(path.read_text(encoding="utf-8"), parse_constant=pytest.fail)
    [feature] = collection["features"]
    assert feature["geometry"]["coordinates"] == pytest.approx([9, 48], abs=0.014)
    wanted = {"cause": "speed", "street": "Baker Street", "limit_source": "map", "road_class": "residential"}
    assert wanted.items() <= feature["properties"].items()
    assert "OpenStreetMap" in collection["attribution"]


def test_a_dismissed_episode_leaves_the_map(study, tmp_path):
    study.roads.use_map(write_map(tmp_path / "map.osm"))
    assert len(survey_fleet(study).hotspots) == 1
    study.casework.put(
        1, study.fleet.judged(study.trips.record(1)).episodes[0], Review(Decision.DISMISSED, "Wrong limit")
    )
    assert not survey_fleet(study).hotspots


def test_the_simulated_town_has_one_bad_junction_and_one_speeding_driver(tmp_path):
    with Study.create(tmp_path / "town.roadjury") as study:
        add_simulated_town(study, tmp_path)
        first, *others = survey_fleet(study).hotspots
        assert study.roads.coverage().matched_share > 0.99
    assert (first.street, first.pattern, len(first.passages_with_episode)) == (
        "High Street",
        Pattern.PLACE,
        3,
    )
    assert {episode.driver for spot in others for episode in spot.episodes} == {"Simulated driver 3"}
