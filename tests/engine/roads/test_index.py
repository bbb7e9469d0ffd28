import bz2
import gzip
import re

import numpy as np
import osmium
import pytest

from roadjury.engine.errors import Cancelled, InputError
from roadjury.engine.roads import index, pieces
from roadjury.engine.roads.classes import RoadClass
from roadjury.engine.roads.index import open_map
from roadjury.engine.roads.simulated_town import write_town

WORLD = np.array([[-180.0, -90, 180, 90]])


@pytest.fixture
def town(tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_BYTES", 1000)
    write_town(tmp_path / "town.osm")
    return tmp_path / "town.osm"


def as_pbf(path):
    with osmium.SimpleWriter(target := path.with_name("copy.osm.pbf"), overwrite=True) as writer:
        osmium.apply(path, writer)
    return target.read_bytes()


def ways_before_nodes(path):
    head, nodes, ways = re.fullmatch(rb"(.*?)(<node.*?)(<way.*)</osm>", path.read_bytes(), re.S).groups()
    return head + ways + nodes + b"</osm>"


def roads_of(path):
    ways = open_map(path, path.parent / "indexes").ways_in(WORLD)
    return ways.way_id.tolist(), ways.name, str(ways.limit_kmh), ways.points_deg.tolist()


@pytest.mark.parametrize(
    "saved",
    [
        as_pbf,
        ways_before_nodes,
        lambda path: gzip.compress(path.read_bytes()),
        lambda path: bz2.compress(path.read_bytes()),
        lambda path: b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"),
        # An editor gives negative numbers to what was drawn and not yet uploaded.
        lambda path: re.sub(rb'(node id|ref)="', rb'\1="-', path.read_bytes()),
    ],
)
def test_every_form_of_a_map_gives_the_same_roads_whatever_its_name(town, saved):
    other = town.with_name("Straße, 地図 (1).download")
    other.write_bytes(saved(town))
    assert roads_of(other) == roads_of(town)
    assert len(roads_of(town)[0]) == town.read_text().count("<way ")


@pytest.mark.parametrize(
    ("saved", "code"),
    [
        (lambda path: b"", "not_an_extract"),
        (lambda path: b"<html>404</html>", "not_an_extract"),
        (lambda path: b"time,speed\n0,1\n", "not_an_extract"),
        (lambda path: path.read_bytes()[:-2000], "damaged"),
        (lambda path: gzip.compress(path.read_bytes())[:-200], "damaged"),
        (lambda path: as_pbf(path)[:-20], "damaged"),
        (lambda path: as_pbf(path)[:-60] + bytes(60), "damaged"),
        (lambda path: as_pbf(path) + bytes(60), "damaged"),
        (lambda path: path.read_bytes().replace(b'"highway"', b'"railway"'), "no_roads"),
        (lambda path: re.sub(rb"<node.*", b"", path.read_bytes()), "no_roads"),
    ],
)
def test_a_bad_map_is_refused_with_its_cause_and_leaves_nothing(town, saved, code):
    town.write_bytes(saved(town))
    with pytest.raises(InputError, match=r"town\.osm") as refusal:
        roads_of(town)
    assert refusal.value.cause.code == f"roads.{code}"
    assert not list((town.parent / "indexes").iterdir())


def test_a_missing_or_oversized_map_is_refused(town, monkeypatch):
    with pytest.raises(InputError, match="cannot be read"):
        roads_of(town.with_name("gone.osm"))
    monkeypatch.setattr(index, "LARGEST_EXTRACT_GB", 1e-6)
    with pytest.raises(InputError, match="smaller region"):
        roads_of(town)


def test_a_way_that_leaves_the_extract_is_split_there(map_of, tmp_path):
    map_of((np.arange(5) * 100, {"highway": "primary"}), ([0, 100j], {"highway": "footway"}))
    path = tmp_path / "map.osm"
    path.write_text(re.sub('<node id="3".*', "", path.read_text()))
    ways = open_map(path, tmp_path).ways_in(WORLD)
    assert (ways.way_id.tolist(), ways.way_of_point.tolist()) == ([1, 1], [0, 0, 1, 1])


def test_a_map_is_indexed_once_with_rising_progress_and_again_when_it_changes(town, tmp_path):
    first, again = [], []
    road_map = open_map(town, tmp_path, first.append)
    assert first == sorted(first) and len(first) > 20 and first[-1] == pytest.approx(1)
    assert open_map(town, tmp_path, again.append) == road_map and len(again) == 1
    town.write_text(town.read_text().replace('v="80"', 'v="70"'))
    assert 70 in open_map(town, tmp_path).ways_in(WORLD).limit_kmh


def test_cancelling_leaves_no_index(town, tmp_path):
    def cancel(share):
        if share > 0.9:
            raise Cancelled

    with pytest.raises(Cancelled):
        open_map(town, tmp_path / "indexes", cancel)
    assert not list((tmp_path / "indexes").iterdir())


def test_a_damaged_index_is_built_anew(town, tmp_path):
    road_map = open_map(town, tmp_path)
    summary = road_map.summary()
    road_map.index_path.write_bytes(b"rubbish" * 1000)
    assert open_map(town, tmp_path).summary() == summary


def test_a_wide_view_can_ask_for_major_roads_only(town, tmp_path):
    ways = open_map(town, tmp_path).ways_in(WORLD, RoadClass.PRIMARY)
    assert sorted(ways.name) == ["Bypass", "Coast Road", "Hill Road"]


def test_a_real_extract_agrees_with_pyosmium_reading_it_whole(shared, tmp_path):
    path = shared / "data" / "maps" / "seattle.osm.gz"
    tagged = {
        way.id: float(way.tags["maxspeed"].removesuffix(" mph")) * 1.609344
        for way in osmium.FileProcessor(path, osmium.osm.WAY)
        if "maxspeed" in way.tags and "highway" in way.tags
    }
    ways = open_map(path, tmp_path).ways_in(WORLD)
    found = dict(zip(ways.way_id.tolist(), ways.limit_kmh[:, 0], strict=True))
    assert {way: kmh for way, kmh in found.items() if kmh > 0} == pytest.approx(tagged)
