import numpy as np
import pytest
from scipy.stats import chi2

from roadjury.engine.casework.coaching import Outcome, Periods, change_after_coaching
from roadjury.engine.casework.rates import dispersions, rates
from roadjury.engine.casework.simulated import FleetPlan, coach_the_worst, rate_coverage


def test_without_clusters_the_interval_is_jeffreys():
    found = rates([12], [400], [1])
    assert np.ravel(found) == pytest.approx([3, *chi2.ppf([0.05, 0.95], 25) / 2 / 4])


def test_no_episode_has_a_rate_of_zero_and_too_short_a_distance_has_none():
    found = rates([0, 1], [100, 0.5], [2, 2])
    assert found.rate[0] == found.low[0] == 0 < found.high[0] and np.isnan(found.rate[1])


def test_episodes_that_all_fall_on_one_day_count_as_fewer():
    counts = np.array([2.0] * 20 + [40] + [0] * 19)
    even, clustered = dispersions(counts, np.full(40, 100.0), np.repeat([0, 1], 20), 2)
    assert even == 1 and clustered > 20


@pytest.mark.parametrize("plan", [FleetPlan(50, 8, 200), FleetPlan(20, 4, 40), FleetPlan(20, 1, 15, rate=8)])
def test_rate_intervals_cover_as_often_as_they_claim(plan):
    rng = np.random.default_rng(1)
    assert 0.86 < np.mean([rate_coverage(plan, rng) for _ in range(60)]) < 0.96


def test_useless_coaching_of_the_worst_driver_is_seldom_called_a_success():
    rng = np.random.default_rng(1)
    trials = [coach_the_worst(FleetPlan(12, 4, 100), 1, rng) for _ in range(150)]
    assert np.mean([each.looks_better for each in trials]) > 0.25, "the plain comparison is fooled"
    assert np.mean([each.change.outcome == Outcome.BETTER for each in trials]) < 0.1
    assert 0.84 < np.mean([each.change.low <= 1 <= each.change.high for each in trials]) < 0.97


@pytest.mark.parametrize(
    ("own_after", "others_after", "own_km", "outcome"),
    [
        (100, 100, 5000, Outcome.BETTER),
        (150, 50, 5000, Outcome.UNCLEAR),
        (900, 100, 5000, Outcome.WORSE),
        (0, 100, 10, Outcome.TOO_LITTLE),
    ],
)
def test_a_change_counts_only_beyond_that_of_the_others(own_after, others_after, own_km, outcome):
    habits = np.linspace(0.5, 2, 15)[:, None]
    counts, km = np.vstack([[300, own_after], habits * [100, others_after]]), np.full((16, 2), 5000.0)
    km[0, 1] = own_km
    assert change_after_coaching(Periods(counts, km, np.ones((16, 2))), 0).outcome == outcome
