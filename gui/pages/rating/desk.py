"""Who is rating on this PC, and in which file."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from roadjury.gui.state.workspace import Workspace
from roadjury.sessions.panel.packs import Pack
from roadjury.sessions.panel.rating_session import RatingSession
from roadjury.sessions.panel.store import Expert


class Desk(QObject):
    """One for each workspace, so that an expert can be seated before the Rate page is built."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.session: RatingSession | None = None
        self.pack: Pack | None = None
        self.invited: Expert | None = None
        self.pin = ""

    @classmethod
    def of(cls, workspace: Workspace) -> "Desk":
        return workspace.findChild(cls) or cls(workspace)

    def invite(self, expert: Expert | None) -> None:
        """Shows the Rate page, ready for `expert` to start."""
        self.invited = expert
        self.clear()
        self._workspace.go_to("rate")

    def seat(self, expert: Expert, *, hide_the_rest: bool) -> None:
        self._begin(RatingSession(self._workspace.panel, expert), hide_the_rest)

    def open_pack(self, path: Path) -> None:
        self.clear()
        self.pack = Pack.open(path)
        # The page looks at `problem` after each step, so a step need not fail halfway.
        self.pack.tolerate_problems()
        self._begin(RatingSession(self.pack.panel, self.pack.expert), True)

    def clear(self) -> None:
        if self.pack:
            self.pack.close()
        self.session = self.pack = None
        self.changed.emit()
        if self._workspace.in_rating_mode:
            self._workspace.set_rating_mode(False)

    def _begin(self, session: RatingSession, hide_the_rest: bool) -> None:
        self.session = session
        if hide_the_rest:
            self._workspace.set_rating_mode(True)
        self.changed.emit()


def open_pack(workspace: Workspace, path: Path) -> None:
    """Straight to the pack's cards. Each answer goes into the pack itself."""
    Desk.of(workspace).open_pack(path)
