"""The part of the ground that a map shows."""

from dataclasses import dataclass, replace

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.roads.plane import Plane, Points


@dataclass(frozen=True)
class Viewport:
    """Pixels are complex numbers too: right + i down, from the top left corner."""

    centre_m: complex
    pixels_per_metre: float
    size_px: complex

    def pixels(self, points_m: Points) -> Points:
        return np.conj(points_m - self.centre_m) * self.pixels_per_metre + self.size_px / 2

    def metres(self, points_px: Points) -> Points:
        return np.conj(points_px - self.size_px / 2) / self.pixels_per_metre + self.centre_m

    def shows(self, points_px: Points) -> np.ndarray:
        from_centre = points_px - self.size_px / 2
        return (abs(from_centre.real) < self.size_px.real / 2) & (
            abs(from_centre.imag) < self.size_px.imag / 2
        )

    def widened(self, margin_px: int) -> "Viewport":
        return replace(self, size_px=self.size_px + 2 * margin_px * (1 + 1j))

    @property
    def corners_m(self) -> Points:
        """The south-west and the north-east corner."""
        return self.centre_m + np.array([-0.5, 0.5]) * self.size_px / self.pixels_per_metre

    def box_deg(self, plane: Plane) -> Floats:
        """Shape (1, 4): west, south, east and north."""
        return plane.degrees(self.corners_m).reshape(1, 4)
