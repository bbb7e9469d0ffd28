"""Reversals: a rule rated calmer than the neighbour that is one step gentler in one input."""

import numpy as np

from roadjury.engine.arrays import Bools, Ints
from roadjury.engine.fuzzy.rules import RULE_LEVELS
from roadjury.engine.panel.scale import UNRATED

_STEPS = RULE_LEVELS[None, :] - RULE_LEVELS[:, None]
NEIGHBOURS: Ints = np.argwhere((_STEPS >= 0).all(axis=2) & (_STEPS.sum(axis=2) == 1))
"""Shape (378, 2): the gentler rule, then the harsher."""


def is_reversed(ratings: Ints) -> Bools:
    """For ratings of shape (..., 135), shape (..., 378): which `NEIGHBOURS` are rated the wrong way round."""
    gentler, harsher = ratings[..., NEIGHBOURS[:, 0]], ratings[..., NEIGHBOURS[:, 1]]
    return (harsher != UNRATED) & (harsher < gentler)


def gentler_but_rated_higher(ratings: Ints) -> dict[int, list[int]]:
    """For one expert: each rule that is rated calmer than some of its gentler neighbours, and those."""
    found: dict[int, list[int]] = {}
    for gentler, harsher in NEIGHBOURS[is_reversed(ratings)].tolist():
        found.setdefault(harsher, []).append(gentler)
    return found
