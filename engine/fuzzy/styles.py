"""The three driving styles, and which of them a value from 0 to 1 belongs to."""

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.fuzzy.sets import Term, Variable

CALM, MODERATE, AGGRESSIVE = range(3)
NO_STYLE = -1
STYLE_NAMES = ("calm", "moderate", "aggressive")

STYLE = Variable(
    "style",
    "",
    (
        Term("calm", (0, 0, 0.2, 0.4), (0, 0, 0.15, 0.3)),
        Term("moderate", (0.2, 0.4, 0.6, 0.8), (0.3, 0.45, 0.55, 0.7)),
        Term("aggressive", (0.6, 0.8, 1, 1), (0.7, 0.85, 1, 1)),
    ),
)
STYLE_CUTS = (0.3, 0.7)
"""Where the set with the highest mean of upper and lower membership changes."""


def classify(values: Floats) -> Ints:
    """The style of each value; a tie goes to the calmer one, and NaN has `NO_STYLE`."""
    styles = np.searchsorted(STYLE_CUTS, np.round(values, 9), side="left")
    return np.where(np.isnan(values), NO_STYLE, styles).astype(np.int8)


def style_names(styles: Ints) -> list[str]:
    """Names for tables; empty for `NO_STYLE`."""
    return np.array([*STYLE_NAMES, ""], dtype=object)[styles].tolist()
