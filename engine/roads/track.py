"""A trip's positions on the globe, thinned to what maps and zones need."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.roads.plane import wrapped
from roadjury.engine.trips.cleaning.projection import project
from roadjury.engine.trips.trip import Role, Trip

LONGEST_STEP_S = 65.0
"""Between fixes further apart than this, the vehicle's place is unknown. Some trackers log once a minute."""
_STANDING_M = 30.0
_STORED_UNITS = np.array([100, 1e6, 1e6])
"""Per second and per degree: a track is stored to 10 ms and 11 cm."""


@dataclass(frozen=True, eq=False)
class Track:
    time_s: Floats
    points_deg: Floats
    """Shape (n, 2): longitude and latitude."""

    @classmethod
    def of(cls, trip: Trip) -> "Track | None":
        """The trip's first fix of each second, and its last; None without latitude and longitude."""
        if Role.LATITUDE not in trip.channels:
            return None
        latitude, longitude = trip.channels[Role.LATITUDE], trip.channels[Role.LONGITUDE]
        kept = np.diff(np.floor(latitude.time_s), prepend=-np.inf) > 0
        kept[-1] = True
        columns = np.column_stack(
            [latitude.time_s[kept], wrapped(longitude.values[kept]), latitude.values[kept]]
        )
        # Rounded as it is stored, so that a study and the command line find the same roads.
        columns = np.rint(columns * _STORED_UNITS) / _STORED_UNITS
        columns = columns[np.diff(columns[:, 0], prepend=-np.inf) > 0]
        return cls(columns[:, 0], columns[:, 1:])

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Whole steps from fix to fix, which compress well."""
        whole = np.rint(np.column_stack([self.time_s, self.points_deg]) * _STORED_UNITS).astype(np.int64)
        return {"steps": np.diff(whole, axis=0, prepend=0).T}

    @classmethod
    def from_arrays(cls, stored: Mapping[str, np.ndarray]) -> "Track":
        columns = stored["steps"].T.cumsum(axis=0) / _STORED_UNITS
        return cls(columns[:, 0], columns[:, 1:])

    def path_m(self) -> np.ndarray:
        """The fixes as east + i north of the first one, with true lengths and directions."""
        east_m, north_m = project(self.points_deg[:, 1], self.points_deg[:, 0])
        return east_m + 1j * north_m

    def gaps(self) -> np.ndarray:
        """For each step between fixes, whether the way taken is unknown."""
        return (np.diff(self.time_s) > LONGEST_STEP_S) & (abs(np.diff(self.path_m())) > _STANDING_M)

    def at(self, time_s: Floats) -> Floats:
        """Longitude and latitude at these times, shape (n, 2); NaN in gaps and beyond the ends."""
        longitude = np.interp(time_s, self.time_s, np.unwrap(self.points_deg[:, 0], period=360))
        points_deg = np.column_stack(
            [wrapped(longitude), np.interp(time_s, self.time_s, self.points_deg[:, 1])]
        )
        after = self.time_s.searchsorted(time_s)
        padded_s = np.concatenate([[-np.inf], self.time_s, [np.inf]])
        far = np.minimum(time_s - padded_s[after], padded_s[after + 1] - time_s) > 1
        points_deg[far & np.concatenate([[True], self.gaps(), [True]])[after]] = np.nan
        return points_deg
