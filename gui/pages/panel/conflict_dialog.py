"""Settling rival answers, which arise when an expert has worked in two copies of their cards."""

from datetime import datetime
from functools import partial

from PySide6.QtWidgets import QDialog, QWidget

from roadjury.engine.fuzzy.rules import describe_rule
from roadjury.gui.pages.panel.names import namer
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import STRETCH, button, column, label, row
from roadjury.gui.widgets.table import Column, RecordTable
from roadjury.sessions.panel.judgements import Conflict, Judgement


def _rival(conflict: Conflict) -> Judgement:
    return next(each for each in reversed(conflict) if each.answer != conflict[-1].answer)


def _describe(judgement: Judgement) -> str:
    made = datetime.fromtimestamp(judgement.made_us / 1e6)
    comment = f" “{judgement.comment}”" if judgement.comment else ""
    return f"{judgement.term or judgement.answer.label}, on {made:%d %b at %H:%M}{comment}"


class ConflictDialog(QDialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Conflicting answers")
        self._workspace = workspace
        names = {expert.id: namer(workspace.panel)(expert) for expert in workspace.panel.experts()}
        columns: list[Column[Conflict]] = [
            Column("Expert", lambda conflict: names[conflict[0].expert], width=120),
            Column("Round", lambda conflict: conflict[0].round, width=56),
            Column("Rule", lambda conflict: describe_rule(conflict[0].rule).capitalize()),
            Column("Later answer (counts now)", lambda conflict: _describe(conflict[-1]), width=210),
            Column("Earlier answer", lambda conflict: _describe(_rival(conflict)), width=210),
        ]
        self.table = RecordTable("Conflicts", columns, key=lambda conflict: conflict[-1].id)
        self.keep_later = button("Keep the later", partial(self._settle, later=True), "primary")
        self.use_earlier = button("Use the earlier", partial(self._settle, later=False))
        text = (
            "These rules were answered differently in two places. Choose for the selected rows, or for all "
            "if none is selected. Both answers stay on record."
        )
        buttons = row(STRETCH, self.keep_later, self.use_earlier, button("Close", self.reject))
        self.setLayout(layout := column(label(text, wrap=True), self.table, buttons))
        layout.setContentsMargins(14, 14, 14, 14)
        self.resize(1140, 420)
        self.table.set_records(workspace.panel.conflicts())

    def _settle(self, *, later: bool) -> None:
        store = self._workspace.panel
        with store.study.transaction():
            for conflict in self.table.selected() or self.table.rows:
                chosen = conflict[-1] if later else _rival(conflict)
                store.log.record(chosen.expert, chosen.round, {chosen.rule: chosen.answer})
        self.table.set_records(store.conflicts())
        if not self.table.rows:
            self.accept()
