from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadjury.engine.fuzzy.rules import published_rule_base
from roadjury.engine.panel.agreement import share_near_median, vote_quantile
from roadjury.engine.panel.owa import PRESETS, Quantifier, consensus, leave_one_out_range
from roadjury.engine.panel.scale import count_votes
from roadjury.sessions.panel.rating_import import read_panel

terms = st.lists(st.integers(1, 9), min_size=2, max_size=12).map(lambda each: np.array(each)[:, None])
quantifiers = st.lists(st.integers(0, 20), min_size=2, max_size=2, unique=True).map(
    lambda ends: Quantifier(min(ends) / 20, max(ends) / 20)
)


@given(terms, quantifiers)
def test_the_range_is_that_of_leaving_out_each_expert_in_turn(ratings, quantifier):
    without = [consensus(count_votes(np.delete(ratings, out, 0)), quantifier) for out in range(len(ratings))]
    low, high = leave_one_out_range(count_votes(ratings), quantifier)
    assert (low, high) == (pytest.approx(min(without)), pytest.approx(max(without)))


def test_a_lone_vote_has_no_range_and_an_unrated_rule_no_value():
    low, high = leave_one_out_range(count_votes(np.array([[4, 0]])), PRESETS["most"])
    assert low[0] == high[0] == pytest.approx(4 / 9) and np.isnan([low[1], high[1]]).all()


@given(terms)
def test_quartiles_and_the_share_near_the_median_are_numpys(ratings):
    votes = count_votes(ratings)
    for share in (0.25, 0.5, 0.75):
        assert vote_quantile(votes, share) == pytest.approx(np.quantile(ratings, share))
    assert share_near_median(votes, 1) == pytest.approx((abs(ratings - np.median(ratings)) <= 1).mean())


def test_the_built_in_rules_have_the_real_panels_range(shared):
    panel = read_panel([shared / "data" / "panel"])
    without = [replace(panel, ratings=np.delete(panel.ratings, out, 0)).rule_base.values for out in range(8)]
    assert published_rule_base().low == pytest.approx(np.min(without, axis=0), abs=1e-8)
    assert published_rule_base().high == pytest.approx(np.max(without, axis=0), abs=1e-8)


def test_the_default_is_said_to_average_the_harsher_half():
    assert PRESETS["at least half"].explain().startswith("Averages the harsher half")
