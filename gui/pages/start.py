"""The first page: what the program is, and the ways in."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from roadjury.gui.pages.page import Page
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import preferences
from roadjury.gui.widgets.basics import STRETCH, boxed, button, card, column, label, row
from roadjury.gui.widgets.table import Column, RecordTable
from roadjury.gui.widgets.theme import icon


class StartPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "")
        self.header.hide()
        self.demo = button("Try the demo", workspace.command("demo"), "primary")
        self.recent = RecordTable(
            "Recent studies",
            [
                Column("Recent studies", lambda path: path.stem, width=300),
                Column("Folder", lambda path: str(path.parent)),
            ],
        )
        self.recent.opened.connect(self._open)
        ways = row(
            _way_in(
                "trip",
                "Judge trips",
                "Drop a log or a whole folder on this window. Published rules are built in.",
                [
                    button("Open a trip…", workspace.command("add_trips"), "primary"),
                    button("A folder…", workspace.command("add_folder")),
                ],
            ),
            _way_in(
                "experts",
                "Run a panel",
                "Let your own experts set the rules. Were you sent a pack to rate? Open it here.",
                [
                    button("New study…", workspace.command("new_study"), "primary"),
                    button("Open a study or pack…", workspace.command("open_study")),
                ],
            ),
            _way_in(
                "consensus",
                "Look around",
                "A finished study with simulated experts and simulated drives, ready in one click.",
                [self.demo],
            ),
            spacing=14,
        )
        tagline = (
            "Driving experts set the rules. RoadJury applies them to your logs: calm, moderate or aggressive."
        )
        content = boxed(
            column(label("RoadJury", "hero"), label(tagline, "muted", wrap=True), 18, ways, 10, self.recent)
        )
        content.setMaximumWidth(1000)
        self.body.addLayout(column(STRETCH, row(STRETCH, (content, 100), STRETCH), 30, STRETCH))

    def showEvent(self, event: QShowEvent) -> None:
        paths = preferences.recent_studies()
        self.recent.set_records(paths)
        self.recent.setVisible(bool(paths))
        self.recent.setFixedHeight(34 + 28 * len(paths))

    def _open(self, path: Path) -> None:
        self.workspace.open_requested.emit([path])


def _way_in(icon_name: str, title: str, text: str, buttons: Sequence[QPushButton]) -> tuple[QWidget, int]:
    picture = label()
    picture.setPixmap(icon(icon_name).pixmap(QSize(30, 30), picture.devicePixelRatio()))
    parts = (
        picture,
        label(title, "title"),
        label(text, "muted", wrap=True),
        STRETCH,
        8,
        row(*buttons, STRETCH),
    )
    return card(*parts, margin=18), 1
