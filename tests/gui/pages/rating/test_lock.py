import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog

from roadjury.gui.pages.rating.card_view import CardView
from roadjury.gui.pages.rating.lock import locked_studies
from roadjury.gui.pages.rating.sheets import Lobby
from roadjury.gui.qt_guards import dispose
from roadjury.gui.shell.waiting import wait_until_idle
from roadjury.gui.shell.window import MainWindow
from roadjury.sessions.storage.folders import settings_folder

PIN = "Zx2468"


@pytest.fixture
def restart(window):
    """Closes the window, and opens files in a new one."""
    windows = [window]

    def start(paths):
        windows[-1].close()
        windows.append(new := MainWindow())
        new.show()
        new.opener.open(paths)
        wait_until_idle(new)
        return new

    yield start
    for each in windows[1:]:
        each.close()
        dispose(each)


def leave_with(window, pin, monkeypatch):
    monkeypatch.setattr(QInputDialog, "getText", lambda *_: (pin, True))
    window.view.current.toolbar.leave_button.click()


def test_a_pin_outlasts_a_restart_until_it_is_given(window, page, press, restart, monkeypatch):
    page.view.pin.setText(PIN)
    press(Qt.Key.Key_Return, Qt.Key.Key_Return, "555", "7")
    rule, path = page.desk.session.rule, window.workspace.study.path

    again = restart(locked_studies())
    again.show_page("consensus")
    assert isinstance(again.view.current.view, CardView) and again.view.current.desk.session.rule == rule
    assert again.menuBar().isHidden() and again.view.sidebar.isHidden()
    assert not again.commands["open_study"].isEnabled()
    for file in (path, *settings_folder().glob("*.ini")):
        assert PIN.encode() not in file.read_bytes()
    leave_with(again, "1111", monkeypatch)
    assert again.workspace.in_rating_mode and "not the facilitator's PIN" in again.view.current.notice.text
    leave_with(again, PIN, monkeypatch)
    assert isinstance(again.view.current.view, Lobby) and not again.view.sidebar.isHidden()

    assert locked_studies() == []
    assert not restart([path]).workspace.in_rating_mode


def test_a_copy_from_before_the_expert_joined_is_locked_too(window, page, restart, tmp_path, monkeypatch):
    copy = shutil.copy(window.workspace.study.path, tmp_path / "copy.roadjury")
    page.desk.seat(window.workspace.panel.add_expert("Ben"), hide_the_rest=True, pin=PIN)
    again = restart([copy])
    assert again.workspace.in_rating_mode and not isinstance(again.view.current.view, Lobby)
    leave_with(again, PIN, monkeypatch)
    assert isinstance(again.view.current.view, Lobby)


def test_without_a_pin_a_restart_ends_rating_mode(window, session, restart):
    assert window.workspace.in_rating_mode
    assert not restart([window.workspace.study.path]).workspace.in_rating_mode
