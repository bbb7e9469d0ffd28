"""All 135 rules at a glance: gentlest at the top left, harshest at the bottom right."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QHelpEvent, QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from roadjury.engine.cards.words import Words, words_in
from roadjury.engine.fuzzy.rules import RULE_COUNT, RULE_LEVELS
from roadjury.engine.languages import ENGLISH, capitalised
from roadjury.engine.panel.scale import term_label
from roadjury.gui.pages.panel.paint import RIGHT, Canvas, term_colour, tint
from roadjury.gui.widgets.basics import tip
from roadjury.gui.widgets.theme import colours, ink_on
from roadjury.sessions.panel.judgements import Kind

_PLACES = [(3 * accel + decel, 3 * speed + jerk) for speed, accel, decel, jerk in RULE_LEVELS.tolist()]
_RULE_AT = {place: rule for rule, place in enumerate(_PLACES)}
_ROWS, _COLUMNS = 9, 15
_ROW_TITLES, _TOP, _GAP, _EDGE = 44, 40, 7, 4
_VOTES_SHARE = 0.45
"""Of a cell's height, for its votes."""
_STEPS = {Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1), Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0)}


@dataclass(frozen=True)
class Cell:
    text: str = ""
    fill: QColor | None = None
    hint: str = "not rated"
    note: str = ""
    """Small, under the text."""
    badge: str = ""
    """One character that draws the eye."""
    dashed: bool = False
    is_faint: bool = False
    votes: tuple[int, ...] = ()
    """A count for each of the nine terms, drawn as small bars under the text."""


def text_width(text: str, size: int) -> float:
    """In pixels, about as `Canvas.text` draws it."""
    font = QFont()
    font.setPixelSize(size)
    font.setBold(size >= 13)
    return QFontMetricsF(font).horizontalAdvance(text)


def answer_cell(kind: int, term: int) -> Cell:
    if kind == Kind.CANNOT_JUDGE:
        return Cell("?", tint(colours().faint, 0.3), Kind.CANNOT_JUDGE.label)
    return Cell(str(term), term_colour(term), term_label(term)) if term else Cell()


def pale_cell(term: int, why: str, *, dashed: bool = True) -> Cell:
    """For a term that the expert has not chosen on a card of this round."""
    return Cell(str(term), tint(term_colour(term), 0.3), f"{why}: {term_label(term)}", dashed=dashed)


class RuleGrid(QWidget):
    selected = Signal(int)

    def __init__(self, name: str, words: Words | None = None) -> None:
        super().__init__(accessibleName=name)
        self._words = words = words or words_in(ENGLISH)
        self._row_names = [words.phrase(2, level) for level in range(3)]
        self._left = _ROW_TITLES + round(max(text_width(each, 11) for each in self._row_names))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(500, 230)
        self.cells: Sequence[Cell] = [Cell()] * RULE_COUNT
        self.rule: int | None = None

    def set_cells(self, cells: Sequence[Cell]) -> None:
        self.cells = cells
        self.update()

    def select(self, rule: int) -> None:
        self.rule = rule
        self.setAccessibleDescription(self._describe(rule))
        self.update()
        self.selected.emit(rule)

    def box(self, rule: int) -> QRectF:
        return self._box(*_PLACES[rule])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _STEPS:
            event.ignore()
            return
        (row, column), (down, right) = _PLACES[self.rule or 0], _STEPS[Qt.Key(event.key())]
        self.select(0 if self.rule is None else _RULE_AT.get((row + down, column + right), self.rule))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (rule := self._rule_at(event.position().x(), event.position().y())) is not None:
            self.select(rule)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            rule = self._rule_at(event.x(), event.y())
            QToolTip.showText(event.globalPos(), "" if rule is None else tip(self._describe(rule)), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with Canvas(self) as canvas:
            self._paint_headings(canvas)
            for rule, cell in enumerate(self.cells):
                _paint_cell(canvas, self.box(rule).adjusted(1, 1, -1, -1), cell)
            if self.rule is not None:
                ring = colours().accent if self.hasFocus() else colours().text
                canvas.outline(self.box(self.rule).adjusted(1.5, 1.5, -1.5, -1.5), colours().surface, 2, 3)
                canvas.outline(self.box(self.rule).adjusted(-0.5, -0.5, 0.5, 0.5), ring, 3, 5)
            # Last, since they reach over their cell's edge.
            for rule, cell in enumerate(self.cells):
                if cell.badge:
                    _paint_badge(canvas, self.box(rule), cell.badge)

    def _paint_headings(self, canvas: Canvas) -> None:
        c, words = colours(), self._words
        for line, name in enumerate((words.inputs[0], words.inputs[3])):
            canvas.text(
                QRectF(0, 19 * line, self._left - 6, 18), f"{capitalised(name)} ›", c.muted, 11, RIGHT
            )
        has_room = max(text_width(size, 10) for size in words.levels[3]) < self._box(0, 0).width()
        for column in range(_COLUMNS):
            box, size = self._box(0, column), words.levels[3][column % 3]
            short = size if has_room or len(size) <= 5 else f"{size[:3]}."
            canvas.text(QRectF(box.x() - 4, 19, box.width() + 8, 18), short, c.muted, 10)
            if column % 3 == 0:
                title = capitalised(words.levels[0][column // 3])
                canvas.text(QRectF(box.x(), 0, 3 * box.width(), 18), title, c.text, 13)
        for row in range(_ROWS):
            box = self._box(row, 0)
            canvas.text(
                QRectF(0, box.y(), self._left - 6, box.height()), self._row_names[row % 3], c.muted, 11, RIGHT
            )
            if row % 3 == 1:
                canvas.save()
                canvas.translate(0, box.center().y())
                canvas.rotate(-90)
                canvas.text(QRectF(-50, 0, 100, 16), capitalised(words.levels[1][row // 3]), c.text, 13)
                canvas.text(QRectF(-50, 15, 100, 14), words.inputs[1], c.muted, 11)
                canvas.restore()

    def _box(self, row: int, column: int) -> QRectF:
        width = (self.width() - self._left - _EDGE - 4 * _GAP) / _COLUMNS
        height = (self.height() - _TOP - _EDGE - 2 * _GAP) / _ROWS
        left, top = self._left + column * width + column // 3 * _GAP, _TOP + row * height + row // 3 * _GAP
        return QRectF(left, top, width, height)

    def _rule_at(self, x: float, y: float) -> int | None:
        return next((rule for rule in range(RULE_COUNT) if self.box(rule).contains(x, y)), None)

    def _describe(self, rule: int) -> str:
        return f"{capitalised(self._words.describe_rule(rule))}:\n{self.cells[rule].hint}"


def _paint_cell(canvas: Canvas, box: QRectF, cell: Cell) -> None:
    fill = cell.fill or QColor(colours().window)
    ink = QColor(colours().faint) if cell.is_faint else ink_on(fill)
    canvas.block(box, fill)
    text_box = box.adjusted(0, 0, 0, -_VOTES_SHARE * box.height() * bool(cell.votes))
    if cell.votes:
        _paint_votes(canvas, box.adjusted(1, text_box.height(), -1, -1), cell.votes)
    if cell.dashed:
        canvas.outline(box.adjusted(0.5, 0.5, -0.5, -0.5), colours().muted, dashed=True)
    if cell.note and box.height() >= 28:
        canvas.text(box.translated(0, -5), cell.text, ink, 13)
        canvas.text(box.translated(0, 8), cell.note, ink, 9)
    else:
        canvas.text(text_box, cell.text, ink, 13)


def _paint_votes(canvas: Canvas, box: QRectF, votes: Sequence[int]) -> None:
    canvas.block(box, colours().surface, 2)
    width, scale = (box.width() - 2) / len(votes), (box.height() - 2) / max(*votes, 1)
    for index, count in enumerate(votes):
        height = max(count * scale, 2 if count else 1)
        bar = QRectF(box.x() + 1.5 + index * width, box.bottom() - height, width - 1, height)
        canvas.block(bar, term_colour(index + 1) if count else colours().border, 0)


def _paint_badge(canvas: Canvas, box: QRectF, badge: str) -> None:
    dot = QRectF(box.right() - 10, box.top() - 2, 12, 12)
    canvas.block(dot.adjusted(-1, -1, 1, 1), colours().surface, 7)
    canvas.block(dot, colours().text, 6)
    canvas.text(dot, badge, colours().surface, 10)
