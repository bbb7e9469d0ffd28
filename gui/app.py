"""Starts the program."""

import logging
import sys
from collections.abc import Sequence
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QDialog

from roadjury.engine.errors import InputError
from roadjury.gui.pages.rating.lock import locked_studies
from roadjury.gui.qt_guards import dispose, share_the_interpreter
from roadjury.gui.shell.page_list import preload_pages
from roadjury.gui.shell.window import MainWindow
from roadjury.gui.widgets import dialogs, preferences
from roadjury.gui.widgets.theme import apply_theme
from roadjury.resources import __version__
from roadjury.sessions.storage.folders import log_folder


def create_app() -> QApplication:
    app = QApplication(["roadjury"])
    app.setApplicationName("RoadJury")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("roadjury")
    apply_theme(app, preferences.get("theme", "system"))
    share_the_interpreter(app)
    return app


def run(paths: Sequence[Path]) -> int:
    app = create_app()
    window = MainWindow()
    report_errors_in(window)
    window.show_to_fit()
    QTimer.singleShot(0, lambda: window.opener.open(paths or locked_studies()[:1]))
    QTimer.singleShot(100, preload_pages)
    status = app.exec()
    dispose(window)
    return status


def report_errors_in(window: MainWindow) -> None:
    """A refusal appears on the page. Anything else is logged and explained, and the program carries on."""
    log_path = log_folder() / "roadjury.log"
    log = RotatingFileHandler(log_path, maxBytes=2**20, backupCount=1, encoding="utf-8", delay=True)
    log.setFormatter(logging.Formatter(f"%(asctime)s RoadJury {__version__} %(name)s: %(message)s"))
    with suppress(OSError):
        log_path.parent.mkdir(parents=True, exist_ok=True)
        logging.getLogger().addHandler(log)
    logging.getLogger("roadjury").setLevel(logging.INFO)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, InputError):
            window.view.show_error(error.without_advice)
            return
        logging.getLogger(__name__).error("Unexpected error", exc_info=(kind, error, trace))
        title = "Something went wrong"
        # An error while painting would otherwise open dialogs without end.
        if not any(
            dialog.isVisible() and dialog.windowTitle() == title for dialog in window.findChildren(QDialog)
        ):
            text = "That step failed, but your study is intact and you can carry on."
            dialogs.tell(window, title, f"{text}\n\n{kind.__name__}: {error}\n\nDetails are in {log_path}")

    sys.excepthook = report
