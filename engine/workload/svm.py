"""The paper's support vector machine: RBF, one-versus-one, on the mean of a fragment.

scikit-learn fits it; the fitted numbers predict without it.
"""

import math
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.workload.examples import INNER_FOLDS, Examples, blocked_splits, spread_over
from roadjury.engine.workload.levels import Levels
from roadjury.engine.workload.scaling import Scaling, gaussian_kernel

GRID = (0.01, 0.1, 1.0, 10.0, 100.0)
# Neighbouring seconds are nearly equal, so thinning them loses little.
_MOST_TUNING_FRAGMENTS = 300
_MOST_FRAGMENTS = 800


@dataclass(frozen=True, eq=False)
class SvmPredictor:
    scaling: Scaling
    c: float
    gamma: float
    support: Floats
    weights: Floats
    """Shape (support vectors, pairs of classes). A positive decision is a vote for the pair's first."""
    intercepts: Floats
    class_means: Floats

    def estimate(self, samples: Floats, history: Floats) -> Floats:
        kernel = gaussian_kernel(self.scaling(samples.mean(axis=1)), self.support, self.gamma)
        return self.class_means[_vote(kernel @ self.weights + self.intercepts, len(self.class_means))]


def tune_svm(examples: Examples, levels: Levels, progress: Progress = ignore_progress) -> tuple[float, float]:
    """The C and gamma with the best accuracy in blocked validation within `examples`.

    The whole grid runs on the first fold, and the best third goes on to each next one.
    """
    examples = examples[spread_over(len(examples), _MOST_TUNING_FRAGMENTS)]
    means, labels = examples.samples.mean(axis=1), levels.classify(examples.rating)
    # The middle of the grid comes first, and so wins ties.
    pairs = sorted(product(GRID, GRID), key=lambda pair: np.abs(np.log10(pair)).sum())
    hits = dict.fromkeys(pairs, 0)
    for fold, (train, test) in enumerate(blocked_splits(examples, INNER_FOLDS)):
        progress(fold / INNER_FOLDS)
        points, classes = Scaling.of(means[train])(means), np.unique(labels[train])
        kernels = {gamma: gaussian_kernel(points, points[train], gamma) for gamma in GRID}
        for c, gamma in pairs:
            support, weights, intercepts = _solve(kernels[gamma][train], labels[train], c)
            winners = _vote(kernels[gamma][test][:, support] @ weights + intercepts, len(classes))
            hits[c, gamma] += int(np.sum(classes[winners] == labels[test]))
        pairs = sorted(pairs, key=lambda pair: -hits[pair])[: math.ceil(len(pairs) / 3)]
    return pairs[0]


def fit_svm(examples: Examples, levels: Levels, c: float, gamma: float) -> SvmPredictor:
    examples = examples[spread_over(len(examples), _MOST_FRAGMENTS)]
    means, labels = examples.samples.mean(axis=1), levels.classify(examples.rating)
    scaling = Scaling.of(means)
    points = scaling(means)
    support, weights, intercepts = _solve(gaussian_kernel(points, points, gamma), labels, c)
    return SvmPredictor(
        scaling, c, gamma, points[support], weights, intercepts, levels.means[np.unique(labels)]
    )


def _solve(kernel: Floats, labels: Ints, c: float) -> tuple[Ints, Floats, Floats]:
    from sklearn.svm import SVC

    if labels.min() == labels.max():
        return np.zeros(1, int), np.zeros((1, 0)), np.zeros(0)
    machine = SVC(C=c, kernel="precomputed", random_state=0).fit(kernel, labels)
    return machine.support_, *_pairwise(machine)


def _pairwise(machine: Any) -> tuple[Floats, Floats]:
    """Unpacks libsvm's coefficients into a column for each pair of classes."""
    count = len(machine.classes_)
    owner = np.repeat(np.arange(count), machine.n_support_)
    dual = machine.dual_coef_
    columns = [dual[j - 1] * (owner == i) + dual[i] * (owner == j) for i, j in combinations(range(count), 2)]
    sign = -1 if count == 2 else 1  # scikit-learn turns the sign round for two classes.
    return sign * np.column_stack(columns), sign * machine.intercept_


def _vote(decisions: Floats, count: int) -> Ints:
    first, second = np.eye(count)[np.array(np.triu_indices(count, 1))]
    return ((decisions > 0) @ first + (decisions <= 0) @ second).argmax(axis=1)
