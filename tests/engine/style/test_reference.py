from dataclasses import replace

import numpy as np
import pytest

from roadjury.engine.kinematics.windows import LimitSource
from roadjury.engine.style.reference import limits_of, reference_speeds
from tests.engine.style.drives import stored_windows


def windows_at(speeds_kmh):
    return stored_windows(*[(speed_kmh, 0, 0, 0) for speed_kmh in speeds_kmh])


def estimates(speeds_kmh):
    return reference_speeds(windows_at(speeds_kmh), np.full(len(speeds_kmh), np.nan))


def test_the_logged_limit_comes_first_then_the_studys_then_an_estimate():
    logged = {"speed_limit_kmh": np.array([30, np.nan]), "limit_source": np.array([LimitSource.LOG, 0])}
    windows = replace(windows_at([40, 40]), **logged)
    for study_kmh, expected, source in (
        (70, [30, 70], LimitSource.STUDY),
        (None, [30, 50], LimitSource.ESTIMATE),
    ):
        limits = limits_of(windows, study_kmh)
        assert reference_speeds(windows, limits.limit_kmh).tolist() == expected
        assert limits.source.tolist() == [LimitSource.LOG, source]


def test_the_estimate_does_not_follow_a_burst_of_speed():
    assert (estimates([48] * 100 + [85] * 6 + [48] * 100) == 50).all()


def test_the_estimate_follows_the_road_from_town_to_motorway():
    reference = estimates([45] * 200 + [0] * 50 + [130] * 200)
    assert (reference[:150] == 50).all()
    assert (reference[250:] == 120).all()


@pytest.mark.parametrize(("pause_windows", "expected_kmh"), [(10, 120), (14, 50), (70, 50)])
def test_the_estimate_carries_across_a_red_light_but_not_into_the_next_journey(pause_windows, expected_kmh):
    assert estimates([130] * 200 + [0] * pause_windows + [40] * 30)[-30:].tolist() == [expected_kmh] * 30


@pytest.mark.parametrize("speeds", [[], [0, 0]])
def test_a_vehicle_that_never_moves_has_no_estimate(speeds):
    assert np.isnan(estimates(speeds)).sum() == len(speeds)
