"""The places on the roads where each fix may have been taken."""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints
from roadjury.engine.roads.network import Network
from roadjury.engine.roads.plane import Points, nearest_share

SEARCH_RADIUS_M = 45.0
_MOST_CANDIDATES = 10
_RADIUS_IN_DEVIATIONS = 4.5
_ERROR_RANGE_M = (5.0, 12.0)
"""The least allows for lanes beside the centre line. Beyond the most, streets cannot be told apart."""
_PLAUSIBLE_OFFSET_M = 20.0
_FOLLOWING_SHARE = 0.7
"""If fewer of the fixes near roads lie along one, the drive is off the map and says nothing of the error."""
_DEVIATIONS_PER_MEDIAN = 1.7
"""1.48 for a normal error, and a little more since the nearest road is sometimes not the one driven."""
_ALIGNED_COSINE = 0.9
_CROSSWISE_M = 12.0
"""When candidates are ranked, a road at right angles to the drive counts as this much further away."""


@dataclass(frozen=True, eq=False)
class Candidates:
    """Arrays of shape (fixes, k). A fix with fewer than k candidates has the rest marked unused."""

    is_used: Bools
    arc: Ints
    offset_m: Floats
    """From the arc's start."""
    place_m: Points
    error_m: float
    """The estimated standard deviation of the fixes' distance from their road."""


def find_candidates(network: Network, fixes_m: Points) -> Candidates:
    """For each fix, the nearest place on each of the likeliest arcs."""
    fix, segment, share, distance_m = _nearest_on_each_edge(network, fixes_m)
    along_m = (network.segment_end_m - network.segment_start_m)[segment]
    cosine = np.cos(np.angle(np.gradient(fixes_m)[fix] * along_m.conj()))
    error_m = _error_m(fix, distance_m, abs(cosine) > _ALIGNED_COSINE)

    pair, backward = np.divmod(np.arange(2 * len(fix)), 2)
    arc = 2 * network.segment_edge[segment[pair]] + backward
    unlikeliness = distance_m[pair] + _CROSSWISE_M * (1 - np.where(backward, -cosine[pair], cosine[pair]))
    [kept] = np.nonzero(network.arc_is_open[arc] & (distance_m[pair] < _RADIUS_IN_DEVIATIONS * error_m))
    kept = kept[np.argsort(fix[pair[kept]] * 1000.0 + unlikeliness[kept])]
    rows = fix[pair[kept]]
    ranks = np.arange(len(rows)) - rows.searchsorted(rows)
    is_best = ranks < _MOST_CANDIDATES
    kept, rows, ranks = kept[is_best], rows[is_best], ranks[is_best]

    def table(values: np.ndarray) -> np.ndarray:
        result = np.zeros((len(fixes_m), ranks.max(initial=0) + 1), values.dtype)
        result[rows, ranks] = values
        return result

    pair, arc = pair[kept], arc[kept]
    segment, share = segment[pair], share[pair]
    offset_m = network.segment_offset_m[segment] + share * network.segment_length_m[segment]
    return Candidates(
        is_used=table(np.ones(len(rows), bool)),
        arc=table(arc),
        offset_m=table(np.where(arc % 2, network.arc_length_m[arc] - offset_m, offset_m)),
        place_m=table(network.segment_start_m[segment] + share * along_m[pair]),
        error_m=error_m,
    )


def _nearest_on_each_edge(network: Network, fixes_m: Points) -> tuple[Ints, Ints, Floats, Floats]:
    """For each fix and each edge near it: the fix, the nearest segment, the share along it, the distance."""
    import shapely

    def diagonals(starts_m: Points, ends_m: Points) -> np.ndarray:
        return shapely.linestrings(np.column_stack([starts_m, ends_m]).view(float).reshape(-1, 2, 2))

    starts_m, ends_m, corner_m = network.segment_start_m, network.segment_end_m, SEARCH_RADIUS_M * (1 + 1j)
    tree = shapely.STRtree(diagonals(starts_m, ends_m))
    fix, segment = tree.query(diagonals(fixes_m - corner_m, fixes_m + corner_m))
    share = nearest_share(fixes_m[fix], starts_m[segment], ends_m[segment])
    distance_m = abs(starts_m[segment] + share * (ends_m - starts_m)[segment] - fixes_m[fix])
    [near] = np.nonzero(distance_m < SEARCH_RADIUS_M)
    group = fix[near] * len(starts_m) + network.segment_edge[segment[near]]
    order = np.argsort(group * SEARCH_RADIUS_M + distance_m[near])
    nearest = near[order[np.diff(group[order], prepend=-1) > 0]]
    return fix[nearest], segment[nearest], share[nearest], distance_m[nearest]


def _error_m(fix: Ints, distance_m: Floats, is_aligned: Bools) -> float:
    """The receiver's error, from the distances to the nearest road that runs the way of the drive."""
    least_m = np.full(fix.max(initial=0) + 1, np.inf)
    np.minimum.at(least_m, fix[is_aligned], distance_m[is_aligned])
    plausible_m = least_m[least_m < _PLAUSIBLE_OFFSET_M]
    if len(plausible_m) <= _FOLLOWING_SHARE * len(np.unique(fix)):
        return _ERROR_RANGE_M[0]
    return float(np.clip(_DEVIATIONS_PER_MEDIAN * np.median(plausible_m), *_ERROR_RANGE_M))
