"""A folder of real 1 Hz trips through the command line and the API, beside a plain notebook."""

import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import SHARED_DATA, process_cost, show

TRIP_ROWS = 1200
_API = "import roadjury, sys; roadjury.analyse(sys.argv[1]).write(sys.argv[2])"


def write_trips(folder: Path, count: int) -> None:
    """Cuts the everyday drives into pieces of twenty minutes, and repeats those until there are `count`."""
    pieces = []
    for path in sorted((SHARED_DATA / "roads" / "everyday").iterdir()):
        log = pd.read_csv(path).dropna(subset="speed_kmh")
        log = log[~log.time_s.round().duplicated()]
        pieces += [
            log[end - TRIP_ROWS : end].to_csv(index=False) for end in range(TRIP_ROWS, len(log), TRIP_ROWS)
        ]
    folder.mkdir()
    for number, piece in enumerate(islice(cycle(pieces), count)):
        (folder / f"{number}.csv").write_text(piece)


def compare(scratch: Path, count: int, repeats: int) -> None:
    write_trips(logs := scratch / str(count), count)
    programs = {
        "a notebook": ["-m", "benchmarks.notebook_peer", logs, scratch],
        "command line": ["main.py", "analyse", logs, "--out", scratch / "command"],
        "API": ["-c", _API, logs, scratch / "api"],
    }
    # In turns, so that a change in the machine's pace falls on all.
    turns = [
        [process_cost([sys.executable, *words], 1)[0] for words in programs.values()] for _ in range(repeats)
    ]
    peer_s, *ours_s = np.median(turns, axis=0)
    for name, own_s in zip(list(programs)[1:], ours_s, strict=True):
        show(f"{count:,} trips, {name}", count / own_s, "trips/s", "a notebook", count / peer_s)


if __name__ == "__main__":
    if not SHARED_DATA.is_dir():
        sys.exit("This benchmark needs the public drives in ../shared.")
    with tempfile.TemporaryDirectory() as folder:
        for count in map(int, sys.argv[1:] or (500, 5000)):
            compare(Path(folder), count, repeats=3 if count <= 500 else 1)
