"""The limits that a user sets: for a zone, for a trip or a stretch of one, and for a mapped road."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from roadjury.engine.arrays import Bools, Floats
from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.roads.tags import HIGHEST_LIMIT_KMH, LOWEST_LIMIT_KMH


@dataclass(frozen=True)
class _Limit:
    limit_kmh: float

    def __post_init__(self) -> None:
        if not LOWEST_LIMIT_KMH <= self.limit_kmh <= HIGHEST_LIMIT_KMH:
            raise InputError(
                Message("roads.bad_limit", least_kmh=LOWEST_LIMIT_KMH, most_kmh=HIGHEST_LIMIT_KMH)
            )


@dataclass(frozen=True)
class Zone(_Limit):
    """An area, such as a depot. Where zones overlap, the smaller one holds."""

    name: str
    corners_deg: tuple[tuple[float, float], ...]
    """Longitude and latitude."""

    def __post_init__(self) -> None:
        super().__post_init__()
        corners_deg = np.array(self.corners_deg, float)
        is_on_globe = corners_deg.shape[1:] == (2,) and (abs(corners_deg) <= (180, 90)).all()
        if (
            not is_on_globe
            or len(corners_deg) < 3
            or np.linalg.matrix_rank(corners_deg - corners_deg[0], 1e-7) < 2
        ):
            raise InputError(Message("roads.bad_zone"))
        object.__setattr__(self, "corners_deg", tuple(map(tuple, corners_deg.tolist())))

    @cached_property
    def shape(self) -> Any:
        """The Shapely polygon. An outline that crosses itself encloses each of its loops."""
        import shapely

        return shapely.make_valid(shapely.Polygon(self.corners_deg))

    def holds(self, points_deg: Floats) -> Bools:
        import shapely

        return shapely.contains_xy(self.shape, points_deg[..., 0], points_deg[..., 1])


@dataclass(frozen=True)
class TripLimit(_Limit):
    """For a whole trip, or for a stretch of it. Where stretches overlap, the shorter one holds."""

    trip_id: int
    span_s: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.span_s and not 0 <= self.span_s[0] < self.span_s[1] < np.inf:
            raise InputError(Message("roads.bad_stretch"))


@dataclass(frozen=True)
class Correction(_Limit):
    """Replaces the limit of one OpenStreetMap way, in both directions and for every trip."""

    way_id: int
    name: str = ""


UserLimit = Zone | TripLimit | Correction
