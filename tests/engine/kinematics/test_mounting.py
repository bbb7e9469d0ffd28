from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from roadjury.engine.kinematics.estimate import estimate_motion
from roadjury.engine.kinematics.mounting import ACCELEROMETER, vehicle_accelerations
from roadjury.engine.kinematics.windows import window_features
from roadjury.engine.simulate.driver import Harsh
from roadjury.engine.simulate.drives import Noise, simulate_drive
from roadjury.engine.trips.trip import GRAVITY_MS2, Channel, Role

DRIVE = simulate_drive(4, 400, roads=["town"], harsh=[Harsh.WEAVING], noise=Noise(accel_ms2=0.05))
FELT = np.array([DRIVE.logged[role] for role in ACCELEROMETER]).T
TILT = Rotation.from_euler("xyz", [70, -25, 130], degrees=True)


def phone_trip(felt, roles=(Role.SPEED, Role.HEADING), lag_s=0.0):
    """A 1 Hz receiver beside a 10 Hz accelerometer."""
    channels = {role: Channel(DRIVE.time_s[::10] + lag_s, DRIVE.logged[role][::10], "") for role in roles}
    channels |= {role: Channel(DRIVE.time_s, felt[:, axis], "") for axis, role in enumerate(ACCELEROMETER)}
    return replace(DRIVE.trip(), channels=channels)


@pytest.mark.parametrize(
    ("felt", "roles"),
    [
        (TILT.apply(FELT), (Role.SPEED, Role.HEADING)),
        (TILT.apply(FELT), (Role.SPEED,)),
        (-TILT.apply(FELT), (Role.SPEED, Role.HEADING)),
        (TILT.apply(FELT - [0, 0, GRAVITY_MS2]), (Role.SPEED, Role.HEADING)),
    ],
    ids=["tilted", "no course", "signs reversed", "no gravity"],
)
def test_a_phones_mounting_is_found_from_the_data(felt, roles):
    found = vehicle_accelerations(phone_trip(felt, roles))
    errors = np.array(found[1:]).T - (FELT - [0, 0, GRAVITY_MS2])
    assert np.sqrt((errors**2).mean(axis=0)).max() < 0.08
    motion = estimate_motion(phone_trip(felt, roles))
    assert "swerving come from the accelerometer." in str(motion.notes[-1])
    truth = window_features(DRIVE.truth).features[:, 3]
    assert window_features(motion).features[:, 3].max() == pytest.approx(truth.max(), rel=0.1)


def test_without_gravity_or_a_course_left_is_unknown():
    trip = phone_trip(TILT.apply(FELT - [0, 0, GRAVITY_MS2]), [Role.SPEED])
    assert vehicle_accelerations(trip) is None
    assert "not seen" in str(estimate_motion(trip).notes[-1])


def test_without_an_accelerometer_there_is_no_mounting():
    assert vehicle_accelerations(DRIVE.trip([Role.SPEED])) is None


def test_a_phone_that_never_holds_still_leaves_jerk_to_the_receiver():
    angles = np.random.default_rng(0).normal(0, 0.1, FELT.shape).cumsum(axis=0)
    motion = estimate_motion(phone_trip(Rotation.from_rotvec(angles).apply(FELT)))
    assert "swerving come from the heading." in str(motion.notes[-1])


def test_picking_the_phone_up_is_no_swerve():
    lifted = np.interp(DRIVE.time_s, [300, 301, 308, 309], [0, 1, 1, 0])
    moved = Rotation.from_rotvec(lifted[:, None] * [1.0, 0.3, 0]).apply(FELT)
    jerk, truth = (
        window_features(m).features[59:63, 3] for m in (estimate_motion(phone_trip(moved)), DRIVE.truth)
    )
    assert DRIVE.truth.speed_ms[3000] > 3
    assert jerk == pytest.approx(truth, abs=0.25)


def test_a_receivers_lag_is_taken_out():
    motion = estimate_motion(phone_trip(TILT.apply(FELT), lag_s=2.0))
    speed_ms = np.interp(DRIVE.time_s, motion.time_s, motion.speed_ms)
    assert speed_ms[100:3900] == pytest.approx(DRIVE.truth.speed_ms[100:3900], abs=0.3)
