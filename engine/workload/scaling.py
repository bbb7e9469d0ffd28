"""Standardising inputs, of which some may be missing."""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Floats


@dataclass(frozen=True, eq=False)
class Scaling:
    centre: Floats
    gain: Floats
    """Zero for an input that training never saw vary: the model then ignores it."""

    @classmethod
    def of(cls, inputs: Floats) -> "Scaling":
        """`inputs` has shape (n, columns)."""
        known = np.ma.masked_invalid(inputs)
        spread = known.std(axis=0).filled(0)
        gain = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-9)
        return cls(known.mean(axis=0).filled(0), gain)

    def __call__(self, inputs: Floats) -> Floats:
        """A missing input counts as its mean."""
        return np.where(np.isnan(inputs), 0.0, (inputs - self.centre) * self.gain)


def gaussian_kernel(points: Floats, centres: Floats, gamma: float) -> Floats:
    """exp(-gamma |point - centre|²), shape (points, centres)."""
    squared = (points**2).sum(axis=1)[:, None] + (centres**2).sum(axis=1) - 2 * points @ centres.T
    return np.exp(-gamma * squared)
