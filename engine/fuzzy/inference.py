"""Mamdani inference with the minimum t-norm and exact centre-of-sets type reduction."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints
from roadjury.engine.fuzzy.sets import Variable
from roadjury.engine.fuzzy.styles import AGGRESSIVE, CALM, MODERATE, NO_STYLE, STYLE

_BLOCK = 8192
_CACHE_BLOCK = 256
_JERK = 3
_CLASSES = np.array([[CALM], [MODERATE], [AGGRESSIVE], [NO_STYLE]])
_LEFT, _RIGHT = np.array([term.centroid for term in STYLE.terms]).T
_TAKES_UPPER = np.tri(len(STYLE.terms))


@dataclass(frozen=True, eq=False)
class Interval:
    """Type-reduced score bounds, shape (n,). NaN where an input is missing or an unrated rule fires."""

    low: Floats
    high: Floats
    fires_unrated: Bools

    @property
    def score(self) -> Floats:
        return (self.low + self.high) / 2


def infer(inputs: Floats, variables: Sequence[Variable], rule_styles: Ints) -> Interval:
    """Score `inputs`, shape (n, 4), on the scales of `variables`.

    Where only lateral jerk is unknown (NaN), the interval spans the results for each of its terms:
    it holds whatever the jerk was.
    """
    classes = (rule_styles == _CLASSES).astype(float)
    low, high, unrated = np.empty(len(inputs)), np.empty(len(inputs)), np.empty(len(inputs), bool)
    for start in range(0, len(inputs), _BLOCK):
        rows = slice(start, start + _BLOCK)
        low[rows], high[rows], unrated[rows] = _infer_block(inputs[rows], variables, classes)
    return Interval(low, high, unrated)


def panel_value(inputs: Floats, variables: Sequence[Variable], rule_values: Floats) -> Floats:
    """The mean of the rules' own values, each weighted by its lower plus upper firing strength (Nie and Tan).

    Unlike the score it keeps all nine steps of the experts' scale. NaN where an unrated rule fires.
    """
    is_unrated = np.isnan(rule_values)
    weights = np.array([np.nan_to_num(rule_values), ~is_unrated, is_unrated])
    moment, rated, unrated = _firing_sums(inputs, variables, weights).sum(axis=0)
    with np.errstate(invalid="ignore"):
        return np.where(unrated > 0, np.nan, moment / rated)


def firing(inputs: Floats, variables: Sequence[Variable]) -> Floats:
    """Shape (2, 135, n): each rule's lower and upper firing strength.

    An unknown lateral jerk could be any term, so it fires them all from 0 to 1.
    """
    grades = _grades(inputs, variables)
    unknown = np.isnan(inputs[:, _JERK])
    grades[_JERK][0][:, unknown], grades[_JERK][1][:, unknown] = 0.0, 1.0
    return _conjoin(_conjoin(grades[0], grades[1]), _conjoin(grades[2], grades[3]))


def _grades(inputs: Floats, variables: Sequence[Variable]) -> list[Floats]:
    return [variable.memberships(column) for variable, column in zip(variables, inputs.T, strict=True)]


def _conjoin(first: Floats, second: Floats) -> Floats:
    """The minimum of every pair: (2, i, n) and (2, j, n) give (2, i * j, n)."""
    pairs = np.minimum(first[:, :, None], second[:, None, :])
    return pairs.reshape(2, first.shape[1] * second.shape[1], first.shape[2])


def _infer_block(
    inputs: Floats, variables: Sequence[Variable], classes: Floats
) -> tuple[Floats, Floats, Bools]:
    low, high, unrated = _reduce(inputs, variables, classes)
    unknown = np.isnan(inputs[:, _JERK])
    if unknown.any():
        terms = variables[_JERK].terms
        cases = np.tile(inputs[unknown], (len(terms), 1))
        cases[:, _JERK] = np.repeat([term.centre for term in terms], unknown.sum())
        lows, highs, unrateds = (part.reshape(len(terms), -1) for part in _reduce(cases, variables, classes))
        low[unknown], high[unknown], unrated[unknown] = lows.min(0), highs.max(0), unrateds.any(0)
    return low, high, unrated


def _firing_sums(inputs: Floats, variables: Sequence[Variable], weights: Floats) -> Floats:
    """Shape (2, k, n): the lower and upper firing strengths, summed with each row of `weights`, (k, 135)."""
    grades = _grades(inputs, variables)
    sums = np.empty((2, len(weights), len(inputs)))
    # The 135 firing strengths of a few hundred windows fit in the processor's cache.
    for start in range(0, len(inputs), _CACHE_BLOCK):
        part = [grade[:, :, start : start + _CACHE_BLOCK] for grade in grades]
        strengths = _conjoin(_conjoin(part[0], part[1]), _conjoin(part[2], part[3]))
        sums[:, :, start : start + _CACHE_BLOCK] = weights @ strengths
    return sums


def _reduce(inputs: Floats, variables: Sequence[Variable], classes: Floats) -> tuple[Floats, Floats, Bools]:
    sums = _firing_sums(inputs, variables, classes)
    lower, upper, unrated = sums[0, :3], sums[1, :3], sums[1, 3] > 0
    low = _least_mean(_LEFT, lower, upper)
    high = -_least_mean(-_RIGHT[::-1], lower[::-1], upper[::-1])
    unscored = unrated | np.isnan(inputs).any(axis=1)
    low[unscored] = high[unscored] = np.nan
    return low, high, unrated


def _least_mean(centroids: Floats, lower: Floats, upper: Floats) -> Floats:
    """min of sum(f c) / sum(f) over lower <= f <= upper, for rising centroids c.

    Karnik and Mendel showed that f is upper up to a switch point and lower after it. Rules with the
    same consequent switch together, so there are three candidates and nothing to iterate.
    """
    weight = _TAKES_UPPER @ upper + (1 - _TAKES_UPPER) @ lower
    moment = (_TAKES_UPPER * centroids) @ upper + ((1 - _TAKES_UPPER) * centroids) @ lower
    with np.errstate(invalid="ignore"):
        return np.fmin.reduce(moment / weight, axis=0)
