"""How right the `road` profile's verdicts are: on real unlabelled drives, and on simulated labelled ones."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.accuracy_kinematics import POSITIONS, row, windows_of
from roadjury.engine.arrays import Floats, runs
from roadjury.engine.fuzzy.rules import published_rule_base
from roadjury.engine.fuzzy.styles import AGGRESSIVE
from roadjury.engine.kinematics.estimate import estimate_motion
from roadjury.engine.kinematics.motion import KMH_PER_MS, RATE_HZ
from roadjury.engine.kinematics.sampling import moving_mean
from roadjury.engine.kinematics.windows import Windows
from roadjury.engine.simulate.driver import PLAN_HZ, Harsh
from roadjury.engine.simulate.drives import Noise, record, simulate_drive
from roadjury.engine.style.calibration import held_out_separation, separation
from roadjury.engine.style.profile import Profile, load_profile
from roadjury.engine.style.summary import Summary, summarise, total
from roadjury.engine.style.verdicts import Jury, judge
from roadjury.engine.trips.loading import load_trips
from roadjury.engine.trips.trip import Role, Trip
from scripts.derive_road_profile import as_gps_log, both_ways, derive, ordinary_trips

GPS = (*POSITIONS, Role.SPEED, Role.HEADING)
GPS_AND_LIMIT: Sequence[Role] = (*GPS, Role.SPEED_LIMIT)
GPS_NOISE = Noise(position_m=0.3, speed_ms=0.1, heading_deg=0.3)
CIRCUIT_LOGS = (
    "trips/racechrono/session_20251231_111318_tianma_lap9_v3.csv",
    "trips/vbo/25IR05_RdAm_FP1_Run01_KO.vbo",
)
Fleet = tuple[list[Windows], list[bool]]


def summary_of(windows: Windows, profile: Profile) -> Summary:
    return summarise(judge(windows, Jury(profile, published_rule_base())))


def share_found(
    kind: Harsh, road: str, rate_hz: float, roles: Sequence[Role], profile: Profile, drives: int = 5
) -> float:
    """Of simulated harsh events, those that overlap an aggressive window."""
    found = []
    for seed in range(drives):
        drive = simulate_drive(seed, 900, roads=[road], harsh=[kind] * 3, rate_hz=rate_hz, noise=GPS_NOISE)
        windows = windows_of(drive.trip(roles))
        flagged = judge(windows, Jury(profile, published_rule_base())).style == AGGRESSIVE
        found += [
            (flagged & (windows.end_s > e.start_s) & (windows.start_s < e.end_s)).any() for e in drive.events
        ]
    return float(np.mean(found))


def steady_drive(
    speed_kmh: float, rate_hz: float, noise: Noise, roles: Sequence[Role], seed: int = 0
) -> Windows:
    speed_ms = np.full(600 * PLAN_HZ, speed_kmh / KMH_PER_MS)
    return windows_of(record(speed_ms, 0.0, speed_ms, rate_hz=rate_hz, noise=noise, seed=seed).trip(roles))


def simulated_fleet(roles: Sequence[Role], size: int = 60) -> Fleet:
    """Quarter-hour 1 Hz trips out of town. Two in five drivers are on average 10% faster and 40% brisker."""
    rng = np.random.default_rng(0)
    labels = [seed % 5 < 2 for seed in range(size)]
    drives = (
        simulate_drive(
            seed,
            900,
            roads=["country" if seed % 2 else "motorway"],
            briskness=rng.normal(0.5 if label else 0.1, 0.12),
            rate_hz=1,
            noise=GPS_NOISE,
        )
        for seed, label in enumerate(labels)
    )
    return [windows_of(drive.trip(roles)) for drive in drives], labels


def open_road_stretches(trips: Sequence[Trip]) -> Iterator[tuple[Floats, Floats]]:
    """Speed and lateral acceleration of each unbroken four minutes or more that is mostly above 65 km/h."""
    for trip in trips:
        motion = estimate_motion(trip)
        for start, stop in zip(*runs((motion.speed_ms > 3) & ~np.isnan(motion.accel_lat_ms2)), strict=True):
            if stop - start >= 240 * RATE_HZ and np.median(motion.speed_ms[start:stop]) * KMH_PER_MS > 65:
                yield motion.speed_ms[start:stop], motion.accel_lat_ms2[start:stop]


def redriven_fleet(speed_ms: Floats, lateral_ms2: Floats, seed: int, size: int = 20) -> Fleet:
    """One real stretch, driven again by simulated drivers with a 1 Hz receiver. Two in five are on average
    10% faster, and vary their speed 20% more on top of that."""
    rng = np.random.default_rng(seed)
    trend_ms, labels, fleet = moving_mean(speed_ms, 15 * RATE_HZ), [n % 5 < 2 for n in range(size)], []
    for number, label in enumerate(labels):
        haste, restless = rng.normal(1.1 if label else 1.0, 0.04), rng.normal(1.2 if label else 1.0, 0.1)
        at = np.arange(rng.uniform(0, 5 * RATE_HZ), len(speed_ms) - 1, haste * RATE_HZ / PLAN_HZ)
        speed, lateral = (
            np.interp(at, np.arange(len(speed_ms)), signal)
            for signal in (haste * (trend_ms + restless * (speed_ms - trend_ms)), haste**2 * lateral_ms2)
        )
        drive = record(np.maximum(speed, 0), lateral, rate_hz=1, noise=GPS_NOISE, seed=number)
        fleet.append(windows_of(drive.trip(GPS)))
    return fleet, labels


def separations(fleet: Fleet, profile: Profile) -> list[float]:
    """AUC and the two groups' aggressive shares, under the profile and then after calibration."""
    jury = Jury(profile, published_rule_base())
    both = [separation(*fleet, jury), held_out_separation(*fleet, jury)]
    return [figure for each in both for figure in (each.auc, each.aggressive_share, each.normal_share)]


def report_simulated() -> None:
    road = load_profile("road")
    print("Share of simulated harsh events found: braking, weaving, speeding")
    for name in ("town", "motorway"):
        for rate_hz in (10, 1):
            for limit, roles in (("given", GPS_AND_LIMIT), ("estimated", GPS)):
                found = [share_found(kind, name, rate_hz, roles, road) for kind in Harsh]
                row(f"{name}, {rate_hz} Hz, limit {limit}", found, 2)
    print("Aggressive share of simulated steady driving with sensor noise, at 30, 50, 90 and 130 km/h")
    for label, rate_hz, noise, roles in (
        ("10 Hz positions, 0.5 m", 10, Noise(0.5), POSITIONS),
        ("1 Hz positions, 1 m", 1, Noise(1), POSITIONS),
        ("1 Hz positions, 3 m", 1, Noise(3), POSITIONS),
        ("1 Hz speed 0.5 m/s, heading 2°", 1, Noise(3, 0.5, 2), GPS),
    ):
        drives = (steady_drive(kmh, rate_hz, noise, roles) for kmh in (30, 50, 90, 130))
        row(label, [summary_of(windows, road).shares[AGGRESSIVE] for windows in drives])
    print("Simulated fleet: AUC, aggressive share of brisk and of normal drivers; the same, calibrated")
    row("limit given", separations(simulated_fleet(GPS_AND_LIMIT), road), 2)
    row("limit estimated", separations(simulated_fleet(GPS), road), 2)
    row(
        "limit estimated, published profile",
        separations(simulated_fleet(GPS), load_profile("published"))[:3],
        2,
    )


def report_real(data: Path) -> None:
    road, trips = load_profile("road"), ordinary_trips(data)
    versions = [both_ways(trip) for trip in trips]
    print("Ordinary drives: calm, moderate, aggressive; aggressive when left out; the same as a 1 Hz log")
    table = []
    for trip, own in zip(trips, versions, strict=True):
        left_out = derive(windows for other in versions if other is not own for windows in other)
        table.append([summary_of(own[0], road), *(summary_of(windows, left_out) for windows in own)])
        _shares_row(f"{trip.name[:30]} ({table[-1][0].scored} windows)", table[-1])
    _shares_row("all", [total(column) for column in zip(*table, strict=True)])
    print("Circuit laps: aggressive share, and as a 1 Hz log")
    for lap in (load_trips(data / log)[0] for log in CIRCUIT_LOGS):
        row(lap.name[:40], [summary_of(windows, road).shares[AGGRESSIVE] for windows in both_ways(lap)])
    scenes = [
        windows_of(trip) for log in sorted(data.glob("trips/argoverse1/*.csv")) for trip in load_trips(log)
    ]
    print("Argoverse 1 tracks, tracked from another car: calm, moderate, aggressive")
    row(f"{len(scenes)} tracks", total([summary_of(windows, road) for windows in scenes]).shares)
    print("Real stretches redriven by simulated drivers: as for the simulated fleet")
    stretches = open_road_stretches([as_gps_log(trip) if Role.X in trip.channels else trip for trip in trips])
    fleets = [redriven_fleet(*stretch, seed) for seed, stretch in enumerate(stretches)]
    row(
        f"each of {len(fleets)} roads alone (mean)",
        np.mean([separations(fleet, road) for fleet in fleets], axis=0),
        2,
    )
    pooled = [each for fleet in fleets for each in fleet[0]], [each for fleet in fleets for each in fleet[1]]
    row("all roads pooled", separations(pooled, road), 2)


def _shares_row(label: str, summaries: Sequence[Summary]) -> None:
    row(label, [*summaries[0].shares, *(each.shares[AGGRESSIVE] for each in summaries[1:])])
