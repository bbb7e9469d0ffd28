"""The parts that the cards and the review share: the four facts of a rule, the nine terms, the comment."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QSizePolicy, QWidget

from roadjury.engine.fuzzy.rules import INPUT_LABELS, RULE_LEVELS, TERM_LABELS
from roadjury.engine.panel.scale import TERMS, term_label, term_name
from roadjury.engine.panel.scenes import Scene
from roadjury.gui.pages.panel.paint import TOP, Canvas, term_colour, tint
from roadjury.gui.widgets.basics import STRETCH, column, label, row
from roadjury.gui.widgets.theme import colours, ink_on
from roadjury.sessions.panel.judgements import MAX_COMMENT_LENGTH

_ROOMY_WIDTH = 122
"""Of a term's button, in pixels. Below it, the longest term needs smaller type to fit on two lines."""


def term_of_key(event: QKeyEvent) -> int | None:
    """0 to 9. A key that is held down answers once."""
    digit = event.key() - Qt.Key.Key_0
    is_plain = not event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
    return digit if 0 <= digit <= 9 and is_plain and not event.isAutoRepeat() else None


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


class Fact(QWidget):
    """One of a rule's four inputs: its name, its level and a comparison."""

    def __init__(self, which: int, *, compact: bool = False) -> None:
        super().__init__()
        self._which = which
        self._steps = _Steps(len(TERM_LABELS[which]))
        self.level, self.anchor = (
            label(role="heading" if compact else "hero"),
            label(role="muted"),
        )
        name = label(INPUT_LABELS[which].capitalize(), "muted" if compact else "heading")
        if compact:
            self.anchor.setProperty("role", "caption")
            words = column(row(name, self.level, STRETCH, spacing=5), self.anchor, spacing=0)
            self.setLayout(row((words, 1), self._steps))
        else:
            self.anchor.setStyleSheet("font-size: 14px")
            self.setLayout(column(name, row(self._steps, self.level, STRETCH), self.anchor, spacing=0))

    def show_rule(self, rule: int, scene: Scene) -> None:
        self._steps.level = level = int(RULE_LEVELS[rule, self._which])
        self._steps.update()
        self.level.setText(TERM_LABELS[self._which][level].capitalize())
        self.anchor.setText(scene.anchors()[self._which])


class _TermButton(QAbstractButton):
    def __init__(self, term: int) -> None:
        super().__init__()
        self.setAccessibleName(term_label(term))
        self.term, self.is_chosen = term, False
        self.setFixedHeight(82)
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
            key = QRectF(box.center().x() - 15, 8, 30, 28)
            canvas.block(key, colour, 6)
            canvas.text(key, str(self.term), ink_on(colour), 17)
            is_main = self.term in (1, 5, 9)
            words = box.adjusted(3, 41, -3, 0)
            size = 14 if is_main else 12 if self.width() >= _ROOMY_WIDTH else 11
            canvas.text(words, term_name(self.term).capitalize(), c.text, size, TOP)


class TermBar(QWidget):
    """All nine terms, always in view."""

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: Sequence[_TermButton] = [_TermButton(term) for term in TERMS.tolist()]
        for button in self.buttons:
            button.clicked.connect(lambda _=False, term=button.term: self.chosen.emit(term))
        self.setLayout(row(*((button, 1) for button in self.buttons), spacing=5))

    def mark(self, term: int) -> None:
        for button in self.buttons:
            button.is_chosen = button.term == term
            button.update()


class CommentBox(QLineEdit):
    """Enter, Escape or leaving it keeps the text."""

    committed = Signal(str)

    def __init__(self, home: QWidget) -> None:
        """The keys go back to `home` afterwards."""
        super().__init__(placeholderText="Add a comment (C)")
        self.setAccessibleName("Comment")
        self.setMaxLength(MAX_COMMENT_LENGTH)
        self._home = home
        self.editingFinished.connect(self.commit)

    def commit(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.committed.emit(self.text())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.commit()
            self._home.setFocus()
        else:
            super().keyPressEvent(event)
            event.accept()
