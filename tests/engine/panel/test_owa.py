import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadjury.engine.errors import InputError
from roadjury.engine.panel.owa import PRESETS, Quantifier, consensus, parse_quantifier
from roadjury.engine.panel.panel import Panel
from roadjury.engine.panel.scale import count_votes

ratings = st.lists(st.integers(1, 9), min_size=1, max_size=30)
quantifiers = st.lists(st.integers(0, 100), min_size=2, max_size=2, unique=True).map(
    lambda ends: Quantifier(min(ends) / 100, max(ends) / 100)
)


def merged(terms, quantifier):
    return consensus(count_votes(np.array(terms)[:, None]), quantifier)[0]


@given(ratings, quantifiers)
def test_equals_the_weighted_sum_of_the_sorted_ratings(terms, quantifier):
    def q(share):
        return min(max((share - quantifier.a) / (quantifier.b - quantifier.a), 0), 1)

    n = len(terms)
    by_definition = sum(x / 9 * (q((i + 1) / n) - q(i / n)) for i, x in enumerate(sorted(terms)[::-1]))
    assert merged(terms, quantifier) == pytest.approx(by_definition, abs=1e-12)
    assert quantifier.weights(n) @ sorted(terms)[::-1] / 9 == pytest.approx(by_definition, abs=1e-12)


@given(ratings, quantifiers, st.data())
def test_is_indifferent_to_the_experts_order(terms, quantifier, data):
    assert merged(data.draw(st.permutations(terms)), quantifier) == merged(terms, quantifier)


@given(ratings, quantifiers)
def test_never_falls_when_a_rating_rises(terms, quantifier):
    raised = [min(terms[0] + 1, 9), *terms[1:]]
    assert merged(raised, quantifier) >= merged(terms, quantifier) - 1e-12


@given(st.integers(1, 9), quantifiers)
def test_a_lone_rating_stands_whoever_else_left_the_rule_unrated(term, quantifier):
    assert merged([0, term, 0], quantifier) == pytest.approx(term / 9)


def test_a_rule_that_nobody_rated_has_no_value():
    assert np.isnan(merged([0, 0], PRESETS["most"]))


def test_equal_ratings_share_their_weight():
    panel = Panel(("",) * 5, ("",) * 5, np.array([[7], [9], [0], [7], [2]]))
    assert panel.weights(0) == pytest.approx([0.25, 0.5, 0, 0.25, 0])


@pytest.mark.parametrize("text", ["0.3,0.8", " 0.3, 0.8 ", "Most"])
def test_a_quantifier_is_two_numbers_or_a_name(text):
    assert parse_quantifier(text) == Quantifier(0.3, 0.8)


@pytest.mark.parametrize("text", ["0.8,0.3", "0.5,0.5", "0,2", "nan,1", "0,3,0,8", "few", ""])
def test_other_quantifiers_are_refused(text):
    with pytest.raises(InputError, match="quantifier"):
        parse_quantifier(text)


def test_the_explanation_says_what_is_set_aside_and_which_way_it_leans():
    assert PRESETS["most"].explain() == (
        "Sets aside the most aggressive 30% and the calmest 20% of ratings and averages the rest. "
        "It leans to the calm side."
    )
    assert "to the aggressive side" in PRESETS["at least half"].explain()
