"""The roads that a trip drove on, over time."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats, Ints, step_at


class Stretch(NamedTuple):
    """A time on one OpenStreetMap way, in one direction."""

    start_s: float
    end_s: float
    way_id: int
    road_class: int
    limit_kmh: float
    """Infinite where there is no limit, and NaN where none is mapped."""
    name: str


@dataclass(frozen=True)
class MatchedRoads:
    """Stretches in order of time. Between them the vehicle was off the map, or its road is in doubt."""

    stretches: tuple[Stretch, ...] = ()

    @classmethod
    def joining(cls, stretches: Iterable[Stretch]) -> "MatchedRoads":
        """Rounds times to 10 ms, and joins each stretch to the one before if it continues it."""
        joined: list[Stretch] = []
        for stretch in stretches:
            start_s, end_s = round(stretch.start_s, 2), round(stretch.end_s, 2)
            if joined and joined[-1].end_s == start_s and _is_same_road(joined[-1], stretch):
                joined[-1] = joined[-1]._replace(end_s=end_s)
            elif end_s > start_s:
                joined.append(Stretch(start_s, end_s, *stretch[2:]))
        return cls(tuple(joined))

    def index_at(self, time_s: Floats) -> Ints:
        """The stretch that holds each time; -1 for none."""
        return step_at(self.column("start_s")[:-1], self.column("end_s")[:-1], time_s)

    def column(self, field: str, missing: float | str = np.nan) -> np.ndarray:
        """One field of all stretches, followed by `missing`, which the index -1 then picks."""
        return np.array([*(getattr(stretch, field) for stretch in self.stretches), missing])

    def at(self, time_s: float) -> Stretch | None:
        return next((each for each in self.stretches if each.start_s <= time_s < each.end_s), None)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {
            field: np.array([getattr(each, field) for each in self.stretches]) for field in Stretch._fields
        }

    @classmethod
    def from_arrays(cls, stored: Mapping[str, np.ndarray]) -> "MatchedRoads":
        return cls(tuple(map(Stretch, *(stored[field].tolist() for field in Stretch._fields))))


def _is_same_road(one: Stretch, other: Stretch) -> bool:
    # As texts, two unknown limits are equal.
    return one.way_id == other.way_id and str(one.limit_kmh) == str(other.limit_kmh)
