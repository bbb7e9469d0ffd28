"""The range of values that each term of a profile stands for."""

from functools import lru_cache

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.fuzzy.rules import RULE_LEVELS
from roadjury.engine.fuzzy.sets import Variable
from roadjury.engine.style.profile import Profile

_PROBES = 2001


@lru_cache(maxsize=32)
def term_ranges(variable: Variable) -> Floats:
    """Shape (terms, 2): the least and greatest value that each term fits better than any other.

    A term that fits best nowhere, as can happen in an edited profile, gets its plateau.
    """
    values = np.linspace(0, variable.top, _PROBES)
    lower, upper = variable.memberships(values)
    best, best_upper = (lower + upper).argmax(axis=0), upper.argmax(axis=0)
    owned = [values[(best == level) & (best_upper == level)] for level in range(len(variable.terms))]
    return np.array(
        [
            own[[0, -1]] if len(own) else term.upper[1:3]
            for own, term in zip(owned, variable.terms, strict=True)
        ]
    )


def rule_ranges(profile: Profile, rule: int) -> Floats:
    """Shape (2, 4): the least and the greatest of each input, on the profile's scales."""
    return np.array(
        [
            term_ranges(variable)[level]
            for variable, level in zip(profile.variables, RULE_LEVELS[rule], strict=True)
        ]
    ).T
