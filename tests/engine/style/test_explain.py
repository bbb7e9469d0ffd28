from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roadjury.engine.fuzzy.rules import RULES, RuleBase, published_rule_base
from roadjury.engine.style.explain import explain
from roadjury.engine.style.verdicts import judge
from tests.engine.style.drives import FORMAT_1_PROFILE, judged_drive, jury_with, stored_windows, verdicts_of


def test_an_explanation_names_the_cause_and_the_rules_that_fired():
    explanation = explain(verdicts_of((62, 0, 9, 0)), 0)
    assert explanation.sentence.startswith("Aggressive: mainly for its braking, 9.0 m/s² at 62 km/h.")
    assert explanation.terms == ("fast", "light", "strong", "light")
    assert [(RULES[each.rule][0], each.lower, each.upper) for each in explanation.fired] == [
        ("fast", pytest.approx(0.2), pytest.approx(0.7)),
        ("normal", 0, pytest.approx(0.3)),
    ]


@pytest.mark.parametrize("profile", ["road", FORMAT_1_PROFILE])
def test_a_hard_stop_at_a_crawl_does_not_count_as_fast(profile):
    assert explain(verdicts_of((20, 0, 9, 0), profile=profile, limit_kmh=100), 0).terms[0] == "very slow"


@settings(max_examples=60)
@given(
    st.sampled_from(["road", FORMAT_1_PROFILE]),
    st.floats(3, 200),
    st.tuples(*[st.floats(0, 9)] * 3),
    st.none() | st.floats(1, 2),
)
def test_speed_is_never_blamed_at_or_under_the_limit_or_without_one(profile, speed_kmh, sizes, limit_share):
    limit_kmh = limit_share and np.float32(speed_kmh) * limit_share + 1e-3
    assert (
        "its speed"
        not in explain(verdicts_of((speed_kmh, *sizes), profile=profile, limit_kmh=limit_kmh), 0).sentence
    )


def test_speeding_is_blamed_on_speed():
    sentence = explain(verdicts_of((70, 0, 0, 0), profile="road", limit_kmh=50), 0).sentence
    assert sentence.startswith("Aggressive: mainly for its speed, 70 km/h where the limit is 50.")


@pytest.mark.parametrize("speed_kmh", [30, 120])
def test_a_word_has_one_meaning_at_any_speed(speed_kmh):
    for accel_ms2, word in ((0.7, "light"), (2, "medium"), (4, "strong")):
        trip = judged_drive({0: speed_kmh, 11: speed_kmh, 14: speed_kmh + 3 * 3.6 * accel_ms2, 30: speed_kmh})
        assert explain(trip.verdicts, 2).terms[1] == word


def test_an_interval_across_a_boundary_is_called_uncertain():
    assert "Uncertain between moderate and aggressive" in explain(verdicts_of((80, 0, 0, 0)), 0).sentence


def test_a_verdict_that_one_expert_could_overturn_is_uncertain():
    values, windows = published_rule_base().values, stored_windows((30, 0, 0, 0), (10, 0, 0, 0))
    verdicts = judge(
        windows, replace(jury_with("published"), rule_base=RuleBase("", values, values, values + 0.1))
    )
    assert verdicts.uncertain.tolist() == [True, False]
    assert explain(verdicts, 0).sentence.endswith("Leaving one expert out could change this verdict.")


def test_a_window_without_a_verdict_says_why():
    assert explain(verdicts_of((0, 0, 0, 0)), 0).sentence.startswith("Stopped")
