"""The figures by which ways of sorting windows are compared."""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.compare.pool import sample_rows
from roadjury.engine.fuzzy.styles import NO_STYLE, STYLE_NAMES

STATISTICS = ("mean", "std", "min", "q1", "median", "q3", "max")
SUBSETS = (*STYLE_NAMES, "all")
SILHOUETTE_SAMPLE = 2500
"""The silhouette takes time in the square of this."""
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


def cluster_scores(points: Floats, style: Ints) -> ClusterScores:
    """The scores of one way of sorting the points. Points with `NO_STYLE` are left out."""
    from sklearn import metrics

    points, style = points[style != NO_STYLE], style[style != NO_STYLE]
    if not _has_clusters(style):
        return ClusterScores()
    rows = sample_rows(len(style), SILHOUETTE_SAMPLE)
    return ClusterScores(
        float(metrics.silhouette_score(points[rows], style[rows])) if _has_clusters(style[rows]) else np.nan,
        float(metrics.calinski_harabasz_score(points, style)),
        float(metrics.davies_bouldin_score(points, style)),
    )


def _has_clusters(style: Ints) -> bool:
    return 1 < len(np.unique(style)) < len(style)
