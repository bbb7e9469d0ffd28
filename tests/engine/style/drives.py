"""Small made-up drives with known answers, judged through the whole pipeline."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.accuracy_data import DEFAULT_JURY, GPS, judged
from roadjury.engine.kinematics.windows import Status, windows_from_table
from roadjury.engine.simulate.driver import PLAN_HZ
from roadjury.engine.simulate.drives import CLEAN, record
from roadjury.engine.style.profile import load_profile
from roadjury.engine.style.verdicts import judge

FORMAT_1_PROFILE = Path(__file__).with_name("road_profile_format_1.json")


def jury_with(profile="road", limit_kmh=None, **changes):
    return replace(DEFAULT_JURY, profile=replace(load_profile(profile), **changes), speed_limit_kmh=limit_kmh)


def drive(speeds_kmh, lateral_ms2=None, *, rate_hz=10, noise=CLEAN):
    """Speed and lateral acceleration are {time: value}, and change linearly in between."""
    time_s = np.arange(max(speeds_kmh) * PLAN_HZ + 1) / PLAN_HZ
    speed, lateral = (
        np.interp(time_s, [*each], [*each.values()]) for each in (speeds_kmh, lateral_ms2 or {0: 0})
    )
    return record(speed / 3.6, lateral, rate_hz=rate_hz, noise=noise)


def judged_drive(speeds_kmh, lateral_ms2=None, *, jury=DEFAULT_JURY, roles=GPS, **logger):
    return judged([drive(speeds_kmh, lateral_ms2, **logger).trip(roles)], jury)[0]


def stop_at(decel_ms2, from_kmh=54):
    return {0: from_kmh, 31: from_kmh, 31 + from_kmh / 3.6 / decel_ms2: 0, 60: 0}


def surging(by_kmh, round_kmh=90, period_s=40, duration_s=900):
    return {
        at * period_s / 2: round_kmh + by_kmh * (-1) ** at for at in range(2 * duration_s // period_s + 1)
    }


def stored_windows(*features, limit_kmh=np.nan):
    """Windows with these four features each, as a study of format 1 holds them."""
    rows = [
        [5 * at, 5 * at + 5, *each, limit_kmh, Status.MOVING if each[0] else Status.STOPPED]
        for at, each in enumerate(features)
    ]
    return windows_from_table(np.array(rows, float).reshape(-1, 8))


def verdicts_of(*features, profile="published", limit_kmh=None):
    return judge(stored_windows(*features), jury_with(profile, limit_kmh))
