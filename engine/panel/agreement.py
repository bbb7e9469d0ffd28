"""How far a panel agrees, and what each expert does to its consensus."""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.fuzzy.styles import classify
from roadjury.engine.panel.alpha import alpha_interval, ordinal_alpha
from roadjury.engine.panel.owa import consensus
from roadjury.engine.panel.panel import Panel
from roadjury.engine.panel.reversals import is_reversed
from roadjury.engine.panel.scale import TERM_COUNT, TERMS, UNRATED, one_hot

WIDE_SPAN = 4
"""A rule whose ratings lie this many steps apart, or more, splits the panel."""


@dataclass(frozen=True)
class ExpertFigures:
    rated: int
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
    wide_rules = int((spans(panel.votes) >= WIDE_SPAN).sum())
    alpha = float(ordinal_alpha(panel.votes))
    return Agreement(alpha, *alpha_interval(panel.votes), wide_rules, _expert_figures(panel))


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


def _expert_figures(panel: Panel) -> tuple[ExpertFigures, ...]:
    ratings, is_rated = panel.ratings, panel.ratings != UNRATED
    others = panel.votes - one_hot(ratings)
    compared = is_rated & others.any(axis=2)
    with np.errstate(invalid="ignore"):
        means = ratings.sum(axis=1) / is_rated.sum(axis=1)
        above_others = ratings - others @ TERMS / others.sum(axis=2)
        severities = above_others.sum(axis=1, where=compared) / compared.sum(axis=1)
    changed = classify(consensus(others, panel.quantifier)) != panel.rule_base.styles
    reversals, alphas = is_reversed(ratings).sum(axis=1), ordinal_alpha(others)
    return tuple(
        ExpertFigures(
            int(is_rated[expert].sum()),
            float(means[expert]),
            float(severities[expert]),
            int(reversals[expert]),
            float(alphas[expert]),
            tuple(np.flatnonzero(changed[expert]).tolist()),
        )
        for expert in range(len(panel))
    )
