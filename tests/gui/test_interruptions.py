"""Each kind of job, interrupted. The `window` fixture fails on a slot's error or a hung thread."""

import threading

import pytest

from benchmarks.stalls import JOBS, page
from roadjury.gui.state.jobs import Job
from roadjury.gui.widgets import dialogs
from roadjury.sessions.study import Study


@pytest.fixture(params=JOBS)
def release(request, window, demo, tmp_path, qtbot, monkeypatch):
    """Starts the job and holds it at its first progress call, until the returned function is called."""
    gate, progress = threading.Event(), Job.progress
    monkeypatch.setattr(Job, "progress", lambda job, share: gate.wait(60) and progress(job, share))
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    monkeypatch.setattr(dialogs, "ask_folder", lambda *_: tmp_path / "cards")
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *args: tmp_path / f"out{next(iter(args[3]))}")
    window.workspace.study.set_setting("workload_training", {"learner": "context"})
    window.workspace.trips.remove(list(window.workspace.trips.names())[6:])  # Six keep the jobs short.
    JOBS[request.param](window)
    qtbot.waitUntil(lambda: bool(window.workspace.jobs.running))
    yield gate.set
    gate.set()


def test_closing_the_window_leaves_a_whole_study(window, release):
    assert window.close()
    release()
    reopened = Study.open(window.workspace.study.path)
    assert reopened.problem is None and reopened.database.query("SELECT count(*) FROM trip")[0][0] == 6


def test_a_deleted_trip_and_expert_do_not_come_back(window, release, settle):
    workspace = window.workspace
    workspace.trips.remove([1])
    workspace.panel.remove(workspace.panel.experts()[:1], "Left the panel")
    release()
    settle()
    fleet = page(window, "fleet")
    settle()
    assert fleet.whole.total.trips == 5 and "Simulated commute" not in workspace.trips.names().values()
    assert page(window, "trip").title.text() != "Simulated commute"
    assert workspace.jury.rule_base.name.startswith("Panel of 7")
