from math import inf, isnan, nan

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadjury.engine.roads.tags import HIGHEST_LIMIT_KMH, directions, limit_kmh


@pytest.mark.parametrize(
    ("value", "kmh"),
    [
        *[("50", 50), (" 50 km/h", 50), ("7.5", 7.5), ("30 mph", 48.28032), ("30mph", 48.28032)],
        *[("10 knots", 18.52), ("none", inf), ("DE:urban", 50), ("DE:rural", 100), ("DE:motorway", inf)],
        *[("RU:urban", 60), ("BE-VLG:rural", 70), ("GB:nsl_single", 96.56064), ("UK:motorway", 112.65408)],
        *[("DE:zone30", 30), ("DE:zone:30", 30), ("GB:zone20", 32.18688), ("50;70", 70)],
        *[(value, nan) for value in ("signals", "walk", "XX:urban", "0", "500", "50;signals", "", "30 ft")],
    ],
)
def test_a_maxspeed_value(value, kmh):
    assert limit_kmh({"maxspeed": value}, "forward") == pytest.approx(kmh, nan_ok=True)


@pytest.mark.parametrize(
    ("tags", "forward", "backward"),
    [
        ({}, nan, nan),
        ({"maxspeed": "50", "maxspeed:backward": "30"}, 50, 30),
        ({"maxspeed:forward": "70"}, 70, nan),
        ({"maxspeed": "100", "maxspeed:hgv": "60", "maxspeed:advisory": "40"}, 100, 100),
        ({"maxspeed": "60", "maxspeed:motorcar": "80"}, 80, 80),
        ({"maxspeed:lanes": "100|80|80"}, 100, 100),
        ({"maxspeed": "120", "maxspeed:lanes:forward": "|80"}, 120, 120),
        ({"maxspeed": "120", "maxspeed:conditional": "80 @ wet"}, 120, 120),
        ({"maxspeed": "100", "maxspeed:conditional": "80 @ (Mo; Tu); 130 @ (19:00-06:00)"}, 130, 130),
        ({"maxspeed:conditional": "30 @ (Mo-Fr 07:00-17:00)"}, nan, nan),
        ({"source:maxspeed": "DE:rural"}, 100, 100),
        ({"zone:maxspeed": "DE:30", "source:maxspeed": "DE:urban"}, 30, 30),
        ({"maxspeed": "70", "source:maxspeed": "DE:rural"}, 70, 70),
        ({"maxspeed": "signals", "zone:traffic": "DE:motorway"}, nan, nan),
        ({"source:maxspeed": "none"}, nan, nan),
    ],
)
def test_the_limits_of_a_way(tags, forward, backward):
    found = limit_kmh(tags, "forward"), limit_kmh(tags, "backward")
    assert found == pytest.approx((forward, backward), nan_ok=True)


@given(st.text("0123456789 .;|@:mphDEnoe"), st.sampled_from(["maxspeed", "maxspeed:lanes", "zone:maxspeed"]))
def test_no_text_gives_an_impossible_limit(value, key):
    kmh = limit_kmh({key: value}, "forward")
    assert isnan(kmh) or kmh == inf or 0 < kmh <= HIGHEST_LIMIT_KMH


@pytest.mark.parametrize(
    ("tags", "is_open"),
    [
        ({}, (True, True)),
        ({"oneway": "yes"}, (True, False)),
        ({"oneway": "-1"}, (False, True)),
        ({"oneway": "reversible"}, (True, True)),
        ({"junction": "roundabout"}, (True, False)),
        ({"highway": "motorway"}, (True, False)),
        ({"highway": "motorway", "oneway": "no"}, (True, True)),
    ],
)
def test_directions(tags, is_open):
    assert directions(tags) == is_open
