import numpy as np
import pandas as pd
import pytest

from roadjury.engine.simulate.driver import Harsh
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.engine.workload.ratings import Ratings
from roadjury.sessions.study import Study
from roadjury.sessions.workload.store import RECORDED


@pytest.fixture
def study(roadjury, tmp_path):
    for seed, folder in enumerate(("north", "south", "west")):
        (tmp_path / "logs" / folder).mkdir(parents=True)
        drive = simulate_drive(seed, 300, roads=("country",), harsh=[Harsh.BRAKING, Harsh.SPEEDING][:seed])
        write_plain_csv(drive, log := tmp_path / "logs" / folder / "log.csv")
        table = pd.read_csv(log)
        clock = pd.Timestamp(2026, 3, 2 + seed, 8, tz="+01:00") + pd.to_timedelta(table.pop("time_s"), "s")
        table.assign(timestamp=clock.map(lambda t: t.isoformat(timespec="milliseconds"))).to_csv(
            log, index=False
        )
    assert roadjury("add", tmp_path / "fleet.roadjury", tmp_path / "logs").exit_code == 0
    return tmp_path / "fleet.roadjury"


@pytest.fixture
def export(roadjury, study, tmp_path):
    def tables(*words):
        result = roadjury("export", study, "--out", tmp_path / "out", *words)
        assert result.exit_code == 0, result.output
        return {path.stem: pd.read_csv(path) for path in (tmp_path / "out").glob("*.csv")}

    return tables


def test_the_tables_agree_with_those_of_analyse(roadjury, export, tmp_path):
    tables = export()
    roadjury("analyse", tmp_path / "logs", "--out", tmp_path / "analysed")
    for name in ("trips", "drivers", "episodes", "windows"):
        expected = pd.read_csv(tmp_path / "analysed" / f"{name}.csv").drop(columns="file", errors="ignore")
        pd.testing.assert_frame_equal(tables[name][list(expected)], expected, obj=name)
    assert tables["trips"].start_time[0] == "2026-03-02T08:00:00+01:00"


def test_what_people_entered_gets_out_and_a_dismissed_episode_does_not_count(export, study):
    with Study.open(study) as opened:
        episodes = opened.fleet.load().episodes
        worst = next(episodes.itertuples())
        opened.casework.review(worst.trip_id, worst, decision="dismissed", reason="A deer")
        opened.trips.update([1], label="normal", driver="Ann")
        opened.casework.mark_coaching("Ann", "2026-03-03")
        opened.workload.set_ratings(1, Ratings(np.array([0.0, 9, 20]), np.array([5, 7, np.nan])), RECORDED)
    tables = export()
    assert len(tables["episodes"]) == tables["trips"].episodes.sum() == len(episodes) - 1
    assert tables["reviews"][["reason", "peak", "is_episode"]].values.tolist() == [
        ["A deer", round(worst.peak, 6), True]
    ]
    assert tables["labels"].label.tolist() == ["normal"]
    assert tables["ratings"].workload_rating.tolist() == [5, 7]
    assert tables["coaching"].outcome.tolist() == ["too little driving"]


def test_a_second_export_replaces_the_first_with_its_own_period(export):
    export("--signals")
    tables = export("--signals", "--from", "2026-03-03", "--to", "2026-03-03")
    for name in ("trips", "episodes", "windows", "journeys", "signals"):
        assert set(tables[name].trip) == {"log (south)"}, name
    distance_km = tables["signals"].cleaned_speed_kmh.sum() / 36_000
    assert distance_km == pytest.approx(tables["trips"].distance_km.item(), rel=0.01)


def test_a_missing_log_costs_only_its_own_signals(roadjury, study, tmp_path):
    (tmp_path / "logs/north/log.csv").unlink()
    result = roadjury("export", study, "--signals", "--out", tmp_path / "out")
    assert result.exit_code == 1 and "missing" in result.output
    assert [pd.read_csv(tmp_path / f"out/{name}.csv").trip.nunique() for name in ("trips", "signals")] == [
        3,
        2,
    ]


def test_a_log_is_never_written_over_and_an_empty_selection_is_refused(roadjury, study, tmp_path):
    before = (log := (tmp_path / "logs/north/log.csv").rename(tmp_path / "trips.csv")).read_bytes()
    assert roadjury("export", study, "--out", tmp_path).exit_code == 1 and log.read_bytes() == before
    assert "nothing matches" in roadjury("export", study, "--driver", "Zed", "--out", tmp_path / "out").output
