import numpy as np
import pytest
from scipy.signal import savgol_filter

from benchmarks.accuracy_kinematics import (
    POSITIONS,
    bmw_agreement,
    comma2k19,
    emergency_stop,
    feature_errors,
    quick_lane_change,
    size_kept,
    windows_of,
)
from roadjury.engine.kinematics.estimate import estimate_motion
from roadjury.engine.kinematics.motion import Filter
from roadjury.engine.kinematics.noise import measure_noise
from roadjury.engine.kinematics.polynomials import Fit
from roadjury.engine.kinematics.sampling import Samples
from roadjury.engine.kinematics.windows import window_features
from roadjury.engine.simulate.drives import Noise, simulate_drive
from roadjury.engine.trips.loading import load_trips
from roadjury.engine.trips.trip import Role


@pytest.mark.parametrize("count", [25, 50, 144, 145, 500])
def test_savitzky_golay_is_scipys(count):
    values = np.random.default_rng(0).normal(size=count)
    expected = [savgol_filter(values, 25, 3, deriv=order, delta=0.1) for order in (1, 2, 3)]
    assert Fit((1, 2, 3), savgol=True).derivatives(values[None])[0, 0] == pytest.approx(np.array(expected))


@pytest.mark.parametrize("rate_hz", [1, 10])
def test_noise_is_measured_through_motion_and_uneven_steps(rate_hz):
    rng = np.random.default_rng(0)
    time_s = np.cumsum(rng.uniform(0.85, 1.15, 1200 * rate_hz)) / rate_hz
    samples = Samples(time_s, 20 + 5 * np.sin(time_s / 4) + rng.normal(0, 0.2, len(time_s)))
    variance, drift, step_s = measure_noise(samples, np.arange(11_000) / 10, np.ones(len(time_s), bool))
    assert np.median(variance) ** 0.5 == pytest.approx(0.2 * (10 / rate_hz) ** 0.5, rel=0.12)
    assert np.median(drift) == 0
    assert step_s == pytest.approx(1 / rate_hz, rel=0.05)


@pytest.mark.parametrize("cut", [False, True], ids=["drives", "4.9 s tracks"])
@pytest.mark.parametrize("noise_m", [0.1, 0.2, 0.3])
def test_the_smoother_halves_savitzky_golays_error(noise_m, cut):
    ours, theirs = (feature_errors(noise_m, f, cut=cut, drives=2) for f in (Filter.SMOOTHER, Filter.SAVGOL))
    assert ours[1:].sum() < 0.5 * theirs[1:].sum()
    assert (ours[1:] < (0.6 if noise_m < 0.2 else 0.5) * theirs[1:]).all()
    assert ours[0] < 1.1 * theirs[0]


@pytest.mark.parametrize("rate_hz", [10, 50])
@pytest.mark.parametrize("roles", [POSITIONS, (Role.SPEED, Role.HEADING)])
@pytest.mark.parametrize("start_s", [10, 10.55, 11.2, 14])
def test_an_emergency_stop_and_a_quick_lane_change_keep_their_size(start_s, roles, rate_hz):
    assert size_kept(emergency_stop(start_s, rate_hz), 2, roles) == pytest.approx(1, abs=0.15)
    assert size_kept(quick_lane_change(start_s, rate_hz), 3, roles) == pytest.approx(1, abs=0.15)


def test_the_smoother_does_not_lag_and_the_kalman_filter_does():
    drive = simulate_drive(0, 300, roads=["town"], noise=Noise(0.1))

    def best_delay(filter):
        accel = estimate_motion(drive.trip(POSITIONS), filter).accel_long_ms2
        return np.correlate(accel, drive.truth.accel_long_ms2[20:-20]).argmax() - 20

    assert best_delay(Filter.SMOOTHER) == 0
    assert 0 < best_delay(Filter.EKF) < 10


def test_the_kalman_filter_removes_most_of_the_noise():
    assert (
        feature_errors(0.2, Filter.EKF, drives=1)[1:] < feature_errors(0.2, Filter.NONE, drives=1)[1:] / 20
    ).all()


def test_comma2k19s_independent_sensors_give_the_fused_features(shared):
    trips, fused = comma2k19(shared / "data/trips/comma2k19")
    for trip in trips.values():
        errors = np.abs(windows_of(trip).features - window_features(fused).features).mean(axis=0)
        assert (errors < [0.7, 0.04, 0.04, 0.1]).all()


def test_the_bmw_drives_two_records_agree(shared):
    correlations, same_style = bmw_agreement(shared / "data/trips/bmw")
    assert (correlations > 0.85).all()
    assert min(same_style.values()) >= 0.9


@pytest.mark.parametrize(
    ("log", "km"),
    [
        ("bmw/dataset1_car.csv", 3.06),
        ("bmw/dataset1_phone.csv", 3.06),
        ("gpx/around-visnjan-with-car.gpx", 2.73),
        ("nmea/2025_05_01__145019_gps_file.txt", 25.4),
    ],
)
def test_distance_is_the_listed_one_despite_lag_and_gaps(shared, log, km):
    (trip,) = load_trips(shared / "data/trips" / log)
    assert estimate_motion(trip).distance_m / 1000 == pytest.approx(km, rel=0.03)
