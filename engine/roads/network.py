"""Roads as a directed graph on a plane."""

import numpy as np

from roadjury.engine.arrays import Ints
from roadjury.engine.roads.matched import Stretch
from roadjury.engine.roads.plane import Plane
from roadjury.engine.roads.ways import Ways


class Network:
    """An edge is the part of a way between two junctions. Ways meet where they share a point, so a bridge
    does not meet the road under it. Arc 2e is edge e along its way, and arc 2e + 1 the same edge against it.
    """

    def __init__(self, ways: Ways, plane: Plane) -> None:
        self.ways = ways
        points_m = plane.metres(ways.points_deg)
        _, node, uses = np.unique(points_m, return_inverse=True, return_counts=True)
        first = ways.segment_starts
        opens_edge = (uses[node[first]] > 1) | (np.diff(first, prepend=-2) > 1)

        self.segment_start_m, self.segment_end_m = points_m[first], points_m[first + 1]
        self.segment_length_m = abs(self.segment_end_m - self.segment_start_m)
        self.segment_edge = np.cumsum(opens_edge) - 1
        self.first_segment = np.append(np.flatnonzero(opens_edge), len(first))
        """Of each edge, and one beyond the last."""
        before_m = np.append(0, np.cumsum(self.segment_length_m))
        self.segment_offset_m = before_m[:-1] - before_m[self.first_segment[self.segment_edge]]

        opening, closing = first[self.first_segment[:-1]], first[self.first_segment[1:] - 1] + 1
        junctions, ends = np.unique(np.column_stack([node[opening], node[closing]]), return_inverse=True)
        self.node_count = len(junctions)
        self.arc_from, self.arc_to = ends.ravel(), ends.reshape(-1, 2)[:, ::-1].ravel()
        edge_way = ways.way_of_point[opening]
        self.arc_way = edge_way.repeat(2)
        self.arc_length_m = np.diff(before_m[self.first_segment]).repeat(2)
        self.arc_is_open = ways.is_open[edge_way].ravel()
        self.arc_limit_kmh = ways.limit_kmh[edge_way].ravel()
        self.arc_class = ways.road_class[self.arc_way]

    def line_m(self, arc: int) -> np.ndarray:
        """The arc's points, in the order of driving."""
        start, stop = self.first_segment[arc // 2 : arc // 2 + 2]
        points_m = np.append(self.segment_start_m[start:stop], self.segment_end_m[stop - 1])
        return points_m[::-1] if arc % 2 else points_m

    def stretch(self, arc: int, start_s: float, end_s: float) -> Stretch:
        way, limit_kmh = self.arc_way[arc], float(self.arc_limit_kmh[arc])
        way_id, name = int(self.ways.way_id[way]), self.ways.name[way]
        return Stretch(start_s, end_s, way_id, int(self.arc_class[arc]), limit_kmh, name)


class Routes:
    """The shortest routes from some nodes of a network to all others within `reach_m`."""

    def __init__(self, network: Network, sources: Ints, reach_m: float) -> None:
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        count = network.node_count
        arcs = np.flatnonzero(network.arc_is_open)
        arcs = arcs[np.argsort(network.arc_length_m[arcs], kind="stable")]
        # Of two arcs between the same nodes, the shorter is kept.
        self._pairs, shortest = np.unique(
            network.arc_from[arcs] * count + network.arc_to[arcs], return_index=True
        )
        self._arcs = arcs[shortest]
        lengths_m = network.arc_length_m[self._arcs] + 1e-6
        graph = csr_array((lengths_m, np.divmod(self._pairs, count)), shape=(count, count))
        sources = np.unique(sources)
        self._row = np.zeros(count, int)
        self._row[sources] = np.arange(len(sources))
        self._length_m, self._previous = dijkstra(
            graph, indices=sources, limit=reach_m, return_predecessors=True
        )

    def length_m(self, sources: Ints, targets: Ints) -> np.ndarray:
        """Infinite where the target is out of reach."""
        return self._length_m[self._row[sources], targets]

    def arcs(self, source: int, target: int) -> list[int]:
        """The route's arcs, in order. The target must be within reach."""
        previous, pairs = self._previous[self._row[source]], []
        while target != source:
            before = int(previous[target])
            pairs.append(before * len(previous) + target)
            target = before
        return self._arcs[self._pairs.searchsorted(pairs[::-1])].tolist() if pairs else []
