"""A description of everyday driving, fitted to trips."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from roadjury.engine.arrays import Floats, steps
from roadjury.engine.kinematics.motion import PAUSE_S
from roadjury.engine.kinematics.trace import Trace
from roadjury.engine.style.everyday import STRIDE_S, Everyday, Shares, Spans, linear_weights, spans_of
from roadjury.engine.style.rank import ENOUGH_S

_FASTEST_KMH = 135.0
"""Faster driving is left out: a yardstick taken from the hastiest would excuse them."""
_PRIOR_S = 60.0
"""The starting description counts as this much driving at each speed, so that no speed is left empty."""
_LEAST_JOURNEYS = 20
"""With fewer, the spread between trips stays as it was."""
_TOWN_AND_OPEN_ROAD_KMH = (30.0, 100.0)
"""The spread is fitted at these speeds, and interpolated between them."""
_SPREAD_BOUNDS, _MEMORY_BOUNDS_S = (0.08, 1.0), (4.0, 200.0)
_FAIR_SHARE = 2.0
"""No driver weighs more than this many times the median driver's time."""


def fit_everyday(traces: Sequence[Trace], drivers: Sequence[Hashable], start: Everyday) -> Everyday:
    """The driving in `traces`, each by the driver named beside it. Speeds and sizes are those of `start`."""
    driven_s: Counter[Hashable] = Counter()
    for trace, driver in zip(traces, drivers, strict=True):
        driven_s[driver] += len(trace)
    most_s = _FAIR_SHARE * float(np.median([seconds for seconds in driven_s.values() if seconds] or [0]))
    tables = _PRIOR_S / STRIDE_S * np.array([start.accelerating, start.braking, start.cornering])
    journeys = []
    for trace, driver in zip(traces, drivers, strict=True):
        for spans in _journeys(trace):
            weight, at_speed = (
                min(most_s / driven_s[driver], 1),
                linear_weights(spans.speed_kmh, start.speed_kmh),
            )
            tables += weight * _histograms(spans, at_speed, start)
            if len(at_speed) * STRIDE_S >= ENOUGH_S:
                journeys.append((weight, np.abs(spans.accel_ms2).sum(), *at_speed.sum(axis=0)))
    tables[:2] /= tables[:2].sum(axis=(0, 2))[:, None]
    tables[2] /= tables[2].sum(axis=1, keepdims=True)
    accelerating, braking, cornering = map(_rounded, tables)
    fitted = replace(start, accelerating=accelerating, braking=braking, cornering=cornering)
    return _with_spread(fitted, np.array(journeys)) if len(journeys) >= _LEAST_JOURNEYS else fitted


def _journeys(trace: Trace) -> Iterator[Spans]:
    spans = spans_of(trace)
    rows = np.flatnonzero(spans.speed_kmh <= _FASTEST_KMH)
    for own in np.split(rows, np.flatnonzero(steps(spans.middle_s[rows]) > PAUSE_S) + 1) if len(rows) else ():
        yield Spans._make(each[own] for each in spans)


def _histograms(spans: Spans, at_speed: Floats, start: Everyday) -> Floats:
    """Shape (3, speeds, sizes): the spans spent accelerating, braking and cornering."""
    along, seen = linear_weights(np.abs(spans.accel_ms2), start.size_ms2), ~np.isnan(spans.lateral_ms2)
    rising = spans.accel_ms2 >= 0
    return np.array(
        [
            at_speed[rising].T @ along[rising],
            at_speed[~rising].T @ along[~rising],
            at_speed[seen].T @ linear_weights(spans.lateral_ms2[seen], start.size_ms2),
        ]
    )


def _with_spread(everyday: Everyday, journeys: Floats) -> Everyday:
    """The spread and memory under which the journeys' mean accelerations are likeliest.

    A row of `journeys` holds its weight, its summed size of acceleration, and its spans at each speed.
    """
    from scipy.optimize import minimize

    weight, observed, at_speed = journeys[:, 0], journeys[:, 1], journeys[:, 2:]
    shares, sizes = np.add(everyday.accelerating, everyday.braking), np.array(everyday.size_ms2)
    mean = shares @ sizes
    residual, variance = observed - at_speed @ mean, at_speed @ (shares @ sizes**2 - mean**2) / STRIDE_S

    def spread_of(parameters: Floats) -> Floats:
        return np.interp(everyday.speed_kmh, _TOWN_AND_OPEN_ROAD_KMH, np.exp(parameters[:2]))

    def deviance(parameters: Floats) -> float:
        total = (at_speed @ (spread_of(parameters) * mean)) ** 2 + np.exp(parameters[2]) * variance
        return float(weight @ (np.log(total) + residual**2 / total))

    bounds = np.log([_SPREAD_BOUNDS, _SPREAD_BOUNDS, _MEMORY_BOUNDS_S])
    best = minimize(deviance, bounds.mean(axis=1), bounds=bounds).x
    return replace(
        everyday, spread=tuple(spread_of(best).round(3).tolist()), memory_s=round(math.exp(best[2]), 1)
    )


def _rounded(table: Floats) -> Shares:
    return tuple(map(tuple, table.round(4).tolist()))
