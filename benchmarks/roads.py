"""Map matching on simulated drives over three real maps: accuracy, and speed beside leuvenmapmatching."""

import logging
import tempfile
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks.timing import SHARED_DATA, show
from roadjury.engine.arrays import Floats
from roadjury.engine.kinematics.motion import KMH_PER_MS
from roadjury.engine.kinematics.windows import STOPPED_KMH
from roadjury.engine.roads.classes import RoadClass
from roadjury.engine.roads.index import RoadMap, open_map
from roadjury.engine.roads.matched import MatchedRoads, Stretch
from roadjury.engine.roads.matching import match_track
from roadjury.engine.roads.moments import deciding_moments, moments_s
from roadjury.engine.roads.simulated_drives import DriveSimulator, MapDrive, Stop
from roadjury.engine.roads.track import Track
from roadjury.engine.roads.ways import Ways

_DRIVES, _PEER_DRIVES, _LENGTH_M, _WINDOW_S, _JITTER_M = 60, 6, 6000, 5.0, 0.5
_RECEIVERS = {"4 m, 1 Hz": (4.0, 1.0), "10 m, 1 Hz": (10.0, 1.0), "4 m, every 10 s": (4.0, 10.0)}


class MapWithStreetsMissing(RoadMap):
    """One named street in five is closed to the matcher."""

    def ways_in(self, boxes_deg: Floats, down_to: RoadClass = RoadClass.TRACK, most: int = -1) -> Ways:
        ways = super().ways_in(boxes_deg, down_to, most)
        ways.is_open[list(map(is_missing, ways.name))] = False
        return ways


def is_missing(name: str) -> bool:
    return bool(name) and zlib.crc32(name.encode()) % 5 == 0


def simulated_drives(simulator: DriveSimulator, count: int) -> Iterator[MapDrive]:
    """With a stop about every kilometre, from 20% under the limit to 30% over it."""
    for seed in range(count):
        rng, route = np.random.default_rng(seed), simulator.random_route(seed, _LENGTH_M)
        if (length_m := simulator.network.arc_length_m[route].sum()) > 500:
            stops = [
                Stop(at_m, 1.5, rng.uniform(3, 40)) for at_m in rng.uniform(0, length_m, int(length_m / 1000))
            ]
            yield simulator.drive(route, haste=rng.uniform(0.8, 1.3), stops=stops)


def tally(drive: MapDrive, track: Track, found: MatchedRoads) -> Counter[str]:
    """Counts moving windows. Where the limit changes inside one, either limit is right."""
    start_s = np.arange(0, track.time_s[-1] - _WINDOW_S, _WINDOW_S)
    at_s = moments_s(start_s, start_s + _WINDOW_S)
    at_s = at_s[np.interp(at_s, drive.time_s, drive.speed_ms).mean(axis=1) * KMH_PER_MS >= STOPPED_KMH]
    true_kmh, found_kmh = (roads.column("limit_kmh")[roads.index_at(at_s)] for roads in (drive.roads, found))
    given_kmh = found_kmh[deciding_moments(found_kmh)]
    is_right, is_given = (true_kmh == given_kmh[:, None]).any(axis=1), ~np.isnan(given_kmh)
    mapped, unmapped = ~np.isnan(true_kmh).any(axis=1), np.isnan(true_kmh).all(axis=1)
    missing = np.array(list(map(is_missing, drive.roads.column("name", ""))))[drive.roads.index_at(at_s)].all(
        axis=1
    )
    return Counter(
        mapped=mapped.sum(),
        right=(mapped & is_right).sum(),
        wrong=(mapped & is_given & ~is_right).sum(),
        unmapped=unmapped.sum(),
        lent=(unmapped & is_given).sum(),
        missing=missing.sum(),
        lent_to_missing=(missing & is_given & ~is_right).sum(),
    )


def tally_all(drives: list[MapDrive], road_map: RoadMap, error_m: float, step_s: float) -> Counter[str]:
    total: Counter[str] = Counter()
    for seed, drive in enumerate(drives):
        track = drive.track(seed, error_m=error_m, step_s=step_s, jitter_m=_JITTER_M)
        total += tally(drive, track, match_track(track, road_map))
    return total


def beside_leuven(name: str, road_map: RoadMap, simulator: DriveSimulator, drives: list[MapDrive]) -> None:
    """The peer gets the same roads, already in memory and in metres; only its matching is timed."""
    from leuvenmapmatching.map.inmem import InMemMap
    from leuvenmapmatching.matcher.distance import DistanceMatcher

    network, graph, arc_of_pair = simulator.network, InMemMap(name, use_latlon=False), {}
    labels: dict[complex, int] = {}
    for arc in np.flatnonzero(network.arc_is_open):
        line_m = network.line_m(arc).tolist()
        nodes = [labels.setdefault(point_m, len(labels)) for point_m in line_m]
        for node, point_m in zip(nodes, line_m, strict=True):
            graph.add_node(node, (point_m.imag, point_m.real))
        for pair in pairwise(nodes):
            graph.add_edge(*pair)
            arc_of_pair[pair] = arc
    ours_s = theirs_s = fixes = 0.0
    ours: Counter[str] = Counter()
    theirs: Counter[str] = Counter()
    for seed, drive in enumerate(drives):
        track = drive.track(seed, error_m=4.0, jitter_m=_JITTER_M)
        path = [(point_m.imag, point_m.real) for point_m in simulator.plane.metres(track.points_deg).tolist()]
        start_s = time.process_time()
        found = match_track(track, road_map)
        ours_s += (middle_s := time.process_time()) - start_s
        matcher = DistanceMatcher(graph, max_dist=45, obs_noise=5, obs_noise_ne=10, max_lattice_width=10)
        matcher.match(path)
        theirs_s += time.process_time() - middle_s
        stretches: list[Stretch] = [
            network.stretch(arc_of_pair[state.edge_m.l1, state.edge_m.l2], state.obs - 0.5, state.obs + 0.5)
            for state in matcher.lattice_best
            if state.is_emitting()
        ]
        fixes += len(path)
        ours += tally(drive, track, found)
        theirs += tally(drive, track, MatchedRoads.joining(stretches))
    show(f"{name}, matching", fixes / ours_s, "fixes/s", "leuvenmapmatching", fixes / theirs_s)
    shares = [100 * counts["right"] / counts["mapped"] for counts in (ours, theirs)]
    show(f"{name}, right limit on those drives", shares[0], "%", "leuvenmapmatching", shares[1])


def main() -> None:
    logging.getLogger("be.kuleuven.cs.dtai.mapmatching").setLevel(logging.ERROR)
    for extract in sorted((SHARED_DATA / "maps").iterdir()):
        with tempfile.TemporaryDirectory() as folder:
            name, road_map = extract.name.split(".")[0], open_map(extract, Path(folder))
            simulator = DriveSimulator(road_map)
            drives = list(simulated_drives(simulator, _DRIVES))
            for receiver, (error_m, step_s) in _RECEIVERS.items():
                counts = tally_all(drives, road_map, error_m, step_s)
                print(
                    f"{name}, {receiver}: of {counts['mapped']:,} windows with a mapped limit, "
                    f"{counts['right'] / counts['mapped']:.2%} right, "
                    f"{counts['wrong'] / counts['mapped']:.2%} wrong; "
                    f"of {counts['unmapped']:,} without, {counts['lent']} were lent one"
                )
            counts = tally_all(drives, MapWithStreetsMissing(road_map.index_path), 4.0, 1.0)
            print(
                f"{name}: of {counts['missing']:,} windows on streets missing from the map, "
                f"{counts['lent_to_missing']} were lent another limit"
            )
            beside_leuven(name, road_map, simulator, drives[:_PEER_DRIVES])


if __name__ == "__main__":
    main()
