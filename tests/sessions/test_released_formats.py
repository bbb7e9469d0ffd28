"""A study of each released format, with simulated contents, must open whole in every later release."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from roadjury.engine.panel.owa import Quantifier
from roadjury.engine.pipeline import MeasureSettings
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.engine.trips.trip import ColumnChoice, Role
from roadjury.engine.workload.model import Estimator
from roadjury.sessions.panel.packs import Pack
from roadjury.sessions.study import Study

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(params=[1])
def study(request, tmp_path):
    return Study.open(shutil.copy(FIXTURES / f"format_{request.param}.roadjury", tmp_path / "old.roadjury"))


def test_its_settings_are_there(study):
    assert (study.problem, study.speed_limit_kmh, study.measure_settings) == (
        None,
        80,
        MeasureSettings("savgol"),
    )
    assert (study.profile.name, study.profile.fingerprint) == ("road", "bba4478e")


def test_its_rounds_comments_and_frozen_rules_are_there(study):
    store = study.panel
    assert store.panel(1).ratings.tolist() == [[term] * 135 for term in (2, 5, 8)]
    assert store.panel().ratings[:, 0].tolist() == [2, 5, 1] and store.quantifier == Quantifier(0.3, 0.8)
    assert list(store.comments()[0].values()) == ["Barely moving"]
    assert store.rule_bases()["frozen:Round one"].values == pytest.approx([7 / 9] * 135)


def test_its_trips_are_there_without_their_files(study):
    store = study.trips
    first = store.records()[0]
    assert (len(store), first.driver, first.label) == (3, "Simulated driver 1", "normal")
    assert first.read_options.columns == {Role.SPEED: ColumnChoice("speed_kmh", "km/h")}
    assert store.measured(first).windows.features[:, 0].mean() == pytest.approx(73.625182)


def test_its_workload_models_predict_what_they_did(study):
    store = study.workload
    samples = np.linspace(0, 1, 20 * 8 * 4).reshape(20, 8, 4) * [20, 1, 1, 1]
    models = [*store.personal_models().values(), store.pooled_model()]
    estimates = [Estimator(model.predictor).advance(samples)[-1] for model in models]
    assert estimates == pytest.approx([410, 498, 274.736842, 455.067708])
    assert store.ratings(1).ratings.values.sum() == 66420


@pytest.mark.parametrize(("kind", "name"), [(Study, "format_1.roadjury"), (Pack, "format_1.rjpack")])
def test_reading_changes_nothing_and_opening_migrates_after_a_backup(kind, name, tmp_path):
    path = shutil.copy(FIXTURES / name, tmp_path / name)
    original = path.read_bytes()
    ratings = kind.read(path).panel.panel().ratings
    assert path.read_bytes() == original and list(tmp_path.glob("format*")) == [path]
    for _ in range(2):
        with kind.open(path) as opened:
            opened.set_setting("written", True)
            assert np.array_equal(opened.panel.panel().ratings, ratings) and ratings.any()
    (backup,) = (tmp_path / "format_1 backups").iterdir()
    assert backup.read_bytes() == original and kind.read(path).setting("written")


def test_a_study_whose_backup_cannot_be_written_stays_as_it_was(tmp_path):
    path = shutil.copy(FIXTURES / "format_1.roadjury", tmp_path / "old.roadjury")
    (tmp_path / "old backups").write_text("a file in the folder's way")
    study = Study.open(path)
    assert study.problem and len(study.trips) == 3
    assert path.read_bytes() == (FIXTURES / "format_1.roadjury").read_bytes()


@pytest.mark.parametrize("command", ["report", "consensus", "analyse"])
def test_the_commands_take_a_study_of_format_1(roadjury, tmp_path, command):
    path = shutil.copy(FIXTURES / "format_1.roadjury", tmp_path / "old.roadjury")
    write_plain_csv(simulate_drive(1, 120), tmp_path / "log.csv")
    inputs = [tmp_path / "log.csv", "--study", path] if command == "analyse" else [path]
    assert roadjury(command, *inputs, "--out", tmp_path / "out.html").exit_code == 0
