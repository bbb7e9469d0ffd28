import pandas as pd
import pytest

from roadjury.engine.trips.loading import trips_from_frame
from roadjury.engine.trips.trip import Role


@pytest.mark.parametrize("as_index", [False, True])
@pytest.mark.parametrize("zone", [None, "Europe/Berlin"])
def test_a_frame_with_datetimes_is_a_trip_and_is_left_as_it_was(as_index, zone, route):
    start = pd.Timestamp("2024-05-17 10:00", tz=zone)
    times = start + pd.to_timedelta((route.t * 1000).round(), "ms")
    frame = pd.DataFrame({"Speed": route.mph, "lat": route.lat, "lon": route.lon, "driver": "Zoë"})
    frame = frame.set_index(times) if as_index else frame.assign(time=times)
    before = frame.copy()
    [trip] = trips_from_frame(frame)
    route.assert_read(trip, Role.SPEED, Role.X, Role.Y)
    assert (trip.start_time.isoformat(), trip.driver) == (start.isoformat(), "Zoë")
    pd.testing.assert_frame_equal(frame, before)


def test_a_frame_may_have_durations_and_missing_values(route):
    speed = pd.array(route.kmh, "Float64")
    speed[5] = pd.NA
    [trip] = trips_from_frame(pd.DataFrame({"speed_kmh": speed, 7: None}, pd.to_timedelta(route.t, "s")))
    route.assert_read(trip, Role.SPEED)
