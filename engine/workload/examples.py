"""The rated seconds that a model learns from, and the ways to hold some of them out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from enum import StrEnum

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints
from roadjury.engine.workload.fragments import Fragments
from roadjury.engine.workload.history import History

BLOCK_S = 60
GUARD_S = 15
FOLDS = 5
INNER_FOLDS = 3
"""For tuning and choosing within a training part."""
PAPER_TEST_FRAGMENTS = 1000


class Protocol(StrEnum):
    BLOCKED = "blocked"
    HALVES = "halves"
    """The paper's: train on the first half of each trip, test on random fragments of the rest."""
    DRIVERS = "drivers"
    """For pooled models: hold out whole drivers."""


@dataclass(frozen=True, eq=False)
class Examples:
    """One row per second, in order of time."""

    samples: Floats
    """Shape (n, 8, 4), as in `Fragments`."""
    history: Floats
    ratings: Floats
    """Shape (n, 8)."""
    trip: Ints
    second: Ints
    clock_s: Ints
    """Runs on through all trips, with a pause between them."""
    first_half: Bools

    @classmethod
    def of(cls, trips: Sequence[Fragments]) -> "Examples":
        parts, start_s = [], 0
        for index, trip in enumerate(trips):
            rated = trip.rated
            second = np.flatnonzero(rated)
            history = History().advance(trip.samples)[rated]
            place = (np.full(len(second), index), second, start_s + second, second < len(trip) // 2)
            parts.append((trip.samples[rated], history, trip.ratings[rated], *place))
            start_s += (len(trip) // BLOCK_S + 2) * BLOCK_S
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def __len__(self) -> int:
        return len(self.second)

    def __getitem__(self, rows: Bools | Ints) -> "Examples":
        return replace(self, **{field.name: getattr(self, field.name)[rows] for field in fields(self)})

    @property
    def rating(self) -> Floats:
        return self.ratings.mean(axis=1)


Split = tuple[Ints, Ints]
"""Rows to train on, and rows to test on."""


def blocked_splits(examples: Examples, folds: int = FOLDS) -> Iterator[Split]:
    """Interleaved blocks. Neighbouring seconds are nearly equal, so those beside a test block are dropped."""
    block = np.unique(examples.clock_s // BLOCK_S, return_inverse=True)[1]
    return _guarded_splits(examples.clock_s, block % folds)


def thirds_splits(examples: Examples) -> Iterator[Split]:
    """Holds out each third of the rated time whole."""
    return _guarded_splits(examples.clock_s, np.arange(len(examples)) * 3 // len(examples))


def _guarded_splits(clock_s: Ints, fold_of_row: Ints) -> Iterator[Split]:
    for fold in np.unique(fold_of_row):
        test = np.flatnonzero(fold_of_row == fold)
        first = np.searchsorted(clock_s[test], clock_s - GUARD_S)
        last = np.searchsorted(clock_s[test], clock_s + GUARD_S, side="right")
        if len(train := np.flatnonzero(first == last)):
            yield train, test


def halves_splits(examples: Examples) -> Iterator[Split]:
    train, rest = np.flatnonzero(examples.first_half), np.flatnonzero(~examples.first_half)
    if len(train) and len(rest):
        too_few = len(rest) < PAPER_TEST_FRAGMENTS
        yield train, np.sort(np.random.default_rng(0).choice(rest, PAPER_TEST_FRAGMENTS, replace=too_few))


def driver_splits(driver: Ints) -> Iterator[Split]:
    """`driver` numbers each row's driver from 0."""
    for fold in range(FOLDS):
        held_out = driver % FOLDS == fold
        if held_out.any() and not held_out.all():
            yield np.flatnonzero(~held_out), np.flatnonzero(held_out)


def spread_over(count: int, most: int) -> Ints:
    """At most `most` of `count` rows, each from the middle of an equal stretch."""
    kept = min(count, most)
    return ((np.arange(kept) + 0.5) * count / kept).astype(int)
