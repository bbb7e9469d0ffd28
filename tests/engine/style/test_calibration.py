from dataclasses import replace

import numpy as np
import pytest

from benchmarks.accuracy_data import DEFAULT_JURY, GPS, judged
from benchmarks.accuracy_rank import percentiles, simulated_fleet
from roadjury.engine.errors import InputError
from roadjury.engine.style import calibration
from roadjury.engine.style.calibration import Separation, calibrate, held_out_separation, separation
from roadjury.engine.style.profile import Profile, load_profile
from roadjury.engine.style.tables import judge_trips
from roadjury.engine.trips.trip import Role
from tests.engine.style.drives import drive, surging

ROAD = DEFAULT_JURY.profile


@pytest.fixture(scope="module")
def fleet():
    return simulated_fleet((*GPS, Role.SPEED_LIMIT), size=25)


def surging_trips(sizes_kmh):
    drives = (
        drive(surging(by_kmh), rate_hz=1).trip([Role.SPEED], str(at)) for at, by_kmh in enumerate(sizes_kmh)
    )
    return [each.trip for each in judged(drives)]


def test_brisk_simulated_drivers_are_told_from_normal_ones(fleet):
    before, after = separation(*fleet, DEFAULT_JURY), held_out_separation(*fleet, DEFAULT_JURY)
    assert min(before.auc, after.auc) >= 0.85
    assert (after.aggressive_trips, after.normal_trips, after.normal_flagged) == (10, 15, 0)


def test_no_trip_is_judged_by_a_profile_that_it_helped_to_fit(fleet, monkeypatch):
    fitted_to, was_fitted_to = {}, []

    def spying_calibrate(trips, profile):
        fitted = calibrate(trips, profile, name=str(len(fitted_to)))
        fitted_to[fitted.name] = [trip.windows for trip in trips]
        return fitted

    def spying_judge(windows, jury, real=calibration.judge):
        was_fitted_to.append(windows in fitted_to[jury.profile.name])
        return real(windows, jury)

    monkeypatch.setattr(calibration, "calibrate", spying_calibrate)
    monkeypatch.setattr(calibration, "judge", spying_judge)
    held_out_separation(fleet[0], [*fleet[1][:-5], *[None] * 5], DEFAULT_JURY)
    assert was_fitted_to == [False] * 20


def test_once_calibrated_a_brisk_fleet_is_ranked_among_itself_under_the_same_words():
    trips = surging_trips(np.linspace(14, 30, 21))
    profile = calibrate(trips, ROAD)
    before, after = (
        percentiles(judge_trips(trips, replace(DEFAULT_JURY, profile=p))) for p in (ROAD, profile)
    )
    assert before.min() > 90
    assert after[0] < 25 and 40 < after[10] < 60 and after[-1] > 80
    assert (profile.name, profile.label, profile.variables) == ("fleet", ROAD.label, ROAD.variables)
    assert Profile.from_json(profile.to_json()) == profile


def test_what_a_fleet_does_not_show_stays_as_it_was():
    everyday = calibrate(surging_trips([5]), ROAD).everyday
    assert np.array(everyday.cornering) == pytest.approx(np.array(ROAD.everyday.cornering), abs=2e-4)
    assert everyday.braking[0] == pytest.approx(ROAD.everyday.braking[0], abs=2e-4)
    assert everyday.spread == ROAD.everyday.spread


def test_the_papers_profile_is_calibrated_on_the_default_sets():
    assert calibrate(surging_trips([5]), load_profile("published")).variables == ROAD.variables


def test_a_calibration_is_better_only_if_it_measures_better():
    present = Separation(0.9, 10, 5, 10, 1)
    assert replace(present, aggressive_flagged=8).is_better_than(present)
    assert not replace(present, aggressive_flagged=8, normal_flagged=5).is_better_than(present)
    assert not present.is_better_than(present)


def test_too_little_driving_or_one_kind_of_label_is_refused(fleet):
    with pytest.raises(InputError, match="at least 7 minutes"):
        calibrate([judged([drive({0: 50, 60: 50}).trip()])[0].trip], ROAD)
    with pytest.raises(InputError, match="one as aggressive"):
        separation(fleet[0], [False] * 25, DEFAULT_JURY)
