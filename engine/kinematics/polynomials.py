"""Derivatives from polynomials fitted round each tick, at one width or at several."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from roadjury.engine.arrays import Floats
from roadjury.engine.kinematics.motion import RATE_HZ

BAND_S = 0.12
"""The analysis band: a Gaussian of this standard deviation, -3 dB at 1.1 Hz, which cannot overshoot."""
_WIDE_FITS = ((0.3, 2), (0.52, 2), (0.9, 2), (1.55, 2), (1.55, 0))
"""The Gaussian weights' standard deviation in s, and the degrees beyond the least. Two more degrees
flatten the passband; the last fit does without, to stay steady at the ends of a run."""
_WIDE_REACH = 52
REACH = _WIDE_REACH + 4
"""No fit looks further than this many ticks."""
_SAVGOL_REACH = 12
_BLOCK = 32
_FRAME = 2 * REACH + _BLOCK


@dataclass(frozen=True)
class Fit:
    orders: tuple[int, ...]
    """The derivatives wanted; 0 is the value."""
    savgol: bool = False
    """One cubic over 25 ticks, in place of the Gaussian weights."""

    def derivatives(self, values: Floats) -> Floats:
        """Values of shape (axes, n), with no NaN, give (axes, widths, orders, n)."""
        count = values.shape[1]
        weights = _weights(self, min(count, _FRAME))
        if count <= _FRAME:
            return (values @ weights.reshape(-1, count).T).reshape(len(values), *weights.shape[:3])
        # Away from the ends every tick has the same weights, so whole blocks take one matrix product.
        padded = np.concatenate([values, np.zeros((len(values), _BLOCK - 1))], axis=1)
        frames = sliding_window_view(padded, _FRAME, axis=1)[:, None, ::_BLOCK].copy()
        result = np.empty((len(values), *weights.shape[:2], 2 * REACH + frames.shape[2] * _BLOCK))
        blocks = result[..., REACH:-REACH].reshape(*result.shape[:3], -1, _BLOCK)
        for width, (reached, inner) in enumerate(_inner_weights(self)):
            np.matmul(frames[..., reached], inner, out=blocks[:, width])
        result[..., :REACH] = _apply(weights[:, :, :REACH], values[:, :_FRAME])
        result[..., count - REACH : count] = _apply(weights[:, :, -REACH:], values[:, -_FRAME:])
        return result[..., :count]

    def noise_gains(self, count: int) -> Floats:
        """Shape (widths, orders, n): the variance that unit white noise gives to the difference between
        each width's result and the next one's, and to the widest one's result itself."""
        return stretched(_noise_gains(self, min(count, _FRAME)), count)


def stretched(values: Floats, count: int) -> Floats:
    """What differs only near the ends of a run, for a longer run: its middle tick is repeated."""
    if values.shape[-1] == count:
        return values
    half = values.shape[-1] // 2
    result = np.empty((*values.shape[:-1], count), values.dtype)
    result[..., half:-half] = values[..., half, None]
    result[..., :half], result[..., -half:] = values[..., :half], values[..., -half:]
    return result


def _apply(weights: Floats, values: Floats) -> Floats:
    return (weights @ values.T).transpose(3, 0, 1, 2)


@lru_cache(maxsize=64)
def _weights(fit: Fit, count: int) -> Floats:
    """Shape (widths, orders, tick, sample)."""
    ticks = np.arange(count)
    if fit.savgol:
        # Near an end the window stays whole and the fit is read off-centre, as in scipy's "interp" mode.
        centres = np.maximum(np.minimum(ticks, count - 1 - _SAVGOL_REACH), _SAVGOL_REACH)
        return _least_squares(np.abs(ticks - centres[:, None]) <= _SAVGOL_REACH, 3, fit.orders)[None]

    def bell(width_s: float) -> Floats:
        distance = np.abs(ticks - ticks[:, None])
        return np.exp(-0.5 * (distance / RATE_HZ / width_s) ** 2) * (
            distance <= min(40 * width_s, _WIDE_REACH)
        )

    degree = max(fit.orders)
    wide = [_least_squares(bell(width_s), degree + extra, fit.orders) for width_s, extra in _WIDE_FITS]
    # Every wide fit passes through the band too, so that slow motion is the same in all of them.
    band = _least_squares(bell(BAND_S), 1, (0,))[0]
    return np.array([_least_squares(bell(BAND_S), degree, fit.orders), *(band @ each for each in wide)])


def _least_squares(emphasis: np.ndarray, degree: int, orders: tuple[int, ...]) -> Floats:
    """Shape (orders, tick, sample): the derivatives at each tick of the polynomial fitted with its row."""
    offsets_s = (np.arange(len(emphasis)) - np.arange(len(emphasis))[:, None]) / RATE_HZ
    powers = np.ones((len(emphasis), degree + 1, len(emphasis)))
    for power in range(1, degree + 1):
        powers[:, power] = powers[:, power - 1] * offsets_s / power
    weighted = emphasis[:, None] * powers
    return (np.linalg.inv(weighted @ powers.swapaxes(1, 2))[:, orders] @ weighted).swapaxes(0, 1).copy()


@lru_cache
def _inner_weights(fit: Fit) -> list[tuple[slice, Floats]]:
    """For each width, the samples of a frame that it reaches, and their weights: (orders, sample, tick)."""
    found = []
    for weights in _weights(fit, _FRAME)[:, :, REACH:-REACH].swapaxes(2, 3):
        used = np.flatnonzero(weights.any(axis=(0, 2)))
        reached = slice(used[0], used[-1] + 1)
        found.append((reached, weights[:, reached].copy()))
    return found


@lru_cache(maxsize=64)
def _noise_gains(fit: Fit, count: int) -> Floats:
    return (np.diff(_weights(fit, count), axis=0, append=0) ** 2).sum(axis=3)
