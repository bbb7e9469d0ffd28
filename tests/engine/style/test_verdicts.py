"""Windows' verdicts, the tables, and the small drives that an earlier release got wrong."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.accuracy_data import DEFAULT_JURY, GPS, POSITIONS, judged, trips_in
from roadjury.engine.fuzzy.rules import published_rule_base
from roadjury.engine.simulate.drives import Noise, simulate_drive
from roadjury.engine.style import tables
from roadjury.engine.style.summary import summarise, total, verdict_notes
from roadjury.engine.style.thresholds import Thresholds
from roadjury.engine.style.verdicts import judge, judge_all
from roadjury.engine.trips.trip import Role
from tests.engine.style.drives import judged_drive, jury_with, stop_at, verdicts_of

GENTLE, BRAKING, STOP = (10, 0, 0, 0), (70, 0, 9, 0), (0, 0, 0, 0)
TABLES = tables.windows_table, tables.episodes_table, tables.trips_table, tables.drivers_table


@pytest.mark.parametrize("roles", [GPS, [Role.SPEED]])
@pytest.mark.parametrize("limit_kmh", [50, 130])
def test_smooth_driving_well_under_the_limit_is_calm_with_or_without_a_lateral_sensor(limit_kmh, roles):
    trip = judged_drive(
        {0: limit_kmh / 2, 60: limit_kmh / 2}, jury=jury_with(limit_kmh=limit_kmh), roles=roles
    )
    assert trip.summary.shares == (1, 0, 0)


def test_a_five_second_track_of_noisy_positions_is_scored_from_its_means_and_marked():
    verdicts = judged_drive({0: 90, 5: 18}, roles=POSITIONS, noise=Noise(0.1)).verdicts
    assert verdicts.values[0, 2] == pytest.approx(4, abs=0.1)
    assert verdicts.lacks_peaks.tolist() == verdicts.uncertain.tolist() == [True]


def test_standing_still_is_left_out_of_the_shares():
    verdicts = verdicts_of(GENTLE, STOP, STOP, BRAKING)
    summary = summarise(verdicts)
    assert (summary.shares, summary.scored_share, summary.stopped_share) == ((0.5, 0, 0.5), 1, 0.5)
    assert replace(summary, manoeuvres_seen_km=4).episodes_per_100km(4) == 25
    assert "2 for standing still" in str(verdict_notes(verdicts)[0])


def test_totals_weigh_trips_by_their_windows():
    both = total([summarise(verdicts_of(GENTLE, GENTLE, GENTLE)), summarise(verdicts_of(BRAKING))])
    assert both.shares == (0.75, 0, 0.25)
    assert both.score == pytest.approx((3 * 0.1372725 + 0.8627275) / 4, abs=1e-6)


def test_trips_judged_together_get_the_verdicts_that_each_gets_alone():
    drives = (simulate_drive(seed, length_s).trip(GPS) for seed, length_s in enumerate((600, 3, 5, 90)))
    trips = [each.trip.windows for each in judged(drives)]
    for windows, together in zip(trips, judge_all(trips, DEFAULT_JURY), strict=True):
        alone = judge(windows, DEFAULT_JURY)
        assert together.windows is windows and np.array_equal(together.status, alone.status)
        assert together.score == pytest.approx(alone.score, nan_ok=True)


def test_the_key_follows_all_that_changes_a_result():
    rules = published_rule_base()
    juries = [
        jury_with(),
        jury_with(limit_kmh=50),
        jury_with(thresholds=Thresholds(braking_ms2=4)),
        jury_with(fleet=replace(DEFAULT_JURY.profile.everyday, spread=0.2)),
        replace(DEFAULT_JURY, rule_base=replace(rules, values=rules.values - 0.001)),
        replace(DEFAULT_JURY, rule_base=replace(rules, low=rules.values / 2)),
    ]
    assert len({each.key for each in juries}) == len(juries)
    assert juries[0].key == DEFAULT_JURY.key


def test_tables_name_the_driver_and_keep_their_columns_and_types_when_empty():
    stops = [judged_drive(stop_at(decel_ms2), jury=jury_with(limit_kmh=60)) for decel_ms2 in (8, 2)]
    trips = [
        replace(each, trip=replace(each.trip, name=str(at), driver="Ann")) for at, each in enumerate(stops)
    ]
    windows, episodes, by_trip, drivers = (table(trips) for table in TABLES)
    assert episodes[["trip", "driver", "cause", "limit_source"]].values.tolist() == [
        ["0", "Ann", "braking", "study"]
    ]
    assert windows.peak_decel_ms2.max() == episodes.peak[0] == drivers.peak_decel_ms2[0]
    assert by_trip["style"].tolist() == ["not enough driving"] * 2
    assert drivers[["trips", "braking_episodes"]].values.tolist() == [[2, 1]]
    for table in TABLES:
        assert table([]).dtypes.to_dict() == table(trips).dtypes.to_dict()


@pytest.fixture(scope="module")
def cases(shared):
    return {each.trip.name: each for each in judged(trips_in(shared, "cases/verdicts/*.csv"))}


def test_the_small_cases_have_the_right_episodes(cases):
    found = {name: [each.cause for each in trip.episodes] for name, trip in cases.items() if trip.episodes}
    assert found == {"emergency-stop": ["braking"], "firm-stop": ["braking"], "hard-corner": ["swerving"]}
    assert cases["emergency-stop"].episodes[0].severity > 2 * cases["firm-stop"].episodes[0].severity


def test_an_errand_is_judged_alike_after_a_motorway_and_before_an_hour_parked(cases):
    alone, after, parked = (cases[f"errand{name}"] for name in ("", "-after-motorway", "-then-parked"))
    assert after.verdicts.score[-len(alone.verdicts.score) :] == pytest.approx(
        alone.verdicts.score, nan_ok=True
    )
    assert parked.trip.distance_km == pytest.approx(alone.trip.distance_km, rel=0.01)
    assert parked.summary.percentile == pytest.approx(alone.summary.percentile, abs=2)
