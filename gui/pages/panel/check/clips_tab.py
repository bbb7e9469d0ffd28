"""The clips on which rules and people differ most, each one click from the next round's agenda."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from roadjury.engine.cards.deck import deck_for
from roadjury.engine.cards.presentation import Presentation
from roadjury.engine.cards.units import KMH
from roadjury.engine.fuzzy.rules import describe_rule
from roadjury.engine.languages import ENGLISH
from roadjury.engine.panel.check.result import CheckResult, ClipResult
from roadjury.engine.panel.scale import TERM_COUNT
from roadjury.engine.text import counted
from roadjury.gui.pages.panel.rule_detail import VoteBars
from roadjury.gui.pages.rating.stage import TraceView
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import STRETCH, button, card, column, label, row
from roadjury.gui.widgets.table import Column, RecordTable
from roadjury.gui.widgets.theme import value_colour


def _rating_column(title: str, rating: Callable[[ClipResult], float]) -> Column[ClipResult]:
    return Column(
        title,
        lambda clip: f"{rating(clip):.1f}",
        width=72,
        swatch=lambda clip: value_colour(rating(clip) / TERM_COUNT),
    )


class ClipsTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._store = workspace, workspace.panel
        self._agenda: list[int] = []
        self._columns: list[Column[ClipResult]] = [
            Column("Clip", lambda each: each.clip + 1, "{:d}", 44),
            Column("Rule most at odds", lambda each: describe_rule(each.rule).capitalize()),
            _rating_column("Rules", lambda each: each.rules_value),
            _rating_column("People", lambda each: each.experts_median),
            Column(
                "Agenda",
                lambda each: "✓ Added" if each.rule in self._agenda else "+ Add",
                width=84,
                hint=lambda _: (
                    "Click, or press Enter, to put this rule on the next round's agenda or take it off."
                ),
            ),
        ]
        self.table = RecordTable("Clips", self._columns, key=lambda each: each.clip)
        self.title, self.trace, self.votes = label(role="heading"), TraceView(), VoteBars(74)
        self.trip_button = button("Show in its trip", self._show_trip, "quiet")
        self.agenda_note, self.agenda_button = (
            label(role="caption"),
            button("Go to the agenda", self._go_to_agenda),
        )
        detail = card(row(self.title, STRETCH, self.trip_button), (self.trace, 1), self.votes)
        detail.setFixedWidth(380)
        self.setLayout(
            row((column(self.table, row(self.agenda_note, STRETCH, self.agenda_button)), 1), detail)
        )
        self.table.selection_changed.connect(self._show_selection)
        self.table.clicked.connect(self._click)
        enter = QShortcut(QKeySequence(Qt.Key.Key_Return), self.table, lambda: self._toggle(self._current()))
        enter.setContext(Qt.ShortcutContext.WidgetShortcut)

    def show_result(self, result: CheckResult) -> None:
        self._agenda = self._store.agenda
        self.table.set_records(result.clips)
        listed = f"  ·  {counted(len(self._agenda), 'rule')} on the agenda" if self._agenda else ""
        self.agenda_note.setText(f"From 1 calm to 9 aggressive; “People” is the experts' median{listed}")
        self.agenda_button.setEnabled(bool(self._agenda))
        self._show_selection()

    def _current(self) -> ClipResult:
        return (self.table.selected() or self.table.rows)[0]

    def _show_selection(self) -> None:
        result, study = self._current(), self._workspace.study
        clips = self._store.check.clips()
        if result.clip >= len(clips):  # New clips have been drawn, and their results are on the way.
            return
        presentation = Presentation(deck_for(study.profile, KMH), KMH, ENGLISH)
        self.title.setText(f"Clip {result.clip + 1}")
        self.trace.set_scene(presentation.clip_scene(clips[result.clip]))
        self.trace.update()
        self.votes.set_votes(result.votes)
        self.trip_button.setEnabled(
            bool(study.trips.record(self._store.check.sources()[result.clip].trip_id))
        )

    def _click(self, index: QModelIndex) -> None:
        if index.column() == len(self._columns) - 1:
            self._toggle(self.table.rows[index.row()])

    def _toggle(self, clip: ClipResult) -> None:
        self._store.agenda = set(self._store.agenda) ^ {clip.rule}

    def _show_trip(self) -> None:
        place = self._current().clip
        source, clip = self._store.check.sources()[place], self._store.check.clips()[place]
        self._workspace.show_trip(source.trip_id, source.start_s + sum(clip.judged_s) / 2)

    def _go_to_agenda(self) -> None:
        self._workspace.go_to("agreement")
