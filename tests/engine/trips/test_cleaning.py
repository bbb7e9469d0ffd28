import numpy as np
import pytest

from roadjury.engine.pipeline import MeasureSettings, measure
from roadjury.engine.trips.cleaning.projection import project
from roadjury.engine.trips.trip import Role


def harshest(trip):
    """The largest acceleration, deceleration and lateral jerk of any window."""
    return np.fmax.reduce(measure(trip, MeasureSettings())[1].windows.features[:, 1:], axis=0, initial=0)


def spoilt(values, route, start_s, lasting_s, by):
    rows = (route.t >= start_s) & (route.t <= start_s + lasting_s)
    return np.where(rows, by(values, values[rows][0]), values)


SPEED_FAULTS = {
    "placeholder": lambda *_: -9999,
    "unknown": lambda *_: -1,
    "bus error": lambda *_: 255,
    "impossible": lambda *_: 900,
    "zero": lambda *_: 0,
    "offset": lambda values, _: values + 60,
}
POSITION_FAULTS = {
    "zero": lambda *_: 0,
    "placeholder": lambda *_: -9999,
    "near": lambda values, _: values + 0.0004,
    "far": lambda values, _: values + 3,
    "frozen": lambda _, first: first,
}


@pytest.mark.parametrize("rate_hz", [1, 10])
@pytest.mark.parametrize(("start_s", "lasting_s"), [(0, 0), (50, 0), (50, 2), (50, 20), (120, 0)])
class TestFaultsNeverBecomeManoeuvres:
    @pytest.mark.parametrize("fault", SPEED_FAULTS)
    def test_in_speed(self, fault, rate_hz, start_s, lasting_s, route_at, write, read):
        route = route_at(rate_hz)
        trip = read(
            write(
                {"t": route.t, "speed_kmh": spoilt(route.kmh, route, start_s, lasting_s, SPEED_FAULTS[fault])}
            )
        )
        assert (harshest(trip) < 1).all()
        assert "Dropped" in str(trip.notes[-1])
        assert len(trip.channels[Role.SPEED].values) > 0.75 * len(route.t)

    @pytest.mark.parametrize("fault", POSITION_FAULTS)
    def test_in_position(self, fault, rate_hz, start_s, lasting_s, route_at, write, read):
        route = route_at(rate_hz)
        lat, lon = (
            spoilt(axis, route, start_s, lasting_s, POSITION_FAULTS[fault]) for axis in (route.lat, route.lon)
        )
        trip = read(write({"t": route.t, "lat": lat, "lon": lon}))
        assert (harshest(trip) < 1).all()
        assert len(trip.channels[Role.X].values) > 0.75 * len(route.t)
        assert measure(trip, MeasureSettings())[1].distance_km == pytest.approx(
            route.speed.mean() * 0.12, rel=0.05
        )


@pytest.mark.parametrize("rate_hz", [1, 5, 25])
def test_an_emergency_stop_from_racing_speed_survives(rate_hz, write, read):
    t = np.arange(0, 30, 1 / rate_hz)
    braking_s = np.clip(t - 10, 0, 70 / 11)
    speed, x = 70 - 11 * braking_s, 70 * (np.minimum(t, 10) + braking_s) - 5.5 * braking_s**2
    trip = read(write({"t": t, "speed_kmh": speed * 3.6, "x_m": x, "y_m": 0}))
    assert trip.channels[Role.SPEED].values == pytest.approx(speed)
    assert trip.channels[Role.X].values == pytest.approx(x)
    assert trip.notes == ()


def test_a_spike_in_a_lateral_sensor_is_dropped(route, write, read):
    lateral = spoilt(route.speed * route.yaw_rate, route, 50, 0, lambda *_: 25)
    trip = read(write({"t": route.t, "speed_kmh": route.kmh, "lateral_accel_ms2": lateral}))
    assert harshest(trip)[2] < 1
    assert tuple(map(str, trip.notes)) == ("Dropped 1 impossible acceleration.",)


def test_a_small_lasting_jump_is_closed_without_a_gap(route, write, read):
    trip = read(write({"t": route.t, "x_m": route.x + 4 * (route.t > 50), "y_m": route.y}))
    assert trip.channels[Role.X].values == pytest.approx(route.x, abs=0.1)


@pytest.mark.parametrize("stamped", [False, True])
def test_held_fixes_stand_at_the_time_when_they_were_new(stamped, route, write, read):
    held = np.arange(len(route.t)) // 10 * 10
    columns = {"time": route.t, "lat": route.lat[held], "lon": route.lon[held], "speed": route.speed[held]}
    trip = read(write(columns | ({"gps_time": 1.7e9 + route.t[held]} if stamped else {})))
    assert trip.channels[Role.SPEED].time_s == pytest.approx(np.arange(121))
    route.assert_read(trip, Role.SPEED, Role.X, Role.Y)


def test_coarse_cruising_and_standing_still_make_no_gap(write, read):
    t = np.arange(3000) / 10
    kmh = np.interp(t, [0, 40, 60, 200, 220, 300], [0, 0, 100, 100, 0, 0]).round()
    speed = read(write({"time_s": t, "speed_kmh": kmh})).channels[Role.SPEED]
    assert np.diff(speed.time_s).max() <= 1.1
    assert speed.time_s[-1] > 298


@pytest.mark.parametrize("with_positions", [False, True])
def test_speed_frozen_in_a_tunnel_is_missing(with_positions, route_at, write, read):
    route = route_at(1, 300)
    columns = {"speed_kmh": route.kmh + np.random.default_rng(0).normal(0, 0.4, 301)}
    columns |= {"lat": route.lat, "lon": route.lon} if with_positions else {}
    frozen = {
        name: spoilt(values, route, 100, 40, lambda _, first: first) for name, values in columns.items()
    }
    trip = read(write({"time_s": route.t, **frozen}))
    assert np.diff(trip.channels[Role.SPEED].time_s).max() == 41
    assert "40 frozen speeds" in str(trip.notes[-1])


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [("valid", "true", "false"), ("fix", "3d", "none"), ("accuracy", "4", "250"), ("sats", "9", "0")],
)
def test_fixes_that_the_logger_disowns_are_dropped(name, good, bad, route, write, read):
    lost = (route.t > 40) & (route.t < 50)
    trip = read(write({"t": route.t, "lat": route.lat, "lon": route.lon, name: np.where(lost, bad, good)}))
    assert tuple(map(str, trip.notes)) == ("Dropped 99 positions without a good fix.",)


def test_lengths_are_true_on_the_ellipsoid_and_across_the_date_line():
    # WGS 84's quarter meridian, and a degree of its equator.
    assert project(np.linspace(0, 90, 9001), np.zeros(9001))[1][-1] == pytest.approx(10_001_965.729, abs=0.1)
    assert project(np.zeros(2), np.array([179.5, -179.5]))[0][-1] == pytest.approx(111_319.491, abs=0.01)


def test_an_emergency_stop_out_of_cruise_control_is_not_a_frozen_reading(write, read):
    town = 50 + np.random.default_rng(0).normal(0, 1.5, 200).cumsum() / 3
    kmh = np.concatenate(
        [town, np.full(60, town[-1]), np.maximum(town[-1] - 25 * np.arange(1, 9), 0)]
    ).round()
    trip = read(write({"time_s": np.arange(len(kmh)), "speed_kmh": kmh}))
    assert trip.channels[Role.SPEED].values * 3.6 == pytest.approx(kmh)


def test_a_fast_coarse_speed_keeps_every_row_and_a_slow_one_its_beat(route, write, read):
    slow = route.kmh.round()[np.arange(len(route.t)) // 10 * 10]
    for kmh, count in ((route.kmh.round(), 1201), (slow, 121)):
        assert len(read(write({"time_s": route.t, "speed_kmh": kmh})).channels[Role.SPEED].values) == count


def test_junk_cells_and_a_row_of_totals_are_dropped_and_counted(route, write, read):
    cells = [*map(str, route.kmh), str(route.kmh.sum())]
    cells[500], cells[600] = "#VALUE!", "-"
    trip = read(write({"time_s": np.append(route.t, route.t.sum()), "speed_kmh": cells}))
    route.assert_read(trip, Role.SPEED)
    assert tuple(map(str, trip.notes)) == ("Dropped 1 unreadable value, 1 row with a stray time.",)


@pytest.mark.parametrize("rate_hz", [1, 10])
@pytest.mark.parametrize("lasting_s", [0, 8])
def test_a_heading_that_drops_to_zero_makes_no_swerve(rate_hz, lasting_s, route_at, write, read):
    route = route_at(rate_hz)
    heading = spoilt(route.heading, route, 68, lasting_s, lambda *_: 0)
    trip = read(write({"t": route.t, "x_m": route.x, "y_m": route.y, "heading_deg": heading}))
    assert Role.HEADING in trip.channels
    assert harshest(trip)[2] < 1


def test_steering_needs_no_unit_and_loses_its_spikes(route, write, read):
    angles = spoilt(route.yaw_rate * 300, route, 50, 0, lambda *_: 400)
    steering = read(write({"t": route.t, "speed_kmh": route.kmh, "steer": angles})).channels[Role.STEERING]
    assert steering.values == pytest.approx(np.delete(angles, 500))
