import numpy as np
import pytest

from benchmarks.type1_peer import control_system
from roadjury.engine.fuzzy.rules import RULE_INDEX, published_rule_base
from roadjury.engine.fuzzy.styles import CALM, NO_STYLE
from roadjury.engine.fuzzy.type1 import infer_type1
from roadjury.engine.style.profile import load_profile

VARIABLES = load_profile("published").variables
STYLES = published_rule_base().styles


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_scores_agree_with_scikit_fuzzys_control_system():
    random = np.random.default_rng(0)
    corners = [[15, 2, 3.5, 4], [40, 2.75, 0, 5], [100, 10, 10, 16], [0, 0, 0, 0]]
    inputs = np.vstack([corners, random.uniform(0, [70, 5, 5, 8], (300, 4))])
    peer = control_system(VARIABLES, STYLES)
    assert infer_type1(inputs, VARIABLES, STYLES) == pytest.approx(peer(inputs), abs=1e-4)


def test_a_lone_calm_rule_scores_the_calm_sets_centroid():
    score = infer_type1(np.zeros((1, 4)), VARIABLES, np.full(135, CALM))
    assert score == pytest.approx((0.2 * 0.1 + 0.1 * (0.2 + 0.2 / 3)) / 0.3)


def test_a_missing_input_or_an_unrated_rule_leaves_a_window_unscored():
    styles = STYLES.copy()
    styles[RULE_INDEX["very_slow", "small", "small", "small"]] = NO_STYLE
    inputs = np.array([[5, 0, 0, 0], [np.nan, 0, 0, 0], [50, 0, 0, 0], [50, 0, 0, np.nan]])
    assert np.isnan(infer_type1(inputs, VARIABLES, styles)).tolist() == [True, True, False, False]
