from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal
from sklearn.metrics import accuracy_score, precision_recall_fscore_support
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from roadjury.engine.workload.context import fit_context
from roadjury.engine.workload.examples import Examples
from roadjury.engine.workload.gmm import fit_gmm, tune_gmm
from roadjury.engine.workload.levels import find_levels
from roadjury.engine.workload.scores import score
from roadjury.engine.workload.svm import fit_svm, tune_svm
from tests.workload_samples import rated_fragments


@pytest.fixture(scope="module")
def examples():
    return Examples.of([rated_fragments()])


@pytest.fixture(scope="module")
def unseen():
    return Examples.of([rated_fragments(1)])


@pytest.mark.parametrize("count", [2, 3, 5])
def test_the_stored_svm_votes_as_scikit_learn_does(examples, unseen, count):
    levels, _ = find_levels(examples.ratings, count)
    theirs = make_pipeline(StandardScaler(), SVC(C=10, gamma=1)).fit(
        examples.samples.mean(axis=1), levels.classify(examples.rating)
    )
    ours = fit_svm(examples, levels, 10, 1).estimate(unseen.samples, unseen.history)
    assert np.mean(levels.classify(ours) == theirs.predict(unseen.samples.mean(axis=1))) > 0.995


def test_the_search_finds_settings_that_separate_a_fine_pattern(examples):
    samples = np.zeros_like(examples.samples)
    samples[:, :, 0] = np.random.default_rng(0).uniform(0, 8, (len(examples), 1))
    striped = replace(examples, samples=samples, ratings=samples[:, :, 0] // 1 % 2)
    levels, _ = find_levels(striped.ratings)
    c, gamma = tune_svm(striped, levels)
    assert gamma >= 10
    assert (
        np.mean(fit_svm(striped, levels, c, gamma).estimate(samples, striped.history) == striped.rating)
        > 0.95
    )


def test_the_stored_mixtures_sum_the_log_likelihoods_of_a_fragments_samples(examples, unseen):
    levels, _ = find_levels(examples.ratings, 2)
    gmm = fit_gmm(examples, levels, {0: 3, 1: 2})
    points = gmm.scaling(unseen.samples[:50])
    densities = np.array(
        [
            np.exp(weight) * multivariate_normal(mean, np.linalg.inv(root @ root.T)).pdf(points)
            for weight, mean, root in zip(gmm.log_weights, gmm.means, gmm.precision_roots, strict=True)
        ]
    )
    expected = np.log(densities[:3].sum(axis=0)).sum(axis=1) - np.log(densities[3:].sum(axis=0)).sum(axis=1)
    assert_allclose(-np.diff(gmm.log_likelihoods(unseen.samples[:50]))[:, 0], expected)


def test_calinski_harabasz_counts_each_levels_components(examples):
    random, high = np.random.default_rng(0), np.arange(len(examples)) >= 300
    blob = np.where(high, random.integers(0, 4, len(high)), random.integers(0, 2, len(high)))
    samples = np.eye(4)[blob][:, None] + random.normal(0, 0.03, examples.samples.shape)
    blobs = replace(examples, samples=samples, ratings=np.repeat(high[:, None], 8, axis=1) * 1.0)
    assert tune_gmm(blobs, find_levels(blobs.ratings)[0]) == {0: 2, 1: 4}


def test_the_context_model_carries_over_to_another_trip(examples, unseen):
    estimate = fit_context(examples).estimate(unseen.samples, unseen.history)
    assert np.corrcoef(estimate, unseen.rating)[0, 1] > 0.6
    assert examples.rating.min() <= estimate.min() and estimate.max() <= examples.rating.max()


def test_ratings_overrule_the_prior_that_manoeuvres_raise_workload(examples, unseen):
    estimate = fit_context(replace(examples, ratings=-examples.ratings)).estimate(
        unseen.samples, unseen.history
    )
    assert np.corrcoef(estimate, -unseen.rating)[0, 1] > 0.4


def test_scores_agree_with_scikit_learn_where_a_level_is_never_rated_or_never_inferred():
    random = np.random.default_rng(3)
    rated, inferred = random.choice([0, 1, 2], 301), random.choice([0, 1, 4], 301)
    scores = score("", inferred * 1.0, rated * 1.0, inferred, rated, 5)
    expected = precision_recall_fscore_support(rated, inferred, average="macro", zero_division=0)[:3]
    assert_allclose((scores.precision, scores.recall, scores.f1), expected)
    assert scores.accuracy == accuracy_score(rated, inferred)
    assert scores.correlation == pytest.approx(np.corrcoef(rated, inferred)[0, 1])
    assert_array_equal(scores.confusion.sum(axis=1), np.bincount(rated, minlength=5))


def test_unrelated_slow_series_seldom_pass_for_related():
    random, levels = np.random.default_rng(0), np.zeros(1500, int)
    pairs = random.normal(size=(300, 2, 25)).repeat(60, axis=2)
    assert 0.01 < np.mean([score("", a, b, levels, levels, 1).follows_ratings for a, b in pairs]) < 0.09
