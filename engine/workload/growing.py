"""The workload of a drive that is still going on."""

import numpy as np

from roadjury.engine.trips.trip import Trip
from roadjury.engine.workload.fragments import fragments_of
from roadjury.engine.workload.model import Estimator, WorkloadModel, WorkloadTrace


class GrowingTrace:
    def __init__(self, model: WorkloadModel) -> None:
        self._model, self._estimator = model, Estimator(model.predictor)
        self._settled = np.empty(0)

    def extend(self, tail: Trip, tail_start_s: int, settled_s: int) -> WorkloadTrace:
        """The whole drive's trace. `tail` is its last minutes, on a clock that starts at `tail_start_s`.

        Seconds before `settled_s` are estimated for good, and later ones again by the next call.
        """
        samples = fragments_of(tail).samples[len(self._settled) - tail_start_s :]
        settling, newest = np.split(samples, [settled_s - len(self._settled)])
        self._settled = np.append(self._settled, self._estimator.advance(settling))
        estimate = np.append(self._settled, self._estimator.preview(newest))
        return WorkloadTrace(estimate, self._model.levels, self._model.caveat)
