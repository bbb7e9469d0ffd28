"""The paper's Gaussian mixture classifier: a fragment goes to the level that best explains its samples.

scikit-learn fits it; the fitted numbers predict without it.
"""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.workload.examples import Examples, spread_over
from roadjury.engine.workload.levels import Levels
from roadjury.engine.workload.scaling import Scaling

MOST_COMPONENTS = 5
_MOST_SAMPLES = 500
_SAMPLES_PER_COMPONENT = 20
_LEAST_VARIANCE = 0.01
"""Keeps a component from collapsing on to a held speed."""


@dataclass(frozen=True, eq=False)
class GmmPredictor:
    """The components of all levels' mixtures, level by level."""

    scaling: Scaling
    log_weights: Floats
    means: Floats
    precision_roots: Floats
    first_component: Ints
    class_means: Floats

    def estimate(self, samples: Floats, history: Floats) -> Floats:
        return self.class_means[self.log_likelihoods(samples).argmax(axis=1)]

    def log_likelihoods(self, samples: Floats) -> Floats:
        """Shape (fragments, levels), summed over each fragment's samples, up to a shared constant."""
        points = self.scaling(samples.reshape(-1, samples.shape[2]))
        whitened = (points - self.means[:, None]) @ self.precision_roots
        log_scales = self.log_weights + np.log(self.precision_roots.diagonal(axis1=1, axis2=2)).sum(axis=1)
        densities = log_scales[:, None] - (whitened**2).sum(axis=2) / 2
        by_level = np.logaddexp.reduceat(densities, self.first_component)
        return by_level.reshape(-1, *samples.shape[:2]).sum(axis=2).T


def tune_gmm(examples: Examples, levels: Levels) -> dict[int, int]:
    """Each level's component count, by the Calinski-Harabasz criterion on k-means++ partitions."""
    return {level: _component_count(points) for level, points in _by_level(examples, levels)[1].items()}


def fit_gmm(examples: Examples, levels: Levels, components: dict[int, int]) -> GmmPredictor:
    from sklearn.mixture import GaussianMixture

    scaling, by_level = _by_level(examples, levels)
    mixtures = [
        GaussianMixture(
            min(components.get(level, 1), _most_components(points)),
            init_params="k-means++",
            reg_covar=_LEAST_VARIANCE,
            tol=0.01,
            random_state=0,
        ).fit(points)
        for level, points in by_level.items()
    ]
    return GmmPredictor(
        scaling,
        np.log(np.concatenate([mixture.weights_ for mixture in mixtures])),
        np.concatenate([mixture.means_ for mixture in mixtures]),
        np.concatenate([mixture.precisions_cholesky_ for mixture in mixtures]),
        np.cumsum([0] + [mixture.n_components for mixture in mixtures[:-1]]),
        levels.means[list(by_level)],
    )


def _by_level(examples: Examples, levels: Levels) -> tuple[Scaling, dict[int, Floats]]:
    samples = examples.samples.reshape(-1, examples.samples.shape[2])
    labels = np.repeat(levels.classify(examples.rating), examples.samples.shape[1])
    scaling = Scaling.of(samples)
    groups = {int(level): samples[labels == level] for level in np.unique(labels)}
    return scaling, {
        level: scaling(rows[spread_over(len(rows), _MOST_SAMPLES)]) for level, rows in groups.items()
    }


def _most_components(points: Floats) -> int:
    distinct = len(np.unique(points.round(6), axis=0))
    return max(1, min(MOST_COMPONENTS, len(points) // _SAMPLES_PER_COMPONENT, distinct))


def _component_count(points: Floats) -> int:
    from sklearn.cluster import KMeans
    from sklearn.metrics import calinski_harabasz_score

    def criterion(count: int) -> float:
        return calinski_harabasz_score(points, KMeans(count, n_init=1, random_state=0).fit_predict(points))

    return max(range(2, _most_components(points) + 1), key=criterion, default=1)
