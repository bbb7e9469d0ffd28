import json
import shutil
from functools import reduce
from operator import xor

import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest
import xlsxwriter

from roadjury.engine.errors import InputError
from roadjury.engine.simulate.drives import CLEAN, simulate_drive
from roadjury.engine.simulate.samples import write_sample
from roadjury.engine.trips.findings import DbcNeeded
from roadjury.engine.trips.loading import find_trip_sources, load_trips
from roadjury.engine.trips.trip import Role

ALL = Role.SPEED, Role.X, Role.Y
ISO = "%Y-%m-%dT%H:%M:%S.%fZ"


@pytest.fixture(scope="module")
def drive():
    return simulate_drive(3, 60, roads=("country",), noise=CLEAN)


@pytest.fixture
def saved(tmp_path):
    def saved(content):
        (tmp_path / "log").write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        return tmp_path / "log"

    return saved


def notes(trip):
    return " ".join(map(str, trip.notes))


@pytest.mark.parametrize(
    "kind", ["CSV", "GPX", "KML", "NMEA", "JSON", "GeoJSON", "name-and-value JSON", "candump", "ASC", "FIT"]
)
def test_a_log_that_lost_power_is_read_as_far_as_it_goes(kind, drive, tmp_path, read):
    path = write_sample(drive, kind, tmp_path)
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2] + bytes(0 if kind == "FIT" else 3 * 2**20))
    assert read(path).duration_s == pytest.approx(30, abs=2.5)


@pytest.mark.parametrize("kind", ["candump", "ASC", "BLF", "FIT", "ROS bag", "MCAP", "GnssLogger", "GeoJSON"])
def test_the_content_decides_the_format_and_gives_the_start(kind, drive, tmp_path, read):
    path = write_sample(drive, kind, tmp_path)
    path = next(path.glob("*.mcap")) if path.is_dir() else path
    trip = read(path.rename(tmp_path / "renamed.dat"))
    assert trip.duration_s == pytest.approx(60, abs=0.11)
    assert f"{trip.start_time:%F}" == "2024-05-17"


def test_a_ros_2_bags_folder_is_one_trip_also_when_zipped(drive, tmp_path, read):
    folder = write_sample(drive, "MCAP", tmp_path)
    assert find_trip_sources([tmp_path]) == [folder]
    shutil.make_archive(tmp_path / "a", "zip", folder)
    assert read(tmp_path / "a.zip").duration_s == pytest.approx(60, abs=0.11)


def test_odometry_and_imu_messages_in_sqlite(route, tmp_path, read):
    from rosbags.rosbag2 import Writer
    from rosbags.typesys import Stores, get_typestore

    store = get_typestore(Stores.ROS2_HUMBLE)

    def make(name, *fields):
        return next(kind for key, kind in store.types.items() if key.endswith(f"/{name}"))(*fields)

    with Writer(tmp_path / "bag", version=9) as bag:
        names = {"/odom": "nav_msgs/msg/Odometry", "/imu": "sensor_msgs/msg/Imu"}
        topics = {topic: bag.add_connection(topic, name, typestore=store) for topic, name in names.items()}
        for t, x, y, speed, accel, yaw in zip(
            route.t, route.x, route.y, route.speed, route.accel, route.yaw_rate, strict=True
        ):
            level, turn, nine = make("Quaternion", 0, 0, 0, 1), make("Vector3", 0, 0, -yaw), np.zeros(9)
            pose = make("PoseWithCovariance", make("Pose", make("Point", x, y, 0), level), np.zeros(36))
            twist = make(
                "TwistWithCovariance", make("Twist", make("Vector3", speed, 0, 0), turn), np.zeros(36)
            )
            # One is stamped by a clock of its own, and the other not at all.
            own, unset = (make("Header", make("Time", *divmod(round(s * 1e9), 10**9)), "") for s in (t, 0))
            messages = {
                "/odom": make("Odometry", own, "car", pose, twist),
                "/imu": make("Imu", unset, level, nine, turn, nine, make("Vector3", accel, 0, 9.81), nine),
            }
            for topic, message in messages.items():
                bag.write(
                    topics[topic], 17 * 10**17 + round(t * 1e9), store.serialize_cdr(message, names[topic])
                )
    trip = read(tmp_path / "bag")
    route.assert_read(trip, *ALL)
    assert trip.channels[Role.ACCEL_X].values == pytest.approx(route.accel)
    assert trip.channels[Role.GYRO_Z].time_s == pytest.approx(route.t, abs=1e-5)


def test_raw_can_without_its_dbc_says_what_it_is(drive, tmp_path, read):
    path = write_sample(drive, "BLF", tmp_path)
    (tmp_path / "bus.dbc").unlink()
    with pytest.raises(DbcNeeded, match="raw CAN frames"):
        read(path)


def test_asc_with_relative_times_and_a_code_for_no_value(route, saved, tmp_path, read):
    (tmp_path / "a.dbc").write_text(
        'VERSION ""\nBU_: Car\nBO_ 256 M: 2 Car\n SG_ CAN_Speed : 0|16@1+ (0.002,0) [0|131] "km/h" Car\n'
        'VAL_ 256 CAN_Speed 65535 "SNA" ;\n'
    )
    raw = np.where((route.t > 50) & (route.t < 70), 65535, route.kmh * 500).round().astype(int)
    rows = "".join(f"   0.100000 1  100  Rx   d 2 {value % 256:02X} {value // 256:02X}\n" for value in raw)
    head = "date Fri May 17 10:58:50.000 am 2024\nbase hex  timestamps relative\nno internal events logged\n"
    trip = read(saved(head + rows))
    route.assert_read(trip, Role.SPEED)
    assert trip.start_time.isoformat() == "2024-05-17T10:58:50.100000"


def test_mdf_with_axes_in_separate_groups(route, tmp_path, read):
    from asammdf import MDF, Signal

    signals = {
        "Latitude": route.lat,
        "Longitude": route.lon,
        "AccelX": route.accel,
        "AccelY": route.t * 0,
        "AccelZ": route.t * 0 + 9.81,
    }
    with MDF() as log:
        for at, (name, values) in enumerate(signals.items()):
            log.append([Signal(values, route.t + at / 1000, name=name, unit="m/s2" * (at > 1))])
        trip = read(log.save(tmp_path / "a.mf4"))
    route.assert_read(trip, Role.X, Role.Y)
    assert trip.channels[Role.ACCEL_X].values == pytest.approx(route.accel)


def test_a_distance_master_is_no_clock(route, tmp_path, read):
    from asammdf import MDF, Signal

    def saved(**channels):
        with MDF() as log:
            metres = route.speed.cumsum() / 10
            log.append(
                [Signal(v, metres, name=name, master_metadata=("s", 3)) for name, v in channels.items()]
            )
            return log.save(tmp_path / "a.mf4", overwrite=True)

    with pytest.raises(InputError, match="no column of times"):
        read(saved(speed_kmh=route.kmh))
    route.assert_read(read(saved(speed_kmh=route.kmh, time_s=route.t)), Role.SPEED)


def test_sumo_in_degrees_without_its_cyclists_and_walkers(route, saved):
    step = '<timestep time="{0}"><person id="v" x="{1}" y="{2}" speed="1"/>'
    for name, kind in (("v", "DEFAULT_VEHTYPE"), ("b", "DEFAULT_BIKETYPE")):
        step += f'<vehicle id="{name}" x="{{1}}" y="{{2}}" speed="{{3}}" type="{kind}"/>'
    body = "".join(map(f"{step}</timestep>".format, route.t, route.lon, route.lat, route.speed))
    for comment in ("", '<!-- <fcd-output.geo value="true"/> -->'):
        [trip] = load_trips(saved(f"{comment}<fcd-export>{body}</fcd-export>"))
        route.assert_read(trip, *ALL)
        assert "Passed over 2 tracks" in notes(trip)


def test_gpx_tracks_are_trips_and_segments_are_not(route, saved):
    points = list(
        map(
            '<trkpt lat="{}" lon="{}"><time>{}</time></trkpt>'.format, route.lat, route.lon, route.stamps(ISO)
        )
    )
    for between, count in (("</trkseg><trkseg>", 1), ("</trkseg></trk><trk><trkseg>", 2)):
        body = "".join(points[:600]) + between + "".join(points[600:])
        assert (
            len(load_trips(saved(f'\n  <?xml version="1.0"?><gpx><trk><trkseg>{body}</trkseg></trk></gpx>')))
            == count
        )


def test_geojson_lines_with_times(route, saved, read):
    line = {"type": "LineString", "coordinates": np.column_stack([route.lon, route.lat]).tolist()}
    for properties in (
        {"coordTimes": route.stamps(ISO)},
        {"coordinateProperties": {"times": route.stamps(ISO)}},
    ):
        route.assert_read(
            read(saved({"type": "Feature", "geometry": line, "properties": properties})), Role.X, Role.Y
        )
    with pytest.raises(InputError, match="no times"):
        read(saved({"type": "Feature", "geometry": line, "properties": {}}))


def test_json_of_columns_and_of_several_trips(route, saved, read):
    route.assert_read(read(saved({"time_s": route.t.tolist(), "speed_kmh": route.kmh.tolist()})), Role.SPEED)
    points = [
        {"time_s": t, "speed_kmh": kmh, "sats": [{"id": 1}]}
        for t, kmh in zip(route.t, route.kmh, strict=True)
    ]
    trips = load_trips(
        saved({"data": {"trips": [{"driver": name, "points": points} for name in ("Ann", "Bo")]}})
    )
    assert sorted((trip.driver, trip.duration_s) for trip in trips) == [("Ann", 120), ("Bo", 120)]


def test_gnss_logger_keeps_to_one_provider(route, saved, read):
    rows = "".join(
        f"Raw,1,2\nFix,gps,{lat},{lon},{speed},{ms:.0f}\nFix,network,{lat + 1e-3},{lon},,{ms + 50:.0f}\n"
        for lat, lon, speed, ms in zip(
            route.lat, route.lon, route.speed, 1.7e12 + route.t * 1000, strict=True
        )
    )
    trip = read(saved(f"# \n# Raw,a,b\n# Fix,Provider,Latitude,Longitude,Speed,(UTC)TimeInMs\n{rows}"))
    route.assert_read(trip, *ALL)
    assert "1,201 positions from other providers" in notes(trip)


def test_nmea_with_old_vtg_few_satellites_and_garmins_own_sentence(route_at, saved, read):
    route, bodies = route_at(1), []
    for t, stamp, lat, lon, kmh in zip(
        route.t, route.stamps("%H%M%S"), route.lat, route.lon, route.kmh, strict=True
    ):
        place = f"48{(lat - 48) * 60:08.5f},N,009{(lon - 9) * 60:08.5f},E"
        bodies += [f"GPGGA,{stamp},{place},1,{2 if t == 50 else 8},1.0,300,M,,M,,"]
        bodies += [f"GPVTG,54.7,34.4,{kmh / 1.852:.3f},{kmh:.3f}", "PGRMC,A,218.8,100,,,,,,A,3,1,2,4,30"]
    trip = read(saved("".join(f"${body}*{reduce(xor, body.encode()):02X}\n" for body in bodies)))
    route.assert_read(trip, *ALL)
    assert notes(trip) == "Dropped 1 position without a good fix, 1 speed without a good fix."


def test_vbo_channel_units_belong_to_the_last_columns(route, write, read):
    above = "[header]\ntime\nVehicle_Speed\nGear\n\n[channel units]\nmph\n(null)\n\n[column names]\n"
    columns = {"time": route.stamps("%H%M%S.%f"), "Vehicle_Speed": route.mph, "Gear": 3}
    route.assert_read(read(write(columns, above=above, below="\n[data]\n", separator=" ")), Role.SPEED)


@pytest.mark.parametrize("form", ["hh:mm:ss.0", "[h]:mm:ss.0"])
def test_excel_times_past_24_hours(form, route, tmp_path, read):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["time", "speed_kmh"])
        sheet.write_column(1, 0, 1 + (route.t - 50) / 86400, book.add_format({"num_format": form}))
        sheet.write_column(1, 1, route.kmh)
    assert read(tmp_path / "a.xlsx").channels[Role.SPEED].time_s == pytest.approx(route.t, abs=2e-3)


def test_parquet_with_binary_and_nested_columns(route, tmp_path, read):
    gps = [{"lat": lat, "lon": lon} for lat, lon in zip(route.lat, route.lon, strict=True)]
    columns = {"blob": [b"\xff\xfe"] * len(gps), "list": [[1]] * len(gps), "time_s": route.t, "gps": gps}
    pyarrow.parquet.write_table(pa.table(columns), tmp_path / "a.parquet")
    route.assert_read(read(tmp_path / "a.parquet"), Role.X, Role.Y)


def test_gnss_logger_version_3_with_its_sensors(route, saved, read):
    head = (
        "#\n# Accel,utcTimeMillis,elapsedRealtimeNanos,AccelXMps2,AccelYMps2,AccelZMps2\n#\n"
        "# Gyro,utcTimeMillis,elapsedRealtimeNanos,GyroXRadPerSec,GyroYRadPerSec,GyroZRadPerSec\n#\n"
        "# Fix,Provider,LatitudeDegrees,LongitudeDegrees,AltitudeMeters,SpeedMps,AccuracyMeters,"
        "BearingDegrees,UnixTimeMillis,SpeedAccuracyMps,BearingAccuracyDegrees,elapsedRealtimeNanos\n#\n"
    )
    rows = "Accel,{0:.0f},{1:.0f},{2},0.1,9.8\nGyro,{0:.0f},{1:.0f},0,0,{3}\n"
    rows += "Fix,GPS,{4},{5},300,{6},3.8,{7},{0:.0f},0.2,5,{1:.0f}\n"
    times = 1.7e12 + route.t * 1e3, 5e12 + route.t * 1e9
    values = route.accel, route.yaw_rate, route.lat, route.lon, route.speed, route.heading
    trip = read(saved(head + "".join(map(rows.format, *times, *values))))
    route.assert_read(trip, *ALL)
    assert trip.channels[Role.ACCEL_X].values == pytest.approx(route.accel)
    assert trip.channels[Role.GYRO_Z].values == pytest.approx(route.yaw_rate)
