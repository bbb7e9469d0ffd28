"""The self-test's step in the window: every page, on a study that has something to show on each."""

import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from roadjury.gui.app import create_app
from roadjury.gui.qt_guards import dispose
from roadjury.gui.shell.page_list import PAGES
from roadjury.gui.shell.waiting import wait_until_idle
from roadjury.gui.shell.window import MainWindow
from roadjury.gui.video.selftest import check_video
from roadjury.gui.widgets.manual import Manual, manual_pages
from roadjury.sessions.selftest import expect
from roadjury.sessions.study import Study


def try_window(study: Path) -> str:
    app = QApplication.instance() or create_app()
    errors: list[BaseException] = []
    usual_hook, sys.excepthook = sys.excepthook, lambda _kind, error, _trace: errors.append(error)
    window = MainWindow()
    try:
        window.switch_to(Study.open(study), "start")
        window.show()
        expect(not window.windowIcon().pixmap(32).isNull(), "icons cannot be drawn")
        window.workspace.show_trip(window.workspace.trips.records()[0].id)
        for key, entry in PAGES.items():
            window.show_page(key)
            wait_until_idle(window)
            notice = window.view.current.notice
            refusal = notice.text if notice.property("role") == "error" else ""
            expect(not errors and not refusal, f"the {entry.title} page: {errors or refusal}")
        check_video()
        shown = [each for each in QApplication.topLevelWindows() if each.isVisible()]
        expect(len(shown) == 1, f"{len(shown)} windows are open")
        expect(manual_pages() and Manual(window).browser.toPlainText(), "the manual is missing")
    finally:
        window.close()
        dispose(window)
        sys.excepthook = usual_hook
    return f"one window ({app.property('platformName')}), all {len(PAGES)} pages, a video and the manual"
