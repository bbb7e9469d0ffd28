"""The nine terms in which experts rate a rule. Term x, from 1 to 9, is worth x / 9."""

import numpy as np

from roadjury.engine.arrays import Floats, Ints

TERM_NAMES = (
    "calm",
    "more calm than moderate",
    "between calm and moderate",
    "more moderate than calm",
    "moderate",
    "more moderate than aggressive",
    "between moderate and aggressive",
    "more aggressive than moderate",
    "aggressive",
)
TERM_COUNT = len(TERM_NAMES)
TERMS: Ints = np.arange(1, TERM_COUNT + 1)
UNRATED = 0
"""Stands in arrays of terms where there is no rating."""


def term_name(term: int) -> str:
    return TERM_NAMES[term - 1]


def term_label(term: int) -> str:
    """For example '5 moderate'."""
    return f"{term} {term_name(term)}"


def one_hot(ratings: Ints | Floats) -> Ints:
    """Adds a last axis of nine: 1 at each rating's term."""
    return (ratings[..., None] == TERMS).astype(np.int32)


def count_votes(ratings: Ints) -> Ints:
    """Ratings of shape (experts, rules) as votes per term, shape (rules, 9)."""
    return one_hot(ratings).sum(axis=0)
