import shutil
from dataclasses import replace

import numpy as np
import pytest

from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.engine.workload.ratings import Ratings
from roadjury.sessions.study import Study
from roadjury.sessions.trips.log_files import ImportRequest, import_file
from roadjury.sessions.trips.relinking import find_moved, relink
from roadjury.sessions.workload.store import RECORDED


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
    return study.trips.put(import_file(ImportRequest(path, study.measure_settings)), **how)


def rate(study, trip_id):
    study.workload.set_ratings(trip_id, Ratings(np.array([0.0]), np.array([5.0])), RECORDED)


def trips(study):
    return [(r.id, round(r.duration_s, -1), r.file_problem()) for r in study.trips.records()]


def keep_rows(log, count):
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:count]))


def test_a_log_that_has_grown_stays_one_trip(study, log):
    whole = log.read_text()
    keep_rows(log, 1002)
    rate(study, *add(study, log))
    log.write_text(whole)
    add(study, log)
    assert (trips(study), set(study.workload.rated_ids())) == ([(1, 300, None)], {1})


@pytest.mark.parametrize(
    ("renew_only", "is_rated", "expected"),
    [
        (False, False, [(1, 300, "missing"), (2, 200, None)]),
        (False, True, [(1, 300, "missing"), (2, 200, None)]),
        (True, True, [(1, 300, "missing"), (2, 200, None)]),
        (True, False, [(1, 300, "missing"), (2, 200, None)]),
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
        assert (trips(study), set(study.workload.rated_ids())) == (expected, {1} if is_rated else set())


@pytest.mark.parametrize("renew_only", [False, True])
def test_a_file_relinked_under_another_name_is_still_renewed(study, log, renew_only):
    add(study, log)
    store, renamed = study.trips, log.rename(log.with_name("renamed.csv"))
    relink(store, find_moved(store.records(), log.parent, lambda _: None))
    renamed.write_text(renamed.read_text() + "\n")
    add(study, renamed, renew_only=renew_only)
    assert trips(study) == [(1, 300, None)]


def test_of_identical_logs_the_one_worked_on_is_the_original(study, log):
    store = study.trips
    for name in "abc":
        add(study, shutil.copy(log, log.with_name(f"{name}.csv")))
    for work, repeated in (
        (lambda: None, {2, 3}),
        (lambda: store.update([3], driver="Night shift"), {1, 2}),
        (lambda: rate(study, 2), {1, 3}),
    ):
        work()
        assert {record.id for record in store.copies()} == repeated


@pytest.mark.parametrize("renew_only", [False, True])
@pytest.mark.parametrize("stub", ["standstill", "two rows", "its own first third"])
def test_a_stub_under_the_same_name_never_replaces_the_stored_trip(study, log, stub, renew_only):
    add(study, log)
    if stub == "standstill":
        log.write_text("time_s,speed_kmh\n" + "".join(f"{second},0\n" for second in range(20)))
    else:
        keep_rows(log, 3 if stub == "two rows" else 1002)
    add(study, log, renew_only=renew_only)
    assert len(trips(study)) == 2 and trips(study)[0][:2] == (1, 300)


@pytest.mark.parametrize("litter", [".DS_Store", "Thumbs.db", "desktop.ini", "._Location.csv", "dashcam.mp4"])
def test_litter_in_a_phone_export_does_not_change_the_trip(study, tmp_path, litter):
    (folder := tmp_path / "export").mkdir()
    (folder / "Location.csv").write_text("time_s,speed_kmh\n" + "".join(f"{s},50\n" for s in range(60)))
    (folder / "Metadata.csv").write_text("version,device\n2,phone\n")
    add(study, folder)
    (folder / litter).write_bytes(b"litter")
    assert trips(study) == [(1, 60, None)]


def test_files_of_one_name_cost_the_same_number_of_queries_each(study, log, monkeypatch):
    imported, queries, query = (
        import_file(ImportRequest(log, study.measure_settings)),
        [],
        study.database.query,
    )
    monkeypatch.setattr(study.database, "query", lambda *words: queries.append(words) or query(*words))
    costs = []
    with study.transaction():
        for number in range(40):
            queries.clear()
            study.trips.put(replace(imported, path=log.parent / str(number) / "data" / log.name))
            costs.append(len(queries))
    assert costs[5] == costs[-1] and len(set(study.trips.names().values())) == 40
