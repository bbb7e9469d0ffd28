"""The 135 rules, and a rule base: one consensus value for each."""

import csv
import hashlib
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import Any

import numpy as np

from roadjury import resources
from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.fuzzy.styles import classify

INPUTS = ("velocity", "acceleration", "deceleration", "lateral_jerk")
INPUT_LABELS = ("speed", "acceleration", "braking", "swerving")
"""The inputs in everyday words."""
SPEED_TERMS = ("very_slow", "slow", "normal", "fast", "very_fast")
SIZE_TERMS = ("small", "medium", "large")
INPUT_TERMS = (SPEED_TERMS, SIZE_TERMS, SIZE_TERMS, SIZE_TERMS)
TERM_LABELS = (("very slow", "slow", "normal", "fast", "very fast"), *[("light", "medium", "strong")] * 3)
"""`INPUT_TERMS` in everyday words."""
GRID_SHAPE = tuple(len(terms) for terms in INPUT_TERMS)

RULES: tuple[tuple[str, ...], ...] = tuple(product(*INPUT_TERMS))
"""Each rule's terms. Arrays over rules use this order; files name rules by their terms."""
RULE_COUNT = len(RULES)
RULE_INDEX = {terms: index for index, terms in enumerate(RULES)}
RULE_LEVELS: Ints = np.array(list(np.ndindex(*GRID_SHAPE)))
"""Shape (135, 4): the position of each of a rule's terms on its input's scale."""


def describe_rule(rule: int) -> str:
    """For example 'slow, light acceleration, strong braking, light swerving'."""
    speed, *sizes = (labels[level] for labels, level in zip(TERM_LABELS, RULE_LEVELS[rule], strict=True))
    others = (f"{size} {label}" for size, label in zip(sizes, INPUT_LABELS[1:], strict=True))
    return ", ".join(["normal speed" if speed == "normal" else speed, *others])


@dataclass(frozen=True, eq=False)
class RuleBase:
    """`values` has shape (135,), from 0 to 1; NaN marks a rule that nobody has rated."""

    name: str
    values: Floats
    low: Floats | None = None
    high: Floats | None = None
    """Each rule's least and greatest value when any one expert is left out, where that is known."""
    rated_under: str | None = None
    """The `label` of the profile that the experts' cards showed, where that is known."""
    evidence: Any = None
    """The panel's record of how it reached the values. Judging never reads it."""

    @cached_property
    def styles(self) -> Ints:
        return classify(self.values)

    @cached_property
    def doubted_styles(self) -> list[Ints]:
        """The rules' styles under `low` and under `high`, where they differ from `styles`."""
        bounds = (bound for bound in (self.low, self.high) if bound is not None)
        others = (classify(np.where(np.isnan(bound), self.values, bound)) for bound in bounds)
        return [styles for styles in others if not np.array_equal(styles, self.styles)]

    @cached_property
    def fingerprint(self) -> str:
        """Tells rule bases of the same name apart."""
        return hashlib.sha256(",".join(f"{value:.9f}" for value in self.values).encode()).hexdigest()[:8]

    @property
    def label(self) -> str:
        """How a result names the rule base that made it."""
        return f"{self.name} ({self.fingerprint})"


@cache
def published_rule_base() -> RuleBase:
    """The consensus of the eight experts of Gomes and Wolf (2023), under "at least half"."""
    table = np.full((3, RULE_COUNT), np.nan)
    with (resources.FOLDER / "published_rules.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            rule = RULE_INDEX[tuple(row[name] for name in INPUTS)]
            table[:, rule] = [float(row.get(column, "nan")) for column in ("value", "low", "high")]
    table.flags.writeable = False
    return RuleBase("Published panel", table[0], table[1], table[2])
