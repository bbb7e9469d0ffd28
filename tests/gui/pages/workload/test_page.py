import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog

from roadjury.engine.workload.model import Learner
from roadjury.engine.workload.ratings import Ratings
from roadjury.gui.pages.workload import recorder
from roadjury.gui.pages.workload.page import DRIVERS_TAB, MODEL_TAB
from roadjury.gui.widgets import dialogs
from roadjury.sessions.study import Study
from roadjury.sessions.trips.log_files import ImportRequest, import_file
from tests.engine.video.numbered import number_of, write_numbered
from tests.workload_samples import write_log

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def page(window, settle, tmp_path):
    workspace = window.workspace
    for path in (write_log(tmp_path / "ann.csv"), write_log(tmp_path / "bo.csv", 1, 200, rated=False)):
        workspace.trips.put(import_file(ImportRequest(path, workspace.study.measure_settings)))
    window.show_page("workload")
    settle()
    page = window.view.page("workload")
    page.settings_bar.learner.choose(Learner.CONTEXT)
    return page


@pytest.fixture
def choose_bo(page, qtbot, settle):
    def choose():
        qtbot.keyClick(page.driver_choice, Qt.Key.Key_Down)
        settle()

    return choose


@pytest.fixture
def recording(page, choose_bo, qtbot, monkeypatch):
    monkeypatch.setattr(recorder, "COUNTDOWN_S", 0.3)
    choose_bo()
    qtbot.mouseClick(page.standing.action, LEFT)
    dialog = page.ratings.recorder
    dialog.activateWindow()
    qtbot.waitUntil(dialog.slider.hasFocus)
    return dialog


def click_tab(qtbot, page, index):
    qtbot.mouseClick(page.tabs, LEFT, pos=page.tabs.tabRect(index).center())


def test_training_fills_every_view_and_lends_a_marked_model_to_an_unrated_driver(
    page, qtbot, settle, choose_bo
):
    assert "Train a model" in page.standing.text
    with qtbot.waitSignal(page.workspace.workload_changed, timeout=120_000):
        qtbot.mouseClick(page.train_one, LEFT)
    settle()
    model = page.store.model_for("ann")
    assert not page.standing.isVisible()
    assert page.trip_view.correlation.value.text() == f"{model.scores[0].correlation:.2f}"
    assert page.trip_view.route.isVisible()
    click_tab(qtbot, page, MODEL_TAB)
    settle()
    page.model_view.content.scores.selectRow(1)
    assert page.model_view.content.confusion.isVisible()
    assert np.count_nonzero(page.model_view.content.confusion.seconds.any(axis=0)) < len(model.levels)
    click_tab(qtbot, page, DRIVERS_TAB)
    settle()
    assert [name for name, _ in page.drivers_view.content.table.rows] == ["ann"]
    click_tab(qtbot, page, MODEL_TAB)
    choose_bo()
    assert page.standing.isVisible() and page.standing.text.startswith("Not personal")


def test_without_ratings_the_page_says_how_to_get_a_model(page, qtbot, settle, choose_bo):
    choose_bo()
    assert "no model yet" in page.standing.text
    qtbot.mouseClick(page.train_one, LEFT)
    settle()
    assert page.notice.text == "bo: no trip has workload ratings"


def test_cancelled_training_stores_nothing(page, qtbot):
    qtbot.mouseClick(page.train_all, LEFT)
    assert not page.train_one.isEnabled()
    page.workspace.jobs.cancel_all()
    qtbot.waitUntil(lambda: not any(t.name.startswith("job ") for t in threading.enumerate()), timeout=60_000)
    assert page.train_one.isEnabled()
    assert page.store.model_keys() == {}


def test_removing_the_trips_during_training_leaves_an_empty_page(page, qtbot, settle):
    qtbot.mouseClick(page.train_all, LEFT)
    page.workspace.trips.remove(record.id for record in page.workspace.trips.records())
    settle()
    assert not page.trip_view.isVisible()
    assert page.store.personal_models() == {}


def test_a_missing_file_is_named_and_the_last_trip_is_not_left_on_show(page, choose_bo, tmp_path):
    (tmp_path / "bo.csv").unlink()
    choose_bo()
    assert "bo.csv: the file is missing" in page.notice.text
    assert not page.trip_view.timeline.lanes


def test_a_recording_counts_down_and_is_on_disk_while_it_runs(page, recording, qtbot, settle):
    trip_id = page.shown.record.id
    qtbot.keyClick(recording.slider, Qt.Key.Key_Space)
    assert recording.status.text().startswith("Start the video in")
    qtbot.keyClick(recording.slider, Qt.Key.Key_9)
    qtbot.waitUntil(lambda: page.store.ratings(trip_id) is not None)
    on_disk = Study.read(page.workspace.study.path).workload.ratings(trip_id).ratings
    assert on_disk.at(np.array(0.9)) == 1000
    qtbot.mouseClick(recording.timeline.viewport(), LEFT)
    qtbot.keyClick(recording.focusWidget(), Qt.Key.Key_Left)
    qtbot.wait(50)
    qtbot.keyClick(recording, Qt.Key.Key_Escape)
    settle()
    assert page.shown.ratings.values[-2] == 980
    assert page.shown.rating_source == "recorded"


def test_the_recorder_hides_speed_and_route_until_asked(recording, qtbot):
    assert [lane.title for lane in recording.timeline.lanes] == ["Workload, rating points"]
    assert not recording.route.isVisible()
    recording.show_speed.click()
    assert recording.timeline.lanes[0].title == "Speed, km/h" and recording.route.isVisible()


def test_the_recorder_plays_the_video_and_rates_only_what_it_shows(page, recording, qtbot, settle, tmp_path):
    videos, trip_id = page.workspace.study.videos, page.shown.record.id
    videos.attach(trip_id, write_numbered(tmp_path / "a.mp4", 2))
    assert "Match the video" in recording.status.text() and not recording.start.isEnabled()
    videos.mark(trip_id, 40, 0)
    picture, seen = recording.video.picture, []
    qtbot.waitUntil(lambda: picture.image is not None)
    picture.changed.connect(lambda: picture.image and seen.append((picture.time_s, number_of(picture.image))))
    qtbot.keyClick(recording.slider, Qt.Key.Key_9)
    qtbot.keyClick(recording.slider, Qt.Key.Key_Space)
    qtbot.waitUntil(lambda: "video is over" in recording.status.text())
    ratings = page.store.ratings(trip_id).ratings
    assert (ratings.time_s[0], ratings.time_s[-1], ratings.values[0]) == (40, 42, 1000)
    assert len(seen) > 20 and np.median([abs(time_s - 40 - number / 25) for time_s, number in seen]) < 0.3


def test_a_model_without_skill_shows_no_level_and_no_share(page, qtbot, settle):
    noise = np.random.default_rng(1).uniform(0, 100, 40)
    page.store.set_ratings(page.shown.record.id, Ratings.until(np.arange(40) * 15.0, noise, 600), "noise.csv")
    page.train(["ann"])
    settle()
    assert "No level is shown" in page.standing.text and page.trip_view.high.value.text() == "–"
    assert not page.trip_view.stretches.rows and " to " in page.trip_view.correlation.caption.text()


def test_a_discarded_recording_leaves_no_ratings(page, recording, qtbot, settle, monkeypatch):
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    qtbot.mouseClick(recording.start, LEFT)
    qtbot.waitUntil(recording.discard.isEnabled)
    qtbot.mouseClick(recording.discard, LEFT)
    settle()
    assert page.shown.ratings is None


def test_ratings_from_a_file_take_their_offset_and_are_removed_only_on_consent(
    page, settle, monkeypatch, tmp_path
):
    (path := tmp_path / "ratings.csv").write_text("time,rating\n0,1\n10,2\n20,3\n")
    monkeypatch.setattr(dialogs, "ask_file", lambda *_: path)
    monkeypatch.setattr(QInputDialog, "getDouble", lambda *_: (100.0, True))
    _, take, remove = page.ratings_menu.menu().actions()
    take.trigger()
    settle()
    assert page.shown.fragments.rating[100:130:10].tolist() == [1, 2, 3]
    for consent, source in ((False, "ratings.csv"), (True, "in the log")):
        monkeypatch.setattr(dialogs, "confirm", lambda *_, consent=consent: consent)
        remove.trigger()
        settle()
        assert page.shown.rating_source == source


def test_a_trip_assigned_to_a_trained_driver_takes_their_model(page, qtbot, settle, choose_bo, monkeypatch):
    qtbot.mouseClick(page.train_one, LEFT)
    settle()
    choose_bo()
    monkeypatch.setattr(dialogs, "ask_text", lambda *_: "ann")
    qtbot.mouseClick(page.assign, LEFT)
    settle()
    assert (page.shown.record.name, page.shown.inferred.model.is_personal) == ("bo", True)


def test_deleting_a_model_takes_it_off_every_page_and_keeps_the_ratings(
    window, page, qtbot, settle, monkeypatch
):
    def fleet_workloads():
        window.show_page("fleet")
        settle()
        found = window.view.current.whole.trips.workload_trusted_share.notna().tolist()
        window.show_page("workload")
        settle()
        return found

    page.train(None)
    settle()
    assert fleet_workloads() == [True, True]
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    qtbot.mouseClick(page.delete_button, LEFT)
    assert fleet_workloads() == [False, False]
    assert "This trip has ratings" in page.standing.text and not page.delete_button.isVisible()


def test_the_page_opens_on_a_trip_long_enough_to_learn_from(window, settle, tmp_path):
    workspace = window.workspace
    for path in (write_log(tmp_path / "a.csv", 1, 30, rated=False), write_log(tmp_path / "z.csv")):
        workspace.trips.put(import_file(ImportRequest(path, workspace.study.measure_settings)))
    window.show_page("workload")
    settle()
    assert window.view.current.driver_choice.value == "z"
