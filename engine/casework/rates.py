"""Episodes per 100 km, with an interval that allows for episodes coming in clusters.

One bad day gives many episodes, so counts vary more than Poisson's law says. The dispersion, their variance
over their mean, is estimated from the days' counts. A Poisson interval is then taken of the count
divided by it, as in the quasi-Poisson model.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.style.summary import LEAST_RATE_KM

CONFIDENCE = 0.9
"""Of every interval in casework, as of a percentile's."""
_USUAL_DISPERSION, _USUAL_WEIGHT_DAYS = 2.0, 4.0
"""A few days say little of the dispersion, so this value joins them with the weight of this many days."""


class Rates(NamedTuple):
    """Episodes per 100 km. NaN for less than `LEAST_RATE_KM`."""

    rate: Floats
    low: Floats
    high: Floats


def group_sums(values: Any, group: Ints, groups: int = 0) -> Floats:
    """The sum of the values in each group. Groups are numbered from 0."""
    return np.asarray(np.bincount(group, values, groups), float)


def dispersions(counts: Floats, km: Floats, group: Ints, groups: int) -> Floats:
    """The dispersion of each group's total count, at least 1. The arrays have a value for each day."""

    sums = partial(group_sums, group=group, groups=groups)
    with np.errstate(invalid="ignore", divide="ignore"):
        total, share = sums(counts), np.nan_to_num(km / sums(km)[group])
        # Days of unequal length count as fewer, and days without an episode say nothing of clusters.
        freedom = np.nan_to_num(np.minimum(1 / sums(share**2), total) - 1).clip(0)
        observed = sums((counts - share * total[group]) ** 2) / (1 - sums(share**2)) / total
    observed = np.where(freedom > 0, observed, 0)
    pooled = (freedom * observed + _USUAL_WEIGHT_DAYS * _USUAL_DISPERSION) / (freedom + _USUAL_WEIGHT_DAYS)
    return np.maximum(pooled, 1)


def rates(counts: Any, km: Any, dispersion: Any) -> Rates:
    """The rate and its interval for each total count, its distance and its dispersion."""
    from scipy.special import gammaincinv

    counts, km, dispersion = (np.asarray(each, float) for each in (counts, km, dispersion))
    independent, tail = counts / dispersion, (1 - CONFIDENCE) / 2
    # Half an episode more gives Jeffreys' interval, which covers as stated where the exact one is too wide.
    low = np.where(counts > 0, gammaincinv(independent + 0.5, tail), 0) * dispersion
    high = gammaincinv(independent + 0.5, 1 - tail) * dispersion
    per_100km = 100 / np.where(km >= LEAST_RATE_KM, km, np.nan)
    return Rates(counts * per_100km, np.minimum(low, counts) * per_100km, high * per_100km)
