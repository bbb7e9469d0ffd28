import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roadjury.engine.arrays import blockwise, large_steps
from roadjury.engine.kinematics.sampling import moving_mean


@settings(derandomize=True)
@given(st.integers(0, 60), st.integers(0, 3), st.integers(1, 20))
def test_blocks_leave_no_seams(count, overlap, rows):
    values = np.random.default_rng(count).normal(size=count)
    result = blockwise(
        lambda block: np.diff(np.array([block, -block]), overlap), values, overlap=overlap, rows=rows
    )
    assert np.array_equal(result, np.diff([values, -values], overlap))


@pytest.mark.filterwarnings("error")
def test_threads_keep_the_order_and_numpys_error_state():
    values = np.random.default_rng(0).normal(size=1_000_000)
    assert np.array_equal(large_steps(values, 4), np.flatnonzero(np.abs(np.diff(values)) > 4))
    with np.errstate(invalid="ignore"):
        assert np.array_equal(np.isnan(blockwise(np.sqrt, values)), values < 0)


@settings(derandomize=True)
@given(st.integers(1, 80), st.integers(0, 50))
def test_a_moving_mean_is_the_mean_of_what_lies_within_reach(count, reach):
    values = np.random.default_rng(count).normal(size=count)
    expected = [values[max(at - reach, 0) : at + reach + 1].mean() for at in range(count)]
    assert moving_mean(values, reach) == pytest.approx(expected)
