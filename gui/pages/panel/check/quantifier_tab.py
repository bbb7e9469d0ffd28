"""Which way of combining the experts' cards agrees best with their ratings of the clips."""

from PySide6.QtWidgets import QWidget

from roadjury.engine.panel.check.result import CheckResult, QuantifierScore
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import button, column, label, row
from roadjury.gui.widgets.table import Column, RecordTable

_NOTE = (
    "Error: the mean distance from the rules' value for a clip to an expert's rating. Each clip in turn is "
    "left out, a way is chosen on the others and then scored on that clip, so the choice cannot flatter "
    "itself. A panel may lean to the harsh side on purpose, for safety's sake."
)


class QuantifierTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._store = workspace.panel
        self._present = self._store.quantifier
        columns: list[Column[QuantifierScore]] = [
            Column(
                "Way",
                lambda each: (
                    each.quantifier.name.capitalize() + " (present)" * (each.quantifier == self._present)
                ),
                width=210,
            ),
            Column("What it does", lambda each: each.quantifier.explain()),
            Column("Error", lambda each: each.error_steps, "{:.2f} steps", 92),
            Column("Chosen", lambda each: each.chosen_share, "{:.0%}", 70),
        ]
        self.statement = label(wrap=True)
        self.table = RecordTable("Ways of combining opinions", columns, key=lambda each: each.quantifier)
        self.use_button = button("", self._use)
        below = row((label(_NOTE, "caption", wrap=True), 1), self.use_button)
        self.setLayout(column(4, self.statement, self.table, below))
        self.table.selection_changed.connect(self._show_selection)

    def show_result(self, result: CheckResult) -> None:
        choice, self._present = result.quantifiers, self._store.quantifier
        self.statement.setText(str(choice.statement()) if choice else "This needs the panel's own cards too.")
        self.table.set_records(choice.scores if choice else ())
        self._show_selection()

    def _chosen(self) -> QuantifierScore | None:
        return next(iter(self.table.selected() or self.table.rows), None)

    def _show_selection(self) -> None:
        self.use_button.setVisible((chosen := self._chosen()) is not None)
        if chosen:
            self.use_button.setText(f"Use “{chosen.quantifier.name}”")
            self.use_button.setEnabled(chosen.quantifier != self._present)

    def _use(self) -> None:
        if chosen := self._chosen():
            self._store.quantifier = chosen.quantifier
