"""A trained workload model, with the evidence for it, and what it makes of a trip. Needs NumPy alone."""

from copy import deepcopy
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from roadjury.engine.arrays import Floats, Ints, step_at
from roadjury.engine.trips.trip import Trip
from roadjury.engine.workload.context import ContextPredictor
from roadjury.engine.workload.examples import Protocol
from roadjury.engine.workload.fragments import Fragments, fragments_of, has_data
from roadjury.engine.workload.gmm import GmmPredictor
from roadjury.engine.workload.history import History
from roadjury.engine.workload.levels import NO_LEVEL, Levels, LevelSearch
from roadjury.engine.workload.scores import BASELINE, Scores
from roadjury.engine.workload.svm import SvmPredictor

Predictor = ContextPredictor | SvmPredictor | GmmPredictor
_BLOCK_S = 2048


class Learner(StrEnum):
    AUTO = "auto"
    CONTEXT = "context"
    SVM = "svm"
    GMM = "gmm"


@dataclass(frozen=True, eq=False)
class WorkloadModel:
    learner: Learner
    """What `predictor` is; never AUTO."""
    predictor: Predictor
    levels: Levels
    search: LevelSearch
    dbscan_clusters: int
    protocol: Protocol
    scores: tuple[Scores, ...]
    """First this model as it was asked for, last the baseline. Empty if nothing could be held out."""
    trips: tuple[str, ...]
    held_out: tuple[Floats, ...]
    """For each of `trips`, each second's estimate by a model that had not seen it, or NaN."""
    trained_s: int
    notes: tuple[str, ...]
    pooled_from: tuple[str, ...] = ()
    """The drivers behind a model that is not personal."""

    @property
    def is_personal(self) -> bool:
        return not self.pooled_from

    def held_out_estimate(self, trip: Fragments) -> Floats:
        known = dict(zip(self.trips, self.held_out, strict=True)).get(trip.name)
        return known if known is not None and len(known) == len(trip) else np.full(len(trip), np.nan)

    def beats_baseline(self, scores: Scores) -> bool | None:
        return None if scores.model == BASELINE else scores.beats(self.scores[-1])

    @property
    def caveat(self) -> str:
        """To be shown wherever the model's output is. Empty for a personal model that beats the baseline."""
        sentences = [] if self.is_personal else ["Not personal: pooled from other drivers' ratings."]
        if not self.scores:
            sentences.append(
                f"Untested: too few {'ratings' if self.is_personal else 'drivers'} to hold any out."
            )
        elif not self.beats_baseline(own := self.scores[0]):
            baseline = self.scores[-1]
            reason = (
                f"{own.accuracy:.0%} of levels right against {baseline.accuracy:.0%}"
                if own.accuracy <= baseline.accuracy or own.follows_ratings
                else "it follows the ratings no better than chance"
            )
            sentences.append(f"Does not beat the baseline of guessing the commonest level: {reason}.")
        return " ".join(sentences)


def predict(predictor: Predictor, samples: Floats, history: Floats) -> Floats:
    """In blocks, since a predictor compares each second with hundreds of stored points."""
    blocks = (slice(start, start + _BLOCK_S) for start in range(0, len(samples), _BLOCK_S))
    return np.concatenate([predictor.estimate(samples[rows], history[rows]) for rows in blocks])


class Estimator:
    """Follows one drive from its start, a second at a time or many at once, with the same result."""

    def __init__(self, predictor: Predictor, history: History | None = None) -> None:
        self._predictor = predictor
        self._history = history or History()

    def advance(self, samples: Floats) -> Floats:
        """The next seconds' samples, shape (n, 8, 4), give their estimates. NaN where there is no data."""
        if not len(samples):
            return np.empty(0)
        estimate = predict(self._predictor, samples, self._history.advance(samples))
        return np.where(has_data(samples), estimate, np.nan)

    def preview(self, samples: Floats) -> Floats:
        """What `advance` would give, without advancing."""
        return Estimator(self._predictor, deepcopy(self._history)).advance(samples)


@dataclass(frozen=True, eq=False)
class WorkloadTrace:
    """One entry for each second of a trip; entry i covers `time_s[i]` to a second later."""

    estimate: Floats
    """On the rating's scale. NaN in a gap of the log."""
    levels: Levels
    caveat: str

    @property
    def time_s(self) -> Floats:
        return np.arange(len(self.estimate), dtype=float)

    @property
    def level(self) -> Ints:
        """An index into `level_names`, or NO_LEVEL in a gap."""
        return self.levels.classify(self.estimate)

    def level_at(self, time_s: Floats) -> Ints:
        return np.append(self.level, NO_LEVEL)[step_at(self.time_s, self.time_s + 1, time_s)]

    @property
    def level_names(self) -> tuple[str, ...]:
        return self.levels.names

    @property
    def high_share(self) -> float | None:
        """Of the seconds with an estimate."""
        level = self.level[self.level != NO_LEVEL]
        return float(np.mean(level >= self.levels.first_high)) if len(level) else None


def workload_trace(model: WorkloadModel, trip: Trip | Fragments) -> WorkloadTrace:
    samples = (fragments_of(trip) if isinstance(trip, Trip) else trip).samples
    return WorkloadTrace(Estimator(model.predictor).advance(samples), model.levels, model.caveat)
