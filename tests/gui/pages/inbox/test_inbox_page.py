import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from roadjury.sessions.casework.reviews import REASONS
from roadjury.sessions.fleet.selection import Selection
from tests.engine.video.numbered import number_of, write_numbered

Key = Qt.Key
STOPS_MS2 = {"Ann": (4, 7), "Bo": (5, 6)}


def write_drive(path, driver, stops_ms2):
    """At 72 km/h due north, halving the speed once a minute as hard as given."""
    time_s = np.arange(0, 60 * len(stops_ms2) + 60, 0.1)
    corners = [
        corner
        for minute, stop_ms2 in enumerate(stops_ms2, start=1)
        for corner in ((60 * minute, 20), (60 * minute + 10 / stop_ms2, 10), (60 * minute + 40, 20))
    ]
    speed_ms = np.interp(time_s, *np.transpose(corners))
    position = {"latitude": 50 + speed_ms.cumsum() / 10 / 111_200, "longitude": 8.0}
    columns = {"time_s": time_s, "speed_kmh": 3.6 * speed_ms, **position, "driver": driver}
    pd.DataFrame(columns).to_csv(path, index=False)


@pytest.fixture
def page(window, settle, tmp_path):
    for driver, stops_ms2 in STOPS_MS2.items():
        write_drive(log := tmp_path / f"{driver} log.csv", driver, stops_ms2)
        window.workspace.trips.add(log)
    window.show_page("inbox")
    settle()
    return window.view.current


@pytest.fixture
def press(window, qtbot, settle):
    """Types on whatever has the keyboard, as a user does."""

    def keys(*strokes):
        for stroke in strokes:
            for key in stroke if isinstance(stroke, str) else [stroke]:
                qtbot.keyClick(QApplication.activePopupWidget() or window.focusWidget(), key)
        window.activateWindow()  # Without a screen, a closed menu leaves no window active.
        settle()

    return keys


def stored(window, column):
    return window.workspace.study.fleet.load().episodes[column].tolist()


def test_the_whole_fleets_episodes_are_listed_worst_first_with_traces_and_map(page):
    assert [page.queue[row].driver for row in range(page.list.count)] == ["Ann", "Bo", "Bo", "Ann"]
    assert page.view.headline.text().startswith("Hard braking: ") and "72 km/h" in page.view.headline.text()
    assert "speeding was not judged" in page.view.grounds.text()
    start_s, end_s = page.view.timeline.span_s
    assert start_s < 120 < end_s < start_s + 45 and page.view.route.isVisible()


def test_every_kind_of_review_is_made_by_keyboard_and_moves_on(page, window, press):
    press("c", "d2", "n", "cracked", Key.Key_Return, "k")
    assert stored(window, "decision") == ["confirmed", "dismissed", "confirmed", ""]
    assert stored(window, "reason")[1] == REASONS[1]
    assert (stored(window, "note")[2], stored(window, "coached")) == ("cracked", [False, False, True, False])
    assert page.list.row == 3 and page.subtitle.text() == "1 to review · 2 confirmed · 1 dismissed"
    assert window.workspace.study.fleet.load().drivers.episodes.to_dict() == {"Ann": 2, "Bo": 1}
    press(Key.Key_Up, "r")
    assert stored(window, "decision")[2] == "" and page.list.row == 2


def test_undo_returns_to_the_episode_even_after_it_has_left_the_list(page, window, press, settle):
    press("c", "d1")
    window.commands["undo"].trigger()
    assert stored(window, "decision")[:2] == ["confirmed", ""] and page.list.row == 1
    for key in ("start", "inbox"):
        window.show_page(key)
        settle()
    assert page.list.count == 3
    window.commands["undo"].trigger()
    settle()
    assert (page.list.count, page.list.row, stored(window, "decision")[0]) == (4, 0, "")
    window.commands["redo"].trigger()
    assert stored(window, "decision")[0] == "confirmed"


def test_a_half_typed_note_stays_with_its_own_episode_and_escape_drops_it(page, window, press, qtbot):
    press("n", "wet")
    second = page.list.visualRect(page.list.model().index(1, 0)).center()
    qtbot.mouseClick(page.list.viewport(), Qt.MouseButton.LeftButton, pos=second)
    assert page.list.row == 1
    press("n", "oops", Key.Key_Escape, Key.Key_Down)
    assert stored(window, "note") == ["wet", "", "", ""] and page.list.row == 2


def test_typing_is_never_taken_for_a_decision(page, window, press, settle):
    press("n", "a ")
    window.workspace.trips.tag([1], "from an import")
    settle()
    press("duck", Key.Key_Return)
    page.filters.choices["driver"].setFocus()
    press("ck")
    assert stored(window, "note")[0] == "a duck" and set(stored(window, "decision")) == {""}


def test_the_list_follows_the_shared_filter_and_the_state(page, window, press, settle, qtbot):
    window.workspace.select(Selection(driver="Bo"))
    settle()
    assert {page.queue[row].driver for row in range(page.list.count)} == {"Bo"}
    press("d1")
    page.state.setFocus()
    qtbot.keyClicks(page.state, "Dism")
    settle()
    assert page.list.count == 1 and page.list.line(0).is_dismissed


def test_enter_opens_the_trip_at_the_episode(page, window, press):
    press(Key.Key_Down, Key.Key_Return)
    trip = window.view.current
    assert trip.title.text() == "Bo log" and trip.playhead.time_s == page.item.episode.peak_s


def test_the_next_log_is_read_ahead_and_a_missing_one_leaves_the_kept_seconds(
    page, window, press, tmp_path, qtbot, settle
):
    def samples():
        return len(page.view.timeline.lanes[0].curves[0].values)

    qtbot.wait(100)
    settle()
    qtbot.keyClick(page.list, Key.Key_Down)
    assert samples() > 300
    (tmp_path / "Bo log.csv").unlink()
    window.workspace.trips.tag([1], "a change")
    qtbot.waitUntil(page.view.log_problem.isVisible, timeout=20_000)
    assert 30 < samples() < 50 and page.view.route.isVisible()


def test_an_empty_inbox_says_so_and_its_keys_do_nothing(page, window, press, settle):
    press("cccc")
    page.mark_stale()
    settle()
    press("cdk", Key.Key_Return, Key.Key_Space, Key.Key_Left)
    assert page.list.count == 0 and page.list.empty_text == "Nothing to review."
    assert window.view.current is page and stored(window, "coached") == [False] * 4


def test_an_episode_shows_its_own_frame_and_space_plays_it(page, window, press, tmp_path, qtbot, settle):
    window.workspace.study.videos.attach(2, write_numbered(tmp_path / "bo.mp4", 130, rate=1))
    settle()
    video = page.view.video
    assert not video.isVisible()
    press(Key.Key_Down)
    peak_s = page.item.episode.peak_s
    qtbot.waitUntil(
        lambda: bool(video.picture.image) and number_of(video.picture.image) == int(peak_s), timeout=10_000
    )
    press(Key.Key_Space)
    assert video.isVisible() and video.is_playing and page.view.timeline.cursor_s < peak_s
    press(Key.Key_Space)
    assert not video.is_playing
