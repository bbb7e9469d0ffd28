import numpy as np
import pytest

from roadjury.engine.simulate.driver import Harsh
from roadjury.engine.simulate.drives import CLEAN, simulate_drive, write_plain_csv
from roadjury.engine.trips.loading import load_trips
from roadjury.engine.trips.trip import Role


@pytest.mark.parametrize("seed", range(16))
def test_a_drive_is_one_that_a_car_could_make(seed):
    truth = simulate_drive(seed, 900, briskness=0.4, harsh=list(Harsh)).truth
    assert truth.speed_ms.min() >= -1e-9
    assert np.hypot(truth.accel_long_ms2, truth.accel_lat_ms2).max() < 9


def test_the_truth_is_that_of_the_logged_path():
    drive = simulate_drive(0, 300, noise=CLEAN)
    velocity = np.gradient(drive.logged[Role.X] + 1j * drive.logged[Role.Y], 0.1)
    accel = np.gradient(velocity, 0.1) * np.exp(-1j * (np.pi / 2 - drive.logged[Role.HEADING]))
    assert np.abs(velocity) == pytest.approx(drive.truth.speed_ms, abs=0.02)
    assert accel.real[2:-2] == pytest.approx(drive.truth.accel_long_ms2[2:-2], abs=0.08)
    assert accel.imag[2:-2] == pytest.approx(drive.truth.accel_lat_ms2[2:-2], abs=0.08)


def test_harsh_events_happen_when_they_are_said_to():
    drive = simulate_drive(0, 600, harsh=list(Harsh))
    braking, weaving, speeding = (slice(round(e.start_s * 10), round(e.end_s * 10)) for e in drive.events)
    assert drive.truth.accel_long_ms2[braking].min() < -6
    assert drive.truth.accel_lat_ms2[weaving].max() > 2.5
    assert (drive.truth.speed_ms / drive.truth.speed_limit_ms)[speeding].mean() > 1.3


def test_a_written_drive_loads_as_it_was_logged(tmp_path):
    drive = simulate_drive(0, 60, roads=["country"])
    write_plain_csv(drive, tmp_path / "drive.csv")
    (trip,) = load_trips(tmp_path / "drive.csv")
    for role in (Role.SPEED, Role.SPEED_LIMIT, Role.ACCEL_Y):
        assert trip.channels[role].values == pytest.approx(drive.logged[role], abs=1e-3)
