"""Krippendorff's alpha for ordinal ratings, with missing ratings allowed."""

from functools import cache

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.panel.scale import TERM_COUNT

RESAMPLES = 2000


def ordinal_alpha(votes: Ints) -> Floats:
    """1 - observed / expected disagreement, for votes of shape (..., rules, 9).

    NaN where it is undefined: no rule has two ratings, or all ratings are the same.
    """
    per_pair = votes * _pair_weights(votes)
    return _alpha(np.swapaxes(per_pair, -1, -2) @ votes, _pairable(votes).sum(axis=-2))


def alpha_interval(votes: Ints) -> tuple[float, float]:
    """A 95% percentile bootstrap over the rules that have two ratings or more; the same on every run."""
    votes = votes[votes.sum(axis=1) > 1]
    if len(votes) < 2 or np.isnan(ordinal_alpha(votes)):
        return np.nan, np.nan
    pairs = (votes * _pair_weights(votes))[:, :, None] * votes[:, None, :]
    draws = _resamples(len(votes))
    resampled = (draws @ pairs.reshape(len(votes), -1)).reshape(-1, TERM_COUNT, TERM_COUNT)
    low, high = np.nanquantile(_alpha(resampled, draws @ votes), [0.025, 0.975])
    return float(low), float(high)


def describe_alpha(alpha: float) -> str:
    """By Krippendorff's customary thresholds."""
    if np.isnan(alpha):
        return "not measurable yet"
    if alpha >= 0.8:
        return "good agreement"
    return "tentative agreement" if alpha >= 0.667 else "weak agreement"


def _pairable(votes: Ints) -> Ints:
    return votes * (votes.sum(axis=-1, keepdims=True) > 1)


def _pair_weights(votes: Ints) -> Floats:
    """Each ordered pair among a rule's m ratings counts 1 / (m - 1)."""
    return 1 / np.maximum(votes.sum(axis=-1, keepdims=True) - 1, 1)


def _alpha(pairs: Floats, totals: Floats | Ints) -> Floats:
    """`pairs` is the coincidence matrix but for its diagonal, whose distance is 0; `totals` its margins."""
    midranks = np.cumsum(totals, axis=-1) - totals / 2
    distance = (midranks[..., :, None] - midranks[..., None, :]) ** 2
    observed = (pairs * distance).sum(axis=(-1, -2))
    by_chance = (totals[..., :, None] * totals[..., None, :] * distance).sum(axis=(-1, -2))
    with np.errstate(invalid="ignore"):
        return 1 - (totals.sum(axis=-1) - 1) * observed / by_chance


@cache
def _resamples(rule_count: int) -> Ints:
    """How often each rule is drawn in each resample."""
    drawn = np.random.default_rng(0).integers(rule_count, size=(RESAMPLES, rule_count))
    cells = drawn + rule_count * np.arange(RESAMPLES)[:, None]
    return np.bincount(cells.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(np.uint8)
