"""Runs the examples in the manual's page on Python, in the present folder. The wheel's check runs it too."""

import re
import sys
from pathlib import Path

import pandas as pd

import roadjury.resources
from roadjury.engine.panel.simulated import simulate_ratings
from roadjury.engine.simulate.driver import Harsh
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.engine.workload.simulated import simulate_workload

Path("logs").mkdir()
for seed in range(2):
    drive = simulate_drive(seed, 600, rate_hz=2, harsh=[Harsh.BRAKING])
    rated = {"workload": simulate_workload(drive.truth, drive.time_s, seed, seed)}
    write_plain_csv(drive, Path(f"logs/simulated {seed}.csv"), extra=rated)

Path("ratings").mkdir()
rules = pd.read_csv(roadjury.resources.FOLDER / "published_rules.csv").iloc[:, :4]
for number, ratings in enumerate(simulate_ratings(3)):
    rules.assign(rating=ratings).to_csv(f"ratings/simulated expert {number}.csv", index=False)

page = (roadjury.resources.FOLDER.parent / "docs" / "python.md").read_text(encoding="utf-8")
examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
exec("\n".join(examples), {})
assert "PySide6" not in sys.modules
print(f"Ran {len(examples)} examples.")
