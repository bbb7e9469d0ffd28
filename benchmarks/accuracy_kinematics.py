"""How close the features come to the truth: on simulated drives, and between independent real records."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.accuracy_data import POSITIONS
from roadjury.engine.arrays import Floats
from roadjury.engine.fuzzy.rules import published_rule_base
from roadjury.engine.kinematics.estimate import estimate_motion
from roadjury.engine.kinematics.motion import RATE_HZ, Filter, Motion
from roadjury.engine.kinematics.windows import Status, Windows, window_features
from roadjury.engine.simulate.driver import PLAN_HZ, Harsh
from roadjury.engine.simulate.drives import CLEAN, Drive, Noise, record, simulate_drive
from roadjury.engine.style.profile import BUILT_IN_PROFILES, load_profile
from roadjury.engine.style.verdicts import Jury, judge
from roadjury.engine.trips.loading import load_trips
from roadjury.engine.trips.trip import Channel, Role, Trip


def windows_of(trip: Trip, filter: Filter = Filter.SMOOTHER) -> Windows:
    return window_features(estimate_motion(trip, filter))


def five_second_tracks(trip: Trip) -> list[Trip]:
    """A 10 Hz trip cut into separate tracks of 50 samples, like Argoverse's."""
    time_s = trip.channels[Role.X].time_s
    return [
        replace(
            trip,
            channels={r: Channel(time_s[:50], c.values[at : at + 50], "") for r, c in trip.channels.items()},
            duration_s=4.9,
        )
        for at in range(0, len(time_s) - 49, 50)
    ]


def feature_errors(noise_m: float, filter: Filter, *, cut: bool = False, drives: int = 4) -> Floats:
    """Each feature's mean absolute error over the moving windows of simulated 10 Hz position logs."""
    errors = []
    for seed in range(drives):
        drive = simulate_drive(seed, 600, briskness=0.2 * seed, harsh=list(Harsh), noise=Noise(noise_m))
        trip, truth = drive.trip(POSITIONS), window_features(drive.truth)
        tracks = five_second_tracks(trip) if cut else [trip]
        features = np.concatenate([windows_of(track, filter).features for track in tracks])
        errors.append(np.abs(features - truth.features)[truth.status == Status.MOVING])
    return np.concatenate(errors).mean(axis=0)


def emergency_stop(start_s: float, rate_hz: float = 10, noise: Noise = CLEAN) -> Drive:
    """From 72 km/h at 8 m/s², with no time to press the pedal."""
    time_s = np.arange(25 * PLAN_HZ) / PLAN_HZ
    return record(np.clip(20 - 8 * (time_s - start_s), 0, 20), rate_hz=rate_hz, noise=noise)


def quick_lane_change(start_s: float, rate_hz: float = 10, noise: Noise = CLEAN) -> Drive:
    """3.5 m sideways in 2.5 s at 90 km/h."""
    phase = np.clip((np.arange(25 * PLAN_HZ) / PLAN_HZ - start_s) / 2.5, 0, 1)
    lateral_ms2 = 2 * np.pi * 3.5 / 2.5**2 * np.sin(2 * np.pi * phase)
    return record(np.full(len(phase), 25.0), lateral_ms2, rate_hz=rate_hz, noise=noise)


def size_kept(drive: Drive, feature: int, roles: Sequence[Role], filter: Filter = Filter.SMOOTHER) -> float:
    """The feature's largest value, as a share of the true one."""
    found, truth = windows_of(drive.trip(roles), filter), window_features(drive.truth)
    return float(found.features[:, feature].max() / truth.features[:, feature].max())


def comma2k19(folder: Path) -> tuple[dict[str, Trip], Motion]:
    """One minute of motorway: a trip from each sensor, and the motion of the data set's fused pose."""

    def load(name: str) -> Floats:
        return np.load(folder / name)

    start_s = load("global_pose/frame_times")[0]
    pose_s, ecef_m = load("global_pose/frame_times") - start_s, load("global_pose/frame_positions")
    up = ecef_m[0] / np.linalg.norm(ecef_m[0])
    east = np.cross([0, 0, 1], up) / np.hypot(*up[:2])
    plane = np.array([east, np.cross(up, east)])
    (x_m, y_m), (vx, vy) = plane @ (ecef_m - ecef_m[0]).T, plane @ load("global_pose/frame_velocities").T

    def logged(name: str, columns: dict[Role, tuple[int, float]]) -> dict[Role, Channel]:
        time_s, values = load(f"processed_log/{name}/t") - start_s, load(f"processed_log/{name}/value")
        kept = (time_s >= 0) & (np.diff(time_s, prepend=-1) > 0)
        values = values.reshape(len(time_s), -1)[kept]
        return {role: Channel(time_s[kept], values[:, at] * by, name) for role, (at, by) in columns.items()}

    def trip(channels: dict[Role, Channel]) -> Trip:
        return Trip("comma2k19", folder, channels, float(pose_s[-1]))

    bus = logged("CAN/speed", {Role.SPEED: (0, 1)})
    axes = {Role.ACCEL_X: (0, 1.0), Role.ACCEL_Y: (1, 1.0), Role.ACCEL_Z: (2, 1.0)}
    trips = {
        "GNSS speed and course": trip(
            logged("GNSS/live_gnss_ublox", {Role.SPEED: (2, 1), Role.HEADING: (5, np.pi / 180)})
        ),
        "CAN speed and gyroscope": trip(bus | logged("IMU/gyro", {Role.YAW_RATE: (2, 1)})),
        "CAN speed and accelerometer": trip(bus | logged("IMU/accelerometer", axes)),
        "fused positions": trip({Role.X: Channel(pose_s, x_m, ""), Role.Y: Channel(pose_s, y_m, "")}),
    }
    fused = {
        Role.SPEED: Channel(pose_s, np.hypot(vx, vy), ""),
        Role.HEADING: Channel(pose_s, np.arctan2(vx, vy), ""),
    }
    return trips, estimate_motion(trip(fused), Filter.SAVGOL)


def bmw_agreement(folder: Path) -> tuple[Floats, dict[str, float]]:
    """Over the windows where both records move: the features' correlations, and the share of equal styles."""
    car, phone = (windows_of(load_trips(folder / f"dataset1_{name}.csv")[0]) for name in ("car", "phone"))
    both = (car.status == Status.MOVING) & (phone.status == Status.MOVING)
    correlations = np.corrcoef(car.features[both].T, phone.features[both].T).diagonal(4)
    juries = {name: Jury(load_profile(name), published_rule_base()) for name in BUILT_IN_PROFILES}
    same = {name: (judge(car, jury).style == judge(phone, jury).style)[both] for name, jury in juries.items()}
    return correlations, {name: float(equal.mean()) for name, equal in same.items()}


def row(label: str, values: Sequence[float] | Floats, digits: int = 3) -> None:
    print(f"  {label:<44}" + "".join(f"{value:>10.{digits}f}" for value in values), flush=True)


def report_simulated() -> None:
    for cut in (False, True):
        print(f"Mean absolute error of the four features, simulated {'4.9 s tracks' if cut else 'drives'}")
        for noise_m in (0.1, 0.2, 0.3):
            errors = {filter: feature_errors(noise_m, filter, cut=cut) for filter in Filter}
            for filter in Filter if noise_m == 0.2 else ():
                row(f"{noise_m} m, {filter}", errors[filter])
            row(f"{noise_m} m, smoother / savgol", errors[Filter.SMOOTHER] / errors[Filter.SAVGOL], 2)
    print(f"Least size kept on a clean {RATE_HZ} Hz position log: emergency stop, quick lane change")
    for filter in Filter:
        kept = [
            min(
                size_kept(manoeuvre(start_s), feature, POSITIONS, filter) for start_s in (10, 10.55, 11.2, 14)
            )
            for manoeuvre, feature in ((emergency_stop, 2), (quick_lane_change, 3))
        ]
        row(filter, kept, 2)
    print("One simulated drive at 10 Hz against 100 Hz: each feature's mean, as a ratio")
    slow, fast = (
        windows_of(simulate_drive(1, 900, harsh=list(Harsh), rate_hz=hz, noise=CLEAN).trip())
        for hz in (10, 100)
    )
    row("all sensors, clean", slow.features.mean(axis=0) / fast.features.mean(axis=0), 2)


def report_real(data: Path) -> None:
    trips, fused = comma2k19(data / "trips/comma2k19")
    reference = window_features(fused).features
    print("comma2k19: mean absolute difference from the fused velocity")
    row("(the features' mean size)", reference.mean(axis=0))
    for name, trip in trips.items():
        row(name, np.abs(windows_of(trip).features - reference).mean(axis=0))
    correlations, same = bmw_agreement(data / "trips/bmw")
    print("BMW drive, car against phone")
    row("correlation of the features", correlations, 2)
    row(f"same style: {', '.join(same)}", list(same.values()), 2)
