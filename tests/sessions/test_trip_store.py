import shutil

import numpy as np
import pytest

from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.engine.workload.ratings import Ratings
from roadjury.sessions.miscounts import copies
from roadjury.sessions.relinking import find_moved, relink
from roadjury.sessions.study import Study
from roadjury.sessions.trip_files import ImportRequest, import_file
from roadjury.sessions.trip_store import TripStore
from roadjury.sessions.workload_store import RECORDED, WorkloadStore


@pytest.fixture
def study(tmp_path):
    study = Study.create(tmp_path / "study.roadjury")
    yield study
    study.close()


@pytest.fixture
def log(tmp_path):
    write_plain_csv(simulate_drive(1, 300), tmp_path / "log.csv")
    return tmp_path / "log.csv"


def add(study, path, **how):
    return TripStore(study).put(import_file(ImportRequest(path, study.measure_settings)), **how)


def rate(study, trip_id):
    WorkloadStore(study).set_ratings(trip_id, Ratings(np.array([0.0]), np.array([5.0])), RECORDED)


def trips(study):
    return [(r.id, round(r.duration_s, -1), r.file_problem()) for r in TripStore(study).records()]


def keep_rows(log, count):
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:count]))


def test_a_log_that_has_grown_stays_one_trip(study, log):
    whole = log.read_text()
    keep_rows(log, 1002)
    rate(study, *add(study, log))
    log.write_text(whole)
    add(study, log)
    assert (trips(study), TripStore(study).rated_ids()) == ([(1, 300, None)], {1})


@pytest.mark.parametrize(
    ("renew_only", "is_rated", "expected"),
    [
        (False, False, [(1, 300, "missing"), (2, 200, None)]),
        (False, True, [(1, 300, "missing"), (2, 200, None)]),
        (True, True, [(1, 300, "missing"), (2, 200, None)]),
        (True, False, [(1, 200, None)]),
    ],
)
def test_another_drive_under_the_same_name_takes_no_trip_and_no_ratings(
    study, log, renew_only, is_rated, expected
):
    add(study, log)
    if is_rated:
        rate(study, 1)
    write_plain_csv(simulate_drive(2, 200), log)
    for _ in range(2):
        add(study, log, renew_only=renew_only)
        assert (trips(study), TripStore(study).rated_ids()) == (expected, {1} if is_rated else set())


@pytest.mark.parametrize("renew_only", [False, True])
def test_a_file_relinked_under_another_name_is_still_renewed(study, log, renew_only):
    add(study, log)
    store, renamed = TripStore(study), log.rename(log.with_name("renamed.csv"))
    relink(store, find_moved(store.records(), log.parent, lambda _: None))
    keep_rows(renamed, 1002)
    add(study, renamed, renew_only=renew_only)
    assert trips(study) == [(1, 100, None)]


def test_of_identical_logs_the_one_worked_on_is_the_original(study, log):
    store = TripStore(study)
    for name in "abc":
        add(study, shutil.copy(log, log.with_name(f"{name}.csv")))
    for work, repeated in (
        (lambda: None, {2, 3}),
        (lambda: store.update([3], driver="Night shift"), {1, 2}),
        (lambda: rate(study, 2), {1, 3}),
    ):
        work()
        assert {record.id for record in copies(store.records(), store.rated_ids())} == repeated
