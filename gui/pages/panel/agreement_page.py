"""How far the panel agrees, what each expert does to the result, and what further rounds have changed."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtWidgets import QTabWidget

from roadjury.engine.fuzzy.rules import RULE_COUNT
from roadjury.engine.panel.agreement import WIDE_SPAN, ExpertFigures, measure_agreement, spans
from roadjury.engine.panel.alpha import describe_alpha
from roadjury.engine.panel.evidence import RoundSummary
from roadjury.engine.text import counted
from roadjury.gui.pages.page import Page
from roadjury.gui.pages.panel.agenda_tab import AgendaTab
from roadjury.gui.pages.panel.consensus_page import consensus_cells
from roadjury.gui.pages.panel.exclusion import toggle_inclusion
from roadjury.gui.pages.panel.names import PseudonymSwitch, namer
from roadjury.gui.pages.panel.paint import tint
from roadjury.gui.pages.panel.rule_grid import Cell, RuleGrid
from roadjury.gui.pages.panel.study_driving import StudyDriving
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import STRETCH, Figure, boxed, button, card, column, label, named, row, tip
from roadjury.gui.widgets.deferred import Deferred
from roadjury.gui.widgets.table import Column, RecordTable
from roadjury.gui.widgets.theme import colours
from roadjury.sessions.panel.evidence import measure_exclusions
from roadjury.sessions.panel.progress import summarise_rounds
from roadjury.sessions.panel.roster import Expert


class _Member(NamedTuple):
    expert: Expert
    name: str
    figures: ExpertFigures | None
    """None while the expert is excluded."""

    def figure(self, name: str) -> Any:
        return getattr(self.figures, name, None)


_EXPERT_COLUMNS: list[Column[_Member]] = [
    Column("Expert", lambda each: ("" if each.figures else "Excluded: ") + each.name),
    Column("Severity", lambda each: each.figure("severity"), "{:+z.1f} steps", 84),
    Column("Reversals", lambda each: each.figure("reversals"), "{:d}", 76),
    Column("Alpha\nwithout", lambda each: each.figure("alpha_without"), "{:.3f}", 66),
    Column(
        "Changed\nwithout",
        lambda each: each.figures and len(each.figures.rules_changed_without),
        lambda n: counted(n, "rule"),
        76,
    ),
]
_ROUND_COLUMNS: list[Column[RoundSummary]] = [
    Column("Round", lambda each: f"Round {each.round}"),
    Column("Rules", lambda each: each.rules, "{:d}"),
    Column(
        "Experts finished", lambda each: (each.experts_done, each.experts_asked), "{0[0]} of {0[1]}".format
    ),
    Column("Ratings changed", lambda each: each.ratings_changed if each.round > 1 else None, "{:d}"),
    Column("Classes changed", lambda each: each.classes_changed if each.round > 1 else None, "{:d}"),
    Column("Alpha on its rules,\nbefore", lambda each: each.alpha_before, "{:.3f}"),
    Column("Alpha on its rules,\nafter", lambda each: each.alpha_after, "{:.3f}"),
    Column("Alpha on\nall rules", lambda each: each.alpha_all_rules, "{:.3f}"),
    Column("Rules settled", lambda each: each.rules_settled, "{:d}"),
]
_EXPERT_NOTE = (
    "Severity: how far above the others an expert rates. Reversals: of 378 pairs of neighbouring rules, "
    "those where the harsher was rated calmer. “Without”: were this expert left out. Accepted proposals "
    "count in none of the figures of agreement."
)


class AgreementPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        subtitle = (
            "Krippendorff's alpha is 1 when all agree and 0 when ratings are no more alike than by chance."
        )
        super().__init__(workspace, "Agreement", subtitle)
        self._store = workspace.panel
        self._listed: list[int] = []
        self.alpha, self.interval = Figure(""), Figure("95% interval")
        self.wide = Figure(f"rules span {WIDE_SPAN} steps or more")
        self.change = Figure("change since round 1")
        self.with_excluded, self.settled = Figure(""), Figure("")
        self.protocol = label(role="caption", wrap=True)
        self.tools.addWidget(PseudonymSwitch(workspace))
        self.experts = RecordTable("Experts' figures", _EXPERT_COLUMNS, key=lambda each: each.expert.id)
        self.include_button = button("Exclude", self._toggle)
        self.grid_title, self.grid = label(role="heading", wrap=True), RuleGrid("Disagreement map")
        self.agenda = Deferred(partial(AgendaTab, workspace))
        self.rounds = RecordTable("Rounds", _ROUND_COLUMNS, key=lambda each: each.round)
        below = row((label(_EXPERT_NOTE, "caption", wrap=True), 1), self.include_button)
        self.tabs = named(QTabWidget(), "Agreement")
        experts = row((column(self.experts, below), 4), (card(self.grid_title, (self.grid, 1)), 5))
        self.tabs.addTab(boxed(experts), "Experts")
        self.tabs.addTab(self.agenda, "Agenda for the next round")
        self.tabs.addTab(boxed(column(self.rounds, self.protocol)), "Rounds")
        figures = (self.alpha, self.interval, self.with_excluded, self.change, self.wide, self.settled)
        self.body.addWidget(card(row(*figures, STRETCH, spacing=36)))
        self.body.addWidget(self.tabs, 1)
        self.experts.selection_changed.connect(self._show_selection)
        self.watch(workspace.panel_changed, workspace.profile_changed, StudyDriving.of(workspace).changed)

    def refresh(self) -> None:
        if not self._store.has_ratings():
            text = "Agreement appears once two experts have rated some of the same rules."
            self.show_empty(
                "No ratings yet", text, {"Go to Experts": partial(self.workspace.go_to, "experts")}
            )
            return
        self.show_content()
        panel = self._store.panel()
        agreement, rounds = measure_agreement(panel), summarise_rounds(self._store)
        self.alpha.value.setText(_figure("{:.3f}", agreement.alpha))
        self.alpha.caption.setText(f"ordinal alpha: {describe_alpha(agreement.alpha)}")
        self.interval.value.setText(_figure("{:.2f} to {:.2f}", agreement.alpha_low, agreement.alpha_high))
        self.wide.value.setText(str(agreement.wide_rules))
        self.change.value.setText(_figure("{:+z.3f}", agreement.alpha - rounds[0].alpha_all_rules))
        self.change.setVisible(len(rounds) > 1)
        figures = dict(zip(self._store.members(), agreement.experts, strict=True))
        name = namer(self._store)
        self.experts.set_records([_Member(e, name(e), figures.get(e)) for e in self._store.experts()])
        self._show_exclusions()
        protocol, last = self._store.protocols()[-1], rounds[-1]
        says_stop = last.meets_stopping_rule(protocol)
        self.settled.value.setText(f"{last.rules_settled} of {RULE_COUNT}")
        self.settled.caption.setText(
            "rules settled" + ": the stopping rule is met" * (says_stop and bool(protocol.set_on))
        )
        self.protocol.setText(f"{protocol.criterion} {protocol.stopping_rule} {protocol.timing}")
        self.rounds.set_records(rounds)
        self._show_selection()
        if (listed := self._store.agenda) != self._listed:
            self._listed = listed
            self.tabs.setCurrentWidget(self.agenda if listed else self.tabs.currentWidget())
        self.agenda.fill(AgendaTab.refresh)

    def _show_exclusions(self) -> None:
        self.with_excluded.setVisible((left_out := measure_exclusions(self._store)) is not None)
        if left_out:
            self.with_excluded.value.setText(_figure("{:.3f}", left_out.alpha_with.value))
            self.with_excluded.caption.setText(f"alpha with the {len(left_out.experts)} left out")
            reasons = (
                f"{each.pseudonym}: {each.reason or 'no reason recorded'}" for each in left_out.experts
            )
            self.with_excluded.setToolTip(tip("\n".join(reasons)))

    def _show_selection(self) -> None:
        chosen, panel = self.experts.selected(), self._store.panel()
        self.include_button.setEnabled(bool(chosen))
        self.include_button.setText("Include" if chosen and not chosen[0].figures else "Exclude")
        if len(chosen) == 1 and (figures := chosen[0].figures):
            self.grid_title.setText(f"≠ marks the rules that change class without {chosen[0].name}")
            self.grid.set_cells(consensus_cells(panel.rule_base, figures.rules_changed_without))
            return
        self.grid_title.setText("Steps between the calmest and the most aggressive rating")
        self.grid.set_cells(
            [
                Cell(
                    str(span),
                    tint(colours().accent, 0.08 + 0.92 * (span / 8) ** 2),
                    f"{counted(span, 'step')} apart",
                )
                if votes.any()
                else Cell()
                for span, votes in zip(spans(panel.own_votes).tolist(), panel.own_votes, strict=True)
            ]
        )

    def _toggle(self) -> None:
        toggle_inclusion(self, self._store, [each.expert for each in self.experts.selected()])


def _figure(form: str, *values: float) -> str:
    return "–" if np.isnan(values).any() else form.format(*values)
