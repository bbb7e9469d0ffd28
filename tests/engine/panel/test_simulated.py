import pytest

from roadjury.engine.fuzzy.rules import published_rule_base
from roadjury.engine.panel.alpha import ordinal_alpha
from roadjury.engine.panel.owa import DEFAULT_QUANTIFIER, consensus
from roadjury.engine.panel.scale import count_votes
from roadjury.engine.panel.simulated import simulate_ratings


def test_eight_simulated_experts_disagree_yet_arrive_at_the_published_consensus():
    votes = count_votes(simulate_ratings(8))
    assert consensus(votes, DEFAULT_QUANTIFIER) == pytest.approx(published_rule_base().values, abs=1e-8)
    assert 0.5 < ordinal_alpha(votes) < 0.8
