import krippendorff
import numpy as np
import pytest

from roadjury.engine.panel.agreement import measure_agreement
from roadjury.engine.panel.panel import Panel
from roadjury.engine.panel.reversals import NEIGHBOURS, gentler_but_rated_higher
from roadjury.engine.panel.simulated import simulate_ratings


def agreement_of(ratings):
    names = ("",) * len(ratings)
    return measure_agreement(Panel(names, names, np.array(ratings, dtype=int).reshape(len(ratings), 135)))


def library_alpha(ratings):
    return krippendorff.alpha(np.where(ratings == 0, np.nan, ratings), level_of_measurement="ordinal")


@pytest.mark.parametrize("missing_share", [0, 0.3, 0.7])
def test_alpha_matches_the_krippendorff_package(missing_share):
    ratings = simulate_ratings(6, seed=3)
    ratings[np.random.default_rng(1).random(ratings.shape) < missing_share] = 0
    found = agreement_of(ratings)
    assert found.alpha == pytest.approx(library_alpha(ratings), abs=1e-12)
    assert found.experts[0].alpha_without == pytest.approx(library_alpha(ratings[1:]), abs=1e-12)


def test_the_interval_matches_a_plain_bootstrap_over_rules():
    ratings, random = simulate_ratings(4), np.random.default_rng(5)
    alphas = [library_alpha(ratings[:, random.integers(135, size=135)]) for _ in range(400)]
    found = agreement_of(ratings)
    assert [found.alpha_low, found.alpha_high] == pytest.approx(np.quantile(alphas, [0.025, 0.975]), abs=0.02)


@pytest.mark.parametrize("ratings", [[], simulate_ratings(1), np.full((3, 135), 5), np.zeros((2, 135))])
@pytest.mark.filterwarnings("error")
def test_alpha_is_not_made_up_where_it_is_undefined(ratings):
    found = agreement_of(ratings)
    assert np.isnan([found.alpha, found.alpha_low, found.alpha_high]).all()


def test_severity_compares_only_rules_that_both_rated():
    ratings = np.zeros((2, 135), int)
    ratings[0, :3], ratings[1, :2] = [3, 5, 9], [1, 3]
    assert [expert.severity for expert in agreement_of(ratings).experts] == [2, -2]


def test_a_reversal_needs_both_neighbours_rated():
    ratings = np.zeros(135, int)
    ratings[[0, 1, 3]] = 5, 4, 5
    assert len(NEIGHBOURS) == 378
    assert gentler_but_rated_higher(ratings) == {1: [0]}
