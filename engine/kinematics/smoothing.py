"""Signals and paths, filtered and differentiated one unbroken run at a time.

The default smoother fits at six widths. It starts from the widest result and adds what each narrower
fit sees beyond it, as far as that stands out from the log's own noise (a local Wiener filter). So a
noisy cruise is smoothed hard, while a sudden stop, or any clean log, keeps the whole analysis band.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Bools, Floats, runs
from roadjury.engine.kinematics.motion import RATE_HZ, REST_MS, Filter
from roadjury.engine.kinematics.noise import measure_noise
from roadjury.engine.kinematics.polynomials import REACH, Fit, stretched
from roadjury.engine.kinematics.sampling import Samples, moving_sum

_SHORTEST_RUN = 10
_TILE = 16_000
"""Ticks worked on at once, so that their widths take little memory."""
_SIGNIFICANCE = 3.0
"""Detail with less than this many times the energy of noise is dropped."""
_MORE_FOR_LARGE = 20.0
_LARGE = 0.25
"""Large manoeuvres are rare, so more is asked where noise alone is this large (in m/s² or m/s³)."""
_ENERGY_REACH = 15
_MARGIN = REACH + _ENERGY_REACH
_LONGEST_STEP_S = np.array([0.22, 0.4, 1.3, 2.2, np.inf, np.inf])[:, None, None]
"""Each width is used only where the samples are closer than this."""
_VIBRATION = np.array([1, 1, 1, 1, 0, 0], np.float32)[:, None, None]
_DRIFT = np.array([1, 3, 10, 30, 90, 130], np.float32)[:, None, None]
"""How noise seen at the narrowest width spills into each: evenly for a sensor's vibration, and by the
square of the width for a receiver's drift or a jump in position."""
_PATH_ORDERS = (1, 2, 3)


class _Tile(NamedTuple):
    read: slice
    written: slice
    inner: slice
    """`written`, counted from the start of `read`."""


def differentiate(
    samples: Samples, grid_s: Floats, moving: Bools, orders: tuple[int, int], filter: Filter, *, drifts: bool
) -> Floats:
    """Shape (2, n): two derivatives of a signal.

    `moving` tells, for each sample, whether the vehicle was. A satellite receiver `drifts` within seconds;
    an inertial sensor does not.
    """
    values = samples.on(grid_s)
    result = np.full((len(orders), len(grid_s)), np.nan)
    fit = Fit(orders, savgol=filter == Filter.SAVGOL)
    noise = measure_noise(samples, grid_s, moving) if filter == Filter.SMOOTHER else None
    spill = _DRIFT if drifts else _VIBRATION
    for read, written, inner in _tiles(values):
        fitted = _derivatives(values[None, read], fit, filter)[0]
        if noise:
            variance = noise.white[0, read] + noise.drift[0, read] * spill
            fitted = _shrink(
                fitted, _gains(fit, (0, 1), fitted.shape[2]), variance, noise.step_s[read], spill
            )
        result[:, written] = fitted[0, :, inner]
    return result


def follow_path(samples: Samples, positions: np.ndarray, grid_s: Floats, filter: Filter) -> Floats:
    """Shape (4, n): speed, longitudinal and lateral acceleration, and lateral jerk, from positions alone."""
    result = np.full((4, len(grid_s)), np.nan)
    fit = Fit(_PATH_ORDERS, savgol=filter == Filter.SAVGOL)
    moving = np.append(np.abs(samples.values[1:] - samples.values[:-1]) > REST_MS * samples.steps_s, True)
    noise = measure_noise(samples, grid_s, moving) if filter == Filter.SMOOTHER else None
    for read, written, inner in _tiles(positions):
        path = positions[read] - positions[read.start]
        fitted = _in_vehicle_frame(*_derivatives(np.array([path.real, path.imag]), fit, filter))
        if noise:
            gains = _gains(fit, (0, 1, 1, 2), len(path))
            variance = (noise.white[:, read] + noise.drift[:, read] * _DRIFT).repeat(2, axis=1)
            fitted = _shrink(fitted, gains, variance, noise.step_s[read], _DRIFT)
            # The wander of a fix at rest is not motion.
            fitted *= fitted[0, 0] > 3 * np.sqrt(gains.own[-1, 0] * variance[-1, 0])
        result[:, written] = fitted[0, :, inner]
    return result


def _tiles(values: np.ndarray) -> Iterator[_Tile]:
    """Over each run of known values. Tiles overlap by enough for their seams to leave no trace."""
    known = values == values
    for first, stop in [(0, len(known))] if known.all() else zip(*runs(known), strict=True):
        for start in range(first, stop, _TILE) if stop - first >= _SHORTEST_RUN else ():
            read, end = (
                slice(max(start - _MARGIN, first), min(start + _TILE + _MARGIN, stop)),
                min(start + _TILE, stop),
            )
            yield _Tile(read, slice(start, end), slice(start - read.start, end - read.start))


def _derivatives(values: Floats, fit: Fit, filter: Filter) -> Floats:
    if filter != Filter.NONE:
        return fit.derivatives(values)
    by_order = [values]
    for _ in range(max(fit.orders)):
        by_order.append(np.gradient(by_order[-1], 1 / RATE_HZ, axis=1, edge_order=2))
    return np.stack([by_order[order] for order in fit.orders], axis=1)[:, None]


def _in_vehicle_frame(east: Floats, north: Floats) -> Floats:
    """Each coordinate's derivatives, (widths, 3, n), give the rows of `follow_path`, (widths, 4, n)."""
    (vx, ax, jx), (vy, ay, jy) = (each.astype(np.float32).swapaxes(0, 1) for each in (east, north))
    speed = np.sqrt(vx * vx + vy * vy)
    per_speed = 1 / np.maximum(speed, REST_MS)
    along, across = (vx * ax + vy * ay) * per_speed, (vx * ay - vy * ax) * per_speed
    return np.stack([speed, along, across, (vx * jy - vy * jx - along * across) * per_speed], axis=1)


class _Gains(NamedTuple):
    """The variance that unit noise gives to each detail, shape (widths, rows, n)."""

    own: Floats
    nearby: Floats
    """The harmonic mean over the ticks from which energy is judged."""
    say: Floats
    """Turns a sum of energies over those ticks, each divided by its own gain, into their weighted mean."""


def _gains(fit: Fit, rows: tuple[int, ...], count: int) -> _Gains:
    short = _short_gains(fit, rows, min(count, 2 * _MARGIN + 2))
    return _Gains(*(stretched(gain, count) for gain in short))


@lru_cache(maxsize=128)
def _short_gains(fit: Fit, rows: tuple[int, ...], count: int) -> _Gains:
    own = fit.noise_gains(count).take(rows, axis=1).astype(np.float32)
    say = 1 / moving_sum(1 / own, _ENERGY_REACH)
    return _Gains(own, say * moving_sum(np.ones(count, np.float32), _ENERGY_REACH), say)


def _shrink(fitted: Floats, gains: _Gains, variance: Floats, step_s: Floats, spill: Floats) -> Floats:
    """Merges the widths of `fitted`, shape (widths, rows, n), into one.

    The first row, a level such as speed, keeps its widest fit. The others are rates of change, and even
    their widest fit must stand out from the noise, or a poor receiver alone would seem to manoeuvre.
    """
    # Details are small, so single precision is ample, and twice as quick.
    details = fitted.astype(np.float32)
    details[:-1] -= details[1:]
    # Ticks near an end are far noisier, so they have less say in how much signal there is.
    energy = moving_sum(details * details / gains.own, _ENERGY_REACH)
    energy *= gains.say
    # A manoeuvre's detail fades towards the narrow widths. What grows there is a burst of noise.
    burst = np.maximum((energy[0] - 2 * energy[1]) / gains.nearby[0] - 2 * variance[0], 0)
    level = burst * spill
    level += variance + 1e-15
    noise = level * gains.nearby
    energy -= noise * (_SIGNIFICANCE + _MORE_FOR_LARGE * noise / (noise + _LARGE**2))
    signal = np.maximum(energy, 0, out=energy)
    signal *= step_s < _LONGEST_STEP_S
    level *= gains.own
    level += signal
    kept = np.divide(signal, level, out=signal)
    kept[-1, 0] = 0
    kept *= details
    merged = kept.sum(axis=0).astype(float)
    merged[0] += fitted[-1, 0]
    return merged[None]
