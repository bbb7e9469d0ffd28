import threading

from roadjury.engine.errors import InputError
from roadjury.engine.messages import verbatim
from roadjury.gui.state.jobs import Jobs


def test_work_runs_off_the_ui_thread_and_its_result_arrives_on_it(qtbot):
    jobs, seen = Jobs(), []
    jobs.run(
        "a",
        "",
        lambda _: threading.current_thread(),
        lambda worker: seen.extend([worker, threading.current_thread()]),
    )
    qtbot.waitUntil(lambda: bool(seen))
    assert seen[0] is not threading.main_thread() and seen[1] is threading.main_thread()


def test_a_replaced_job_cannot_deliver_its_late_result(qtbot):
    jobs, seen, release = Jobs(), [], threading.Event()
    jobs.run("a", "", lambda _: release.wait(10) and "old", seen.append)
    old = jobs.running["a"]
    jobs.run("a", "", lambda _: "new", seen.append)
    release.set()
    qtbot.waitUntil(lambda: old.finished.is_set() and not jobs.running)
    qtbot.wait(50)
    assert seen == ["new"]


def test_cancelling_stops_the_work_at_its_next_progress_call(qtbot):
    def endless(progress):
        while True:
            progress(0.5)

    jobs = Jobs()
    jobs.run("a", "", endless, print)
    job = jobs.running["a"]
    jobs.cancel("a")
    assert job.finished.wait(10) and not jobs.running


def test_items_arrive_in_order_before_a_refusal(qtbot):
    def work(_):
        yield from range(500)
        raise InputError(verbatim("no more"))

    jobs, seen = Jobs(), []
    jobs.stream("a", "", work, seen.extend, lambda error: seen.append(str(error)))
    qtbot.waitUntil(lambda: not jobs.running)
    assert seen == [*range(500), "no more"]
