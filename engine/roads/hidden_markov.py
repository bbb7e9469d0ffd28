"""The hidden Markov model that weighs each fix's candidates against each other.

It follows Newson and Krumm, "Hidden Markov map matching through noise and sparseness" (2009), with two
additions. A receiver's error drifts slowly, so a step should have the same length and direction on the road
as in the log. And the last state stands for driving on no mapped road. Costs are negative log-likelihoods.
"""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Bools, Floats
from roadjury.engine.roads.candidates import Candidates
from roadjury.engine.roads.classes import RoadClass
from roadjury.engine.roads.network import Network, Routes
from roadjury.engine.roads.plane import Points

_INDEPENDENT_S = 5.0
"""Fixes closer in time than this share their error, and count for less."""
_DRIFT_S = 30.0
_DETOUR_M, _DETOUR_PER_M = 2.0, 0.12
"""A route that is longer than the straight line by 2 m plus 12% of the step costs 1."""
_REVERSING_COST_PER_M = 0.5
_CREEPING_MS = 1.5
_U_TURN_COST = 5.0
_MINOR_ROAD_COST = 0.5
_OFF_ROAD_DEVIATIONS = 3.0
_OFF_ROAD_STEP_COST = 1.0
_LEAVING_COST = 10.0
"""For leaving the mapped roads, and again for joining them."""
_HIGHEST_COST = 200.0


@dataclass(frozen=True, eq=False)
class Steps:
    """Arrays of shape (fixes - 1, k, k), from each candidate of a fix to each of the next."""

    route_m: Floats
    stays_on_edge: Bools


def measure_steps(network: Network, routes: Routes, candidates: Candidates) -> Steps:
    arc, offset_m = candidates.arc, candidates.offset_m
    left_m = network.arc_length_m[arc] - offset_m
    between_m = routes.length_m(network.arc_to[arc][:-1, :, None], network.arc_from[arc][1:, None, :])
    by_junctions_m = left_m[:-1, :, None] + between_m + offset_m[1:, None, :]
    same_arc, same_edge = (each[:-1, :, None] == each[1:, None, :] for each in (arc, arc // 2))
    on_edge_m = np.where(same_arc, offset_m[1:, None, :], left_m[1:, None, :]) - offset_m[:-1, :, None]
    stays = same_edge & (abs(on_edge_m) <= by_junctions_m + 1e-3)
    return Steps(np.where(stays, on_edge_m, by_junctions_m), stays)


def step_probabilities(
    network: Network, candidates: Candidates, steps: Steps, time_s: Floats, fixes_m: Points, jitter_m: float
) -> Floats:
    """The probability of each step's pairs of states, given all fixes: shape (fixes - 1, k + 1, k + 1)."""
    count = candidates.arc.shape[1]
    costs = np.full((len(time_s) - 1, count + 1, count + 1), _LEAVING_COST)
    costs[:, :count, :count] = _step_costs(candidates, steps, np.diff(time_s), fixes_m, jitter_m)
    costs[:, count, count] = _OFF_ROAD_STEP_COST
    place_costs = _place_costs(network, candidates, time_s, fixes_m)
    costs += place_costs[1:, None, :]
    costs[0] += place_costs[0, :, None]
    return _forward_backward(np.exp(-np.minimum(costs, _HIGHEST_COST)))


def _place_costs(network: Network, candidates: Candidates, time_s: Floats, fixes_m: Points) -> Floats:
    deviations = abs(candidates.place_m - fixes_m[:, None]) / candidates.error_m
    on_road = deviations**2 / 2 + _MINOR_ROAD_COST * (network.arc_class[candidates.arc] >= RoadClass.BUSWAY)
    off_road = np.full(len(time_s), _OFF_ROAD_DEVIATIONS**2 / 2)
    weight = np.minimum(np.gradient(time_s) / _INDEPENDENT_S, 1)
    return np.column_stack([np.where(candidates.is_used, on_road, np.inf), off_road]) * weight[:, None]


def _step_costs(
    candidates: Candidates, steps: Steps, step_s: Floats, fixes_m: Points, jitter_m: float
) -> Floats:
    logged_m, step_s = np.diff(fixes_m)[:, None, None], step_s[:, None, None]
    moved_m = candidates.place_m[1:, None, :] - candidates.place_m[:-1, :, None]
    drift_m = jitter_m + candidates.error_m * np.sqrt(1 - np.exp(-step_s / _DRIFT_S))
    costs = abs(moved_m - logged_m) / drift_m
    costs += (abs(steps.route_m) - abs(moved_m)) / (_DETOUR_M + _DETOUR_PER_M * abs(logged_m))
    turns_round = candidates.arc[:-1, :, None] == candidates.arc[1:, None, :] ^ 1
    # A standing vehicle's fixes wander backwards as readily as forwards.
    reversing = np.where(abs(logged_m) > _CREEPING_MS * step_s, _REVERSING_COST_PER_M, 0)
    return costs + np.where(turns_round, _U_TURN_COST, reversing * np.maximum(-steps.route_m, 0))


def _forward_backward(likelihoods: Floats) -> Floats:
    count, states, _ = likelihoods.shape
    # Both passes advance in one loop, which halves the calls into NumPy.
    both = np.stack([likelihoods, likelihoods[::-1].transpose(0, 2, 1)], axis=1)
    beliefs = np.ones((count, 2, 1, states))
    for step in range(count - 1):
        belief = beliefs[step] @ both[step]
        np.divide(belief, belief.sum(axis=2, keepdims=True), out=beliefs[step + 1])
    joint = beliefs[:, 0].transpose(0, 2, 1) * likelihoods * beliefs[::-1, 1]
    return joint / joint.sum(axis=(1, 2), keepdims=True)
