import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from roadjury.engine.panel.clips import Clip
from roadjury.gui.pages.rating.clip_view import ClipView
from roadjury.gui.pages.rating.desk import open_pack
from roadjury.gui.pages.rating.sheets import ClipIntroduction, Farewell
from roadjury.sessions.panel.check_round import ClipSource
from roadjury.sessions.panel.packs import export_pack, merge_packs, read_returned_pack
from roadjury.sessions.study import Study
from tests.engine.video.numbered import number_of, write_numbered
from tests.workload_samples import write_log

Key = Qt.Key


def begin_check_round(store):
    """Four clips: a bend, a stop, a log without steering, and one that stands still at first."""
    ones = np.ones(90)
    signals = [(30 * ones, 4 * ones), (np.linspace(60, 0, 90), 0 * ones), (130 * ones, np.nan * ones)]
    signals.append((np.linspace(-20, 20, 90).clip(0), ones))
    clips = [
        Clip(speed, 0 * ones, lateral, (2.0, 7.0), None if at else 50.0)
        for at, (speed, lateral) in enumerate(signals)
    ]
    source = ClipSource(trip_id=1, start_s=0, features=[50, 0, 0, 0], peaks_ms2=[0, 0, 0], reference_kmh=50)
    store.check.begin([(clip, source) for clip in clips], repeated=1, after_round=1)


@pytest.fixture
def store(tmp_path):
    store = Study.create(tmp_path / "elsewhere.roadjury").panel
    store.add_expert("Anna", np.full(135, 5))
    begin_check_round(store)
    return store


def test_clips_are_rated_in_a_pack_which_resumes_and_returns_the_answers(window, store, tmp_path, press):
    [anna], path = store.experts(), tmp_path / "anna.rjpack"
    export_pack(store, anna, path)
    open_pack(window.workspace, path)
    page = window.view.page("rate")
    press(Key.Key_Return, "38")
    assert page.view.count.text() == "2 of 5 answered"
    page.toolbar.leave_button.click()
    open_pack(window.workspace, path)
    press(Key.Key_Return, "0", "9", Key.Key_Left)
    assert page.view.terms.buttons[8].is_chosen and not page.view.back_button.isEnabled()
    press("1", "2")
    page.view.back_button.click()
    press("6")
    assert isinstance(page.view, Farewell) and "Clips answered: 5 of 5" in page.view.text.text()
    merge_packs(store, [read_returned_pack(store.study, path)])
    answers = store.check.answers(anna)
    assert [answers[showing.id] for showing in store.check.showings(anna)] == [3, 8, 0, 1, 6]


def test_clips_follow_the_cards_and_show_no_rule(window, page, session, press):
    begin_check_round(window.workspace.panel)
    press("r", "f")
    assert isinstance(page.view, ClipIntroduction)
    press(Key.Key_Return)
    for _ in range(5):
        assert isinstance(page.view, ClipView)
        for time_s in (None, 0, 4.5, 8.9):
            page.view.stage.show_moment(time_s)
            page.view.grab()
        words = " ".join(
            [
                *(each.text() for each in page.findChildren(QLabel) if each.isVisible()),
                *page.view.stage.scene.pedal_names,
            ]
        )
        assert not {"light", "medium", "strong", "slow", "fast"} & set(words.lower().split())
        press("5")
    assert isinstance(page.view, Farewell)


@pytest.mark.parametrize("is_wanted", [False, True])
def test_a_clips_video_shows_only_if_the_facilitator_asks(window, tmp_path, press, qtbot, is_wanted):
    study = window.workspace.study
    study.trips.add(write_log(tmp_path / "log.csv", 1, 60, rated=False))
    write_numbered(video := tmp_path / "dashcam.mp4", 10)
    study.videos.attach(1, video)
    study.videos.mark(1, trip_time_s=0, video_time_s=0)
    study.panel.add_expert("Anna", np.full(135, 5))
    begin_check_round(study.panel)
    window.show_page("rate")
    page = window.view.page("rate")
    qtbot.waitUntil(lambda: page.view is not None and page.view.video.isVisible())
    page.view.video.setChecked(is_wanted)
    press(Key.Key_Return, Key.Key_Return)
    page.view.stage.set_moving(False)
    qtbot.waitUntil(lambda: page.view.stage.road.isVisible() != is_wanted)
    if is_wanted:
        picture = page.view.video.view.picture
        qtbot.waitUntil(lambda: bool(picture.image) and number_of(picture.image) == int(4.5 * 25))
