"""What the road profile must get right."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import lfilter

from benchmarks.accuracy_kinematics import POSITIONS, windows_of
from benchmarks.accuracy_style import CIRCUIT_LOGS, GPS, share_found, steady_drive, summary_of
from roadjury.engine.fuzzy.rules import published_rule_base
from roadjury.engine.simulate.driver import PLAN_HZ, Harsh
from roadjury.engine.simulate.drives import ALL_ROLES, Noise, record, simulate_drive
from roadjury.engine.style.episodes import find_episodes
from roadjury.engine.style.profile import DEFAULT_PROFILE, load_profile
from roadjury.engine.style.summary import total
from roadjury.engine.style.verdicts import Jury, judge, judge_all
from roadjury.engine.trips.loading import load_trips
from roadjury.engine.trips.trip import Role
from scripts.derive_road_profile import both_ways, derive, ordinary_trips

ROAD = load_profile(DEFAULT_PROFILE)


@pytest.fixture(scope="module")
def ordinary(shared):
    return [both_ways(trip) for trip in ordinary_trips(shared / "data")]


@pytest.mark.parametrize("speed_kmh", [30, 50, 100, 130])
@pytest.mark.parametrize(
    ("rate_hz", "noise", "roles"),
    [
        (10, Noise(0.5), POSITIONS),
        (1, Noise(2), (*POSITIONS, Role.SPEED_LIMIT)),
        (1, Noise(3, 0.3, 1), GPS),
        (25, Noise(1, 0.2, 1, 1), ALL_ROLES),
    ],
)
def test_steady_driving_at_the_limit_is_never_aggressive_despite_noise(speed_kmh, rate_hz, noise, roles):
    summary = summary_of(steady_drive(speed_kmh, rate_hz, noise, roles), ROAD)
    assert summary.scored > 115
    assert summary.aggressive == 0


@pytest.mark.parametrize("rate_hz", [1, 10])
@pytest.mark.parametrize("fault", ["drift", "rounding"])
def test_a_drifting_fix_or_whole_degrees_are_hardly_ever_aggressive(fault, rate_hz):
    drive = record(np.full(600 * PLAN_HZ, 36.0), 0.0, 36.0, rate_hz=rate_hz)
    memory = np.exp(-1 / (30 * rate_hz))
    wander = lfilter(
        [(1 - memory**2) ** 0.5], [1, -memory], np.random.default_rng(0).normal(size=(2, len(drive.time_s)))
    )
    logged = {
        "drift": {
            role: drive.logged[role] + 1.5 * error for role, error in zip(POSITIONS, wander, strict=True)
        },
        "rounding": {
            Role.SPEED: np.round(130 + wander[0]) / 3.6,
            Role.HEADING: np.radians(np.round(40 + wander[1])),
        },
    }[fault]
    assert summary_of(windows_of(replace(drive, logged=logged).trip(list(logged))), ROAD).aggressive <= 1


def test_smooth_driving_well_under_the_limit_is_calm_on_any_road():
    for limit_kmh in (50, 130):
        windows = steady_drive(0.55 * limit_kmh, 10, Noise(0.2), POSITIONS)
        assert (judge(windows, Jury(ROAD, published_rule_base(), limit_kmh)).score < 0.3).all()


@pytest.mark.parametrize("kind", list(Harsh))
@pytest.mark.parametrize("road", ["town", "motorway"])
@pytest.mark.parametrize("rate_hz", [1, 10])
def test_harsh_events_are_found_in_town_and_on_the_motorway(kind, road, rate_hz):
    assert share_found(kind, road, rate_hz, (*GPS, Role.SPEED_LIMIT), ROAD, drives=2) == 1


def test_motorway_speeding_is_found_without_a_limit():
    assert share_found(Harsh.SPEEDING, "motorway", 1, GPS, ROAD, drives=2) == 1


@pytest.mark.parametrize("road", ["town", "motorway"])
def test_a_harsh_event_is_blamed_on_its_own_cause(road):
    drive = simulate_drive(0, 600, roads=[road], harsh=list(Harsh))
    episodes = find_episodes(judge(windows_of(drive.trip()), Jury(ROAD, published_rule_base())))
    middles_s = [(event.start_s + event.end_s) / 2 for event in drive.events]
    causes = [next(e.cause for e in episodes if e.start_s <= at_s <= e.end_s) for at_s in middles_s]
    assert causes == ["braking", "swerving", "speed"]


def test_the_built_in_profile_is_what_the_script_derives(ordinary):
    derived = derive(windows for versions in ordinary for windows in versions)
    features = np.concatenate([versions[0].features for versions in ordinary])
    assert derived.ordinary.at(features[:, 0]) == pytest.approx(
        ROAD.ordinary.at(features[:, 0]), rel=0.1, nan_ok=True
    )
    for ours, theirs in zip(derived.variables, ROAD.variables, strict=True):
        corners = [[term.upper for term in variable.terms] for variable in (ours, theirs)]
        assert np.array(corners[0]) == pytest.approx(np.array(corners[1]), rel=0.1)


def test_ordinary_drives_left_out_of_the_derivation_are_seldom_aggressive(ordinary):
    summaries = [
        summary_of(own[0], derive(windows for other in ordinary if other is not own for windows in other))
        for own in ordinary
    ]
    assert total(summaries).shares[2] <= 0.05


@pytest.mark.parametrize("log", CIRCUIT_LOGS)
def test_circuit_laps_are_aggressive(shared, log):
    assert summary_of(windows_of(load_trips(shared / "data" / log)[0]), ROAD).shares[2] >= 0.7


def test_trips_judged_together_get_the_verdicts_that_each_gets_alone():
    jury = Jury(ROAD, published_rule_base())
    trips = [
        windows_of(simulate_drive(seed, length_s).trip(GPS)) for seed, length_s in enumerate((600, 3, 5, 90))
    ]
    for windows, together in zip(trips, judge_all(trips, jury), strict=True):
        alone = judge(windows, jury)
        assert together.windows is windows and np.array_equal(together.status, alone.status)
        assert together.score == pytest.approx(alone.score, nan_ok=True)
