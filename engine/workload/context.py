"""The context model: Gaussian process regression of the rating on the recent history of the drive.

    rating = level + w · history + sum over remembered situations of a · likeness + slowly varying noise

The linear part carries over to any road. The likeness part recalls what this driver felt in similar
stretches, and fades away in unfamiliar ones. Nothing is tuned per driver: half an hour of ratings holds
too few independent observations for that.
"""

from dataclasses import dataclass, replace

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.workload.examples import Examples, spread_over
from roadjury.engine.workload.history import FEATURE_GAIN, FEATURE_SIGNAL, IS_SITUATION
from roadjury.engine.workload.scaling import Scaling, gaussian_kernel

_STEP_S = 5
_NOISE_MEMORY_S = 10.0
"""People move a slider late and leave it there, so neighbouring errors are alike."""
_LINEAR_VARIANCE = 0.7
_LIKENESS_VARIANCE = 2.0
_LIKENESS_WIDTH = 0.45
_MOST_SITUATIONS = 300
_OUTLIER_SPREADS = 2.0
_QUANTILES = np.linspace(0.01, 0.99, 33)
_GAMMA = 1 / (2 * _LIKENESS_WIDTH**2 * IS_SITUATION.sum())
_PRIOR_WEIGHTS = 0.06 * np.isin(
    FEATURE_SIGNAL, ["speed_gain", "speed_loss", "braking", "cornering", "turn_rate"]
)
"""Until the ratings say otherwise, manoeuvring raises workload."""


@dataclass(frozen=True, eq=False)
class ContextPredictor:
    scaling: Scaling
    situations: Floats
    weights: Floats
    """For the constant, the history and the situations."""
    fitted_quantiles: Floats
    rating_quantiles: Floats
    """Regression draws estimates towards the mean; matching quantiles gives each level its share again."""

    def estimate(self, samples: Floats, history: Floats) -> Floats:
        fitted = _terms(self.scaling(history), self.situations) @ self.weights
        return np.interp(fitted, self.fitted_quantiles, self.rating_quantiles)


def fit_context(examples: Examples) -> ContextPredictor:
    scaling = Scaling.of(examples.history)
    # Fixed gains: a signal that barely varied in training must not be magnified on the next trip.
    scaling = replace(scaling, gain=FEATURE_GAIN * (scaling.gain > 0))
    steps, first, seconds = np.unique(examples.clock_s // _STEP_S, return_index=True, return_counts=True)
    history = np.add.reduceat(scaling(examples.history), first) / seconds[:, None]
    rating = np.add.reduceat(examples.rating, first) / seconds
    mean, spread = rating.mean(), rating.std() or 1.0
    situations = history[spread_over(len(history), _MOST_SITUATIONS)][:, IS_SITUATION].copy(order="C")

    terms = _terms(history, situations)
    prior = np.concatenate([[0], _PRIOR_WEIGHTS, np.zeros(len(situations))])
    residual = np.clip((rating - mean) / spread, -_OUTLIER_SPREADS, _OUTLIER_SPREADS) - terms @ prior
    rows = _decorrelate(np.column_stack([terms, residual]), steps * _STEP_S)
    white, target = rows[:, :-1], rows[:, -1]
    weights = prior + np.linalg.solve(white.T @ white + _penalty(situations), white.T @ target)

    fitted, tie = np.unique(np.quantile(terms @ weights, _QUANTILES).round(9), return_inverse=True)
    rated = np.bincount(tie, np.quantile(examples.rating, _QUANTILES)) / np.bincount(tie)
    return ContextPredictor(scaling, situations, weights, fitted, rated)


def _terms(history: Floats, situations: Floats) -> Floats:
    likeness = gaussian_kernel(history[:, IS_SITUATION], situations, _GAMMA)
    return np.column_stack([np.ones(len(history)), history, likeness])


def _penalty(situations: Floats) -> Floats:
    """The prior precision of the weights. The constant is all but free."""
    count, features = len(situations), len(FEATURE_SIGNAL)
    penalty = np.diag(
        np.concatenate([[0.1], np.full(features, features / _LINEAR_VARIANCE), np.full(count, 1e-6)])
    )
    penalty[-count:, -count:] += gaussian_kernel(situations, situations, _GAMMA) / _LIKENESS_VARIANCE
    return penalty


def _decorrelate(rows: Floats, time_s: Ints) -> Floats:
    """The Prais-Winsten transform, after which first-order autoregressive noise is white."""
    carried = np.exp(-np.diff(time_s) / _NOISE_MEMORY_S)[:, None]
    return np.vstack([rows[:1], (rows[1:] - carried * rows[:-1]) / np.sqrt(1 - carried**2)])
