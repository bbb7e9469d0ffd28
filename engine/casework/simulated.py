"""Simulated fleets with known episode rates, on which the intervals' coverage is checked.

They break the estimators' assumptions on purpose: habits are skewed, spells last for weeks, days differ in
length and in luck, and the whole fleet drifts with the season.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.casework.coaching import Change, Periods, change_after_coaching
from roadjury.engine.casework.rates import dispersions, rates

_DAYS_PER_WEEK = 5
_HABIT_SHAPE, _DAY_SHAPE = 3.0, 3.0
"""Of gamma distributions with mean 1; the smaller, the more drivers and days differ."""
_SPELL_MEMORY = 0.7
"""The correlation of a driver's spell from one week to the next."""
_SEASON_DEVIATION = 0.1


@dataclass(frozen=True)
class FleetPlan:
    drivers: int = 20
    weeks: int = 8
    """Before coaching, and as many after it."""
    daily_km: float = 100.0
    rate: float = 3.0
    spell_deviation: float = 0.25


class Trial(NamedTuple):
    change: Change
    looks_better: bool
    """Whether the interval of the rate afterwards lies wholly below the rate before."""


def rate_coverage(plan: FleetPlan, rng: np.random.Generator) -> float:
    """The share of one fleet's drivers whose interval holds their true rate before coaching."""
    km, true_rate = (each[:, 0] for each in _days(plan, rng))
    counts = _counts(km, true_rate, rng)
    found = rates(counts.sum(axis=1), km.sum(axis=1), _dispersions(counts, km))
    truth = np.average(true_rate, axis=1, weights=km)
    return float(np.mean((found.low <= truth) & (truth <= found.high)))


def coach_the_worst(plan: FleetPlan, true_ratio: float, rng: np.random.Generator) -> Trial:
    """Coaches the driver with the highest rate, which multiplies their true rate by `true_ratio`."""
    km, true_rate = _days(plan, rng)
    counts = _counts(km, true_rate, rng)
    worst = int((counts[:, 0].sum(axis=1) / km[:, 0].sum(axis=1)).argmax())
    counts[worst, 1] = _counts(km[worst, 1], true_ratio * true_rate[worst, 1], rng)
    periods = Periods(counts.sum(axis=2), km.sum(axis=2), _dispersions(counts, km))
    own = rates(*(each[worst] for each in periods))
    return Trial(change_after_coaching(periods, worst), bool(own.high[1] < own.rate[0]))


def _days(plan: FleetPlan, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Each day's distance and true rate, with shape (drivers, 2 periods, days)."""
    spells = rng.normal(0, plan.spell_deviation, (plan.drivers, 2 * plan.weeks))
    for week in range(1, 2 * plan.weeks):
        spells[:, week] = (
            _SPELL_MEMORY * spells[:, week - 1] + (1 - _SPELL_MEMORY**2) ** 0.5 * spells[:, week]
        )
    habits = rng.gamma(_HABIT_SHAPE, 1 / _HABIT_SHAPE, (plan.drivers, 1, 1))
    seasons = np.exp(rng.normal(0, _SEASON_DEVIATION, (2, 1)))
    daily = np.exp(spells).repeat(_DAYS_PER_WEEK, axis=1).reshape(plan.drivers, 2, -1)
    return plan.daily_km * rng.gamma(4, 1 / 4, daily.shape), plan.rate * habits * seasons * daily


def _counts(km: Floats, true_rate: Floats, rng: np.random.Generator) -> Floats:
    return rng.poisson(km / 100 * true_rate * rng.gamma(_DAY_SHAPE, 1 / _DAY_SHAPE, km.shape)).astype(float)


def _dispersions(counts: Floats, km: Floats) -> Floats:
    """Over the last axis."""
    groups = counts[..., 0].size
    group = np.arange(groups).repeat(counts.shape[-1])
    return dispersions(counts.ravel(), km.ravel(), group, groups).reshape(counts.shape[:-1])
