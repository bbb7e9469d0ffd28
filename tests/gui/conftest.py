import shutil
import threading

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from roadjury.engine.simulate.driver import Harsh
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.gui.qt_guards import dispose
from roadjury.gui.shell.waiting import wait_until_idle
from roadjury.gui.shell.window import MainWindow
from roadjury.gui.widgets.theme import apply_theme
from roadjury.sessions.demo import create_demo
from roadjury.sessions.study import Study


@pytest.fixture(scope="session")
def themed_app(qapp):
    apply_theme(qapp, "light")
    return qapp


@pytest.fixture
def window(themed_app, qtbot, tmp_path):
    """The main window on a new study. pytest-qt fails the test on any exception inside a slot."""
    window = MainWindow()
    window.switch_to(Study.create(tmp_path / "study.roadjury"), "start")
    window.resize(1366, 700)
    window.show()
    qtbot.waitExposed(window)
    window.activateWindow()
    wait_until_idle(window)
    yield window
    window.workspace.study.database.has_unsaved_changes = False
    window.close()
    dispose(window)
    qtbot.waitUntil(lambda: not any(t.name.startswith("job ") for t in threading.enumerate()), timeout=60_000)


@pytest.fixture
def settle(window):
    return lambda: wait_until_idle(window)


@pytest.fixture
def drop(window, settle):
    """Drops files on the window, and waits for what follows."""

    def send(*paths, wait=True):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        for event in (QDragEnterEvent(QPoint(5, 5), *how), QDropEvent(QPoint(5, 5), *how)):
            QApplication.sendEvent(window, event)
        if wait:
            settle()

    return send


@pytest.fixture
def logs(tmp_path):
    """Three simulated drives; the first has an emergency stop."""
    folder = tmp_path / "logs"
    folder.mkdir()
    for seed, name in enumerate(("a", "b", "c")):
        drive = simulate_drive(seed, 300, roads=("country",), harsh=[Harsh.BRAKING] * (name == "a"))
        write_plain_csv(drive, folder / f"{name}.csv")
    return folder


@pytest.fixture(scope="session")
def demo_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "demo.roadjury"
    create_demo(path)
    return path


@pytest.fixture
def demo(window, demo_file, tmp_path):
    """Opens a copy of the demo study in the window."""
    window.switch_to(Study.open(shutil.copy(demo_file, tmp_path / "demo.roadjury")), "start")
