"""Logs in which a name, a layout or a clock suggests something that the values do not bear out."""

import csv

import numpy as np
import pytest

from roadjury.engine.errors import InputError
from roadjury.engine.pipeline import MeasureSettings, measure_file
from roadjury.engine.trips.loading import find_trip_sources, load_trips
from roadjury.engine.trips.trip import ColumnChoice, ReadOptions, Role

ALL = Role.SPEED, Role.X, Role.Y


def notes(trip):
    return " ".join(map(str, trip.notes))


def test_the_shared_cases_have_their_durations_and_distances(shared):
    with (shared / "cases" / "reading.csv").open(encoding="utf-8") as file:
        for case in csv.DictReader(file):
            trips = measure_file(
                shared / "cases" / "reading" / case["file"], ReadOptions(), MeasureSettings()
            )
            for name in ("duration_s", "distance_km"):
                expected = list(map(float, case[name].split(";")))
                assert [getattr(trip, name) for trip in trips] == pytest.approx(expected, rel=0.03), case[
                    "file"
                ]


@pytest.mark.parametrize(
    "counter", ["TIME_SINCE_TROUBLE_CODES_CLEARED", "Time since service", "Idle time (s)"]
)
@pytest.mark.parametrize("clock", ["ENGINE_RUN_TIME", "Run time since engine start(s)", "stamp_of_row"])
def test_a_slow_counter_is_not_the_clock(counter, clock, route_at, write, read):
    route = route_at(1, 240)
    columns = {counter: 4000 + route.t // 60, "speed_kmh": route.kmh}
    route.assert_read(read(write(columns | {clock: route.t})), Role.SPEED)
    with pytest.raises(InputError, match="no column of times"):
        read(write(columns))


def test_a_fine_counter_does_not_displace_a_coarse_clock(route, write, read):
    columns = {"Time": route.stamps("%H:%M:%S"), "Injector time (s)": route.t / 7, "speed_kmh": route.kmh}
    route.assert_read(read(write(columns)), Role.SPEED)


def test_epoch_times_are_tried_when_the_named_clock_holds_letters(route, write, read):
    route.assert_read(read(write({"t": "p", "at": 1.7e9 + route.t, "speed_kmh": route.kmh})), Role.SPEED)


@pytest.mark.parametrize(
    ("name", "values"),
    [("charge_limit_soc", 50), ("current_limit", 80), ("rev limit", 65), ("speed_limit_active", 1)],
)
def test_other_limits_are_no_speed_limit(name, values, route, write, read):
    columns = {"time": route.t, name: values, "speed_mph": route.mph}
    assert Role.SPEED_LIMIT not in read(write(columns)).channels
    limit = read(write(columns | {"mapbox speed limit": 30})).channels[Role.SPEED_LIMIT]
    assert limit.values == pytest.approx(30 * 0.44704)


def test_a_fixed_place_gives_way_to_the_path(route, write, read):
    columns = {"t": route.t, "lat": 48.0, "lon": 9.0, "gps lat": route.lat, "gps lon": route.lon}
    route.assert_read(read(write(columns)), Role.X, Role.Y)


def test_a_fixed_speed_gives_way_to_the_path(route, write, read):
    trip = read(write({"t": route.t, "speed_kmh": 50, "x_m": route.x, "y_m": route.y}))
    assert Role.SPEED not in trip.channels and "never changes" in notes(trip)


def test_zeros_and_blanks_are_no_positions(route, write, read):
    zeros = np.where(route.t == 7, np.nan, 0)
    assert set(read(write({"t": route.t, "lat": zeros, "lon": zeros, "speed_kmh": route.kmh})).channels) == {
        Role.SPEED
    }


@pytest.mark.parametrize("every", [5, 11])
def test_stray_fixes_go_and_the_rest_stay(every, route_at, write, read):
    route = route_at(1, 200)
    stray = (route.t % every == 3) & (route.t < 198)
    trip = read(write({"t": route.t, "x_m": route.x + 44 * stray, "y_m": route.y}))
    assert trip.channels[Role.X].time_s.tolist() == route.t[~stray].tolist()


@pytest.mark.parametrize("value", [65, 40, 255])
def test_a_stray_reply_goes_even_near_the_true_speed(value, route_at, write, read):
    route = route_at(2, 200)
    stray = np.random.default_rng(1).random(len(route.t)) < 0.15
    speed = read(write({"t": route.t, "speed_kmh": np.where(stray, value, route.kmh.round())})).channels[
        Role.SPEED
    ]
    assert speed.values == pytest.approx(np.interp(speed.time_s, route.t, route.speed), abs=0.7)
    assert len(speed.values) > 0.75 * len(route.t)


def test_a_ferrys_passage_keeps_its_zero_speeds(write, read):
    t = np.arange(2000.0)
    wheels = np.interp(t, [0, 10, 200, 215, 1700, 1715, 1999], [0, 14, 14, 0, 0, 14, 14])
    x = (wheels + np.interp(t, [0, 300, 400, 1500, 1600], [0, 0, 8, 8, 0])).cumsum()
    assert (
        len(read(write({"t": t, "speed_ms": wheels, "x_m": x, "y_m": 0})).channels[Role.SPEED].values) == 2000
    )


def test_the_ground_is_found_among_three_axes(route, write, read):
    hill = 5 * np.sin(route.t / 20)
    for axes in ({"x": route.x, "y": hill, "z": route.y}, {"x": route.x, "y": route.y, "z": hill}):
        route.assert_read(read(write({"t": route.t, **axes})), Role.X, Role.Y)


@pytest.mark.parametrize("with_speed", [True, False])
def test_x_and_y_may_be_degrees(with_speed, route, write, read):
    columns = {"t": route.t, "x": route.lon, "y": route.lat} | ({"speed": route.speed} if with_speed else {})
    route.assert_read(read(write(columns)), Role.X, Role.Y)


def test_x_y_and_z_may_be_from_the_earths_centre(route, write, read):
    lat, lon = np.radians(route.lat), np.radians(route.lon)
    radius = 6378137 / np.sqrt(1 - 0.00669438 * np.sin(lat) ** 2)
    axes = {
        "x": np.cos(lat) * np.cos(lon),
        "y": np.cos(lat) * np.sin(lon),
        "z": (1 - 0.00669438) * np.sin(lat),
    }
    trip = read(write({"t": route.t} | {name: radius * axis for name, axis in axes.items()}))
    assert trip.channels[Role.LATITUDE].values == pytest.approx(route.lat, abs=1e-7)


def test_hemispheres_in_their_own_columns_give_the_sign(route, write, read):
    trip = read(write({"t": route.t, "LATITUDE": route.lat, "N/S": "S", "LONGITUDE": route.lon, "E/W": "W"}))
    assert (trip.channels[Role.LATITUDE].values[0], trip.channels[Role.LONGITUDE].values[0]) == pytest.approx(
        (-48.7, -9.1)
    )


@pytest.mark.parametrize("name", ["gravity hill.csv", "gyro test.csv", "orientation day.csv"])
def test_a_track_may_be_named_like_a_sensor(name, route, write, read):
    route.assert_read(
        read(write({"time": route.t, "x": route.x, "y": route.y, "z": 0}, name)), Role.X, Role.Y
    )
    with pytest.raises(InputError, match="neither speed nor position"):
        read(
            write(
                {"time": route.t, "x": 30 * np.sin(route.course), "y": 30 * np.cos(route.course), "z": 9},
                name,
            )
        )


@pytest.mark.parametrize("days", [7168, 1, -1, 365])
def test_time_runs_on_when_the_date_is_corrected(days, route, write, read):
    trip = read(write({"time": 1715943530 + route.t - days * 86400 * (route.t < 70), "speed_kmh": route.kmh}))
    route.assert_read(trip, Role.SPEED)
    assert trip.start_time.isoformat() == "2024-05-17T10:58:50+00:00"


@pytest.mark.parametrize(
    "form", ["%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:00"]
)
def test_rows_are_spread_over_minutes_whose_seconds_were_cut(form, route_at, write, read):
    route = route_at(1, 200)
    trip = read(write({"Date": route.stamps(form), "speed_kmh": route.kmh}))
    route.assert_read(trip, Role.SPEED)
    assert f"{trip.start_time:%T}" == "10:58:50"


@pytest.mark.parametrize("mark", ".,")
def test_coordinates_that_a_spreadsheet_mangled_are_left_out(mark, route, write, read):
    lat, lon = (
        [f"{round(value * 1e7):,}".replace(",", mark) for value in axis] for axis in (route.lat, route.lon)
    )
    trip = read(write({"t": route.t, "lat": lat, "lon": lon, "speed_kmh": route.kmh}, separator=";"))
    assert set(trip.channels) == {Role.SPEED} and "spreadsheet" in notes(trip)


@pytest.mark.parametrize(("unit", "factor"), [("kilometer_per_hour", 3.6), ("miles per hour", 1 / 0.44704)])
def test_cells_may_spell_their_unit_out_after_blank_rows(unit, factor, route, write, read):
    cells = [f"{speed * factor} {unit}" if at > 700 else "-" for at, speed in enumerate(route.speed)]
    speed = read(write({"t": route.t, "SPEED": cells})).channels[Role.SPEED]
    assert speed.values == pytest.approx(route.speed[701:])


def test_a_bus_and_message_before_the_name_do_not_hide_a_speed(route, write, read):
    route.assert_read(read(write({"t": route.t, "CAN2.CCVS.WheelBasedVehicleSpeed": route.kmh})), Role.SPEED)
    route.assert_read(
        read(write({"t": route.t, "ESP_21.Speed": route.mph, "x": route.x, "y": route.y})), *ALL
    )


@pytest.mark.parametrize("pattern", ["{}{}", "car{1}_{0}"])
def test_vehicles_side_by_side_are_trips_but_two_receivers_are_not(pattern, route, write):
    def log(apart_deg):
        cars = {1: (route.kmh, route.lat), 2: (route.kmh, route.lat + apart_deg)}
        columns = {"Time": route.t}
        for car, (kmh, lat) in cars.items():
            columns |= {
                pattern.format(name, car): v for name, v in (("Speed", kmh), ("Lat", lat), ("Lon", route.lon))
            }
        return load_trips(write(columns))

    assert [trip.name for trip in log(3e-4)] == ["log#1", "log#2"]
    assert len(log(1e-5)) == 1


def test_an_id_that_is_used_again_is_another_vehicle(route, write):
    times, ids = np.concatenate([route.t, route.t, route.t + 900]), np.repeat([1, 2, 1], len(route.t))
    trips = load_trips(
        write({"Vehicle_ID": ids, "time_s": times, "x_m": np.tile(route.x, 3), "y_m": np.tile(route.y, 3)})
    )
    assert [(trip.name, trip.duration_s) for trip in trips] == [
        ("log#1", 120),
        ("log#2", 120),
        ("log#1 (2)", 120),
    ]


def test_one_reading_to_a_row_keeps_its_vehicles_apart(route, write):
    signals = np.tile(["speed_kmh", "latitude", "longitude"], 2 * len(route.t))
    values = np.column_stack(
        [route.kmh, route.lat, route.lon, route.kmh, route.lat + 1e-2, route.lon]
    ).ravel()
    times = (route.t[:, None] + [0, 0.01, 0.02, 0, 0.01, 0.02]).ravel()
    vans = np.tile(np.repeat(["A", "B"], 3), len(route.t))
    trips = load_trips(write({"time_s": times, "vehicle": vans, "signal": signals, "value": values}))
    assert [trip.vehicle for trip in trips] == ["A", "B"]
    assert [trip.channels[Role.LATITUDE].values[0] for trip in trips] == pytest.approx([48.7, 48.71])


def test_a_pedestrian_is_not_judged_even_as_the_subject(route, write):
    columns = {
        "time_s": route.t.repeat(2),
        "track_id": np.tile(["a", "b"], len(route.t)),
        "focal_track_id": "a",
    }
    columns |= {"object_type": np.tile(["pedestrian", "motorcyclist"], len(route.t))}
    path = write(columns | {"x_m": route.x.repeat(2), "y_m": route.y.repeat(2)})
    with pytest.raises(InputError, match="subject is a pedestrian"):
        load_trips(path)
    [rider] = load_trips(path, ReadOptions(all_tracks=True))
    assert "Passed over 1 track of pedestrians" in notes(rider)


def test_a_track_without_motion_is_counted(route, write):
    kmh = np.where(route.t < 60, route.kmh, np.nan)
    [trip] = load_trips(
        write({"t": route.t, "driver": np.where(route.t < 60, "Ann", "Bo"), "speed_kmh": kmh})
    )
    assert "Passed over 1 track" in notes(trip)


def test_names_that_differ_only_in_spaces_or_encoding_are_one(route, write, read):
    names = np.where(route.t < 60, "Zo\u00eb B", "Zoe\u0308\u00a0 B")
    assert read(write({"t": route.t, "speed_kmh": route.kmh, "driver": names})).driver == "Zoë B"


@pytest.mark.parametrize("with_sensor", [False, True])
def test_drives_beside_a_metadata_file_do_not_vanish(with_sensor, route, write, tmp_path):
    drives = [
        write({"time_s": route.t, "speed_kmh": route.kmh}, name)
        for name in ("gps trip 1.csv", "gps to work.csv", "b.csv")
    ]
    gps = write({"time_s": route.t, "speed_kmh": route.kmh}, "gps.csv")
    write({"device": ["phone"], "version": ["1"]}, "metadata.csv")
    if with_sensor:
        write({"time_s": route.t, "x": 0.1, "y": 0.2, "z": 9.8}, "Accelerometer.csv")
    assert set(find_trip_sources([tmp_path])) >= {*drives, tmp_path if with_sensor else gps}


def test_no_note_or_public_cause_shows_a_path_or_a_line(route, write, tmp_path):
    with pytest.raises(InputError) as refused:
        load_trips(write({"Ann Secret": route.t, "b": 1}))
    assert refused.value.source == str(tmp_path / "log.csv")
    assert "Ann Secret" in str(refused.value.cause) and "Ann Secret" not in refused.value.cause.public
    assert "--column" in str(refused.value) and "--column" not in refused.value.without_advice


def test_vehicles_in_turn_are_never_one_trip(route, write):
    columns = {
        "t": route.t.repeat(2),
        "Einheit": np.tile(["A", "B"], len(route.t)),
        "speed_kmh": route.kmh.repeat(2),
    }
    path = write(columns | {"lat": np.add.outer(route.lat, [0, 0.01]).ravel(), "lon": route.lon.repeat(2)})
    with pytest.raises(InputError, match="several vehicles in turn"):
        load_trips(path)
    assert len(load_trips(path, ReadOptions({Role.VEHICLE: ColumnChoice("Einheit")}))) == 2


def test_times_may_carry_their_unit(route, write, read):
    route.assert_read(
        read(write({"time": [f"{t * 1000:.0f} ms" for t in route.t], "speed_kmh": route.kmh})), Role.SPEED
    )


def test_hours_and_minutes_need_a_date_and_are_never_minutes_and_seconds(route_at, write, read):
    route = route_at(1, 200)
    columns = {"time": route.stamps("%H:%M"), "speed_kmh": route.kmh}
    route.assert_read(read(write(columns | {"date": "17/05/2024"})), Role.SPEED)
    with pytest.raises(InputError, match="no two different times"):
        read(write(columns))
    stopwatch = route.stamps("%M:%S", "2024-05-17T00:00")
    route.assert_read(read(write(columns | {"date": "17/05/2024", "time": stopwatch})), Role.SPEED)


def test_exported_rules_are_no_logs(tmp_path):
    (tmp_path / "rules.fis").write_text("[System]")
    (tmp_path / "Panel rules.json").write_text('{"kind": "RoadJury rules"}')
    (tmp_path / "drive by the rules.json").write_text("[]")
    assert [path.name for path in find_trip_sources([tmp_path])] == ["drive by the rules.json"]
