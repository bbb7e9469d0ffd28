"""Simulated experts, for the demo, tests and benchmarks."""

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.fuzzy.rules import RULE_COUNT, RULE_LEVELS, published_rule_base
from roadjury.engine.panel.owa import DEFAULT_QUANTIFIER, consensus
from roadjury.engine.panel.scale import TERM_COUNT, count_votes

SOUND_VARIETY_STEPS = 0.5
"""A variety at which nobody is far harsher than the rest, or ignores an input."""
_BISECTIONS = 16


def simulate_ratings(expert_count: int, seed: int = 0, variety_steps: float = 1.2) -> Ints:
    """Card ratings, shape (experts, 135). The experts differ in severity, taste and slips.

    Their default consensus is as near the published one as whole terms allow; with eight it is the same.
    `variety_steps` is the standard deviation of their severity, and of each input's effect on them.
    """
    random = np.random.default_rng(seed)
    severity = random.normal(0, variety_steps, (expert_count, 1))
    taste = (
        random.normal(0, variety_steps, (expert_count, 4)) @ (RULE_LEVELS / RULE_LEVELS.max(axis=0) - 0.5).T
    )
    leanings = severity + taste + random.normal(0, 0.35, (expert_count, RULE_COUNT))

    def ratings_about(centres: Floats) -> Ints:
        return np.clip(np.rint(centres + leanings), 1, TERM_COUNT).astype(np.int8)

    # For each rule, the lowest centre at which the consensus reaches the published value.
    wanted = published_rule_base().values - 1e-6
    low, high = np.full(RULE_COUNT, -float(TERM_COUNT)), np.full(RULE_COUNT, 2.0 * TERM_COUNT)
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        reached = consensus(count_votes(ratings_about(middle)), DEFAULT_QUANTIFIER) >= wanted
        low, high = np.where(reached, low, middle), np.where(reached, middle, high)
    return ratings_about(high)
