"""For whatever drives the window from outside: the self-test, the tests and the manual's pictures."""

import time

from PySide6.QtCore import QEventLoop, QTimer

from roadjury.gui.shell.window import MainWindow

_TURN_MS = 10
_QUIET_TURNS = 3
"""One job's end may start the next a turn later."""


def is_busy(window: MainWindow) -> bool:
    return bool(window.workspace.jobs.running) or window.workspace.has_news or not window.view.is_settled


def wait_until_idle(window: MainWindow, patience_s: float = 180) -> None:
    deadline, quiet_turns = time.monotonic() + patience_s, 0
    while quiet_turns < _QUIET_TURNS:
        if time.monotonic() > deadline:
            raise TimeoutError(f"the window is still busy after {patience_s:g} s")
        loop = QEventLoop()
        QTimer.singleShot(_TURN_MS, loop.quit)
        loop.exec()
        quiet_turns = 0 if is_busy(window) else quiet_turns + 1
