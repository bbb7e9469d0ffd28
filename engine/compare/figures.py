"""The figures by which ways of sorting windows are compared."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.compare.pool import sample_rows
from roadjury.engine.fuzzy.styles import NO_STYLE, STYLE_NAMES

STATISTICS = ("mean", "std", "min", "q1", "median", "q3", "max")
SUBSETS = (*STYLE_NAMES, "all")
SILHOUETTE_SAMPLE = 10_000
"""The silhouette takes time in the square of this."""
_DISTANCE_ROWS = 200
_STYLES = np.arange(len(STYLE_NAMES))


@dataclass(frozen=True)
class ClusterScores:
    """NaN unless there are two styles or more, and more windows than styles."""

    silhouette: float = np.nan
    calinski_harabasz: float = np.nan
    davies_bouldin: float = np.nan


def describe(features: Floats, style: Ints) -> Floats:
    """Shape (subsets, features, statistics), in the order of `SUBSETS` and `STATISTICS`."""
    table = np.full((len(SUBSETS), features.shape[1], len(STATISTICS)), np.nan)
    for subset, rows in enumerate([*(style == each for each in _STYLES), style != NO_STYLE]):
        for feature, column in enumerate(features.T):
            if len(values := column[rows & np.isfinite(column)]):
                spread = values.std(ddof=1) if len(values) > 1 else np.nan
                table[subset, feature] = values.mean(), spread, *np.quantile(values, np.linspace(0, 1, 5))
    return table


def cluster_scores(points: Floats, styles: Sequence[Ints]) -> list[ClusterScores]:
    """For each way of sorting the same points. Points with `NO_STYLE` are left out."""
    rows = sample_rows(len(points), SILHOUETTE_SAMPLE)
    silhouettes = _silhouettes(points[rows], np.array([style[rows] for style in styles]))
    return [
        _with_centroid_scores(silhouette, [points[style == each] for each in _STYLES])
        for style, silhouette in zip(styles, silhouettes, strict=True)
    ]


def _with_centroid_scores(silhouette: float, groups: list[Floats]) -> ClusterScores:
    """Both remaining scores from one pass over the points; scikit-learn's take several times as long."""
    groups = [group for group in groups if len(group)]
    sizes = np.array([len(group) for group in groups])
    if not 1 < len(groups) < sizes.sum():
        return ClusterScores()
    centres = np.array([group.mean(axis=0) for group in groups])
    radii = [np.linalg.norm(group - centre, axis=1) for group, centre in zip(groups, centres, strict=True)]
    between = sizes @ ((centres - sizes @ centres / sizes.sum()) ** 2).sum(axis=1) / (len(groups) - 1)
    within = sum(each @ each for each in radii) / (sizes.sum() - len(groups))
    spreads, apart = (
        np.array([each.mean() for each in radii]),
        np.linalg.norm(centres[:, None] - centres, axis=2),
    )
    overlaps = (spreads[:, None] + spreads) / np.where(apart > 0, apart, np.inf)
    return ClusterScores(silhouette, between / (within or np.nan), overlaps.max(axis=1).mean())


def _silhouettes(points: Floats, styles: Ints) -> list[float]:
    """The mean silhouette of each row of `styles`. Distances are the cost, so all rows share them."""
    from scipy.spatial.distance import cdist

    members = styles.T[:, :, None] == _STYLES  # (points, ways of sorting, styles)
    weights = members.reshape(len(points), -1).astype(float)
    starts = range(0, len(points), _DISTANCE_ROWS)
    sums = np.vstack([cdist(points[start : start + _DISTANCE_ROWS], points) @ weights for start in starts])
    with np.errstate(invalid="ignore", divide="ignore"):
        means = sums.reshape(members.shape) / (members.sum(axis=0) - members)
        own = means.sum(axis=2, where=members)
        nearest = np.fmin.reduce(np.where(members, np.nan, means), axis=2)
        # A point alone in its style counts as 0.
        each = np.nan_to_num((nearest - own) / np.maximum(nearest, own))
        scored = members.any(axis=2)
        has_two_styles = members.any(axis=0).sum(axis=1) > 1
        return np.where(has_two_styles, each.sum(axis=0, where=scored) / scored.sum(axis=0), np.nan).tolist()
