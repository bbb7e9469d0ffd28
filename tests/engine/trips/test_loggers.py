"""The layouts of other loggers, filled with one known route."""

import numpy as np
import pytest

from roadjury.engine.errors import InputError
from roadjury.engine.trips.loading import UnitUndecided, load_trips
from roadjury.engine.trips.trip import ReadOptions, Role

ALL = Role.SPEED, Role.X, Role.Y
G = 9.80665


def gps_logger(r):
    return {
        "time": r.stamps("%Y-%m-%dT%H:%M:%S.%fZ"),
        **{"lat": r.lat, "lon": r.lon, "elevation": 300, "accuracy": 4, "bearing": r.heading},
        **{"speed": r.speed, "satellites": 0, "provider": "gps", "hdop": "", "battery": 80},
    }, {}


def obd_link(r):
    return {
        "Time (sec)": r.t,
        **{" Engine RPM (RPM)": 2000, " Vehicle speed (MPH)": r.mph, " Max Speed (MPH)": 70},
        **{" Latitude (deg)": r.lat, " Longitude (deg)": r.lon},
    }, {"above": "# StartTime = 05/17/2024 10:58:50.0000 AM\n"}


def track_addict(r):
    return {
        **{'"Time"': r.t, '"UTC Time"': 1715943530 + r.t, '"Lap"': 0, '"GPS_Update"': 1, '"Latitude"': r.lat},
        **{'"Longitude"': r.lon, '"Speed (MPH)"': r.mph, '"Heading"': r.heading, '"Accuracy (m)"': 3},
    }, {
        "above": "# RaceRender Data: TrackAddict 4.8\n# End Point: 48.7, 9.1  @ -1.00 deg\n",
        "below": "# Lap 0\n",
    }


def motec(r):
    above = (
        '"Format","MoTeC CSV File",,,"Workbook",""\n"Venue","Ring",,,"Worksheet",""\n'
        '"Log Date","17/05/2024",,,"Origin Time","0.000","s"\n'
        '"Sample Rate","10.000","Hz",,"End Time","120","s"\n\n'
    )
    columns = {'"Time"': r.t, '"Ground Speed"': r.kmh, '"GPS Latitude"': r.lat, '"GPS Longitude"': r.lon}
    return columns, {"above": above, "below": '"s","km/h","deg","deg"\n\n\n'}


def aim(r):
    columns = {"Time": r.t, "GPS_Speed": r.kmh, "GPS_Latitude": r.lat, "GPS_Longitude": r.lon}
    below = "Time,GPS_Speed,GPS_Latitude,GPS_Longitude\nsec,km/h,deg,deg\n,1,2,3\n\n"
    return columns, {"above": "Format,AIM CSV File\nSample Rate,10\n\n", "below": below}


def race_box(r):
    return {
        **{"Record": np.arange(len(r.t)), "Time": r.stamps("%Y-%m-%dT%H:%M:%S.%fZ"), "Latitude": r.lat},
        **{"Longitude": r.lon, "Altitude": 300, "Speed": r.mph, "GForceX": r.accel / G, "Lap": 1},
    }, {}


def lap_timer(r):
    return {
        **{"INDEX": np.arange(len(r.t)), "LAPINDEX": 1, "DATE": "17-MAY-24", "TIME": r.stamps("%H:%M:%S.%f")},
        **{
            "TIME_LAP": r.t % 50,
            "LATITUDE": r.lat,
            "LONGITUDE": r.lon,
            "SPEED_KPH": r.kmh,
            "SPEED_MPH": r.mph,
        },
    }, {"above": "Harry's GPS LapTimer\n"}


def andro_sensor(r):
    return {
        **{"LOCATION Latitude : ": r.lat, "LOCATION Longitude : ": r.lon, "LOCATION Speed ( Kmh)": r.kmh},
        **{"Satellites in range": "12 / 20", "Time since start in ms ": r.t * 1000},
        "YYYY-MO-DD HH-MI-SS_SSS": [stamp[:-3] for stamp in r.stamps("%Y-%m-%d %H:%M:%S:%f")],
    }, {"above": "sep=;\n", "separator": ";"}


def traccar(r):
    return {
        **{"id": np.arange(len(r.t)), "deviceId": 7, "serverTime": r.stamps("%Y-%m-%d %H:%M:00")},
        **{
            "fixTime": r.stamps("%Y-%m-%d %H:%M:%S.%f"),
            "valid": "true",
            "latitude": r.lat,
            "longitude": r.lon,
        },
        **{"speed": r.kmh / 1.852, "course": r.heading},
    }, {}


def u_center(r):
    return {
        **{"Index": np.arange(len(r.t)), "UTC": r.stamps("%H:%M:%S.%f %m/%d/%Y"), "Lat": r.lat, "Lon": r.lon},
        **{"SoG": r.speed, "CoG": r.heading},
    }, {"separator": ";"}


def gpsd(r):
    return {
        "time": 1715943530 + r.t,
        "lat": r.lat,
        "lon": r.lon,
        "speed": r.speed,
        "track": r.heading.round(),
    }, {}


def columbus(r):
    return {
        **{"INDEX": np.arange(len(r.t)), "DATE": 240517, "TIME": r.stamps("%H%M%S.%f")},
        **{"LATITUDE N/S": [f"{v:.7f}N" for v in r.lat], "LONGITUDE E/W": [f"{v:011.7f}E" for v in r.lon]},
        "SPEED": r.kmh,
    }, {}


def ros(r):
    return {
        **{"%time": [f"{1715943530_000_000_000 + round(t * 1e9)}" for t in r.t], "field.header.seq": 1},
        **{
            "field.header.frame_id": "odom",
            "field.pose.pose.position.x": r.x,
            "field.pose.pose.position.y": r.y,
        },
        **{"field.pose.pose.orientation.x": 0, "field.twist.twist.linear.x": r.speed},
        "field.twist.twist.linear.y": 0,
    }, {}


def sumo(r):
    return {
        **{"timestep_time": r.t, "vehicle_angle": r.heading, "vehicle_id": "veh0", "vehicle_pos": 5.1},
        **{"vehicle_speed": r.speed, "vehicle_type": "car", "vehicle_x": r.x, "vehicle_y": r.y},
    }, {"separator": ";"}


def carla(r):
    return {
        **{"frame": np.arange(len(r.t)), "sim_time": r.t, "location_x": r.x, "location_y": r.y},
        **{"velocity_x": r.speed * np.sin(r.course), "velocity_y": r.speed * np.cos(r.course)},
    }, {}


def high_d(r):
    return {
        **{"frame": np.arange(len(r.t)), "id": 1, "x": r.x, "y": r.y, "width": 4.5},
        **{"xVelocity": r.speed * np.sin(r.course), "yVelocity": r.speed * np.cos(r.course), "laneId": 2},
    }, {}


def ngsim(r):
    return {
        **{"Vehicle_ID": 2, "Frame_ID": np.arange(len(r.t)), "Global_Time": 1118846980200 + r.t * 1000},
        **{"Local_X": r.x / 0.3048, "Local_Y": r.y / 0.3048, "v_Length": 14.5, "v_Vel": r.speed / 0.3048},
    }, {}


def german(r):
    return {
        **{
            "Datum": r.stamps("%d.%m.%Y"),
            "Uhrzeit": r.stamps("%H:%M:%S,%f"),
            "Geschwindigkeit [km/h]": r.kmh,
        },
        **{"Breitengrad [°]": r.lat, "Längengrad [°]": r.lon},
    }, {"separator": ";", "decimal": ",", "encoding": "cp1252", "above": "Fahrt 12, Müller;;;;\n;;;;\n"}


def spanish(r):
    columns = {"Tiempo (s)": r.t, '"Velocidad, GPS (km/h)"': r.kmh, "Latitud": r.lat, "Longitud": r.lon}
    return columns, {"separator": "\t", "decimal": ",", "encoding": "utf-16"}


def aligned(r):
    return {"# t": r.t, "x": r.x, "y": r.y, "v": r.speed}, {"separator": "   "}


LAYOUTS = [
    *(gps_logger, obd_link, track_addict, motec, aim, race_box, lap_timer, andro_sensor, traccar, u_center),
    *(gpsd, columbus, ros, sumo, carla, high_d, ngsim, german, spanish, aligned),
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_logger_reads_with_no_options(layout, route, write, read):
    columns, form = layout(route)
    route.assert_read(read(write(columns, **form)), *ALL)


def test_one_reading_to_a_row(route, write, read):
    names = np.tile(["Vehicle speed", "Engine RPM"], len(route.t))
    values = np.column_stack([route.kmh, route.t]).ravel()
    columns = {"SECONDS": 39530 + route.t.repeat(2), "PID": names, "VALUE": values}
    columns |= {"UNITS": np.tile(["km/h", "rpm"], len(route.t)), "LATITUDE": route.lat.repeat(2)}
    route.assert_read(read(write(columns | {"LONGTITUDE": route.lon.repeat(2)}, separator=";")), *ALL)


def test_a_table_without_a_header_is_read_on_the_users_word(route, write, read):
    path = write({"0": route.t[1:], f"{route.mph[0]}": route.mph[1:]})
    with pytest.raises(InputError, match="column 1, column 2"):
        read(path)
    route.assert_read(read(path, "time=column 1:s", "speed=column 2:mph"), Role.SPEED)


@pytest.mark.parametrize(
    ("unit", "factor"), [("km/h", 3.6), ("mph", 2.23694), ("m/s", 1), ("knots", 1.94384)]
)
def test_positions_show_the_unit_of_speed(unit, factor, route, write, read):
    trip = read(write({"time": route.t, "lat": route.lat, "lon": route.lon, "speed": route.speed * factor}))
    assert trip.columns[Role.SPEED].unit == unit
    route.assert_read(trip, Role.SPEED)


def test_an_accelerometer_shows_the_unit_of_speed(route, write, read):
    axes = {"ax": route.speed * route.yaw_rate, "ay": G, "az": -route.accel}
    assert read(write({"time": route.t, "speed": route.mph, **axes})).columns[Role.SPEED].unit == "mph"


def test_a_speed_without_evidence_is_asked_about(route, write, read):
    path = write({"time": route.t, "Speed": route.kmh})
    with pytest.raises(UnitUndecided, match=r'log.csv.*km/h, mph or m/s.*--column "speed=Speed:km/h"'):
        read(path)
    route.assert_read(read(path, "speed=speed:kph"), Role.SPEED)


def test_positions_overrule_a_wrong_header_but_not_the_user(route, write, read):
    path = write({"time": route.t, "x_m": route.x, "y_m": route.y, "speed_kmh": route.mph})
    route.assert_read(read(path), Role.SPEED)
    chosen = read(path, "speed=speed_kmh:km/h")
    assert chosen.channels[Role.SPEED].values == pytest.approx(route.mph / 3.6)
    assert "positions show mph" in str(chosen.notes[0])


def test_the_user_picks_and_switches_off_columns(route, write, read):
    path = write(
        [("t", route.t), ("speed (km/h)", 1), ("speed (km/h)", route.kmh), ("x", route.x), ("y", route.y)]
    )
    trip = read(path, "speed=speed (km/h) #2", "x=")
    assert set(trip.channels) == {Role.SPEED}
    route.assert_read(trip, Role.SPEED)
    with pytest.raises(InputError, match=r'no column "pace".*The columns are t, speed'):
        read(path, "speed=pace")


@pytest.mark.parametrize("convention", [np.degrees, lambda course: np.pi / 2 - course])
def test_heading_becomes_clockwise_from_north(convention, route, write, read):
    trip = read(write({"t": route.t, "x": route.x, "y": route.y, "heading": convention(route.course)}))
    assert trip.channels[Role.HEADING].values == pytest.approx(route.course)


def test_a_compass_that_does_not_follow_the_vehicle_is_left_out(route, write, read):
    trip = read(write({"t": route.t, "x": route.x, "y": route.y, "heading_deg": route.t * 7 % 360}))
    assert Role.HEADING not in trip.channels


def test_the_motion_shows_the_units_of_inertial_sensors(route, write, read):
    columns = {"t": route.t, "x": route.x, "y": route.y, "yaw_rate": np.degrees(route.yaw_rate)}
    trip = read(write(columns | {"lat_acc": route.speed * route.yaw_rate / G, "lon_acc": route.accel / G}))
    assert trip.channels[Role.YAW_RATE].values == pytest.approx(route.yaw_rate)
    assert trip.channels[Role.ACCEL_LAT].values == pytest.approx(route.speed * route.yaw_rate)
    assert trip.channels[Role.ACCEL_LONG].values == pytest.approx(route.accel)


@pytest.mark.parametrize("name", ["Accelerometer.csv", "log.csv"])
def test_a_bare_accelerometer_is_no_track(name, write, read):
    x, y, z = np.random.default_rng(0).normal(size=(3, 500))
    with pytest.raises(InputError, match="neither speed nor position"):
        read(write({"time": np.arange(500) / 50, "x": x, "y": y, "z": z + G}, name))


def scene(route, write, kinds):
    ids = np.tile(["a", "b", "c"], len(route.t))
    places = {"X": np.add.outer(route.x, [0, 5, 9]).ravel(), "Y": route.y.repeat(3)}
    return write(
        {
            "TIMESTAMP": route.t.repeat(3),
            "TRACK_ID": ids,
            "OBJECT_TYPE": np.tile(kinds, len(route.t)),
            **places,
        }
    )


def test_a_scene_yields_its_subject_or_on_request_every_vehicle(route, write):
    path = scene(route, write, ["AV", "AGENT", "pedestrian"])
    [subject] = load_trips(path)
    assert (subject.name, subject.channels[Role.X].values[0]) == ("log", pytest.approx(route.x[0] + 5))
    assert [trip.name for trip in load_trips(path, ReadOptions(all_tracks=True))] == ["log#a", "log#b"]


def test_a_scene_without_a_subject_yields_every_vehicle(route, write):
    trips = load_trips(scene(route, write, ["car", "truck", "car"]))
    assert len(trips) == 3
    for trip in trips:
        route.assert_read(trip, Role.X, Role.Y)


def test_each_driver_gets_a_trip_and_keeps_every_rating(route, write):
    drivers = np.where(route.t == 0, "Zoë", np.where(route.t == 60, "Ann", ""))
    ratings = np.where(route.t < 30, 999.0, np.nan)
    trips = load_trips(
        write({"time_s": route.t, "speed_kmh": route.kmh, "driver": drivers, "workload": ratings})
    )
    assert [trip.driver for trip in trips] == ["Ann", "Zoë"]
    assert trips[1].channels[Role.WORKLOAD].values.tolist() == [999] * 300


def test_an_odometer_shows_the_unit_of_speed(route, write, read):
    columns = {"time": route.t, "speed": route.mph, "Distance (km)": (route.speed.cumsum() / 1e4).round(2)}
    assert read(write(columns)).columns[Role.SPEED].unit == "mph"


def test_a_simulators_place_in_the_lane_is_no_latitude(route, write, read):
    trip = read(write({"Time": route.t, "LatPos": 1.5, "LongPos": route.t * 2, "LongVel (mph)": route.mph}))
    assert set(trip.channels) == {Role.SPEED}
    route.assert_read(trip, Role.SPEED)


def test_of_two_accelerometers_the_one_that_feels_gravity_is_used(route, write, read):
    columns = {"time": route.t, "Speed (m/s)": route.speed, "ax": route.accel, "ay": 0.01, "az": 0}
    trip = read(write(columns | {"gFx": route.accel / G, "gFy": 0, "gFz": 1}))
    assert trip.channels[Role.ACCEL_Z].values == pytest.approx(G)
