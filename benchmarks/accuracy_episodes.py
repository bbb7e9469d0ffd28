"""How right the episodes are: on real near-crashes and everyday driving, beside a bare threshold."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.accuracy_data import GPS, POSITIONS, judged, started_later, thinned, trips_in, with_only
from benchmarks.accuracy_kinematics import row
from roadjury.engine.arrays import Floats
from roadjury.engine.fuzzy.styles import AGGRESSIVE
from roadjury.engine.kinematics.motion import KMH_PER_MS
from roadjury.engine.kinematics.sampling import MAX_STEP_S
from roadjury.engine.simulate.driver import PLAN_HZ, Harsh
from roadjury.engine.simulate.drives import Noise, record, simulate_drive
from roadjury.engine.style.tables import Judged, drivers_table
from roadjury.engine.trips.loading import load_trips
from roadjury.engine.trips.trip import Role, Trip
from scripts.derive_road_profile import SINGLE_DRIVES

GPS_NOISE = Noise(position_m=0.3, speed_ms=0.1, heading_deg=0.3)
CAUSE_OF = {Harsh.BRAKING: "braking", Harsh.WEAVING: "swerving", Harsh.SPEEDING: "speed"}
_BARE_THRESHOLDS_MS2 = (3.0, 3.5)
_ONE_ALARM_S = 5.0


def hard_braking_events(data: Path) -> tuple[list[Trip], pd.DataFrame]:
    """The crashes and near-crashes from at least 20 km/h, with braking of at least 4 m/s²."""
    events = pd.read_csv(data / "roads/near-crashes/events.csv").query(
        "top_speed_kmh >= 20 and peak_decel_ms2 >= 4"
    )
    logs = {trip.name.partition("#")[2]: trip for trip in trips_in(data, "roads/near-crashes/logs*")}
    return [logs[name] for name in events.trip], events


def event_severities(trips: Sequence[Trip], events: pd.DataFrame) -> Floats:
    """Of the worst episode that overlaps each event; 0 where none does."""
    return np.array(
        [
            max((e.severity for e in trip.episodes if e.end_s >= start_s and e.start_s <= end_s), default=0)
            for trip, start_s, end_s in zip(judged(trips), events.start_s, events.end_s, strict=True)
        ]
    )


def severity_auc(events: Floats, everyday: Sequence[Judged]) -> float:
    """The chance that an event's episode is more severe than an everyday one."""
    found, usual = events[events > 0], [each.severity for trip in everyday for each in trip.episodes]
    return float(roc_auc_score([1] * len(found) + [0] * len(usual), [*found, *usual]))


def per_100km(trips: Sequence[Judged]) -> float:
    return 100 * sum(len(each.episodes) for each in trips) / sum(each.trip.distance_km for each in trips)


def bare_alarms_s(trip: Trip, threshold_ms2: float) -> Floats:
    """The times at which the logged speed falls by at least the threshold within the next second."""
    time_s, speed_ms = trip.channels[Role.SPEED].time_s, trip.channels[Role.SPEED].values
    lost_ms = speed_ms - np.interp(time_s + 1, time_s, speed_ms)
    return time_s[(lost_ms >= threshold_ms2) & (np.diff(time_s, append=np.inf) <= MAX_STEP_S)]


def share_surviving(trips: Sequence[Trip], by_s: float = 2.0) -> tuple[float, int]:
    """The share of episodes that are still there when the log starts later, and their number."""
    survives = [
        any(
            e.cause == old.cause and e.start_s < old.end_s - by_s and e.end_s > old.start_s - by_s
            for e in new
        )
        for first, later in zip(
            judged(trips), judged(started_later(each, by_s) for each in trips), strict=True
        )
        for new in [later.episodes]
        for old in first.episodes
    ]
    return float(np.mean(survives)), len(survives)


def mild_aggressive_windows(trips: Sequence[Judged]) -> tuple[int, int]:
    """The aggressive windows within 105% of the reference speed whose other features are under 1; and all."""
    mild = aggressive = 0
    for verdicts in (each.verdicts for each in trips):
        chosen = verdicts.style == AGGRESSIVE
        features, reference_kmh = verdicts.windows.features[chosen], verdicts.reference_kmh[chosen]
        mild += int(((features[:, 0] <= 1.05 * reference_kmh) & ~(features[:, 1:] >= 1).any(axis=1)).sum())
        aggressive += len(features)
    return mild, aggressive


def share_found(kind: Harsh, road: str, rate_hz: float, roles: Sequence[Role], drives: int = 5) -> float:
    """Of simulated harsh events, those that an episode with the right cause overlaps."""
    found = []
    for seed in range(drives):
        drive = simulate_drive(seed, 900, roads=[road], harsh=[kind] * 3, rate_hz=rate_hz, noise=GPS_NOISE)
        episodes = [each for each in judged([drive.trip(roles)])[0].episodes if each.cause == CAUSE_OF[kind]]
        found += [any(e.end_s > x.start_s and e.start_s < x.end_s for e in episodes) for x in drive.events]
    return float(np.mean(found))


def steady_drive(speed_kmh: float, rate_hz: float, noise: Noise, roles: Sequence[Role]) -> Trip:
    """Ten simulated minutes at the limit."""
    speed_ms = np.full(600 * PLAN_HZ, speed_kmh / KMH_PER_MS)
    return record(speed_ms, 0.0, speed_ms, rate_hz=rate_hz, noise=noise).trip(roles)


def report_simulated() -> None:
    print("Share of simulated harsh events found: braking, weaving, speeding")
    for road in ("town", "motorway"):
        for rate_hz, name, roles in (
            (10, "receiver", GPS),
            (1, "receiver", GPS),
            (1, "positions", POSITIONS),
        ):
            found = [share_found(kind, road, rate_hz, (*roles, Role.SPEED_LIMIT)) for kind in Harsh]
            row(f"{road}, {rate_hz} Hz {name}", found, 2)
    print("Episodes in simulated steady driving with sensor noise, at 30, 50, 90 and 130 km/h")
    for label, rate_hz, noise, roles in (
        ("10 Hz positions, 0.5 m", 10, Noise(0.5), POSITIONS),
        ("1 Hz positions, 3 m", 1, Noise(3), POSITIONS),
        ("1 Hz speed 0.5 m/s, heading 2°", 1, Noise(3, 0.5, 2), GPS),
    ):
        drives = judged(steady_drive(kmh, rate_hz, noise, roles) for kmh in (30, 50, 90, 130))
        row(label, [len(each.episodes) for each in drives], 0)


def report_real(data: Path) -> None:
    (crashes, events), logs = hard_braking_events(data), trips_in(data, "roads/everyday/*")
    everyday, speeds = judged(logs), [with_only(trip, Role.SPEED) for trip in crashes]
    slow, distance_km = [thinned(trip, 1) for trip in speeds], sum(each.trip.distance_km for each in everyday)
    print(
        f"{len(events)} events with hard braking: all sensors, speed alone, speed at 1 Hz; alarms per 100 km"
    )
    severities = [event_severities(trips, events) for trips in (crashes, speeds, slow)]
    row("RoadJury, share found", [*((each > 0).mean() for each in severities), per_100km(everyday)], 2)
    row("RoadJury, number found", [np.count_nonzero(each) for each in severities], 0)
    row("RoadJury, AUC of severity", [severity_auc(each, everyday) for each in severities], 2)
    for threshold in _BARE_THRESHOLDS_MS2:
        spans = list(zip(events.start_s - 1, events.end_s, strict=True))
        found = [
            np.mean(
                [
                    ((at >= a) & (at <= z)).any()
                    for trip, (a, z) in zip(trips, spans, strict=True)
                    for at in [bare_alarms_s(trip, threshold)]
                ]
            )
            for trips in (speeds, slow)
        ]
        alarms = sum(
            (np.diff(bare_alarms_s(trip, threshold), prepend=-np.inf) > _ONE_ALARM_S).sum() for trip in logs
        )
        row(f"bare threshold of {threshold} m/s²", [np.nan, *found, 100 * alarms / distance_km], 2)
    drivers = drivers_table(everyday).query("distance_km >= 50")
    singles = [trip for log in SINGLE_DRIVES for trip in load_trips(data / log)]
    print(f"Episodes per 100 km in {distance_km:,.0f} km of everyday driving, and in the single drives")
    row(
        f"{len(drivers)} drivers with 50 km: least, median, most",
        drivers.episodes_per_100km.quantile([0, 0.5, 1]),
        1,
    )
    row(f"{len(singles)} single drives", [per_100km(judged(singles))], 1)
    print("Episodes that survive starting 2 s later: share, number")
    row("everyday driving", share_surviving(logs), 2)
    row("with the single drives and near-crashes", share_surviving([*logs, *singles, *crashes]), 2)
    print("Aggressive windows: mild, all")
    row("everyday driving", mild_aggressive_windows(everyday), 0)
    row(
        "with the single drives and near-crashes",
        mild_aggressive_windows(everyday + judged(singles + crashes)),
        0,
    )
