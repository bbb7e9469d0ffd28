"""A panel: experts and their ratings."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints
from roadjury.engine.fuzzy.rules import RuleBase
from roadjury.engine.fuzzy.styles import NO_STYLE
from roadjury.engine.panel.owa import (
    DEFAULT_QUANTIFIER,
    Quantifier,
    consensus,
    leave_one_out_range,
    term_weights,
)
from roadjury.engine.panel.scale import UNRATED, count_votes, one_hot


@dataclass(frozen=True, eq=False)
class Panel:
    """`ratings` has shape (experts, 135) and holds terms from 1 to 9, or `UNRATED`."""

    names: tuple[str, ...]
    pseudonyms: tuple[str, ...]
    ratings: Ints
    quantifier: Quantifier = DEFAULT_QUANTIFIER
    is_proposal: Bools | bool = False
    """Which of `ratings` the short form proposed and the expert only accepted."""
    rated_under: str | None = None
    """The label of the profile that the cards showed, where that is known."""

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def votes(self) -> Ints:
        """Shape (135, 9): how many experts chose each term."""
        return count_votes(self.ratings)

    @cached_property
    def own_ratings(self) -> Ints:
        """`ratings` without the accepted proposals."""
        return np.where(self.is_proposal, UNRATED, self.ratings)

    @cached_property
    def own_votes(self) -> Ints:
        return count_votes(self.own_ratings) if np.any(self.is_proposal) else self.votes

    @property
    def has_ratings(self) -> bool:
        return bool(self.ratings.any())

    @cached_property
    def rule_base(self) -> RuleBase:
        return self.combined_by(self.quantifier)

    def combined_by(self, quantifier: Quantifier) -> RuleBase:
        """The panel's rule base under any quantifier."""
        name = f"Panel of {self.ratings.any(axis=1).sum()}, {quantifier.name}"
        low, high = leave_one_out_range(self.votes, quantifier)
        return RuleBase(name, consensus(self.votes, quantifier), low, high, self.rated_under)

    def single_rule_base(self, expert: int) -> RuleBase:
        """One expert's ratings as they stand."""
        return RuleBase(self.pseudonyms[expert], consensus(one_hot(self.ratings[expert]), self.quantifier))

    def weights(self, rule: int) -> Floats:
        """Each expert's weight in one rule's consensus. Equal ratings share their weight equally."""
        votes, terms = self.votes[rule], self.ratings[:, rule]
        per_vote = term_weights(votes, self.quantifier) / np.maximum(votes, 1)
        return np.where(terms == UNRATED, 0.0, per_vote[terms - 1])


def pseudonym(number: int) -> str:
    return f"Expert {number}"


def flipped_rules(first: RuleBase, second: RuleBase) -> Ints:
    """The rules that both have rated and put in different classes."""
    both_rated = (first.styles != NO_STYLE) & (second.styles != NO_STYLE)
    return np.flatnonzero(both_rated & (first.styles != second.styles))


def rules_in_doubt(rule_base: RuleBase) -> Bools:
    """Whether each rule's class would be another without one of the experts."""
    return (np.array([rule_base.styles, *rule_base.doubted_styles]) != rule_base.styles).any(axis=0)
