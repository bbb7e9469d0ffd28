"""The plain screens around the cards: choosing who rates, the introduction, and the end."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPushButton, QRadioButton, QWidget

from roadjury.engine.panel.short_form import CARD_COUNT
from roadjury.engine.text import counted
from roadjury.gui.pages.rating.desk import Desk
from roadjury.gui.widgets.basics import STRETCH, Choice, Part, button, card, column, label, named, row
from roadjury.sessions.panel.progress import expert_progress
from roadjury.sessions.panel.rating_session import USUAL_CARD_S, RatingSession
from roadjury.sessions.panel.store import PanelStore

_INTRODUCTION = (
    (
        "Each card is five seconds of driving",
        "It gives the speed, and how much the driver accelerates, brakes and swerves. The figures are "
        "averages over that time, not peaks.",
    ),
    (
        "Say how calm or aggressive it is",
        "Press 1 (calm) to 9 (aggressive), or click. There are no right answers: judge as you would from "
        "the passenger seat.",
    ),
    (
        "Nothing is lost, and nothing is final",
        "Every answer is saved at once, so you can stop and carry on later. You can change any of them. "
        "The panel may see your answers and comments in a later round, without your name.",
    ),
)
_FURTHER_ROUND = (
    "Each card shows your earlier answer, how many experts chose each term, and their comments. Keep your "
    "answer or change it: you do not have to agree."
)


class _Sheet(QWidget):
    """A card in the middle of the page. Enter presses `main_button`, or the button that has the focus."""

    main_button: QPushButton

    def _lay_out(self, title: str, *parts: Part) -> None:
        sheet = card(label(title, "title", wrap=True), 4, *parts, margin=26)
        sheet.setFixedWidth(680)
        self.setLayout(column(STRETCH, row(STRETCH, sheet, STRETCH), STRETCH, STRETCH))
        self.setFocusProxy(self.main_button)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            focus = self.focusWidget()
            (focus if isinstance(focus, QPushButton) else self.main_button).click()
        else:
            event.ignore()


class Lobby(_Sheet):
    """For the facilitator: who rates next on this PC."""

    def __init__(self, store: PanelStore, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        progress = expert_progress(store)
        self.expert = Choice("Expert")
        self.expert.setMaximumWidth(620)
        unfinished = next((each.expert for each in progress if each.answered < each.asked), None)
        self.expert.set_options(
            ((f"{p.expert.name}  (round {p.round}, {p.answered} of {p.asked})", p.expert) for p in progress),
            (desk.invited and store.expert(desk.invited.id)) or unfinished,
        )
        self.hide_the_rest = QCheckBox("Hide the rest of the program, with everybody else's answers")
        self.hide_the_rest.setChecked(True)
        self.pin = named(QLineEdit(desk.pin, placeholderText="optional"), "Facilitator's PIN")
        self.pin.setEchoMode(QLineEdit.EchoMode.Password)
        self.pin.setFixedWidth(110)
        self.hide_the_rest.toggled.connect(self.pin.setEnabled)
        self.main_button = button("Start", self._start, "primary")
        pin = row(22, label("Facilitator's PIN, to bring it back", "muted"), self.pin, STRETCH)
        self._lay_out(
            "Who is rating?", self.expert, 6, self.hide_the_rest, pin, row(STRETCH, self.main_button)
        )

    def _start(self) -> None:
        self._desk.pin, self._desk.invited = self.pin.text(), None
        self._desk.seat(self.expert.value, hide_the_rest=self.hide_the_rest.isChecked())


class Introduction(_Sheet):
    def __init__(self, session: RatingSession, start: Callable[[bool, bool], object]) -> None:
        """`start` hears whether the form is the short one, and whether to practise first."""
        super().__init__()
        is_first_round, is_new = session.round == 1, not session.has_begun
        again = (f"{_cards(len(session.rules))} to look at again", _FURTHER_ROUND)
        points = _INTRODUCTION if is_first_round else (again, *_INTRODUCTION[1:])
        self.full = QRadioButton(f"Rate all {_cards(len(session.rules))}")
        self.short = QRadioButton(
            f"Rate {_cards(CARD_COUNT)}, then check the program's proposals for the rest"
        )
        parts: list[Part] = [
            column(label(heading, "heading"), label(text, "muted", wrap=True), 4, spacing=2)
            for heading, text in points
        ]
        self.main_button = button(
            "", lambda: start(self.short.isChecked(), is_first_round and is_new), "primary"
        )
        self.main_button.setText(
            "Carry on" if not is_new else "Try three practice cards" if is_first_round else "Start"
        )
        self.skip_button = button(
            "Start without practice", lambda: start(self.short.isChecked(), False), "quiet"
        )
        buttons = row(STRETCH, self.skip_button, self.main_button)
        self._lay_out(f"Welcome, {session.expert.name}", *parts, self.full, self.short, 6, buttons)
        (self.short if session.is_short else self.full).setChecked(True)
        for form in (self.full, self.short):
            form.setVisible(is_first_round)
        self.skip_button.setVisible(is_first_round and is_new)
        if is_first_round:
            # So that the arrow keys choose the form, and Enter starts.
            self.setFocusProxy(self.short if session.is_short else self.full)


class Farewell(_Sheet):
    def __init__(self, session: RatingSession, desk: Desk, review: Callable[[], object]) -> None:
        super().__init__()
        left, asked = len(session.open_rules()), len(session.rules)
        text = f"You have answered {asked - left} of {counted(asked, 'card')}. "
        self.main_button = button("Look at my answers again", review)
        buttons: list[Part] = [STRETCH, self.main_button]
        if desk.pack:
            text += f"Your answers are in this file. Please send it to your facilitator:\n\n{desk.pack.path}"
            folder = QUrl.fromLocalFile(desk.pack.path.parent)
            buttons.append(button("Show the file", lambda: QDesktopServices.openUrl(folder), "primary"))
        else:
            text += "Please hand this PC back to your facilitator."
        self._lay_out("Thank you", label(text, wrap=True), 8, row(*buttons))


def _cards(count: int) -> str:
    return f"{counted(count, 'card')} (about {max(round(count * USUAL_CARD_S / 60), 1)} min)"
