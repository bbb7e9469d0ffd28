"""Changes to the study's profile: previewed, then stored, with undo."""

from dataclasses import replace

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from roadjury.engine.fuzzy.sets import Variable
from roadjury.engine.style.profile import Profile
from roadjury.engine.style.thresholds import Thresholds
from roadjury.gui.pages.profile.choosing import may_change_profile, store_profile
from roadjury.gui.state.workspace import Workspace

_EDITED = " (edited)"


class ProfileEdits(QObject):
    def __init__(self, page: QWidget, workspace: Workspace) -> None:
        super().__init__(page)
        self._page, self._workspace = page, workspace
        self._stored = workspace.jury.profile
        self._earlier: list[Profile] = []
        self._later: list[Profile] = []
        self._has_agreed = False
        self.is_previewing = False
        workspace.profile_changed.connect(self._note_outside_change)
        workspace.panel_changed.connect(self._ask_again)

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def can_redo(self) -> bool:
        return bool(self._later)

    def preview(self, index: int, variable: Variable) -> None:
        profile = self._stored
        if variable != profile.variables[index]:
            variables = (*profile.variables[:index], variable, *profile.variables[index + 1 :])
            name = profile.name.removesuffix(_EDITED) + _EDITED
            profile = replace(profile, name=name, sets_name=None, variables=variables)
        self.is_previewing = True
        if profile != self._workspace.jury.profile:
            self._workspace.set_profile(profile, store=False)

    def commit(self) -> None:
        """Stores the preview."""
        profile = self._workspace.jury.profile
        if profile != self._stored and self._may_change_to(profile):
            self._later.clear()
            self._store(profile, self._earlier)
        else:
            self.abandon()

    def set_thresholds(self, thresholds: Thresholds) -> None:
        if thresholds != self._stored.thresholds:
            self._later.clear()
            self._store(replace(self._stored, thresholds=thresholds), self._earlier)

    def abandon(self) -> None:
        self.is_previewing = False
        self._workspace.set_profile(self._stored, store=False)

    def undo(self) -> None:
        self._travel(self._earlier, self._later)

    def redo(self) -> None:
        self._travel(self._later, self._earlier)

    def _travel(self, source: list[Profile], destination: list[Profile]) -> None:
        if source and not self.is_previewing and self._may_change_to(source[-1]):
            self._store(source.pop(), destination)

    def _store(self, profile: Profile, history: list[Profile]) -> None:
        history.append(self._stored)
        self._stored, self.is_previewing = profile, False
        store_profile(self._workspace, profile)

    def _may_change_to(self, profile: Profile) -> bool:
        """One yes covers a run of edits. What leaves the words' meaning alone needs none."""
        if profile.label == self._stored.label:
            return True
        self._has_agreed = self._has_agreed or may_change_profile(self._page, self._workspace)
        return self._has_agreed

    def _ask_again(self) -> None:
        self._has_agreed = False

    def _note_outside_change(self) -> None:
        profile = self._workspace.jury.profile
        if not self.is_previewing and profile != self._stored:
            self._earlier.append(self._stored)
            self._later.clear()
            self._stored = profile
