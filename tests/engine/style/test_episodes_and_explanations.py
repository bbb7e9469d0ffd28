import numpy as np
import pytest

from roadjury.engine.fuzzy.rules import RULES, published_rule_base
from roadjury.engine.kinematics.windows import Status, Windows
from roadjury.engine.style.episodes import find_episodes
from roadjury.engine.style.explain import explain
from roadjury.engine.style.profile import load_profile
from roadjury.engine.style.summary import summarise, total, verdict_notes
from roadjury.engine.style.verdicts import Jury, judge

GENTLE, BRAKING, SWERVING, SPEEDING, STOP = (
    (10, 0, 0, 0),
    (70, 0, 9, 0),
    (70, 0, 0, 15),
    (99, 0, 0, 0),
    (0, 0, 0, 0),
)


def verdicts_of(*rows, profile="published", limit_kmh=None):
    start_s = 5.0 * np.arange(len(rows))
    status = np.array([Status.STOPPED if row == STOP else Status.MOVING for row in rows])
    windows = Windows(start_s, start_s + 5, np.array(rows, float), start_s * np.nan, status)
    return judge(windows, Jury(load_profile(profile), published_rule_base(), limit_kmh))


def test_consecutive_aggressive_windows_form_episodes_ranked_with_their_causes():
    verdicts = verdicts_of(GENTLE, BRAKING, STOP, SWERVING, SWERVING, SWERVING, GENTLE, SPEEDING, SPEEDING)
    found = [(episode.start_s, episode.end_s, episode.cause) for episode in find_episodes(verdicts)]
    assert found == [(15, 30, "swerving"), (35, 45, "speed"), (5, 10, "braking")]


def test_standing_still_is_left_out_of_the_shares():
    verdicts = verdicts_of(GENTLE, STOP, STOP, BRAKING)
    summary = summarise(verdicts)
    assert (summary.shares, summary.scored_share, summary.stopped_share) == ((0.5, 0, 0.5), 1, 0.5)
    assert summary.episodes_per_100km(4) == 25
    assert "2 for standing still" in verdict_notes(verdicts)[0]


def test_totals_weigh_trips_by_their_windows():
    both = total([summarise(verdicts_of(GENTLE, GENTLE, GENTLE)), summarise(verdicts_of(BRAKING))])
    assert both.shares == (0.75, 0, 0.25)
    assert both.score == pytest.approx((3 * 0.1372725 + 0.8627275) / 4, abs=1e-6)


def test_an_explanation_names_the_cause_and_the_rules_that_fired():
    explanation = explain(verdicts_of((62, 0, 9, 0)), 0)
    assert explanation.sentence.startswith("Aggressive: mainly for its braking, 9.0 m/s² at 62 km/h.")
    assert explanation.terms == ("fast", "light", "strong", "light")
    assert [(RULES[each.rule][0], each.lower, each.upper) for each in explanation.fired] == [
        ("fast", pytest.approx(0.2), pytest.approx(0.7)),
        ("normal", 0, pytest.approx(0.3)),
    ]


@pytest.mark.parametrize(
    ("features", "term", "is_explained"),
    [
        ((20, 0, 9, 0), "as if fast", True),
        ((95, 0, 9, 0), "fast", False),
        ((5, 0, 0, 0), "very slow", False),
    ],
)
def test_a_low_speed_that_counts_as_fast_after_a_hard_stop_says_so(features, term, is_explained):
    explanation = explain(verdicts_of(features, profile="road", limit_kmh=100), 0)
    assert explanation.terms[0] == term
    assert explanation.sentence.endswith("makes the speed count as fast.") == is_explained


def test_an_interval_across_a_boundary_is_called_uncertain():
    assert "Uncertain between moderate and aggressive" in explain(verdicts_of((80, 0, 0, 0)), 0).sentence


def test_a_window_without_a_verdict_says_why():
    assert explain(verdicts_of(STOP), 0).sentence.startswith("Stopped")
