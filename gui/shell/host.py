"""What the menus and the opener need of the main window. Naming it here keeps their imports one-way."""

from PySide6.QtWidgets import QMainWindow

from roadjury.gui.shell.study_view import StudyView
from roadjury.gui.state.workspace import Workspace
from roadjury.sessions.study import Study


class StudyHost(QMainWindow):
    """A window that holds one study at a time."""

    workspace: Workspace
    view: StudyView

    def show_page(self, key: str) -> None:
        self.view.show_page(key)

    def switch_to(self, study: Study, page: str) -> bool:
        """Shows another study. Returns False if the user prefers to keep the present one."""
        raise NotImplementedError

    def set_theme(self, theme: str) -> None:
        raise NotImplementedError
