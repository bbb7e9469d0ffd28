import subprocess
import sys

import pandas as pd
import pytest

from roadjury.engine.roads.index import open_map
from roadjury.engine.roads.simulated_town import DEPOT_ZONE_DEG, simulate_rounds, write_town
from roadjury.engine.roads.user_limits import Zone
from roadjury.sessions.study import Study


@pytest.fixture
def town(tmp_path):
    """A simulated map, with the log of a round at 130% of the limits beside it."""
    write_town(town := tmp_path / "town.osm")
    *_, fast = simulate_rounds(open_map(town, tmp_path))
    fast.drive.write_csv(tmp_path / "fast.csv", fast.drive.track(error_m=4))
    return town


def test_a_map_gives_limits_and_the_given_limit_fills_in(roadjury, town, tmp_path):
    (tmp_path / "plain.csv").write_text("time_s,speed_kmh\n" + "".join(f"{t},50\n" for t in range(60)))
    logs = tmp_path / "fast.csv", tmp_path / "plain.csv"
    assert roadjury("analyse", *logs, "--map", town, "--speed-limit", 60, "--out", tmp_path).exit_code == 0
    windows, episodes, trips = (
        pd.read_csv(tmp_path / f"{name}.csv") for name in ("windows", "episodes", "trips")
    )
    found = {*zip(windows.limit_source, windows.road_class.fillna(""), windows.speed_limit_kmh, strict=True)}
    assert {
        ("map", "trunk", 100),
        ("map", "secondary", 50),
        ("study", "service", 60),
        ("study", "", 60),
    } <= found
    assert set(episodes.query("cause == 'speed'").limit_source) == {"map"}
    assert "matched to the map" in trips.notes[0] and "no latitude and longitude" in trips.notes[1]
    assert not any("Bypass" in path.read_text(encoding="utf-8") for path in tmp_path.glob("*.csv"))


def test_a_study_lends_its_map_and_zones(roadjury, town, tmp_path):
    with Study.create(tmp_path / "study.roadjury") as study:
        study.roads.use_map(town)
        study.roads.set_limit(Zone(20, "Depot", DEPOT_ZONE_DEG))
    roadjury("analyse", tmp_path / "fast.csv", "--study", study.path, "--out", tmp_path)
    assert {"map", "zone"} <= set(pd.read_csv(tmp_path / "windows.csv").limit_source)


def test_a_bad_map_stops_the_analysis_with_its_cause(roadjury, town, tmp_path):
    result = roadjury(
        "analyse", tmp_path / "fast.csv", "--map", tmp_path / "fast.csv", "--out", tmp_path / "out"
    )
    assert result.exit_code and "not an OpenStreetMap extract" in result.output
    assert not (tmp_path / "out").exists()


def test_without_a_map_its_libraries_are_not_loaded(town, tmp_path):
    check = "import roadjury, sys; roadjury.analyse(sys.argv[1]); "
    check += "assert not {'osmium', 'shapely'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", check, tmp_path / "fast.csv"], check=True)
