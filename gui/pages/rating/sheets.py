"""The plain screens around the cards: choosing who rates, the introductions, and the end."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QPushButton, QRadioButton, QWidget

from roadjury.engine.cards.presentation import Presentation
from roadjury.engine.languages import Language
from roadjury.engine.panel.short_form import CARD_COUNT
from roadjury.gui.pages.rating.desk import Desk
from roadjury.gui.pages.rating.keys import is_enter
from roadjury.gui.widgets.basics import STRETCH, Choice, Part, button, card, column, label, named, row
from roadjury.sessions.panel.progress import expert_progress
from roadjury.sessions.panel.rating_session import USUAL_CARD_S, RatingSession
from roadjury.sessions.study import Study

_WIDTH, _WIDTH_WITH_BRIEFING = 720, 1020


class _Sheet(QWidget):
    """A card in the middle of the page. Enter presses `main_button`, or the button that has the focus."""

    main_button: QPushButton

    def _lay_out(self, title: str, *parts: Part, width: int = _WIDTH) -> None:
        sheet = card(label(title, "title", wrap=True), 4, *parts, margin=24)
        sheet.setFixedWidth(width)
        self.setLayout(column(STRETCH, row(STRETCH, sheet, STRETCH), STRETCH, STRETCH))
        self.setFocusProxy(self.main_button)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event):
            focus = self.focusWidget()
            (focus if isinstance(focus, QPushButton) else self.main_button).click()
        else:
            event.ignore()


class Lobby(_Sheet):
    """For the facilitator: who rates next on this PC."""

    def __init__(self, study: Study, desk: Desk) -> None:
        super().__init__()
        self._desk, store = desk, study.panel
        progress = expert_progress(store)
        self.expert = Choice("Expert")
        self.expert.setMaximumWidth(620)
        unfinished = next((each.expert for each in progress if each.answered < each.asked), None)
        names = [each.expert.label(real_name=not store.shows_pseudonyms) for each in progress]
        self.expert.set_options(
            (
                (f"{name}  (round {p.round}, {p.answered} of {p.asked})", p.expert)
                for name, p in zip(names, progress, strict=True)
            ),
            (desk.invited and store.expert(desk.invited.id)) or unfinished,
        )
        self.hide_the_rest = QCheckBox("Hide the rest of the program, with everybody else's answers")
        self.hide_the_rest.setChecked(True)
        self.pin = named(QLineEdit(desk.last_pin, placeholderText="optional"), "Facilitator's PIN")
        self.pin.setEchoMode(QLineEdit.EchoMode.Password)
        self.pin.setFixedWidth(110)
        self.hide_the_rest.toggled.connect(self.pin.setEnabled)
        self.main_button = button("Start", self._start, "primary")
        pin = row(22, label("Facilitator's PIN, to bring it back", "muted"), self.pin, STRETCH)
        lasting = row(22, label("With a PIN, it stays hidden even if the program is restarted.", "caption"))
        self.video = QCheckBox("Show the check round's clips with their video, which gives away the place")
        self.video.setChecked(desk.shows_video)
        start = row(STRETCH, self.main_button)
        self._lay_out("Who is rating?", self.expert, 6, self.hide_the_rest, pin, lasting, self.video, start)
        self.video.setVisible(bool(store.check.latest() and study.videos.trip_ids()))

    def _start(self) -> None:
        self._desk.invited, self._desk.shows_video = None, self.video.isChecked()
        self._desk.seat(self.expert.value, hide_the_rest=self.hide_the_rest.isChecked(), pin=self.pin.text())


class Introduction(_Sheet):
    def __init__(
        self, session: RatingSession, presentation: Presentation, start: Callable[[bool, bool], object]
    ) -> None:
        """`start` hears whether the form is the short one, and whether to practise first."""
        super().__init__()
        language, tr = presentation.language, presentation.language.tr
        is_first_round, is_new = session.round == 1, not session.has_begun
        self.full = QRadioButton(tr("Rate all {cards}", cards=_cards(len(session.rules), language)))
        self.short = QRadioButton(
            tr(
                "Rate {cards}, then check the program's proposals for the rest",
                cards=_cards(CARD_COUNT, language),
            )
        )
        start_text = tr("Try three practice cards") if is_first_round else tr("Start")
        self.main_button = button(
            start_text if is_new else tr("Carry on"),
            lambda: start(self.short.isChecked(), is_first_round and is_new),
            "primary",
        )
        self.skip_button = button(
            tr("Start without practice"), lambda: start(self.short.isChecked(), False), "quiet"
        )
        briefing = session.store.card_settings.briefing
        self.briefing = named(
            QPlainTextEdit(briefing, readOnly=True, tabChangesFocus=True), tr("From your facilitator")
        )
        self.briefing.setMinimumHeight(120)
        columns: list[Part] = [(column(*_points(_introduction(session, presentation)), STRETCH), 3)]
        if briefing:
            columns.append(
                (column(label(tr("From your facilitator"), "heading"), self.briefing, spacing=4), 2)
            )
        self._lay_out(
            tr("Welcome, {name}", name=session.expert.name),
            row(*columns, spacing=24),
            self.full,
            self.short,
            6,
            row(STRETCH, self.skip_button, self.main_button),
            width=_WIDTH_WITH_BRIEFING if briefing else _WIDTH,
        )
        chosen = self.short if session.is_short else self.full
        chosen.setChecked(True)
        self.full.setVisible(is_first_round)
        self.short.setVisible(session.allows_short_form)
        self.skip_button.setVisible(is_first_round and is_new)
        if session.allows_short_form:
            # So that the arrow keys choose the form, and Enter starts.
            self.setFocusProxy(chosen)


class ClipIntroduction(_Sheet):
    def __init__(
        self, left: int, language: Language, start: Callable[[], object], review: Callable[[], object]
    ) -> None:
        super().__init__()
        tr = language.tr
        points = (
            (
                tr("Each clip is a few seconds of a recorded trip"),
                tr(
                    "Rate the part that is shaded in the chart, on the same nine terms as the cards. You "
                    "are not told who drove, where, or what the program makes of it."
                ),
            ),
            (
                tr("Judge each clip on its own"),
                tr(
                    "Some may look alike. You can go back one clip to correct a slip, and you can stop at "
                    "any time."
                ),
            ),
        )
        self.main_button = button(tr("Start"), start, "primary")
        self._lay_out(
            language.tr_count("{count} clip to rate", "{count} clips to rate", left),
            *_points(points),
            6,
            row(STRETCH, button(tr("Look at my cards again"), review, "quiet"), self.main_button),
        )


class Farewell(_Sheet):
    def __init__(
        self,
        session: RatingSession,
        language: Language,
        desk: Desk,
        review: Callable[[], object],
        back: Callable[[], object] | None,
    ) -> None:
        """`back` returns to the last clip, if the expert has just rated it."""
        super().__init__()
        tr, asked = language.tr, len(session.rules)
        lines = [tr("Cards answered: {done} of {total}", done=asked - len(session.open_rules()), total=asked)]
        clips_done, clip_count = session.store.check.progress(session.expert)
        if clip_count:
            lines.append(tr("Clips answered: {done} of {total}", done=clips_done, total=clip_count))
        self.main_button = button(tr("Look at my cards again"), review)
        self.back_button = back and button(tr("← Back"), back, "quiet")
        buttons: list[Part] = [*filter(None, [self.back_button]), STRETCH, self.main_button]
        if desk.pack:
            lines += [
                "",
                tr("Your answers are in this file. Please send it to your facilitator:"),
                str(desk.pack.path),
            ]
            folder = QUrl.fromLocalFile(desk.pack.path.parent)
            buttons.append(button(tr("Show the file"), lambda: QDesktopServices.openUrl(folder), "primary"))
        else:
            lines += ["", tr("Please hand this PC back to your facilitator.")]
        self.text = label("\n".join(lines), wrap=True)
        self._lay_out(tr("Thank you"), self.text, 8, row(*buttons))


def _introduction(session: RatingSession, presentation: Presentation) -> list[tuple[str, str]]:
    """Headings, each with its text."""
    language, tr = presentation.language, presentation.language.tr
    if session.round == 1:
        what = tr(
            "A simulated car speeds up, brakes and swerves. The chart beside it shows its speed, and the "
            "words beneath say the same."
        )
        first = tr("Each card is five seconds of driving"), f"{what} {presentation.scale_note}"
    else:
        first = (
            tr("{cards} to look at again", cards=_cards(len(session.rules), language)),
            tr(
                "Each card shows your earlier answer, how many experts chose each term, and their comments."
                " Keep your answer or change it: you do not have to agree."
            ),
        )
    how = tr(
        "Press 1 (calm) to 9 (aggressive), or click. There are no right answers: judge as you would from the "
        "passenger seat."
    )
    saving = tr(
        "Every answer is saved at once, so you can stop and carry on later. You can change any of them. The "
        "panel may see your answers and comments in a later round, without your name."
    )
    return [
        first,
        (tr("Say how calm or aggressive it is"), how),
        (tr("Nothing is lost, and nothing is final"), saving),
    ]


def _points(points: Iterable[tuple[str, str]]) -> list[Part]:
    return [
        column(label(heading, "heading"), label(text, "muted", wrap=True), 4, spacing=2)
        for heading, text in points
    ]


def _cards(count: int, language: Language) -> str:
    minutes = max(round(count * USUAL_CARD_S / 60), 1)
    return language.tr_count(
        "{count} card (about {minutes} min)", "{count} cards (about {minutes} min)", count, minutes=minutes
    )
