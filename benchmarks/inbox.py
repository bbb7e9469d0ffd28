"""The inbox: the time from a key press to the next episode on the screen, on simulated drives.

Needs a screen; without one, `xvfb-run -a python -m benchmarks.inbox`. An argument gives the number of trips
in the large study.
"""

import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.fleet_year import build_fleet_year
from benchmarks.timing import seconds, show
from roadjury.engine.pipeline import measure
from roadjury.engine.simulate.driver import Harsh
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.gui.app import create_app
from roadjury.gui.pages.inbox.page import InboxPage
from roadjury.gui.qt_guards import dispose
from roadjury.gui.shell.waiting import wait_until_idle
from roadjury.gui.shell.window import MainWindow
from roadjury.sessions.roads.demo import add_simulated_town
from roadjury.sessions.study import Study

_REVIEWS, _LOOKING_MS = 100, 300
_DRIVES, _DRIVE_S, _RATE_HZ = 20, 3600, 25


def hour_long_drives(folder: Path) -> Study:
    study = Study.create(folder / "drives.roadjury")
    add_simulated_town(study, folder)
    for seed in range(_DRIVES):
        drive = simulate_drive(seed, _DRIVE_S, briskness=0.3, harsh=list(Harsh), rate_hz=_RATE_HZ)
        write_plain_csv(drive, log := folder / f"drive {seed}.csv")
        study.trips.add(log)
    return study


def review(window: MainWindow, study: Study, name: str) -> float:
    """Confirms episodes, saving each, and returns the median wait in milliseconds."""
    window.switch_to(study, "inbox")
    wait_until_idle(window, patience_s=900)
    page = window.view.current
    assert isinstance(page, InboxPage)
    window.activateWindow()
    QTest.qWaitForWindowActive(window)
    waits_ms = []
    for row in range(min(_REVIEWS, page.list.count - 1)):
        QTest.qWait(_LOOKING_MS)
        start = time.perf_counter()
        QTest.keyClick(page.list, Qt.Key.Key_C)
        QApplication.processEvents()
        page.repaint()
        waits_ms.append(1000 * (time.perf_counter() - start))
        assert page.list.row == row + 1
    show(f"The next of {page.list.count:,} episodes, {name}; slowest of {len(waits_ms)}", max(waits_ms), "ms")
    return median(waits_ms)


def main(folder: Path, trip_count: int) -> None:
    os.environ["ROADJURY_HOME"] = str(folder)
    study = hour_long_drives(folder)
    build_fleet_year(year := folder / "year.roadjury", trip_count)
    create_app()
    window = MainWindow()
    window.resize(1366, 700)
    window.show()
    record = study.trips.records()[-1]
    reading_ms = 1000 * seconds(lambda: measure(record.load(), record.settings))
    show("    median", review(window, study, "hour-long logs"), "ms", "only reading its log", reading_ms)
    show("    median", review(window, Study.open(year), f"{trip_count:,} trips"), "ms")
    window.close()
    dispose(window)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 50_000)
