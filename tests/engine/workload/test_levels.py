import numpy as np
import pytest
from numpy.testing import assert_allclose
from skfuzzy import cmeans
from sklearn.metrics import silhouette_score

from roadjury.engine.trips.loading import load_trips
from roadjury.engine.workload.examples import Protocol
from roadjury.engine.workload.fragments import fragments_of
from roadjury.engine.workload.learners import TrainingSettings
from roadjury.engine.workload.levels import dbscan_cluster_count, find_levels
from roadjury.engine.workload.model import Learner
from roadjury.engine.workload.training import train

GROUPS = np.random.default_rng(0).normal([100, 450, 900], [20, 40, 30], (700, 3))


def test_the_silhouette_finds_three_groups_and_names_them_in_order():
    levels, search = find_levels(GROUPS)
    assert levels.names == ("low", "medium", "high")
    assert_allclose(levels.means, GROUPS.mean(axis=0))
    assert_allclose(levels.spreads, GROUPS.std(axis=0))
    assert search.counts.tolist() == [2, 3, 4, 5]


def test_quantiles_give_the_levels_and_silhouette_of_the_libraries_on_every_rating():
    ratings = np.random.default_rng(1).gamma(2, 100, 3000)
    labels = cmeans(ratings[None], 4, 2, 1e-6, 1000, seed=0)[1].argmax(axis=0)
    levels, search = find_levels(ratings, 4)
    assert_allclose(levels.means, sorted(ratings[labels == k].mean() for k in range(4)), rtol=0.01)
    assert search.silhouettes[2] == pytest.approx(
        silhouette_score(ratings[:, None], labels, metric="sqeuclidean"), abs=0.01
    )


@pytest.mark.parametrize(("factor", "shift"), [(1e-3, 0), (0.006, -3), (1e4, 1e6)])
def test_any_scale_gives_the_same_levels(factor, shift):
    assert_allclose(find_levels(GROUPS * factor + shift)[0].means, GROUPS.mean(axis=0) * factor + shift)


@pytest.mark.parametrize("peaks", [1, 4000])
def test_two_values_form_two_levels_however_rare_one_is(peaks):
    assert find_levels(np.r_[np.zeros(9000), np.ones(peaks)], 4)[0].means.tolist() == [0, 1]


def test_dbscan_counts_each_plateau_of_a_slider():
    assert dbscan_cluster_count(np.r_[np.repeat(np.arange(0.0, 1001, 50), 10), 25]) == 21


def test_the_papers_level_means_are_reproduced(shared):
    first, ninth = (
        fragments_of(load_trips(shared / "data" / "workload" / f"participant_{n}.csv")[0]) for n in (1, 9)
    )
    settings = TrainingSettings(Learner.CONTEXT, 3, protocol=Protocol.HALVES)
    assert_allclose(train("", [first], settings).levels.means, [1.91, 477.26, 908.15], atol=0.6)
    # This trip's middle falls on its highest rating, so the half must be exact to the row.
    assert_allclose(
        find_levels(ninth.ratings.ravel()[:6867], 4)[0].means, [44.39, 181.25, 324.71, 636.83], atol=0.6
    )
