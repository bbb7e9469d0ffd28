"""The workload of a drive that is still going on."""

from copy import deepcopy

import numpy as np

from roadjury.engine.trips.trip import Trip
from roadjury.engine.workload.fragments import fragments_of
from roadjury.engine.workload.history import History
from roadjury.engine.workload.model import WorkloadModel, WorkloadTrace


class GrowingTrace:
    def __init__(self, model: WorkloadModel) -> None:
        self._model, self._history = model, History()
        self._estimate, self._familiar = np.empty(0), np.empty(0, bool)

    def extend(self, tail: Trip, tail_start_s: int, settled_s: int) -> WorkloadTrace:
        """The whole drive's trace. `tail` is its last minutes, on a clock that starts at `tail_start_s`.

        Seconds before `settled_s` are estimated for good, and later ones again by the next call.
        """
        samples = fragments_of(tail).samples[len(self._estimate) - tail_start_s :]
        settling, newest = np.split(samples, [settled_s - len(self._estimate)])
        estimate, familiar = self._model.assess(settling, self._history)
        self._estimate = np.append(self._estimate, estimate)
        self._familiar = np.append(self._familiar, familiar)
        estimate, familiar = self._model.assess(newest, deepcopy(self._history))
        return WorkloadTrace(
            self._model, np.append(self._estimate, estimate), np.append(self._familiar, familiar)
        )
