import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from roadjury.gui.plots.envelope import column_maxima, curve_points

TIME_S = np.arange(100_000) / 10


@given(st.integers(0, len(TIME_S) - 1), st.integers(50, 2000))
def test_a_one_sample_spike_survives_any_zoom(position, columns):
    values = np.zeros(len(TIME_S))
    values[position], values[position - 1] = 9, np.nan
    assert np.nanmax(curve_points(TIME_S, values, (0, TIME_S[-1]), columns)[1]) == 9


@given(st.integers(1000, 90_000), st.integers(1, 5000), st.integers(50, 40_000))
def test_no_line_crosses_a_gap_at_any_zoom(start, length, columns):
    values = np.where(np.arange(len(TIME_S)) < start, 1.0, 2.0)
    values[start : start + length] = np.nan
    x, y = curve_points(TIME_S, values, (0, TIME_S[-1]), columns)
    assert not ((np.diff(x) > 0) & (y[:-1] == 1) & (y[1:] == 2)).any()


def test_columns_take_the_extreme_of_the_steps_that_touch_them_and_stay_blank_between():
    start_s, end_s, values = np.array([0.0, 1, 2, 8]), np.array([1.0, 2, 3, 12]), np.array([1.0, 5, 2, 7])
    tops = column_maxima(start_s, end_s, values[None], np.arange(0.0, 15, 2))[0]
    np.testing.assert_array_equal(tops, [5, 2, np.nan, np.nan, 7, 7, np.nan])
