"""The panel's members: who has rated what, and sending cards out and getting them back."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit

from roadjury.engine.text import counted
from roadjury.gui.pages.page import Page
from roadjury.gui.pages.panel.conflict_dialog import ConflictDialog
from roadjury.gui.pages.panel.exchange import RatingImporter
from roadjury.gui.pages.panel.exclusion import ask_reason, toggle_inclusion
from roadjury.gui.pages.panel.expert_dialog import ExpertDialog
from roadjury.gui.pages.panel.names import PseudonymSwitch, name_filter, namer
from roadjury.gui.pages.panel.paint import tint
from roadjury.gui.pages.panel.rule_grid import Cell, RuleGrid, answer_cell, pale_cell
from roadjury.gui.pages.panel.sending import WordingDialog, print_cards, send_packs, send_sheets
from roadjury.gui.pages.panel.setup_dialog import SetupDialog
from roadjury.gui.pages.rating.desk import Desk
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.basics import STRETCH, button, card, column, label, menu_button, named, row
from roadjury.gui.widgets.notice import Notice
from roadjury.gui.widgets.table import Column, RecordTable
from roadjury.gui.widgets.theme import colours
from roadjury.sessions.panel.judgements import Kind
from roadjury.sessions.panel.progress import ExpertProgress, expert_progress
from roadjury.sessions.panel.roster import MAX_NAME_LENGTH, Expert
from roadjury.sessions.storage.files import PACK_SUFFIX

_FILES = f"Packs and rating tables (*{PACK_SUFFIX} *.csv *.tsv *.txt *.xlsx *.xls *.ods);;All files (*)"
_CLIPS_COLUMN = 4


class ExpertsPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Experts")
        self._store = workspace.panel
        self._round = self._store.last_round()
        self.name = named(QLineEdit(placeholderText="Name of a new expert"), "Name of a new expert")
        self.name.setMaxLength(MAX_NAME_LENGTH)
        self.name.setFixedWidth(160)
        self.name.returnPressed.connect(self._add)
        self._name = namer(self._store)
        self._clips_answered: dict[str, int] = {}
        self._showings = 0
        ways: dict[str, Callable[[], object]] = {
            "Packs, for PCs with RoadJury…": lambda: send_packs(self, self._selected()),
            "Excel sheets…": lambda: WordingDialog(
                self, "Excel sheets", partial(send_sheets, self, self._selected())
            ).open(),
            "Cards to print…": lambda: WordingDialog(
                self, "Cards to print", partial(print_cards, self)
            ).open(),
        }
        self.setup_button = button("Set up…", self._set_up)
        self.send_button = menu_button("Send cards", ways)
        self.restore_button = button(
            "", lambda: self._restore(self._store.experts(with_removed=True)), "quiet"
        )
        tools = (
            self.name,
            button("Add", self._add),
            self.setup_button,
            self.send_button,
            button("Import ratings…", self._import),
        )
        for tool in (self.restore_button, PseudonymSwitch(workspace), *tools):
            self.tools.addWidget(tool)

        self.conflict_notice = Notice()
        self.conflict_notice.dismiss.hide()
        self.table = RecordTable("Experts", self._columns(), key=lambda each: each.expert.id)
        self.rate_button = button("Rate on this PC", self._rate, "primary")
        self.details_button = button("Details…", self._show_details)
        self.include_button = button("Exclude", lambda: toggle_inclusion(self, self._store, self._selected()))
        self.remove_button = button("Remove", self._remove)
        self.grid_title, self.grid_note = label(role="heading", wrap=True), label(role="caption", wrap=True)
        self.grid = RuleGrid("Who has rated what")
        actions = row(self.rate_button, STRETCH, self.details_button, self.include_button, self.remove_button)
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
        self._name, self._showings = namer(self._store), self._store.check.showing_count()
        self._clips_answered = self._store.check.answered_counts()
        self.table.set_records(progress)
        self.table.setColumnHidden(_CLIPS_COLUMN, not self._showings)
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

    def _columns(self) -> list[Column[ExpertProgress]]:
        def clips(each: ExpertProgress) -> tuple[int, int] | None:
            return (self._clips_answered.get(each.expert.id, 0), self._showings) if self._showings else None

        part_of_all = "{0[0]} of {0[1]}".format
        return [
            Column(
                "No.", lambda each: each.expert.number, "{:d}", 40, hint=lambda each: each.expert.pseudonym
            ),
            Column("Name", lambda each: self._name(each.expert)),
            Column("Round", lambda each: each.round, "{:d}", 54),
            Column("Cards", lambda each: (each.answered, each.asked), part_of_all, 84),
            Column("Clips", clips, part_of_all, 70),
            Column("Counts", lambda each: "yes" if each.expert.included else "no", width=58),
        ]

    def _selected(self) -> list[Expert]:
        return [each.expert for each in self.table.selected()]

    def _show_selection(self) -> None:
        chosen = self.table.selected()
        self.details_button.setEnabled(len(chosen) == 1 and not self._store.shows_pseudonyms)
        for action in (self.include_button, self.remove_button):
            action.setEnabled(bool(chosen))
        self.include_button.setText("Include" if chosen and not chosen[0].expert.included else "Exclude")
        self.send_button.setText(f"Send cards to {len(chosen)} selected" if chosen else "Send cards to all")
        if len(chosen) == 1:
            self._show_answers(chosen[0])
            return
        panel = self._store.panel()
        counts, proposals = (
            panel.own_votes.sum(axis=1).tolist(),
            int(panel.votes.sum() - panel.own_votes.sum()),
        )
        most = max(len(self._store.members()), 1)
        self.grid_title.setText("Ratings per rule")
        apart = f" Not counted here: {counted(proposals, 'accepted proposal')}." if proposals else ""
        self.grid_note.setText(f"Select an expert to see their answers.{apart}")
        self.grid.set_cells(
            [
                Cell(str(n), tint(colours().accent, 0.45 * n / most), counted(n, "rating")) if n else Cell()
                for n in counts
            ]
        )

    def _show_answers(self, progress: ExpertProgress) -> None:
        (kinds,), (terms,) = self._store.log.latest([progress.expert.id])
        expert, hide_names = progress.expert, name_filter(self._store)
        in_exports = "" if self._store.shows_pseudonyms else f" (“{expert.pseudonym}” in exports)"
        self.grid_title.setText(self._name(expert) + in_exports)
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
        if not expert.included:
            key.append(f"excluded: {hide_names(expert.exclusion_reason) or 'no reason recorded'}")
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

    def _set_up(self) -> None:
        SetupDialog(self._store, self).open()

    def _show_details(self) -> None:
        ExpertDialog(self._store, self._selected()[0], self).open()

    def _remove(self) -> None:
        experts = self._selected()
        if (reason := ask_reason(self, self._store, experts)) is not None:
            self._store.remove(experts, reason)
            text = f"Removed {', '.join(map(self._name, experts))}. The file keeps their answers."
            self.notice.say(text, action=("Undo", partial(self._restore, experts)))

    def _restore(self, experts: list[Expert]) -> None:
        self._store.restore(experts)
        self.notice.clear()

    def _settle(self) -> None:
        ConflictDialog(self.workspace, self).open()
