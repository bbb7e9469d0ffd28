"""How long each job takes in the window, and the longest time for which the window does not answer.

Needs a screen; without one, `xvfb-run -a python -m benchmarks.stalls`.
"""

import os
import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QTabBar

from benchmarks.timing import show
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.gui.app import create_app
from roadjury.gui.pages.panel.exchange import import_ratings
from roadjury.gui.pages.panel.sending import send_packs
from roadjury.gui.qt_guards import dispose
from roadjury.gui.shell.page_list import PAGES, preload_pages
from roadjury.gui.shell.waiting import is_busy, wait_until_idle
from roadjury.gui.shell.window import MainWindow
from roadjury.gui.widgets import dialogs
from roadjury.sessions.panel.packs import export_pack
from roadjury.sessions.study import Study


def page(window: MainWindow, key: str) -> Any:
    window.show_page(key)
    while not window.view.is_settled:
        QTest.qWait(1)
    return window.view.current


def export(window: MainWindow, command: str) -> None:
    window.commands[command].trigger()
    window.findChildren(QDialog)[-1].accept()


def merge(window: MainWindow) -> None:
    path = window.workspace.study.path.with_name("returned.rjpack")
    export_pack(window.workspace.panel, window.workspace.panel.experts()[0], path)
    import_ratings(window.workspace, [path])


JOBS: dict[str, Callable[[MainWindow], object]] = {
    "reading": lambda window: window.workspace.importer.reread(),
    "fleet": lambda window: page(window, "fleet"),
    "trip": lambda window: page(window, "trip"),
    "training": lambda window: page(window, "workload").train(["Simulated driver 1"]),
    "calibrating": lambda window: page(window, "profile").calibration.content.start.click(),
    "comparing": lambda window: page(window, "compare"),
    "agenda": lambda window: page(window, "agreement").tabs.setCurrentIndex(1),
    "cards": lambda window: send_packs(page(window, "experts"), ()),
    "merging": merge,
    "tables": lambda window: export(window, "export_tables"),
    "report": lambda window: export(window, "export_report"),
}
"""How to start each kind of job on the demo study."""


def run_job(window: MainWindow, job: str, begin: Callable[[], object]) -> None:
    """A timer beats every 2 ms; the longest wait between two beats is the stall."""
    loop, timer, beats = QEventLoop(), QTimer(interval=2), [time.perf_counter()]
    busy_until = beats[0]

    def beat() -> None:
        nonlocal busy_until
        beats.append(time.perf_counter())
        if is_busy(window) or any(t.name == "preload" for t in threading.enumerate()) or len(beats) <= 3:
            busy_until = beats[-1]
        elif beats[-1] - busy_until > 0.3:
            loop.quit()

    timer.timeout.connect(beat)
    timer.start()
    QTimer.singleShot(0, begin)
    loop.exec()
    timer.stop()
    show(f"{job} ({busy_until - beats[0]:.2f} s), longest stall", 1000 * np.diff(beats).max(), "ms")


def visit_pages(window: MainWindow, study: str) -> None:
    for key in PAGES:
        run_job(window, f"{study}: the {key} page", partial(window.show_page, key))
        for bar in window.view.current.findChildren(QTabBar):
            for tab in [*range(1, bar.count()), 0] if bar.isVisible() else ():
                run_job(window, f"    its tab {bar.tabText(tab)}", partial(bar.setCurrentIndex, tab))


def on_the_demo(window: MainWindow) -> None:
    run_job(window, "Making the demo", window.commands["demo"].trigger)
    visit_pages(window, "Demo")
    for name, begin in JOBS.items():
        window.show_page("start")
        run_job(window, f"Demo: {name}", partial(begin, window))
    window.show_page("trip")
    wait_until_idle(window)
    run_job(window, "Changing the theme", partial(window.set_theme, "dark"))


def on_a_long_trip(window: MainWindow, folder: Path) -> None:
    write_plain_csv(simulate_drive(1, 36_000, rate_hz=100), folder / "ten hours.csv")
    window.switch_to(Study.create(folder / "long.roadjury"), "start")
    wait_until_idle(window)
    run_job(window, "Opening ten hours at 100 Hz", partial(window.opener.open, [folder / "ten hours.csv"]))
    visit_pages(window, "Ten hours")


def on_a_fleet(window: MainWindow, folder: Path) -> None:
    (logs := folder / "fleet").mkdir()
    for number in range(1000):
        if number < 20:
            write_plain_csv(simulate_drive(number, 1200, rate_hz=1), logs / f"{number}.csv")
        else:
            shutil.copy(logs / f"{number % 20}.csv", logs / f"{number}.csv")
    window.switch_to(Study.create(folder / "fleet.roadjury"), "start")
    wait_until_idle(window)
    run_job(window, "Reading 1,000 trips of 20 minutes", partial(window.opener.open, [logs]))
    window.switch_to(Study.create(folder / "other.roadjury"), "start")
    wait_until_idle(window)
    run_job(window, "Reopening them", partial(window.opener.open, [folder / "fleet.roadjury"]))
    run_job(window, "Judging them again", partial(window.workspace.set_speed_limit, 80))
    for name in ("report", "tables"):
        run_job(window, f"1,000 trips: {name}", partial(JOBS[name], window))
    visit_pages(window, "1,000 trips")


def main(folder: Path) -> None:
    os.environ["ROADJURY_HOME"] = str(folder)
    create_app()
    window = MainWindow()
    window.resize(1366, 700)
    window.show()
    with patch.multiple(
        dialogs,
        confirm=lambda *_: True,
        ask_folder=lambda *_: folder / "cards",
        ask_save_path=lambda *args: folder / f"out{next(iter(args[3]))}",
    ):
        run_job(window, "Loading the pages' code", preload_pages)
        on_the_demo(window)
        on_a_long_trip(window, folder)
        on_a_fleet(window, folder)
    window.close()
    dispose(window)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
