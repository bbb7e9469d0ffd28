"""Each format, read to a clean trip, beside its usual library reading it to raw columns."""

import json
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import gpxpy
import pandas as pd
from asammdf import MDF
from pynmeagps import NMEAReader

from benchmarks.timing import seconds, show
from roadjury.engine.simulate.drives import simulate_drive
from roadjury.engine.simulate.samples import write_sample
from roadjury.engine.trips.loading import load_trips

USUAL_ROWS = 18_000
"""Half an hour at 10 Hz."""


def _german_csv(path: Path) -> object:
    form = {"parse_dates": ["Zeit"], "date_format": "%d.%m.%Y %H:%M:%S,%f"}
    return pd.read_csv(path, sep=";", decimal=",", skiprows=1, encoding="cp1252", **form)


def _nmea(path: Path) -> object:
    with path.open("rb") as stream:
        return list(NMEAReader(stream))


def _mdf(path: Path) -> object:
    with MDF(path) as file:
        return file.to_dataframe()


PEERS: dict[str, tuple[str, Callable[[Path], object]]] = {
    "CSV": ("pandas.read_csv", pd.read_csv),
    "German CSV": ("pandas.read_csv, told the form", _german_csv),
    "gzip": ("pandas.read_csv", pd.read_csv),
    "Excel": ("pandas.read_excel with calamine", partial(pd.read_excel, engine="calamine")),
    "Parquet": ("pandas.read_parquet", pd.read_parquet),
    "JSON": ("pandas.json_normalize", lambda path: pd.json_normalize(json.loads(path.read_text()))),
    "GPX": ("gpxpy", lambda path: gpxpy.parse(path.read_text())),
    "NMEA": ("pynmeagps", _nmea),
    "VBO": ("pandas.read_csv, told the form", partial(pd.read_csv, sep=" ", skiprows=10, header=None)),
    "MDF": ("asammdf", _mdf),
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for rows, repeats in ((USUAL_ROWS, 3), (10 * USUAL_ROWS, 1)):
            drive = simulate_drive(2, rows / 10, rate_hz=10)
            for kind, (peer, peer_read) in PEERS.items():
                path = write_sample(drive, kind, Path(scratch))
                ours, theirs = (seconds(partial(read, path), repeats) for read in (load_trips, peer_read))
                show(f"{kind}, {rows:,} rows", ours * 1000, "ms", peer, theirs * 1000)
