"""Trapezoidal interval type-2 fuzzy sets, and variables made of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message

Corners = tuple[float, float, float, float]
LOWER_HEIGHT = 0.8
_UPRIGHT = 1e-12


def trapezoid(x: Floats, corners: Corners | Floats) -> Floats:
    """Membership that rises from a to b, is 1 up to c and falls to d. Upright edges belong to the set.

    `corners` may be four arrays that broadcast against x, for many sets at once.
    """
    a, b, c, d = corners
    shortfall = np.maximum((b - x) / np.maximum(b - a, _UPRIGHT), (x - c) / np.maximum(d - c, _UPRIGHT))
    return 1 - np.minimum(np.maximum(shortfall, 0), 1)


@dataclass(frozen=True)
class Term:
    """A word's footprint of uncertainty: an upper trapezoid of height 1 round a lower one of height 0.8."""

    name: str
    upper: Corners
    lower: Corners

    def __post_init__(self) -> None:
        for corners in (self.upper, self.lower):
            if len(corners) != 4 or not np.isfinite(corners).all() or sorted(corners) != list(corners):
                raise self._invalid(Message("profile.corner_order"))
        lower_corners = np.array(self.lower, dtype=float)
        # The upper set is concave on its support, so holding at the lower set's corners is enough.
        inside = self.upper[0] <= self.lower[0] and self.lower[3] <= self.upper[3]
        if not inside or (trapezoid(lower_corners[1:3], self.upper) < LOWER_HEIGHT - 1e-9).any():
            raise self._invalid(Message("profile.lower_outside"))

    def _invalid(self, reason: Message) -> InputError:
        return InputError(Message("profile.invalid_term", name=self.name, reason=reason))

    def membership(self, x: Floats) -> tuple[Floats, Floats]:
        """Lower and upper membership of each x."""
        return LOWER_HEIGHT * trapezoid(x, self.lower), trapezoid(x, self.upper)

    @property
    def centre(self) -> float:
        """The most typical value: the middle of the lower set's plateau."""
        return (self.lower[1] + self.lower[2]) / 2

    @cached_property
    def centroid(self) -> tuple[float, float]:
        """Karnik-Mendel centroid: the extreme means over every switch between upper and lower membership."""
        edges = np.linspace(self.upper[0], self.upper[3], 10_001)
        x = (edges[1:] + edges[:-1]) / 2
        lower, upper = self.membership(x)

        def means(before: Floats, after: Floats) -> Floats:
            change = before - after
            return (after @ x + np.cumsum(change * x)) / (after.sum() + np.cumsum(change))

        return float(means(upper, lower).min()), float(means(lower, upper).max())


@dataclass(frozen=True)
class Variable:
    """A scale from 0 to `top`, covered by terms in rising order."""

    name: str
    unit: str
    terms: tuple[Term, ...]

    def __post_init__(self) -> None:
        if self.top <= 0 or any(term.upper[0] < 0 for term in self.terms):
            raise self._invalid(Message("profile.scale_start"))
        plateaus = [(term.upper[1], term.upper[2]) for term in self.terms]
        if plateaus != sorted(plateaus):
            raise self._invalid(Message("profile.term_order"))
        corners = np.array(sorted({0.0, *(corner for term in self.terms for corner in term.upper)}))
        probes = np.sort(np.concatenate([corners, (corners[1:] + corners[:-1]) / 2]))
        uncovered = probes[self.memberships(probes)[1].max(axis=0) == 0]
        if uncovered.size:
            raise self._invalid(Message("profile.uncovered", value=uncovered[0]))

    def _invalid(self, reason: Message) -> InputError:
        return InputError(Message("profile.invalid_variable", name=self.name, reason=reason))

    @cached_property
    def top(self) -> float:
        return max(term.upper[3] for term in self.terms)

    def memberships(self, x: Floats) -> Floats:
        """Shape (2, terms, n): lower, then upper. A value beyond the scale counts as its end."""
        grades = trapezoid(np.minimum(np.maximum(x, 0.0), self.top), self._corners)
        grades[0] *= LOWER_HEIGHT
        return grades

    @cached_property
    def _corners(self) -> Floats:
        """Shape (4, 2, terms, 1)."""
        return np.array([(term.lower, term.upper) for term in self.terms], float).T[..., None].copy()
