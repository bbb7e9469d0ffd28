"""What the check round shows of each expert."""

from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from roadjury.engine.panel.check.ratings import FEWEST_RATED_CLIPS
from roadjury.engine.panel.check.result import CheckResult, ExpertCheck
from roadjury.gui.pages.panel.exclusion import toggle_inclusion
from roadjury.gui.pages.panel.names import namer
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import button, column, label, row
from roadjury.gui.widgets.table import Column, RecordTable
from roadjury.sessions.panel.roster import Expert


class _Row(NamedTuple):
    expert: Expert
    name: str
    check: ExpertCheck


def _findings(each: _Row) -> str:
    if findings := "; ".join(map(str, each.check.findings)):
        return f"⚠ {findings[0].upper()}{findings[1:]}"
    return "Nothing found" if each.check.clips_rated >= FEWEST_RATED_CLIPS else "Too few clips to say"


_COLUMNS: list[Column[_Row]] = [
    Column("Expert", lambda each: each.name, width=190),
    Column("Clips\nrated", lambda each: each.check.clips_rated, "{:d}", 60),
    Column("Between\nrepeats", lambda each: each.check.repeat_gap_steps, "{:.1f} steps", 86),
    Column("From own\ncards", lambda each: each.check.cards_gap_steps, "{:.1f} steps", 86),
    Column("Above the\nothers", lambda each: each.check.severity_steps, "{:+z.1f} steps", 92),
    Column("Findings", _findings),
]
_NOTE = (
    "Mean distances: between the two ratings of a repeated clip, and between a clip's rating and what the "
    "expert's own cards give for it. Findings compare each expert with the others, so they need three. A "
    "finding is a reason to ask; it may also be an honest difference of opinion."
)


class ExpertsTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._store = workspace.panel
        self.table = RecordTable("Experts in the check round", _COLUMNS, key=lambda each: each.expert.id)
        self.exclude_button = button("Exclude…", self._exclude)
        self.exclude_button.setEnabled(False)
        self.setLayout(column(self.table, row((label(_NOTE, "caption", wrap=True), 1), self.exclude_button)))
        self.table.selection_changed.connect(
            lambda: self.exclude_button.setEnabled(bool(self.table.selected()))
        )

    def show_result(self, result: CheckResult) -> None:
        checks, name = {each.pseudonym: each for each in result.experts}, namer(self._store)
        members = [expert for expert in self._store.members() if expert.pseudonym in checks]
        rows = [_Row(expert, name(expert), checks[expert.pseudonym]) for expert in members]
        self.table.set_records(sorted(rows, key=lambda each: not each.check.findings))

    def _exclude(self) -> None:
        toggle_inclusion(self, self._store, [each.expert for each in self.table.selected()])
