"""Reports and exported tables for a fleet of simulated trips."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.timing import seconds, show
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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for count in (100, 1000):
            study = fleet(Path(scratch), count)
            for write, suffixes in (
                (write_report, ("pdf", "html")),
                (write_tables, ("csv", "parquet", "xlsx")),
            ):
                for suffix in suffixes:
                    work = partial(write, study, Path(scratch) / f"out.{suffix}")
                    show(f"{suffix} for {count:,} trips of 20 minutes", seconds(work, repeats=1), "s")
            windows = pd.read_parquet(Path(scratch) / "out windows.parquet")
            theirs = seconds(partial(windows.to_excel, Path(scratch) / "peer.xlsx", engine="xlsxwriter"), 1)
            show(f"pandas.to_excel for the windows of {count:,} trips", theirs, "s")
            study.close()
