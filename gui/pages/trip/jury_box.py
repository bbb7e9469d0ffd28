"""What judges the trip: the profile, the rule base and the panel's quantifier."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from roadjury.engine.style.profile import Profile
from roadjury.gui.pages.panel.quantifier_box import QuantifierBox
from roadjury.gui.pages.profile.choosing import choose_profile, profile_choices
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import STRETCH, Choice, button, column, label, row
from roadjury.sessions.panel.store import LIVE


class JuryBox(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.profile = Choice("Profile", on_choose=self._choose_profile)
        self.rules = Choice("Rules", on_choose=workspace.use_rule_base)
        for choice in (self.profile, self.rules):
            choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.quantifier = QuantifierBox(workspace)
        more = button("Limit and sets…", lambda: workspace.go_to("profile"), "quiet")
        self.setLayout(
            column(
                label("Profile: what counts as fast or strong", "caption"),
                row((self.profile, 1), more),
                6,
                label("Whose rules", "caption"),
                self.rules,
                6,
                self.quantifier,
                STRETCH,
                spacing=3,
            )
        )
        workspace.jury_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        workspace = self._workspace
        self.profile.set_options(
            [(p.name, p) for p in profile_choices(workspace.study)], workspace.jury.profile
        )
        key = workspace.panel.in_use()[0]
        self.rules.set_options([(base.name, key) for key, base in workspace.panel.rule_bases().items()], key)
        self.quantifier.setVisible(key == LIVE)

    def _choose_profile(self, profile: Profile) -> None:
        if not choose_profile(self, self._workspace, profile):
            self._refresh()
