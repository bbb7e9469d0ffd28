"""A set of roads, as arrays."""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Ways:
    """One row for each OpenStreetMap way. Column 0 is along the way's points, and column 1 against them."""

    way_id: Ints
    road_class: Ints
    name: list[str]
    is_open: Bools
    """Shape (n, 2)."""
    limit_kmh: Floats
    """Shape (n, 2). Infinite where there is no limit, and NaN where none is mapped."""
    points_deg: Floats
    """Shape (m, 2): the longitude and latitude of all ways' points, way after way."""
    way_of_point: Ints

    def __len__(self) -> int:
        return len(self.way_id)

    @property
    def segment_starts(self) -> Ints:
        """The points that the next point continues."""
        return np.flatnonzero(self.way_of_point[1:] == self.way_of_point[:-1])

    def only(self, index: int) -> "Ways":
        row, points_deg = slice(index, index + 1), self.points_deg[self.way_of_point == index]
        columns = (
            self.way_id[row],
            self.road_class[row],
            self.name[row],
            self.is_open[row],
            self.limit_kmh[row],
        )
        return Ways(*columns, points_deg, np.zeros(len(points_deg), int))

    def limits_kmh(self, index: int) -> list[float]:
        """The way's mapped limits: one, or two if they differ by direction, or none."""
        return list(
            dict.fromkeys(kmh for kmh in self.limit_kmh[index][self.is_open[index]].tolist() if kmh > 0)
        )
