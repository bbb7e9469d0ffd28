"""A trained workload model, with the evidence for it, and what it makes of a trip. Needs NumPy alone."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints, step_at
from roadjury.engine.messages import Message
from roadjury.engine.trips.trip import Trip
from roadjury.engine.workload.context import ContextPredictor
from roadjury.engine.workload.examples import Protocol
from roadjury.engine.workload.experience import Experience
from roadjury.engine.workload.fragments import Fragments, fragments_of, has_data
from roadjury.engine.workload.gmm import GmmPredictor
from roadjury.engine.workload.history import History
from roadjury.engine.workload.levels import NO_LEVEL, Levels, LevelSearch
from roadjury.engine.workload.scores import BASELINE, Scores
from roadjury.engine.workload.svm import SvmPredictor

Predictor = ContextPredictor | SvmPredictor | GmmPredictor
LEAST_TRUSTED_SHARE = 0.5
"""Of a trip. With a level for less than this, its share of high workload would not describe the trip."""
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
    notes: tuple[Message, ...]
    experience: Experience | None
    """None for an SVM or GMM from a study of format 1."""
    carries_over: bool | None = None
    """See `validation.carries_over`. None where that test does not apply, and in a model of format 1."""
    pooled_from: tuple[str, ...] = ()
    """The drivers behind a model that is not personal."""

    @property
    def is_personal(self) -> bool:
        return not self.pooled_from

    def held_out_estimate(self, trip: Fragments) -> Floats:
        known = dict(zip(self.trips, self.held_out, strict=True)).get(trip.name)
        return known if known is not None and len(known) == len(trip) else np.full(len(trip), np.nan)

    def beats_baseline(self, scores: Scores) -> bool | None:
        return None if scores.model == BASELINE else not scores.shortfall(self.scores[-1])

    @property
    def summary(self) -> Message:
        return Message(
            "workload.summary", learner=self.learner, levels=len(self.levels), seconds=self.trained_s
        )

    @property
    def fault(self) -> Message | None:
        """Why none of the model's estimates can be trusted, if that is so."""
        if not self.scores:
            return Message("workload.untested" if self.is_personal else "workload.untested_pool")
        if shortfall := self.scores[0].shortfall(self.scores[-1]):
            return shortfall
        if self.carries_over is False:
            return Message("workload.does_not_carry_over")
        return None if self.experience else Message("workload.no_experience")

    @property
    def caveats(self) -> tuple[Message, ...]:
        """To be shown wherever the model's output is. A personal model with skill has none."""
        pooled = () if self.is_personal else (Message("workload.not_personal"),)
        return (*pooled, fault) if (fault := self.fault) else pooled

    @property
    def caveat(self) -> str:
        return sentences(self.caveats)

    def assess(self, samples: Floats, history: History) -> tuple[Floats, Bools]:
        """Each second's estimate, NaN without data, and whether its driving is like that in training.

        `samples` has shape (n, 8, 4). `history` has followed the drive up to them, and is advanced.
        """
        estimate, familiar = np.full(len(samples), np.nan), np.zeros(len(samples), bool)
        for rows in _blocks(len(samples)):
            features = history.advance(samples[rows])
            estimate[rows] = self.predictor.estimate(samples[rows], features)
            familiar[rows] = self.experience.covers(features) if self.experience else False
        return np.where(known := has_data(samples), estimate, np.nan), familiar & known


def sentences(messages: tuple[Message, ...]) -> str:
    return " ".join(map(str, messages))


def predict(predictor: Predictor, samples: Floats, history: Floats) -> Floats:
    """The estimates of seconds whose history features are known."""
    return np.concatenate(
        [predictor.estimate(samples[rows], history[rows]) for rows in _blocks(len(samples))]
    )


def _blocks(seconds: int) -> list[slice]:
    """Each second is compared with hundreds of stored points, so a long trip is taken in parts."""
    return [slice(start, start + _BLOCK_S) for start in range(0, seconds, _BLOCK_S)]


class Estimator:
    """Follows one drive from its start, a second at a time or many at once, with the same result."""

    def __init__(self, predictor: Predictor) -> None:
        self._predictor, self._history = predictor, History()

    def advance(self, samples: Floats) -> Floats:
        """The next seconds' samples, shape (n, 8, 4), give their estimates."""
        return predict(self._predictor, samples, self._history.advance(samples))


@dataclass(frozen=True, eq=False)
class WorkloadTrace:
    """One entry for each second of a trip; entry i covers `time_s[i]` to a second later."""

    model: WorkloadModel
    estimate: Floats
    """On the rating's scale, trusted or not. NaN in a gap of the log."""
    familiar: Bools
    """Whether the driving is like some that the model was trained on."""

    @property
    def time_s(self) -> Floats:
        return np.arange(len(self.estimate), dtype=float)

    @property
    def levels(self) -> Levels:
        return self.model.levels

    @property
    def level_names(self) -> tuple[str, ...]:
        return self.levels.names

    @cached_property
    def trusted(self) -> Bools:
        """Where the model has shown skill and the driving is familiar."""
        return self.familiar & (self.model.fault is None)

    @cached_property
    def level(self) -> Ints:
        """An index into `level_names`, or NO_LEVEL in a gap and wherever the estimate is not trusted."""
        return np.where(self.trusted, self.levels.classify(self.estimate), NO_LEVEL)

    def level_at(self, time_s: Floats) -> Ints:
        return np.append(self.level, NO_LEVEL)[step_at(self.time_s, self.time_s + 1, time_s)]

    def text_at(self, time_s: float) -> str:
        """The level's name, or in a few words why there is none."""
        if self.model.fault:
            return "no reliable model"
        if not 0 <= time_s < len(self.estimate) or np.isnan(self.estimate[second := int(time_s)]):
            return "unknown"
        return self.level_names[self.level[second]] if self.trusted[second] else "unfamiliar driving"

    @property
    def trusted_share(self) -> float:
        """Of the seconds with an estimate."""
        return float(self.trusted.sum() / max(np.isfinite(self.estimate).sum(), 1))

    @property
    def high_share(self) -> float | None:
        """Of the trusted seconds. None where those are under half of the trip."""
        if self.trusted_share < LEAST_TRUSTED_SHARE:
            return None
        return float(np.mean(self.level[self.trusted] >= self.levels.first_high))

    @property
    def caveat(self) -> str:
        """What to show beside the trace. Empty where all of it can be taken as it stands."""
        return sentences(trip_caveats(self.model, self.trusted_share))


def trip_caveats(model: WorkloadModel, trusted_share: float) -> tuple[Message, ...]:
    """The model's caveats, and how much of a trip is unfamiliar, if that rounds to 1% or more."""
    unfamiliar = round(1 - trusted_share, 2)
    if model.fault or not unfamiliar:
        return model.caveats
    return (*model.caveats, Message("workload.partly_unfamiliar", share=unfamiliar))


def workload_trace(model: WorkloadModel, trip: Trip | Fragments) -> WorkloadTrace:
    samples = (fragments_of(trip) if isinstance(trip, Trip) else trip).samples
    return WorkloadTrace(model, *model.assess(samples, History()))
