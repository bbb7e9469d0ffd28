import numpy as np
import pytest

from roadjury.engine.workload.model import workload_trace
from roadjury.engine.workload.ratings import Ratings
from roadjury.sessions.study import Study
from roadjury.sessions.workload.store import RECORDED
from roadjury.sessions.workload.summaries import summarise_workloads, unsummarised_ids, workload_summaries
from roadjury.sessions.workload.tables import ratings_table, seconds_table
from roadjury.sessions.workload.training import train_study
from tests.workload_samples import QUICK, write_log


@pytest.fixture
def study(tmp_path):
    with Study.create(tmp_path / "study.roadjury") as study:
        study.trips.add(write_log(tmp_path / "ann.csv"))
        study.trips.add(write_log(tmp_path / "bo.csv", 1, 200, rated=False))
        assert summarise_workloads(study) == 0 and workload_summaries(study).empty
        study.workload.put(train_study(study, None, QUICK))
        yield study


def test_stored_models_are_applied_once_and_again_after_training(study):
    assert [summarise_workloads(study), summarise_workloads(study)] == [2, 0]
    ann, bo = workload_summaries(study).itertuples()
    trace = workload_trace(study.workload.model_for("ann"), study.trips.record(ann.Index).load())
    assert (ann.high_workload_share, ann.workload_caveat) == (trace.high_share, "")
    assert np.isnan(bo.high_workload_share) and "Untested" in bo.workload_caveat
    study.workload.put(train_study(study, None, QUICK))
    assert workload_summaries(study).empty and unsummarised_ids(study) == [1, 2]


def test_a_trip_given_to_another_driver_is_summarised_by_that_drivers_model(study):
    summarise_workloads(study)
    study.trips.update([2], driver="ann")
    assert list(workload_summaries(study).index) == [1]
    assert summarise_workloads(study) == 1
    assert workload_summaries(study).workload_trusted_share[2] > 0


def test_a_missing_log_is_noted_without_its_path_and_not_tried_again(study, tmp_path):
    (tmp_path / "ann.csv").unlink()
    assert [summarise_workloads(study), summarise_workloads(study)] == [2, 0]
    caveat = workload_summaries(study).workload_caveat[1]
    assert "could not be read" in caveat and "ann.csv" not in caveat


def test_recorded_ratings_and_each_second_come_as_tables(study, tmp_path):
    study.workload.set_ratings(2, Ratings.until(np.array([10.0, 30]), np.array([200.0, 700]), 45), RECORDED)
    assert ratings_table(study).to_numpy().tolist() == [
        ["bo", "bo", 10, 30, 200, "recorded"],
        ["bo", "bo", 30, 45, 700, "recorded"],
    ]
    (tmp_path / "ann.csv").unlink()
    seconds, refusals = seconds_table(study)
    assert (len(seconds), seconds.rating[35], len(refusals)) == (201, 700, 1)
