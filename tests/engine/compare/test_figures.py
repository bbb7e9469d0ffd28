import numpy as np
import pandas as pd
import pytest

from roadjury.engine.compare.figures import cluster_scores, describe

RANDOM = np.random.default_rng(1)
POINTS = RANDOM.normal(size=(450, 4))


def test_cluster_scores_match_a_worked_example_and_leave_out_unscored_points():
    scores = cluster_scores(np.array([[0.0], [2], [10], [12], [99]]), np.array([0, 0, 2, 2, -1]))
    assert scores.silhouette == pytest.approx((9 / 11 + 7 / 9) / 2)
    assert (scores.calinski_harabasz, scores.davies_bouldin) == pytest.approx((100 / 2, 2 / 10))


@pytest.mark.parametrize("style", [1, -1])
def test_a_single_style_or_none_has_no_cluster_scores(style):
    scores = cluster_scores(POINTS, np.full(len(POINTS), style))
    assert np.isnan(list(vars(scores).values())).all()


def test_statistics_equal_those_of_pandas_and_an_absent_style_has_none():
    style = np.where(POINTS[:, 0] > 0, 2, 0)
    calm, moderate, aggressive, everything = describe(POINTS, style)
    for ours, points in ((calm, POINTS[style == 0]), (aggressive, POINTS[style == 2]), (everything, POINTS)):
        assert ours == pytest.approx(pd.DataFrame(points).describe().drop("count").to_numpy().T)
    assert np.isnan(moderate).all()
