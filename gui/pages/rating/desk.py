"""Who is rating on this PC, and in which file."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from roadjury.gui.pages.rating.lock import Lock, lock_of, remove_lock, set_lock
from roadjury.gui.state.workspace import Workspace
from roadjury.sessions.panel.packs import Pack
from roadjury.sessions.panel.rating_session import RatingSession
from roadjury.sessions.panel.roster import Expert


class Desk(QObject):
    """One for each workspace, so that an expert can be seated before the Rate page is built."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.session: RatingSession | None = None
        self.pack: Pack | None = None
        self.invited: Expert | None = None
        self.shows_video = False
        """Whether clips come with their trip's video, which gives away the place."""
        self.last_pin = ""
        """Offered again for the next expert. It is kept in memory only."""

    @classmethod
    def of(cls, workspace: Workspace) -> "Desk":
        return workspace.findChild(cls) or cls(workspace)

    def invite(self, expert: Expert | None) -> None:
        """Shows the Rate page, ready for `expert` to start."""
        self.invited = expert
        self.clear()
        self._workspace.go_to("rate")

    @property
    def is_locked(self) -> bool:
        return lock_of(self._workspace.study) is not None

    def seat(self, expert: Expert, *, hide_the_rest: bool, pin: str = "") -> None:
        """With a `pin`, the rest stays hidden until `unlock` is given it, even after a restart."""
        self.last_pin = pin
        if hide_the_rest and pin:
            set_lock(self._workspace.study, expert.id, pin)
        self._begin(RatingSession(self._workspace.panel, expert), hide_the_rest)

    def resume(self, lock: Lock) -> None:
        """Goes back into rating mode. A copy of the study may be from before the expert joined."""
        expert = self._workspace.panel.expert(lock.expert_id)
        self._begin(expert and RatingSession(self._workspace.panel, expert), True)

    def unlock(self, pin: str) -> bool:
        """Returns whether `pin` was the right one."""
        lock = lock_of(self._workspace.study)
        if lock and not lock.opens_with(pin):
            return False
        remove_lock(self._workspace.study)
        self.last_pin = pin
        return True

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
        if lock := lock_of(self._workspace.study):
            self.resume(lock)
            return
        if self._workspace.in_rating_mode:
            self._workspace.set_rating_mode(False)
        self.changed.emit()

    def _begin(self, session: RatingSession | None, hide_the_rest: bool) -> None:
        self.session = session
        if hide_the_rest:
            self._workspace.set_rating_mode(True)
        self.changed.emit()


def open_pack(workspace: Workspace, path: Path) -> None:
    """Straight to the pack's cards. Each answer goes into the pack itself."""
    Desk.of(workspace).open_pack(path)


def resume_if_locked(workspace: Workspace) -> None:
    """Puts a study that was left in rating mode with a PIN back into it."""
    if lock := lock_of(workspace.study):
        Desk.of(workspace).resume(lock)
