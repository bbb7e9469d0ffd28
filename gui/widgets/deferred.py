"""A tab or pane that is built and filled only once it is seen, which keeps its page quick to open."""

from collections.abc import Callable
from functools import cached_property
from typing import Generic, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from roadjury.gui.widgets.basics import column

Content = TypeVar("Content", bound=QWidget)


class Deferred(QWidget, Generic[Content]):
    """Building, filling and painting are a turn each the first time, so the window answers in between."""

    def __init__(self, build: Callable[[], Content]) -> None:
        super().__init__()
        self._build, self._layout = build, column()
        self.setLayout(self._layout)
        self._pending: Callable[[Content], object] | None = None

    @cached_property
    def content(self) -> Content:
        content = self._build()
        self._layout.addWidget(content)
        content.hide()
        QTimer.singleShot(1, self, self._reveal)
        return content

    def fill(self, update: Callable[[Content], object]) -> None:
        """At once if it is visible. Otherwise only the latest update is made, when it next is."""
        self._pending = update
        self._catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _reveal(self) -> None:
        self.setUpdatesEnabled(False)
        QTimer.singleShot(1, self, lambda: self.setUpdatesEnabled(True))
        self.content.show()
        self._catch_up()

    def _catch_up(self) -> None:
        if self.isVisible() and self.content.isVisible() and (update := self._pending):
            self._pending = None
            update(self.content)
