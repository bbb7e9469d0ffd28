"""What the panel said of a card in the round before, without names."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit

from roadjury.engine.languages import Language
from roadjury.engine.panel.scale import TERMS
from roadjury.gui.pages.panel.bars import Bar, Bars
from roadjury.gui.pages.panel.paint import term_colour
from roadjury.sessions.panel.judgements import Answer, Kind
from roadjury.sessions.panel.store import Feedback


class VoteBars(Bars):
    """A bar for each term. It goes above the terms' buttons, which label it."""

    def __init__(self, language: Language) -> None:
        super().__init__(language.tr("How the panel answered before"), 56)
        self._language = language

    def show_votes(self, feedback: Feedback, own: Answer) -> None:
        language, bars = self._language, []
        was_proposed = own.kind == Kind.ACCEPTED_PROPOSAL
        own_mark = language.tr("accepted proposal") if was_proposed else language.tr("your choice")
        own_mark = own_mark.replace(" ", "\N{NO-BREAK SPACE}")  # There is room for one line.
        for term, count in zip(TERMS.tolist(), feedback.votes, strict=True):
            votes = language.tr_count("{count} vote", "{count} votes", count) if count else ""
            bars.append(Bar(count, term_colour(term), votes, own_mark if term == own.term else ""))
        self.set_bars(bars)


class Remarks(QPlainTextEdit):
    """The panel's comments. It hides itself while there are none."""

    def __init__(self, language: Language) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(language.tr("The panel's comments"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._language = language

    def show_comments(self, feedback: Feedback | None) -> None:
        comments = feedback.comments if feedback else ()
        self.setVisible(bool(comments))
        self.setPlainText(
            "\n".join(self._language.tr("An expert: “{comment}”", comment=each) for each in comments)
        )
