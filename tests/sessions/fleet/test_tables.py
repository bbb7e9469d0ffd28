from datetime import date

import numpy as np
import pandas as pd
import pytest

import roadjury
from roadjury.engine.simulate.driver import Harsh
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.engine.style.profile import load_profile
from roadjury.sessions.fleet import store
from roadjury.sessions.fleet.selection import Selection
from roadjury.sessions.fleet.verdict_rows import episode_of
from roadjury.sessions.study import Study


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")
    for seed, name in enumerate("abc"):
        harsh = [Harsh.BRAKING, Harsh.SPEEDING] * (name == "a")
        write_plain_csv(simulate_drive(seed, 600, roads=("country",), harsh=harsh), folder / f"{name}.csv")
    return folder


@pytest.fixture
def study(tmp_path, logs):
    with Study.create(tmp_path / "study.roadjury") as study:
        study.trips.add(logs)
        study.trips.update([1, 2], driver="Ann")
        study.trips.set_start_time(1, "2026-03-02 23:55+09:00")
        study.trips.set_start_time(2, "2026-03-09 00:05")
        study.trips.tag([2, 3], "night")
        yield study


def stop_of(study):
    return next(study.fleet.load().episodes.query("cause == 'braking'").itertuples())


@pytest.mark.parametrize(
    ("selection", "trips", "undated"),
    [
        (Selection(), ["a", "b", "c"], 0),
        (Selection(driver="Ann"), ["a", "b"], 0),
        (Selection(tag="night"), ["b", "c"], 0),
        (Selection(date(2026, 3, 2), date(2026, 3, 2)), ["a"], 1),
        (Selection(first_day=date(2026, 3, 3), driver="Ann"), ["b"], 0),
        (Selection(last_day=date(2026, 3, 1)), [], 1),
    ],
)
def test_every_table_follows_the_selection(study, selection, trips, undated):
    fleet = study.fleet.load().select(selection)
    assert (fleet.trips.trip.tolist(), fleet.undated, fleet.total.trips) == (trips, undated, len(trips))
    assert (
        len(fleet.episodes)
        == fleet.total.episodes
        == fleet.drivers.episodes.sum()
        == fleet.rates.episodes["all"]
    )
    assert fleet.by("week").trips.sum() == len(set(trips) - {"c"})
    assert fleet.by("tag").trips.sum() == len(set(trips) - {"a"})
    assert fleet.attention.index.tolist() == [], "one emergency stop is no habit"


def test_an_empty_study_has_empty_tables(tmp_path):
    fleet = Study.untitled(tmp_path / "new.roadjury").fleet.load()
    assert [len(each) for each in (fleet.trips, fleet.drivers, fleet.episodes, fleet.by("month"))] == [0] * 4
    assert fleet.total["style"] == "not enough driving"


def test_a_row_gives_back_its_episode_and_its_clock_time(study):
    stop = stop_of(study)
    assert episode_of(stop) in study.fleet.judged(study.trips.record(1)).episodes
    assert stop.start == pd.Timestamp("2026-03-02 23:55") + pd.Timedelta(seconds=stop.start_s)


def test_a_dismissed_episode_stops_counting_until_that_is_undone(study):
    before, stop = study.fleet.load().trips.loc[1], stop_of(study)
    undo = study.casework.review(1, stop, decision="dismissed", reason="A deer")
    after = study.fleet.load().trips.loc[1]
    assert (after.episodes, after.dismissed, after.distance_km) == (
        before.episodes - 1,
        1,
        before.distance_km,
    )
    assert after.peak_decel_ms2 < 3 < 6 < before.peak_decel_ms2 and after.percentile < before.percentile
    assert study.fleet.summary(study.trips.record(1)).percentile == after.percentile
    undo()
    pd.testing.assert_series_equal(study.fleet.load().trips.loc[1], before)
    assert not study.casework.reviewed_ids()


def test_a_review_survives_rereading_another_profile_and_reopening(study):
    study.casework.review(1, stop_of(study), decision="dismissed", reason="A deer", note="On video")
    study.measure_settings = type(study.measure_settings)("savgol", 4.0, 4.0)
    list(study.trips.read(study.trips.requests_to_reread(), lambda _: None))
    study.profile = load_profile("published")
    reviewed = Study.read(study.path).fleet.load().episodes.query("decision != ''")
    assert reviewed[["cause", "reason", "note"]].to_numpy().tolist() == [["braking", "A deer", "On video"]]


def test_verdicts_are_kept_until_the_jury_changes(study, monkeypatch):
    study.fleet.load()
    monkeypatch.setattr(store, "judge_trips", None)
    assert len(Study.read(study.path).fleet.load().trips) == 3
    study.speed_limit_kmh = 50
    assert study.fleet.waiting() == 3


def test_a_trip_whose_measurements_are_lost_stops_no_other_and_comes_back(study, logs):
    with study.database.transaction() as changes:
        changes.execute("DELETE FROM blob WHERE key IN (SELECT key FROM trip_arrays WHERE trip_id = 2)")
    fleet = study.fleet.load()
    assert fleet.lost == ["b"] and fleet.trips["style"].isna().tolist() == [False, True, False]
    assert [each.path.stem for each in study.trips.add(logs) if not each.was_held] == ["b"]
    assert study.fleet.load().lost == []


def test_a_log_of_many_ignitions_is_split_into_journeys_that_add_up(tmp_path):
    parts = []
    for day, harsh in enumerate(([], [Harsh.BRAKING], [])):
        write_plain_csv(simulate_drive(day, 300, harsh=harsh), tmp_path / "part.csv")
        part = pd.read_csv(tmp_path / "part.csv")
        parts.append(
            part[["speed_kmh"]].assign(
                time=pd.Timestamp(2026, 3, 1 + day, 8) + pd.to_timedelta(part.time_s, "s")
            )
        )
    pd.concat(parts).to_csv(log := tmp_path / "van.csv", index=False)
    study = Study.untitled(tmp_path / "study.roadjury")
    study.trips.add(log)
    fleet, whole = study.fleet.load(), roadjury.analyse(log).trips.iloc[0]
    assert fleet.journeys.start.dt.round("min").tolist() == [
        pd.Timestamp(2026, 3, day, 8) for day in (1, 2, 3)
    ]
    for name in ("distance_km", "duration_s", "episodes", "score", "percentile"):
        assert fleet.total[name] == pytest.approx(whole[name], abs=1e-6), name
    second = fleet.select(Selection(date(2026, 3, 2), date(2026, 3, 2)))
    assert second.total.distance_km == pytest.approx(np.sum(parts[1].speed_kmh) / 36000, rel=0.01)
    assert second.total.peak_decel_ms2 > 6 > fleet.select(Selection(date(2026, 3, 3))).total.peak_decel_ms2
    study.close()
