from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from benchmarks.accuracy_kinematics import POSITIONS, windows_of
from benchmarks.accuracy_style import GPS, simulated_fleet, steady_drive, summary_of
from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.rules import published_rule_base
from roadjury.engine.simulate.drives import CLEAN, Noise, simulate_drive
from roadjury.engine.style import calibration
from roadjury.engine.style.calibration import auc, calibrate, held_out_separation, separation
from roadjury.engine.style.profile import load_profile
from roadjury.engine.style.verdicts import Jury
from roadjury.engine.trips.trip import Role

JURY = Jury(load_profile("road"), published_rule_base())


@pytest.fixture(scope="module")
def fleet():
    return simulated_fleet(GPS, size=25)


def test_auc_is_scikit_learns_with_ties():
    rng = np.random.default_rng(0)
    scores, positive = rng.integers(0, 6, 200).astype(float), rng.random(200) < 0.4
    assert auc(scores + positive, positive) == pytest.approx(roc_auc_score(positive, scores + positive))


def test_brisk_simulated_drivers_are_told_from_normal_ones(fleet):
    before, after = separation(*fleet, JURY), held_out_separation(*fleet, JURY)
    assert min(before.auc, after.auc) >= 0.9
    assert after.aggressive_share > max(before.aggressive_share, 3 * after.normal_share)
    assert (after.aggressive_trips, after.normal_trips) == (10, 15)


def test_no_trip_is_judged_by_a_profile_that_it_helped_to_fit(fleet, monkeypatch):
    fitted_to, judged = {}, []

    def spying_calibrate(trips, **options):
        profile = calibrate(trips, name=str(len(fitted_to)), **options)
        fitted_to[profile.name] = trips
        return profile

    def spying_judge(windows, jury, real=calibration.judge):
        judged.append(windows in fitted_to[jury.profile.name])
        return real(windows, jury)

    monkeypatch.setattr(calibration, "calibrate", spying_calibrate)
    monkeypatch.setattr(calibration, "judge", spying_judge)
    held_out_separation(fleet[0], [*fleet[1][:-5], *[None] * 5], JURY)
    assert judged == [False] * 20


def test_the_sets_follow_the_fleet(fleet):
    doubled = [replace(each, features=each.features * [1, 1, 2, 1]) for each in fleet[0]]
    usual, harsher = calibrate(fleet[0]).variables, calibrate(doubled).variables
    assert harsher[2].top == pytest.approx(2 * usual[2].top, rel=0.01)
    assert harsher[1] == usual[1]


def test_a_fleet_that_only_crawls_does_not_make_lawful_driving_aggressive():
    profile = calibrate([steady_drive(20, 1, CLEAN, GPS)])
    assert summary_of(steady_drive(130, 10, Noise(0.3), POSITIONS), profile).aggressive == 0


def test_a_fleet_without_lateral_sensors_keeps_the_usual_jerk_sets():
    profile = calibrate([windows_of(simulate_drive(0, 900).trip([Role.SPEED]))])
    assert profile.variables[3] == JURY.profile.variables[3]


def test_too_little_driving_or_one_kind_of_label_is_refused(fleet):
    with pytest.raises(InputError, match="at least 100 windows"):
        calibrate([windows_of(simulate_drive(0, 60).trip())])
    with pytest.raises(InputError, match="one as aggressive"):
        separation(fleet[0], [False] * 25, JURY)
