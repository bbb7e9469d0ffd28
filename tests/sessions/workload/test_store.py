import numpy as np
import pytest
from numpy.testing import assert_array_equal

from roadjury.engine.workload.model import workload_trace
from roadjury.engine.workload.ratings import Ratings
from roadjury.sessions.study import Study
from roadjury.sessions.trips.log_files import ImportRequest, import_file
from roadjury.sessions.trips.record import TripRecord
from roadjury.sessions.workload.store import RECORDED
from roadjury.sessions.workload.training import train_study
from tests.workload_samples import QUICK, rated_drive, write_log


def add(study, path, driver):
    trips = study.trips
    (trip_id,) = trips.put(import_file(ImportRequest(path, study.measure_settings)))
    trips.update([trip_id], driver=driver)
    return trips.record(trip_id)


@pytest.fixture
def study(tmp_path):
    study = Study.create(tmp_path / "study.roadjury")
    add(study, write_log(tmp_path / "rated.csv"), "Ann")
    add(study, write_log(tmp_path / "unrated.csv", 1, 200, rated=False), "Bo")
    yield study
    study.close()


@pytest.fixture
def store(study):
    store = study.workload
    assert store.model_for("Ann") is None
    store.put(train_study(study, None, QUICK))
    return store


def simulated_ratings():
    drive, rating = rated_drive(1, 200)
    return Ratings.sampled(drive.time_s, rating)


def test_models_and_ratings_are_the_same_after_reopening(study):
    trip, store = study.trips.records()[1], study.workload
    store.put(trained := train_study(study, None, QUICK))
    store.set_ratings(trip.id, ratings := simulated_ratings(), RECORDED)
    study.close()
    reopened = Study.read(study.path).workload
    before, after = (
        workload_trace(m, trip.load()) for m in (trained.personal["Ann"], reopened.model_for("Ann"))
    )
    assert_array_equal(before.estimate, after.estimate)
    assert_array_equal(reopened.ratings(trip.id).ratings.values, ratings.values)


def test_a_driver_has_the_pooled_model_until_their_own_is_trained(study, store):
    assert store.model_for("Ann").is_personal
    assert store.model_for("Bo").pooled_from == ("Ann",)
    keys = store.model_keys()
    store.set_ratings(study.trips.records()[1].id, simulated_ratings(), RECORDED)
    store.put(train_study(study, ["Bo"], QUICK))
    assert store.model_for("Bo").is_personal
    assert store.pooled_model().pooled_from == ("Ann", "Bo")
    assert store.model_keys()["Ann"] == keys["Ann"] and store.model_keys()[None] != keys[None]


def test_new_ratings_outdate_a_model_until_it_is_retrained_but_an_unrated_trip_does_not(study, store):
    trip = study.trips.records()[1]
    study.trips.update([trip.id], driver="Ann")
    assert not store.is_outdated("Ann")
    store.set_ratings(trip.id, simulated_ratings(), RECORDED)
    assert store.is_outdated("Ann")
    store.put(train_study(study, ["Ann"], QUICK))
    assert not store.is_outdated("Ann")
    assert store.model_for("Ann").trips == ("rated", "unrated")


def test_a_missing_rated_file_keeps_the_model_that_was_trained_on_it(study, store, tmp_path):
    add(study, write_log(tmp_path / "more.csv", 2, 200), "Ann")
    (tmp_path / "rated.csv").unlink()
    store.put(trained := train_study(study, None, QUICK))
    assert "rated.csv: the file is missing" in trained.problems[0]
    assert store.model_for("Ann").trips == ("rated",)


def test_one_unrated_log_stands_for_all_with_its_columns(study, tmp_path, monkeypatch):
    for seed in (2, 3):
        add(study, write_log(tmp_path / f"more {seed}.csv", seed, 200, rated=False), "Cy")
    add(study, write_log(tmp_path / "blank.csv", 2, 200, change=lambda _, rating: np.nan * rating), "Cy")
    add(study, write_log(tmp_path / "late.csv", 3, 200), "Cy")
    read, load = [], TripRecord.load
    monkeypatch.setattr(TripRecord, "load", lambda record: read.append(record.name) or load(record))
    assert train_study(study, None, QUICK).personal["Cy"].trips == ("late",)
    assert not {"more 2", "more 3"} & set(read)


def test_ratings_for_a_removed_trip_go_with_it_and_cannot_return(study):
    store, trip = study.workload, study.trips.records()[0]
    ratings = Ratings.until(np.zeros(1), np.ones(1), 5)
    store.set_ratings(trip.id, ratings, RECORDED)
    study.trips.remove([trip.id])
    store.set_ratings(trip.id, ratings, RECORDED)
    assert store.ratings(trip.id) is None


def test_training_again_replaces_a_damaged_model(study, store):
    with study.database.transaction() as changes:
        changes.execute("UPDATE workload_model SET model = '{'")
    assert store.model_for("Ann") is None
    store.put(train_study(study, None, QUICK))
    assert store.model_for("Ann").is_personal
