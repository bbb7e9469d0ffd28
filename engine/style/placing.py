"""Sets placed on a scale by where one term hands over to the next."""

from collections.abc import Sequence

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.fuzzy.rules import INPUTS, SIZE_TERMS, SPEED_TERMS
from roadjury.engine.fuzzy.sets import Term, Variable

PACE_UNIT = "% of reference speed"
SIZE_UNIT = "× ordinary"
_PACE_HANDOVERS = ((35, 50), (54, 76), (85, 103), (110, 128))
_PACE_TOP = 150
_SIZE_QUANTILES = (0.5, 0.9, 0.935, 0.991)
"""Small hands over to medium between the first two, and medium to large between the last two."""
_LEAST_SIZES = (0.15, 0.5, 0.7, 1.1)
"""However smooth a fleet is, sensor noise must stay clear of "large"."""
_TOP_OVER_LARGE = 1.45
_FOOTPRINT = 0.15
"""How much of a handover lies between a term's upper and lower edges."""


def pace_variable(stretch: float = 1.0) -> Variable:
    """Normal is a little under the reference speed, fast is at or just over it, very fast a fifth over."""
    handovers = [(start * stretch, end * stretch) for start, end in _PACE_HANDOVERS]
    return _variable(INPUTS[0], PACE_UNIT, SPEED_TERMS, handovers, _PACE_TOP * stretch, decimals=1)


def size_variable(name: str, sizes: Floats) -> Variable:
    """Sets at quantiles of `sizes`. Everyday driving lies on their slopes, so its scores differ."""
    edges = np.maximum(np.quantile(sizes, _SIZE_QUANTILES), _LEAST_SIZES)
    for index in range(1, len(edges)):
        edges[index] = max(edges[index], 1.15 * edges[index - 1])
    handovers = edges.reshape(2, 2).tolist()
    return _variable(name, SIZE_UNIT, SIZE_TERMS, handovers, _TOP_OVER_LARGE * float(edges[-1]), decimals=3)


def _variable(
    name: str,
    unit: str,
    words: Sequence[str],
    handovers: Sequence[Sequence[float]],
    top: float,
    decimals: int,
) -> Variable:
    terms = []
    for word, (a, b), (c, d) in zip(words, [(0, 0), *handovers], [*handovers, (top, top)], strict=True):
        corners = np.round([a, b, c, d, a + _FOOTPRINT * (b - a), d - _FOOTPRINT * (d - c)], decimals)
        a, b, c, d, inner_a, inner_d = corners.tolist()
        terms.append(Term(word, (a, b, c, d), (inner_a, b, c, inner_d)))
    return Variable(name, unit, tuple(terms))
