from dataclasses import replace

import numpy as np
import pytest

from benchmarks import accuracy_episodes as accuracy
from benchmarks.accuracy_data import GPS, POSITIONS, judged, trips_in, with_only
from roadjury.engine.kinematics.windows import LimitSource
from roadjury.engine.simulate.driver import Harsh
from roadjury.engine.simulate.drives import ALL_ROLES, Noise
from roadjury.engine.style.episodes import find_episodes
from roadjury.engine.style.thresholds import Thresholds
from roadjury.engine.style.verdicts import judge
from roadjury.engine.trips.trip import Channel, Role
from tests.engine.style.drives import drive, judged_drive, jury_with, stop_at, verdicts_of

SPEEDING = {0: 50, 20: 50, 30: 70, 60: 70, 70: 50, 90: 50}


@pytest.mark.parametrize("decel_ms2", [4, 6, 8, 11])
def test_a_hard_stop_has_its_speed_and_peak_and_a_severity_in_proportion(decel_ms2):
    [episode] = judged_drive(stop_at(decel_ms2)).episodes
    assert (episode.cause, episode.found_by, episode.peak_unit) == ("braking", "threshold", "m/s²")
    assert (episode.speed_kmh, episode.peak) == pytest.approx((54, decel_ms2), rel=0.05)
    assert episode.severity == pytest.approx(episode.peak / 3, abs=0.01)
    assert 31 <= episode.peak_s <= 32 + 15 / decel_ms2
    assert str(episode.description) == f"Hard braking: {episode.peak:.1f} m/s² at 54 km/h."


def test_thresholds_can_be_set():
    assert not judged_drive(stop_at(2.5)).episodes
    assert len(judged_drive(stop_at(2.5), jury=jury_with(thresholds=Thresholds(braking_ms2=2))).episodes) == 1
    assert not judged_drive(stop_at(5), jury=jury_with(thresholds=Thresholds(braking_ms2=6))).episodes


@pytest.mark.parametrize(("lateral_ms2", "peaks"), [(6.9, [6.9]), (-6.9, [6.9]), (2, [])])
def test_steady_cornering_is_seen(lateral_ms2, peaks):
    trip = judged_drive({0: 70, 80: 70}, {20: 0, 25: lateral_ms2, 55: lateral_ms2, 60: 0})
    assert [each.peak for each in trip.episodes] == pytest.approx(peaks, abs=0.1)


@pytest.mark.parametrize(("speed_kmh", "units"), [(90, ["m/s² side to side"]), (25, [])])
def test_a_swing_from_side_to_side_is_a_swerve_except_on_a_roundabout(speed_kmh, units):
    trip = judged_drive(
        {0: speed_kmh, 40: speed_kmh}, {20: 0, 20.7: 3.5, 21.3: 3.5, 22: -3.5, 22.6: -3.5, 23.3: 0}
    )
    assert [each.peak_unit for each in trip.episodes] == units


def test_braking_while_swerving_is_one_episode_named_by_the_worse():
    trip = judged_drive({0: 90, 30: 90, 32: 40, 50: 40}, {30: 0, 31: 5, 32: 5, 33: 0})
    assert [each.cause for each in trip.episodes] == ["braking"]


@pytest.mark.parametrize(
    ("limit_kmh", "found_by"), [(50, ["both"]), (58, ["threshold"]), (62, []), (None, [])]
)
def test_speeding_needs_a_real_limit_and_says_who_found_it(limit_kmh, found_by):
    trip = judged_drive(SPEEDING, jury=jury_with(limit_kmh=limit_kmh))
    assert [each.found_by for each in trip.episodes] == found_by
    for each in trip.episodes:
        assert (each.cause, each.peak, each.limit_source) == ("speed", 70, LimitSource.STUDY)
        assert each.severity == pytest.approx((70 / limit_kmh) ** 2)
    assert ("Speeding was not judged" in " ".join(map(str, trip.notes))) == (limit_kmh is None)


def test_a_moment_over_the_limit_is_not_sustained_speeding():
    assert not judged_drive(
        {0: 100, 20: 100, 24: 113, 28: 100, 60: 100}, jury=jury_with(limit_kmh=100)
    ).episodes


@pytest.mark.parametrize(("limit_kmh", "count"), [(30.0, 1), (np.inf, 0)])
def test_a_maps_limit_comes_before_the_studys_even_where_the_road_has_none(limit_kmh, count):
    windows = judged_drive(SPEEDING).trip.windows
    mapped = replace(
        windows,
        speed_limit_kmh=np.full(len(windows), limit_kmh),
        limit_source=np.full(len(windows), LimitSource.MAP),
    )
    episodes = find_episodes(judge(mapped, jury_with(limit_kmh=50)))
    assert [(each.speed_limit_kmh, each.limit_source) for each in episodes] == [(30, LimitSource.MAP)] * count


def test_slowing_down_just_after_a_lower_limit_is_not_the_worst_of_speeding():
    windows = judged_drive({0: 100, 30: 100, 40: 70, 80: 70}).trip.windows
    signed = replace(windows, speed_limit_kmh=np.where(windows.start_s < 30, 100.0, 50.0))
    [episode] = find_episodes(judge(signed, jury_with()))
    assert (episode.peak, episode.speed_limit_kmh, episode.severity) == pytest.approx((70, 50, 1.96))


def test_a_hard_stop_during_speeding_is_an_episode_of_its_own():
    trip = judged_drive({0: 120, 30: 120, 31.5: 85, 60: 85}, jury=jury_with(limit_kmh=60))
    assert sorted(each.cause for each in trip.episodes) == ["braking", "speed"]


def test_what_only_the_rules_call_aggressive_is_never_called_hard():
    [episode] = judged_drive({0: 58, 20: 54, 22: 69, 24.5: 48, 40: 48}, jury=jury_with(limit_kmh=53)).episodes
    assert episode.found_by == "rules"
    assert episode.severity < 1.8
    assert str(episode.description).startswith("The panel's rules call it aggressive")


def test_stored_windows_show_the_episodes_that_they_can():
    gentle, stop = (10, 0, 0, 0), (0, 0, 0, 0)
    rows = gentle, (70, 0, 9, 0), stop, *[(70, 0, 0, 15)] * 3, gentle, *[(99, 0, 0, 0)] * 2
    found = {(e.start_s, e.end_s, e.cause, e.peak, e.peak_unit) for e in find_episodes(verdicts_of(*rows))}
    assert found == {
        (5, 10, "braking", 9, "m/s²"),
        (15, 30, "swerving", 15, "m/s³"),
        (35, 45, "speed", 99, "km/h"),
    }
    assert [each.cause for each in find_episodes(verdicts_of(*rows, profile="road"))] == ["braking"]


@pytest.mark.parametrize("speed_kmh", [30, 130])
@pytest.mark.parametrize(
    ("rate_hz", "noise", "roles"),
    [
        (10, Noise(0.5), POSITIONS),
        (1, Noise(3), (*POSITIONS, Role.SPEED_LIMIT)),
        (1, Noise(3, 0.3, 1), GPS),
        (25, Noise(1, 0.2, 1, 1), ALL_ROLES),
    ],
)
def test_steady_driving_at_the_limit_has_no_episode_despite_noise(speed_kmh, rate_hz, noise, roles):
    [trip] = judged([accuracy.steady_drive(speed_kmh, rate_hz, noise, roles)])
    assert trip.summary.scored > 115
    assert trip.episodes == []


@pytest.mark.parametrize("road", ["town", "motorway"])
@pytest.mark.parametrize(("kind", "rate_hz"), [(Harsh.BRAKING, 1), (Harsh.SPEEDING, 1), (Harsh.WEAVING, 10)])
def test_simulated_harsh_events_are_found_with_their_cause(kind, road, rate_hz):
    assert accuracy.share_found(kind, road, rate_hz, (*GPS, Role.SPEED_LIMIT), drives=1) == 1


def test_real_near_crashes_are_found_and_outrank_the_few_episodes_of_everyday_driving(shared):
    crashes, events = accuracy.hard_braking_events(shared / "data")
    everyday = judged(trips_in(shared / "data", "roads/everyday/*"))
    severities = accuracy.event_severities(crashes, events)
    assert (severities > 0).mean() >= 0.95
    assert (
        accuracy.event_severities([with_only(each, Role.SPEED) for each in crashes], events) > 0
    ).mean() >= 0.75
    assert accuracy.per_100km(everyday) <= 3
    assert accuracy.severity_auc(severities, everyday) >= 0.9
    assert accuracy.share_surviving(crashes[:80])[0] >= 0.95


def under_limits(trip, limits_kmh):
    """The trip's episodes in order of time, under limits that are {from when: limit}."""
    windows = trip.trip.windows
    limit_kmh = np.array([*limits_kmh.values()], float)[
        np.searchsorted([*limits_kmh], windows.start_s, "right") - 1
    ]
    episodes = find_episodes(judge(replace(windows, speed_limit_kmh=limit_kmh), jury_with()))
    return sorted((each.start_s, each.end_s, each.speed_limit_kmh) for each in episodes)


def test_speeding_under_several_limits_is_an_episode_for_each_with_its_own_length():
    found = under_limits(judged_drive({0: 65, 200: 65}), {0: 50, 100: 30, 125: 50})
    assert found == [(0, 100, 50), (100, 125, 30), (125, 200, 50)]


@pytest.mark.parametrize("between_kmh", [100, np.nan, np.inf])
def test_speeding_does_not_last_through_a_road_where_it_was_none(between_kmh):
    found = under_limits(judged_drive({0: 70, 100: 70}), {0: 50, 40: between_kmh, 45: 50})
    assert found == [(0, 40, 50), (45, 100, 50)]


def test_slowing_to_a_lower_limit_in_the_time_allowed_is_no_episode():
    trip = judged_drive({0: 80, 32: 80, 39: 50, 80: 50})
    assert under_limits(trip, {0: 80, 30: 50}) == []


def test_the_last_long_windows_limit_does_not_reach_on_to_the_next_road():
    trip = drive({0: 50, 130: 50, 145: 100, 170: 100}).trip(GPS)
    limits = Channel(np.array([0.0, 128.0]), np.array([50, 100]) / 3.6, "")
    [long] = judged([replace(trip, channels={**trip.channels, Role.SPEED_LIMIT: limits})], window_s=60)
    assert long.episodes == []
    assert judged([trip], jury_with(limit_kmh=50), window_s=60)[0].episodes[0].peak == 100


@pytest.mark.parametrize(("noise", "causes"), [(Noise(), ["braking"]), (Noise(0.3), [])])
def test_a_stop_of_one_second_shows_in_a_short_track_if_that_is_clean(noise, causes):
    trip = judged_drive({0: 29, 2: 29, 3: 0, 5: 0}, roles=POSITIONS, noise=noise)
    assert [each.cause for each in trip.episodes if each.peak > 6] == causes
