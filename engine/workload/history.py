"""What the context model knows at each second: how the car has been driven lately. Only the past counts."""

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints

SIGNALS = {
    # Each signal's name and the size of an ordinary change in its square root, which is what is modelled.
    "speed": 1.0,
    "halted": 0.25,
    "town_speed": 0.35,
    "speed_unchanging": 0.2,
    "speed_gain": 0.12,
    "speed_loss": 0.12,
    "push": 0.12,
    "braking": 0.12,
    "cornering": 0.16,
    "turn_rate": 0.09,
    "shaking": 0.1,
}
MEMORIES_S = (4.0, 40.0, 240.0)
"""Time constants of the fading means: a manoeuvre, a stretch of road, a part of the journey."""
FEATURE_SIGNAL = np.tile(list(SIGNALS), len(MEMORIES_S))
FEATURE_MEMORY_S = np.repeat(MEMORIES_S, len(SIGNALS))
FEATURE_GAIN = np.array([1 / SIGNALS[name] for name in FEATURE_SIGNAL])
"""Brings each feature to units of an ordinary change."""
IS_SITUATION = np.isin(FEATURE_MEMORY_S, MEMORIES_S[1:])
"""The slow features, which describe the kind of road and traffic."""

_STANDING_MS = 1.0
_CREEPING_MS = 4.5
_TOWN_MS = 12.0
_UNCHANGING_S = 3
_LARGEST_SPEED_STEP_MS = 3.0
_BLOCK_S = 256


def feature(signal: str, memory_s: float) -> Bools:
    """The mask of one feature."""
    return np.isin(FEATURE_SIGNAL, signal) & np.isin(FEATURE_MEMORY_S, memory_s)


class History:
    """Turns fragments into features, one at a time or a trip at once, with the same result."""

    def __init__(self) -> None:
        self._logged_ms = np.nan
        self._speed_ms = np.nan
        self._unchanged_s = 0
        self._means = np.zeros(len(FEATURE_MEMORY_S))

    def advance(self, samples: Floats) -> Floats:
        """The next seconds' samples, shape (n, 8, 4), give (n, 33). NaN where a sensor is missing."""
        signals = np.tile(self._signals(samples), len(MEMORIES_S))
        features = np.empty_like(signals)
        decay = np.exp(-1 / FEATURE_MEMORY_S)
        # m[t] = decay m[t-1] + (1 - decay) x[t] in closed form, over blocks too short to overflow.
        for start in range(0, len(signals), _BLOCK_S):
            block = np.nan_to_num(signals[start : start + _BLOCK_S])
            faded = decay ** np.arange(1, len(block) + 1)[:, None]
            means = faded * (self._means + np.cumsum((1 - decay) * block / faded, axis=0))
            features[start : start + _BLOCK_S], self._means = means, means[-1]
        return np.where(np.isnan(signals), np.nan, np.sqrt(features))

    def _signals(self, samples: Floats) -> Floats:
        logged_ms, forward, sideways, _ = samples.mean(axis=1).T
        unchanging = self._count_unchanged(logged_ms) >= _UNCHANGING_S
        # GPS freezes at its last speed both in a tunnel and when the car comes to rest.
        halted = (logged_ms < _STANDING_MS) | (unchanging & (logged_ms < _CREEPING_MS))
        speed_ms = np.where(halted, 0.0, logged_ms)
        step_ms = np.nan_to_num(np.diff(speed_ms, prepend=self._speed_ms))
        step_ms = np.clip(step_ms, -_LARGEST_SPEED_STEP_MS, _LARGEST_SPEED_STEP_MS)
        self._speed_ms = speed_ms[-1]
        signals = {
            "speed": speed_ms,
            "halted": halted,
            "town_speed": ~halted & (speed_ms < _TOWN_MS),
            "speed_unchanging": unchanging & ~halted,
            "speed_gain": np.maximum(step_ms, 0),
            "speed_loss": np.maximum(-step_ms, 0),
            "push": np.maximum(forward, 0),
            "braking": np.maximum(-forward, 0),
            "cornering": np.abs(sideways),
            "turn_rate": np.abs(sideways) * ~halted / np.maximum(speed_ms, 3.0),
            "shaking": samples[:, :, 3].std(axis=1),
        }
        return np.column_stack([signals[name] for name in SIGNALS])

    def _count_unchanged(self, logged_ms: Floats) -> Ints:
        seconds = np.arange(len(logged_ms))
        same = np.abs(np.diff(logged_ms, prepend=self._logged_ms)) < 1e-9
        counts = seconds - np.maximum.accumulate(np.where(same, -1 - self._unchanged_s, seconds))
        self._logged_ms, self._unchanged_s = logged_ms[-1], counts[-1]
        return counts
