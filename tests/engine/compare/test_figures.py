import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from roadjury.engine.compare.figures import cluster_scores, describe

RANDOM = np.random.default_rng(1)
POINTS = RANDOM.normal(size=(450, 4))


@pytest.mark.parametrize(
    "style",
    [
        np.digitize(POINTS[:, 0], [-0.5, 1]),
        2 * (POINTS[:, 1] > 0),
        RANDOM.integers(-1, 3, len(POINTS)),
        np.array([2, *[0, 1] * 224, 0]),
    ],
    ids=["three styles", "two styles", "some unscored", "a style of one window"],
)
def test_cluster_scores_equal_scikit_learns(style):
    _, ours = cluster_scores(POINTS, [np.arange(len(POINTS)) % 3, style])
    scored = POINTS[style >= 0], style[style >= 0]
    assert ours.silhouette == pytest.approx(metrics.silhouette_score(*scored))
    assert ours.calinski_harabasz == pytest.approx(metrics.calinski_harabasz_score(*scored))
    assert ours.davies_bouldin == pytest.approx(metrics.davies_bouldin_score(*scored))


@pytest.mark.parametrize("style", [1, -1])
def test_a_single_style_or_none_has_no_cluster_scores(style):
    [scores] = cluster_scores(POINTS, [np.full(len(POINTS), style)])
    assert np.isnan(list(vars(scores).values())).all()


def test_statistics_equal_those_of_pandas_and_an_absent_style_has_none():
    style = np.where(POINTS[:, 0] > 0, 2, 0)
    calm, moderate, aggressive, everything = describe(POINTS, style)
    for ours, points in ((calm, POINTS[style == 0]), (aggressive, POINTS[style == 2]), (everything, POINTS)):
        assert ours == pytest.approx(pd.DataFrame(points).describe().drop("count").to_numpy().T)
    assert np.isnan(moderate).all()
