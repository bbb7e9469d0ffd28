import multiprocessing
import os
import signal
import time
from functools import partial
from operator import call

import pytest

from roadjury.engine.batch import run_batch
from roadjury.engine.errors import Cancelled


def results(items, **options):
    return sorted(run_batch(call, items, **options), key=lambda outcome: outcome.index)


def test_a_little_work_stays_in_this_process():
    assert {outcome.result for outcome in results([os.getpid] * 20)} == {os.getpid()}


def test_an_error_in_one_item_is_reported_and_the_rest_are_done():
    good, bad, last = results([partial(int, "1"), partial(int, "x"), partial(int, "3")])
    assert (good.result, last.result) == (1, 3) and "ValueError" in str(bad.error)


def test_an_item_that_kills_its_worker_takes_no_other_with_it():
    items = [partial(int, "1"), partial(signal.raise_signal, signal.SIGTERM), *[partial(int, "3")] * 4]
    outcomes = results(items, workers=2)
    assert [outcome.result for outcome in outcomes] == [1, None, 3, 3, 3, 3]
    assert "crashed" in str(outcomes[1].error)


def test_cancelling_ends_the_workers():
    def cancel(share):
        raise Cancelled

    before = set(multiprocessing.active_children())
    with pytest.raises(Cancelled):
        results([partial(time.sleep, 600)] * 4, progress=cancel, workers=2)
    assert set(multiprocessing.active_children()) <= before


def test_many_short_items_are_each_done_once(monkeypatch):
    monkeypatch.setattr("roadjury.engine.batch.usable_cores", lambda: 2)
    outcomes = results([partial(time.sleep, 0.01), os.getpid] * 300)
    assert [outcome.index for outcome in outcomes] == list(range(600))
    assert len({outcome.result for outcome in outcomes} - {None}) == 2
