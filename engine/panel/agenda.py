"""Which rules are most worth the panel's time in a further round."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.fuzzy.inference import firing
from roadjury.engine.fuzzy.rules import RULE_COUNT
from roadjury.engine.fuzzy.sets import Variable
from roadjury.engine.fuzzy.styles import STYLE_CUTS
from roadjury.engine.panel.agreement import spreads
from roadjury.engine.panel.scale import TERM_COUNT
from roadjury.engine.progress import Progress, ignore_progress

_BLOCK = 2048
_FULL_SPREAD_STEPS = 3.0
_FAR_FROM_BOUNDARY_STEPS = 2.0


@dataclass(frozen=True, eq=False)
class Agenda:
    """Arrays over the 135 rules."""

    spread_steps: Floats
    boundary_steps: Floats
    """From the consensus to the nearest class boundary; NaN for an unrated rule."""
    usage: Floats | None
    priority: Floats
    """From 0 to 1."""

    @property
    def ranked_rules(self) -> Ints:
        return np.argsort(-self.priority, kind="stable")


def draw_up_agenda(votes: Ints, rule_values: Floats, usage: Floats | None = None) -> Agenda:
    """Each rule's priority: the mean of disagreement, nearness to a boundary and usage, each from 0 to 1.

    An unrated rule leaves windows unscored, so it counts in full on the first two.
    """
    spread = spreads(votes)
    boundary = TERM_COUNT * np.abs(rule_values[:, None] - STYLE_CUTS).min(axis=1)
    unrated = np.isnan(boundary)
    parts = [
        np.where(unrated, 1.0, np.minimum(spread / _FULL_SPREAD_STEPS, 1)),
        np.where(unrated, 1.0, np.maximum(1 - boundary / _FAR_FROM_BOUNDARY_STEPS, 0)),
    ]
    if usage is not None and usage.any():
        # A few gentle rules carry most driving; the root keeps the others from all counting as nothing.
        parts.append(np.sqrt(usage / usage.max()))
    return Agenda(spread, boundary, usage, np.mean(parts, axis=0))


def rule_usage(inputs: Floats, variables: Sequence[Variable], progress: Progress = ignore_progress) -> Floats:
    """The share of windows that fire each rule. `inputs` has shape (n, 4), on the scales of `variables`."""
    fired = np.zeros(RULE_COUNT)
    for start in range(0, len(inputs), _BLOCK):
        progress(start / len(inputs))
        fired += (firing(inputs[start : start + _BLOCK], variables)[1] > 0).sum(axis=1)
    return fired / max(len(inputs), 1)
