import logging
import shutil
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QScrollBar,
    QWidget,
)

from roadjury.gui.app import report_errors_in
from roadjury.gui.shell.page_list import PAGES
from roadjury.gui.widgets import dialogs
from roadjury.sessions.storage.folders import log_folder
from roadjury.sessions.study import Study


def test_the_window_opens_before_the_heavy_libraries_are_imported():
    script = """if True:
        import sys; from roadjury.gui.app import *
        app = create_app(); MainWindow().show(); print(*sys.modules)"""
    imported = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "PySide6" in imported and not imported & {"pandas", "scipy", "sklearn", "pyarrow", "pyqtgraph"}


def test_the_untitled_study_opens_again_after_a_restart(window, drop, logs, tmp_path):
    untitled = tmp_path / "Untitled.roadjury"
    window.switch_to(Study.untitled(untitled), "start")
    drop(logs)
    window.switch_to(Study.untitled(untitled), "start")
    drop(untitled)
    assert (len(window.workspace.trips), window.view.current_key) == (3, "fleet")


def test_a_foreign_file_is_refused_on_the_page_and_the_study_stays_open(window, drop, tmp_path):
    study = window.workspace.study
    (tmp_path / "notes.roadjury").write_text("Dear diary")
    drop(tmp_path / "notes.roadjury")
    assert (
        "notes.roadjury: not a RoadJury study" in window.view.current.notice.text
        and window.workspace.study is study
    )


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be removed here")
def test_a_pulled_stick_is_reported_and_saving_elsewhere_loses_nothing(window, tmp_path, qtbot, monkeypatch):
    window.switch_to(Study.create(tmp_path / "stick" / "study.roadjury"), "start")
    window.workspace.panel.add_expert("Simulated expert 1", [3] * 135)
    shutil.rmtree(tmp_path / "stick")
    window.workspace.panel.add_expert("Simulated expert 2", [5] * 135)
    notice = window.view.storage_notice
    qtbot.waitUntil(lambda: "drive removed" in notice.text)
    monkeypatch.setattr(dialogs, "confirm", lambda *_: False)
    assert not window.close()
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "rescued.roadjury")
    qtbot.mouseClick(notice.action, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: not notice.isVisible())
    assert (
        Study.read(tmp_path / "rescued.roadjury").database.query("SELECT count(*) FROM judgement")[0][0]
        == 270
    )


def test_a_study_that_is_open_elsewhere_says_so_at_once(window, drop, tmp_path):
    elsewhere = Study.create(tmp_path / "shared.roadjury")
    drop(elsewhere.path)
    assert "open in another program" in window.view.storage_notice.text


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_explained_and_logged_and_the_program_carries_on(window, qtbot, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(logging.getLogger(), "handlers", [])
    report_errors_in(window)
    for _ in range(2):
        QTimer.singleShot(0, lambda: 1 / 0)
    qtbot.waitUntil(lambda: bool(window.findChildren(QDialog)))
    qtbot.wait(20)
    (dialog,) = window.findChildren(QDialog)
    assert "you can carry on" in dialog.findChild(QPlainTextEdit).toPlainText()
    assert "ZeroDivisionError" in (log_folder() / "roadjury.log").read_text()
    dialog.close()
    window.show_page("fleet")
    qtbot.waitUntil(window.view.current.isVisible)


@pytest.mark.parametrize("key", PAGES)
def test_an_empty_page_offers_something_to_do(window, settle, key):
    window.show_page(key)
    settle()
    assert any(
        each.isVisible() and each.isEnabled() for each in window.view.current.findChildren(QAbstractButton)
    )


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_every_page_of_the_demo_fits_a_small_screen_and_names_its_controls(window, demo, settle, theme):
    window.commands[f"theme_{theme}"].trigger()
    settle()
    controls = (QAbstractItemView, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit)
    for key in PAGES:
        window.show_page(key)
        settle()
        assert (key, window.width(), window.height()) == (key, 1366, 700)
        for widget in window.view.current.findChildren(QWidget):
            is_part = isinstance(widget, QScrollBar | QHeaderView) or isinstance(widget.parent(), controls)
            if widget.isVisible() and isinstance(widget, controls) and not is_part:
                assert widget.accessibleName(), (key, widget)
