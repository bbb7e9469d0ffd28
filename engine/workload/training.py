"""From rated trips to a model: a driver's own, or one pooled from several drivers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.engine.workload.examples import (
    Examples,
    Protocol,
    Split,
    blocked_splits,
    driver_splits,
    halves_splits,
)
from roadjury.engine.workload.experience import Experience
from roadjury.engine.workload.fragments import Fragments
from roadjury.engine.workload.learners import DEFAULT_SETTINGS, TrainingSettings, fit
from roadjury.engine.workload.levels import dbscan_cluster_count
from roadjury.engine.workload.model import Learner, WorkloadModel
from roadjury.engine.workload.validation import Fold, carries_over, missing_level_notes, validate

LEAST_RATED_S = 60
_LEAST_FOLD_S = 30
_LARGEST_RATING = 1e12
_OTHER_SCALE_RATIO = 8


class Unrated(InputError):
    """The driver has no ratings at all, which is usual, unlike having unusable ones."""


Drivers = Mapping[str, Sequence[Fragments]]
"""Each driver's trips."""


@dataclass(frozen=True)
class TrainedDrivers:
    personal: Mapping[str, WorkloadModel]
    pooled: WorkloadModel | None
    refusals: tuple[InputError, ...]
    """Why the other drivers have no model of their own."""


def train_drivers(
    drivers: Drivers,
    settings: TrainingSettings = DEFAULT_SETTINGS,
    progress: Progress = ignore_progress,
    *,
    trained_before: Drivers | None = None,
) -> TrainedDrivers:
    """A model for each driver whose ratings allow one, and a pooled model for the rest.

    A study passes `trained_before`, its other rated drivers. They join the pool, which is then trained even
    if nobody needs it yet.
    """
    personal, refusals, steps = {}, [], len(drivers) + 1
    for index, (driver, trips) in enumerate(drivers.items()):
        try:
            personal[driver] = train(driver, trips, settings, part_of(progress, index, steps))
        except InputError as error:
            refusals.append(error)
    if not personal or (trained_before is None and not refusals):
        return TrainedDrivers(personal, None, tuple(refusals))
    pool = {**(trained_before or {}), **{driver: drivers[driver] for driver in personal}}
    pooled = train_pooled(dict(sorted(pool.items())), settings, part_of(progress, steps - 1, steps))
    return TrainedDrivers(personal, pooled, tuple(refusals))


def train(
    driver: str,
    trips: Sequence[Fragments],
    settings: TrainingSettings = DEFAULT_SETTINGS,
    progress: Progress = ignore_progress,
) -> WorkloadModel:
    """Raises InputError, naming the driver, where the ratings cannot support a model."""
    trips = [trip for trip in trips if trip.rated.any()]
    if not trips:
        raise Unrated(Message("workload.unrated"), driver)
    examples = Examples.of(trips)
    if settings.protocol == Protocol.HALVES:
        training, splits = examples[examples.first_half], list(halves_splits(examples))
        if problem := _rating_problem(training.rating):
            raise InputError(Message("workload.in_first_halves", cause=problem), driver)
    else:
        training, splits = examples, list(blocked_splits(examples))
        check_ratings(driver, trips)
    model = _train(trips, examples, training, splits, settings, progress)
    return replace(model, notes=(*_trip_notes(trips), *model.notes))


def train_pooled(
    drivers: Drivers,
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
    if problem := _rating_problem(np.concatenate([[], *(trip.rating[trip.rated] for trip in trips)])):
        raise InputError(problem, driver)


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
        is_at_risk = final.chosen == Learner.CONTEXT and settings.protocol == Protocol.BLOCKED
        is_general = carries_over(examples) if is_at_risk else None
    notes = missing_level_notes(examples, folds, final.levels)
    if skipped := len(splits) - len(usable):
        notes.append(Message("workload.unscored_folds", skipped=skipped, count=len(splits)))
    if settings.level_count and len(final.levels) < settings.level_count:
        notes.append(Message("workload.fewer_levels", found=len(final.levels), asked=settings.level_count))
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
        experience=Experience.of(training.history),
        carries_over=is_general,
    )


def _rating_problem(rating: Floats) -> Message | None:
    if len(rating) < LEAST_RATED_S:
        return Message("workload.too_few_ratings", seconds=len(rating), least=LEAST_RATED_S)
    if np.abs(rating).max() > _LARGEST_RATING:
        return Message("workload.not_a_rating", value=np.abs(rating).max())
    return None if np.ptp(rating) else Message("workload.constant", value=rating[0])


def _trip_notes(trips: Sequence[Fragments]) -> list[Message]:
    notes = [Message("workload.of_trip", trip=trip.name, note=note) for trip in trips for note in trip.notes]
    tops = {trip.name: np.abs(trip.rating[trip.rated]).max() for trip in trips}
    lowest, highest = min(tops, key=tops.__getitem__), max(tops, key=tops.__getitem__)
    if tops[highest] > _OTHER_SCALE_RATIO * tops[lowest] > 0:
        notes.append(
            Message(
                "workload.two_scales",
                top=tops[highest],
                trip=highest,
                other_top=tops[lowest],
                other_trip=lowest,
            )
        )
    return notes
