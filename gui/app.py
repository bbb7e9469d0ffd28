"""Starts the program."""

import gc
import logging
import sys
from collections.abc import Sequence
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication, QDialog

from roadjury.engine.errors import InputError
from roadjury.gui.shell.page_list import preload_pages
from roadjury.gui.shell.window import MainWindow
from roadjury.gui.widgets import dialogs, preferences
from roadjury.gui.widgets.theme import apply_theme
from roadjury.resources import __version__
from roadjury.sessions.storage.folders import log_folder

_MANY_MODULES = 50


def create_app() -> QApplication:
    app = QApplication(["roadjury"])
    app.setApplicationName("RoadJury")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("roadjury")
    apply_theme(app, preferences.get("theme", "system"))
    _share_the_interpreter(app)
    return app


def run(paths: Sequence[Path]) -> int:
    app = create_app()
    window = MainWindow()
    report_errors_in(window)
    window.show_to_fit()
    QTimer.singleShot(0, lambda: window.opener.open(paths))
    QTimer.singleShot(100, preload_pages)
    status = app.exec()
    dispose(window)
    return status


def dispose(window: MainWindow) -> None:
    """Plots that outlive the application crash the interpreter as it exits."""
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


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
            window.view.show_error(str(error))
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


def _share_the_interpreter(app: QApplication) -> None:
    """Keeps the window responsive, and safe, while a job's thread runs Python."""
    # Each call from Qt into Python waits this long for a busy job to let go.
    sys.setswitchinterval(0.00005)
    # A collection on a job's thread would destroy Qt objects there, so only this thread collects.
    gc.disable()

    modules = 0

    def collect() -> None:
        nonlocal modules
        if len(sys.modules) > modules + _MANY_MODULES:
            # Code lives to the end, and searching a newly loaded library for garbage would stall the window.
            modules = len(sys.modules)
            gc.freeze()
        counts = gc.get_count()
        gc.collect(2 if counts[2] > 30 else 1 if counts[1] > 5 else 0)

    timer = QTimer(app, interval=500)
    timer.timeout.connect(collect)
    timer.start()
