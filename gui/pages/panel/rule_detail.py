"""One rule: its value, and the votes, weights and comments behind it."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from roadjury.engine.fuzzy.rules import RuleBase, describe_rule
from roadjury.engine.fuzzy.styles import STYLE_NAMES
from roadjury.engine.panel.scale import TERM_COUNT, TERMS
from roadjury.gui.pages.panel.bars import Bar, Bars
from roadjury.gui.pages.panel.names import name_filter, namer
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
        return f"{vote.answer.term} proposal"
    return str(vote.answer.term or vote.answer.label)


_COLUMNS: list[Column[Vote]] = [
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


class VoteBars(Bars):
    def __init__(self, height: int) -> None:
        super().__init__("Votes for each term", height, ("calm", "aggressive"))

    def set_votes(self, votes: Sequence[int]) -> None:
        self.set_bars([Bar(n, term_colour(t), str(n or ""), str(t)) for t, n in enumerate(votes, start=1)])


class RuleDetail(QFrame):
    def __init__(self, store: PanelStore) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setFixedWidth(350)
        self._store = store
        self.title, self.verdict, self.aside = label(wrap=True), label(role="figure"), label(wrap=True)
        self.aside.setProperty("role", "caption")
        self.histogram, self._name = VoteBars(84), namer(store)
        columns = [Column[Vote]("Expert", lambda vote: self._name(vote.expert)), *_COLUMNS]
        self.votes = RecordTable("Votes", columns, key=lambda vote: vote.expert.id)
        self.votes.verticalHeader().setDefaultSectionSize(24)
        self.comments = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Comments")
        self.comments.setFixedHeight(76)
        self._live_part = boxed(column((self.votes, 1), self.comments))
        self.record = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "How the rules were made")
        parts = (
            self.title,
            self.verdict,
            self.aside,
            self.histogram,
            (self._live_part, 1000),
            (self.record, 1000),
        )
        layout = column(*parts, None, spacing=4)
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)

    def show_rule(
        self, rule: int, rule_base: RuleBase, *, is_live: bool, aside: str = "", record: str = ""
    ) -> None:
        """The live consensus shows each expert's vote, and a frozen one the votes that it kept."""
        self.title.setText(describe_rule(rule).capitalize())
        self.verdict.setText(describe_value(rule_base, rule).capitalize())
        self.aside.setText(aside)
        self.aside.setVisible(bool(aside))
        self.record.setPlainText(record)
        self.record.setVisible(bool(record))
        self._live_part.setVisible(is_live)
        self.histogram.setVisible(is_live or rule_base.evidence is not None)
        votes = self._store.votes(rule) if is_live else []
        terms = [vote.answer.term for vote in votes if vote.expert.included]
        kept = rule_base.evidence
        self.histogram.set_votes(
            kept.votes[rule].tolist() if kept else list(map(terms.count, TERMS.tolist()))
        )
        self._name = namer(self._store)
        self.votes.set_records(votes)
        self._show_comments(rule, [vote for vote in votes if vote.answer.comment])

    def _show_comments(self, rule: int, votes: list[Vote]) -> None:
        self.comments.setVisible(bool(votes))
        if votes:
            held, hide_names = self._store.held_comments(), name_filter(self._store)
            # What is held back from the experts must not reach them by the projector either.
            texts = (
                "(held back)" if (rule, vote.answer.comment) in held else hide_names(vote.answer.comment)
                for vote in votes
            )
            lines = (f"{self._name(vote.expert)}: {text}" for vote, text in zip(votes, texts, strict=True))
            self.comments.setPlainText("\n".join(lines))
