"""The rules most worth discussing, and opening a further round on them."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtWidgets import QSpinBox, QWidget

from roadjury.engine.arrays import Floats
from roadjury.engine.fuzzy.rules import RULE_COUNT, describe_rule
from roadjury.engine.fuzzy.styles import STYLE_NAMES
from roadjury.engine.kinematics.windows import Status
from roadjury.engine.panel.agenda import draw_up_agenda, rule_usage
from roadjury.engine.progress import Progress
from roadjury.engine.style.verdicts import judge
from roadjury.engine.text import counted
from roadjury.gui.pages.panel.rule_detail import RuleDetail
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.basics import STRETCH, button, column, label, named, row
from roadjury.gui.widgets.table import Column, RecordTable
from roadjury.gui.widgets.theme import style_colour
from roadjury.sessions.panel.progress import expert_progress


class _Item(NamedTuple):
    rule: int
    style: int
    priority: float
    spread_steps: float
    boundary_steps: float
    usage: float | None


_COLUMNS: list[Column[_Item]] = [
    Column("Rule", lambda item: describe_rule(item.rule).capitalize()),
    Column(
        "Class",
        lambda item: (*STYLE_NAMES, "unrated")[item.style],
        width=100,
        swatch=lambda item: style_colour(item.style),
    ),
    Column("Spread", lambda item: item.spread_steps, "{:.1f} steps", 76),
    Column("To next class", lambda item: item.boundary_steps, "{:.1f} steps", 98),
    Column("In trips", lambda item: item.usage, "{:.1%}", 66),
    Column("Priority", lambda item: item.priority, "{:.0%}", 64),
]


class AgendaTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._store = workspace, workspace.panel
        self._usage: Floats | None = None
        self._usage_key: object = None
        self.table = RecordTable("Agenda", _COLUMNS, key=lambda item: item.rule)
        self.detail = RuleDetail(self._store)
        self.top_count = named(QSpinBox(minimum=1, maximum=RULE_COUNT, value=20), "Rules to select")
        self.select_button = button("Select the first", self._select_top)
        self.round_button = button("", self._open_round, "primary")
        note = (
            "First come rules on which the experts are far apart, whose class could easily tip, and which "
            "come up often in the study's trips."
        )
        actions = row(self.select_button, self.top_count, STRETCH, self.round_button)
        self.setLayout(row((column(label(note, "caption", wrap=True), self.table, actions), 1), self.detail))
        self.table.selection_changed.connect(self._show_selection)

    def refresh(self) -> None:
        self._measure_usage()
        panel = self._store.panel()
        agenda, styles = (
            draw_up_agenda(panel.own_votes, panel.rule_base.values, self._usage),
            panel.rule_base.styles,
        )
        usage = [None] * RULE_COUNT if self._usage is None else self._usage.tolist()
        figures = (styles, agenda.priority, agenda.spread_steps, agenda.boundary_steps, usage)
        items = [_Item(*each) for each in zip(range(RULE_COUNT), *figures, strict=True)]
        self.table.set_records([items[rule] for rule in agenda.ranked_rules])
        self._show_selection()

    def _measure_usage(self) -> None:
        trips, jury = self._workspace.trips, self._workspace.jury
        records = trips.records()
        key = (
            jury.profile,
            jury.speed_limit_kmh,
            [(r.id, r.sha256, r.options, r.measured_with) for r in records],
        )
        if key == self._usage_key:
            return
        self._usage, self._usage_key = None, key

        def measure(progress: Progress) -> Floats | None:
            inputs = []
            for record in records:
                progress(0)
                windows = trips.measured(record).windows
                inputs.append(judge(windows, jury).inputs[windows.status == Status.MOVING])
            return rule_usage(np.concatenate(inputs), jury.profile.variables, progress) if inputs else None

        self._workspace.jobs.run("rule usage", "", measure, self._set_usage, self._forget_usage)

    def _set_usage(self, usage: Floats | None) -> None:
        self._usage = usage
        self.refresh()

    def _forget_usage(self, _: Exception) -> None:
        """A trip was removed meanwhile; the next refresh counts again."""
        self._usage_key = None

    def _select_top(self) -> None:
        model = self.table.model()
        rows = QItemSelection(model.index(0, 0), model.index(self.top_count.value() - 1, len(_COLUMNS) - 1))
        self.table.selectionModel().select(rows, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _show_selection(self) -> None:
        chosen, number = self.table.selected(), self._store.last_round() + 1
        self.round_button.setEnabled(bool(chosen))
        which = counted(len(chosen), "rule") if chosen else "the selected rules"
        self.round_button.setText(f"Open round {number} on {which}…")
        current = self.table.rows[max(self.table.currentIndex().row(), 0)]
        self.detail.show_rule(current.rule, self._store.panel().rule_base, is_live=True)

    def _open_round(self) -> None:
        rules, number = [item.rule for item in self.table.selected()], self._store.last_round() + 1
        text = (
            f"The experts will rate {counted(len(rules), 'rule')} again. Each sees their own answer, how the "
            "panel answered and its comments, without names. Earlier rounds are kept."
        )
        if unfinished := [
            each.expert.name for each in expert_progress(self._store) if each.answered < each.asked
        ]:
            text += f"\n\nNot finished with the present round: {', '.join(unfinished[:10])}."
        if dialogs.confirm(self, f"Round {number}", text, f"Open round {number}"):
            self._workspace.go_to("experts")
            self._store.open_round(rules)
