import numpy as np
import pytest

from roadjury.engine.kinematics.windows import Status, Windows
from roadjury.engine.style.reference import reference_speeds


def windows_at(speed_kmh, limit_kmh=np.nan, step_s=5.0):
    speed_kmh = np.array(speed_kmh, float)
    start_s, features = np.arange(len(speed_kmh)) * step_s, np.outer(speed_kmh, [1, 0, 0, 0])
    status = np.where(speed_kmh > 0, Status.MOVING, Status.STOPPED)
    return Windows(start_s, start_s + 5, features, np.resize(limit_kmh, len(start_s)).astype(float), status)


def test_the_logged_limit_comes_first_then_the_users_then_an_estimate():
    windows = windows_at([40, 40], limit_kmh=[30, np.nan])
    assert [part.tolist() for part in reference_speeds(windows, 70)] == [[30, 70], [False, False]]
    assert [part.tolist() for part in reference_speeds(windows)] == [[30, 50], [False, True]]


def test_out_of_town_going_faster_always_counts_as_faster():
    speeds = np.arange(90, 200, 5)
    paces = [speed / reference_speeds(windows_at([speed] * 200))[0][100] for speed in speeds]
    assert (np.diff(paces) > 0).all()


def test_the_estimate_does_not_follow_a_burst_of_speed():
    assert (reference_speeds(windows_at([48] * 100 + [85] * 6 + [48] * 100))[0] == 50).all()


def test_the_estimate_follows_the_road_from_town_to_motorway():
    reference = reference_speeds(windows_at([45] * 200 + [0] * 50 + [130] * 200))[0]
    assert (reference[:150] == 50).all()
    assert (reference[250:] == 120).all()


def test_the_estimate_does_not_depend_on_the_windows_step():
    speeds = np.random.default_rng(0).uniform(60, 120, 1500)
    fine, coarse = (
        reference_speeds(windows_at(speeds, step_s=1))[0],
        reference_speeds(windows_at(speeds[::5]))[0],
    )
    assert fine[::5] == pytest.approx(coarse)


@pytest.mark.parametrize("speeds", [[], [0, 0]])
def test_a_vehicle_that_never_moves_has_no_estimate(speeds):
    reference = reference_speeds(windows_at(speeds))[0]
    assert np.isnan(reference).sum() == len(reference) == len(speeds)
