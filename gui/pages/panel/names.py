"""Experts' names as the window shows them: real, or as pseudonyms for projecting."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox

from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import tip
from roadjury.sessions.panel.roster import Expert
from roadjury.sessions.panel.store import PanelStore


def namer(store: PanelStore) -> Callable[[Expert], str]:
    """The function that gives an expert's name under the study's present setting."""
    real_name = not store.shows_pseudonyms
    return lambda expert: expert.label(real_name=real_name)


def name_filter(store: PanelStore) -> Callable[[str], str]:
    """The function that takes the experts' names out of free text, while they are hidden."""
    return store.name_hider() if store.shows_pseudonyms else str


class PseudonymSwitch(QCheckBox):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Pseudonyms")
        self.setToolTip(tip("Show “Expert 1” and so on in place of names, as when projecting."))
        self._store = workspace.panel
        self.clicked.connect(self._switch)
        workspace.panel_changed.connect(self._refresh)
        self._refresh()

    def _switch(self, on: bool) -> None:
        self._store.shows_pseudonyms = on

    def _refresh(self) -> None:
        self.setChecked(self._store.shows_pseudonyms)
