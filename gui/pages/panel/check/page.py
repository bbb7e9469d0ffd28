"""The check round: drawing its clips, and what the experts' ratings of them show."""

from functools import partial

from PySide6.QtWidgets import QTabWidget

from roadjury.engine.fuzzy.rules import RuleBase
from roadjury.engine.panel.check.drawing import FEWEST_CLIPS, MOST_CLIPS, USUAL_CLIPS
from roadjury.engine.panel.check.ratings import FEWEST_RATED_CLIPS
from roadjury.engine.panel.check.result import CheckResult
from roadjury.engine.progress import Progress
from roadjury.engine.text import counted
from roadjury.gui.pages.page import Page
from roadjury.gui.pages.panel.check.clips_tab import ClipsTab
from roadjury.gui.pages.panel.check.experts_tab import ExpertsTab
from roadjury.gui.pages.panel.check.quantifier_tab import QuantifierTab
from roadjury.gui.pages.panel.check.summary import Summary
from roadjury.gui.pages.panel.forms import FormDialog, number_box
from roadjury.gui.pages.panel.names import PseudonymSwitch
from roadjury.gui.pages.panel.sending import send_packs
from roadjury.gui.pages.rating.desk import Desk
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import STRETCH, Choice, button, column, label, named, row
from roadjury.sessions.panel.evidence import check_result
from roadjury.sessions.panel.store import LIVE

_SECONDS_PER_CLIP = 15
_PURPOSE = (
    "Experts rate short clips of this study's trips, without seeing a verdict, driver, place or rule. That "
    "shows whether the rules agree with people on real driving, and whether each expert rates soundly."
)


class CheckPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Check round")
        self._store, self._chosen_key = workspace.panel, ""
        self.rules = Choice("Rule base to check", (), self._choose)
        self.rules.setMaximumWidth(250)
        self.send_button = button("Send packs…", partial(send_packs, self, ()))
        self.draw_button = button("Draw new clips…", self.ask_to_draw)
        self._tools = (PseudonymSwitch(workspace), self.rules, self.send_button, self.draw_button)
        for tool in self._tools:
            self.tools.addWidget(tool)
        self.summary, self.tabs = Summary(), named(QTabWidget(), "Results of the check round")
        self.clips, self.experts = ClipsTab(workspace), ExpertsTab(workspace)
        self.quantifiers = QuantifierTab(workspace)
        self.tabs.addTab(self.clips, "Where rules and people differ")
        self.tabs.addTab(self.experts, "Experts")
        self.tabs.addTab(self.quantifiers, "Combining opinions")
        self.body.addWidget(self.summary)
        self.body.addWidget(self.tabs, 1)
        self.watch(workspace.panel_changed, workspace.profile_changed, workspace.trips_changed)

    def refresh(self) -> None:
        latest = self._store.check.latest()
        for tool in self._tools:
            tool.setVisible(latest is not None)
        if not latest:
            self._show_invitation()
            return
        members, total = self._store.members(), self._store.check.showing_count()
        answered = self._store.check.answered_counts()
        done = sum(answered.get(expert.id) == total for expert in members)
        noun = "simulated expert" if members and all(each.is_simulated for each in members) else "expert"
        self.subtitle.setText(
            f"Check round {latest.number}, drawn on {latest.drawn_on}: {done} of "
            f"{counted(len(members), noun)} finished"
        )
        base = self._rule_base()
        self.workspace.jobs.run(
            "check results", "", lambda _: check_result(self._store, base), self._show_result
        )

    def ask_to_draw(self) -> None:
        count = number_box("Number of clips", USUAL_CLIPS, FEWEST_CLIPS, MOST_CLIPS)
        dialog = FormDialog(self, "Draw clips", "Draw", lambda: self.draw(count.value()))
        minutes = round(USUAL_CLIPS * _SECONDS_PER_CLIP / 60)
        text = (
            "The clips are spread over the verdicts, and favour rules that fire often or divide the panel. "
            f"A few are shown twice. {USUAL_CLIPS} clips take an expert about {minutes} minutes."
        )
        if self._store.check.latest():
            text += "\n\nThe present clips and their ratings stay in the study, but no longer count."
        dialog.set_form(column(label(text, wrap=True), row(label("Clips"), count, STRETCH)), 460)
        dialog.open()

    def draw(self, count: int) -> None:
        def work(progress: Progress) -> int:
            from roadjury.sessions.panel.clip_drawing import draw_check_round

            return draw_check_round(self.workspace.study, count, progress)

        def tell(drawn: int) -> None:
            if drawn < count:
                self.notice.say(
                    f"The trips whose logs are at hand give only {counted(drawn, 'clip')}.", "warning"
                )

        self.notice.clear()
        self.workspace.jobs.run("draw clips", "Drawing clips", work, tell, self.notice.error)

    def _rule_base(self) -> RuleBase:
        """The one chosen, else the panel's own, else the one in use."""
        bases = self._store.rule_bases()
        key = next(key for key in (self._chosen_key, LIVE, self._store.in_use()[0]) if key in bases)
        self.rules.set_options(
            (("This panel, live" if k == LIVE else b.name, k) for k, b in bases.items()), key
        )
        return bases[key]

    def _choose(self, key: str) -> None:
        self._chosen_key = key
        self.refresh()

    def _show_invitation(self) -> None:
        if len(self.workspace.trips):
            self.show_empty("Test the rules on real driving", _PURPOSE, {"Draw clips…": self.ask_to_draw})
        else:
            text = f"{_PURPOSE} First the study needs trips."
            self.show_empty(
                "Test the rules on real driving", text, {"Add trips…": self.workspace.command("add_trips")}
            )

    def _show_result(self, result: CheckResult | None) -> None:
        if result is None:
            text = (
                "Each expert gets the clips after their cards, on this PC or in a pack. Results appear once "
                f"{FEWEST_RATED_CLIPS} clips have been rated, and the rules that they fire."
            )
            actions = {
                "Rate on this PC": lambda: Desk.of(self.workspace).invite(None),
                "Send packs…": self.send_button.click,
            }
            self.show_empty("The clips are ready", text, actions)
            return
        self.show_content()
        self.summary.show_result(result)
        for tab in (self.clips, self.experts, self.quantifiers):
            tab.show_result(result)
        flagged = sum(bool(each.findings) for each in result.experts)
        self.tabs.setTabText(1, f"Experts ({flagged} to look at)" if flagged else "Experts")
