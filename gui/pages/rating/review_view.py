"""All of one expert's answers in a grid, to check and correct."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from roadjury.engine.fuzzy.rules import INPUT_LABELS, INPUTS, RULE_COUNT, RULE_LEVELS, TERM_LABELS
from roadjury.engine.panel.reversals import gentler_but_rated_higher
from roadjury.engine.panel.scale import UNRATED
from roadjury.engine.panel.scenes import Scene
from roadjury.engine.text import counted
from roadjury.gui.pages.panel.rule_grid import Cell, RuleGrid, answer_cell, pale_cell
from roadjury.gui.pages.rating.parts import CommentBox, Fact, TermBar, term_of_key
from roadjury.gui.widgets.basics import STRETCH, button, card, column, label, row
from roadjury.sessions.panel.judgements import Kind
from roadjury.sessions.panel.rating_session import RatingSession

_NO_RULE = -1
_GUIDE = (
    "Each cell is one card: the gentlest driving at the top left, the harshest at the bottom right.\n\n"
    "Click a cell, or use the arrow keys, to see its card here. Press 1 to 9 to change it."
)


class ReviewView(QWidget):
    stepped = Signal()
    """The session has changed."""
    cards_requested = Signal()
    finished = Signal()

    def __init__(self, session: RatingSession, scene_of: Callable[[int], Scene]) -> None:
        super().__init__()
        self._session, self._scene_of = session, scene_of
        self._proposals: dict[int, int] = {}
        self._reversals: dict[int, list[int]] = {}
        self._terms = session.ratings
        # No cell is chosen after the last card, so that one key press too many changes nothing.
        self._rule = _NO_RULE
        self.summary = label(wrap=True)
        self.grid = RuleGrid("Your ratings")
        self.setFocusProxy(self.grid)
        self.facts = [Fact(which, compact=True) for which in range(len(INPUTS))]
        self.answer, self.hint = label(role="heading", wrap=True), label(role="caption", wrap=True)
        self.terms = TermBar()
        self.accept_button = button("Accept this one (Enter)", self._accept)
        self.cannot_button = button("Cannot judge (0)", lambda: self._correct(UNRATED))
        self.undo_button = button("Undo (U)", self.undo)
        self.next_button = button("Next “!” (N)", self._next_reversal)
        self.guide = label(_GUIDE, "muted", wrap=True)
        self.comment = CommentBox(self.grid)
        self.cards_button = button("Back to the cards (B)", self.cards_requested.emit)
        self.accept_all_button = button("", lambda: self._step(session.accept, self._proposals), "primary")
        self.finish_button = button("Finish (F)", self.finished.emit, "primary")
        self._keys = {
            Qt.Key.Key_A: self.accept_all_button,
            Qt.Key.Key_B: self.cards_button,
            Qt.Key.Key_F: self.finish_button,
            Qt.Key.Key_U: self.undo_button,
            Qt.Key.Key_N: self.next_button,
        }
        detail = card(*self.facts, 4, self.answer, self.guide, self.hint, STRETCH)
        detail.setFixedWidth(290)
        edits = (self.accept_button, self.cannot_button, self.undo_button, self.next_button)
        self.setLayout(
            column(
                self.summary,
                (row((card(self.grid), 1), detail), 1),
                self.terms,
                row(*edits, (self.comment, 1), self.cards_button, self.accept_all_button, self.finish_button),
            )
        )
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
        self.accept_all_button.setText(f"Accept {counted(len(self._proposals), 'proposal')} (A)")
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
        if (term := term_of_key(event)) is not None:
            self._correct(term)
        elif event.key() == Qt.Key.Key_C:
            self.comment.setFocus()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            focus = self.focusWidget()
            (focus if isinstance(focus, QAbstractButton) else self.accept_button).click()
        elif event.key() in self._keys and self._keys[Qt.Key(event.key())].isVisible():
            self._keys[Qt.Key(event.key())].click()
        else:
            event.ignore()

    def _summary(self, left: int) -> str:
        if self._proposals:
            text = (
                "Dashed cells are proposals, worked out from your own answers. Correct those that you would "
                "rate otherwise, then accept the rest: they count only once you do."
            )
        else:
            text = "These are your answers. To change one, choose its cell and press 1 to 9."
            text += f" Still to answer: {counted(left, 'card')}." if left else ""
        if self._reversals:
            text += " “!” marks harsher driving rated calmer than its neighbour; you may well mean it."
        return text

    def _legend(self) -> str:
        """Of the marks that are on the grid."""
        marks = {
            "Dashed: proposed, not yet accepted": self._proposals,
            "Pale: your answer in an earlier round": self._session.round > 1,
            "? means cannot judge": Kind.CANNOT_JUDGE in self._session.kinds,
            f"! marks {counted(len(self._reversals), 'card')} worth a second look": self._reversals,
        }
        return "\n".join(["1 is calm, 9 aggressive", *(text for text, shown in marks.items() if shown)])

    def _cell(self, rule: int, kind: int) -> Cell:
        term = int(self._terms[rule])
        cell = answer_cell(kind, term)
        if term and not kind:
            why = "proposed" if rule in self._proposals else "earlier round"
            cell = pale_cell(term, why, dashed=rule in self._session.rules)
        return replace(cell, badge="!" if rule in self._reversals else "")

    def _show_rule(self, rule: int) -> None:
        self.comment.commit()
        self._rule, answer = rule, self._session.answer(rule)
        is_asked = rule in self._session.rules
        self.terms.mark(answer.term)
        self.comment.setText(answer.comment)
        self.accept_button.setEnabled(rule in self._proposals)
        for control in (self.terms, self.cannot_button, self.comment):
            control.setEnabled(is_asked)
        for fact in self.facts:
            fact.setVisible(rule != _NO_RULE)
        self.guide.setVisible(rule == _NO_RULE)
        if rule == _NO_RULE:
            self.answer.setText("{} of {} cards answered".format(*self._session.progress()))
            self.hint.setText(self._legend())
            return
        for fact in self.facts:
            fact.show_rule(rule, self._scene_of(rule))
        self.answer.setText(
            f"You said: {answer.label}" if answer.kind else self.grid.cells[rule].hint.capitalize()
        )
        hints = [self._describe_reversal(rule, gentler) for gentler in self._reversals.get(rule, ())]
        self.hint.setText("\n".join(hints if is_asked else [*hints, "This round does not ask about it."]))

    def _describe_reversal(self, rule: int, gentler: int) -> str:
        which = int((RULE_LEVELS[rule] != RULE_LEVELS[gentler]).argmax())
        change = f"{TERM_LABELS[which][RULE_LEVELS[gentler, which]]} {INPUT_LABELS[which]}"
        return f"! Calmer than the same driving with {change}, which has {self._terms[gentler]}."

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
