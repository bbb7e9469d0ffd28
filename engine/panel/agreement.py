"""How far a panel agrees, and what each expert does to its consensus.

Accepted proposals count in the consensus. They stay out of every figure of agreement, since a program made
them from the expert's other answers.
"""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.fuzzy.styles import classify
from roadjury.engine.panel.alpha import estimate_alpha, ordinal_alpha
from roadjury.engine.panel.owa import consensus
from roadjury.engine.panel.panel import Panel
from roadjury.engine.panel.reversals import is_reversed
from roadjury.engine.panel.scale import TERM_COUNT, TERMS, UNRATED, one_hot

WIDE_SPAN = 4
"""A rule whose ratings lie this many steps apart, or more, splits the panel."""


@dataclass(frozen=True)
class ExpertFigures:
    rated: int
    accepted_proposals: int
    mean_rating: float
    severity: float
    """Steps above the other experts' mean, on the rules that both have rated."""
    reversals: int
    alpha_without: float
    rules_changed_without: tuple[int, ...]
    """The rules whose class changes, or is lost, when this expert is left out."""


@dataclass(frozen=True)
class Agreement:
    """Figures that cannot be measured are NaN."""

    alpha: float
    alpha_low: float
    alpha_high: float
    wide_rules: int
    experts: tuple[ExpertFigures, ...]
    """In the order of the panel's names."""


def measure_agreement(panel: Panel) -> Agreement:
    alpha = estimate_alpha(panel.own_votes)
    return Agreement(alpha.value, alpha.low, alpha.high, count_wide(panel.own_votes), _expert_figures(panel))


def count_wide(votes: Ints) -> int:
    """The number of rules that split the panel."""
    return int((spans(votes) >= WIDE_SPAN).sum())


def spans(votes: Ints) -> Ints:
    """Steps between each rule's calmest and most aggressive rating."""
    chosen = votes > 0
    highest = TERM_COUNT - 1 - chosen[:, ::-1].argmax(axis=1)
    return np.where(chosen.any(axis=1), highest - chosen.argmax(axis=1), 0)


def spreads(votes: Ints) -> Floats:
    """The standard deviation of each rule's ratings, in steps; 0 without ratings."""
    shares = votes / np.maximum(votes.sum(axis=1, keepdims=True), 1)
    deviations = TERMS - (shares @ TERMS)[:, None]
    return np.sqrt((shares * deviations**2).sum(axis=1))


def vote_quantile(votes: Ints, share: float) -> Floats:
    """A quantile of each row's ratings, interpolated as `numpy.quantile` does. NaN without ratings."""
    at_most = np.cumsum(votes, axis=1)
    place = share * (at_most[:, -1:] - 1)
    below, above = (1 + (at_most <= rank).sum(axis=1) for rank in (np.floor(place), np.ceil(place)))
    return np.where(at_most[:, -1] > 0, below + (above - below) * (place[:, 0] % 1), np.nan)


def share_near_median(votes: Ints, steps: int) -> Floats:
    """The share of each rule's ratings within `steps` of its median. NaN with fewer than two ratings."""
    is_near, counts = np.abs(TERMS - vote_quantile(votes, 0.5)[:, None]) <= steps, votes.sum(axis=1)
    return np.where(counts > 1, (votes * is_near).sum(axis=1) / np.maximum(counts, 1), np.nan)


def _expert_figures(panel: Panel) -> tuple[ExpertFigures, ...]:
    ratings, is_rated = panel.own_ratings, panel.own_ratings != UNRATED
    others = panel.own_votes - one_hot(ratings)
    compared = is_rated & others.any(axis=2)
    with np.errstate(invalid="ignore"):
        means = ratings.sum(axis=1) / is_rated.sum(axis=1)
        above_others = ratings - others @ TERMS / others.sum(axis=2)
        severities = above_others.sum(axis=1, where=compared) / compared.sum(axis=1)
    without = consensus(panel.votes - one_hot(panel.ratings), panel.quantifier)
    changed = classify(without) != panel.rule_base.styles
    reversals, alphas = is_reversed(ratings).sum(axis=1), ordinal_alpha(others)
    return tuple(
        ExpertFigures(
            int(is_rated[expert].sum()),
            int((ratings[expert] != panel.ratings[expert]).sum()),
            float(means[expert]),
            float(severities[expert]),
            int(reversals[expert]),
            float(alphas[expert]),
            tuple(np.flatnonzero(changed[expert]).tolist()),
        )
        for expert in range(len(panel))
    )
