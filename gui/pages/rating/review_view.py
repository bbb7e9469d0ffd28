"""All of one expert's answers in a grid, to check and correct."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from roadjury.engine.cards.presentation import Presentation
from roadjury.engine.fuzzy.rules import INPUTS, RULE_COUNT, RULE_LEVELS
from roadjury.engine.languages import capitalised
from roadjury.engine.panel.reversals import gentler_but_rated_higher
from roadjury.engine.panel.scale import UNRATED
from roadjury.gui.pages.panel.paint import term_colour, tint
from roadjury.gui.pages.panel.rule_grid import Cell, RuleGrid, answer_cell
from roadjury.gui.pages.rating.feedback import Remarks, VoteBars
from roadjury.gui.pages.rating.keys import is_enter, shortcut_of
from roadjury.gui.pages.rating.parts import CommentBox, FactView, TermBar
from roadjury.gui.widgets.basics import STRETCH, button, card, column, label, row
from roadjury.sessions.cards.answers import answer_label
from roadjury.sessions.panel.judgements import Answer, Kind
from roadjury.sessions.panel.rating_session import RatingSession

_NO_RULE = -1
_PALE, _NOT_ASKED = 0.3, 0.1
"""The strength of a cell's colour where the expert did not choose its term in this round."""


class ReviewView(QWidget):
    stepped = Signal()
    """The session has changed."""
    cards_requested = Signal()
    finished = Signal()

    def __init__(self, session: RatingSession, presentation: Presentation) -> None:
        super().__init__()
        language, words, tr = presentation.language, presentation.words, presentation.language.tr
        self._session, self._presentation = session, presentation
        self._proposals: dict[int, int] = {}
        self._reversals: dict[int, list[int]] = {}
        self._terms = session.ratings
        # No cell is chosen after the last card, so that one key press too many changes nothing.
        self._rule = _NO_RULE
        self.summary = label(wrap=True)
        self.grid = RuleGrid(tr("Your ratings"), words)
        self.setFocusProxy(self.grid)
        self.facts = [FactView(which, compact=True) for which in range(len(INPUTS))]
        self.answer, self.hint = label(role="heading", wrap=True), label(role="caption", wrap=True)
        self.votes, self.remarks = VoteBars(language), Remarks(language)
        self.remarks.setMinimumHeight(40)
        self.remarks.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.terms, self.comment = TermBar(words), CommentBox(self.grid, language)
        self.accept_button = button(tr("Accept (Enter)"), self._accept)
        self.cannot_button = button(tr("Cannot judge (0)"), lambda: self._correct(UNRATED))
        self.undo_button = button(tr("Undo (U)"), self.undo)
        self.next_button = button(tr("Next “!” (N)"), self._next_reversal)
        guide = tr("Each cell is one card. Click it, or use the arrow keys, to see the card here.")
        self.guide = label(guide, "muted", wrap=True)
        self.cards_button = button(tr("Back to the cards (B)"), self.cards_requested.emit)
        self.accept_all_button = button("", lambda: self._step(session.accept, self._proposals), "primary")
        self.finish_button = button(tr("Finish (F)"), self.finished.emit, "primary")
        self._shortcuts = {
            "A": self.accept_all_button,
            "B": self.cards_button,
            "F": self.finish_button,
            "U": self.undo_button,
            "N": self.next_button,
        }
        detail = card(*self.facts, self.answer, self.guide, self.hint, (self.remarks, 100), STRETCH)
        detail.setFixedWidth(290)
        edits = (self.accept_button, self.cannot_button, self.undo_button, self.next_button)
        self.setLayout(
            column(
                self.summary,
                (row((card(self.grid), 1), detail), 1),
                self.votes,
                self.terms,
                row(*edits, (self.comment, 1), self.cards_button, self.accept_all_button, self.finish_button),
            )
        )
        self.votes.setVisible(bool(session.feedback))
        self.grid.selected.connect(self._show_rule)
        self.terms.chosen.connect(self._correct)
        self.comment.committed.connect(lambda text: self._step(session.comment, self._rule, text))

    def refresh(self) -> None:
        session = self._session
        self._proposals, self._terms = session.proposals(), session.ratings
        self._terms[list(self._proposals)] = list(self._proposals.values())
        reversals = gentler_but_rated_higher(self._terms)
        self._reversals = {r: g for r, g in reversals.items() if not {r, *g}.isdisjoint(session.rules)}
        kinds = session.kinds.tolist()
        self.grid.set_cells([self._cell(rule, kinds[rule]) for rule in range(RULE_COUNT)])
        left = 0 if self._proposals else len(session.open_rules())
        self.summary.setText(self._summary(left))
        self.cards_button.setVisible(left > 0)
        language, count = self._presentation.language, len(self._proposals)
        self.accept_all_button.setText(
            language.tr_count("Accept {count} proposal (A)", "Accept {count} proposals (A)", count)
        )
        for control in (self.accept_button, self.accept_all_button):
            control.setVisible(bool(self._proposals))
        self.finish_button.setVisible(not self._proposals)
        self.undo_button.setEnabled(session.can_undo)
        self.next_button.setEnabled(bool(self._reversals))
        self._show_rule(self._rule)

    def undo(self) -> None:
        if (rule := self._session.undo()) is not None:
            self.grid.select(rule)
            self.stepped.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (key := shortcut_of(event)).isdigit():
            self._correct(int(key))
        elif key == "C":
            self.comment.setFocus()
        elif is_enter(event):
            focus = self.focusWidget()
            (focus if isinstance(focus, QAbstractButton) else self.accept_button).click()
        elif key in self._shortcuts and self._shortcuts[key].isVisible():
            self._shortcuts[key].click()
        else:
            event.ignore()

    def _summary(self, left: int) -> str:
        language, tr = self._presentation.language, self._presentation.language.tr
        if self._proposals:
            sentences = [
                tr(
                    "Dashed cells are proposals, worked out from your own answers. Correct those that you "
                    "would rate otherwise, then accept the rest: they count only once you do."
                )
            ]
        else:
            sentences = [tr("To change an answer, choose its cell and press 1 to 9.")]
        if self._session.feedback:
            sentences.append(
                tr("The small bars are the panel's earlier votes, from calm on the left to aggressive.")
            )
        if left:
            sentences.append(
                language.tr_count("{count} card is still open.", "{count} cards are still open.", left)
            )
        return " ".join(sentences)

    def _legend(self) -> str:
        """Explains the marks that are on the grid."""
        tr, kinds = self._presentation.language.tr, self._session.kinds
        marks = {
            tr("1 is calm, 9 aggressive"): True,
            tr("Dashed: no answer yet"): self._proposals
            or (self._session.round > 1 and self._session.open_rules()),
            tr("Pale: an accepted proposal"): Kind.ACCEPTED_PROPOSAL in kinds,
            tr("Faint: not asked in this round"): len(self._session.rules) < RULE_COUNT,
            tr("? means cannot judge"): Kind.CANNOT_JUDGE in kinds,
            tr(
                "! marks harsher driving rated calmer than its neighbour; you may well mean it"
            ): self._reversals,
        }
        return "\n".join(text for text, is_shown in marks.items() if is_shown)

    def _cell(self, rule: int, kind: int) -> Cell:
        term, feedback = int(self._terms[rule]), self._session.feedback.get(rule)
        is_asked, cell = rule in self._session.rules, answer_cell(kind, term)
        if term and kind != Kind.RATED:
            fill = tint(term_colour(term), _PALE if is_asked else _NOT_ASKED)
            cell = Cell(str(term), fill, dashed=is_asked and not kind, is_faint=not is_asked)
        badge, votes = "!" if rule in self._reversals else "", feedback.votes if feedback else ()
        return replace(cell, hint=self._describe_answer(rule, kind), badge=badge, votes=votes)

    def _describe_answer(self, rule: int, kind: int) -> str:
        words, tr = self._presentation.words, self._presentation.language.tr
        term, earlier = int(self._terms[rule]), self._session.earlier_answer(rule)
        if kind:
            return capitalised(answer_label(Answer(Kind(kind), term), words))
        if rule in self._proposals:
            return tr("Proposed: {answer}", answer=words.term_label(term))
        if earlier.kind:
            return tr("Earlier round: {answer}", answer=answer_label(earlier, words))
        return tr("No answer yet")

    def _show_rule(self, rule: int) -> None:
        self.comment.commit()
        session, tr = self._session, self._presentation.language.tr
        self._rule, answer, is_asked = rule, session.answer(rule), rule in session.rules
        self.terms.mark(answer.term)
        self.comment.setText(answer.comment)
        self.accept_button.setEnabled(rule in self._proposals)
        for control in (self.terms, self.cannot_button, self.comment):
            control.setEnabled(is_asked)
        for view in self.facts:
            view.setVisible(rule != _NO_RULE)
        self.guide.setVisible(rule == _NO_RULE)
        self.remarks.show_comments(feedback := session.feedback.get(rule))
        if feedback:
            self.votes.show_votes(feedback, session.earlier_answer(rule))
        else:
            self.votes.set_bars(())
        if rule == _NO_RULE:
            done, total = session.progress()
            self.answer.setText(tr("{done} of {total} answered", done=done, total=total))
            self.hint.setText(self._legend())
            return
        for view, fact in zip(self.facts, self._presentation.facts(rule), strict=True):
            view.show_fact(fact)
        self.answer.setText(self.grid.cells[rule].hint)
        hints = [self._describe_reversal(rule, gentler) for gentler in self._reversals.get(rule, ())[:2]]
        self.hint.setText("\n".join(hints if is_asked else [*hints, tr("This round does not ask about it.")]))

    def _describe_reversal(self, rule: int, gentler: int) -> str:
        which = int((RULE_LEVELS[rule] != RULE_LEVELS[gentler]).argmax())
        return self._presentation.language.tr(
            "! Calmer than the same driving with “{words}”, which has {term}.",
            words=self._presentation.words.phrase(which, RULE_LEVELS[gentler, which]),
            term=self._terms[gentler],
        )

    def _correct(self, term: int) -> None:
        if self._rule in self._session.rules:
            self._step(self._session.correct, self._rule, term)

    def _accept(self) -> None:
        rule = self._rule
        self._step(self._session.accept, [rule])
        self._select_after(rule, list(self._proposals))

    def _next_reversal(self) -> None:
        self._select_after(self._rule, sorted(self._reversals))

    def _select_after(self, rule: int, candidates: list[int]) -> None:
        if candidates:
            self.grid.select(next((each for each in candidates if each > rule), candidates[0]))
        self.grid.setFocus()

    def _step(self, action: Callable[..., object], *arguments: object) -> None:
        self.comment.commit()
        action(*arguments)
        self.grid.setFocus()
        self.stepped.emit()
