import shutil

import pytest
from PySide6.QtCore import Qt

from roadjury.gui.state.workspace import Workspace
from roadjury.gui.video.selftest import check_video
from roadjury.gui.video.view import VideoView
from roadjury.gui.widgets import dialogs
from roadjury.sessions.study import Study
from tests.engine.video.numbered import number_of, write_numbered
from tests.workload_samples import write_log

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def space(tmp_path):
    study = Study.create(tmp_path / "study.roadjury")
    study.trips.add(write_log(tmp_path / "log.csv", 1, 200, rated=False))
    study.trips.set_start_time(1, "2024-03-05T10:11:00")
    space = Workspace(study)
    yield space
    space.close()


@pytest.fixture
def view(qtbot, space):
    qtbot.addWidget(view := VideoView(space))
    view.set_trip(1)
    view.show()
    return view


@pytest.fixture
def shows(qtbot, view):
    def wait(number, picture=view.picture):
        def check():
            assert picture.image and number_of(picture.image) == number

        qtbot.waitUntil(check, timeout=10_000)

    return wait


@pytest.fixture
def run(space, tmp_path):
    """Frame n is on show from 10 + n / 25 seconds of the trip, for 8 s."""
    (folder := tmp_path / "card").mkdir()
    write_numbered(folder / "20240305_101110_NF.mp4", 4)
    write_numbered(folder / "20240305_101114_NF.mp4", 4, first=100)
    space.study.videos.attach(1, folder)
    return folder


@pytest.mark.parametrize(
    ("suffix", "codec"),
    [("mp4", "libx264"), ("mov", "libx265"), ("mkv", "libx264"), ("avi", "mpeg4"), ("ts", "libx264")],
)
def test_seeking_shows_the_very_frame(view, space, shows, tmp_path, suffix, codec):
    space.study.videos.attach(1, write_numbered(tmp_path / f"a #1 ü.{suffix}", 8, codec=codec))
    for number in (77, 49, 50, 51, 199, 0, 130, 129, 20, 199):
        view.show_moment((number + 0.5) / 25)
        shows(number)


def test_of_many_quick_requests_the_last_is_shown(view, run, shows):
    for number in (10, 180, 30, 150, 99):
        view.show_moment(10 + number / 25)
    shows(99)


def test_stepping_goes_frame_by_frame_across_files_and_moves_the_cursor(qtbot, view, run, shows):
    view.moved.connect(view.show_moment)
    view.show_moment(13.93)
    shows(98)
    for button, number in [
        (view.forward, 99),
        (view.forward, 100),
        (view.forward, 101),
        (view.back, 100),
        (view.back, 99),
    ]:
        with qtbot.waitSignal(view.moved) as moved:
            qtbot.mouseClick(button, LEFT)
        shows(number)
        assert int((moved.args[0] - 10) * 25) == number


def test_a_span_plays_through_a_change_of_file_and_stops_at_its_end(qtbot, view, run, shows):
    seen = []
    view.picture.changed.connect(lambda: view.picture.image and seen.append(number_of(view.picture.image)))
    view.moved.connect(view.show_moment)
    view.play_span(13, 15.02)
    qtbot.waitUntil(lambda: not view.is_playing)
    shows(125)
    assert len(set(seen)) > 15 and min(seen) >= 75


def test_the_picture_stops_when_a_replay_does(qtbot, view, run, shows):
    view.show_moment(11.02)
    shows(25)
    view.show_moment(11.06, pace=1)
    qtbot.wait(600)
    shows(26)


def test_outside_the_footage_no_stale_picture_is_left(view, run, shows):
    view.show_moment(11)
    shows(25)
    view.show_moment(3)
    assert (view.picture.image, view.picture.text) == (None, "No video until 0:10.")
    view.show_moment(11)
    shows(25)


def test_a_missing_file_is_named_and_can_be_relinked(qtbot, view, run, shows, tmp_path, monkeypatch):
    moved = shutil.move(run, tmp_path / "archive")
    view.show_moment(11)
    assert "20240305_101110_NF.mp4 is missing" in view.picture.text
    monkeypatch.setattr(dialogs, "ask_folder", lambda *_: moved)
    qtbot.mouseClick(view.relink_button, LEFT)
    shows(25)


def test_a_file_damaged_since_it_was_attached_says_so_and_the_next_still_plays(qtbot, view, run, shows):
    path = run / "20240305_101110_NF.mp4"
    path.write_bytes(bytes(path.stat().st_size))
    view.show_moment(11)
    qtbot.waitUntil(lambda: "cannot be played" in view.picture.text)
    view.show_moment(15)
    shows(125)


def test_a_file_that_is_cut_short_still_plays_where_it_is_whole(qtbot, view, space, shows, tmp_path):
    whole = write_numbered(tmp_path / "a.mkv", 8, noise=30).read_bytes()
    space.study.videos.attach(1, tmp_path / "a.mkv")
    (tmp_path / "a.mkv").write_bytes(whole[: len(whole) // 3].ljust(len(whole), b"\0"))
    view.show_moment(7.5)
    qtbot.waitUntil(lambda: "cannot be played" in view.picture.text, timeout=20_000)
    view.show_moment(1.02)
    shows(25)


def test_a_video_without_a_time_is_attached_and_matched_by_one_moment(
    qtbot, view, space, shows, tmp_path, monkeypatch
):
    told = []
    monkeypatch.setattr(dialogs, "ask_files", lambda *_: [write_numbered(tmp_path / "a.mp4", 4)])
    monkeypatch.setattr(dialogs, "tell", lambda *words: told.append(words[-1]))
    view.show_moment(60)
    with qtbot.waitSignal(view.video_changed):
        qtbot.mouseClick(view.attach_button, LEFT)
    assert "by hand" in told[0]
    qtbot.mouseClick(view.match_button, LEFT)
    dialog = view.commands.match_dialog
    dialog.slider.setValue(20)
    shows(50, dialog.picture)
    qtbot.mouseClick(dialog.match, LEFT)
    shows(50)
    assert space.study.videos.footage(1).offset_s == 58 and not view.match_button.isVisible()


def test_the_self_test_finds_its_frame(qapp):
    assert check_video() is None
