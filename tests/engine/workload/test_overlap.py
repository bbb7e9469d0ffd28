from types import SimpleNamespace

import numpy as np

from roadjury.engine.fuzzy.styles import AGGRESSIVE, CALM, NO_STYLE
from roadjury.engine.workload.levels import Levels
from roadjury.engine.workload.model import WorkloadTrace
from roadjury.engine.workload.overlap import find_overlap


def test_only_judged_seconds_with_an_estimate_count_towards_the_overlap():
    levels = Levels(np.array([0.5]), np.array([0.0, 1.0]), np.zeros(2), np.full(2, 0.5))
    estimate = np.array([0, 0, 0, 1, 1, 1, 1, np.nan, 0, 0, 1, 1, 1, 1, 1, 1, 1])
    windows = SimpleNamespace(start_s=np.array([0.0, 5, 10]), end_s=np.array([5.0, 10, 15]))
    verdicts = SimpleNamespace(windows=windows, style=np.array([CALM, AGGRESSIVE, NO_STYLE]))
    trace = WorkloadTrace(SimpleNamespace(levels=levels, fault=None), estimate, np.isfinite(estimate))
    overlap = find_overlap(trace, verdicts)
    assert overlap.stretches_s == [(5, 7)]
    assert (overlap.aggressive_share(high=True), overlap.aggressive_share(high=False)) == (2 / 4, 2 / 5)
    assert trace.high_share == 11 / 16
