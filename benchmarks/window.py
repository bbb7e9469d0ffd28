"""The window's speed: its start, pan and zoom, and redraws.

Needs a screen; without one, `xvfb-run -a python -m benchmarks.window`.
"""

import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QApplication

from benchmarks.timing import process_cost, seconds, show
from roadjury.engine.arrays import Floats
from roadjury.engine.panel.owa import Quantifier
from roadjury.engine.panel.simulated import simulate_ratings
from roadjury.engine.simulate.drives import Drive, simulate_drive, write_plain_csv
from roadjury.engine.trips.trip import Role
from roadjury.gui.app import create_app
from roadjury.gui.pages.trip.page import TripPage
from roadjury.gui.plots.timeline import Timeline
from roadjury.gui.qt_guards import dispose
from roadjury.gui.shell.waiting import wait_until_idle
from roadjury.gui.shell.window import MainWindow
from roadjury.sessions.panel.judgements import Answer, Kind
from roadjury.sessions.study import Study

_UNTIL_PAINTED = "window.show(); app.processEvents(); window.grab(); import os; os._exit(0)"
_BARE = "import pyqtgraph as pg; app = pg.mkQApp(); window = pg.PlotWidget(); window.resize(1366, 700)"
_OURS = "import main; from roadjury.gui.app import *; app = create_app(); window = MainWindow()"


def start() -> None:
    ours, bare = (
        process_cost([sys.executable, "-c", f"{code}; {_UNTIL_PAINTED}"], 7)[0] for code in (_OURS, _BARE)
    )
    show("Start to a usable window", ours, "s", "a bare PySide6 and pyqtgraph window", bare)


def frame_rate(set_span: Callable[[float, float], object], duration_s: float) -> float:
    """Over a zoom from the whole trip to a minute of it, panning on the way."""
    widths_s = np.geomspace(duration_s, 60, 120)
    starts_s = (duration_s - widths_s) * (0.5 + 0.4 * np.sin(np.arange(len(widths_s)) / 6))

    def sweep() -> None:
        for start_s, width_s in zip(starts_s, widths_s, strict=True):
            set_span(start_s, start_s + width_s)
            QApplication.processEvents()
            QApplication.processEvents()

    return len(widths_s) / seconds(sweep, 3)


def pyqtgraph_frame_rate(like: Timeline, time_s: Floats, lanes: Sequence[Sequence[Floats]]) -> float:
    """Linked plots with pyqtgraph's own peak downsampling and clipping."""
    peer = pg.GraphicsLayoutWidget(show=True, size=(like.width(), like.height()))
    plots = [peer.addPlot(row=row, col=0) for row in range(len(lanes))]
    for plot, signals in zip(plots, lanes, strict=True):
        for values in signals:
            plot.plot(time_s, values)
        plot.setDownsampling(auto=True, mode="peak")
        plot.setClipToView(True)
        plot.autoRange()
        plot.disableAutoRange()
    for plot in plots[1:]:
        plot.setXLink(plots[0])
    rate = frame_rate(lambda *span: plots[0].setXRange(*span, padding=0), like.duration_s)
    peer.close()
    return rate


def pan_and_zoom(page: TripPage, drive: Drive) -> None:
    motion, timeline = page.pane.trip.motion, page.pane.timeline
    assert motion
    ours = frame_rate(timeline.set_span, timeline.duration_s)
    logged = [
        [drive.logged[Role.SPEED]],
        [drive.logged[Role.ACCEL_X], drive.logged[Role.ACCEL_Y]],
        [drive.logged[Role.ACCEL_Z]],
    ]
    filtered = [[motion.speed_ms], [motion.accel_long_ms2, motion.accel_lat_ms2], [motion.jerk_lat_ms3]]
    for peer, time_s, lanes in (
        ("the log's rows", drive.time_s, logged),
        ("our 10 Hz signals", motion.time_s, filtered),
    ):
        theirs = pyqtgraph_frame_rate(timeline, time_s, lanes)
        show("Pan and zoom, ten hours", ours, "frames/s", f"four pyqtgraph curves of {peer}", theirs)


def redraws(window: MainWindow) -> None:
    workspace = window.workspace
    expert = workspace.panel.experts()[0]
    terms, quantifiers = cycle((1, 9)), cycle((Quantifier(0.3, 0.8), Quantifier(0, 0.5)))
    road = workspace.jury.profile
    profiles = cycle((replace(road, variables=(road.variables[0], *road.variables[:0:-1])), road))

    def rating() -> None:
        workspace.panel.log.record(expert.id, 1, {54: Answer(Kind.RATED, next(terms))})

    def quantifier() -> None:
        workspace.panel.quantifier = next(quantifiers)

    for name, change in (
        ("rating", rating),
        ("quantifier", quantifier),
        ("set", lambda: workspace.set_profile(next(profiles))),
    ):
        took_s = seconds(lambda change=change: (change(), QApplication.processEvents()), 20)
        show(f"A changed {name}, saved, to a redrawn one-hour trip", 1000 * took_s, "ms")


def main(folder: Path) -> None:
    os.environ["ROADJURY_HOME"] = str(folder)
    start()
    write_plain_csv(long_drive := simulate_drive(1, 36_000, rate_hz=100), folder / "ten hours.csv")
    write_plain_csv(simulate_drive(2, 3600), folder / "one hour.csv")

    create_app()
    window = MainWindow()
    window.resize(1366, 700)
    window.show()
    study = Study.create(folder / "benchmark.roadjury")
    for number, ratings in enumerate(simulate_ratings(8)):
        study.panel.add_expert(f"Simulated expert {number}", ratings)
    window.switch_to(study, "start")
    window.opener.open([folder / "ten hours.csv"])
    wait_until_idle(window)
    page = window.view.current
    assert isinstance(page, TripPage)
    pan_and_zoom(page, long_drive)
    window.opener.open([folder / "one hour.csv"])
    wait_until_idle(window)
    redraws(window)
    window.close()
    dispose(window)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
