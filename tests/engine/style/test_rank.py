import json
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.accuracy_data import DEFAULT_JURY, GPS, POSITIONS, judged, thinned, trips_in
from benchmarks.accuracy_rank import CIRCUIT_LOGS, percentiles
from roadjury.engine.fuzzy.rules import RULE_LEVELS, RuleBase
from roadjury.engine.simulate.drives import simulate_drive
from roadjury.engine.style.profile import load_profile
from roadjury.engine.style.summary import (
    Summary,
    group_totals,
    summarise,
    summary_figures,
    summary_frame,
    total,
)
from roadjury.engine.trips.trip import Role
from scripts.derive_road_profile import derive, everyday_trips, road_profile
from tests.engine.style.drives import FORMAT_1_PROFILE, drive, judged_drive, jury_with, surging


def summary_of(speeds_kmh, lateral_ms2=None, **options):
    return judged_drive(speeds_kmh, lateral_ms2, rate_hz=1, **options).summary


@pytest.mark.parametrize("profile", ["road", "published", FORMAT_1_PROFILE])
def test_larger_changes_of_speed_rank_higher(profile):
    summaries = [summary_of(surging(by_kmh), jury=jury_with(profile)) for by_kmh in (1, 6, 18)]
    assert [each.style_name for each in summaries] == ["calm", "moderate", "aggressive"]


def test_pumping_the_pedals_does_not_cancel_out():
    assert summary_of(surging(10, period_s=7)).style_name == "aggressive"


def test_hard_cornering_raises_the_rank_and_ordinary_bends_do_not():
    straight, bends, hard = (summary_of(surging(6), surging(size, 0, 60)).percentile for size in (0, 1.5, 5))
    assert straight == pytest.approx(bends, abs=1)
    assert hard > 90


def test_steady_speeding_is_aggressive_against_a_limit_and_gains_nothing_without_one():
    lawful, fast = (surging(4, round_kmh) for round_kmh in (88, 115))
    limited = jury_with(limit_kmh=90)
    assert (
        summary_of(fast, jury=limited).style_name
        == "aggressive"
        != summary_of(lawful, jury=limited).style_name
    )
    assert summary_of(fast).percentile >= summary_of(lawful).percentile
    assert summary_of(fast).score >= summary_of(lawful).score - 1e-9
    assert np.isnan(summary_of(fast).over_limit_share)
    assert summary_of(fast, jury=limited).over_limit_share == 1


def test_the_interval_narrows_with_the_distance_and_too_little_driving_has_no_rank():
    brief, *longer = (summary_of(surging(6, duration_s=length_s)) for length_s in (80, 400, 1200, 3600))
    assert brief.style_name == "not enough driving"
    assert np.isnan([brief.percentile, brief.percentile_low, brief.percentile_high]).all()
    assert all(each.percentile_low < each.percentile < each.percentile_high for each in longer)
    assert (np.diff([each.percentile_high - each.percentile_low for each in longer]) < 0).all()


def test_another_panel_gives_another_rank():
    """One panel minds only acceleration, the other only braking. The drive has more of the latter."""
    sawtooth = {at + offset: kmh for at in range(0, 900, 100) for offset, kmh in ((0, 80), (94, 105))}
    panels = (RuleBase("", 0.2 + 0.3 * RULE_LEVELS[:, minded]) for minded in (1, 2))
    pulling, braking = (summary_of(sawtooth, jury=replace(DEFAULT_JURY, rule_base=each)) for each in panels)
    assert braking.percentile > pulling.percentile + 30


@pytest.mark.parametrize("value", [0.5, np.nan])
def test_a_panel_that_tells_nothing_apart_gives_no_rank(value):
    jury = replace(DEFAULT_JURY, rule_base=RuleBase("", np.full(135, value)))
    assert summary_of(surging(18), jury=jury).style_name == "not enough driving"


def test_neither_the_logger_nor_the_window_decides_the_rank():
    simulated = simulate_drive(1, 1200, briskness=0.4)
    trip = simulated.trip(GPS)
    views = [
        simulated.trip(),
        simulated.trip(POSITIONS),
        simulated.trip([Role.SPEED]),
        thinned(trip, 1),
        thinned(trip, 5),
    ]
    found = [*judged(views), *judged([trip], window_s=1), *judged([trip], window_s=60)]
    assert np.ptp(percentiles(found)) < 10


def test_a_log_too_sparse_for_style_is_never_ranked_smooth_but_shows_speeding():
    [trip] = judged([thinned(drive(surging(4, 115)).trip(GPS), 30)], jury_with(limit_kmh=90))
    assert trip.summary.style_name == "not enough driving"
    assert [each.cause for each in trip.episodes] == ["speed"]
    assert trip.summary.manoeuvres_seen_km == 0
    assert trip.trip.distance_km == pytest.approx(115 / 4, rel=0.01)
    assert "Style was not ranked" in " ".join(map(str, trip.notes))


def test_a_fix_every_five_seconds_is_judged_but_marked_and_has_no_rate_of_episodes():
    [trip] = judged([thinned(drive(surging(6)).trip(GPS), 5)])
    assert (trip.summary.scored_share, trip.summary.style_name) == (1, "moderate")
    assert trip.verdicts.lacks_peaks.all() and trip.verdicts.uncertain.all()
    assert np.isnan(trip.summary.episodes_per_100km(trip.trip.distance_km))


def test_summaries_add_up_survive_json_and_rank_alike_in_a_frame():
    trip = judged([simulate_drive(2, 1800, briskness=0.5, harsh=["braking"] * 2, rate_hz=1).trip()])[0]
    is_early = trip.trip.windows.start_s < 900
    halves = [summarise(trip.verdicts, chosen) for chosen in (is_early, ~is_early)]
    assert vars(total(halves)) == pytest.approx(vars(trip.summary), rel=0.03)
    assert Summary(**json.loads(json.dumps(vars(trip.summary)))) == trip.summary
    frame = summary_frame([*halves, Summary()]).assign(driver=["Ann", "Ann", "Bob"])
    figures = summary_figures(group_totals(frame, "driver"))
    assert figures["style"].tolist() == [trip.summary.style_name, "not enough driving"]
    assert figures.percentile["Ann"] == total(halves).percentile
    assert figures.peak_decel_ms2["Ann"] == trip.summary.peak_decel_ms2 > 5


def test_the_built_in_files_are_what_the_script_derives_and_few_everyday_trips_are_aggressive(shared):
    trips, road = judged(everyday_trips(shared / "data")), load_profile("road")
    assert road_profile() == road
    for name, value in vars(derive([each.trip for each in trips])).items():
        assert np.array(value) == pytest.approx(np.array(getattr(road.everyday, name)), abs=0.015)
    assert np.mean([each.summary.style_name == "aggressive" for each in trips]) <= 0.1


def test_four_receivers_agree_on_one_drive(shared):
    trips = judged(trips_in(shared / "data", "roads/four-receivers/*"))
    assert np.ptp([len(each.episodes) for each in trips]) <= 2
    assert np.ptp(percentiles(trips)) <= 10
    assert len({each.summary.style for each in trips}) == 1


@pytest.mark.parametrize("log", CIRCUIT_LOGS)
def test_circuit_laps_are_aggressive(shared, log):
    assert judged(trips_in(shared / "data", log))[0].summary.style_name == "aggressive"
