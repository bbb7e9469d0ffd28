"""One simulated drive, written in each format that RoadJury reads."""

import gzip
import json
import shutil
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
    """`kind` is a key of `SAMPLES`. Returns the file, or for a phone's export the folder."""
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


def _write_can(drive: Drive, path: Path) -> None:
    from asammdf import MDF, Signal, Source

    payload = (drive.logged[Role.SPEED] * KMH_PER_MS * 100).round().astype("<u8").view("u1").reshape(-1, 8)
    fields: dict[str, tuple[str, Any]] = {
        "BusChannel": ("u1", 1),
        "ID": ("<u4", 256),
        "IDE": ("u1", 0),
        "DLC": ("u1", 8),
        "DataLength": ("u1", 8),
        "DataBytes": ("(8,)u1", payload),
    }
    frames = np.zeros(len(payload), [(f"CAN_DataFrame.{name}", kind) for name, (kind, _) in fields.items()])
    for name, (_, value) in fields.items():
        frames[f"CAN_DataFrame.{name}"] = value
    bus = Source("CAN1", "CAN1", "", Source.SOURCE_BUS, Source.BUS_TYPE_CAN)
    with MDF() as log:
        log.append([Signal(frames, drive.time_s, name="CAN_DataFrame", source=bus)], acq_source=bus)
        group: Any = log.groups[0].channel_group
        group.flags |= 2  # The group holds bus events.
        log.save(path, overwrite=True)
    path.with_suffix(".dbc").write_text(_DBC, "ascii")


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
    "raw CAN": ("bus.mf4", _write_can),
    "phone export": ("phone", _write_phone_export),
    "zip": ("zipped phone.zip", _write_zip),
    "gzip": ("packed.csv.gz", _write_gzip),
}
"""Each format's file name and writer."""
