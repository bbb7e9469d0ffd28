"""The scored windows of many trips, as one set of points."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints
from roadjury.engine.fuzzy.styles import NO_STYLE
from roadjury.engine.style.verdicts import Verdicts


@dataclass(frozen=True, eq=False)
class Pool:
    """Arrays over windows; `features` and `inputs` have shape (n, 4)."""

    trip: Ints
    """The position of each window's trip among those pooled."""
    start_s: Floats
    features: Floats
    inputs: Floats
    score: Floats
    style: Ints

    @classmethod
    def of(cls, trips: Sequence[Verdicts]) -> "Pool":
        """Every window, scored or not. Needs at least one trip."""
        columns = [(v.windows.start_s, v.windows.features, v.inputs, v.score, v.style) for v in trips]
        trip = np.repeat(np.arange(len(trips)), [len(v.windows) for v in trips])
        return cls(trip, *(np.concatenate(parts) for parts in zip(*columns, strict=True)))

    def __len__(self) -> int:
        return len(self.style)

    def only(self, rows: Bools | Ints) -> "Pool":
        columns = (self.trip, self.start_s, self.features, self.inputs, self.score, self.style)
        return Pool(*(column[rows] for column in columns))  # type: ignore[arg-type]

    def comparable(self) -> Bools:
        """The scored windows; where most of them show swerving, only those that do."""
        scored = self.style != NO_STYLE
        complete = scored & np.isfinite(self.features).all(axis=1)
        return complete if 2 * complete.sum() >= scored.sum() else scored

    @cached_property
    def points(self) -> Floats:
        """The features that every window has, standardised, so that speed does not outweigh the rest."""
        known = self.features[:, np.isfinite(self.features).all(axis=0)]
        spread = known.std(axis=0)
        return (known - known.mean(axis=0)) / np.where(spread > 0, spread, 1)


def sample_rows(count: int, most: int) -> Ints:
    """All rows, or `most` of them at random; the same on every run."""
    return np.sort(np.random.default_rng(0).choice(count, min(count, most), replace=False))
