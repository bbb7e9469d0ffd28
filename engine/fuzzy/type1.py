"""The paper's baseline: type-1 Mamdani inference on the upper sets (minimum, maximum, centroid)."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.fuzzy.inference import firing
from roadjury.engine.fuzzy.sets import Corners, Variable
from roadjury.engine.fuzzy.styles import AGGRESSIVE, CALM, MODERATE, NO_STYLE, STYLE

_BLOCK = 1024


def infer_type1(inputs: Floats, variables: Sequence[Variable], rule_styles: Ints) -> Floats:
    """Scores `inputs`, shape (n, 4). NaN where an input is missing or an unrated rule fires.

    An unknown lateral jerk alone fires each of its terms.
    """
    classes = [rule_styles == style for style in (CALM, MODERATE, AGGRESSIVE, NO_STYLE)]
    heights = np.empty((len(classes), len(inputs)))
    for start in range(0, len(inputs), _BLOCK):
        strengths = firing(inputs[start : start + _BLOCK], variables)[1]
        heights[:, start : start + _BLOCK] = [strengths[rules].max(axis=0, initial=0) for rules in classes]
    return np.where(heights[-1] > 0, np.nan, _centroid(heights[:-1]))


def _centroid(heights: Floats) -> Floats:
    """Of the union of the style sets, each cut at its height. Exact, with no grid.

    Only neighbouring sets overlap, so the union is the sets' sum less each pair's intersection.
    """
    sets = [term.upper for term in STYLE.terms]
    sums = sum(_area_and_moment(corners, height) for corners, height in zip(sets, heights, strict=True))
    for ((*_, c, d), (a, b, *_)), pair in zip(pairwise(sets), pairwise(heights), strict=True):
        crossing = (d - a) / (b - a + d - c)
        sums = sums - _area_and_moment((a, b, c, d), np.minimum(np.minimum(*pair), crossing))
    area, moment = np.asarray(sums)
    with np.errstate(invalid="ignore"):
        return moment / area


def _area_and_moment(corners: Corners, height: Floats) -> Floats:
    """Between the edges a-b and c-d, up to `height`. Simpson's rule is exact for both."""
    a, b, c, d = corners
    levels = np.outer([0, 0.5, 1], height)
    left, right = a + (b - a) * levels, d - (d - c) * levels
    return np.array([1, 4, 1]) / 6 @ np.array([right - left, (right**2 - left**2) / 2]) * height
