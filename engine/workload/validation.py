"""Scoring on held-out seconds, with levels, scaling, tuning and choice fitted anew in each training part."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.messages import Message
from roadjury.engine.workload.context import fit_context
from roadjury.engine.workload.examples import Examples, thirds_splits
from roadjury.engine.workload.learners import Fitted
from roadjury.engine.workload.levels import Levels
from roadjury.engine.workload.model import Estimator, Predictor, predict
from roadjury.engine.workload.scores import BASELINE, Scores, accuracy_margin, correlation_and_chance, score

_TIMED_PREDICTIONS = 15


@dataclass(frozen=True, eq=False)
class Fold:
    fitted: Fitted
    test: Ints


def validate(examples: Examples, folds: Sequence[Fold], final: Fitted) -> tuple[tuple[Scores, ...], Floats]:
    """The scores, and the first model's estimate for each example (NaN where it was never held out).

    A fold judges rating and estimate by its own levels. To add the folds up, each of those counts as the
    final level in which its mean falls.
    """
    held_out = np.full(len(examples), np.nan)
    if not folds:
        return (), held_out
    tests = [examples[fold.test] for fold in folds]
    rating = np.concatenate([test.rating for test in tests])

    def level_of(values: list[Floats]) -> Ints:
        own = [fold.fitted.levels for fold in folds]
        return final.levels.classify(
            np.concatenate([o.means[o.classify(v)] for o, v in zip(own, values, strict=True)])
        )

    rated = level_of([test.rating for test in tests])
    tested = np.concatenate([fold.test for fold in folds])

    def scores_of(model: str, estimates: list[Floats], predictor: Predictor | None) -> Scores:
        inferred = level_of(estimates)
        scores = score(model, np.concatenate(estimates), rating, inferred, rated, len(final.levels))
        scores = replace(scores, accuracy_margin=accuracy_margin((inferred == rated)[tested.argsort()]))
        if not any(np.ptp(each) for each in estimates):  # It differs only from fold to fold.
            scores = replace(scores, correlation=None)
        return replace(scores, prediction_ms=_prediction_ms(predictor, examples)) if predictor else scores

    estimates = {
        learner: [
            predict(fold.fitted.predictors[learner], test.samples, test.history)
            for fold, test in zip(folds, tests, strict=True)
        ]
        for learner in final.predictors
    }
    scores = [scores_of(str(learner), each, final.predictors[learner]) for learner, each in estimates.items()]
    guesses = [np.full(len(fold.test), _commonest(fold.fitted.levels, final.levels)) for fold in folds]
    held_out[tested] = np.concatenate(next(iter(estimates.values())))
    return (*scores, scores_of(BASELINE, guesses, None)), held_out


def carries_over(examples: Examples) -> bool:
    """Whether the context model follows the rating, better than chance, within thirds that it never saw.

    Its slow features also act as a clock. With them it can fill in a held-out minute from the ratings on each
    side, even ratings that have nothing to do with the driving. It cannot do so for a whole third.
    """
    estimates, ratings = [np.zeros(0)], [np.zeros(0)]
    for train, test in thirds_splits(examples):
        held_out = examples[test]
        estimate = predict(fit_context(examples[train]), held_out.samples, held_out.history)
        estimates.append(estimate - estimate.mean())
        ratings.append(held_out.rating - held_out.rating.mean())
    estimate, rating = np.concatenate(estimates), np.concatenate(ratings)
    if not (estimate.any() and rating.any()):
        return False
    correlation, chance = correlation_and_chance(estimate, rating)
    return correlation > chance


def missing_level_notes(examples: Examples, folds: Sequence[Fold], levels: Levels) -> list[Message]:
    notes = []
    tested = {int(level) for fold in folds for level in levels.classify(examples[fold.test].rating)}
    learnt = [set(levels.classify(fold.fitted.levels.means).tolist()) for fold in folds]
    for level, name in enumerate(levels.names):
        if folds and level not in tested:
            notes.append(Message("workload.level_untested", level=name))
        elif missing := sum(level not in each for each in learnt):
            notes.append(Message("workload.level_missing", missing=missing, count=len(folds), level=name))
    return notes


def _commonest(own: Levels, final: Levels) -> float:
    """The mean of a fold's level that counts as the commonest final one."""
    counts_as = final.classify(own.means)
    return own.means[np.argmax(np.bincount(counts_as, own.shares)[counts_as] + 1e-6 * own.shares)]


def _prediction_ms(predictor: Predictor, examples: Examples) -> float:
    """The median time from one second's samples to its estimate."""
    estimator, times = Estimator(predictor), []
    for samples in examples.samples[:_TIMED_PREDICTIONS]:
        start = time.perf_counter()
        estimator.advance(samples[None])
        times.append(time.perf_counter() - start)
    return 1000 * float(np.median(times))
