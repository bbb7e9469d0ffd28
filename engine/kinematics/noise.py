"""How noisy a signal is, judged from its own samples."""

from math import comb
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints, steps
from roadjury.engine.kinematics.motion import RATE_HZ
from roadjury.engine.kinematics.sampling import STRETCH_S, Samples, median, stretches

_MARGIN_S = 30
"""A stretch's noise is judged from this much more on either side."""
_ORDER = 6
_PROBE_STEP_S = 0.3
_MEDIAN_OF_SQUARED_NORMAL = 0.4549
_DOUBT = 14.0
"""Three standard errors of the logarithm of two probes' ratio, times the root of their sample count."""
_WALK_STRENGTH = 4.8
"""A walk's steps show in the residuals at 252/924 of their variance, and at 1.4 Hz at 1.3 times it."""


class NoiseLevel(NamedTuple):
    """At each tick, as the variance of 10 Hz white noise that is equally strong at about 1.4 Hz.

    The variances have shape (1, n); for positions (2, n), along and across the path.
    """

    white: Floats
    drift: Floats
    """A random walk, which is the stronger the slower the motion that it is mistaken for."""
    step_s: Floats
    """The usual time between samples."""


def measure_noise(samples: Samples, grid_s: Floats, moving: Bools) -> NoiseLevel:
    """Driving hardly shows in sixth differences, and noise does.

    A fast log is also probed at samples 0.3 s apart. White noise is the same there; drift is larger.
    Only samples where the vehicle is `moving` count, since many sensors fall silent at rest.
    """
    starts_s, edges = stretches(grid_s)
    spans_s = starts_s[:, None] + (-_MARGIN_S, STRETCH_S + _MARGIN_S)
    near = samples.time_s.searchsorted(spans_s)
    step_s = np.maximum(_medians(samples.steps_s, near, empty=1), 1 / RATE_HZ)

    def probe(stride: int) -> tuple[Floats, Ints]:
        time_s, squares = _squared_residuals(samples, moving, stride)
        rows = time_s.searchsorted(spans_s)
        return _medians(squares, rows) / _MEDIAN_OF_SQUARED_NORMAL, rows[:, 1] - rows[:, 0]

    close, counts = probe(1)
    strides, apart = np.maximum(np.rint(_PROBE_STEP_S / step_s + 0.01), 1), np.zeros(close.shape)
    for stride in set(strides.tolist()) - {1}:
        np.copyto(apart, probe(int(stride))[0], where=strides == stride)
    white = np.maximum(close, apart) * step_s
    if len(white) == 1:
        # However fast the log, a rounding error lasts for about a second.
        white = np.maximum(white, _rounding(samples.values, near))
    drifts = apart > close * np.exp(_DOUBT / np.sqrt(counts + 1))
    drift = drifts * apart * (_WALK_STRENGTH / RATE_HZ / (strides * step_s))
    lengths = edges[1:] - edges[:-1]
    return NoiseLevel(
        (white * RATE_HZ).astype(np.float32).repeat(lengths, axis=1),
        drift.astype(np.float32).repeat(lengths, axis=1),
        step_s.repeat(lengths),
    )


def _medians(values: Floats, spans: Ints, empty: float = 0.0) -> Floats:
    """Along the last axis, for each row of `spans`: a start and a stop."""
    found = np.full((*values.shape[:-1], len(spans)), empty, float)
    for at, (start, stop) in enumerate(spans.tolist()):
        if (within := values[..., start:stop]).size:
            found[..., at] = median(within)
    return found


def _rounding(values: Floats, spans: Ints) -> Floats:
    """In each span, the variance of rounding to whole km/h or degrees, which leaves most differences at zero.

    It shows as lone steps between level stretches; driving changes a value several samples running.
    """
    sizes = np.abs(steps(values))
    lone = np.flatnonzero((sizes[1:-1] > 0) & (sizes[:-2] + sizes[2:] == 0)) + 1
    rows = lone.searchsorted(spans + np.array([1, -2]))
    return _medians(sizes[lone], rows) ** 2 / 12 * (rows[:, 1] - rows[:, 0] > 1)


def _squared_residuals(samples: Samples, moving: Bools, stride: int) -> tuple[Floats, Floats]:
    """Divided differences, scaled so that white noise keeps its variance, and their times."""
    time_s, values = samples.time_s, samples.values
    order = min(_ORDER, (len(time_s) - 1) // stride // 2 * 2)
    parts = np.array([values.real, values.imag]) if np.iscomplexobj(values) else values[None]
    if order < 4:
        return time_s[:0], parts[:, :0]
    # The weights of a divided difference alternate in sign, so an alternating row gives their summed size.
    rows = np.empty((len(parts) + 1, len(time_s)))
    rows[:-1], rows[-1] = parts, np.arange(len(time_s)) // stride * 2 & 2
    for span in range(stride, stride * order + 1, stride):
        rows = rows[:, stride:] - rows[:, :-stride]
        rows /= time_s[span:] - time_s[:-span]
    residuals = rows[:-1] / rows[-1]
    if len(parts) == 2:
        (east, north), (dx, dy) = residuals, parts[:, span:] - parts[:, :-span]
        residuals = np.array([east * dx + north * dy, north * dx - east * dy]) / np.sqrt(
            dx * dx + dy * dy + 1e-12
        )
    middle = slice(span // 2, -(span // 2))
    squares = residuals.compress(moving[middle], axis=1) ** 2 * (4**order / comb(2 * order, order))
    return time_s[middle][moving[middle]], squares
