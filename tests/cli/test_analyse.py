import shutil
import subprocess
import sys

import pandas as pd
import pytest

from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.sessions.study import Study


@pytest.fixture
def logs(tmp_path):
    folder = tmp_path / "fahrten für März"
    folder.mkdir()
    for seed in range(3):
        write_plain_csv(simulate_drive(seed, 90), folder / f"trip {seed}.csv")
    return folder


def test_a_steady_drive_gives_the_documented_tables(roadjury, tmp_path):
    (tmp_path / "steady.csv").write_text(
        "time_s,x_m,y_m\n" + "".join(f"{t / 10},{t * 1.4},0\n" for t in range(201))
    )
    assert (
        roadjury(
            "analyse", tmp_path / "steady.csv", "--profile", "published", "--out", tmp_path / "out"
        ).exit_code
        == 0
    )
    windows, trips = (pd.read_csv(tmp_path / "out" / f"{name}.csv") for name in ("windows", "trips"))
    assert ",".join(windows.columns).startswith(
        "trip,start_s,end_s,mean_speed_kmh,mean_accel_ms2,mean_decel_ms2,std_lateral_jerk_ms3,score_low,score_high,score,style"
    )
    assert windows.start_s.tolist() == [0, 5, 10, 15]
    assert windows.mean_speed_kmh.tolist() == pytest.approx([50.4] * 4, abs=1e-3)
    assert trips.iloc[0, :9].tolist() == pytest.approx(
        ["steady", str(tmp_path / "steady.csv"), 20, 0.28, 1, 0.5, 0, 1, 0], abs=1e-3
    )


def test_a_bad_file_is_named_and_the_rest_is_written(roadjury, logs, tmp_path):
    (logs / "broken.csv").write_bytes(bytes(range(256)) * 9)
    result = roadjury("analyse", logs, tmp_path / "absent.csv", "--out", tmp_path / "out")
    assert result.exit_code == 1 and "broken.csv" in result.stderr and "absent.csv" in result.stderr
    assert pd.read_csv(tmp_path / "out" / "trips.csv").trip.tolist() == ["trip 0", "trip 1", "trip 2"]


def test_files_of_the_same_name_stay_apart(roadjury, logs, tmp_path):
    shutil.copytree(logs, logs / "april")
    roadjury("analyse", logs, logs / "trip 0.csv", "--out", tmp_path / "out")
    assert pd.read_csv(tmp_path / "out" / "windows.csv").trip.nunique() == 6


@pytest.mark.parametrize(
    "words",
    [
        ["--filter", "best"],
        ["--column", "speed"],
        ["--window", "nan"],
        ["--study", "a", "--ratings", "b", "c"],
    ],
)
def test_wrong_usage_exits_with_2(roadjury, logs, tmp_path, words):
    assert roadjury("analyse", logs, *words, "--out", tmp_path / "out").exit_code == 2


def test_a_study_supplies_its_rules_while_it_is_open_elsewhere(roadjury, logs, tmp_path):
    study = Study.create(tmp_path / "strict.roadjury")
    study.panel.add_expert("Simulated expert", [9] * 135)
    roadjury("analyse", logs, "--study", study.path, "--out", tmp_path / "out")
    trips = pd.read_csv(tmp_path / "out" / "trips.csv")
    assert (trips.aggressive_share == 1).all() and trips.rule_base.str.startswith("Panel of 1").all()


def test_the_command_needs_neither_qt_nor_the_heavy_libraries(logs, tmp_path):
    command = [sys.executable, "-X", "importtime", "main.py", "analyse", logs, "--out", tmp_path / "out"]
    imported = {
        line.split()[-1]
        for line in subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    }
    assert "numpy" in imported and not imported & {"PySide6", "scipy", "sklearn"}


def test_a_dask_cluster_gives_the_same_tables(roadjury, logs, tmp_path):
    from distributed import LocalCluster

    (logs / "empty.csv").touch()
    local = roadjury("analyse", logs, "--out", tmp_path / "local")
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        remote = roadjury(
            "analyse", logs, "--scheduler", cluster.scheduler_address, "--out", tmp_path / "remote"
        )
    assert local.exit_code == remote.exit_code == 1 and "empty.csv" in remote.stderr
    for name in ("windows.csv", "episodes.csv", "trips.csv"):
        assert (tmp_path / "local" / name).read_bytes() == (tmp_path / "remote" / name).read_bytes()


@pytest.mark.parametrize("content", ["apples,pears\n1,2\n3,4\n", ""])
def test_a_bad_log_in_an_archive_is_refused_as_in_a_folder(roadjury, logs, tmp_path, content):
    (logs / "broken.csv").write_text(content)
    archive = shutil.make_archive(tmp_path / "logs", "zip", logs)
    result = roadjury("analyse", archive, "--out", tmp_path / "out")
    assert result.exit_code == 1 and "broken.csv" in result.stderr
    assert len(pd.read_csv(tmp_path / "out" / "trips.csv")) == 3
