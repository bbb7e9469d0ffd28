import shutil
from datetime import datetime, timedelta

import pytest

from roadjury.sessions.study import Study
from roadjury.sessions.trips import importing


def write_log(path, start=None, form="%Y-%m-%d %H:%M:%S", speed_kmh=50):
    times = [f"{start + timedelta(seconds=s):{form}}" if start else s for s in range(60)]
    path.parent.mkdir(parents=True, exist_ok=True)
    header = "timestamp" if start else "time_s"
    path.write_text(f"{header},speed_kmh\n" + "".join(f"{time},{speed_kmh}\n" for time in times))
    return path


@pytest.fixture
def add(roadjury, tmp_path):
    return lambda *words: roadjury("add", tmp_path / "fleet.roadjury", tmp_path / "logs", *words)


@pytest.fixture
def stored(tmp_path):
    def columns(*names):
        with Study.read(tmp_path / "fleet.roadjury") as study:
            assert study.fleet.waiting() == 0
            return study.fleet.load().trips[list(names)].fillna("").to_numpy().tolist()

    return columns


def test_a_second_night_reads_only_what_is_new(add, stored, tmp_path, monkeypatch):
    write_log(tmp_path / "logs/Ann/2026/03/log.csv", datetime(2026, 3, 2, 8))
    assert add("--driver-from-folder").exit_code == 0
    new, read, import_file = write_log(tmp_path / "logs/Bo/log.csv", speed_kmh=60), [], importing.import_file
    monkeypatch.setattr(importing, "import_file", lambda each: read.append(each.path) or import_file(each))
    assert "Read 1 trip and skipped 1" in add("--driver-from-folder").output
    assert read == [new]
    assert stored("driver", "start_time") == [["Ann", "2026-03-02T08:00:00"], ["Bo", ""]]


def test_a_log_that_was_archived_or_copied_is_not_counted_twice(add, stored, tmp_path):
    first = write_log(tmp_path / "logs/a.csv")
    add()
    shutil.copy(first, tmp_path / "logs/copy.csv")
    add()
    (tmp_path / "logs/copy.csv").unlink()
    moved = first.rename(tmp_path / "logs/archived.csv")
    add()
    assert stored("trip") == [["a"]]
    assert Study.read(tmp_path / "fleet.roadjury").trips.record(1).file == moved


def test_a_correction_by_hand_outlasts_the_next_night(add, stored, tmp_path):
    write_log(tmp_path / "logs/Ann/log.csv")
    add("--driver-from-folder")
    with Study.open(tmp_path / "fleet.roadjury") as study:
        study.trips.assign_driver([1], "Bo")
    add("--driver-from-folder")
    assert stored("driver") == [["Bo"]]


def test_a_pattern_and_a_roster_together_name_vehicle_and_driver(add, stored, tmp_path):
    for speed, name in enumerate(("van1_20260302-0800", "van1_20260303-0800", "van2_20260303-0800"), 50):
        write_log(tmp_path / f"logs/{name}.csv", speed_kmh=speed)
    roster = tmp_path / "logs/roster.csv"
    roster.write_text("Vehicle;Driver;From;To\nVAN1;Ann;2026-03-01;2026-03-02\nvan1;Bo;2026-03-03;\n")
    assert add("--pattern", "{vehicle}_{date}", "--roster", roster, "--tag", "north").exit_code == 0
    assert stored("vehicle", "driver", "start_time", "tags") == [
        ["van1", "Ann", "2026-03-02T08:00:00", "north"],
        ["van1", "Bo", "2026-03-03T08:00:00", "north"],
        ["van2", "van2_20260303-0800", "2026-03-03T08:00:00", "north"],
    ]


@pytest.mark.parametrize(
    ("form", "flag"), [("%d/%m/%Y %H:%M:%S", "--day-first"), ("%m/%d/%Y %H:%M:%S", "--month-first")]
)
@pytest.mark.parametrize("settled_by", ["a later log", "an answer"])
def test_an_ambiguous_date_is_asked_about_until_it_is_settled(add, stored, tmp_path, form, flag, settled_by):
    write_log(tmp_path / "logs/a.csv", datetime(2026, 3, 4, 8), form)
    assert "4 March 2026" in add().output and stored("start_time") == [[""]]
    if settled_by == "an answer":
        add(flag)
    write_log(tmp_path / "logs/b.csv", datetime(2026, 3, 5 if settled_by == "an answer" else 25, 8), form)
    assert "Warning" not in add().output
    assert stored("start_time")[0] == ["2026-03-04T08:00:00"] and stored("start_time")[1][0].startswith(
        "2026-03"
    )


def test_logs_that_disagree_on_the_order_settle_nothing(add, stored, tmp_path):
    write_log(tmp_path / "logs/a.csv", datetime(2026, 3, 4, 8), "%d/%m/%Y %H:%M:%S")
    write_log(tmp_path / "logs/b.csv", datetime(2026, 3, 25, 8), "%d/%m/%Y %H:%M:%S")
    write_log(tmp_path / "logs/c.csv", datetime(2026, 3, 26, 8), "%m/%d/%Y %H:%M:%S")
    assert "--day-first" in add().output and stored("start_time")[0] == [""]


def test_a_bad_log_is_reported_and_stops_no_other(add, stored, tmp_path):
    write_log(tmp_path / "logs/good.csv")
    (tmp_path / "logs/bad.csv").write_text("apples,pears\n1,2\n3,4\n")
    result = add()
    assert (result.exit_code, "bad.csv" in result.output, stored("trip")) == (1, True, [["good"]])


def test_a_log_given_in_place_of_the_study_is_left_alone(roadjury, tmp_path):
    before = (log := write_log(tmp_path / "a.csv")).read_bytes()
    assert roadjury("add", log, write_log(tmp_path / "b.csv")).exit_code == 1
    assert log.read_bytes() == before


def test_a_study_that_is_open_elsewhere_is_refused(add, tmp_path):
    write_log(tmp_path / "logs/a.csv")
    with Study.create(tmp_path / "fleet.roadjury") as study:
        assert add().exit_code == 1
        assert len(Study.read(study.path).trips) == 0
