"""Simulated drives on the roads of a map, with the roads that they truly took."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.kinematics.motion import KMH_PER_MS
from roadjury.engine.roads.classes import RoadClass
from roadjury.engine.roads.index import RoadMap
from roadjury.engine.roads.matched import MatchedRoads
from roadjury.engine.roads.network import Network, Routes
from roadjury.engine.roads.plane import Plane, Points
from roadjury.engine.roads.track import Track

_STEP_M = 0.5
_CORNER_M = 3.0
"""Corners are rounded by a Gaussian of this width."""
_LANE_OFFSET_M = 1.5
_UNPOSTED_KMH = {RoadClass.MOTORWAY: 130.0, RoadClass.RESIDENTIAL: 35.0, RoadClass.SERVICE: 20.0}
_OTHER_UNPOSTED_KMH = 50.0
_CORNERING_MS2, _SPEEDING_UP_MS2, _BRAKING_MS2 = 1.8, 1.1, 1.4
_SLOWEST_MS = 0.3


class Stop(NamedTuple):
    at_m: float
    """Along the route."""
    braking_ms2: float
    wait_s: float


@dataclass(frozen=True, eq=False)
class MapDrive:
    """A simulated drive, sampled every half metre."""

    time_s: Floats
    path_m: Points
    speed_ms: Floats
    plane: Plane
    roads: MatchedRoads

    def track(
        self,
        seed: int = 0,
        *,
        error_m: float = 0.0,
        step_s: float = 1.0,
        drift_s: float = 30.0,
        jitter_m: float = 0.0,
    ) -> Track:
        """What a receiver would log. On each axis its error is a Gauss-Markov process with the deviation
        `error_m` and the time constant `drift_s`, plus white noise of `jitter_m`."""
        from scipy.signal import lfilter

        time_s = np.arange(0, self.time_s[-1], step_s)
        shocks, white = np.random.default_rng(seed).normal(size=(2, len(time_s), 2)) @ [1, 1j]
        kept = np.exp(-step_s / drift_s)
        shocks[1:] *= np.sqrt(1 - kept**2)
        errors_m = error_m * lfilter([1], [1, -kept], shocks) + jitter_m * white
        return Track(time_s, self.plane.degrees(np.interp(time_s, self.time_s, self.path_m) + errors_m))

    def write_csv(self, path: Path, track: Track, extra: Mapping[str, Floats] | None = None) -> None:
        """A log of the track's fixes with the true speed. `extra` adds columns, with a value for each fix."""
        columns = {
            "time_s": track.time_s,
            "latitude": track.points_deg[:, 1],
            "longitude": track.points_deg[:, 0],
            "speed_kmh": np.interp(track.time_s, self.time_s, self.speed_ms) * KMH_PER_MS,
            **(extra or {}),
        }
        np.savetxt(
            path, np.column_stack([*columns.values()]), "%.10g", ",", header=",".join(columns), comments=""
        )


class DriveSimulator:
    """Drives on a map that is small enough to hold whole."""

    def __init__(self, road_map: RoadMap) -> None:
        west, south, east, north = box_deg = road_map.summary().box_deg
        self.plane = Plane((west + east) / 2, (south + north) / 2)
        self.network = Network(road_map.ways_in(np.array([box_deg])), self.plane)

    def random_route(self, seed: int, length_m: float) -> list[int]:
        """Shortest routes between random streets, until `length_m` is reached or no road leads on."""
        rng, network = np.random.default_rng(seed), self.network
        streets = np.flatnonzero(network.arc_is_open & (network.arc_class <= RoadClass.LIVING_STREET))
        route = [int(rng.choice(streets))]
        while network.arc_length_m[route].sum() < length_m:
            here = network.arc_to[route[-1:]]
            routes = Routes(network, here, np.inf)
            reachable = streets[np.isfinite(routes.length_m(here, network.arc_from[streets]))]
            legs = (
                [*routes.arcs(here[0], int(network.arc_from[goal])), int(goal)]
                for goal in rng.permutation(reachable)[:20]
            )
            onward = (leg for leg in legs if not np.any(np.array([route[-1], *leg[:-1]]) ^ 1 == leg))
            if (leg := next(onward, None)) is None:
                break
            route += leg
        return route

    def route_through(self, places_deg: Floats) -> list[int]:
        """The shortest route through the junctions nearest to these places."""
        network = self.network
        starts_m = np.array([network.line_m(arc)[0] for arc in range(len(network.arc_from))])
        nodes = network.arc_from[abs(starts_m - self.plane.metres(places_deg)[:, None]).argmin(axis=1)]
        routes = Routes(network, nodes, np.inf)
        return [arc for source, target in pairwise(nodes) for arc in routes.arcs(source, target)]

    def distance_to_m(self, route: Sequence[int], place_deg: Floats) -> float:
        """How far along the route it first comes nearest to the place."""
        corners_m, at_m = self._corners_m(route)
        return float(at_m[abs(corners_m - self.plane.metres(place_deg)).argmin()])

    def drive(
        self, route: Sequence[int], *, haste: float = 0.95, force: float = 1.0, stops: Sequence[Stop] = ()
    ) -> MapDrive:
        """A drive along these arcs at `haste` times the limit, with `force` times the usual accelerations."""
        from scipy.ndimage import gaussian_filter1d

        corners_m, corner_at_m = self._corners_m(route)
        at_m = np.arange(0, corner_at_m[-1], _STEP_M)
        centre_m = gaussian_filter1d(
            np.interp(at_m, corner_at_m, corners_m), _CORNER_M / _STEP_M, mode="nearest"
        )
        direction = np.unwrap(np.angle(np.gradient(centre_m)))
        path_m = centre_m - 1j * _LANE_OFFSET_M * np.exp(1j * direction)

        ends_m = np.cumsum(self.network.arc_length_m[route])
        cruise_kmh = np.array([self._cruise_kmh(arc) for arc in route])[ends_m[:-1].searchsorted(at_m)]
        bend_ms = np.sqrt(force * _CORNERING_MS2 / np.maximum(abs(np.gradient(direction, _STEP_M)), 1e-6))
        speed_ms = _speeds_ms(np.minimum(haste * cruise_kmh / KMH_PER_MS, bend_ms), at_m, force, stops)
        steps_s = abs(np.diff(path_m)) / np.maximum((speed_ms[1:] + speed_ms[:-1]) / 2, _SLOWEST_MS)
        for stop in stops:
            steps_s[at_m[:-2].searchsorted(stop.at_m)] += stop.wait_s
        time_s = np.append(0, np.cumsum(steps_s))

        spans_s = pairwise(np.interp(np.append(0, ends_m), at_m, time_s).tolist())
        stretches = (self.network.stretch(arc, *span_s) for arc, span_s in zip(route, spans_s, strict=True))
        return MapDrive(time_s, path_m, speed_ms, self.plane, MatchedRoads.joining(stretches))

    def _corners_m(self, route: Sequence[int]) -> tuple[Points, Floats]:
        """The route's points, and how far along it each lies."""
        corners_m = np.concatenate([self.network.line_m(arc) for arc in route])
        return corners_m, np.append(0, np.cumsum(abs(np.diff(corners_m))))

    def _cruise_kmh(self, arc: int) -> float:
        limit_kmh = self.network.arc_limit_kmh[arc]
        unposted_kmh = _UNPOSTED_KMH.get(self.network.arc_class[arc], _OTHER_UNPOSTED_KMH)
        return limit_kmh if np.isfinite(limit_kmh) else unposted_kmh


def _speeds_ms(most_ms: Floats, at_m: Floats, force: float, stops: Sequence[Stop]) -> Floats:
    """The highest speeds up to `most_ms` that braking and speeding up allow."""
    braking, gaining = (2 * force * ms2 * at_m for ms2 in (_BRAKING_MS2, _SPEEDING_UP_MS2))
    squared = np.minimum.accumulate((most_ms**2 + braking)[::-1])[::-1] - braking
    for stop in stops:
        index = at_m[:-2].searchsorted(stop.at_m)
        squared[:index] = np.minimum(squared[:index], 2 * stop.braking_ms2 * (at_m[index] - at_m[:index]))
        squared[index : index + 2] = 0
    return np.sqrt(np.maximum(np.minimum.accumulate(squared - gaining) + gaining, 0))
