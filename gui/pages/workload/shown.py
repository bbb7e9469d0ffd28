"""A trip as the Workload page shows it. Qt-free; `load_shown` reads the file, so it runs in a job."""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.kinematics.motion import Motion
from roadjury.engine.pipeline import measure
from roadjury.engine.style.verdicts import Jury, judge
from roadjury.engine.workload.fragments import Fragments, fragments_of
from roadjury.engine.workload.model import WorkloadModel, WorkloadTrace, workload_trace
from roadjury.engine.workload.overlap import Overlap, find_overlap
from roadjury.engine.workload.ratings import Ratings, logged_ratings
from roadjury.sessions.trips.record import TripRecord
from roadjury.sessions.workload.store import WorkloadStore


@dataclass(frozen=True, eq=False)
class Inferred:
    model: WorkloadModel
    trace: WorkloadTrace
    held_out: Floats
    overlap: Overlap


@dataclass(frozen=True, eq=False)
class ShownWorkload:
    record: TripRecord
    motion: Motion
    ratings: Ratings | None
    rating_source: str
    fragments: Fragments
    inferred: Inferred | None
    """None where the study has no model."""

    @property
    def rated_s(self) -> int:
        return int(np.isfinite(self.fragments.rating).sum())

    @property
    def is_unlearnt(self) -> bool:
        """It has ratings that the model was not trained on."""
        return bool(self.fragments.rated.any()) and not (
            self.inferred and self.record.name in self.inferred.model.trips
        )


def load_shown(store: WorkloadStore, record: TripRecord, jury: Jury) -> ShownWorkload:
    trip, stored = record.load(), store.ratings(record.id)
    motion, measured = measure(trip, record.settings)
    ratings, source = (stored.ratings, stored.source) if stored else (logged_ratings(trip), "in the log")
    fragments = fragments_of(trip).rated_by(ratings)
    inferred = None
    if model := store.model_for(record.driver):
        trace = workload_trace(model, fragments)
        overlap = find_overlap(trace, judge(measured.windows, jury))
        inferred = Inferred(model, trace, model.held_out_estimate(fragments), overlap)
    return ShownWorkload(record, motion, ratings, source, fragments, inferred)
