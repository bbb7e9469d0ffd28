import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.peers import pyit2fls_system
from roadjury.engine.fuzzy.inference import infer
from roadjury.engine.fuzzy.rules import RULE_COUNT, RULE_INDEX, published_rule_base
from roadjury.engine.fuzzy.styles import NO_STYLE, classify, style_names
from roadjury.engine.kinematics.windows import FEATURES
from roadjury.engine.style.profile import load_profile

VARIABLES = load_profile("published").variables
STYLES = published_rule_base().styles
CORNERS = st.sampled_from([0, 2.7, 4.5, 6.2, 11.4, 11.45, 11.5, 20, 40, 60, 80, 100])


def score(*row, styles=STYLES):
    return infer(np.array([row], float), VARIABLES, styles)


def test_bounds_and_styles_match_the_expected_results(shared):
    expected = pd.read_csv(shared / "expected" / "inference.csv")
    result = infer(expected[list(FEATURES)].to_numpy(), VARIABLES, STYLES)
    np.testing.assert_allclose(result.low, expected.score_low, atol=1e-6)
    np.testing.assert_allclose(result.high, expected.score_high, atol=1e-6)
    assert style_names(classify(result.score)) == expected["style"].tolist()


def test_bounds_match_pyit2fls():
    inputs = np.random.default_rng(1).uniform(0.1, [99, 7, 7, 13], (25, 4))
    peer = pyit2fls_system(VARIABLES, STYLES)
    result = infer(inputs, VARIABLES, STYLES)
    np.testing.assert_allclose(
        np.column_stack([result.low, result.high]), [peer(row) for row in inputs], atol=1e-3
    )


@given(st.tuples(*[CORNERS | st.floats(0, 400)] * 4), st.integers(0, 2**32 - 1))
def test_bounds_are_ordered_and_finite_under_any_rule_base(row, seed):
    result = score(*row, styles=np.random.default_rng(seed).integers(0, 3, RULE_COUNT))
    assert 0.1099 < result.low[0] < result.high[0] < 0.8901


def test_a_value_above_a_scale_counts_as_its_top():
    assert score(130, 12, 0, 30).score == score(100, 10, 0, 16).score


def test_firing_an_unrated_rule_gives_no_score_and_says_so():
    styles = STYLES.copy()
    styles[RULE_INDEX["normal", "small", "small", "small"]] = NO_STYLE
    touching, apart = score(36, 0, 0, 0, styles=styles), score(35, 0, 0, 0, styles=styles)
    assert np.isnan(touching.score[0]) and touching.fires_unrated[0]
    assert np.isfinite(apart.score[0]) and not apart.fires_unrated[0]


def test_unknown_jerk_is_not_taken_as_zero():
    unknown = score(10, 0, 0, np.nan)
    assert unknown.low == score(10, 0, 0, 0).low
    assert unknown.high == score(10, 0, 0, 16).high > score(10, 0, 0, 0).high


@pytest.mark.parametrize("missing", range(3))
def test_any_other_unknown_input_gives_no_score(missing):
    assert np.isnan(score(*np.where(np.arange(4) == missing, np.nan, 1.0)).score[0])


def test_memory_beyond_the_result_does_not_grow_with_the_windows():
    inputs = np.ones((300_000, 4))
    tracemalloc.start()
    infer(inputs, VARIABLES, STYLES)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 17 * len(inputs) + 8 * 2**20
