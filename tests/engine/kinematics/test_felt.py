"""Peaks come from the best sensor, and a logger's fault makes none."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.accuracy_data import GPS, POSITIONS, thinned
from roadjury.engine.kinematics.estimate import estimate_motion
from roadjury.engine.simulate.drives import ALL_ROLES, Noise
from roadjury.engine.trips.trip import Channel, Role
from tests.engine.style.drives import drive

JAB = {0: 60, 10: 70, 20: 50, 30.3: 60, 31: 42, 45: 60, 60: 40}
"""7.1 m/s² for 0.7 s, which a speed at 1 Hz blurs."""
STEADY = {0: 110, 120: 110}


def peaks(trip):
    motion = estimate_motion(trip)
    return np.fmax.reduce([motion.felt_long_ms2, -motion.felt_long_ms2, np.abs(motion.felt_lat_ms2)], axis=1)


def with_sensor(speeds_kmh, role, reading):
    """A 1 Hz speed, and a 10 Hz sensor that gives `reading` of the time and the true acceleration."""
    made = drive(speeds_kmh)
    slow = thinned(made.trip([Role.SPEED]), 1)
    sensor = Channel(made.time_s, reading(made.time_s, made.logged[Role.ACCEL_X]), "")
    return replace(slow, channels={**slow.channels, role: sensor})


def with_fault(trip, role, samples, size):
    values = trip.channels[role].values.copy()
    values[samples] += size
    return replace(trip, channels={**trip.channels, role: replace(trip.channels[role], values=values)})


@pytest.mark.parametrize(("sign", "bias_ms2"), [(1, 0), (-1, 0), (1, 1.5)])
def test_an_accelerometer_gives_the_true_peak_whatever_its_sign_and_bias(sign, bias_ms2):
    assert peaks(thinned(drive(JAB).trip([Role.SPEED]), 1))[1] < 6
    assert peaks(with_sensor(JAB, Role.ACCEL_LONG, lambda _, a: sign * a + bias_ms2))[1] == pytest.approx(
        7.1, abs=0.3
    )


def test_a_mounted_phone_gives_the_true_peak():
    whole = drive(JAB).trip(ALL_ROLES)
    trip = replace(whole, channels={**whole.channels, **thinned(drive(JAB).trip(GPS), 1).channels})
    assert peaks(trip)[1] == pytest.approx(7.1, abs=0.4)


@pytest.mark.parametrize(
    "reading", [lambda t, a: 9.81 * a, lambda t, a: 8 * np.sin(t * 3), lambda t, a: 0 * t]
)
def test_an_accelerometer_that_does_not_fit_the_speed_is_not_used(reading):
    alone = peaks(thinned(drive(JAB).trip([Role.SPEED]), 1))
    assert peaks(with_sensor(JAB, Role.ACCEL_LONG, reading))[:2] == pytest.approx(alone[:2])


def test_a_knock_on_the_accelerometer_is_no_stop():
    speeds_kmh = {0: 20, 10: 80, 20: 30, 30: 80, 60: 80}
    assert peaks(with_sensor(speeds_kmh, Role.ACCEL_LONG, lambda t, a: a - 7 * (np.abs(t - 45) < 0.4)))[1] < 2


@pytest.mark.parametrize(
    ("roles", "role", "samples", "size"),
    [
        (GPS, Role.HEADING, [60], np.radians(12)),
        ((Role.SPEED, Role.HEADING), Role.HEADING, [60], np.radians(12)),
        (GPS, Role.HEADING, [60, 61], np.radians(20)),
        (GPS, Role.SPEED, [60], -4.5),
        (GPS, Role.SPEED, slice(60, None), 5),
        (GPS, Role.SPEED, slice(60, None), -12),
        (POSITIONS, Role.X, slice(60, None), 9),
        (POSITIONS, Role.Y, [60], 6),
        (POSITIONS, Role.Y, [0], 9),
    ],
)
def test_a_receivers_glitch_is_not_felt(roles, role, samples, size):
    trip = drive(STEADY, rate_hz=1, noise=Noise(0.1, 0.05, 0.2)).trip(roles)
    assert peaks(with_fault(trip, role, samples, size)).max() < 2.3


@pytest.mark.parametrize("roles", [GPS, POSITIONS])
def test_a_real_stop_is_felt_at_1_hz(roles):
    assert 5.5 < peaks(drive({0: 72, 30.4: 72, 33.3: 0, 60: 0}, rate_hz=1).trip(roles))[1] < 8.5


def speed_log(speeds_kmh, rate_hz):
    return drive(speeds_kmh, rate_hz=rate_hz).trip([Role.SPEED])


def test_a_step_in_a_fast_logs_speed_is_no_stop_but_a_crash_is():
    assert peaks(speed_log({0: 50, 30: 50, 30.1: 43, 30.2: 41.4, 30.3: 41, 60: 41}, 10))[1] <= 1
    assert peaks(speed_log({0: 50, 30: 50, 30.2: 0, 60: 0}, 10))[1] > 4
    assert peaks(speed_log({0: 70, 29: 70, 30: 50, 30.1: 35, 60: 35}, 10))[1] > 3


@pytest.mark.parametrize("rate_hz", [2, 10])
def test_a_lagging_speed_that_catches_up_is_no_hard_acceleration_but_a_launch_is(rate_hz):
    assert peaks(speed_log({0: 0, 10: 0, 16: 32, 16.5: 45, 20: 60, 40: 60}, rate_hz))[0] < 2.5
    assert peaks(speed_log({0: 0, 10: 0, 12: 36, 40: 36}, rate_hz))[0] == pytest.approx(5, abs=0.5)


def test_a_reading_repeated_while_braking_does_not_double_the_next():
    trip = speed_log({0: 80, 20: 80, 28: 8, 60: 8}, 1)
    assert peaks(with_fault(trip, Role.SPEED, 24, -np.diff(trip.channels[Role.SPEED].values)[23]))[1] < 2.9
