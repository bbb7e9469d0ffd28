"""The sidebar and pages of one study."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from roadjury.gui.pages.page import Page
from roadjury.gui.shell.page_list import PAGES
from roadjury.gui.shell.sidebar import Sidebar
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import column, row
from roadjury.gui.widgets.notice import Notice


class StudyView(QWidget):
    page_shown = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._pages: dict[str, Page] = {}
        self._stack = QStackedWidget()
        self._stack.addWidget(QWidget())  # Or the first page would show as soon as it is built.
        self._next_step = QTimer(self, singleShot=True, interval=1)
        self._next_step.timeout.connect(self._step)
        self.current_key = ""
        self.sidebar = Sidebar()
        self.storage_notice = Notice()
        self.storage_notice.dismiss.hide()
        self.setLayout(
            row(self.sidebar, (column(self.storage_notice, (self._stack, 1), spacing=0), 1), spacing=0)
        )
        self.sidebar.chosen.connect(self.show_page)
        workspace.page_requested.connect(self.show_page)
        workspace.rating_mode_changed.connect(self._set_rating_mode)
        workspace.jobs.failed.connect(self.show_error)

    @property
    def current(self) -> Page:
        return self.page(self.current_key)

    @property
    def is_settled(self) -> bool:
        """False while a page is on its way to the screen."""
        return not self._next_step.isActive()

    def page(self, key: str) -> Page:
        if key not in self._pages:
            self._pages[key] = PAGES[key].build(self._workspace)
            self._stack.addWidget(self._pages[key])
        return self._pages[key]

    def show_page(self, key: str) -> None:
        """Building a page, filling it and painting it are a step each, so the window answers in between."""
        if self._workspace.in_rating_mode and key != "rate":
            return
        self.current_key = key
        self.sidebar.buttons[key].setChecked(True)
        if self.window().focusWidget() in self.sidebar.buttons.values():
            self.sidebar.buttons[key].setFocus()
        is_new = key not in self._pages
        self.page(key)
        self.page_shown.emit()
        if is_new:
            self._next_step.start()
        elif self._stack.currentWidget() is not self.current:
            self._step()

    def _step(self) -> None:
        arrived = self._stack.currentWidget() is self.current
        self.setUpdatesEnabled(arrived)
        if not arrived:
            self._next_step.start()
            self._stack.setCurrentWidget(self.current)

    def show_error(self, message: str) -> None:
        self.current.notice.error(message)

    def _set_rating_mode(self, on: bool) -> None:
        self.sidebar.setVisible(not on)
        if on:
            self.show_page("rate")
