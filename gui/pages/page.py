"""What every page has: a title, a notice, an empty state, and a refresh that waits until it is seen."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import STRETCH, boxed, button, column, label, row
from roadjury.gui.widgets.notice import Notice


class Page(QWidget):
    """Add controls to `tools`, beside the title, and contents to `body`. A page lives for one study."""

    def __init__(self, workspace: Workspace, title: str, subtitle: str = "") -> None:
        super().__init__()
        self.workspace = workspace
        self.title, self.subtitle = label(title, "title"), label(subtitle, "muted", wrap=True)
        self.tools, self.body = row(), column(spacing=10)
        self.notice = Notice()
        self._stale = True
        self._empty: QWidget | None = None
        self._stack = QStackedWidget()
        self._stack.addWidget(boxed(self.body))
        self.header = boxed(row((column(self.title, self.subtitle, spacing=1), 1), self.tools))
        self.setLayout(layout := column(self.header, self.notice, (self._stack, 1), spacing=10))
        layout.setContentsMargins(18, 12, 18, 12)

    def refresh(self) -> None:
        """Shows the workspace as it is now."""

    def watch(self, *signals: SignalInstance) -> None:
        """Refreshes on each of `signals`: at once if the page is visible, else when it next is."""
        for signal in signals:
            signal.connect(self.mark_stale)

    def mark_stale(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._stale = False
            self.refresh()

    def show_content(self) -> None:
        self._stack.setCurrentIndex(0)

    def show_empty(self, title: str, text: str, actions: Mapping[str, Callable[[], object]]) -> None:
        """In place of `body`: what to do next, and buttons for it. The first is the main one."""
        if self._empty:
            self._stack.removeWidget(self._empty)
            self._empty.deleteLater()
        heading, explanation = label(title, "title"), label(text, "muted", wrap=True)
        for line in (heading, explanation):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        explanation.setFixedWidth(520)
        buttons = [
            button(*action, "" if index else "primary") for index, action in enumerate(actions.items())
        ]
        self._empty = boxed(
            column(
                STRETCH,
                heading,
                row(STRETCH, explanation, STRETCH),
                8,
                row(STRETCH, *buttons, STRETCH),
                60,
                STRETCH,
            )
        )
        self._stack.addWidget(self._empty)
        self._stack.setCurrentWidget(self._empty)
