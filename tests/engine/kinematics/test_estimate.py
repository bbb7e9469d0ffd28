from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.accuracy_data import DEFAULT_JURY
from roadjury.engine.kinematics.estimate import estimate_motion
from roadjury.engine.kinematics.motion import HORIZON_S, Filter
from roadjury.engine.kinematics.windows import Status, window_features
from roadjury.engine.pipeline import Measured
from roadjury.engine.simulate.driver import Harsh
from roadjury.engine.simulate.drives import ALL_ROLES, CLEAN, Noise, simulate_drive
from roadjury.engine.style.tables import judge_trips
from roadjury.engine.trips.trip import Channel, Role, Trip

POSITIONS = (Role.X, Role.Y)
TIME_S = np.arange(601) / 10


def trip_of(time_s, **columns):
    channels = {Role(role): Channel(time_s, values + 0 * time_s, role) for role, values in columns.items()}
    return Trip("test", Path("test.csv"), channels, float(time_s[-1]))


def windows_of(trip, filter=Filter.SMOOTHER):
    return window_features(estimate_motion(trip, filter))


def notes_of(motion):
    return " ".join(map(str, motion.notes))


def without(trip, unwanted, roles=None):
    """The trip less the samples whose times `unwanted` picks."""
    channels = dict(trip.channels)
    for role in roles or channels:
        kept = ~unwanted(channels[role].time_s)
        channels[role] = Channel(channels[role].time_s[kept], channels[role].values[kept], "")
    return replace(trip, channels=channels)


@pytest.mark.parametrize("filter", list(Filter))
def test_constant_speed_round_a_circle_has_no_acceleration_or_jerk(filter):
    angle = 15 * TIME_S / 80
    motion = estimate_motion(trip_of(TIME_S, x=80 * np.cos(angle), y=80 * np.sin(angle)), filter)
    features = window_features(motion).features[1:-1]
    assert features == pytest.approx(np.tile([54, 0, 0, 0], (10, 1)), abs=0.02)
    assert motion.accel_lat_ms2[300] == pytest.approx(15**2 / 80, rel=0.01)


@pytest.mark.parametrize("source", ["positions", "heading", "yaw_rate", "accel_lat"])
def test_a_weave_gives_its_analytic_jerk(source):
    omega, peak_ms2, speed_ms = 2 * np.pi / 5, 1.5, 25.0
    lateral = peak_ms2 * np.sin(omega * TIME_S)
    columns = {
        "positions": {"x": speed_ms * TIME_S, "y": -lateral / omega**2},
        "heading": {
            "speed": speed_ms,
            "heading": peak_ms2 / omega / speed_ms * np.cos(omega * TIME_S) % (2 * np.pi),
        },
        "yaw_rate": {"speed": speed_ms, "yaw_rate": lateral / speed_ms},
        "accel_lat": {"speed": speed_ms, "accel_lat": lateral},
    }[source]
    motion = estimate_motion(trip_of(TIME_S, **columns))
    assert window_features(motion).features[1:-1, 3] == pytest.approx(peak_ms2 * omega / 2**0.5, rel=0.02)
    assert motion.accel_lat_ms2[100:500] == pytest.approx(lateral[100:500], abs=0.03)


@pytest.mark.parametrize("source", ["speed", "positions"])
def test_a_stop_gives_its_analytic_values_and_then_stands_still(source):
    braking_s = np.clip(TIME_S - 20, 0, 10)
    along_m = 20 * np.minimum(TIME_S, 30) - braking_s**2
    columns = {"speed": 20 - 2 * braking_s} if source == "speed" else {"x": along_m, "y": 0}
    motion = estimate_motion(trip_of(TIME_S, **columns))
    windows = window_features(motion)
    assert windows.features[4:6, :3] == pytest.approx(np.array([[54.4, 0, 2], [18.4, 0, 2]]), abs=0.08)
    assert windows.status.tolist() == [Status.MOVING] * 6 + [Status.STOPPED] * 6
    assert motion.distance_m == pytest.approx(500, rel=1e-3)


@pytest.mark.parametrize("filter", list(Filter))
def test_turning_and_moving_the_map_changes_nothing(filter):
    drive = simulate_drive(3, 120, roads=["country"], harsh=[Harsh.WEAVING])
    turned = (drive.logged[Role.X] + 1j * drive.logged[Role.Y]) * np.exp(1.1j) + 4e5
    expected = windows_of(drive.trip(POSITIONS), filter).features
    assert windows_of(trip_of(drive.time_s, x=turned.real, y=turned.imag), filter).features == pytest.approx(
        expected, abs=1e-4
    )


@pytest.mark.parametrize("roles", [POSITIONS, (Role.SPEED, Role.HEADING), ALL_ROLES])
def test_a_10_hz_and_a_100_hz_log_of_one_drive_agree(roles):
    slow, fast = (
        windows_of(simulate_drive(1, 300, harsh=list(Harsh), rate_hz=hz, noise=CLEAN).trip(roles)).features
        for hz in (10, 100)
    )
    assert slow.mean(axis=0) == pytest.approx(fast.mean(axis=0), rel=0.03)
    assert slow.max(axis=0) == pytest.approx(fast.max(axis=0), rel=0.03)


@pytest.mark.parametrize("filter", list(Filter))
def test_nothing_is_filtered_or_scored_across_a_gap(filter):
    whole = trip_of(TIME_S, speed=np.where(TIME_S < 25, 30, 10), heading=TIME_S > 25)
    motion = estimate_motion(without(whole, lambda t: (t > 22) & (t < 33)), filter)
    windows = window_features(motion)
    assert np.flatnonzero(windows.status == Status.GAP).tolist() == [4, 5, 6]
    assert np.nanmax(windows.features[:, 1:]) < 0.01
    assert np.isnan(np.interp([22.5, 32.5], motion.time_s, motion.speed_ms)).all()
    assert "One gap, of 11 s." in notes_of(motion)


def test_a_year_between_two_drives_costs_nothing():
    motion = estimate_motion(trip_of(np.concatenate([TIME_S, TIME_S + 3.15e7]), speed=10))
    assert len(motion.time_s) == 2 * len(TIME_S) + 1
    assert motion.distance_m == pytest.approx(1200)
    assert np.count_nonzero(window_features(motion).status == Status.MOVING) == 24


def test_a_1_hz_log_bridges_one_missed_fix():
    trip = without(trip_of(np.arange(61.0), speed=10), lambda t: t == 31)
    assert (windows_of(trip).status == Status.MOVING).all()


def test_a_sparse_log_is_unscored_with_the_reason_but_keeps_its_distance():
    time_s = np.arange(0.0, 601, 10)
    motion = estimate_motion(trip_of(time_s, x=20 * time_s, y=0))
    assert set(window_features(motion).status) == {Status.TOO_SPARSE}
    assert "a sample every 10.0 s" in notes_of(motion)
    assert motion.distance_m == pytest.approx(12_000)


def test_with_speed_alone_jerk_is_unknown_and_says_so():
    motion = estimate_motion(trip_of(TIME_S, speed=10))
    assert np.isnan(window_features(motion).features[:, 3]).all()
    assert "Cornering and swerving were not seen" in notes_of(motion)


def test_logged_speed_beats_positions_which_fill_its_holes():
    trip = without(trip_of(TIME_S, speed=11, x=10 * TIME_S, y=0), lambda t: t > 45, [Role.SPEED])
    motion = estimate_motion(trip)
    assert motion.speed_ms[[100, 550]] == pytest.approx([11, 10])
    assert "from the logged speed (75%) and positions (25%)" in notes_of(motion)


def test_a_heading_that_spins_at_rest_makes_no_jerk():
    speed_ms = np.clip(np.abs(TIME_S - 30) - 10, 0, 10)
    heading = np.where(speed_ms < 0.5, np.random.default_rng(0).uniform(0, 2 * np.pi, len(TIME_S)), 1.0)
    assert windows_of(trip_of(TIME_S, speed=speed_ms, heading=heading)).features[:, 3].max() < 1e-6


@pytest.mark.parametrize(("rate_hz", "noise_m"), [(10, 0.3), (1, 2.0)])
def test_a_fix_that_wanders_at_rest_is_standing_still(rate_hz, noise_m):
    x, y = np.random.default_rng(0).normal(0, noise_m, (2, 300 * rate_hz))
    windows = windows_of(trip_of(np.arange(len(x)) / rate_hz, x=x, y=y))
    assert np.mean(windows.status == Status.STOPPED) > 0.95


def test_one_wild_heading_is_no_swerve():
    time_s = np.arange(61.0)
    assert windows_of(trip_of(time_s, speed=25, heading=2.0 * (time_s == 32))).features[:, 3].max() < 0.01


def test_fixes_that_jump_while_the_heading_is_briefly_lost_are_no_swerve():
    time_s = np.arange(61.0)
    trip = trip_of(time_s, speed=15, heading=0, x=14.0 * (time_s > 32), y=15 * time_s)
    jerk = windows_of(without(trip, lambda t: (t > 31) & (t < 34), [Role.HEADING])).features[:, 3]
    assert np.flatnonzero(~(jerk < 0.01)).tolist() == np.flatnonzero(np.isnan(jerk)).tolist() == [6]


def test_a_small_jump_in_position_is_no_manoeuvre():
    jump_m = 1.5 * (TIME_S > 32)
    assert windows_of(trip_of(TIME_S, x=25 * TIME_S + jump_m, y=jump_m)).features[:, 1:].max() < 0.1


@pytest.mark.parametrize(("scale", "trusted"), [(1, True), (-1, True), (57.3, False), (0, False)])
def test_a_yaw_rate_is_signed_by_the_course_and_dropped_if_dead_or_out_of_scale(scale, trusted):
    drive = simulate_drive(2, 200, roads=["country"], noise=CLEAN)
    trip, truth = drive.trip([Role.SPEED, Role.HEADING]), drive.truth
    sensor = Channel(drive.time_s, scale * truth.accel_lat_ms2 / truth.speed_ms, "")
    motion = estimate_motion(replace(trip, channels={**trip.channels, Role.YAW_RATE: sensor}))
    assert motion.accel_lat_ms2 == pytest.approx(truth.accel_lat_ms2, abs=0.05)
    assert ("the yaw rate" in notes_of(motion)) == trusted


@pytest.mark.parametrize("fits", [True, False])
def test_a_steering_angle_in_any_unit_is_scaled_to_the_course_where_it_fits(fits):
    drive = simulate_drive(2, 200, roads=["country"], harsh=[Harsh.WEAVING], noise=CLEAN)
    trip, truth = (
        without(drive.trip([Role.SPEED, Role.HEADING]), lambda t: np.rint(t * 10) % 10 > 0),
        drive.truth,
    )
    angles_deg = -2400 * truth.accel_lat_ms2 * (1 / truth.speed_ms**2 + 1 / 30**2)
    sensor = Channel(drive.time_s, angles_deg if fits else angles_deg[::-1], "")
    motion = estimate_motion(replace(trip, channels={**trip.channels, Role.STEERING: sensor}))
    assert ("the steering angle" in notes_of(motion)) == fits
    jerk, true_jerk = (window_features(each).features[:, 3].max() for each in (motion, truth))
    assert jerk == pytest.approx(true_jerk, rel=0.08 if fits else 0.2)


def test_a_limit_holds_until_the_next_unless_a_dense_column_falls_silent():
    trip = trip_of(TIME_S, speed=10, speed_limit=14)
    assert np.isnan(windows_of(without(trip, lambda t: t > 20, [Role.SPEED_LIMIT])).speed_limit_kmh[7:]).all()
    signs = Channel(np.array([0.0, 22]), np.array([50, 30]) / 3.6, "")
    limits = windows_of(replace(trip, channels={**trip.channels, Role.SPEED_LIMIT: signs})).speed_limit_kmh
    assert limits == pytest.approx([50] * 5 + [30] * 7)


@pytest.mark.parametrize(("rate_hz", "roles"), [(25, ALL_ROLES), (1, POSITIONS)])
def test_a_stretch_of_a_log_gives_the_whole_logs_results_beyond_the_horizon(rate_hz, roles):
    trip = simulate_drive(5, 1500, harsh=list(Harsh), rate_hz=rate_hz).trip(roles)
    part = windows_of(replace(without(trip, lambda t: (t < 233.3) | (t > 1207)), duration_s=1207))
    settled = (part.start_s >= 233.3 + HORIZON_S) & (part.end_s <= 1207 - HORIZON_S)
    whole = windows_of(trip).features[(part.start_s[settled] / 5).astype(int)]
    assert settled.sum() > 40
    assert part.features[settled] == pytest.approx(whole, abs=1e-6)


def test_a_long_log_shows_no_seams():
    drive = simulate_drive(0, 11_000, roads=["motorway"], rate_hz=5, noise=Noise(speed_ms=0.02))
    motion = estimate_motion(drive.trip([Role.SPEED]))
    assert motion.time_s == pytest.approx(drive.truth.time_s)
    assert np.abs(motion.accel_long_ms2 - drive.truth.accel_long_ms2).max() < 0.25
    assert motion.distance_m == pytest.approx(drive.truth.distance_m, rel=1e-5)


@settings(max_examples=60)
@pytest.mark.filterwarnings("error")
@given(
    st.integers(0, 10**6),
    st.sets(st.sampled_from([*ALL_ROLES, Role.YAW_RATE])),
    st.sampled_from(list(Filter)),
)
def test_any_clocks_and_values_give_finite_features_wherever_a_window_moves(seed, roles, filter):
    rng = np.random.default_rng(seed)
    channels = {}
    for role in sorted((roles | {Role.SPEED if seed % 2 else Role.X}) - {Role.Y}):
        steps_s = rng.choice([0.001, 0.1, 0.3, 1, 9]) * rng.choice(
            [1, 0.2, 7], rng.choice([1, 2, 4, 12, 150]), p=[0.9, 0.07, 0.03]
        )
        channels[role] = Channel(
            steps_s.cumsum(), np.abs(rng.normal(5, rng.choice([0, 3]), len(steps_s))), ""
        )
    if Role.X in channels:
        channels[Role.Y] = channels[Role.X]
    duration_s = max(channel.time_s[-1] for channel in channels.values())
    motion = estimate_motion(Trip("", Path(), channels, duration_s), filter)
    windows = window_features(motion)
    assert (np.diff(motion.time_s) > 0).all()
    assert (windows.features[windows.status == Status.MOVING, :3] >= 0).all()
    assert motion.distance_m >= 0
    [judged_trip] = judge_trips([Measured("", Path(), "", duration_s, 1.0, (), windows)], DEFAULT_JURY)
    assert np.isfinite(list(vars(judged_trip.summary).values())).all()
    assert np.isfinite(judged_trip.verdicts.score[windows.status == Status.MOVING]).all()


def test_a_fix_that_doubles_back_is_no_swerve():
    time_s = np.arange(60.0)
    x_m, y_m = 2.5 * time_s, np.zeros(60)
    x_m[30:], y_m[30:] = x_m[29] - 6 * (time_s[30:] - 29), 3
    trip = trip_of(time_s, speed=2.5, x=x_m, y=y_m)
    assert np.nanmax(np.abs(estimate_motion(trip).accel_lat_ms2)) < 2.5**2 / 1.5


def test_positions_fill_a_hole_in_speed_alike_with_a_heading_and_without():
    """With a heading, only the positions round the hole are filtered."""
    drive = simulate_drive(4, 1800)
    with_heading, plain = (
        without(drive.trip(roles), lambda t: (t > 900) & (t < 930), [Role.SPEED])
        for roles in ((*POSITIONS, Role.SPEED, Role.HEADING), (*POSITIONS, Role.SPEED))
    )
    features, expected = windows_of(with_heading).features[:, :3], windows_of(plain).features[:, :3]
    assert expected[180:186, 0].min() > 10 and features == pytest.approx(expected, abs=1e-4)
