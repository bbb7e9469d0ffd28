import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from roadjury.engine.errors import Cancelled, InputError
from roadjury.engine.pipeline import MeasureSettings, measure_file
from roadjury.engine.trips.loading import load_trips
from roadjury.engine.trips.options import options_from_json, options_to_json, parse_column_choice
from roadjury.engine.trips.trip import ColumnChoice, ReadOptions, Role

PUBLIC_TRIPS = {
    "bmw/dataset1_car.csv": (342, 3.06),
    "bmw/dataset1_phone.csv": (342, 3.06),
    "canedge/*60FE415D.MF4": (599, 11.87),
    "canedge/*decoded.mf4": (599, 11.87),
    "canedge/*63BE*": (170, 0.25),
    "dresden/*": (216, 1.66),
    "gpx/around*": (514, 2.73),
    "gpx/D2*": (1918, 37.87),
    "ikhyd/*.csv": (137, 0.79),
    "nmea/*": (2097, 25.65),
    "phyphox": (357, 1.83),
    "racechrono/*.csv": (84, 2.28),
    "sensor-logger": (201, 1.02),
    "torque/*.csv": (2661, 38.4),
    "twizy/*.csv": (1702, 19.72),
    "vbo/*.vbo": (227, 6.35),
}


@pytest.mark.parametrize("pattern", PUBLIC_TRIPS)
def test_public_trips_have_their_listed_duration_and_distance(pattern, shared):
    [path] = (shared / "data" / "trips").glob(pattern)
    [trip] = measure_file(path, ReadOptions(), MeasureSettings())
    assert (trip.duration_s, trip.distance_km) == pytest.approx(PUBLIC_TRIPS[pattern], rel=0.03)


@pytest.mark.parametrize("pattern", ["physics-toolbox/*", "torque/*.txt"])
def test_public_logs_without_motion_say_so(pattern, shared):
    [path] = (shared / "data" / "trips").glob(pattern)
    with pytest.raises(InputError, match="neither speed nor position"):
        load_trips(path)


def test_public_scenes_and_racing_speed(shared, read):
    trips = shared / "data" / "trips"
    assert read(trips / "argoverse1" / "1.csv").duration_s == pytest.approx(4.9, abs=0.1)
    assert read(*trips.glob("argoverse2/*.parquet")).duration_s == pytest.approx(10.9)
    assert read(*trips.glob("vbo/*.vbo")).channels[Role.SPEED].values.max() * 3.6 == pytest.approx(252, abs=1)


def test_the_original_hcilab_layout(route_at, write, read):
    route = route_at(125, 60)
    rows = np.arange(len(route.t))
    fix, tick = rows // 125 * 125, rows // 10 * 10

    def clock(start, held=rows):
        return np.array([stamp[:-3] for stamp in route.stamps("%H:%M:%S:%f", f"2013-05-01T{start}")])[held]

    stuck_hour = [stamp.replace("10:", "09:", 1) if stamp < "11" else stamp for stamp in clock("09:59:30")]
    columns = {
        "Time_Biotrace": stuck_hour,
        "Time_Videorating": clock("09:59:30", fix),
        "Time_Light": "09:59:01:000",
    }
    columns |= {"Time_Accel": clock("09:59:30", tick), "Time_GPS": clock("09:58:04", fix)}
    columns |= {"AccelX": 0.1, "AccelY": 9.9, "AccelZ": -route.accel[tick], "Lightning": 80}
    columns |= {"Latitude_GPS": route.lat[fix], "Longitude_GPS": route.lon[fix], "Accuracy_GPS": 10}
    columns |= {
        "Speed_GPS": route.speed[fix],
        "Frame_Videorating": rows // 5,
        "Rating_Videorating": 477,
        "HR": 70,
    }
    trip = read(write(columns, separator=";"))
    route.assert_read(trip, Role.SPEED, Role.X, Role.Y)
    assert [len(trip.channels[role].values) for role in (Role.SPEED, Role.ACCEL_Z, Role.WORKLOAD)] == [
        61,
        751,
        7501,
    ]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    marks=st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", ","), ("|", "."), (", ", ".")]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    case=st.sampled_from([str, str.upper, str.title]),
    above=st.sampled_from(["", "Trip of 17 May, Zoë\n", "Export\nVersion;3\n\n", "\n\n"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    order=st.permutations(range(4)),
    unit_row=st.booleans(),
    cut_off=st.booleans(),
)
def test_saving_a_trip_in_another_form_changes_nothing(
    route_at, write, read, marks, encoding, case, above, line_end, order, unit_row, cut_off
):
    route = route_at(5, 40)
    columns = [
        ("time", "s", route.t),
        ("speed", "km/h", route.kmh),
        ("lat", "°", route.lat),
        ("lon", "°", route.lon),
    ]
    clean = read(write({f"{name} ({unit})": values for name, unit, values in columns}))
    columns = [columns[at] for at in order]
    below = case(marks[0].join(unit for _, unit, _ in columns)) + "\n" if unit_row else ""
    named = {case(name if unit_row else f"{name} ({unit})"): values for name, unit, values in columns}
    path = write(named, above=above, below=below, separator=marks[0], decimal=marks[1])
    path.write_bytes((path.read_text("utf-8").replace("\n", line_end) + "2" * cut_off).encode(encoding))
    other = read(path)
    assert other.channels.keys() == clean.channels.keys()
    for role, channel in clean.channels.items():
        assert np.array_equal(other.channels[role].time_s, channel.time_s)
        assert np.array_equal(other.channels[role].values, channel.values)


@pytest.mark.parametrize("name", ["Fahrt nach Köln (2).csv", "運転 記録/путь.txt", "a'b [1] #%.CSV"])
def test_any_path_will_do(name, route, write, read):
    assert read(write({"time_s": route.t, "speed_kmh": route.kmh}, name)).name == Path(name).stem


def test_reading_needs_no_heavy_library_and_ignores_the_locale(route, write):
    path = write({"time": route.stamps("%d-%b-%Y %H:%M:%S.%f"), "Geschwindigkeit km/h": route.kmh})
    program = (
        "import contextlib, locale, pathlib, sys\n"
        "with contextlib.suppress(locale.Error): locale.setlocale(locale.LC_ALL, '')\n"
        "from roadjury.engine.trips.loading import load_trips\n"
        "[trip] = load_trips(pathlib.Path(sys.argv[1]))\n"
        "heavy = {'scipy', 'can', 'rosbags', 'fitdecode', 'asammdf'} & set(sys.modules)\n"
        "print(trip.duration_s, trip.channels['speed'].values[0], heavy)"
    )
    german = {**os.environ, "LC_ALL": "de_DE.UTF-8"}
    output = subprocess.check_output(
        [sys.executable, "-c", program, path], env=german, cwd=Path(__file__).parents[3]
    )
    assert output.split() == [b"120.0", b"15.0", b"set()"]


def test_reading_can_be_cancelled(route, write):
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        load_trips(write({"time_s": route.t, "speed_kmh": route.kmh}), progress=cancel)


def test_options_as_typed_and_as_stored():
    assert parse_column_choice("Speed=OBD: speed:MPH") == (Role.SPEED, ColumnChoice("OBD: speed", "mph"))
    assert parse_column_choice("time=hh:min:ss") == (Role.TIME, ColumnChoice("hh:min:ss"))
    for text, message in (("pace=v", "The roles are"), ("speed=v:deg", "no unit of speed. Use km/h")):
        with pytest.raises(InputError, match=message):
            parse_column_choice(text)
    options = ReadOptions(
        {Role.SPEED: ColumnChoice("v", "mph"), Role.X: ColumnChoice("")}, (Path("a.dbc"),), True
    )
    assert options_from_json(options_to_json(options)) == options
