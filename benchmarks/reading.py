"""`roadjury analyse` beside `pandas.read_csv`: on ten hours at 100 Hz, and on folders of small files."""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from benchmarks.timing import SHARED_DATA, process_cost, show
from roadjury.engine.simulate.drives import PLAIN_COLUMNS, simulate_drive, write_plain_csv

SCENES = 5000
SHORT_LOGS = 500
EVERY_FILE = "import pandas, pathlib, sys\nfor f in pathlib.Path(sys.argv[1]).iterdir(): pandas.read_csv(f)"


def long_log(hours: float, rate_hz: float) -> dict[str, np.ndarray]:
    """One simulated hour, driven again and again, in the plain layout."""
    drive = simulate_drive(1, min(hours, 1) * 3600, rate_hz=rate_hz)
    laps = max(round(hours), 1)
    columns = {"time_s": (np.arange(laps * len(drive.time_s)) / rate_hz).round(3)}
    for role, (name, factor) in PLAIN_COLUMNS.items():
        values = drive.logged[role] * factor
        onward = values[-1] - values[0] if name in ("x_m", "y_m") else 0
        columns[name] = np.concatenate([values + lap * onward for lap in range(laps)]).round(3)
    return columns


def compare_processes(job: str, source: Path, peer_program: str, repeats: int) -> None:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "main.py", "analyse", source, "--out", out]
        peer = [sys.executable, "-c", peer_program, source]
        # In turns, so that a change in the machine's pace falls on both.
        ours, theirs = np.median(
            [(process_cost(command, 1), process_cost(peer, 1)) for _ in range(repeats)], axis=0
        )
    show(f"{job}, whole process", ours[0], "s", "pandas.read_csv", theirs[0])
    show(f"{job}, peak memory", ours[1], "MiB", "pandas.read_csv", theirs[1])


def time_long_logs(folder: Path) -> None:
    columns = long_log(10, 100)
    moments = np.datetime64("2024-05-17T08:00", "ms") + (columns["time_s"] * 1000).round().astype("m8[ms]")
    layouts = {
        "9 columns": columns,
        "4 columns": {name: columns[name] for name in ("time_s", "x_m", "y_m", "speed_kmh")},
        "dates and degrees": {
            "time": moments,
            "latitude": (48 + columns["y_m"] / 111e3).round(8),
            "longitude": (9 + columns["x_m"] / 74.5e3).round(8),
            "speed_kmh": columns["speed_kmh"],
        },
    }
    for name, layout in layouts.items():
        pyarrow.csv.write_csv(pa.table(layout), folder / "long.csv")
        peer = "import pandas, sys; pandas.read_csv(sys.argv[1])"
        compare_processes(f"3.6 million rows, {name}", folder / "long.csv", peer, repeats=7)


def time_short_logs(folder: Path) -> None:
    (folder / "short").mkdir()
    for seed in range(SHORT_LOGS):
        write_plain_csv(simulate_drive(seed, 300, rate_hz=1), folder / "short" / f"{seed}.csv")
    compare_processes(f"{SHORT_LOGS} logs of five minutes at 1 Hz", folder / "short", EVERY_FILE, repeats=3)


def time_scenes(folder: Path) -> None:
    scenes = sorted((SHARED_DATA / "trips" / "argoverse1").glob("*.csv"))
    if not scenes:
        print("The Argoverse scenes are absent, so the cost per file is not measured.")
        return
    (folder / "scenes").mkdir()
    for at in range(SCENES):
        (folder / "scenes" / f"{at}.csv").write_bytes(scenes[at % len(scenes)].read_bytes())
    compare_processes(f"{SCENES:,} scenes", folder / "scenes", EVERY_FILE, repeats=3)
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    compare_processes(f"{SCENES:,} scenes on one core", folder / "scenes", EVERY_FILE, repeats=3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        time_long_logs(Path(scratch))
        time_short_logs(Path(scratch))
        time_scenes(Path(scratch))
