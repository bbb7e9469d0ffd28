"""The main window: it holds one study at a time, and wires its pages to the menus."""

from pathlib import Path
from typing import cast

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from roadjury.gui.pages.rating.desk import resume_if_locked
from roadjury.gui.shell.host import StudyHost
from roadjury.gui.shell.job_status import JobStatus
from roadjury.gui.shell.menus import build_menus, enable_commands
from roadjury.gui.shell.opener import Opener
from roadjury.gui.shell.study_view import StudyView
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import dialogs, preferences
from roadjury.gui.widgets.basics import label
from roadjury.gui.widgets.theme import apply_theme, icon
from roadjury.sessions.storage.files import STUDY_SUFFIX
from roadjury.sessions.storage.folders import studies_folder
from roadjury.sessions.study import Study

_ROOMY = QSize(1440, 880)


class MainWindow(StudyHost):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(icon("app"))
        self.resize(self.screen().availableSize().boundedTo(_ROOMY))
        self.opener = Opener(self)
        self.commands = build_menus(self, self.opener)
        self._place = label(role="caption")
        self.statusBar().addWidget(self._place, 1)
        self.statusBar().setMinimumHeight(32)
        self._place.setMinimumWidth(1)
        self._place.setIndent(8)
        self._adopt(Study.untitled(studies_folder() / f"Untitled{STUDY_SUFFIX}"), "start")

    def show_to_fit(self) -> None:
        """Maximised on a small screen, where the title bar would push the status bar off the edge."""
        has_room = self.screen().availableSize().height() > _ROOMY.height() + 40
        if has_room:
            self.show()
        else:
            self.showMaximized()

    def switch_to(self, study: Study, page: str) -> bool:
        """False if the user prefers to keep the present study."""
        if not self._may_leave():
            study.close()
            return False
        self.workspace.close()
        self._replace_pages(study, page)
        return True

    def set_theme(self, theme: str) -> None:
        preferences.put("theme", theme)
        apply_theme(cast(QApplication, QApplication.instance()), theme)
        # In a turn of its own: together, the two steps would stall the window.
        QTimer.singleShot(1, self, self._recolour_pages)

    def show_storage(self) -> None:
        """Says where the study is, or that it is not being saved."""
        study = self.workspace.study
        self.setWindowTitle(f"{study.name} – RoadJury" if study.is_on_disk or study.problem else "RoadJury")
        self._place.setText(f"Every change is saved at once in {study.path}" if study.is_on_disk else "")
        if study.is_on_disk:
            preferences.add_recent_study(study.path)
        if study.problem:
            text = f"{study.problem}. Nothing is lost while this window stays open."
            self.view.storage_notice.say(text, "error", ("Save elsewhere…", self.opener.save_as))
        else:
            self.view.storage_notice.clear()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._may_leave():
            self.workspace.close()
        else:
            event.ignore()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if not self.workspace.in_rating_mode and any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.open([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def _recolour_pages(self) -> None:
        """Building the pages anew cancels their jobs, so it waits for those that the user can see."""
        if any(job.title for job in self.workspace.jobs.running.values()) or self.workspace.in_rating_mode:
            QTimer.singleShot(200, self, self._recolour_pages)
            return
        page, followed_path = self.view.current_key, self.workspace.followed_path
        self.workspace.leave()
        self._replace_pages(self.workspace.study, page, self.workspace.current_trip_id)
        if followed_path:
            self.workspace.follow(followed_path)
            self.show_page(page)

    def _replace_pages(self, study: Study, page: str, trip_id: int | None = None) -> None:
        self.statusBar().clearMessage()
        self.statusBar().removeWidget(self._job_status)
        self._job_status.deleteLater()
        self._adopt(study, page, trip_id)

    def _adopt(self, study: Study, page: str, trip_id: int | None = None) -> None:
        self.workspace = workspace = Workspace(study)
        workspace.current_trip_id = trip_id
        self.view = StudyView(workspace)
        self._job_status = JobStatus(workspace.jobs)
        self.statusBar().addPermanentWidget(self._job_status)
        self._job_status.hide()
        self.setCentralWidget(self.view)
        # The workspace lasts exactly as long as the pages that use it.
        workspace.setParent(self.view)
        workspace.storage_changed.connect(self.show_storage)
        workspace.command_requested.connect(lambda key: self.commands[key].trigger())
        workspace.open_requested.connect(self.opener.open)
        workspace.rating_mode_changed.connect(self._set_rating_mode)
        workspace.message.connect(lambda text: self.statusBar().showMessage(text, 8000))
        self.view.page_shown.connect(lambda: enable_commands(self, self.commands))
        resume_if_locked(workspace)
        self.view.show_page(page)
        self.view.show()
        self._set_rating_mode(workspace.in_rating_mode)
        self.show_storage()

    def _set_rating_mode(self, on: bool) -> None:
        self.menuBar().setVisible(not on)
        self.statusBar().setVisible(not on)
        enable_commands(self, self.commands)

    def _may_leave(self) -> bool:
        study = self.workspace.study
        text = (
            f"{study.problem}.\n\nYour latest changes exist only in this window. “Save elsewhere” keeps them."
        )
        return not study.has_unsaved_changes or dialogs.confirm(
            self, "Changes not saved", text, "Discard changes"
        )
