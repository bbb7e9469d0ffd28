"""Whether a driver's episode rate changed after coaching by more than it would have anyway.

Drivers are coached after a bad spell, and a bad spell is partly luck, so their rate falls even if coaching
does nothing: regression to the mean. The rate after is therefore set against a prediction, not against the
rate before. The prediction comes from a normal model of every driver's log rate in both periods:

    log rate = the fleet's level + its drift between the periods + the driver's lasting habit
               + the driver's passing spell + the luck of the count

The sizes of habits and spells are learnt from the fleet. As the prediction is conditional on the rates
before, it does not matter that those rates chose who was coached.
"""

from dataclasses import dataclass
from enum import StrEnum
from itertools import product
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.casework.rates import CONFIDENCE

LEAST_KM = 20.0
"""With less driving in either period, no comparison is made."""
_MOST_OTHERS = 60
"""Those who drove furthest. More would add time, and no precision."""
_USUAL_RATE, _LEVEL_DEVIATION, _DRIFT_DEVIATION = 3.0, 1.5, 0.2
"""Assumed of a fleet before its data are seen: episodes per 100 km, and deviations of the log rate."""
_HABIT_DEVIATIONS = (0.1, 0.25, 0.4, 0.6, 0.85, 1.2)
_SPELL_DEVIATIONS = (0.02, 0.06, 0.11, 0.17, 0.25, 0.35, 0.5)
"""The candidates, each as likely as the next before the data are seen."""
_MARGIN_DEVIATIONS = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Outcome(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    UNCLEAR = "no clear change"
    TOO_LITTLE = "too little driving"


class Periods(NamedTuple):
    """Each array has shape (drivers, 2): before and after. A period to be left out has no distance."""

    counts: Floats
    km: Floats
    dispersion: Floats


@dataclass(frozen=True)
class Change:
    outcome: Outcome
    expected_rate: float = np.nan
    """The episodes per 100 km that were to be expected afterwards without coaching."""
    ratio: float = np.nan
    """The rate afterwards over the expected one, with its interval."""
    low: float = np.nan
    high: float = np.nan
    others: int = 0
    """How many other drivers were seen in both periods."""


def change_after_coaching(periods: Periods, driver: int) -> Change:
    """The change of the driver in row `driver`. Leave out the after of the others who were coached."""
    if (periods.km[driver] < LEAST_KM).any():
        return Change(Outcome.TOO_LITTLE)
    by_distance = np.argsort(-periods.km.sum(axis=1), kind="stable")
    rows = [driver, *by_distance[by_distance != driver][:_MOST_OTHERS]]
    counts, km, dispersion = (each[rows] for each in periods)
    is_seen = km >= LEAST_KM
    log_rate, variance = _log_rates(counts, np.where(is_seen, km, np.nan), dispersion)
    others = int(is_seen[1:].all(axis=1).sum())
    is_seen[0, 1] = False
    expected, doubt = _predict_after(log_rate, variance, is_seen)
    margin = _MARGIN_DEVIATIONS * np.sqrt(doubt + variance[0, 1])
    low, high = np.exp(log_rate[0, 1] - expected + np.array([-margin, margin])).tolist()
    before, after = (100 * counts[0] / km[0]).tolist()
    # No verdict goes against the plain figures, which the driver sees beside it.
    is_better, is_worse = high < 1 and after < before, low > 1 and after > before
    outcome = Outcome.BETTER if is_better else Outcome.WORSE if is_worse else Outcome.UNCLEAR
    expected_rate = float(np.exp(expected))
    ratio = after / expected_rate
    return Change(outcome, expected_rate, ratio, min(low, ratio), max(high, ratio), others)


def _log_rates(counts: Floats, km: Floats, dispersion: Floats) -> tuple[Floats, Floats]:
    """The log of each rate per 100 km, and its variance. Half an episode more keeps both finite at zero."""
    padded = counts + dispersion / 2
    return np.log(100 * padded / km), dispersion / padded


def _predict_after(log_rate: Floats, variance: Floats, is_seen: np.ndarray) -> tuple[float, float]:
    """The mean and variance of the first driver's true log rate afterwards, given the periods seen."""
    driver, period = np.append(np.nonzero(is_seen), [[0], [1]], axis=1)
    fleet = _LEVEL_DEVIATION**2 + _DRIFT_DEVIATION**2 * np.outer(period, period)
    same_driver, same_period = driver[:, None] == driver, np.eye(len(driver))
    seen, luck = log_rate[is_seen] - np.log(_USUAL_RATE), np.diag(variance[is_seen])
    fits = []
    for habit, spell in product(_HABIT_DEVIATIONS, _SPELL_DEVIATIONS):
        covariance = fleet + habit**2 * same_driver + spell**2 * same_period
        among_seen, with_wanted = covariance[:-1, :-1] + luck, covariance[-1, :-1]
        solved = np.linalg.solve(among_seen, np.column_stack([seen, with_wanted])).T
        log_likelihood = -(seen @ solved[0] + np.linalg.slogdet(among_seen).logabsdet) / 2
        fits.append((log_likelihood, with_wanted @ solved[0], covariance[-1, -1] - with_wanted @ solved[1]))
    log_likelihoods, means, variances = np.transpose(fits)
    weights = np.exp(log_likelihoods - log_likelihoods.max())
    mean = np.average(means, weights=weights)
    return mean + np.log(_USUAL_RATE), np.average(variances + (means - mean) ** 2, weights=weights)
