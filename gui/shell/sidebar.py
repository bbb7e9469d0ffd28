"""The list of pages down the window's side."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QPushButton

from roadjury.gui.shell.page_list import PAGES
from roadjury.gui.widgets.basics import column, label, row
from roadjury.gui.widgets.theme import icon

_WIDTH = 156


class Sidebar(QFrame):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("pages")  # Not "sidebar", which Qt's file dialog has too.
        self.setFixedWidth(_WIDTH)
        logo = label()
        logo.setPixmap(icon("app").pixmap(QSize(24, 24), self.devicePixelRatio()))
        layout = column(row(8, logo, (label("RoadJury", "heading"), 1)), 6, spacing=1)
        layout.setContentsMargins(8, 14, 8, 10)
        self.buttons: dict[str, QPushButton] = {}
        exclusive, group = QButtonGroup(self), ""
        for key, entry in PAGES.items():
            if entry.group != group:
                group = entry.group
                layout.addSpacing(8)
                layout.addLayout(row(9, label(group.upper(), "caption")))
                layout.addSpacing(2)
            self.buttons[key] = button = QPushButton(icon(key), f"  {entry.title}")
            button.setCheckable(True)
            button.setIconSize(QSize(18, 18))
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(lambda _=False, key=key: self.chosen.emit(key))
            exclusive.addButton(button)
            layout.addWidget(button)
        layout.addStretch()
        self.setLayout(layout)
