"""The parts that the cards and the review share: the four facts of a rule, the nine terms, the comment."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QPushButton, QSizePolicy, QWidget

from roadjury.engine.cards.presentation import Fact
from roadjury.engine.cards.words import Words
from roadjury.engine.fuzzy.rules import GRID_SHAPE
from roadjury.engine.languages import ENGLISH, Language, capitalised
from roadjury.engine.panel.scale import TERMS, term_label
from roadjury.gui.pages.panel.paint import TOP, Canvas, term_colour, tint
from roadjury.gui.pages.rating.keys import is_enter
from roadjury.gui.widgets.basics import STRETCH, button, column, label, row
from roadjury.gui.widgets.theme import colours, ink_on
from roadjury.sessions.panel.judgements import MAX_COMMENT_LENGTH

_ROOMY_WIDTH = 135
"""Of a term's button, in pixels. Below it, the longest term needs smaller type to fit on two lines."""


def side_button(text: str, on_click: Callable[[], object]) -> QPushButton:
    """A button that a click does not give the focus, so that the keys stay with the card."""
    widget = button(text, on_click)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


class _Steps(QWidget):
    """Rising bars, filled up to the level."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self._count, self.level = count, 0
        self.setFixedSize(9 * count, 26)

    def paintEvent(self, event: QPaintEvent) -> None:
        with Canvas(self) as canvas:
            for step in range(self._count):
                height = 8 + 16 * step / (self._count - 1)
                colour = colours().accent if step <= self.level else colours().border
                canvas.block(QRectF(9 * step, 24 - height, 6, height), colour, 2)


class FactView(QWidget):
    """One of a rule's four inputs: its name, its level, and what the drive does."""

    def __init__(self, which: int, *, compact: bool = False) -> None:
        super().__init__()
        self._steps = _Steps(GRID_SHAPE[which])
        self.name = label(role="muted" if compact else "heading")
        self.level = label(role="heading" if compact else "title")
        self.comparison, self.figure = label(role="caption" if compact else ""), label(role="caption")
        if compact:
            words = column(row(self.name, self.level, STRETCH, spacing=5), self.comparison, spacing=0)
            self.setLayout(row((words, 1), self._steps))
        else:
            level = row(self._steps, self.level, STRETCH)
            self.setLayout(column(self.name, level, self.comparison, self.figure, spacing=1))
        # The columns keep their places from card to card, whatever their texts.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_fact(self, fact: Fact) -> None:
        self._steps.level = fact.level
        self._steps.update()
        self.name.setText(fact.name)
        self.level.setText(fact.level_name)
        self.comparison.setText(fact.comparison)
        self.figure.setText(fact.figure)


class _TermButton(QAbstractButton):
    def __init__(self, term: int, words: Words) -> None:
        super().__init__()
        self.setAccessibleName(words.term_label(term))
        if words.language != ENGLISH:
            self.setToolTip(f"{ENGLISH.name}: {term_label(term)}")
        self.name = capitalised(words.term(term))
        self.term, self.is_chosen = term, False
        self.setFixedHeight(78)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second click of a double click would rate a card that the expert has not read."""

    def paintEvent(self, event: QPaintEvent) -> None:
        c, colour = colours(), term_colour(self.term)
        box = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        with Canvas(self) as canvas:
            canvas.setOpacity(1 if self.isEnabled() else 0.4)
            strength = 0.3 if self.is_chosen or self.isDown() else 0.12 if self.underMouse() else 0
            canvas.block(box, tint(colour, strength), 8)
            is_marked = self.is_chosen or self.hasFocus()
            canvas.outline(box, c.text if is_marked else c.control, 2 if is_marked else 1, 8)
            key = QRectF(box.center().x() - 15, 7, 30, 28)
            canvas.block(key, colour, 6)
            canvas.text(key, str(self.term), ink_on(colour), 17)
            is_main = self.term in (1, 5, 9)
            words = box.adjusted(5, 38, -5, 0)
            size = 14 if is_main else 12 if self.width() >= _ROOMY_WIDTH else 11
            canvas.text(words, self.name, c.text, size, TOP)


class TermBar(QWidget):
    """All nine terms, always in view."""

    chosen = Signal(int)

    def __init__(self, words: Words) -> None:
        super().__init__()
        self.buttons: Sequence[_TermButton] = [_TermButton(term, words) for term in TERMS.tolist()]
        for each in self.buttons:
            each.clicked.connect(lambda _=False, term=each.term: self.chosen.emit(term))
        self.setLayout(row(*((each, 1) for each in self.buttons), spacing=5))

    def mark(self, term: int) -> None:
        for each in self.buttons:
            each.is_chosen = each.term == term
            each.update()


class CommentBox(QLineEdit):
    """Enter, Escape or leaving it keeps the text."""

    committed = Signal(str)

    def __init__(self, home: QWidget, language: Language) -> None:
        """The keys go back to `home` afterwards."""
        super().__init__(placeholderText=language.tr("Add a comment (C)"))
        self.setAccessibleName(language.tr("Comment"))
        self.setMaxLength(MAX_COMMENT_LENGTH)
        self._home = home
        self.editingFinished.connect(self.commit)

    def commit(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.committed.emit(self.text())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event) or event.key() == Qt.Key.Key_Escape:
            self.commit()
            self._home.setFocus()
        else:
            super().keyPressEvent(event)
            event.accept()
