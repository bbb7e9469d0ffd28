import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from roadjury.engine.errors import InputError
from roadjury.sessions.storage.file_format import Topic
from roadjury.sessions.study import Study


@pytest.fixture(params=["study", "étude #1 50% 研究?" if os.name == "posix" else "étude #1 50% 研究"])
def path(request, tmp_path):
    path = tmp_path / "stick" / f"{request.param}.roadjury"
    study = Study.create(path)
    study.set_setting("first", 1)
    study.close()
    return path


def edit(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql)


def test_a_change_is_on_disk_before_the_call_returns(path):
    Study.open(path).set_setting("second", 2)
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("SELECT value FROM setting WHERE key = 'second'").fetchone() == ("2",)
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("delete",)


def test_a_failed_transaction_changes_nothing(path):
    study = Study.open(path)
    with pytest.raises(ZeroDivisionError), study.transaction():
        study.set_setting("first", 5)
        study.set_setting("second", 1 / 0)
    assert study.setting("first") == Study.read(path).setting("first") == 1


def test_an_unplaced_study_reaches_the_disk_with_its_first_change_and_replaces_nothing(path):
    study = Study.untitled(path)
    assert list(path.parent.iterdir()) == [path]
    study.set_setting("first", 7)
    assert (Study.read(study.path).setting("first"), Study.read(path).setting("first")) == (7, 1)


def test_a_new_study_never_replaces_a_file(path):
    with pytest.raises(InputError, match="never replaces"):
        Study.create(path)
    assert Study.read(path).setting("first") == 1


@pytest.mark.parametrize("twin", ["another study", "a copy with as many commits", "half a study"])
def test_a_file_copied_over_the_open_study_is_left_whole_and_the_work_is_kept(path, tmp_path, twin):
    other = tmp_path / "other.roadjury"
    theirs = Study.create(other) if twin == "another study" else Study.open(shutil.copy(path, other))
    study, problems = Study.open(path), []
    study.database.on_problem = problems.append
    study.set_setting("second", "ours")
    theirs.set_setting("second", "theirs")
    copied = other.read_bytes()[: 5000 if twin == "half a study" else None]
    path.write_bytes(copied)
    study.set_setting("third", 3)
    assert problems and study.has_unsaved_changes and path.read_bytes() == copied
    with pytest.raises(InputError, match="never replaces"):
        study.save_as(path)
    study.save_as(tmp_path / "rescued.roadjury")
    rescued = Study.read(tmp_path / "rescued.roadjury")
    assert (rescued.setting("second"), rescued.setting("third")) == ("ours", 3)


def test_a_change_by_another_tool_is_noticed_before_writing(path):
    study = Study.open(path)
    edit(path, "UPDATE setting SET value = '9' WHERE key = 'first'")
    with pytest.raises(InputError, match="another program has changed"):
        study.set_setting("second", 2)


SPOILERS = {
    "cut in half": (lambda p: os.truncate(p, p.stat().st_size // 2), "damaged"),
    "last bytes cut": (lambda p: os.truncate(p, p.stat().st_size - 9), "damaged"),
    "empty": (lambda p: p.write_bytes(b""), "not a RoadJury study"),
    "text": (lambda p: p.write_text("time,speed\n" * 99), "not a RoadJury study"),
    "foreign": (lambda p: edit(p, "PRAGMA application_id = 7"), "not a RoadJury study"),
    "newer": (lambda p: edit(p, "PRAGMA user_version = 99"), "newer RoadJury"),
    "with code": (
        lambda p: edit(p, "CREATE TRIGGER t AFTER INSERT ON setting BEGIN DELETE FROM trip; END"),
        "damaged",
    ),
}


@pytest.mark.parametrize("kind", SPOILERS)
def test_an_unusable_file_is_refused_by_name_and_left_untouched(path, kind):
    spoil, cause = SPOILERS[kind]
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(InputError, match=cause) as refusal:
        Study.open(path)
    assert str(path) in str(refusal.value)
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def fill_the_disk(study):
    pages = study.database._file.execute("PRAGMA page_count").fetchone()[0]
    study.database._file.execute(f"PRAGMA max_page_count = {pages}")


def pull_the_stick(study):
    if os.name != "posix":
        pytest.skip("an open file cannot be removed here")
    shutil.rmtree(study.path.parent)


@pytest.mark.parametrize(("fault", "cause"), [(fill_the_disk, "disk is full"), (pull_the_stick, "removed")])
def test_a_failing_disk_is_reported_at_once_and_everything_can_be_saved_elsewhere(
    path, tmp_path, fault, cause
):
    study, problems = Study.open(path), []
    study.database.on_problem = problems.append
    fault(study)
    study.set_setting("second", "x" * 50_000)
    assert cause in str(problems[0]) and study.has_unsaved_changes
    study.save_as(tmp_path / "rescued.roadjury")
    study.set_setting("third", 3)
    rescued = Study.read(tmp_path / "rescued.roadjury")
    assert (rescued.setting("first"), len(rescued.setting("second")), rescued.setting("third")) == (
        1,
        50_000,
        3,
    )
    assert len(problems) == 1 and not study.has_unsaved_changes


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_read_only_folder_is_reported_on_opening(path):
    # Root may write anywhere, so the child gives up being root once it is in the folder.
    script = """if True:
        import os, sys; from pathlib import Path; from roadjury.sessions.study import Study
        import filelock
        study, number = Study._load(sys.argv[1])
        if os.getuid() == 0: os.setuid(65534)
        study.database.start_saving(number)
        print(study.problem, study.setting("first"))"""
    path.parent.chmod(0o555)
    output = subprocess.check_output([sys.executable, "-c", script, path], text=True)
    path.parent.chmod(0o755)
    assert output.endswith("its folder is read-only 1\n")


def test_a_second_program_is_told_at_once_and_cannot_overwrite_the_first(path):
    first = Study.open(path)
    path.read_bytes()  # As a file dialog does. It drops every lock that SQLite holds in this process.
    script = """if True:
        import sys; from pathlib import Path; from roadjury.sessions.study import Study
        print(ascii(str(Study.open(Path(sys.argv[1])).problem)))"""
    assert "open in another program" in subprocess.check_output(
        [sys.executable, "-c", script, path], text=True
    )
    second = Study.open(path)
    with pytest.raises(InputError, match="open in another program"):
        second.set_setting("first", 2)
    with pytest.raises(InputError, match="never replaces"):
        second.save_as(path)
    first.set_setting("first", 3)
    assert Study.read(path).setting("first") == 3


def test_each_change_is_announced_once_with_its_topics(path):
    study, heard = Study.open(path), []
    unsubscribe = study.subscribe(heard.append)
    with study.transaction():
        study.panel.add_expert("Simulated expert", [9] * 135)
        study.speed_limit_kmh = 80
    with pytest.raises(ZeroDivisionError), study.transaction():
        study.panel.add_expert(str(1 / 0))
    unsubscribe()
    study.speed_limit_kmh = 90
    assert heard == [{Topic.PANEL, Topic.SETTINGS}]


def test_the_jury_follows_the_study_and_a_rollback(path):
    study = Study.open(path)
    published = study.jury.rule_base.values
    with pytest.raises(ZeroDivisionError), study.transaction():
        study.panel.add_expert("Simulated expert", [9] * 135)
        assert (study.jury.rule_base.values == 1).all()
        raise ZeroDivisionError
    assert np.array_equal(study.jury.rule_base.values, published)
