from collections import Counter
from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from roadjury.engine.fuzzy.inference import firing
from roadjury.engine.panel.check.drawing import draw_windows, repeat_count, showing_order, strongest_rules
from roadjury.engine.style.profile import load_profile


def drawn(styles, rules, count, spread=None, seed=0):
    """Each window is a trip of its own."""
    spread = np.zeros(135) if spread is None else spread
    spans_s = np.tile([0.0, 5.0], (len(styles), 1))
    return draw_windows(
        np.array(styles), np.array(rules), np.arange(len(styles)), spans_s, spread, count, seed
    )


def test_the_verdicts_get_equal_shares_until_one_runs_out():
    styles = np.repeat([0, 1, 2], [900, 95, 5])
    assert Counter(styles[drawn(styles, styles, 39)].tolist()) == {0: 17, 1: 17, 2: 5}


def test_rules_that_fire_often_or_divide_the_panel_are_drawn_more():
    rules, spread = np.repeat([0, 1, 2], [400, 25, 25]), np.zeros(135)
    spread[2] = 3
    counts = Counter(int(rules[drawn(0 * rules, rules, 1, spread, seed)[0]]) for seed in range(300))
    assert min(counts[0], counts[2]) > 2.5 * counts[1] > 0


def test_no_two_clips_of_a_trip_overlap():
    starts_s, zeros = np.arange(100.0), np.zeros(100, int)
    chosen = draw_windows(
        zeros, zeros, zeros, np.column_stack([starts_s, starts_s + 5]), np.zeros(135), 40, 0
    )
    assert len(chosen) > 5 and all(abs(a - b) >= 9 for a, b in combinations(chosen, 2))


def test_the_strongest_rule_fires_at_least_as_strongly_as_any_other():
    variables = load_profile("road").variables
    inputs = np.random.default_rng(0).random((200, 4)) * [variable.top for variable in variables]
    strengths = firing(inputs, variables).sum(axis=0)
    assert np.allclose(strengths[strongest_rules(inputs, variables), np.arange(200)], strengths.max(axis=0))


@given(st.integers(12, 200), st.text())
def test_every_clip_is_shown_and_a_repeat_comes_well_after_its_first_showing(count, seed):
    repeated = list(range(repeat_count(count)))
    order = showing_order(count, repeated, seed)
    assert sorted(order) == sorted([(c, False) for c in range(count)] + [(c, True) for c in repeated])
    assert all(order.index((c, True)) - order.index((c, False)) > count / 4 for c in repeated)
