"""Regenerates the manual's pictures from the demo: `make screenshots`.

Arguments, for looking at other settings: a folder to write to, and "light" or "dark".
"""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QWidget

from roadjury.engine.panel.simulated import simulate_ratings
from roadjury.engine.trips.trip import ReadOptions
from roadjury.gui.app import create_app
from roadjury.gui.pages.importing.dialog import ImportDialog
from roadjury.gui.pages.rating.desk import Desk
from roadjury.gui.qt_guards import dispose
from roadjury.gui.shell.page_list import PAGES
from roadjury.gui.shell.waiting import wait_until_idle
from roadjury.gui.shell.window import MainWindow


def main(folder: Path, theme: str) -> None:
    create_app()
    window = MainWindow()
    window.set_theme(theme)
    wait_until_idle(window)
    window.statusBar().setMaximumHeight(0)  # It names a temporary folder.
    window.statusBar().setMinimumHeight(0)
    window.resize(1366, 700)
    window.show()

    def save(name: str, widget: QWidget = window) -> None:
        wait_until_idle(window)
        widget.grab().save(str(folder / f"{name}.png"))

    window.commands["demo"].trigger()
    wait_until_idle(window)
    for key in PAGES.keys() - {"start", "rate"}:
        window.show_page(key)
        save(key)

    workspace = window.workspace
    dialog = ImportDialog(workspace.trips.records()[0].file, ReadOptions(), workspace.jobs, window)
    dialog.show()
    save("import", dialog)
    dialog.close()

    desk = Desk.of(workspace)
    desk.seat(workspace.panel.add_expert("Simulated expert 9"), hide_the_rest=True)
    assert desk.session
    desk.session.begin(is_short=True)
    for name, cards in (("rate", 12), ("review", 33)):
        for _ in range(cards):
            desk.session.rate(int(simulate_ratings(8)[0][desk.session.rule]))
        desk.changed.emit()
        if name == "rate":
            wait_until_idle(window)
            window.view.current.view.stage.show_moment(3.1)
        save(name)
    window.close()
    dispose(window)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["ROADJURY_HOME"] = home
        main(Path(sys.argv[1] if sys.argv[1:] else "docs/images"), sys.argv[2] if sys.argv[2:] else "light")
