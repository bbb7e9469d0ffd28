"""Type-1 inference beside scikit-fuzzy's, and the whole comparison at the size of the paper's data."""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.timing import process_cost, seconds, show
from benchmarks.type1_peer import control_system
from roadjury.engine.fuzzy.rules import INPUTS, RULES, published_rule_base
from roadjury.engine.fuzzy.type1 import infer_type1
from roadjury.engine.panel.scale import term_name
from roadjury.engine.panel.simulated import simulate_ratings
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.engine.style.profile import load_profile
from roadjury.engine.trips.trip import Role
from roadjury.sessions.export.table_files import write_table

PAPER_WINDOWS = 245_000
_DRIVE_S = 7200


def type1() -> None:
    variables, styles = load_profile("published").variables, published_rule_base().styles
    inputs = np.random.default_rng(0).uniform(0, [v.top for v in variables], (PAPER_WINDOWS, 4))
    peer, few = control_system(variables, styles), inputs[:5000]
    theirs = len(few) / seconds(lambda: peer(few), repeats=1)
    ours = len(inputs) / seconds(lambda: infer_type1(inputs, variables, styles))
    show("Type-1 inference", ours, "windows/s", "scikit-fuzzy's control system", theirs)
    difference = np.abs(infer_type1(few, variables, styles) - peer(few)).max()
    show("Largest difference from its scores", difference, "")


def write_inputs(folder: Path) -> list[Path]:
    """Simulated 1 Hz GPS logs in `folder`/trips. Returns the tables of eight simulated experts."""
    (folder / "trips").mkdir()
    for seed in range(int(1.06 * PAPER_WINDOWS * 5 / _DRIVE_S)):  # Some windows stand still.
        drive = simulate_drive(seed, _DRIVE_S, briskness=seed % 5 / 8, rate_hz=1)
        write_plain_csv(drive, folder / "trips" / f"{seed}.csv", (Role.X, Role.Y, Role.SPEED))
    rules = dict(zip(INPUTS, map(list, zip(*RULES, strict=True)), strict=True))
    tables = [folder / f"expert {number}.csv" for number in range(8)]
    for path, ratings in zip(tables, simulate_ratings(len(tables)), strict=True):
        write_table(path, rules | {"driving_style": [term_name(term) for term in ratings]})
    return tables


def whole_command(folder: Path) -> None:
    tables = write_inputs(folder)
    command = [sys.executable, "main.py", "compare", folder / "trips", "--ratings", *tables, "--out", folder]
    wall_s, peak_mib = process_cost(command, repeats=1)
    windows = (folder / "styles.csv").read_bytes().count(b"\n") - 1
    show(f"compare, logs to tables, {windows:,} windows and eight experts", wall_s, "s")
    show("Its largest process", peak_mib, "MiB")


if __name__ == "__main__":
    type1()
    with tempfile.TemporaryDirectory() as scratch:
        whole_command(Path(scratch))
