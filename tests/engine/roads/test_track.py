from pathlib import Path

import numpy as np
import pytest

from roadjury.engine.roads.track import Track
from roadjury.engine.trips.trip import Channel, Role, Trip


def test_a_track_keeps_a_fix_each_second_and_is_stored_exactly():
    time_s = np.arange(106) / 10
    channels = {
        Role.LATITUDE: Channel(time_s, -33.1 + time_s * 1e-4, "lat"),
        Role.LONGITUDE: Channel(time_s, 289.3 + time_s * 1e-4, "lon"),
    }
    track = Track.of(Trip("trip", Path("trip.csv"), channels, 10.5))
    assert track.time_s.tolist() == [*range(11), 10.5]
    assert track.points_deg[0].tolist() == [-70.7, -33.1]
    stored = Track.from_arrays(track.to_arrays())
    assert np.array_equal(stored.time_s, track.time_s) and np.array_equal(stored.points_deg, track.points_deg)


def test_a_trip_without_coordinates_has_no_track():
    assert Track.of(Trip("trip", Path("trip.csv"), {}, 1.0)) is None


def test_the_place_is_known_through_a_long_stop_but_not_through_a_long_gap():
    track = Track(np.array([0.0, 10, 500, 900]), np.array([[9, 48], [9.001, 48], [9.001, 48], [9.1, 48]]))
    longitude = track.at(np.array([-5, 5, 200, 700, 900, 950]))[:, 0]
    assert longitude == pytest.approx([np.nan, 9.0005, 9.001, np.nan, 9.1, np.nan], nan_ok=True)
