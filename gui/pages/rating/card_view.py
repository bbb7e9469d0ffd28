"""One rule as a card, to be answered with one key or one click."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from roadjury.engine.cards.presentation import Presentation
from roadjury.engine.fuzzy.rules import INPUTS
from roadjury.engine.languages import translatable
from roadjury.engine.panel.scale import UNRATED
from roadjury.gui.pages.rating.feedback import Remarks, VoteBars
from roadjury.gui.pages.rating.keys import shortcut_of
from roadjury.gui.pages.rating.parts import CommentBox, FactView, TermBar, side_button
from roadjury.gui.pages.rating.stage import Stage
from roadjury.gui.widgets.basics import STRETCH, card, column, label, named, row
from roadjury.sessions.cards.answers import answer_label
from roadjury.sessions.panel.judgements import Answer, Kind
from roadjury.sessions.panel.rating_session import RatingSession

_PRACTICE_HINTS = (
    translatable("This is one of the gentlest cards. Press a number from 1 to 9, or click it."),
    translatable("This is one of the harshest. If a card makes no sense to you, press 0."),
    translatable("This one lies in between. Your own cards come next."),
)
"""For the three `Deck.practice_rules`, which show the range before anything counts."""


class CardView(QWidget):
    stepped = Signal()
    """The session has changed."""
    review_requested = Signal()

    def __init__(
        self, session: RatingSession, presentation: Presentation, practice: int | None = None
    ) -> None:
        """`practice` is the number of the practice card to start with, from 0."""
        language, tr = presentation.language, presentation.language.tr
        super().__init__(accessibleName=tr("Card"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._session, self._presentation, self.practice = session, presentation, practice
        self._last_saved = ""
        self.count, self.question = label(role="heading"), label(role="heading")
        self.time_left, self.status = label(role="muted"), label(role="muted")
        self.status.setMinimumWidth(1)
        self.bar = named(QProgressBar(textVisible=False), tr("Progress"))
        self.stage, self.warning = Stage(), label(role="heading", wrap=True)
        self.facts = [FactView(which) for which in range(len(INPUTS))]
        self.votes, self.remarks = VoteBars(language), Remarks(language)
        self.remarks.setFixedHeight(44)
        self.terms, self.comment = TermBar(presentation.words), CommentBox(self, language)
        self.back_button = side_button(tr("← Back"), self._back)
        self.skip_button = side_button(tr("Skip →"), self._skip)
        self.cannot_button = side_button(tr("Cannot judge (0)"), lambda: self._rate(UNRATED))
        self.undo_button = side_button(tr("Undo (U)"), self.undo)
        self.review_button = side_button(tr("Review all (R)"), self._review)
        self._keys = {
            Qt.Key.Key_Left: self.back_button,
            Qt.Key.Key_Backspace: self.back_button,
            Qt.Key.Key_Right: self.skip_button,
        }
        self._shortcuts = {
            "U": self.undo_button.click,
            "R": self.review_button.click,
            "C": self.comment.setFocus,
        }
        facts = row(6, *((fact, 1) for fact in self.facts), spacing=14)
        moves = (self.back_button, self.skip_button, self.cannot_button, self.undo_button)
        self.setLayout(
            column(
                row(self.count, (self.bar, 1), self.time_left, spacing=14),
                (card((self.stage, 100), STRETCH, facts, self.warning, STRETCH), 1),
                self.remarks,
                row(self.question, STRETCH, self.status),
                self.votes,
                self.terms,
                row(*moves, (self.comment, 1), self.review_button),
            )
        )
        for optional in (self.warning, self.remarks, self.votes):
            optional.hide()  # Shown all at once, they would stretch a small window.
        self.terms.chosen.connect(self._rate)
        self.comment.committed.connect(self._comment)

    def refresh(self) -> None:
        session, is_real = self._session, self.practice is None
        presentation = self._presentation
        rule = session.rule if self.practice is None else presentation.deck.practice_rules()[self.practice]
        if rule is None:
            return
        answer = session.answer(rule) if is_real else Answer()
        self.stage.play(presentation.scene(rule))
        for view, fact in zip(self.facts, presentation.facts(rule), strict=True):
            view.show_fact(fact)
        self.warning.setText(presentation.warning(rule))
        self.warning.setVisible(bool(self.warning.text()))
        self.terms.mark(answer.term)
        self.comment.setText(answer.comment)
        self.back_button.setEnabled(session.can_go_back if is_real else bool(self.practice))
        self.undo_button.setEnabled(is_real and session.can_undo)
        for control in (self.comment, self.review_button):
            control.setEnabled(is_real)
        standing = presentation.language.tr(
            "This card: {answer}", answer=answer_label(answer, presentation.words)
        )
        self.status.setText(standing if answer.kind else self._last_saved)
        self._show_feedback(rule if is_real else None)
        self._show_progress()

    def undo(self) -> None:
        self._step(self._session.undo, self._presentation.language.tr("Undone"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (key := shortcut_of(event)).isdigit():
            self._rate(int(key))
        elif key in self._shortcuts:
            self._shortcuts[key]()
        elif event.key() in self._keys:
            self._keys[Qt.Key(event.key())].click()
        else:
            event.ignore()

    def _show_progress(self) -> None:
        tr = self._presentation.language.tr
        if self.practice is None:
            done, total = self._session.progress()
            minutes = round(self._session.seconds_left() / 60)
            self.count.setText(tr("{done} of {total} answered", done=done, total=total))
            self.time_left.setText(
                tr("about {minutes} min left", minutes=minutes) if minutes else tr("under a minute left")
            )
        else:
            done, total = self.practice, len(_PRACTICE_HINTS)
            self.count.setText(tr("Practice card {number} of {total}", number=done + 1, total=total))
            self.time_left.setText(tr("Practice does not count"))
            self.status.setText(tr(_PRACTICE_HINTS[done]))
        self.bar.setRange(0, total)
        self.bar.setValue(done)

    def _show_feedback(self, rule: int | None) -> None:
        tr = self._presentation.language.tr
        feedback = None if rule is None else self._session.feedback.get(rule)
        self.votes.setVisible(feedback is not None)
        self.remarks.show_comments(feedback)
        if rule is None or feedback is None:
            self.question.setText(tr("How calm or aggressive is this driving?"))
        else:
            self.question.setText(tr("The bars show how the panel answered before. What do you say now?"))
            self.votes.show_votes(feedback, self._session.earlier_answer(rule))

    def _rate(self, term: int) -> None:
        if self.practice is None:
            said = answer_label(
                Answer(Kind.RATED if term else Kind.CANNOT_JUDGE, term), self._presentation.words
            )
            self._step(
                lambda: self._session.rate(term),
                self._presentation.language.tr("Last card: {answer}", answer=said),
            )
        else:
            self._practise(self.practice + 1)

    def _skip(self) -> None:
        if self.practice is None:
            self._step(self._session.skip, self._presentation.language.tr("Last card: skipped"))
        else:
            self._practise(self.practice + 1)

    def _back(self) -> None:
        if self.practice is None:
            self._step(self._session.back, "")
        else:
            self._practise(self.practice - 1)

    def _practise(self, index: int) -> None:
        self.practice = index if index < len(_PRACTICE_HINTS) else None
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
