"""Reports and exported tables for fleets of simulated trips, up to a year of fifty vans."""

import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
from pypdf import PdfReader

from benchmarks.fleet_year import TRIPS, build_fleet_year
from benchmarks.timing import process_cost, seconds, show
from roadjury.engine.simulate.driver import Harsh
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.sessions.export.study_tables import write_tables
from roadjury.sessions.report.writing import write_report
from roadjury.sessions.study import Study
from roadjury.sessions.trips.log_files import ImportRequest, import_file

_DIFFERENT_DRIVES, _DRIVE_S, _TRIPS_PER_DRIVER = 10, 1200, 10


def fleet(folder: Path, trip_count: int) -> Study:
    study = Study.create(folder / f"{trip_count} simulated trips.roadjury")
    store, files = study.trips, []
    for seed in range(_DIFFERENT_DRIVES):
        drive = simulate_drive(seed, _DRIVE_S, briskness=seed / 20, harsh=list(Harsh), rate_hz=2)
        write_plain_csv(drive, log := folder / f"drive {seed}.csv")
        files.append(import_file(ImportRequest(log, study.measure_settings)))
    with study.transaction():
        for number in range(trip_count):
            ids = store.put(replace(files[number % len(files)], path=folder / str(number) / f"{number}.csv"))
            store.update(ids, driver=f"Simulated driver {number // _TRIPS_PER_DRIVER + 1}")
    return study


def small_fleets(folder: Path) -> None:
    for count in (100, 1000):
        with fleet(folder, count) as study:
            show(f"Judging {count:,} trips of 20 minutes", seconds(study.fleet.load, repeats=1), "s")
            for write, suffixes in (
                (write_report, ("pdf", "html")),
                (write_tables, ("csv", "parquet", "xlsx")),
            ):
                for suffix in suffixes:
                    show(
                        f"    {suffix}",
                        seconds(partial(write, study, folder / f"out.{suffix}"), repeats=1),
                        "s",
                    )
        windows = pd.read_parquet(folder / "out windows.parquet")
        theirs = seconds(partial(windows.to_excel, folder / "peer.xlsx", engine="xlsxwriter"), 1)
        show("    pandas.to_excel for the windows", theirs, "s")


def fleet_year(folder: Path) -> None:
    """`roadjury report` as a whole process, on a judged study."""
    build_fleet_year(study := folder / "year.roadjury")
    for name, options in (("The fleet's report", []), ("One driver's report", ["--driver", "Driver 1"])):
        command = [sys.executable, "main.py", "report", study, *options, "--out", out := folder / "year.pdf"]
        took_s, peak_mib = process_cost(command, repeats=1)
        show(
            f"{name} on {TRIPS:,} trips ({len(PdfReader(out).pages)} pages, {peak_mib:.0f} MiB)", took_s, "s"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        fleet_year(Path(scratch))
        small_fleets(Path(scratch))
