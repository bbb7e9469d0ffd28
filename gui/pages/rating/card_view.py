"""One rule as a card, to be answered with one key or one click."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit, QProgressBar, QPushButton, QWidget

from roadjury.engine.fuzzy.rules import INPUTS, RULE_COUNT
from roadjury.engine.panel.scale import TERMS, UNRATED
from roadjury.engine.panel.scenes import Scene
from roadjury.engine.text import counted
from roadjury.gui.pages.panel.bars import Bar, Bars
from roadjury.gui.pages.panel.paint import term_colour
from roadjury.gui.pages.rating.parts import CommentBox, Fact, TermBar, term_of_key
from roadjury.gui.pages.rating.road import RoadView
from roadjury.gui.widgets.basics import STRETCH, button, card, column, label, named, row
from roadjury.sessions.panel.judgements import Answer, Kind
from roadjury.sessions.panel.rating_session import RatingSession

PRACTICE_RULES = (0, RULE_COUNT - 1, RULE_COUNT // 2)
"""The gentlest, the harshest and the middle card: they show the range before anything counts."""
_PRACTICE_HINTS = (
    "This is the gentlest driving that you will see. Press a number from 1 to 9, or click it.",
    "This is the harshest. If a card makes no sense to you, press 0 for “cannot judge”.",
    "This one lies in the middle. Your own cards come next, and you can always go back.",
)


class CardView(QWidget):
    stepped = Signal()
    """The session has changed."""
    review_requested = Signal()

    def __init__(self, session: RatingSession, scene_of: Callable[[int], Scene]) -> None:
        super().__init__(accessibleName="Card")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._session, self._scene_of = session, scene_of
        self.practice: int | None = None
        self._last_saved = ""
        self.count, self.time_left, self.status = (
            label(role="heading"),
            label(role="muted"),
            label(role="muted"),
        )
        self.bar = named(QProgressBar(textVisible=False), "Progress")
        self.road = RoadView()
        self.facts = [Fact(which) for which in range(len(INPUTS))]
        self.votes = Bars("How the panel answered in the last round", 46)
        self.remarks = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "The panel's comments")
        self.remarks.setFixedHeight(48)
        self.remarks.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.question = label(role="heading")
        self.terms = TermBar()
        self.back_button = self._button("← Back", self._back)
        self.skip_button = self._button("Skip →", self._skip)
        self.cannot_button = self._button("Cannot judge (0)", lambda: self._rate(UNRATED))
        self.undo_button = self._button("Undo (U)", self.undo)
        self.comment = CommentBox(self)
        self.review_button = self._button("Review all (R)", self._review)
        self._keys = {
            Qt.Key.Key_Left: self.back_button,
            Qt.Key.Key_Backspace: self.back_button,
            Qt.Key.Key_Right: self.skip_button,
            Qt.Key.Key_U: self.undo_button,
            Qt.Key.Key_R: self.review_button,
        }
        facts = row(6, *((fact, 1) for fact in self.facts), spacing=14)
        moves = (self.back_button, self.skip_button, self.cannot_button, self.undo_button)
        self.setLayout(
            column(
                row(self.count, (self.bar, 1), self.time_left, spacing=14),
                (card((self.road, 100), STRETCH, facts, STRETCH), 1),
                self.remarks,
                row(self.question, STRETCH, self.status),
                self.votes,
                self.terms,
                row(*moves, (self.comment, 1), self.review_button),
            )
        )
        self.terms.chosen.connect(self._rate)
        self.comment.committed.connect(self._comment)

    def refresh(self) -> None:
        session, is_real = self._session, self.practice is None
        rule = session.rule if self.practice is None else PRACTICE_RULES[self.practice]
        if rule is None:
            return
        answer, scene = session.answer(rule) if is_real else Answer(), self._scene_of(rule)
        self.road.set_scene(scene)
        for fact in self.facts:
            fact.show_rule(rule, scene)
        self.terms.mark(answer.term)
        self.comment.setText(answer.comment)
        self.back_button.setEnabled(session.can_go_back if is_real else bool(self.practice))
        self.undo_button.setEnabled(is_real and session.can_undo)
        for control in (self.comment, self.review_button):
            control.setEnabled(is_real)
        self.status.setText(f"Your answer: {answer.label}" if answer.kind else self._last_saved)
        self._show_feedback(rule if is_real else None)
        self._show_progress()

    def undo(self) -> None:
        self._step(self._session.undo, "Undone")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (term := term_of_key(event)) is not None:
            self._rate(term)
        elif event.key() == Qt.Key.Key_C:
            self.comment.setFocus()
        elif event.key() in self._keys:
            self._keys[Qt.Key(event.key())].click()
        else:
            event.ignore()

    def _button(self, text: str, on_click: Callable[[], object]) -> QPushButton:
        """A click leaves the keys with the card."""
        widget = button(text, on_click)
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return widget

    def _show_progress(self) -> None:
        if self.practice is None:
            done, total = self._session.progress()
            minutes = round(self._session.seconds_left() / 60)
            self.count.setText(f"{done} of {total} answered")
            self.time_left.setText(f"about {minutes} min left" if minutes else "under a minute left")
        else:
            done, total = self.practice, len(PRACTICE_RULES)
            self.count.setText(f"Practice card {done + 1} of {total}")
            self.time_left.setText("Practice does not count")
            self.status.setText(_PRACTICE_HINTS[done])
        self.bar.setRange(0, total)
        self.bar.setValue(done)

    def _show_feedback(self, rule: int | None) -> None:
        feedback = None if rule is None else self._session.feedback.get(rule)
        self.votes.setVisible(feedback is not None)
        self.remarks.setVisible(bool(feedback and feedback.comments))
        self.question.setText("How calm or aggressive is this driving?")
        if rule is None or feedback is None:
            return
        own = self._session.earlier[rule]
        self.question.setText("The bars show how the panel answered before. What do you say now?")
        bars = []
        for term, count in zip(TERMS.tolist(), feedback.votes, strict=True):
            words = ("your choice" if term == own else "", counted(count, "vote") if count else "")
            bars.append(Bar(count, term_colour(term), ", ".join(filter(None, words))))
        self.votes.set_bars(bars)
        self.remarks.setPlainText("\n".join(f"An expert: “{comment}”" for comment in feedback.comments))

    def _rate(self, term: int) -> None:
        if self.practice is None:
            said = Answer(Kind.RATED if term else Kind.CANNOT_JUDGE, term).label
            self._step(lambda: self._session.rate(term), f"Last card: {said}")
        else:
            self._practise(self.practice + 1)

    def _skip(self) -> None:
        if self.practice is None:
            self._step(self._session.skip, "Last card: skipped")
        else:
            self._practise(self.practice + 1)

    def _back(self) -> None:
        if self.practice is None:
            self._step(self._session.back, "")
        else:
            self._practise(self.practice - 1)

    def _practise(self, index: int) -> None:
        self.practice = index if index < len(PRACTICE_RULES) else None
        self.refresh()

    def _review(self) -> None:
        self.comment.commit()
        self.review_requested.emit()

    def _comment(self, text: str) -> None:
        if (rule := self._session.rule) is not None:
            self._session.comment(rule, text)
            self.stepped.emit()

    def _step(self, action: Callable[[], object], said: str) -> None:
        self.comment.commit()
        if self.comment.hasFocus():
            self.setFocus()
        action()
        self._last_saved = said
        self.stepped.emit()
