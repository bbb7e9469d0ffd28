"""One rule: its value, and the votes, weights and comments behind it."""

import numpy as np
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from roadjury.engine.fuzzy.rules import RuleBase, describe_rule
from roadjury.engine.fuzzy.styles import STYLE_NAMES
from roadjury.engine.panel.scale import TERM_COUNT, TERMS
from roadjury.gui.pages.panel.bars import Bar, Bars
from roadjury.gui.pages.panel.paint import term_colour
from roadjury.gui.widgets.basics import boxed, column, label, named
from roadjury.gui.widgets.table import Column, RecordTable
from roadjury.sessions.panel.judgements import Kind
from roadjury.sessions.panel.store import PanelStore, Vote


def describe_value(rule_base: RuleBase, rule: int) -> str:
    value = rule_base.values[rule]
    if np.isnan(value):
        return "not rated"
    return f"{STYLE_NAMES[rule_base.styles[rule]]}, {TERM_COUNT * value:.2f} of {TERM_COUNT}"


def _rating(vote: Vote) -> str:
    if vote.answer.kind == Kind.ACCEPTED_PROPOSAL:
        return f"{vote.answer.term} proposed"
    return str(vote.answer.term or vote.answer.label)


_COLUMNS: list[Column[Vote]] = [
    Column("Expert", lambda vote: vote.expert.name),
    Column(
        "Rating",
        _rating,
        width=98,
        swatch=lambda vote: term_colour(vote.answer.term) if vote.answer.term else None,
        hint=lambda vote: f"{vote.answer.label} ({vote.answer.kind.label})",
    ),
    Column(
        "Weight",
        lambda vote: vote.weight if vote.expert.included else -1,
        lambda weight: "excluded" if weight < 0 else f"{weight:.0%}",
        70,
    ),
]


class RuleDetail(QFrame):
    def __init__(self, store: PanelStore) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setFixedWidth(350)
        self._store = store
        self.title, self.verdict, self.aside = label(wrap=True), label(role="figure"), label(wrap=True)
        self.aside.setProperty("role", "caption")
        self.histogram = Bars("Votes for each term", 84, ("calm", "aggressive"))
        self.votes = RecordTable("Votes", _COLUMNS, key=lambda vote: vote.expert.id)
        self.votes.verticalHeader().setDefaultSectionSize(24)
        self.comments = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Comments")
        self.comments.setFixedHeight(76)
        self._live_part = boxed(column(self.histogram, (self.votes, 1), self.comments))
        layout = column(self.title, self.verdict, self.aside, (self._live_part, 1000), None, spacing=4)
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)

    def show_rule(self, rule: int, rule_base: RuleBase, *, is_live: bool, aside: str = "") -> None:
        """Only the live consensus has votes to show."""
        self.title.setText(describe_rule(rule).capitalize())
        self.verdict.setText(describe_value(rule_base, rule).capitalize())
        self.aside.setText(aside)
        self.aside.setVisible(bool(aside))
        self._live_part.setVisible(is_live)
        votes = self._store.votes(rule) if is_live else []
        terms = [vote.answer.term for vote in votes if vote.expert.included]
        self.histogram.set_bars(
            [Bar(terms.count(t), term_colour(t), str(terms.count(t) or ""), str(t)) for t in TERMS.tolist()]
        )
        self.votes.set_records(votes)
        comments = [f"{vote.expert.name}: {vote.answer.comment}" for vote in votes if vote.answer.comment]
        self.comments.setPlainText("\n".join(comments))
        self.comments.setVisible(bool(comments))
