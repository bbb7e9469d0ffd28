"""From ratings to a judged trip and a workload model, through the window, and back after reopening."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from roadjury.engine.workload.examples import Protocol
from roadjury.engine.workload.model import Learner
from roadjury.gui.widgets import dialogs
from roadjury.sessions.study import Study

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key


@pytest.fixture
def walk(window, qtbot, settle, drop, tmp_path, monkeypatch):
    """Given a study with eight experts and a trip on show; returns the reopened study's workload model."""
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)

    def visit(key):
        qtbot.mouseClick(window.view.sidebar.buttons[key], LEFT)
        settle()
        return window.view.current

    def press(*keys):
        for key in keys:
            (qtbot.keyClicks if isinstance(key, str) else qtbot.keyClick)(window.focusWidget(), key)
            qtbot.wait(5)

    def go(rated_trip):
        trip_page = visit("trip")
        before, picture = trip_page.pane.verdicts.score, trip_page.pane.timeline.grab().toImage()
        experts = visit("experts")
        experts.name.setFocus()
        press("Simulated expert 9", Key.Key_Return)
        assert len(experts.table.rows) == 9

        rate = visit("rate")
        rate.desk.seat(window.workspace.panel.experts()[-1], hide_the_rest=False)
        press(Key.Key_Return, "555", "9" * 135)
        assert (window.workspace.panel.panel().ratings[-1] == 9).all()
        after = visit("trip").pane.verdicts.score
        assert np.nanmean(after) > np.nanmean(before) and trip_page.pane.timeline.grab().toImage() != picture

        trip_page.details.setCurrentIndex(4)
        qtbot.keyClick(trip_page.details.jury_box.content.quantifier, Key.Key_Down)
        lenient = trip_page.pane.verdicts.score
        assert "most" in trip_page.subtitle.text() and np.nanmean(lenient) < np.nanmean(after)

        drop(rated_trip)
        rated = window.workspace.trips.record(window.workspace.current_trip_id)
        workload = visit("workload")
        workload.show_driver(rated.driver)
        bar = workload.settings_bar
        for choice, value in (
            (bar.learner, Learner.SVM),
            (bar.levels, (3, 5)),
            (bar.protocol, Protocol.HALVES),
        ):
            choice.choose(value)
        settle()
        qtbot.mouseClick(workload.train_one, LEFT)
        settle()
        window.workspace.show_trip(rated.id)
        estimate = visit("trip").pane.trip.workload.estimate

        path = window.workspace.study.path
        window.switch_to(Study.create(tmp_path / "another.roadjury"), "start")
        drop(path)
        assert len(visit("experts").table.rows) == 9
        np.testing.assert_array_equal(visit("trip").pane.verdicts.score, lenient)
        window.workspace.show_trip(
            next(r.id for r in window.workspace.trips.records() if r.file == rated_trip)
        )
        settle()
        np.testing.assert_array_equal(window.view.current.pane.trip.workload.estimate, estimate)
        return window.workspace.study.workload.model_for(rated.driver)

    return go


def test_on_the_demo_which_shows_results_in_one_click(window, qtbot, settle, walk):
    qtbot.mouseClick(window.view.current.demo, LEFT)
    settle()
    page = window.view.current
    assert page.title.text().startswith("Simulated") and page.pane.trip.workload and page.pane.judged.episodes
    model = walk(window.workspace.trips.records()[2].file)
    assert (model.learner, len(model.levels)) == (Learner.SVM, 3)


def test_on_the_published_panel_and_real_drives(window, shared, drop, walk):
    drop(*(shared / "data" / "panel").glob("*.csv"))
    drop(shared / "data" / "trips" / "bmw" / "dataset1_car.csv")
    assert window.view.current.pane.trip.measured.distance_km == pytest.approx(3.06, rel=0.01)
    model = walk(shared / "data" / "workload" / "participant_1.csv")
    assert model.levels.means == pytest.approx([1.91, 477.26, 908.15], abs=2)
