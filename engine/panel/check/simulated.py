"""Simulated experts in a check round, sound or with a known fault, for the demo, tests and benchmarks."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.fuzzy.inference import panel_value
from roadjury.engine.fuzzy.rules import GRID_SHAPE
from roadjury.engine.fuzzy.sets import Variable
from roadjury.engine.panel.scale import TERM_COUNT

_MISPERCEPTION = 0.1
"""The relative standard deviation with which an expert perceives each input."""
_SHARED_STEPS = 0.5
"""That of what all experts see in a clip and no card holds."""
_SEVERE_STEPS = 3
_CARELESS_SHARE = 0.5


class Fault(StrEnum):
    CARELESS = "careless"
    """Presses any key on half of the clips."""
    SEVERE = "severe"
    """Rates three steps harsher, on cards and clips."""
    BLIND = "blind to swerving"
    """Rates cards and clips as if the swerving were light."""
    BLIND_IN_CLIPS = "blind to swerving in clips only"


def faulty_cards(cards: Ints, faults: Mapping[int, Fault]) -> Ints:
    """Card ratings, shape (experts, 135), with the `faults` of some experts."""
    cards = cards.copy()
    for expert, fault in faults.items():
        if fault == Fault.SEVERE:
            cards[expert] = np.minimum(cards[expert] + _SEVERE_STEPS, TERM_COUNT)
        elif fault == Fault.BLIND:
            cards[expert] = _without_swerving(cards[expert])
    return cards


def simulate_clip_ratings(
    cards: Ints,
    inputs: Floats,
    variables: Sequence[Variable],
    faults: Mapping[int, Fault],
    *,
    noise_steps: float = 0.7,
    seed: int = 0,
) -> Ints:
    """Shape (2, experts, clips): two showings of each clip, rated by the experts whose `cards` these are."""
    generator = np.random.default_rng(seed)
    shared = generator.normal(0, _SHARED_STEPS, len(inputs))
    terms = np.empty((2, len(cards), len(inputs)))
    for showing, expert in np.ndindex(2, len(cards)):
        fault = faults.get(expert)
        own = _without_swerving(cards[expert]) if fault == Fault.BLIND_IN_CLIPS else cards[expert]
        perceived = np.nan_to_num(inputs) * generator.normal(1, _MISPERCEPTION, inputs.shape)
        rating = panel_value(perceived, variables, own.astype(float)) + generator.normal(shared, noise_steps)
        is_random = generator.random(len(inputs)) < _CARELESS_SHARE * (fault == Fault.CARELESS)
        terms[showing, expert] = np.where(
            is_random, generator.integers(TERM_COUNT, size=len(inputs)) + 1, rating
        )
    return np.clip(np.rint(terms), 1, TERM_COUNT).astype(np.int8)


def _without_swerving(cards: Ints) -> Ints:
    return np.broadcast_to(cards.reshape(GRID_SHAPE)[..., :1], GRID_SHAPE).ravel()
