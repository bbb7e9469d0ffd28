import numpy as np
import pytest

from roadjury.engine.fuzzy.rules import published_rule_base
from roadjury.engine.kinematics.windows import Windows
from roadjury.engine.style.profile import load_profile
from roadjury.engine.style.surface import response_surface
from roadjury.engine.style.verdicts import Jury, judge


@pytest.mark.parametrize("name", ["road", "published"])
def test_each_cell_has_the_score_of_a_window_with_those_inputs(name):
    jury = Jury(load_profile(name), published_rule_base())
    speed, _, braking, _ = jury.profile.variables
    surface = response_surface(jury, across=2, up=0, held=(0, 0.5, 0, 0.2), cells=20)

    inputs = np.array(
        [
            [0.175 * speed.top, 0.5, 0.975 * braking.top, 0.2],
            [0.125 * speed.top, 0.5, 0.025 * braking.top, 0.2],
        ]
    )
    limit = np.full(2, 100.0)
    windows = Windows(
        np.array([0.0, 5]), np.array([5.0, 10]), jury.profile.measured(inputs, limit), limit, np.zeros(2, int)
    )
    assert [surface[19, 3], surface[0, 2]] == pytest.approx(judge(windows, jury).score)
    assert surface[19, 3] > surface[0, 2] + 0.2
