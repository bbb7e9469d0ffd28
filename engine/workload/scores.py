"""How well held-out estimates match the driver's ratings."""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints
from roadjury.engine.messages import Message

BASELINE = "baseline"
"""Always guessing the level that was commonest in training."""
_ONE_IN_TWENTY = 1.645
"""Standard deviations. One end of a 90% interval is the same test as that against chance."""
_BATCHES, _BATCHES_T = 8, 1.895
"""The stretches whose accuracies give an interval, and Student's t for 90% with that many."""


@dataclass(frozen=True, eq=False)
class Scores:
    """The macro scores average over the levels that were rated or inferred at least once."""

    model: str
    confusion: Ints
    """Seconds. Rows are the rated level, columns the inferred one."""
    correlation: float | None
    """Pearson's, of estimate and rating. None where either is constant."""
    chance_correlation: float
    """What an estimate that has nothing to do with the rating would exceed one time in twenty."""
    mean_error: float
    """Mean absolute error, on the rating's scale."""
    prediction_ms: float | None = None
    accuracy_margin: float | None = None
    """Half the width of the accuracy's 90% interval."""

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def precision(self) -> float:
        return self._macro(self.confusion.sum(axis=0))

    @property
    def recall(self) -> float:
        return self._macro(self.confusion.sum(axis=1))

    @property
    def f1(self) -> float:
        return self._macro((self.confusion.sum(axis=0) + self.confusion.sum(axis=1)) / 2)

    @property
    def follows_ratings(self) -> bool:
        return self.correlation is not None and self.correlation > self.chance_correlation

    @property
    def correlation_interval(self) -> tuple[float, float] | None:
        """The 90% interval by Fisher's z, with the standard error that chance has in series this slow."""
        if self.correlation is None:
            return None
        middle = np.arctanh(np.clip(self.correlation, -0.999999, 0.999999))
        margin = np.arctanh(min(self.chance_correlation, 0.999999))
        return float(np.tanh(middle - margin)), float(np.tanh(middle + margin))

    @property
    def accuracy_interval(self) -> tuple[float, float] | None:
        if self.accuracy_margin is None:
            return None
        return max(self.accuracy - self.accuracy_margin, 0.0), min(self.accuracy + self.accuracy_margin, 1.0)

    def shortfall(self, baseline: "Scores") -> Message | None:
        """Why these scores do not beat the baseline's. Random guesses often win on one or two counts."""
        if self.accuracy <= baseline.accuracy:
            return Message("workload.fewer_right", own=self.accuracy, baseline=baseline.accuracy)
        if not self.follows_ratings:
            return Message("workload.chance")
        if self.f1 <= baseline.f1:
            return Message("workload.lower_f1", own=self.f1, baseline=baseline.f1)
        return None

    def _macro(self, totals: Floats | Ints) -> float:
        present = self.confusion.any(axis=0) | self.confusion.any(axis=1)
        hits = self.confusion.diagonal()
        return float(np.divide(hits, totals, out=np.zeros(len(hits)), where=totals > 0)[present].mean())


def accuracy_margin(is_right: Bools) -> float | None:
    """Half the 90% interval of an accuracy, by batch means. `is_right` runs in order of time."""
    if len(is_right) < _BATCHES:
        return None
    means = [batch.mean() for batch in np.array_split(is_right, _BATCHES)]
    return float(_BATCHES_T * np.std(means, ddof=1) / np.sqrt(_BATCHES))


def score(
    model: str, estimate: Floats, rating: Floats, inferred: Ints, rated: Ints, level_count: int
) -> Scores:
    """`inferred` and `rated` are the levels of `estimate` and `rating`, which run in order of time."""
    confusion = np.bincount(rated * level_count + inferred, minlength=level_count**2).reshape(level_count, -1)
    error = float(np.abs(estimate - rating).mean())
    if not (np.ptp(estimate) and np.ptp(rating)):
        return Scores(model, confusion, None, 1.0, error)
    return Scores(model, confusion, *correlation_and_chance(estimate, rating), error)


def correlation_and_chance(estimate: Floats, rating: Floats) -> tuple[float, float]:
    """Pearson's correlation of two series that vary, and what unrelated ones would exceed one time in twenty.

    Both change slowly, so chance is judged over all circular shifts of one against the other.
    """
    first, second = (np.fft.rfft((each - each.mean()) / each.std()) for each in (estimate, rating))
    by_shift = np.fft.irfft(first * second.conj(), len(rating)) / len(rating)
    return float(by_shift[0]), float(_ONE_IN_TWENTY * by_shift.std())
