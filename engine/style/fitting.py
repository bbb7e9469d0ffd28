"""A description of everyday driving, fitted to trips."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.kinematics.trace import Trace
from roadjury.engine.style.everyday import STRIDE_S, Everyday, Shares, Spans, linear_weights, spans_of

_FASTEST_KMH = 135.0
"""Faster driving is left out: a yardstick taken from the hastiest would excuse them."""
_PRIOR_S = 60.0
"""The starting description counts as this much driving at each speed, so that no speed is left empty."""
_STRETCH_S = 600
"""The spread is that between stretches of about this much driving."""
_LEAST_STRETCHES = 20
"""With fewer, the spread stays as it was."""
_BRISK_QUANTILES = np.array([0.8, 0.85, 0.9, 0.95])
"""The spread is fitted to the brisk side alone. Cruise control makes the other side far longer."""
_LEAST_SPREAD = 0.1
_FAIR_SHARE = 2.0
"""No driver weighs more than this many times the median driver's time."""


def fit_everyday(traces: Sequence[Trace], drivers: Sequence[Hashable], start: Everyday) -> Everyday:
    """The driving in `traces`, each by the driver named beside it. Speeds and sizes are those of `start`."""
    driven_s: Counter[Hashable] = Counter()
    for trace, driver in zip(traces, drivers, strict=True):
        driven_s[driver] += len(trace)
    most_s = _FAIR_SHARE * float(np.median([seconds for seconds in driven_s.values() if seconds] or [0]))
    tables = _PRIOR_S / STRIDE_S * np.array([start.accelerating, start.braking, start.cornering])
    stretches = []
    for trace, driver in zip(traces, drivers, strict=True):
        for spans in _stretches(trace):
            weight, at_speed = (
                min(most_s / driven_s[driver], 1),
                linear_weights(spans.speed_kmh, start.speed_kmh),
            )
            tables += weight * _histograms(spans, at_speed, start)
            if len(at_speed) * STRIDE_S >= _STRETCH_S / 2:
                stretches.append((weight, np.abs(spans.accel_ms2).sum(), *at_speed.sum(axis=0)))
    tables[:2] /= tables[:2].sum(axis=(0, 2))[:, None]
    tables[2] /= tables[2].sum(axis=1, keepdims=True)
    accelerating, braking, cornering = map(_rounded, tables)
    fitted = replace(start, accelerating=accelerating, braking=braking, cornering=cornering)
    if len(stretches) < _LEAST_STRETCHES:
        return fitted
    return replace(fitted, spread=_spread(fitted, np.array(stretches)))


def _stretches(trace: Trace) -> Iterator[Spans]:
    spans = spans_of(trace)
    rows = np.flatnonzero(spans.speed_kmh <= _FASTEST_KMH)
    for own in np.array_split(rows, max(round(len(rows) * STRIDE_S / _STRETCH_S), 1)) if len(rows) else ():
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


def _spread(everyday: Everyday, stretches: Floats) -> float:
    """The standard deviation of a normal distribution that has the stretches' brisk quantiles.

    A row of `stretches` holds its weight, its summed size of acceleration, and its spans at each speed.
    """
    weight, observed, at_speed = stretches[:, 0], stretches[:, 1], stretches[:, 2:]
    ratio = observed / (at_speed @ np.add(everyday.accelerating, everyday.braking) @ everyday.size_ms2)
    brisk = np.quantile(ratio, _BRISK_QUANTILES, weights=weight, method="inverted_cdf")
    deviations = [NormalDist().inv_cdf(each) for each in _BRISK_QUANTILES]
    return round(max(float(np.mean((brisk - 1) / deviations)), _LEAST_SPREAD), 3)


def _rounded(table: Floats) -> Shares:
    return tuple(map(tuple, table.round(4).tolist()))
