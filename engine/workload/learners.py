"""Fitting levels and predictors to one training part. Nothing here ever sees a held-out second."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.engine.workload.context import fit_context
from roadjury.engine.workload.examples import INNER_FOLDS, Examples, Protocol, blocked_splits
from roadjury.engine.workload.gmm import fit_gmm, tune_gmm
from roadjury.engine.workload.levels import DEFAULT_MOST_LEVELS, MOST_LEVELS, Levels, LevelSearch, find_levels
from roadjury.engine.workload.model import Learner, Predictor, predict
from roadjury.engine.workload.scores import score
from roadjury.engine.workload.svm import fit_svm, tune_svm

_LEAD_TO_WIN = 0.2
"""Correlations on a few held-out minutes are this uncertain, so a smaller lead over `context` is chance."""

Fit = Callable[[Examples], Predictor]


@dataclass(frozen=True)
class TrainingSettings:
    learner: Learner = Learner.AUTO
    level_count: int | None = None
    """None leaves it to the silhouette."""
    most_levels: int = DEFAULT_MOST_LEVELS
    protocol: Protocol = Protocol.BLOCKED

    @classmethod
    def checked(cls, model: str, levels: int | None, most_levels: int, protocol: str) -> "TrainingSettings":
        """From a user's options. Raises InputError if one is wrong."""
        protocols = [Protocol.BLOCKED, Protocol.HALVES]
        for name, value, known in (("model", model, list(Learner)), ("protocol", protocol, protocols)):
            if value not in known:
                raise InputError(Message("workload.unknown_option", name=name, value=value, known=known))
        for count in (levels, most_levels):
            if count is not None and count not in range(2, MOST_LEVELS + 1):
                raise InputError(Message("workload.level_count", value=count, most=MOST_LEVELS))
        return cls(Learner(model), levels, most_levels, Protocol(protocol))


DEFAULT_SETTINGS = TrainingSettings()


@dataclass(frozen=True, eq=False)
class Fitted:
    levels: Levels
    search: LevelSearch
    predictors: dict[Learner, Predictor]
    """The one that was asked for comes first."""
    chosen: Learner


def fit(examples: Examples, settings: TrainingSettings, progress: Progress = ignore_progress) -> Fitted:
    levels, search = find_levels(examples.ratings, settings.level_count, settings.most_levels)
    is_auto = settings.learner == Learner.AUTO
    learners = [Learner.CONTEXT, Learner.SVM, Learner.GMM] if is_auto else [settings.learner]
    fits, predictors = {}, {}
    for index, learner in enumerate(learners):
        fits[learner] = _tuned(learner, examples, levels, part_of(progress, index, len(learners)))
        predictors[learner] = fits[learner](examples)
    chosen = _choose(fits, examples, levels) if is_auto else settings.learner
    return Fitted(levels, search, {settings.learner: predictors[chosen], **predictors}, chosen)


def _tuned(learner: Learner, examples: Examples, levels: Levels, progress: Progress) -> Fit:
    progress(0)
    if learner == Learner.SVM:
        c, gamma = tune_svm(examples, levels, progress)
        return partial(fit_svm, levels=levels, c=c, gamma=gamma)
    if learner == Learner.GMM:
        return partial(fit_gmm, levels=levels, components=tune_gmm(examples, levels))
    return fit_context


def _choose(fits: dict[Learner, Fit], examples: Examples, levels: Levels) -> Learner:
    """`context`, unless another is clearly better in blocked validation within `examples`.

    A rival leaves the race as soon as it is behind.
    """
    estimates: dict[Learner, list[Floats]] = {learner: [] for learner in fits}
    rating, best = np.empty(0), Learner.CONTEXT
    for train, test in blocked_splits(examples, INNER_FOLDS):
        held_out = examples[test]
        rating, scores = np.append(rating, held_out.rating), {}
        for learner, parts in estimates.items():
            parts.append(predict(fits[learner](examples[train]), held_out.samples, held_out.history))
            estimate = np.concatenate(parts)
            scores[learner] = score(
                learner, estimate, rating, levels.classify(estimate), levels.classify(rating), len(levels)
            )
        merit = {learner: max(each.correlation or 0, 0) for learner, each in scores.items()}
        least_merit, least_f1 = merit[Learner.CONTEXT], scores[Learner.CONTEXT].f1
        estimates = {
            k: v for k, v in estimates.items() if merit[k] >= least_merit and scores[k].f1 >= least_f1
        }
        merit[Learner.CONTEXT] += _LEAD_TO_WIN
        best = max(estimates, key=merit.__getitem__)
        if len(estimates) == 1:
            break
    return best
