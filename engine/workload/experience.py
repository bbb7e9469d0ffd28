"""The kinds of driving that a model was trained on, and whether a second of a trip is like any of them."""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Bools, Floats
from roadjury.engine.workload.examples import spread_over
from roadjury.engine.workload.history import FEATURE_GAIN, FEATURE_SIGNAL, IS_SITUATION, MEMORIES_S, feature

_MOST_SITUATIONS = 500
_MOST_CHECKED = 10_000
_STEP_S = 4
_DECIMALS = 3
_SIGNAL = FEATURE_SIGNAL[IS_SITUATION]
_ASPECTS = (
    # The features of each aspect of driving, and how far they may lie from the nearest training second: the
    # root mean square of their differences, each in units of an ordinary change.
    (feature("speed", MEMORIES_S[1])[IS_SITUATION], 0.4),
    (np.isin(_SIGNAL, ["speed", "halted", "town_speed", "speed_gain", "speed_loss"]), 0.5),
    (np.isin(_SIGNAL, ["push", "braking", "cornering", "turn_rate", "shaking"]), 1.0),
)


@dataclass(frozen=True, eq=False)
class Experience:
    situations: Floats
    """Shape (n, 22): the slow history features of training seconds. NaN where the log lacked a sensor."""

    @classmethod
    def of(cls, history: Floats) -> "Experience":
        """From the history features of the training seconds, in order of time."""
        slow = history[:, IS_SITUATION].round(_DECIMALS)
        evenly = cls(slow[spread_over(len(slow), min(_MOST_SITUATIONS, -(-len(slow) // _STEP_S)))])
        # Brief situations, such as setting off, fall between those seconds.
        checked = spread_over(len(slow), _MOST_CHECKED)
        missed = slow[checked][~evenly.covers(history[checked])]
        return cls(np.vstack([evenly.situations, missed[spread_over(len(missed), _MOST_SITUATIONS)]]))

    def covers(self, history: Floats) -> Bools:
        """Whether each second is near some training second in speed, in traffic flow and in manoeuvres.

        A sensor that either side lacks is left out of the comparison.
        """
        gain = FEATURE_GAIN[IS_SITUATION]
        now, then = history[:, IS_SITUATION] * gain, self.situations * gain
        covered = np.ones(len(history), bool)
        for features, radius in _ASPECTS:
            covered &= _mean_squares(now[:, features], then[:, features]).min(axis=1) <= radius**2
        return covered


def _mean_squares(first: Floats, second: Floats) -> Floats:
    """The mean squared difference between each pair of rows, over the columns that both have."""
    has_first, has_second = np.isfinite(first).astype(float), np.isfinite(second).astype(float)
    first, second = np.nan_to_num(first), np.nan_to_num(second)
    # (a - b)² = a² + b² - 2ab, as one matrix product.
    sums = np.hstack([first**2, has_first, -2 * first]) @ np.hstack([has_second, second**2, second]).T
    return sums / np.maximum(has_first @ has_second.T, 1)
