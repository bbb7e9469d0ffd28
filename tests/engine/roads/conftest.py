import numpy as np
import pytest

from roadjury.engine.roads.index import open_map
from roadjury.engine.roads.osm_xml import write_osm
from roadjury.engine.roads.plane import Plane
from roadjury.engine.roads.track import Track

PLANE = Plane(9.0, 48.0)


@pytest.fixture
def map_of(tmp_path):
    """Indexes roads given as (points in metres, tags)."""

    def index(*roads, plane=PLANE):
        write_osm(tmp_path / "map.osm", roads, plane)
        return open_map(tmp_path / "map.osm", tmp_path / "indexes")

    return index


@pytest.fixture
def track_through():
    """A track along straight lines through points in metres, at a steady speed."""

    def track(*points_m, speed_ms=10.0, step_s=1.0, plane=PLANE):
        passed_s = np.append(0, np.cumsum(abs(np.diff(points_m)))) / speed_ms
        time_s = np.arange(0, passed_s[-1] + 1e-6, step_s)
        return Track(time_s, plane.degrees(np.interp(time_s, passed_s, np.array(points_m, complex))))

    return track
