import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roadjury.engine.arrays import large_steps, last_known
from roadjury.engine.kinematics.sampling import moving_mean


def test_large_steps_are_found_either_way():
    assert large_steps(np.array([0, 1, 5, 5, 0, 1.0]), 2).tolist() == [1, 3]


def test_rows_before_the_first_known_one_take_that_one():
    assert last_known(np.array([False, True, False, True, False])).tolist() == [1, 1, 1, 3, 3]


@settings(derandomize=True)
@given(st.integers(1, 80), st.integers(0, 50))
def test_a_moving_mean_is_the_mean_of_what_lies_within_reach(count, reach):
    values = np.random.default_rng(count).normal(size=count)
    expected = [values[max(at - reach, 0) : at + reach + 1].mean() for at in range(count)]
    assert moving_mean(values, reach) == pytest.approx(expected)
