import subprocess
import sys
from pathlib import Path

from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv

WITHOUT_STREAMS = "import sys; from roadjury.main import main; sys.stdout = sys.stderr = None; main()"


def test_a_command_works_without_standard_streams(tmp_path):
    write_plain_csv(simulate_drive(1, 60), tmp_path / "log.csv")
    command = [
        sys.executable,
        "-c",
        WITHOUT_STREAMS,
        "analyse",
        tmp_path / "log.csv",
        "--out",
        tmp_path / "out",
    ]
    assert subprocess.run(command, cwd=Path(__file__).parents[2]).returncode == 0
    assert (tmp_path / "out" / "trips.csv").exists()
