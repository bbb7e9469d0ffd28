"""A panel of 100 experts over three rounds in the real window, and the short form on the real experts."""

import os
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import krippendorff
import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.timing import SHARED_DATA, seconds, show
from roadjury.engine.panel import short_form
from roadjury.engine.panel.agreement import measure_agreement
from roadjury.engine.panel.alpha import RESAMPLES
from roadjury.engine.panel.panel import Panel, flipped_rules
from roadjury.engine.panel.simulated import simulate_ratings
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.gui.app import create_app
from roadjury.gui.pages.rating.desk import Desk
from roadjury.gui.shell.waiting import wait_until_idle
from roadjury.gui.shell.window import MainWindow
from roadjury.sessions.panel.judgements import Answer, Kind
from roadjury.sessions.panel.packs import export_pack, merge_packs, read_returned_pack
from roadjury.sessions.panel.rating_import import read_panel
from roadjury.sessions.panel.simulated import simulate_check_round
from roadjury.sessions.panel.store import PanelStore
from roadjury.sessions.study import Study

EXPERTS = 100


def large_study(path: Path) -> Study:
    """Every expert rates every rule in every round, and comments on one in twenty. All rate clips too."""
    store = Study.create(path).panel
    with store.study.transaction():
        experts = [store.add_expert(f"Simulated expert {n + 1}", is_simulated=True) for n in range(EXPERTS)]
        for round_ in (1, 2, 3):
            if round_ > 1:
                store.open_round(range(135))
            for number, (expert, terms) in enumerate(
                zip(experts, simulate_ratings(EXPERTS, round_), strict=True)
            ):
                answers = {
                    rule: Answer(Kind.RATED, term, "" if (rule + number) % 20 else f"Remark {number}")
                    for rule, term in enumerate(terms)
                    if (number, round_) != (0, 3)
                }
                store.log.record(expert.id, round_, answers)
    write_plain_csv(simulate_drive(0, 3600, briskness=0.3), log := path.with_name("Simulated drive.csv"))
    store.study.trips.add(log)
    simulate_check_round(store.study)
    return store.study


def time_to_screen(job: str, action: Callable[[], object], repeats: int = 40) -> None:
    """From the action, through saving it, to the painted window."""
    times_ms, cpu_ms = [], []
    for _ in range(repeats):
        QTest.qWait(200)  # Longer than the jobs that follow a change.
        start, cpu_start = time.perf_counter(), time.thread_time()
        action()
        QApplication.processEvents()
        times_ms.append(1000 * (time.perf_counter() - start))
        cpu_ms.append(1000 * (time.thread_time() - cpu_start))
    show(f"{job}, median", float(np.median(times_ms)), "ms")
    show(f"{job}, slowest of {repeats}", max(times_ms), "ms")
    show(f"{job}, most processor time", max(cpu_ms), "ms")


def time_window(study: Study) -> None:
    window = MainWindow()
    window.switch_to(study, "start")
    window.resize(1366, 700)
    window.show()
    window.activateWindow()
    workspace, keys = window.workspace, cycle("192837465")
    newcomer = workspace.panel.add_expert("Simulated newcomer")
    for expert, is_short, job, repeats in (
        (workspace.panel.experts()[0], False, "Key press to the next card, round 3", 100),
        (newcomer, True, "Key press to the next card, short form", short_form.CARD_COUNT - 1),
    ):
        desk = Desk.of(workspace)
        desk.seat(expert, hide_the_rest=True)
        desk.session.begin(is_short=is_short)
        desk.changed.emit()
        wait_until_idle(window)
        time_to_screen(job, lambda: QTest.keyClick(window.focusWidget(), next(keys)), repeats)
        desk.clear()

    def change_a_rating() -> None:
        workspace.panel.log.record(newcomer.id, 1, {0: Answer(Kind.RATED, int(next(keys)))})

    for key in ("experts", "agreement", "check_round", "consensus"):
        workspace.go_to(key)
        wait_until_idle(window)
        time_to_screen(f"Changed rating to the {key} page", change_a_rating)
    slider, moves = window.view.current.quantifier.sliders[0], cycle((Qt.Key.Key_Right, Qt.Key.Key_Left))
    time_to_screen("Moved slider to the consensus page", lambda: QTest.keyClick(slider, next(moves)))
    window.close()


def time_exchange(store: PanelStore, folder: Path) -> None:
    paths = {expert: folder / f"{expert.number}.rjpack" for expert in store.experts()}
    show("Writing 100 packs", seconds(lambda: [export_pack(store, *each) for each in paths.items()], 1), "s")
    empty = Study.untitled(folder / "empty.roadjury")
    empty.set_setting("id", store.study.id)

    def merge() -> None:
        merge_packs(empty.panel, [read_returned_pack(empty, path) for path in paths.values()])

    show("Checking and merging them", seconds(merge, 1), "s")


def time_statistics(panel: Panel) -> None:
    def alpha(ratings: np.ndarray) -> float:
        return krippendorff.alpha(ratings, level_of_measurement="ordinal")

    def with_the_package() -> None:
        random = np.random.default_rng(0)
        for _ in range(RESAMPLES):
            alpha(panel.ratings[:, random.integers(135, size=135)])
        for expert in range(len(panel)):
            alpha(np.delete(panel.ratings, expert, axis=0))

    ours_ms = 1000 * seconds(lambda: measure_agreement(replace(panel)))
    job = "Alpha, its interval and each expert left out"
    show(job, ours_ms, "ms", "krippendorff", 1000 * seconds(with_the_package, 1))


def replay_short_form(panel: Panel) -> None:
    """Each expert's real answers to the cards that they would be dealt; every proposal accepted unchecked."""
    answered = np.array([short_form.replay(ratings) for ratings in panel.ratings])
    completed = replace(panel, ratings=np.array([short_form.propose(each) for each in answered]))
    errors = np.abs(completed.ratings - panel.ratings)[answered == 0]
    show("Short form, proposals within one step", 100 * (errors <= 1).mean(), "%")
    show("Short form, proposals exact", 100 * (errors == 0).mean(), "%")
    unchanged = 135 - len(flipped_rules(panel.rule_base, completed.rule_base))
    show("Short form, consensus classes unchanged", unchanged, "of 135")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ROADJURY_HOME"] = folder
        app = create_app()
        store = large_study(Path(folder) / "large.roadjury").panel
        time_statistics(store.panel(2))
        time_exchange(store, Path(folder))
        time_window(store.study)
        app.shutdown()
    if SHARED_DATA.is_dir():
        replay_short_form(read_panel([SHARED_DATA / "panel"]))


if __name__ == "__main__":
    main()
