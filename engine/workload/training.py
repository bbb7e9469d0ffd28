"""From rated trips to a model: a driver's own, or one pooled from several drivers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.engine.workload.examples import (
    Examples,
    Protocol,
    Split,
    blocked_splits,
    driver_splits,
    halves_splits,
)
from roadjury.engine.workload.fragments import Fragments
from roadjury.engine.workload.learners import DEFAULT_SETTINGS, TrainingSettings, fit
from roadjury.engine.workload.levels import dbscan_cluster_count
from roadjury.engine.workload.model import Learner, WorkloadModel
from roadjury.engine.workload.validation import Fold, missing_level_notes, validate

LEAST_RATED_S = 60
_LEAST_FOLD_S = 30
_LARGEST_RATING = 1e12
_OTHER_SCALE_RATIO = 8


class Unrated(InputError):
    """The driver has no ratings at all, which is usual, unlike having unusable ones."""


def train(
    driver: str,
    trips: Sequence[Fragments],
    settings: TrainingSettings = DEFAULT_SETTINGS,
    progress: Progress = ignore_progress,
) -> WorkloadModel:
    """Raises InputError, naming the driver, where the ratings cannot support a model."""
    trips = [trip for trip in trips if trip.rated.any()]
    if not trips:
        raise Unrated(f"{driver}: no trip has workload ratings")
    examples = Examples.of(trips)
    if settings.protocol == Protocol.HALVES:
        training, splits = examples[examples.first_half], list(halves_splits(examples))
        _check(training.rating, f"{driver}, first half of each trip")
    else:
        training, splits = examples, list(blocked_splits(examples))
        _check(training.rating, driver)
    model = _train(trips, examples, training, splits, settings, progress)
    return replace(model, notes=(*_trip_notes(trips), *model.notes))


def train_pooled(
    drivers: Mapping[str, Sequence[Fragments]],
    settings: TrainingSettings = DEFAULT_SETTINGS,
    progress: Progress = ignore_progress,
) -> WorkloadModel:
    """For drivers without ratings, from `drivers`, each of whom must pass `check_ratings`.

    People use the scale differently, so each one's ratings are first given the typical mean and spread.
    """
    rated = {driver: [trip for trip in trips if trip.rated.any()] for driver, trips in drivers.items()}
    trips = [trip for each in rated.values() for trip in each]
    examples = Examples.of(trips)
    driver = np.repeat(np.arange(len(rated)), [len(each) for each in rated.values()])[examples.trip]
    own = [examples.ratings[driver == index] for index in range(len(rated))]
    means, spreads = np.array([(each.mean(), each.std()) for each in own]).T
    typical = (
        np.median(means)
        + np.median(spreads) * (examples.ratings - means[driver, None]) / spreads[driver, None]
    )
    examples = replace(examples, ratings=np.clip(typical, examples.ratings.min(), examples.ratings.max()))
    learner = Learner.CONTEXT if settings.learner == Learner.AUTO else settings.learner
    settings = replace(settings, learner=learner, protocol=Protocol.DRIVERS)
    model = _train(trips, examples, examples, list(driver_splits(driver)), settings, progress)
    return replace(model, pooled_from=tuple(rated), held_out=(), trips=())


def check_ratings(driver: str, trips: Sequence[Fragments]) -> None:
    """Raises InputError where they cannot support a model."""
    _check(np.concatenate([[], *(trip.rating[trip.rated] for trip in trips)]), driver)


def _train(
    trips: Sequence[Fragments],
    examples: Examples,
    training: Examples,
    splits: Sequence[Split],
    settings: TrainingSettings,
    progress: Progress,
) -> WorkloadModel:
    from sklearn import config_context

    usable = [
        (rows, test) for rows, test in splits if len(rows) >= _LEAST_FOLD_S and np.ptp(examples.rating[rows])
    ]
    refits = [] if settings.protocol == Protocol.HALVES else usable
    # The matrices are small: starting threads for them costs more than it gains.
    with threadpool_limits(1), config_context(assume_finite=True, skip_parameter_validation=True):
        final = fit(training, settings, part_of(progress, 0, len(refits) + 1))
        folds = [
            Fold(
                fit(examples[rows], settings, part_of(progress, index, len(refits) + 1)) if refits else final,
                test,
            )
            for index, (rows, test) in enumerate(usable, start=1)
        ]
        scores, held_out = validate(examples, folds, final)
    notes = missing_level_notes(examples, folds, final.levels)
    if skipped := len(splits) - len(usable):
        notes.append(f"{skipped} of {len(splits)} folds are unscored: too few or constant ratings were left.")
    if settings.level_count and len(final.levels) < settings.level_count:
        notes.append(
            f"The ratings form only {len(final.levels)} levels, not the {settings.level_count} asked for."
        )
    by_trip = [np.full(len(trip), np.nan) for trip in trips]
    for index, estimate in enumerate(by_trip):
        estimate[examples.second[examples.trip == index]] = held_out[examples.trip == index]
    return WorkloadModel(
        learner=final.chosen,
        predictor=final.predictors[final.chosen],
        levels=final.levels,
        search=final.search,
        dbscan_clusters=dbscan_cluster_count(training.rating),
        protocol=settings.protocol,
        scores=scores,
        trips=tuple(trip.name for trip in trips),
        held_out=tuple(by_trip),
        trained_s=len(training),
        notes=tuple(notes),
    )


def _check(rating: Floats, who: str) -> None:
    if len(rating) < LEAST_RATED_S:
        raise InputError(
            f"{who}: only {len(rating)} s of driving are rated; a model needs at least {LEAST_RATED_S} s, "
            "and ten minutes or more to be of use"
        )
    if np.abs(rating).max() > _LARGEST_RATING:
        raise InputError(f"{who}: {np.abs(rating).max():g} cannot be a rating; check which column holds them")
    if not np.ptp(rating):
        raise InputError(
            f"{who}: every rating is {rating[0]:g}, so there are no levels to tell apart; "
            "rate a trip on which the workload changes"
        )


def _trip_notes(trips: Sequence[Fragments]) -> list[str]:
    notes = [f"{trip.name}: {note}" for trip in trips for note in trip.notes]
    tops = {trip.name: np.abs(trip.rating[trip.rated]).max() for trip in trips}
    lowest, highest = min(tops, key=tops.__getitem__), max(tops, key=tops.__getitem__)
    if tops[highest] > _OTHER_SCALE_RATIO * tops[lowest] > 0:
        notes.append(
            f"Ratings reach {tops[highest]:g} in {highest} but only {tops[lowest]:g} in {lowest}. "
            "Check that both are on one scale."
        )
    return notes
