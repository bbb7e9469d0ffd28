"""One way of sorting windows into styles, with its figures."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.compare.figures import ClusterScores, cluster_scores, describe
from roadjury.engine.compare.pool import Pool
from roadjury.engine.fuzzy.styles import NO_STYLE, STYLE_NAMES


class Group(StrEnum):
    INFERENCE = "inference"
    EXPERTS = "experts"
    FILTERS = "filters"
    CLUSTERING = "clustering"


@dataclass(frozen=True, eq=False)
class Method:
    """The first method of each group is the baseline for the others."""

    group: Group
    name: str
    features: Floats
    style: Ints
    baseline_style: Ints
    statistics: Floats
    """See `describe`."""
    scores: ClusterScores

    @cached_property
    def counts(self) -> Ints:
        """Windows per style."""
        return np.bincount(self.style[self.style != NO_STYLE], minlength=len(STYLE_NAMES))

    @cached_property
    def shares(self) -> Floats:
        counts = self.counts
        return counts / (counts.sum() or np.nan)

    @cached_property
    def same_style_share(self) -> float:
        """Of the windows that both this method and the baseline score."""
        both = (self.style != NO_STYLE) & (self.baseline_style != NO_STYLE)
        return float((self.style == self.baseline_style)[both].mean()) if both.any() else np.nan


def assess(group: Group, pool: Pool, styles: Mapping[str, Ints], baseline_style: Ints) -> list[Method]:
    """A method for each named way of sorting `pool`."""
    features, points = pool.features, pool.points
    return [
        Method(
            group,
            name,
            features,
            style,
            baseline_style,
            describe(features, style),
            cluster_scores(points, style),
        )
        for name, style in styles.items()
    ]
