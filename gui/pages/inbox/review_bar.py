"""The buttons and the note under an episode. Each names its key."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.basics import button, named, row
from roadjury.sessions.casework.reviews import REASONS, Decision, Review
from roadjury.sessions.casework.store import MOST_NOTE_CHARACTERS


class ReviewBar(QWidget):
    decided = Signal(object, str, bool)
    """With the new review, what was done in a word, and whether to go on to the next episode."""
    typing_ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._review = Review()
        self.confirm = button("Confirm  (C)", self._confirm, "primary")
        self.dismiss = button("Dismiss…  (D)", self._ask_reason)
        self.coached = button("Coached  (K)", self._toggle_coached)
        self.coached.setCheckable(True)
        self.reopen = button("Reopen  (R)", self._reopen)
        self.note = named(
            QLineEdit(placeholderText="Add a note  (N)", maxLength=MOST_NOTE_CHARACTERS), "Note"
        )
        self.reasons = QMenu(self)
        for number, reason in enumerate(REASONS, start=1):
            self.reasons.addAction(f"&{number}  {reason}").triggered.connect(partial(self._dismiss, reason))
        self.reasons.addAction("&0  Another reason…").triggered.connect(self._ask_other_reason)
        buttons = self.confirm, self.dismiss, self.coached, self.reopen
        for each in buttons:
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(row(*buttons, (self.note, 1)))
        self.note.editingFinished.connect(self.save_note)
        self.note.returnPressed.connect(self.typing_ended)
        QShortcut(Qt.Key.Key_Escape, self.note, self._drop_note).setContext(Qt.ShortcutContext.WidgetShortcut)

    def show_review(self, review: Review) -> None:
        self._review = review
        self.coached.setChecked(review.coached)
        self.reopen.setEnabled(review.decision != Decision.OPEN)
        if self.note.text().strip() != review.note:
            self.note.setText(review.note)

    def save_note(self) -> bool:
        """Stores what has been typed. Returns whether there was anything new."""
        is_new = (note := self.note.text().strip()) != self._review.note.strip()
        if is_new:
            self._review = replace(self._review, note=note)
            self.decided.emit(self._review, "note", False)
        return is_new

    def _decide(self, action: str, decision: Decision, reason: str = "", *, coached: bool = False) -> None:
        review = Review(decision, reason, self.note.text().strip(), coached)
        self.decided.emit(review, action, decision != Decision.OPEN)

    def _confirm(self) -> None:
        self._decide("confirmation", Decision.CONFIRMED, coached=self._review.coached)

    def _ask_reason(self) -> None:
        self.reasons.popup(self.dismiss.mapToGlobal(QPoint(0, -self.reasons.sizeHint().height())))

    def _dismiss(self, reason: str, *_: bool) -> None:
        self._decide("dismissal", Decision.DISMISSED, reason)

    def _ask_other_reason(self) -> None:
        if reason := dialogs.ask_text(self, "Dismiss", "Why should this episode not count?"):
            self._dismiss(reason)

    def _toggle_coached(self) -> None:
        """An episode that was talked over with its driver is confirmed too."""
        if self._review.coached:
            self.decided.emit(replace(self._review, coached=False), "coaching mark", False)
        else:
            self._decide("coaching mark", Decision.CONFIRMED, coached=True)

    def _reopen(self) -> None:
        self._decide("reopening", Decision.OPEN)

    def _drop_note(self) -> None:
        self.note.setText(self._review.note)
        self.typing_ended.emit()
