import gzip
import json
import shutil
import zipfile
from datetime import datetime

import gpxpy.gpx
import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest
import xlsxwriter
from pynmeagps import GET, NMEAMessage

from roadjury.engine.errors import InputError
from roadjury.engine.trips.findings import DbcNeeded
from roadjury.engine.trips.loading import find_trip_sources, load_trips
from roadjury.engine.trips.trip import ReadOptions, Role

ALL = Role.SPEED, Role.X, Role.Y
ISO = "%Y-%m-%dT%H:%M:%S.%fZ"


def gpx_text(route, version):
    segment = gpxpy.gpx.GPXTrackSegment()
    for stamp, lat, lon, speed in zip(route.stamps(ISO), route.lat, route.lon, route.speed, strict=True):
        segment.points.append(
            gpxpy.gpx.GPXTrackPoint(lat, lon, time=datetime.fromisoformat(stamp), speed=speed)
        )
    document = gpxpy.gpx.GPX()
    document.tracks.append(gpxpy.gpx.GPXTrack())
    document.tracks[0].segments.append(segment)
    document.waypoints.append(gpxpy.gpx.GPXWaypoint(1, 2, time=datetime(2020, 1, 1)))
    return document.to_xml(version)


@pytest.mark.parametrize(("version", "roles"), [("1.0", ALL), ("1.1", ALL[1:])])
@pytest.mark.parametrize("cut", [0, 60])
def test_gpx_as_gpxpy_writes_it_even_if_cut_off(version, roles, cut, route, tmp_path, read):
    text = gpx_text(route, version)
    (tmp_path / "a.gpx").write_text(text[: len(text) - cut])
    route.assert_read(read(tmp_path / "a.gpx"), *roles)


def test_tcx_kml_and_sumo(route, tmp_path, read):
    rows = list(zip(route.stamps(ISO), route.lat, route.lon, strict=True))
    point = "<Trackpoint><Time>{}</Time><Position><LatitudeDegrees>{}</LatitudeDegrees>"
    point += "<LongitudeDegrees>{}</LongitudeDegrees></Position></Trackpoint>"
    step = '<timestep time="{}"><vehicle id="v" x="{}" y="{}" angle="{}" speed="{}"/></timestep>'
    for content in (
        "".join(point.format(*row) for row in rows),
        "<gx:Track>"
        + "".join(f"<when>{t}</when><gx:coord>{o} {a} 0</gx:coord>" for t, a, o in rows)
        + "</gx:Track>",
        "".join(map(step.format, route.t, route.x, route.y, route.heading, route.speed)),
    ):
        (tmp_path / "a.xml").write_text(f"<root>{content}</root>")
        route.assert_read(read(tmp_path / "a.xml"), Role.X, Role.Y)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<!DOCTYPE g [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><gpx>&b;</gpx>', "declares entities"),
        ("<gpx>" + "<a>" * 500, "levels of nesting"),
        ('<gpx><trkpt lat="1" lon="2"/></gpx>', "no times"),
        ("<gpx><trk></gpx>", "damaged.*line 1"),
        ('{"a":' * 100_000, "nested too deeply"),
        ("[header]\n[column names]\ntime lat", "lacks"),
        ("time_s,speed_kmh\n", "no rows"),
        ("MDF     4.10    " + "\0" * 500, "MDF file is damaged"),
    ],
    ids=range(8),
)
def test_refusals(content, message, tmp_path, capsys):
    (tmp_path / "log").write_text(content)
    with pytest.raises(InputError, match=message):
        load_trips(tmp_path / "log")
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("kinds", [("RMC", "GGA"), ("GGA", "VTG")])
def test_nmea_as_pynmeagps_writes_it_across_midnight(kinds, route_at, tmp_path, read):
    route, sentences = route_at(2), []
    for at, stamp in enumerate(route.stamps(ISO, "2024-02-29T23:59:10")):
        moment, knots = datetime.fromisoformat(stamp), route.kmh[at] / 1.852
        fix = {"time": moment.time(), "lat": route.lat[at], "lon": route.lon[at] - 80}
        fields = {
            "RMC": {**fix, "date": moment.date(), "status": "A", "spd": knots, "cog": route.heading[at]},
            "GGA": {**fix, "quality": 1},
            "VTG": {"sogn": knots, "cogt": route.heading[at]},
        }
        sentences += [NMEAMessage("GN", kind, GET, **fields[kind]).serialize() for kind in kinds]
    sentences[100] = sentences[100].replace(b",48", b",47")
    (tmp_path / "a.log").write_bytes(b"\xb5b\x01\x07\0\0".join(sentences))
    trip = read(tmp_path / "a.log")
    route.assert_read(trip, *ALL, speed_slack=0.5)
    assert trip.channels[Role.LONGITUDE].values[0] == pytest.approx(-70.9, abs=1e-5)
    assert "1 broken row" in str(trip.notes[-1])


def test_vbo_has_minutes_of_arc_with_west_positive(route, write, read):
    above = "[header]\ntime\nlatitude\nlongitude\nvelocity mph\nDriverID\n\n[column names]\n"
    columns = {"time": route.stamps("%H%M%S.%f"), "lat": route.lat * 60, "long": route.lon * -60}
    path = write(
        columns | {"velocity": route.mph, "DriverID": "+2.0E+00"},
        above=above,
        below="\n[data]\n",
        separator=" ",
    )
    route.assert_read(read(path), *ALL)
    assert read(path).driver is None


def test_parquet_and_json(route, tmp_path, read):
    table = pa.table({"when": list(map(datetime.fromisoformat, route.stamps(ISO))), "speed_kmh": route.kmh})
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet")
    table = table.rename_columns(["time", "speed_kmh"])
    (tmp_path / "a.json").write_text(json.dumps({"points": table.to_pylist()}, default=str))
    (tmp_path / "a.jsonl").write_text("\n".join(json.dumps(row, default=str) for row in table.to_pylist()))
    for path in tmp_path.iterdir():
        route.assert_read(read(path), Role.SPEED)


def phyphox_sheets(route):
    def axes(unit, *values):
        return {"Zeit (s)": route.t} | {
            f"{a} ({unit})": v + 0 * route.t for a, v in zip("XYZ", values, strict=True)
        }

    return {
        "Lineare Beschleunigung": axes("m/s^2", route.accel, 0.1, 0),
        "Beschleunigungssensor": axes("m/s^2", route.accel, 0.1, 9.81),
        "Magnetometer": axes("µT", 20, 30, 40),
        "Gyroskop": axes("rad/s", 0, 0, route.yaw_rate),
        "Standort": {
            **{
                "Zeit (s)": route.t[::10],
                "Breitengrad (°)": route.lat[::10],
                "Längengrad (°)": route.lon[::10],
            },
            "Geschwindigkeit (m/s)": route.speed[::10],
        },
    }


@pytest.mark.parametrize("form", ["folder", "zip", "zipped folder", "xlsx"])
def test_a_phone_export_is_one_trip(form, route, write, read, tmp_path):
    path = tmp_path / "Fahrt"
    write({"property": ["version"], "value": ["1.1"]}, "Fahrt/meta/device.csv")
    with xlsxwriter.Workbook(tmp_path / "Fahrt.xlsx") as book:
        for title, columns in phyphox_sheets(route).items():
            write(columns, f"Fahrt/{title}.csv", separator=";", decimal=",")
            sheet = book.add_worksheet(title)
            for at, (name, values) in enumerate(columns.items()):
                sheet.write_column(0, at, [name, *values])
    assert find_trip_sources([path]) == [path]
    if "zip" in form:
        shutil.make_archive(path, "zip", *((path,) if form == "zip" else (tmp_path, "Fahrt")))
    trip = read(path if form == "folder" else path.with_suffix(".xlsx" if form == "xlsx" else ".zip"))
    route.assert_read(trip, *ALL)
    assert trip.name == "Fahrt"
    assert trip.channels[Role.ACCEL_Z].values == pytest.approx(9.81)
    assert trip.channels[Role.GYRO_Z].values == pytest.approx(route.yaw_rate)


def test_archives_of_ordinary_logs(route, write, read, tmp_path):
    text = write({"time_s": route.t, "speed_kmh": route.kmh}).read_bytes()
    (tmp_path / "log.csv.gz").write_bytes(gzip.compress(text))
    route.assert_read(read(tmp_path / "log.csv.gz"), Role.SPEED)
    with zipfile.ZipFile(tmp_path / "week.zip", "w") as archive:
        for name, content in (
            ("a.csv", text),
            ("b.csv", text),
            ("c.csv", b""),
            ("d.csv", b"speed_kmh\n1\n2\n"),
        ):
            archive.writestr(name, content)
    first, second = load_trips(tmp_path / "week.zip")
    assert (first.name, second.name) == ("week#a", "week#b")
    assert "c.csv: the file is empty" in " ".join(map(str, first.refusals))
    assert "d.csv: no column of times" in " ".join(map(str, first.refusals))


def test_a_folder_yields_whatever_could_be_a_log(tmp_path):
    for name in (
        "10.csv",
        "9.csv",
        "b/ride.fit",
        "b/gps",
        "LICENSE.txt",
        "car.dbc",
        ".hidden/a.csv",
        "~$a.xlsx",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = find_trip_sources([tmp_path, tmp_path / "9.csv"])
    assert [path.name for path in found] == ["9.csv", "10.csv", "gps", "ride.fit"]


DBC = """VERSION ""
BU_: Car
BO_ 256 Motion: 8 Car
 SG_ VehicleSpeed : 0|16@1+ ({},0) [0|300] "km/h" Car
"""


def test_mdf_with_named_signals(route, tmp_path, read):
    from asammdf import MDF, Signal

    with MDF() as log:
        log.append([Signal(route.mph, route.t + 5, name="VehSpd", unit="mph")])
        log.append([Signal(route.yaw_rate[::2], route.t[::2] + 5, name="YawRate", unit="rad/s")])
        log.save(tmp_path / "a.mf4")
    trip = read(tmp_path / "a.mf4")
    route.assert_read(trip, Role.SPEED)
    assert trip.channels[Role.YAW_RATE].values == pytest.approx(route.yaw_rate[::2])


def test_raw_can_uses_the_dbc_beside_it_unless_two_disagree(route, tmp_path, read):
    from asammdf import MDF, Signal, Source

    names = ("BusChannel", "ID", "IDE", "DLC", "DataLength", "DataBytes")
    kinds = ("u1", "<u4", "u1", "u1", "u1", "(8,)u1")
    frames = np.zeros(len(route.t), [(f"CAN_DataFrame.{n}", k) for n, k in zip(names, kinds, strict=True)])
    payload = (route.kmh * 100).round().astype("<u8").view("u1").reshape(-1, 8)
    for name, value in zip(names, (1, 256, 0, 8, 8, payload), strict=True):
        frames[f"CAN_DataFrame.{name}"] = value
    with MDF() as log:
        bus = Source("CAN1", "CAN1", "", Source.SOURCE_BUS, Source.BUS_TYPE_CAN)
        log.append([Signal(frames, route.t, name="CAN_DataFrame", source=bus)], acq_source=bus)
        log.groups[0].channel_group.flags |= 2  # a bus event
        path = log.save(tmp_path / "a.mf4")
    with pytest.raises(DbcNeeded, match="--dbc"):
        read(path)
    (tmp_path / "car.dbc").write_text(DBC.format(0.01))
    route.assert_read(read(path), Role.SPEED)
    (tmp_path / "van.dbc").write_text(DBC.format(0.02))
    with pytest.raises(DbcNeeded, match="decode it differently"):
        read(path)
    route.assert_read(load_trips(path, ReadOptions(dbc=(tmp_path / "car.dbc",)))[0], Role.SPEED)
