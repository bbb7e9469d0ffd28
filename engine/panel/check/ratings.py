"""The ratings of a check round, beside what the rules see in each clip."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.fuzzy.inference import firing
from roadjury.engine.fuzzy.rules import RULE_LEVELS
from roadjury.engine.fuzzy.sets import Variable
from roadjury.engine.panel.scale import TERM_COUNT, count_votes

FEWEST_RATED_CLIPS = 10
"""With fewer, nothing is said of the rules or of an expert."""


@dataclass(frozen=True, eq=False)
class ClipRatings:
    inputs: Floats
    """Shape (clips, 4), on the scales of `variables`."""
    variables: tuple[Variable, ...]
    first: Ints
    """Shape (experts, clips): terms from 1 to 9, or `UNRATED`."""
    repeats: Ints
    """The same for each clip's second showing. Only the experts' own figures use them."""

    @cached_property
    def votes(self) -> Ints:
        """Shape (clips, 9)."""
        return count_votes(self.first)

    @cached_property
    def rule_shares(self) -> Floats:
        """Shape (135, clips): each rule's share of a clip's lower plus upper firing strength."""
        strengths = firing(self.inputs, self.variables).sum(axis=0)
        return strengths / strengths.sum(axis=0)

    @cached_property
    def levels(self) -> Floats:
        """Shape (clips, 4): each input's place between its gentlest term, 0, and its harshest, 1."""
        return self.rule_shares.T @ (RULE_LEVELS / RULE_LEVELS.max(axis=0))

    def on_scale(self, rule_values: Floats) -> Floats:
        """Each clip's value from 1 to 9 under rule values, shape (..., 135). NaN if an unrated one fires."""
        fires_unrated = np.isnan(rule_values) @ (self.rule_shares > 0)
        return np.where(fires_unrated, np.nan, TERM_COUNT * np.nan_to_num(rule_values) @ self.rule_shares)
