"""A fleet's year, 50,000 trips of an hour: opening, filtering, a driver, a merge, a report, and importing.

Needs a screen and 1 GB of scratch space; without a screen, `xvfb-run -a python -m benchmarks.fleet_year`.
Arguments: the number of trips. Memory is measured on Linux and macOS.
"""

import multiprocessing
import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import astuple, replace
from datetime import date, datetime, timedelta
from pathlib import Path

import numpy as np

from roadjury.engine.panel.simulated import simulate_ratings
from roadjury.engine.simulate.driver import Harsh
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.sessions.fleet.selection import Selection
from roadjury.sessions.fleet.verdict_rows import EPISODE_FIELDS, JOURNEY_FIELDS
from roadjury.sessions.study import Study

TRIPS, VANS, MEASURED_TRIPS = 50_000, 50, 8
_FIRST_DAY, _DAYS = datetime(2026, 1, 1), 365
_TRIPS_PER_COMMIT = 2000


def build_fleet_year(path: Path, trip_count: int = TRIPS) -> None:
    """Writes a judged study. A few simulated hours are measured, and their rows repeated with other names."""
    (logs := path.with_name("logs")).mkdir()
    for seed in range(MEASURED_TRIPS):
        drive = simulate_drive(
            seed, 3600, briskness=seed / 20 - 0.1, harsh=list(Harsh)[: seed % 4], rate_hz=2
        )
        write_plain_csv(drive, logs / f"{seed}.csv")
    with Study.create(path) as study:
        for number, ratings in enumerate(simulate_ratings(8)):
            study.panel.add_expert(f"Simulated expert {number}", ratings, is_simulated=True)
        study.trips.add(logs)
        study.fleet.catch_up()
        for start in range(0, trip_count, _TRIPS_PER_COMMIT):
            _repeat_trips(study, range(start, min(start + _TRIPS_PER_COMMIT, trip_count)), trip_count)
        study.trips.remove(range(1, MEASURED_TRIPS + 1))
        study.casework.mark_coaching("Driver 1", date(2026, 7, 1))


def _repeat_trips(study: Study, numbers: range, trip_count: int) -> None:
    database, rng = study.database, np.random.default_rng(numbers.start)
    records = study.trips.records(range(1, MEASURED_TRIPS + 1))
    verdicts = database.query("SELECT * FROM verdict WHERE trip_id <= ? ORDER BY trip_id", (MEASURED_TRIPS,))
    keys = database.query(
        "SELECT key FROM trip_arrays WHERE trip_id <= ? ORDER BY trip_id", (MEASURED_TRIPS,)
    )
    blobs = [database.blob(key) for (key,) in keys]
    with database.transaction() as changes:
        for number in numbers:
            van, trip_id = number % VANS + 1, MEASURED_TRIPS + 1 + number
            kind = int(rng.binomial(MEASURED_TRIPS - 1, van / (VANS + 1)))
            start = _FIRST_DAY + timedelta(seconds=number * _DAYS * 86_400 // trip_count)
            record = replace(
                records[kind],
                id=trip_id,
                name=f"van{van}_{start:%Y%m%d_%H%M%S}",
                sha256=rng.bytes(32).hex(),
                driver=f"Driver {van}",
                vehicle=f"Van {van}",
                start_time=start.isoformat(),
            )
            changes.execute(
                f"INSERT INTO trip VALUES ({', '.join('?' * len(vars(record)))})", astuple(record)
            )
            changes.execute(
                "INSERT INTO trip_tag VALUES (?, ?)", (trip_id, "day" if 6 <= start.hour < 20 else "night")
            )
            changes.execute("INSERT INTO trip_place VALUES (?, 0, NULL, 0, 0)", (trip_id,))
            changes.execute(
                "INSERT INTO trip_arrays VALUES (?, 'measured', ?)", (trip_id, key := f"{trip_id:032}")
            )
            changes.execute("INSERT INTO blob VALUES (?, ?)", (key, blobs[kind]))
            _, jury, revision, journeys, episodes = verdicts[kind]
            rows = _for_trip(journeys, JOURNEY_FIELDS, trip_id), _for_trip(episodes, EPISODE_FIELDS, trip_id)
            changes.execute("INSERT INTO verdict VALUES (?, ?, ?, ?, ?)", (trip_id, jury, revision, *rows))


def _for_trip(stored: bytes, fields: tuple[str, ...], trip_id: int) -> bytes:
    rows = np.frombuffer(stored, "<f8").reshape(-1, len(fields)).copy()
    rows[:, fields.index("trip_id")] = trip_id
    return rows.tobytes()


def peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


@contextmanager
def timed(name: str) -> Iterator[None]:
    began, began_cpu = time.perf_counter(), time.process_time()
    yield
    seconds, cpu_seconds = time.perf_counter() - began, time.process_time() - began_cpu
    print(
        f"{name:44}{seconds * 1000:9,.0f} ms{cpu_seconds * 1000:9,.0f} ms of CPU{peak_mb():7.0f} MB",
        flush=True,
    )


def in_the_window(path: Path) -> None:
    from PySide6.QtCore import Qt, QTimer

    from roadjury.gui.app import create_app
    from roadjury.gui.pages.panel.exchange import import_ratings
    from roadjury.gui.shell.page_list import PAGES
    from roadjury.gui.shell.waiting import is_busy, wait_until_idle
    from roadjury.gui.shell.window import MainWindow
    from roadjury.sessions.panel.judgements import Answer, Kind
    from roadjury.sessions.panel.packs import Pack, export_pack

    app, window = create_app(), MainWindow()
    window.resize(1366, 700)
    window.show()
    for entry in PAGES.values():
        entry.load()  # As the program does in the background when it starts.
    wait_until_idle(window)

    def step(name: str, act: Callable[[], object], is_done: Callable[[], bool] | None = None) -> None:
        with timed(name):
            act()
            while not (is_done() if is_done else not is_busy(window)):
                time.sleep(0.002)
                app.processEvents()
            window.repaint()
        wait_until_idle(window)

    def shows_drivers() -> bool:
        return window.view.current_key == "fleet" and len(window.view.current.drivers.rows) > 0

    step("Open to the drivers' table", lambda: window.opener.open([path]), shows_drivers)
    workspace, page = window.workspace, window.view.current
    quarter = Selection(date(2026, 4, 1), date(2026, 6, 30))
    step("Filter the drivers by a quarter", lambda: workspace.select(quarter))
    step("Filter the drivers by a tag", lambda: workspace.select(Selection(tag="day")))
    workspace.select(Selection())
    step("Show all trips", lambda: page.tabs.setCurrentIndex(1))
    for title in ("Trip", "Percentile\n(90% interval)"):
        section = [each.title for each in page.trips.columns].index(title)
        order = Qt.SortOrder.AscendingOrder
        step(
            f"Sort them by {title.split()[0].lower()}",
            lambda s=section, o=order: page.trips.sortByColumn(s, o),
        )
    step("Find a text in them", lambda: page.search.setText("van7_"))
    page.search.clear()
    step("Filter them by a quarter", lambda: workspace.select(quarter))
    step("Filter them by a tag", lambda: workspace.select(Selection(tag="day")))
    workspace.select(Selection())
    step("Open a driver, building the page", lambda: workspace.show_driver("Driver 2"))
    step("Open a driver who was coached", lambda: workspace.show_driver("Driver 1"))
    step("Open another driver", lambda: workspace.show_driver("Driver 3"))

    window.show_page("experts")
    export_pack(workspace.panel, workspace.panel.experts()[0], pack := path.with_name("returned.rjpack"))
    with Pack.open(pack) as returned:
        answers = dict.fromkeys(range(135), Answer(Kind.RATED, 5))
        returned.panel.log.record(returned.expert.id, returned.expert.invited_round, answers)
    wait_until_idle(window)
    ticks, ticker, size = [time.perf_counter()], QTimer(interval=5), _bytes_in(path.parent)
    ticker.timeout.connect(lambda: ticks.append(time.perf_counter()))
    ticker.start()
    step("Merge a pack", lambda: import_ratings(workspace, [pack]))
    written_mb = (_bytes_in(path.parent) - size) / 1e6
    print(f"  longest stall {np.diff(ticks).max() * 1000:.0f} ms; {written_mb:.1f} MB written")
    window.close()


def _bytes_in(folder: Path) -> int:
    return sum(each.stat().st_size for each in folder.rglob("*"))


def reports(path: Path) -> None:
    from roadjury.sessions.report.writing import write_report

    with Study.read(path) as study:
        for name, selection in (("fleet's", Selection()), ("driver's", Selection(driver="Driver 1"))):
            with timed(f"Write the {name} report"):
                write_report(study, path.with_name("report.pdf"), selection=selection)


def importing(folder: Path) -> None:
    """Short logs that all have one name, which is the worst case for naming their trips."""
    for count in (10, 400, 4000):
        for number in range(count):
            (log := folder / f"{count}/{number}/data/log.csv").parent.mkdir(parents=True)
            log.write_text("time_s,speed_kmh\n" + "".join(f"{s},{50 + number / 1000}\n" for s in range(10)))
        with Study.create(folder / f"{count}.roadjury") as study:
            for name in ("Import", "Skip"):
                with timed(f"{name} {count:,} logs of one name"):
                    study.trips.add(folder / str(count))


def main(trip_count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ROADJURY_HOME"], path = scratch, Path(scratch, "year.roadjury")
        parts = (
            (build_fleet_year, path, trip_count),
            (reports, path),
            (in_the_window, path),
            (importing, path.parent),
        )
        # A process each, so that its peak memory is its own.
        for part, *arguments in parts:
            process = multiprocessing.get_context("spawn").Process(target=part, args=arguments)
            process.start()
            process.join()
        print(f"{trip_count:,} trips take {path.stat().st_size / 1e6:,.0f} MB on disk.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else TRIPS)
