"""The steps themselves run in every build: see packaging/checks."""

import os

from roadjury.sessions import selftest
from roadjury.sessions.storage.folders import settings_folder


def test_a_failed_step_is_named_and_the_rest_still_run(roadjury, monkeypatch):
    def steps(test):
        return {"rate": test.rate, "broken": lambda: 1 / 0, "merge": test.merge}

    monkeypatch.setattr(selftest.SelfTest, "steps", steps)
    result = roadjury("selftest", "--no-window")
    _, rate, broken, merge, total = result.stdout.splitlines()
    assert [line.split()[:2] for line in (rate, merge)] == [["ok", "rate"], ["ok", "merge"]]
    assert broken.startswith("FAILED broken")
    assert "ZeroDivisionError" in broken
    assert (total, result.exit_code) == ("2 passed, 1 failed", 1)


def test_it_works_in_a_folder_of_its_own_and_removes_it(roadjury, monkeypatch):
    home, used = os.environ["ROADJURY_HOME"], []
    monkeypatch.setattr(
        selftest.SelfTest, "steps", lambda _: {"look": lambda: used.append(settings_folder())}
    )
    assert roadjury("selftest", "--no-window").exit_code == 0
    assert not used[0].parent.exists()
    assert os.environ["ROADJURY_HOME"] == home


def test_a_misread_format_fails(roadjury, monkeypatch):
    def write_in_mph(drive, kind, folder):
        (folder / "log.csv").write_text("time_s,speed_mph\n" + "".join(f"{t},200\n" for t in range(120)))
        return folder / "log.csv"

    monkeypatch.setattr(selftest, "write_sample", write_in_mph)
    monkeypatch.setattr(selftest.SelfTest, "steps", lambda test: {"formats": test.read_formats})
    assert "GPX: the distance is" in roadjury("selftest", "--no-window").stdout
