"""Each parser's sound files, and what a user would go on to do with one."""

import shutil
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from roadjury.engine.fuzzy.rules import published_rule_base
from roadjury.engine.pipeline import MeasureSettings, measure
from roadjury.engine.simulate.drives import simulate_drive
from roadjury.engine.simulate.samples import write_sample
from roadjury.engine.style.profile import load_profile
from roadjury.engine.style.verdicts import Jury, judge
from roadjury.engine.trips.loading import load_trips
from roadjury.engine.trips.trip import ReadOptions
from roadjury.sessions.panel.judgements import Answer, Kind
from roadjury.sessions.panel.packs import Pack, export_pack, merge_packs, read_returned_pack
from roadjury.sessions.panel.rating_import import read_panel
from roadjury.sessions.study import Study

_RESOURCES = Path(__file__).parents[1] / "resources"


class Target(NamedTuple):
    seeds: list[bytes]
    suffix: str
    read: Callable[[Path], object]


def _read_trips(path: Path, options: ReadOptions | None = None) -> None:
    for trip in load_trips(path, options or ReadOptions()):
        for channel in trip.channels.values():
            assert len(channel.time_s) == len(channel.values) > 0
            assert np.isfinite(channel.values).all() and (np.diff(channel.time_s) > 0).all()
        measure(trip, MeasureSettings())


def _written(folder: Path, *kinds: str) -> list[bytes]:
    drive = simulate_drive(2, 120, rate_hz=2)
    return [write_sample(drive, kind, folder).read_bytes() for kind in kinds]


def trip_tables(folder: Path) -> Target:
    rows = range(120)
    made = [
        ["frame,track_id,object_type,x,y,vx,vy"]
        + [f"{n // 2},{n % 2},{('AGENT', 'car')[n % 2]},{n // 2 * 1.5},{n % 2},15,0" for n in rows],
        ["Date,Time,GPS Time,Lat,Lon,Speed,Accuracy,ax,ay,az,yawrate,driver,rating"]
        + [
            f"1/2/2024,23:59:{n // 2:02},{n // 4},{48 + n // 4 / 5e3},9,"
            f"{40 + n // 4 % 3},4,0.1,{n % 5},9.8,{n % 3},Ann,5"
            for n in rows
        ],
        ["time,speed_kmh"] + [f"2024-05-17T23:59:{n / 2:04.1f},{40 + n / 9:.2f}" for n in rows],
        ["SECONDS;PID;VALUE;UNITS"] + [f"{n / 4};{('Vehicle speed', 'RPM')[n % 2]};{n};km/h" for n in rows],
    ]
    seeds = ["\n".join(lines).encode() for lines in made]
    return Target(seeds + _written(folder, "CSV", "German CSV"), ".csv", _read_trips)


def vbo(folder: Path) -> Target:
    return Target(_written(folder, "VBO"), ".vbo", _read_trips)


def other_logs(folder: Path) -> Target:
    return Target(
        _written(folder, "GPX", "NMEA", "JSON", "gzip", "Excel", "Parquet", "MDF"), ".log", _read_trips
    )


def device_logs(folder: Path) -> Target:
    kinds = ("GeoJSON", "WKT", "name-and-value JSON", "GnssLogger", "KML", "SUMO", "FIT", "ROS bag")
    [mcap] = write_sample(simulate_drive(2, 120, rate_hz=2), "MCAP", folder).glob("*.mcap")
    return Target([*_written(folder, *kinds), mcap.read_bytes()], ".log", _read_trips)


def can_logs(folder: Path) -> Target:
    seeds = _written(folder, "candump", "ASC", "BLF")
    options = ReadOptions(dbc=tuple(folder.glob("*.dbc")))
    return Target(seeds, ".log", lambda path: _read_trips(path, options))


def rating_tables(folder: Path) -> Target:
    rules = [
        line.split(",")[:4] for line in (_RESOURCES / "published_rules.csv").read_text().splitlines()[:136]
    ]
    tails = (
        ("driving_style", "more_calm_than_moderate"),
        ("Simulated expert 1,Simulated expert 2", "3,7"),
        ("expert,round,rating,comment", "Simulated expert 1,1,5,too close"),
    )
    seeds = [
        "".join(f"{','.join(rule)},{cells if at else names}\n" for at, rule in enumerate(rules)).encode()
        for names, cells in tails
    ]
    return Target([*seeds, seeds[0].replace(b",", b";")], ".csv", lambda path: read_panel([path]))


def profiles(folder: Path) -> Target:
    windows = measure(simulate_drive(1, 60).trip(), MeasureSettings())[1].windows
    seeds = [load_profile(name).to_json().encode() for name in ("road", "published")]
    return Target(
        seeds, ".json", lambda path: judge(windows, Jury(load_profile(path), published_rule_base()))
    )


def packs(folder: Path) -> Target:
    study_path, pack_path = folder / "panel.roadjury", folder / "seed.rjpack"
    with closing(Study.create(study_path)) as study:
        store = study.panel
        export_pack(store, store.add_expert("Simulated expert 1"), pack_path)
    with closing(Pack.open(pack_path)) as pack:
        answers = {rule: Answer(Kind.RATED, rule + 1, "too close") for rule in range(6)}
        pack.panel.log.record(pack.expert.id, 1, answers)

    def merge(path: Path) -> None:
        shutil.rmtree(folder / "merging", ignore_errors=True)
        (folder / "merging").mkdir()
        with closing(Study.open(Path(shutil.copy(study_path, folder / "merging")))) as study:
            store = study.panel
            with closing(read_returned_pack(study, path)) as returned:
                merge_packs(store, [returned])
            store.panel()

    return Target([pack_path.read_bytes()], ".rjpack", merge)


TARGETS = {
    make.__name__: make
    for make in (trip_tables, vbo, other_logs, device_logs, can_logs, rating_tables, profiles, packs)
}
