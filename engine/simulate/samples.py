"""One simulated drive, written in each format that RoadJury reads."""

import gzip
import json
import shutil
import struct
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import reduce
from operator import xor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from roadjury.engine.kinematics.motion import KMH_PER_MS
from roadjury.engine.simulate.drives import Drive, write_plain_csv
from roadjury.engine.trips.trip import Role

_START = datetime(2024, 5, 17, 9, 30, tzinfo=UTC)
_ORIGIN_DEG = (48.0, 9.0)
_METRES_PER_DEGREE = (111_190, 74_625)
"""North and east, at the origin."""
_KMH_PER_KNOT = 1.852
_CAN_ID, _DBC_NAME = 256, "bus.dbc"
_DBC = """VERSION ""
BU_: Car
BO_ 256 Motion: 8 Car
 SG_ VehicleSpeed : 0|16@1+ (0.01,0) [0|300] "km/h" Car
"""


class _Fix(NamedTuple):
    time: datetime
    time_s: float
    latitude: float
    longitude: float
    speed_kmh: float


def write_sample(drive: Drive, kind: str, folder: Path) -> Path:
    """`kind` is a key of `SAMPLES`. Returns the file, or for an export or a ROS 2 bag the folder."""
    name, write = SAMPLES[kind]
    write(drive, folder / name)
    return folder / name


def _fixes(drive: Drive) -> list[_Fix]:
    latitude = _ORIGIN_DEG[0] + drive.logged[Role.Y] / _METRES_PER_DEGREE[0]
    longitude = _ORIGIN_DEG[1] + drive.logged[Role.X] / _METRES_PER_DEGREE[1]
    rows = np.column_stack([drive.time_s, latitude, longitude, drive.logged[Role.SPEED] * KMH_PER_MS])
    return [_Fix(_START + timedelta(seconds=row[0]), *row) for row in rows.round(8).tolist()]


def _records(drive: Drive) -> list[dict[str, float]]:
    return [dict(zip(_Fix._fields[1:], fix[1:], strict=True)) for fix in _fixes(drive)]


def _text(head: str, line: Callable[[_Fix], str], foot: str = "") -> Callable[[Drive, Path], object]:
    return lambda drive, path: path.write_text("\n".join([head, *map(line, _fixes(drive)), foot]), "utf-8")


def _stamp(fix: _Fix) -> str:
    return f"{fix.time:%Y-%m-%dT%H:%M:%S.%fZ}"


def _nmea_sentence(fix: _Fix) -> str:
    north, east = (int(angle) * 100 + angle % 1 * 60 for angle in (fix.latitude, fix.longitude))
    knots = fix.speed_kmh / _KMH_PER_KNOT
    body = f"GPRMC,{fix.time:%H%M%S.%f},A,{north:011.6f},N,{east:012.6f},E,{knots:.3f},,{fix.time:%d%m%y},,"
    return f"${body}*{reduce(xor, body.encode()):02X}"


def _write_german_csv(drive: Drive, path: Path) -> None:
    lines = ["Prüffahrt über Land", "Zeit;Geschwindigkeit (km/h)"]
    for fix in _fixes(drive):
        lines.append(f"{fix.time:%d.%m.%Y %H:%M:%S,%f};" + f"{fix.speed_kmh:.2f}".replace(".", ","))
    path.write_text("\n".join(lines) + "\n", "cp1252")


def _write_excel(drive: Drive, path: Path) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([_Fix._fields, *_fixes(drive)]):
            sheet.write_row(number, 0, row[1:])


def _write_parquet(drive: Drive, path: Path) -> None:
    import pyarrow.parquet

    with path.open("wb") as file:
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(_records(drive)), file)


def _write_mdf(drive: Drive, path: Path) -> None:
    from asammdf import MDF, Signal

    with MDF() as log:
        log.append([Signal(drive.logged[Role.SPEED], drive.time_s, name="VehicleSpeed", unit="m/s")])
        log.save(path, overwrite=True, compression=2)


def _can_payloads(drive: Drive, dbc: Path) -> list[bytes]:
    """A frame's data for each speed. The DBC file that describes them is written too."""
    dbc.write_text(_DBC, "ascii")
    return [
        round(speed * KMH_PER_MS * 100).to_bytes(8, "little")
        for speed in drive.logged[Role.SPEED].clip(0).tolist()
    ]


def _write_can_mdf(drive: Drive, path: Path) -> None:
    from roadjury.engine.io.formats.can_logs import frames_as_mdf

    payloads = _can_payloads(drive, path.with_name(_DBC_NAME))
    with frames_as_mdf(drive.time_s, [(1, _CAN_ID, False, data) for data in payloads]) as log:
        log.save(path, overwrite=True)


def _write_can_log(drive: Drive, path: Path) -> None:
    """python-can chooses candump, ASC or BLF by the file's name."""
    import can

    with can.Logger(path) as log:
        for fix, data in zip(_fixes(drive), _can_payloads(drive, path.with_name(_DBC_NAME)), strict=True):
            log(can.Message(fix.time.timestamp(), _CAN_ID, is_extended_id=False, channel=0, data=data))


def _write_fit(drive: Drive, path: Path) -> None:
    """Record messages of a time, a position and a speed. FIT counts whole seconds from the end of 1989."""
    from fitdecode.utils import compute_crc

    fields = ((253, 4, 0x86), (0, 4, 0x85), (1, 4, 0x85), (6, 2, 0x84))
    body = struct.pack("<BBBHB", 0x40, 0, 0, 20, len(fields)) + bytes(
        each for field in fields for each in field
    )
    for fix in _fixes(drive):
        if not fix.time.microsecond:
            angles = (round(angle / 180 * 2**31) for angle in (fix.latitude, fix.longitude))
            seconds = round((fix.time - datetime(1989, 12, 31, tzinfo=UTC)).total_seconds())
            body += struct.pack("<BIiiH", 0, seconds, *angles, round(abs(fix.speed_kmh) / KMH_PER_MS * 1000))
    data = struct.pack("<BBHI4s", 12, 0x10, 2100, len(body), b".FIT") + body
    path.write_bytes(data + struct.pack("<H", compute_crc(data)))


def _write_bag(drive: Drive, path: Path) -> None:
    """NavSatFix messages in a ROS 1 bag, or in a ROS 2 bag's folder whose storage is MCAP."""
    from rosbags import rosbag1, rosbag2
    from rosbags.typesys import Stores, get_typestore

    is_ros1, name = path.suffix == ".bag", "sensor_msgs/msg/NavSatFix"
    store = get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE)
    types: dict[str, Any] = store.types
    bag: Any = (
        rosbag1.Writer(path)
        if is_ros1
        else rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin.MCAP)
    )
    with bag:
        connection = bag.add_connection("/gps/fix", name, typestore=store)
        for fix in _fixes(drive):
            time_ns = round(fix.time.timestamp() * 1e6) * 1000
            stamp = types["builtin_interfaces/msg/Time"](*divmod(time_ns, 10**9))
            header = types["std_msgs/msg/Header"](*[0] * is_ros1, stamp, "gps")
            status = types["sensor_msgs/msg/NavSatStatus"](0, 1)
            message = types[name](header, status, fix.latitude, fix.longitude, 0.0, np.zeros(9), 0)
            bag.write(
                connection, time_ns, (store.serialize_ros1 if is_ros1 else store.serialize_cdr)(message, name)
            )


def _write_geojson(drive: Drive, path: Path) -> None:
    features = [
        {
            "type": "Feature",
            "geometry": {"type": "Point", "coordinates": [fix.longitude, fix.latitude]},
            "properties": {"time": _stamp(fix), "speed": {"value": fix.speed_kmh, "unit": "km/h"}},
        }
        for fix in _fixes(drive)
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}), "utf-8")


def _write_phone_export(drive: Drive, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    _text(
        "Time (s),Latitude (°),Longitude (°),Velocity (m/s)",
        lambda fix: f"{fix.time_s},{fix.latitude},{fix.longitude},{fix.speed_kmh / KMH_PER_MS:.3f}",
    )(drive, folder / "Location.csv")
    write_plain_csv(drive, folder / "Accelerometer.csv", (Role.ACCEL_X, Role.ACCEL_Y, Role.ACCEL_Z))


def _write_zip(drive: Drive, path: Path) -> None:
    _write_phone_export(drive, folder := path.with_suffix(""))
    shutil.make_archive(str(folder), "zip", folder)
    shutil.rmtree(folder)


def _write_gzip(drive: Drive, path: Path) -> None:
    write_plain_csv(drive, path)
    path.write_bytes(gzip.compress(path.read_bytes()))


_write_gpx = _text(
    '<gpx version="1.1"><trk><trkseg>',
    lambda fix: f'<trkpt lat="{fix.latitude}" lon="{fix.longitude}"><time>{_stamp(fix)}</time></trkpt>',
    "</trkseg></trk></gpx>",
)
_write_tcx = _text(
    "<TrainingCenterDatabase><Track>",
    lambda fix: (
        f"<Trackpoint><Time>{_stamp(fix)}</Time><Position><LatitudeDegrees>{fix.latitude}</LatitudeDegrees>"
        f"<LongitudeDegrees>{fix.longitude}</LongitudeDegrees></Position></Trackpoint>"
    ),
    "</Track></TrainingCenterDatabase>",
)
_write_kml = _text(
    '<kml xmlns:gx="http://www.google.com/kml/ext/2.2"><Placemark><gx:Track>',
    lambda fix: f"<when>{_stamp(fix)}</when><gx:coord>{fix.longitude} {fix.latitude} 0</gx:coord>",
    "</gx:Track></Placemark></kml>",
)
_write_sumo = _text(
    "<fcd-export>",
    lambda fix: (
        f'<timestep time="{fix.time_s}"><vehicle id="1" speed="{fix.speed_kmh / KMH_PER_MS:.3f}"/></timestep>'
    ),
    "</fcd-export>",
)
_write_vbo = _text(
    "[header]\ntime\nlatitude\nlongitude\nvelocity kmh\n\n[column names]\ntime lat long velocity\n\n[data]",
    lambda fix: (
        f"{fix.time:%H%M%S.%f} {fix.latitude * 60:+.6f} {fix.longitude * -60:+.6f} {fix.speed_kmh:.3f}"
    ),
)
_write_obd = _text("SECONDS;PID;VALUE;UNITS", lambda fix: f"{fix.time_s};Vehicle speed;{fix.speed_kmh};km/h")
_write_wkt = _text("time,place", lambda fix: f"{_stamp(fix)},POINT({fix.longitude} {fix.latitude})")
_write_readings = _text(
    "", lambda fix: json.dumps({"name": "speed", "value": fix.speed_kmh, "unit": "km/h", "time": _stamp(fix)})
)
_write_gnss_log = _text(
    "# Fix,Provider,LatitudeDegrees,LongitudeDegrees,SpeedMps,UnixTimeMillis\n#",
    lambda fix: (
        f"Fix,GPS,{fix.latitude},{fix.longitude},{fix.speed_kmh / KMH_PER_MS:.3f},"
        f"{fix.time.timestamp() * 1000:.0f}"
    ),
)

SAMPLES: dict[str, tuple[str, Callable[[Drive, Path], object]]] = {
    "CSV": ("plain.csv", write_plain_csv),
    "German CSV": ("german.csv", _write_german_csv),
    "OBD": ("obd.csv", _write_obd),
    "Excel": ("workbook.xlsx", _write_excel),
    "Parquet": ("columns.parquet", _write_parquet),
    "JSON": ("records.json", lambda drive, path: path.write_text(json.dumps(_records(drive)), "utf-8")),
    "GPX": ("track.gpx", _write_gpx),
    "TCX": ("activity.tcx", _write_tcx),
    "KML": ("placemark.kml", _write_kml),
    "SUMO": ("sumo.xml", _write_sumo),
    "NMEA": ("receiver.nmea", _text("", _nmea_sentence)),
    "VBO": ("racelogic.vbo", _write_vbo),
    "MDF": ("signals.mf4", _write_mdf),
    "raw CAN": ("bus.mf4", _write_can_mdf),
    "candump": ("candump.log", _write_can_log),
    "ASC": ("vector text.asc", _write_can_log),
    "BLF": ("vector binary.blf", _write_can_log),
    "FIT": ("garmin.fit", _write_fit),
    "ROS bag": ("robot.bag", _write_bag),
    "MCAP": ("ros2", _write_bag),
    "GeoJSON": ("points.geojson", _write_geojson),
    "WKT": ("well known.csv", _write_wkt),
    "name-and-value JSON": ("readings.json", _write_readings),
    "GnssLogger": ("gnss_log.txt", _write_gnss_log),
    "phone export": ("phone", _write_phone_export),
    "zip": ("zipped phone.zip", _write_zip),
    "gzip": ("packed.csv.gz", _write_gzip),
}
"""Each format's file name and writer."""
