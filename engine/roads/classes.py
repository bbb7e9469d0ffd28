"""Classes of road, and the range of speeds that each is usually meant for."""

from enum import IntEnum

import numpy as np

from roadjury.engine.arrays import Floats, Ints


class RoadClass(IntEnum):
    """OpenStreetMap's `highway` values that cars use, major roads first. Studies store these numbers."""

    UNKNOWN = 0
    MOTORWAY = 1
    MOTORWAY_LINK = 2
    TRUNK = 3
    TRUNK_LINK = 4
    PRIMARY = 5
    PRIMARY_LINK = 6
    SECONDARY = 7
    SECONDARY_LINK = 8
    TERTIARY = 9
    TERTIARY_LINK = 10
    UNCLASSIFIED = 11
    ROAD = 12
    RESIDENTIAL = 13
    LIVING_STREET = 14
    BUSWAY = 15
    SERVICE = 16
    TRACK = 17

    @property
    def tag(self) -> str:
        """The `highway` value, as exports write it; empty where the road is unknown."""
        return self.name.lower() if self else ""


# The other classes run through towns and open country alike, so they say nothing of the speed.
_USUAL_KMH = {
    RoadClass.MOTORWAY: (100.0, 130.0),
    RoadClass.RESIDENTIAL: (30.0, 50.0),
    RoadClass.LIVING_STREET: (10.0, 20.0),
    RoadClass.SERVICE: (20.0, 50.0),
    RoadClass.TRACK: (20.0, 50.0),
}
_RANGES_KMH = np.array([_USUAL_KMH.get(road_class, (0.0, np.inf)) for road_class in RoadClass])


def estimate_for_class(estimate_kmh: Floats, road_class: Ints) -> Floats:
    """An estimated reference speed, moved into the usual range of each window's class of road."""
    return np.clip(estimate_kmh, *_RANGES_KMH[road_class].T)
