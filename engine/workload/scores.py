"""How well held-out estimates match the driver's ratings."""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Floats, Ints

BASELINE = "baseline"
"""Always guessing the level that was commonest in training."""
_ONE_IN_TWENTY = 1.645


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

    def beats(self, baseline: "Scores") -> bool:
        """On every count: on half an hour of ratings, random guesses often win on one or two."""
        return self.accuracy > baseline.accuracy and self.f1 > baseline.f1 and self.follows_ratings

    def _macro(self, totals: Floats | Ints) -> float:
        present = self.confusion.any(axis=0) | self.confusion.any(axis=1)
        hits = self.confusion.diagonal()
        return float(np.divide(hits, totals, out=np.zeros(len(hits)), where=totals > 0)[present].mean())


def score(
    model: str, estimate: Floats, rating: Floats, inferred: Ints, rated: Ints, level_count: int
) -> Scores:
    """`inferred` and `rated` are the levels of `estimate` and `rating`, which run in order of time."""
    confusion = np.bincount(rated * level_count + inferred, minlength=level_count**2).reshape(level_count, -1)
    error = float(np.abs(estimate - rating).mean())
    if not (np.ptp(estimate) and np.ptp(rating)):
        return Scores(model, confusion, None, 1.0, error)
    # Both series change slowly, so chance is judged by turning one round in time against the other.
    first, second = (np.fft.rfft((each - each.mean()) / each.std()) for each in (estimate, rating))
    by_shift = np.fft.irfft(first * second.conj(), len(rating)) / len(rating)
    return Scores(model, confusion, float(by_shift[0]), float(_ONE_IN_TWENTY * by_shift.std()), error)
