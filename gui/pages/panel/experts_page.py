"""The panel's members: who has rated what, and sending cards out and getting them back."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from roadjury.engine.panel.scenes import KMH, MPH, SpeedUnit
from roadjury.engine.progress import Progress
from roadjury.engine.text import counted
from roadjury.gui.pages.page import Page
from roadjury.gui.pages.panel.conflict_dialog import ConflictDialog
from roadjury.gui.pages.panel.exchange import RatingImporter
from roadjury.gui.pages.panel.paint import tint
from roadjury.gui.pages.panel.rule_grid import Cell, RuleGrid, answer_cell, pale_cell
from roadjury.gui.pages.rating.desk import Desk
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.basics import STRETCH, button, card, column, label, menu_button, named, row
from roadjury.gui.widgets.notice import Notice
from roadjury.gui.widgets.table import Column, RecordTable
from roadjury.gui.widgets.theme import colours
from roadjury.sessions.panel.judgements import Kind
from roadjury.sessions.panel.packs import export_pack, file_for
from roadjury.sessions.panel.progress import ExpertProgress, expert_progress
from roadjury.sessions.panel.store import MAX_NAME_LENGTH, Expert
from roadjury.sessions.storage.files import PACK_SUFFIX

_FILES = f"Packs and rating tables (*{PACK_SUFFIX} *.csv *.tsv *.txt *.xlsx *.xls *.ods);;All files (*)"
_COLUMNS: list[Column[ExpertProgress]] = [
    Column("No.", lambda each: each.expert.number, "{:d}", 44, hint=lambda each: each.expert.pseudonym),
    Column("Name", lambda each: each.expert.name),
    Column("Round", lambda each: each.round, "{:d}", 58),
    Column("Answered", lambda each: (each.answered, each.asked), "{0[0]} of {0[1]}".format, 92),
    Column("Counts", lambda each: "yes" if each.expert.included else "excluded", width=76),
]


def toggle_inclusion(workspace: Workspace, experts: list[Expert]) -> None:
    workspace.panel.update(experts, "included", not experts[0].included)


class ExpertsPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Experts")
        self._store = workspace.panel
        self._round = self._store.last_round()
        self.name = named(QLineEdit(placeholderText="Name of a new expert"), "Name of a new expert")
        self.name.setMaxLength(MAX_NAME_LENGTH)
        self.name.setFixedWidth(190)
        self.name.returnPressed.connect(self._add)
        ways: dict[str, Callable[[], object]] = {
            "Packs, for PCs with RoadJury…": partial(self.hand_out, None),
            "Excel sheets in km/h…": partial(self.hand_out, KMH),
            "Excel sheets in mph…": partial(self.hand_out, MPH),
        }
        self.send_button = menu_button("Send cards", ways)
        self.restore_button = button("", self._restore_all, "quiet")
        tools = (
            self.name,
            button("Add", self._add),
            self.send_button,
            button("Import ratings…", self._import),
        )
        for tool in (self.restore_button, *tools):
            self.tools.addWidget(tool)

        self.conflict_notice = Notice()
        self.conflict_notice.dismiss.hide()
        self.table = RecordTable("Experts", _COLUMNS, key=lambda each: each.expert.id)
        self.rate_button = button("Rate on this PC", self._rate, "primary")
        self.rename_button = button("Rename…", self._rename)
        self.include_button = button("Exclude", lambda: toggle_inclusion(workspace, self._selected()))
        self.remove_button = button("Remove", self._remove)
        self.grid_title, self.grid_note = label(role="heading", wrap=True), label(role="caption", wrap=True)
        self.grid = RuleGrid("Who has rated what")
        actions = row(self.rate_button, STRETCH, self.rename_button, self.include_button, self.remove_button)
        self.body.addWidget(self.conflict_notice)
        self.body.addLayout(
            row((column(self.table, actions), 2), (card(self.grid_title, (self.grid, 1), self.grid_note), 3)),
            1,
        )
        self.table.selection_changed.connect(self._show_selection)
        self.table.opened.connect(self._rate)
        RatingImporter.of(workspace).reported.connect(self.notice.say)
        self.watch(workspace.panel_changed)

    def refresh(self) -> None:
        progress = expert_progress(self._store)
        removed = len(self._store.experts(with_removed=True)) - len(progress)
        self.restore_button.setText(f"Restore {removed} removed")
        self.restore_button.setVisible(removed > 0)
        self.send_button.setEnabled(bool(progress))
        self.table.set_records(progress)
        if not progress:
            self.subtitle.clear()
            text = (
                "Add each driving expert by name, then let them rate here or send them their cards. "
                "Ratings that you already have can come from CSV or Excel."
            )
            self.show_empty(
                "No experts yet", text, {"Add an expert…": self._add, "Import ratings…": self._import}
            )
            return
        self.show_content()
        round_ = self._store.last_round()
        if round_ != self._round:
            # A selection left from the last round would send the new cards to those experts alone.
            self._round = round_
            self.table.clearSelection()
            self.notice.say(
                f"Round {round_} is open. Send out new cards, or let the experts rate on this PC."
            )
        done = [p.round == round_ and p.answered == p.asked for p in progress if p.expert.included]
        self.subtitle.setText(f"Round {round_}: {sum(done)} of {counted(len(done), 'expert')} finished")
        self._show_selection()
        if conflicts := self._store.conflicts():
            text = f"{counted(len(conflicts), 'rule')} got two answers from one expert. The later counts."
            self.conflict_notice.say(text, "warning", ("Settle…", self._settle))
        else:
            self.conflict_notice.clear()

    def hand_out(self, sheet_unit: SpeedUnit | None) -> None:
        """Packs, or sheets in `sheet_unit`, for the selected experts or else for all."""
        store, experts = self._store, self._selected() or self._store.experts()
        whom = experts[0].name if len(experts) == 1 else counted(len(experts), "expert")
        if not (folder := dialogs.ask_folder(self, f"Folder for the cards of {whom}")):
            return

        def write(progress: Progress) -> Path:
            from roadjury.sessions.panel.rating_sheet import export_sheet

            for index, expert in enumerate(experts):
                progress(index / len(experts))
                if sheet_unit:
                    export_sheet(store, expert, sheet_unit, file_for(expert, store, folder, ".xlsx"))
                else:
                    export_pack(store, expert, file_for(expert, store, folder, PACK_SUFFIX))
            return folder

        text = (
            f"The cards of {whom} are in {folder}. Give each their own file, and import it when it returns."
        )
        self.workspace.jobs.run(f"cards {folder}", "Writing cards", write, lambda _: self.notice.say(text))

    def _selected(self) -> list[Expert]:
        return [each.expert for each in self.table.selected()]

    def _show_selection(self) -> None:
        chosen = self.table.selected()
        self.rename_button.setEnabled(len(chosen) == 1)
        for action in (self.include_button, self.remove_button):
            action.setEnabled(bool(chosen))
        self.include_button.setText("Include" if chosen and not chosen[0].expert.included else "Exclude")
        self.send_button.setText(f"Send cards to {len(chosen)} selected" if chosen else "Send cards to all")
        if len(chosen) == 1:
            self._show_answers(chosen[0])
            return
        counts = self._store.panel().votes.sum(axis=1).tolist()
        most = max(len(self._store.members()), 1)
        self.grid_title.setText("Ratings per rule")
        self.grid_note.setText("Select an expert to see their answers.")
        self.grid.set_cells(
            [
                Cell(str(n), tint(colours().accent, 0.45 * n / most), counted(n, "rating")) if n else Cell()
                for n in counts
            ]
        )

    def _show_answers(self, progress: ExpertProgress) -> None:
        (kinds,), (terms,) = self._store.log.latest([progress.expert.id])
        self.grid_title.setText(f"{progress.expert.name} (“{progress.expert.pseudonym}” in exports)")
        self.grid.set_cells(
            [
                pale_cell(term, "accepted proposal")
                if kind == Kind.ACCEPTED_PROPOSAL
                else answer_cell(kind, term)
                for kind, term in zip(kinds.tolist(), terms.tolist(), strict=True)
            ]
        )
        key = ["1 calm to 9 aggressive"]
        if progress.accepted_proposals:
            key.append(f"dashed: {counted(progress.accepted_proposals, 'accepted proposal')}")
        if progress.cannot_judge:
            key.append(f"? is “cannot judge” ({counted(progress.cannot_judge, 'rule')})")
        self.grid_note.setText("  ·  ".join(key))

    def _add(self) -> None:
        if name := self.name.text().strip() or dialogs.ask_text(self, "Add an expert", "Name:"):
            self._store.add_expert(name)
            self.name.clear()
            self.name.setFocus()
            self.notice.clear()

    def _import(self) -> None:
        if paths := dialogs.ask_files(self, "Import returned packs, sheets or rating tables", _FILES):
            RatingImporter.of(self.workspace).start(paths)

    def _rate(self) -> None:
        chosen = self._selected()
        Desk.of(self.workspace).invite(chosen[0] if chosen else None)

    def _rename(self) -> None:
        expert = self._selected()[0]
        if name := dialogs.ask_text(self, "Rename", "Name:", expert.name):
            self._store.rename(expert, name)

    def _remove(self) -> None:
        experts = self._selected()
        self._set_removed(experts, True)
        text = f"Removed {', '.join(expert.name for expert in experts)}. The file keeps their answers."
        self.notice.say(text, action=("Undo", partial(self._set_removed, experts, False)))

    def _restore_all(self) -> None:
        self._set_removed(self._store.experts(with_removed=True), False)

    def _set_removed(self, experts: list[Expert], removed: bool) -> None:
        self._store.update(experts, "removed", removed)
        self.notice.clear()

    def _settle(self) -> None:
        ConflictDialog(self.workspace, self).open()
