import numpy as np
import pytest
from scipy.stats import binomtest

from roadjury.engine.roads.hotspots import Pattern, PlacedEpisode, find_hotspots


def episode(trip_id, driver, track, time_s, street=""):
    return PlacedEpisode(trip_id, "", driver, time_s, "braking", street, *track.at(np.array([time_s]))[0])


def test_a_bad_junction_is_told_from_a_bad_driver(track_through):
    track = track_through(0, 3000)
    trips = [(number, "ABC"[number % 3], track) for number in range(12)]
    episodes = [
        episode(number, driver, track, 50 + number % 4, "Junction") for number, driver, _ in trips[:9]
    ]
    episodes += [episode(number, "A", track, 150, "Straight") for number in (0, 3, 6)]
    episodes += [episode(1, "B", track, 250)]
    spots = find_hotspots(episodes, trips)
    assert [(spot.street, spot.share, spot.pattern) for spot in spots] == [
        ("Junction", 9 / 12, Pattern.PLACE),
        ("Straight", 3 / 12, Pattern.DRIVER),
        ("", 1 / 12, Pattern.UNCLEAR),
    ]
    assert spots[0].least_share == pytest.approx(binomtest(9, 12).proportion_ci(0.9, "wilson").low, abs=1e-4)


def test_each_passage_counts_once_however_sparse_the_fixes_and_many_the_episodes(track_through):
    there_and_back, sparse = track_through(0, 1000, 0), track_through(0, 3000, speed_ms=30, step_s=10)
    elsewhere = track_through(200j, 1000 + 200j)
    episodes = [episode(1, "A", there_and_back, time_s) for time_s in (43, 46)]
    [spot] = find_hotspots(episodes, [(1, "A", there_and_back), (2, "B", sparse), (3, "C", elsewhere)])
    assert (spot.passages, spot.passages_with_episode) == ({"A": 2, "B": 1}, {"A": 1})


def test_a_lone_driver_cannot_be_told_from_the_place(track_through):
    track = track_through(0, 1000)
    episodes = [episode(number, "A", track, 50) for number in range(5)]
    [spot] = find_hotspots(episodes, [(number, "A", track) for number in range(5)])
    assert spot.pattern == Pattern.UNCLEAR
