import numpy as np
import pandas as pd
import pytest

from tests.workload_samples import rated_drive, write_log

QUICK = ("--model", "context", "--max-levels", 3)


@pytest.fixture
def workload(roadjury, tmp_path):
    def run(*words):
        result = roadjury("workload", *words, "--out", tmp_path / "out")
        return result, {path.stem: pd.read_csv(path) for path in (tmp_path / "out").glob("*.csv")}

    return run


def test_every_second_is_predicted_and_blanked_ratings_are_not_trained_on(workload, tmp_path):
    log = write_log(
        tmp_path / "ann.csv", change=lambda time_s, rating: np.where(time_s // 120 == 2, np.nan, rating)
    )
    result, tables = workload(log, *QUICK, "--levels", 3)
    predictions, scores = tables["predictions"], tables["scores"]
    assert result.exit_code == 0
    assert list(predictions)[:5] == ["trip", "driver", "time_s", "level", "workload"]
    assert predictions.time_s.tolist() == list(range(601))
    assert set(predictions.level) == set(tables["levels"].level) == {"low", "medium", "high"}
    assert predictions.rating[240:360].isna().all()
    assert np.corrcoef(predictions.workload[240:360], rated_drive()[1][2400:3600:10])[0, 1] > 0.4
    assert scores.model.tolist() == ["context", "baseline"]
    assert scores.test_s.tolist() == [480, 480]
    assert predictions.held_out_workload.corr(predictions.rating) == pytest.approx(
        scores.correlation[0], abs=1e-4
    )
    assert tables["confusion"].seconds.sum() == 2 * 480
    assert tables["clusterings"].method.tolist() == ["c-means", "c-means", "dbscan"]


def test_each_file_is_its_own_driver_and_an_unrated_one_gets_the_pooled_model(workload, tmp_path):
    logs = write_log(tmp_path / "a" / "log.csv"), write_log(tmp_path / "b" / "log.csv", 1, 200, rated=False)
    result, tables = workload(*logs, *QUICK)
    caveats = tables["predictions"].fillna({"caveat": ""}).groupby("driver").caveat.first()
    assert result.exit_code == 0
    assert caveats["log"] == ""
    assert caveats["log (b)"].startswith("Not personal")


def test_ratings_from_a_file_train_a_model_for_the_drivers_other_trips(workload, tmp_path):
    drive, rating = rated_drive()
    pd.DataFrame({"time_s": drive.time_s[200::10] - 20, "rating": rating[200::10]}).to_csv(
        path := tmp_path / "r.csv", index=False
    )
    logs = (
        write_log(tmp_path / "monday.csv", rated=False),
        write_log(tmp_path / "friday.csv", 1, 200, rated=False),
    )
    result, tables = workload(*logs, *QUICK, "--driver", "Ann", "--ratings", path, "--offset", 20)
    predictions = tables["predictions"]
    assert result.exit_code == 0
    assert predictions.rating[20:600].tolist() == rating[200:6000:10].tolist()
    assert predictions.groupby(["driver", "trip"]).size().to_dict() == {
        ("Ann", "friday"): 201,
        ("Ann", "monday"): 601,
    }
    assert predictions.caveat.isna().equals(predictions.trusted) and predictions.trusted[20:600].all()


def test_constant_ratings_and_a_broken_file_are_refused_while_the_rest_is_written(workload, tmp_path):
    flat = write_log(tmp_path / "flat.csv", 1, 200, change=lambda _, rating: 0 * rating + 5)
    (broken := tmp_path / "broken.csv").write_text("nothing\n")
    result, tables = workload(flat, broken, write_log(tmp_path / "ann.csv"), *QUICK)
    assert result.exit_code == 1
    assert "flat: every rating is 5" in result.stderr and "broken.csv" in result.stderr
    assert tables["scores"].query("used").driver.tolist() == ["ann"]


def test_with_no_ratings_at_all_it_says_how_to_give_some(workload, tmp_path):
    result, tables = workload(write_log(tmp_path / "ann.csv", 1, 200, rated=False))
    assert (result.exit_code, tables) == (1, {})
    assert "--ratings FILE" in result.stderr


@pytest.mark.parametrize("words", [("--levels", 1), ("--model", "forest"), ("--offset", 3)])
def test_wrong_usage_ends_with_status_2(workload, words):
    assert workload("log.csv", *words)[0].exit_code == 2
