"""How right the rank is: on real drivers who were left out, across loggers, and on simulated stand-ins."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.accuracy_data import DEFAULT_JURY, GPS, POSITIONS, judged, thinned, trips_in, with_only
from benchmarks.accuracy_episodes import GPS_NOISE
from benchmarks.accuracy_kinematics import row
from roadjury.engine.arrays import Floats, runs
from roadjury.engine.fuzzy.styles import AGGRESSIVE, CALM, NO_STYLE
from roadjury.engine.kinematics.estimate import estimate_motion
from roadjury.engine.kinematics.motion import KMH_PER_MS, RATE_HZ
from roadjury.engine.kinematics.sampling import moving_mean
from roadjury.engine.pipeline import Measured
from roadjury.engine.simulate.driver import PLAN_HZ
from roadjury.engine.simulate.drives import record, simulate_drive
from roadjury.engine.style.calibration import Separation, held_out_separation, separation
from roadjury.engine.style.summary import Summary, summarise, total
from roadjury.engine.style.tables import Judged, judge_trips, windows_table
from roadjury.engine.style.verdicts import Jury
from roadjury.engine.trips.trip import Role, Trip
from scripts.derive_road_profile import derive, everyday_trips

CIRCUIT_LOGS = ("trips/racechrono/*.csv", "trips/vbo/*.vbo")
_OPEN_ROAD_S = 480, 900
_OPEN_ROAD_KMH = 75
_PIECE_S = 600
_TREND_REACH = 45 * RATE_HZ


def left_out_juries(trips: Sequence[Measured]) -> dict[str, Jury]:
    """For each driver, the default jury with everyday driving derived from all the other drivers."""
    profile = DEFAULT_JURY.profile
    return {
        driver: replace(
            DEFAULT_JURY, profile=replace(profile, fleet=derive([t for t in trips if t.driver != driver]))
        )
        for driver in dict.fromkeys(trip.driver for trip in trips)
    }


def simulated_fleet(roles: Sequence[Role], size: int = 60) -> tuple[list[Measured], list[bool]]:
    """Quarter-hours out of town at 1 Hz. Two in five drivers are on average 10% faster and 40% brisker."""
    rng, labels = np.random.default_rng(0), [seed % 5 < 2 for seed in range(size)]
    trips = []
    for seed, label in enumerate(labels):
        road, briskness = "country" if seed % 2 else "motorway", rng.normal(0.5 if label else 0.1, 0.12)
        drive = simulate_drive(seed, 900, roads=[road], briskness=briskness, rate_hz=1, noise=GPS_NOISE)
        trips.append(drive.trip(roles, f"simulated {seed}"))
    return [each.trip for each in judged(trips)], labels


def open_road_stretches(trip: Trip) -> Iterator[Floats]:
    """The speed, at `RATE_HZ`, of each 8 to 15 minutes of unbroken driving that is mostly out of town."""
    speed_ms, (least, most) = estimate_motion(trip).speed_ms, np.multiply(_OPEN_ROAD_S, RATE_HZ)
    for start, stop in zip(*runs(speed_ms > 3), strict=True):
        for first in range(start, stop - least, most):
            stretch = speed_ms[first : min(first + most, stop)]
            if np.median(stretch) * KMH_PER_MS > _OPEN_ROAD_KMH:
                yield stretch


def redriven(speed_ms: Floats, gain: float, seed: int) -> Trip:
    """A real stretch as a 1 Hz receiver would log it, with its changes of speed `gain` times as large."""
    trend_ms, at = moving_mean(speed_ms, _TREND_REACH), np.arange(0, len(speed_ms) - 1, RATE_HZ / PLAN_HZ)
    planned_ms = np.interp(at, np.arange(len(speed_ms)), trend_ms + gain * (speed_ms - trend_ms)).clip(0)
    return record(planned_ms, rate_hz=1, noise=GPS_NOISE, seed=seed).trip(GPS)


def pieces(trip: Judged) -> list[Summary]:
    """The summary of each ten minutes in which the vehicle moved."""
    piece = np.cumsum(~np.isnan(trip.verdicts.score)) * 5 // _PIECE_S
    return [summarise(trip.verdicts, piece == each, episodes=[]) for each in np.unique(piece)]


def coverage(drivers: Sequence[Sequence[Summary]]) -> tuple[float, int]:
    """The share of ranked pieces whose interval holds the driver's others' percentile, and their number."""
    covered = [
        own.percentile_low <= total([*each[:at], *each[at + 1 :]]).percentile <= own.percentile_high
        for each in drivers
        for at, own in enumerate(each)
        if own.style != NO_STYLE
    ]
    return float(np.mean(covered)), len(covered)


def percentiles(trips: Sequence[Judged]) -> Floats:
    return np.array([each.summary.percentile for each in trips])


def report_simulated() -> None:
    print(
        "Simulated fleet: AUC, share of brisk and of normal drivers ranked aggressive; the same, calibrated"
    )
    for label, roles in (("limit given", (*GPS, Role.SPEED_LIMIT)), ("limit unknown", GPS)):
        fleet = simulated_fleet(roles)
        both = separation(*fleet, DEFAULT_JURY), held_out_separation(*fleet, DEFAULT_JURY)
        row(label, [figure for each in both for figure in _figures(each)], 2)
    print("Ten-minute intervals that hold the percentile of the driver's other hours: share, number")
    drives = (simulate_drive(seed, 4 * 3600, briskness=seed / 10 - 0.3, rate_hz=1) for seed in range(8))
    row("simulated drivers", coverage([pieces(judged([drive.trip(GPS)])[0]) for drive in drives]), 2)


def report_real(data: Path) -> None:
    logs = everyday_trips(data)
    trips = [each.trip for each in judged(logs)]
    juries = left_out_juries(trips)
    left_out = [judge_trips([trip], juries[trip.driver])[0] for trip in trips]
    styles = np.array([each.summary.style for each in left_out])
    drivers = [total(each.summary for each in left_out if each.trip.driver == name).style for name in juries]
    print("Everyday driving, each driver left out of the reference: ranked, calm, aggressive")
    survey = len(trips_in(data, "roads/everyday/*"))
    for label, own in (
        ("logs of the three surveys", styles[:survey]),
        ("single drives", styles[survey:]),
        ("drivers", np.array(drivers)),
    ):
        row(label, [(own != NO_STYLE).sum(), (own == CALM).sum(), (own == AGGRESSIVE).sum()], 0)
    by_driver = [
        [p for each in left_out if each.trip.driver == name for p in pieces(each)] for name in juries
    ]
    print("Ten-minute intervals that hold the percentile of the driver's other hours: share, number")
    row("real drivers with an hour or more", coverage([each for each in by_driver if len(each) > 6]), 2)
    _report_redriven(logs, trips, juries)
    _report_loggers(data, logs)
    laps = judged(trip for log in CIRCUIT_LOGS for trip in trips_in(data, log))
    print("Circuit laps")
    row("percentile", percentiles(laps), 1)


def _report_redriven(logs: Sequence[Trip], trips: Sequence[Measured], juries: dict[str, Jury]) -> None:
    stretches = [
        (trip.driver, stretch)
        for log, trip in zip(logs, trips, strict=True)
        for stretch in list(open_road_stretches(log))[:3]
    ]
    drivers = len({driver for driver, _ in stretches})
    print(f"{len(stretches)} real open-road stretches by {drivers} drivers, redriven: share aggressive, AUC")
    usual = np.empty(0)
    for gain in (1.0, 1.5, 2.0, 3.0):
        found = [
            judged([redriven(s, gain, seed)], juries[driver])[0] for seed, (driver, s) in enumerate(stretches)
        ]
        usual = percentiles(found) if gain == 1 else usual
        auc = roc_auc_score(np.repeat([0, 1], len(found)), [*usual, *percentiles(found)])
        row(
            f"changes of speed × {gain}",
            [np.mean([each.summary.style == AGGRESSIVE for each in found]), auc],
            2,
        )


def _report_loggers(data: Path, logs: Sequence[Trip]) -> None:
    print("One drive through four receivers")
    four = judged(trips_in(data, "roads/four-receivers/*"))
    row("episodes", [len(each.episodes) for each in four], 0)
    row("percentile", percentiles(four), 1)
    print("The percentile's change when a real log is seen otherwise: logs, mean, median size, largest size")
    placed = [log for log in logs if {Role.SPEED, Role.X} <= log.channels.keys()]
    steady = [with_only(log, Role.SPEED) for log in trips_in(data, "roads/everyday/*")]
    for label, before, after in (
        ("speed alone", placed, judged(with_only(log, Role.SPEED) for log in placed)),
        ("positions alone", placed, judged(with_only(log, *POSITIONS) for log in placed)),
        ("windows of 1 s", steady, judged(steady, window_s=1)),
        ("windows of 60 s", steady, judged(steady, window_s=60)),
        *((f"a speed every {s} s", steady, judged(thinned(log, s) for log in steady)) for s in (3, 5, 10)),
        *(
            (
                f"a position every {s} s",
                placed,
                judged(thinned(with_only(log, *POSITIONS), s) for log in placed),
            )
            for s in (3, 6)
        ),
    ):
        change = percentiles(after) - percentiles(judged(before))
        change = change[~np.isnan(change)]
        row(label, [len(change), change.mean(), np.median(np.abs(change)), np.abs(change).max()], 1)
    print("Scored windows that keep their style with a speed every 3 and 5 s")
    whole = judged(steady)
    row(
        "everyday driving", [_same_style(whole, judged(thinned(log, s) for log in steady)) for s in (3, 5)], 2
    )
    print("Distance with a speed every 10, 30 and 60 s, as a share of the whole log's")
    whole_km = sum(each.trip.distance_km for each in whole)
    kept = [
        sum(each.trip.distance_km for each in judged(thinned(log, s) for log in steady)) for s in (10, 30, 60)
    ]
    row("everyday driving", np.array(kept) / whole_km)


def _same_style(first: Sequence[Judged], second: Sequence[Judged]) -> float:
    both = windows_table(first).merge(windows_table(second), on=["trip", "start_s"])
    styles = both[["style_x", "style_y"]].dropna()
    return float((styles.style_x == styles.style_y).mean())


def _figures(apart: Separation) -> list[float]:
    return [
        apart.auc,
        apart.aggressive_flagged / apart.aggressive_trips,
        apart.normal_flagged / apart.normal_trips,
    ]
