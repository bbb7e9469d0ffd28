import numpy as np
import pytest

from roadjury.engine.trips.loading import load_trips
from roadjury.engine.trips.raw_columns import LogColumn, numeric_columns, read_raw_columns
from roadjury.engine.trips.trip import ReadOptions, Role


def test_any_column_is_read_uncleaned_on_its_own_trips_time(route, write):
    kmh = np.where(route.t == 90, 900, route.kmh)
    columns = {"time": 1.7e9 + route.t, "driver": np.where(route.t < 60, "Ann", "Bo"), "speed_kmh": kmh}
    _, trip = sorted(load_trips(write(columns | {"Pedal": route.t, "note": "ok"})), key=lambda t: t.driver)
    assert numeric_columns(trip, ReadOptions()) == [
        LogColumn("speed_kmh", "km/h", Role.SPEED, 1 / 3.6),
        LogColumn("Pedal", ""),
    ]
    raw = read_raw_columns(trip, ReadOptions(), ["Pedal", "speed_kmh"])
    assert raw["Pedal"].values == pytest.approx(raw["Pedal"].time_s + 60)
    assert raw["speed_kmh"].time_s[raw["speed_kmh"].values == 900].tolist() == [30]


def test_a_sensor_that_the_trip_does_not_use_can_be_read(route, write, tmp_path):
    write({"time_s": route.t + 5, "lat": route.lat, "lon": route.lon}, "drive/Location.csv")
    write({"property": ["version"], "value": ["1"]}, "drive/meta/device.csv")
    write({"time_s": route.t, "bpm": 60 + route.t}, "drive/Heart.csv")
    [trip] = load_trips(tmp_path / "drive")
    heart = read_raw_columns(trip, ReadOptions(), ["bpm"])["bpm"]
    assert (heart.time_s[0], heart.values[0]) == (0, 65)
