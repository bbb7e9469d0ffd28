import numpy as np
import pytest

from roadjury.engine.kinematics.motion import Motion
from roadjury.engine.kinematics.windows import Status, window_features


def motion_of(count, accel=0.0, jerk=0.0, speed=10.0):
    time_s = np.arange(count) / 10
    speed, accel, jerk, unknown = (
        np.resize(values, count).astype(float) for values in (speed, accel, jerk, np.nan)
    )
    zeros = 0 * time_s
    return Motion(
        time_s, speed, accel, unknown, jerk, unknown, unknown, unknown, zeros, accel, unknown, zeros, 0.0
    )


def test_each_mean_counts_only_the_samples_of_its_own_sign():
    windows = window_features(motion_of(50, accel=[1, 3, 0, -4, 0], jerk=[2, -2]))
    assert windows.features[0] == pytest.approx([36, 2, 4, 2])


def test_rounding_does_not_dilute_a_hard_stop():
    assert window_features(motion_of(50, accel=[-8, -1e-9, 1e-9])).features[0, 1:3] == pytest.approx([0, 8])


@pytest.mark.parametrize(("ticks", "count"), [(30, 0), (49, 1), (50, 1), (80, 1), (99, 2)])
def test_a_track_a_little_under_five_seconds_is_a_window(ticks, count):
    assert window_features(motion_of(ticks)).status.tolist() == [Status.MOVING] * count


def test_length_and_step_are_settings():
    windows = window_features(motion_of(100, speed=np.arange(100)), length_s=4, step_s=2)
    assert (windows.start_s.tolist(), windows.end_s.tolist()) == ([0, 2, 4, 6], [4, 6, 8, 10])
    assert windows.features[:, 0] == pytest.approx(3.6 * np.array([19.5, 39.5, 59.5, 79.5]))


def test_one_unknown_sample_inside_a_window_makes_it_a_gap():
    windows = window_features(motion_of(100, speed=np.where(np.arange(100) == 70, np.nan, 10)))
    assert windows.status.tolist() == [Status.MOVING, Status.GAP]
    assert np.isnan(windows.features[1]).all()
