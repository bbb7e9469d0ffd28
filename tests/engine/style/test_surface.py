import numpy as np
import pytest

from roadjury.engine.style.surface import response_surface
from tests.engine.style.drives import jury_with, verdicts_of


@pytest.mark.parametrize("name", ["road", "published"])
def test_each_cell_has_the_score_of_a_window_with_those_inputs(name):
    jury = jury_with(name)
    speed, _, braking, _ = jury.profile.variables
    surface = response_surface(jury, across=2, up=0, held=(0, 0.5, 0, 0.2), cells=20)
    inputs = np.array([[0.175, 0, 0.975, 0], [0.125, 0, 0.025, 0]]) * (speed.top, 0, braking.top, 0) + (
        0,
        0.5,
        0,
        0.2,
    )
    verdicts = verdicts_of(*jury.profile.measured(inputs, np.full(2, 100.0)), profile=name, limit_kmh=100)
    assert [surface[19, 3], surface[0, 2]] == pytest.approx(verdicts.score)
    assert surface[19, 3] > surface[0, 2] + 0.2
