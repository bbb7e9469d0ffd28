"""From the probabilities of a section's steps to the arcs that were surely driven."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints
from roadjury.engine.roads.candidates import Candidates
from roadjury.engine.roads.hidden_markov import Steps
from roadjury.engine.roads.network import Network, Routes

_SHORTEST_VISIT_M = 150.0
_FORESEEABLE_S, _BLIND_M = 10.0, 100.0
"""Between fixes far apart in time and place, when a sign was passed is known only this near to a fix."""
_SURE = 0.75
"""The least probability that a fix's limit is the one of the road that it is matched to."""


@dataclass
class ArcSpan:
    """`since` and `until` count fixes, with fractions."""

    arc: int
    since: float
    until: float


def driven_arcs(
    network: Network,
    routes: Routes,
    candidates: Candidates,
    steps: Steps,
    probabilities: Floats,
    time_s: Floats,
) -> list[ArcSpan]:
    """Each step takes its likeliest pair of places, and the shortest route between them."""
    before, after = np.divmod(
        probabilities.reshape(len(probabilities), -1).argmax(axis=1), probabilities.shape[1]
    )
    step: Ints = np.flatnonzero(np.maximum(before, after) < candidates.arc.shape[1])
    step = step[np.isfinite(steps.route_m[step, before[step], after[step]])]
    step = _without_brief_visits(step, abs(steps.route_m[step, before[step], after[step]]), len(before))
    ends = np.column_stack([step, step + 1]), np.column_stack([before[step], after[step]])
    columns = (
        step,
        candidates.arc[ends],
        candidates.offset_m[ends],
        _is_sure(network, candidates, probabilities)[ends],
        steps.stays_on_edge[step, before[step], after[step]],
    )
    spans: list[ArcSpan] = []
    for fix, arcs, offsets_m, sure, stays in zip(*(column.tolist() for column in columns), strict=True):
        cuts = [fix, fix + 0.5, fix + 1]
        if not stays:
            between = routes.arcs(network.arc_to[arcs[0]], network.arc_from[arcs[1]])
            left_m = network.arc_length_m[arcs[0]] - offsets_m[0]
            driven_m = np.cumsum([0, left_m, *network.arc_length_m[between], offsets_m[1] + 1e-6])
            cuts = (fix + driven_m / driven_m[-1]).tolist()
            arcs[1:1], sure[1:1] = between, [all(sure)] * len(between)
            is_blind = (step_s := time_s[fix + 1] - time_s[fix]) > 2 * _FORESEEABLE_S and driven_m[
                -1
            ] > _BLIND_M
            if is_blind and len(np.unique(network.arc_limit_kmh[arcs])) > 1:
                near = _FORESEEABLE_S / step_s
                cuts = [fix, min(cuts[1], fix + near), max(cuts[-2], fix + 1 - near), fix + 1]
                arcs, sure = [arcs[0], -1, arcs[-1]], [sure[0], False, sure[-1]]
        for arc, (since, until), is_sure in zip(arcs, pairwise(cuts), sure, strict=True):
            if is_sure and spans and spans[-1].arc == arc and spans[-1].until == since:
                spans[-1].until = until
            elif is_sure:
                spans.append(ArcSpan(arc, since, until))
    return spans


def _without_brief_visits(step: Ints, route_m: Floats, step_count: int) -> Ints:
    """Leaves out short runs of steps on the roads: a drive off the map meets them by chance."""
    visit = np.cumsum(np.diff(step, prepend=-2) > 1)
    is_kept = (np.bincount(visit, route_m) >= _SHORTEST_VISIT_M) | (np.bincount(visit) > step_count / 2)
    return step[is_kept[visit]]


def _is_sure(network: Network, candidates: Candidates, probabilities: Floats) -> Bools:
    """For each candidate, whether it and those with the same limit are together likely enough.

    A fix at a sign may lie on either side of it. That is no doubt about the road, so there the limits of
    the sure fixes before and after count as one.
    """
    probability = np.vstack([probabilities.sum(axis=2), probabilities[-1].sum(axis=0)])[:, :-1]
    limit_kmh = np.nan_to_num(network.arc_limit_kmh[candidates.arc])
    agrees = limit_kmh[:, :, None] == limit_kmh[:, None, :]
    is_sure = candidates.is_used & ((agrees * probability[:, None, :]).sum(axis=2) >= _SURE)
    sure_kmh = np.where(is_sure, limit_kmh, -1).max(axis=1, keepdims=True)
    before_kmh, after_kmh = sure_kmh[:-2], sure_kmh[2:]
    at_sign = (limit_kmh[1:-1] == before_kmh) | (limit_kmh[1:-1] == after_kmh)
    is_sure[1:-1] |= at_sign & ((at_sign * probability[1:-1]).sum(axis=1, keepdims=True) >= _SURE)
    return is_sure & candidates.is_used
