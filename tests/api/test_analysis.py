import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import roadjury as api
from roadjury.engine.simulate.driver import Harsh
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv


@pytest.fixture
def log(tmp_path):
    write_plain_csv(simulate_drive(1, 300, harsh=[Harsh.BRAKING]), tmp_path / "trip.csv")
    return tmp_path / "trip.csv"


def test_the_manuals_examples_run_without_qt_beside_a_users_own_modules(tmp_path):
    for name in ("engine", "cli", "main"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('a script of the user was imported')")
    paths = os.pathsep.join([str(tmp_path), str(Path(__file__).parents[2])])
    command = [sys.executable, Path(__file__).with_name("examples.py")]
    output = subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": paths}, text=True)
    assert re.search(r"Ran [1-9]\d* examples", output)


def test_the_tables_are_those_of_the_command(roadjury, log, tmp_path):
    roadjury(
        "analyse", log, "--window", 4, "--speed-limit", 70, "--format", "parquet", "--out", tmp_path / "out"
    )
    result = api.analyse(str(log), window_s=4, speed_limit_kmh=70)
    for name in ("trips", "windows", "episodes"):
        pd.testing.assert_frame_equal(
            getattr(result, name), pd.read_parquet(tmp_path / f"out/{name}.parquet")
        )
    assert len(result.episodes)


def test_a_dataframe_is_judged_as_its_file_is(log):
    pd.testing.assert_frame_equal(api.analyse(pd.read_csv(log)).windows, api.analyse(log).windows, atol=1e-4)


def test_one_refused_log_warns_and_all_refused_raise(log, tmp_path):
    (empty := tmp_path / "empty.csv").write_text("")
    with pytest.warns(api.RefusalWarning, match=r"empty\.csv"):
        assert list(api.analyse([log, empty]).trips.trip) == ["trip"]
    with pytest.raises(api.InputError, match=r"empty\.csv"):
        api.analyse(empty)


@pytest.mark.parametrize(
    "options",
    [
        {"window_s": 0},
        {"speed_limit_kmh": float("nan")},
        {"filter": "best"},
        {"profile": "none"},
        {"columns": {"a": "b"}},
    ],
)
def test_a_wrong_option_is_refused(log, options):
    with pytest.raises(api.InputError):
        api.analyse(log, **options)


def test_writing_never_replaces_the_log(log):
    result = api.analyse(trips := log.rename(log.with_name("trips.csv")))
    with pytest.raises(api.InputError, match="one of the inputs"):
        result.write(trips.parent)
