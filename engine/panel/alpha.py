"""Krippendorff's alpha for ordinal ratings, with missing ratings allowed, and bootstrap intervals."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.panel.scale import TERM_COUNT

RESAMPLES = 2000
_GOOD_ALPHA, _TENTATIVE_ALPHA = 0.8, 0.667
"""Krippendorff's customary thresholds."""


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval. What cannot be measured is NaN."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan

    @classmethod
    def of(cls, samples: Floats) -> "Estimate":
        """The estimate from a figure's value under each row of `bootstrap_weights`."""
        resampled = samples[1:][np.isfinite(samples[1:])]
        if np.isnan(samples[0]) or not len(resampled):
            return cls(float(samples[0]))
        return cls(float(samples[0]), *np.quantile(resampled, [0.025, 0.975]).tolist())

    def interval_text(self, form: str = ".2f") -> str:
        """For example '0.47 to 0.63'."""
        return "–" if np.isnan(self.low) else f"{self.low:{form}} to {self.high:{form}}"

    def text(self, form: str = ".2f") -> str:
        """For example '0.56 (0.47 to 0.63)'."""
        if np.isnan(self.low):
            return "–" if np.isnan(self.value) else format(self.value, form)
        return f"{self.value:{form}} ({self.interval_text(form)})"


def ordinal_alpha(votes: Ints) -> Floats:
    """1 - observed / expected disagreement, for votes of shape (..., units, 9).

    NaN where it is undefined: no unit has two ratings, or all ratings are the same.
    """
    shares = votes * _pair_weights(votes)
    return _alpha(np.swapaxes(shares, -1, -2) @ votes - shares.sum(axis=-2)[..., None] * np.eye(TERM_COUNT))


def estimate_alpha(votes: Ints) -> Estimate:
    """Alpha, with a percentile bootstrap over the units that have two ratings or more."""
    return Estimate.of(bootstrap_alpha(coincidences(votes[votes.sum(axis=1) > 1])))


def coincidences(votes: Ints) -> Floats:
    """Shape (units, 9, 9): each unit's ordered pairs of ratings, from votes of shape (units, 9)."""
    return (votes * _pair_weights(votes))[:, :, None] * (votes[:, None, :] - np.eye(TERM_COUNT))


def bootstrap_alpha(pairs: Floats) -> Floats:
    """Alpha under each row of `bootstrap_weights`, from the units' `coincidences`."""
    summed = bootstrap_weights(len(pairs)) @ pairs.reshape(len(pairs), TERM_COUNT**2)
    return _alpha(summed.reshape(-1, TERM_COUNT, TERM_COUNT))


@cache
def bootstrap_weights(count: int) -> Ints:
    """How often each of `count` units is drawn: once each in row 0, then in each of the seeded resamples."""
    if count < 2:
        return np.ones((1, count), np.uint8)
    drawn = np.random.default_rng(0).integers(count, size=(RESAMPLES, count))
    cells = np.vstack([np.arange(count), drawn]) + count * np.arange(RESAMPLES + 1)[:, None]
    return np.bincount(cells.ravel(), minlength=cells.size).reshape(cells.shape).astype(np.uint8)


def describe_alpha(alpha: float) -> str:
    if np.isnan(alpha):
        return "not measurable yet"
    if alpha >= _GOOD_ALPHA:
        return "good agreement"
    return "tentative agreement" if alpha >= _TENTATIVE_ALPHA else "weak agreement"


def _pair_weights(votes: Ints) -> Floats:
    """The weight of each ordered pair among a unit's m ratings: 1 / (m - 1)."""
    return 1 / np.maximum(votes.sum(axis=-1, keepdims=True) - 1, 1)


def _alpha(pairs: Floats) -> Floats:
    """Alpha from coincidence matrices, shape (..., 9, 9)."""
    totals = pairs.sum(axis=-1)
    midranks = np.cumsum(totals, axis=-1) - totals / 2
    distance = (midranks[..., :, None] - midranks[..., None, :]) ** 2
    observed = np.einsum("...ij,...ij->...", pairs, distance)
    by_chance = np.einsum("...i,...j,...ij->...", totals, totals, distance)
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.where(by_chance > 0, 1 - (totals.sum(axis=-1) - 1) * observed / by_chance, np.nan)
