"""Which windows become a check round's clips, and the order in which an expert sees them."""

import random
from collections.abc import Sequence

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.fuzzy.rules import RULE_COUNT, RULE_LEVELS
from roadjury.engine.fuzzy.sets import Variable
from roadjury.engine.fuzzy.styles import STYLE_NAMES
from roadjury.engine.panel.clips import MARGIN_S

USUAL_CLIPS, FEWEST_CLIPS, MOST_CLIPS = 40, 12, 200
_REPEATED_SHARE, _FEWEST_REPEATS = 0.15, 3
_WEIGHT_AFTER_DRAW = 0.35
"""A rule keeps this share of its weight each time it is drawn, so that the clips cover many rules."""


def strongest_rules(inputs: Floats, variables: Sequence[Variable]) -> Ints:
    """For inputs of shape (n, 4), the rule that each fires most strongly. An unknown input counts as 0."""
    levels = [
        variable.memberships(column).sum(axis=0).argmax(axis=0)
        for variable, column in zip(variables, np.nan_to_num(inputs).T, strict=True)
    ]
    return np.ravel_multi_index(levels, RULE_LEVELS.max(axis=0) + 1)


def draw_windows(
    styles: Ints, rules: Ints, trips: Ints, spans_s: Floats, spread_steps: Floats, count: int, seed: int
) -> list[int]:
    """The indices of up to `count` windows, no two of whose clips overlap.

    The verdicts take turns. Within one, a rule is drawn with a weight that is the sum of how often it fires
    and how far it divides the panel, each scaled to 1, and then one of that rule's windows.

    Args:
        styles, rules, trips: Shape (n,): each window's verdict, strongest rule and trip.
        spans_s: Shape (n, 2): each window's start and end.
        spread_steps: Shape (135,): the standard deviation of each rule's ratings.
    """
    generator, is_free, chosen = np.random.default_rng(seed), np.ones(len(styles), bool), list[int]()
    # A few gentle rules carry most driving; the root keeps the others from all counting as nothing.
    usage = np.sqrt(np.bincount(rules, minlength=RULE_COUNT))
    weights = usage / max(usage.max(), 1) + spread_steps / max(spread_steps.max(), 1)
    while len(chosen) < count and is_free.any():
        for style in reversed(range(len(STYLE_NAMES))):
            candidates = np.flatnonzero(is_free & (styles == style))
            if len(chosen) == count or not len(candidates):
                continue
            own = rules[candidates]
            chances = weights[own] / np.bincount(own)[own]
            chosen.append(window := int(generator.choice(candidates, p=chances / chances.sum())))
            weights[rules[window]] *= _WEIGHT_AFTER_DRAW
            start_s, end_s = spans_s[window] + (-2 * MARGIN_S, 2 * MARGIN_S)
            is_free &= (trips != trips[window]) | (spans_s[:, 0] >= end_s) | (spans_s[:, 1] <= start_s)
    return chosen


def repeat_count(clip_count: int) -> int:
    """How many of the clips are shown twice."""
    return max(round(_REPEATED_SHARE * clip_count), _FEWEST_REPEATS)


def showing_order(clip_count: int, repeated: Sequence[int], seed: str) -> list[tuple[int, bool]]:
    """Each showing's clip, and whether it is the repeat, in a random order that `seed` fixes.

    A repeated clip comes once in each half, with at least a third of the other clips between the two.
    """
    generator = random.Random(seed)
    once = [(clip, False) for clip in range(clip_count) if clip not in repeated]
    generator.shuffle(once)
    third = len(once) // 3
    opening = once[:third] + [(clip, False) for clip in repeated]
    closing = once[len(once) - third :] + [(clip, True) for clip in repeated]
    generator.shuffle(opening)
    generator.shuffle(closing)
    return opening + once[third : len(once) - third] + closing
