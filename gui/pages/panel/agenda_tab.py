"""The rules most worth discussing, and opening a further round on them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtWidgets import QSpinBox, QWidget

from roadjury.engine.arrays import Floats
from roadjury.engine.fuzzy.rules import RULE_COUNT, describe_rule
from roadjury.engine.fuzzy.styles import STYLE_NAMES
from roadjury.engine.panel.agenda import draw_up_agenda, rule_usage
from roadjury.engine.text import counted
from roadjury.gui.pages.panel.comments_dialog import CommentsDialog
from roadjury.gui.pages.panel.names import namer
from roadjury.gui.pages.panel.rule_detail import RuleDetail
from roadjury.gui.pages.panel.study_driving import StudyDriving
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.basics import STRETCH, button, column, label, named, row
from roadjury.gui.widgets.table import Column, RecordTable
from roadjury.gui.widgets.theme import style_colour
from roadjury.sessions.panel.driving import Driving
from roadjury.sessions.panel.progress import expert_progress

_COUNTING = "rule usage"


class _Item(NamedTuple):
    rule: int
    is_listed: bool
    """Whether it was put on the agenda from the check round."""
    style: int
    priority: float
    spread_steps: float
    boundary_steps: float
    usage: float | None


_COLUMNS: list[Column[_Item]] = [
    Column("Rule", lambda item: "★ " * item.is_listed + describe_rule(item.rule).capitalize()),
    Column(
        "Class",
        lambda item: (*STYLE_NAMES, "unrated")[item.style],
        width=100,
        swatch=lambda item: style_colour(item.style),
    ),
    Column("Spread,\nsteps", lambda item: item.spread_steps, "{:.1f}", 62),
    Column("Steps to\nnext class", lambda item: item.boundary_steps, "{:.1f}", 76),
    Column("In trips", lambda item: item.usage, "{:.1%}", 62),
    Column("Priority", lambda item: item.priority, "{:.0%}", 62),
]


class AgendaTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._store = workspace, workspace.panel
        self._usage: Floats | None = None
        self._counted: Driving | None = None
        self._listed: list[int] = []
        self.table = RecordTable("Agenda", _COLUMNS, key=lambda item: item.rule)
        self.detail = RuleDetail(self._store)
        self.top_count = named(QSpinBox(minimum=1, maximum=RULE_COUNT, value=20), "Rules to select")
        self.select_button = button("Select the first", self._select_top)
        self.round_button = button("", self._open_round, "primary")
        self.comments_button = button("Comments…", self._review_comments)
        note = (
            "First come rules on which the experts are far apart, whose class could easily tip, and which "
            "come up often in the study's trips. ★ marks those that you added in the check round."
        )
        actions = row(self.select_button, self.top_count, STRETCH, self.comments_button, self.round_button)
        self.setLayout(row((column(label(note, "caption", wrap=True), self.table, actions), 1), self.detail))
        self.table.selection_changed.connect(self._show_selection)

    def refresh(self) -> None:
        self._measure_usage()
        panel, listed = self._store.panel(), self._store.agenda
        agenda = draw_up_agenda(panel.own_votes, panel.rule_base.values, self._usage)
        usage = [None] * RULE_COUNT if self._usage is None else self._usage.tolist()
        figures = (panel.rule_base.styles, agenda.priority, agenda.spread_steps, agenda.boundary_steps, usage)
        rules = enumerate(zip(*figures, strict=True))
        items = [_Item(rule, rule in listed, *each) for rule, each in rules]
        self.table.set_records(
            sorted((items[rule] for rule in agenda.ranked_rules), key=lambda i: not i.is_listed)
        )
        if listed != self._listed:
            self._listed = listed
            self._select(lambda _, item: item.is_listed)
        self._show_selection()

    def _measure_usage(self) -> None:
        if (driving := StudyDriving.of(self._workspace).get()) is self._counted:
            return
        self._usage, self._counted = None, driving
        self._workspace.jobs.cancel(_COUNTING)
        if driving:
            self._workspace.jobs.run(
                _COUNTING, "", partial(rule_usage, driving.inputs, driving.variables), self._set_usage
            )

    def _set_usage(self, usage: Floats) -> None:
        self._usage = usage
        self.refresh()

    def _select_top(self) -> None:
        self._select(lambda row, item: row < self.top_count.value() or item.is_listed)

    def _select(self, is_wanted: Callable[[int, _Item], bool]) -> None:
        model, selection = self.table.model(), QItemSelection()
        for row_number, item in enumerate(self.table.rows):
            if is_wanted(row_number, item):
                selection.select(model.index(row_number, 0), model.index(row_number, len(_COLUMNS) - 1))
        self.table.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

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
        name, progress = namer(self._store), expert_progress(self._store)
        if unfinished := [name(each.expert) for each in progress if each.answered < each.asked]:
            text += f"\n\nNot finished with the present round: {', '.join(unfinished[:10])}."
        title, verb = f"Round {number}", f"Open round {number}"

        def open_round() -> None:
            self._workspace.go_to("experts")
            self._store.open_round(rules)

        if comments := self._comments(rules):
            CommentsDialog(
                self._store, comments, self, title=title, text=text, verb=verb, then=open_round
            ).open()
        elif dialogs.confirm(self, title, text, verb):
            open_round()

    def _review_comments(self) -> None:
        if comments := self._comments(range(RULE_COUNT)):
            CommentsDialog(self._store, comments, self).open()
        else:
            self._workspace.message.emit("The experts have left no comments.")

    def _comments(self, rules: Sequence[int]) -> list[tuple[int, str]]:
        """The comments on `rules` that circulate in the present round, or would in the next."""
        present = self._store.feedback(self._store.last_round(), with_held=True)
        found = {(rule, text) for rule, texts in self._store.members_comments().items() for text in texts}
        found |= {(rule, text) for rule, feedback in present.items() for text in feedback.comments}
        return sorted(each for each in found if each[0] in rules)
