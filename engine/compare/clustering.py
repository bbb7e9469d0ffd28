"""The four clustering baselines. They know nothing of the rules."""

from collections.abc import Callable

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.compare.pool import sample_rows
from roadjury.engine.fuzzy.styles import STYLE_NAMES

CLUSTERS = len(STYLE_NAMES)
WARD_SAMPLE = 1500
"""Agglomerative clustering takes time and memory in the square of this, and holds up the window."""
_START_SAMPLE = 10_000


def cluster_styles(points: Floats, method: str) -> Ints:
    """Each point's style under one of `CLUSTERINGS`: the cluster with the mildest kinematics is calm."""
    labels = CLUSTERINGS[method](points)
    sizes = np.bincount(labels, minlength=CLUSTERS)
    with np.errstate(invalid="ignore"):
        harshness = np.bincount(labels, points.sum(axis=1), CLUSTERS) / sizes
    return harshness.argsort().argsort().astype(np.int8)[labels]


def can_cluster(points: Floats) -> bool:
    return len(np.unique(points[sample_rows(len(points), WARD_SAMPLE)], axis=0)) > CLUSTERS


def _starting_centres(points: Floats) -> Floats:
    """The best of ten seeded starts on a sample, from which the whole needs few steps."""
    from sklearn.cluster import KMeans

    sample = points[sample_rows(len(points), _START_SAMPLE)]
    return KMeans(CLUSTERS, n_init=10, random_state=0).fit(sample).cluster_centers_


def _k_means(points: Floats) -> Ints:
    from sklearn.cluster import KMeans

    return KMeans(CLUSTERS, init=_starting_centres(points), n_init=1).fit_predict(points)


def _gaussian_mixture(points: Floats) -> Ints:
    from sklearn.mixture import GaussianMixture

    # Many windows have no acceleration, or no braking, at all. Without a floor under the variances,
    # components collapse on to those zeros.
    mixture = GaussianMixture(
        CLUSTERS, reg_covar=1e-2, max_iter=300, n_init=5, random_state=0, warm_start=True
    )
    return mixture.fit(points[sample_rows(len(points), _START_SAMPLE)]).fit_predict(points)


def _fuzzy_c_means(points: Floats) -> Ints:
    from skfuzzy.cluster import cmeans

    squared = ((points - _starting_centres(points)[:, None]) ** 2).sum(axis=2)
    # Its stopping rule sums over the points, so the tolerance grows with them.
    tolerance = 1e-4 * np.sqrt(len(points))
    return cmeans(points.T, CLUSTERS, 2, tolerance, 300, init=1 / (squared + 1e-9))[1].argmax(axis=0)


def _agglomerative(points: Floats) -> Ints:
    """Ward's linkage on a sample; every other point joins the cluster of its nearest neighbour there."""
    from scipy.spatial import KDTree
    from sklearn.cluster import AgglomerativeClustering

    sample = points[sample_rows(len(points), WARD_SAMPLE)]
    return AgglomerativeClustering(CLUSTERS).fit_predict(sample)[KDTree(sample).query(points)[1]]


CLUSTERINGS: dict[str, Callable[[Floats], Ints]] = {
    "K-means": _k_means,
    "Gaussian mixture": _gaussian_mixture,
    "Fuzzy C-means": _fuzzy_c_means,
    "Agglomerative": _agglomerative,
}
