from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from benchmarks.accuracy_data import GPS, POSITIONS, thinned
from roadjury.engine.kinematics.estimate import estimate_motion
from roadjury.engine.kinematics.windows import Status, window_features
from roadjury.engine.trips.trip import Channel, Role, Trip
from tests.engine.style.drives import drive

RED_LIGHT = {0: 36, 20: 36, 30: 0, 90: 0, 100: 36, 120: 36}


def with_hole(trip, start_s, end_s):
    def kept(channel):
        rows = (channel.time_s <= start_s) | (channel.time_s >= end_s)
        return Channel(channel.time_s[rows], channel.values[rows], "")

    return replace(trip, channels={role: kept(channel) for role, channel in trip.channels.items()})


@pytest.mark.parametrize("roles", [GPS, POSITIONS, [Role.SPEED]])
def test_a_hole_with_standstill_on_both_sides_is_a_stop(roles):
    whole = drive(RED_LIGHT, rate_hz=1).trip(roles)
    motion, expected = estimate_motion(with_hole(whole, 32, 88)), estimate_motion(whole)
    assert window_features(motion).status.tolist() == window_features(expected).status.tolist()
    assert motion.distance_m == pytest.approx(expected.distance_m, rel=0.005)
    assert "Nothing was logged during 1 stop." in map(str, motion.notes)


def test_a_hole_between_two_stops_in_different_places_is_a_gap():
    trip = drive({0: 0, 10: 0, 20: 50, 40: 50, 50: 0, 60: 0}, rate_hz=1).trip(GPS)
    assert Status.GAP in window_features(estimate_motion(with_hole(trip, 8, 52))).status


@pytest.mark.parametrize(("rate_hz", "roles"), [(1, POSITIONS), (1, GPS), (0.2, POSITIONS)])
def test_an_hour_parked_with_drifting_fixes_is_no_driving(rate_hz, roles):
    made = drive({0: 36, 100: 36, 110: 0, 3700: 0}, rate_hz=rate_hz)
    steps_m = np.random.default_rng(0).normal(0, 0.8 / rate_hz**0.5, (2, len(made.time_s))) * (
        made.time_s > 130
    )
    drifted = {role: made.logged[role] + np.cumsum(row) for role, row in zip(POSITIONS, steps_m, strict=True)}
    drifted[Role.SPEED] = made.logged[Role.SPEED] + np.minimum(np.hypot(*steps_m), 1.2)
    motion = estimate_motion(replace(made, logged={**made.logged, **drifted}).trip(roles))
    assert motion.distance_m == pytest.approx(1050, rel=0.02)
    assert (window_features(motion).status[26:] == Status.STOPPED).all()


@pytest.mark.parametrize("roles", [GPS, POSITIONS, [Role.SPEED]])
@pytest.mark.parametrize("step_s", [3, 30, 60])
def test_a_sparse_log_has_its_distance_route_and_speed_but_no_manoeuvres(roles, step_s):
    motion = estimate_motion(thinned(drive({0: 60, 5400: 120}, rate_hz=1).trip(roles), step_s))
    windows = window_features(motion)
    assert motion.distance_m == pytest.approx(135_000, rel=0.002)
    assert np.isfinite(motion.x_m).all() == (Role.X in roles)
    assert windows.features[:, 0] == pytest.approx(np.linspace(60, 120, 1080), abs=0.5)
    assert np.isnan(windows.peaks_ms2).all()
    assert set(windows.status) == {Status.MOVING if step_s == 3 else Status.TOO_SPARSE}


def test_the_cost_of_short_bursts_over_a_year_follows_their_rows():
    time_s = (np.arange(200)[:, None] * 3100.0 + np.arange(10)).ravel()
    motion = estimate_motion(Trip("", Path(), {Role.SPEED: Channel(time_s, 0 * time_s + 20, "")}, time_s[-1]))
    assert len(motion.time_s) < 10 * len(time_s)
    assert len(window_features(motion)) < len(time_s)
