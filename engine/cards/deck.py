"""A profile's 135 cards."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.cards.drive import Drive
from roadjury.engine.cards.ranges import rule_ranges, term_ranges
from roadjury.engine.cards.staging import stage
from roadjury.engine.cards.units import SpeedUnit
from roadjury.engine.fuzzy.rules import RULE_COUNT, RULE_LEVELS
from roadjury.engine.style.profile import Profile


@dataclass(frozen=True, eq=False)
class Card:
    rule: int
    drive: Drive
    values: Floats
    """Shape (4,): what RoadJury measures in the drive, in the profile's `units`."""
    missed_inputs: tuple[int, ...]
    """The inputs whose term is at or beyond a car's limit, given the others. The drive only comes near it."""


class Deck:
    """The cards on a road with one speed limit. Each is worked out when it is first asked for."""

    def __init__(self, profile: Profile, limit_kmh: float) -> None:
        self.profile, self.limit_kmh = profile, limit_kmh
        self._cards: dict[int, Card] = {}

    def card(self, rule: int) -> Card:
        if rule not in self._cards:
            drive, values = stage(self.profile, rule, self.limit_kmh)
            inputs = self.profile.inputs(values[None], np.array([self.limit_kmh]))
            levels = [
                variable.memberships(value).sum(axis=0).argmax()
                for variable, value in zip(self.profile.variables, inputs.T, strict=True)
            ]
            missed = tuple(np.flatnonzero(levels != RULE_LEVELS[rule]).tolist())
            self._cards[rule] = Card(rule, drive, values, missed)
        return self._cards[rule]

    def cards(self) -> list[Card]:
        return [self.card(rule) for rule in range(RULE_COUNT)]

    @property
    def top_speed_kmh(self) -> float:
        """The top of the profile's speed scale."""
        top = [term_ranges(variable)[-1, 1] for variable in self.profile.variables]
        return float(self._measured(np.array([top]))[0, 0])

    def practice_rules(self) -> tuple[int, int, int]:
        """The rules with the gentlest and the harshest manoeuvres in physical units, and the middle rule.

        A profile may scale manoeuvres with speed, so the harshest need not be the last rule. Among equals,
        the gentlest is the slowest and the harshest the fastest.
        """
        middles = np.array([rule_ranges(self.profile, rule).mean(axis=0) for rule in range(RULE_COUNT)])
        sizes = self._measured(middles)[:, 1:]
        order = (sizes / sizes.max(axis=0)).sum(axis=1).argsort(kind="stable")
        return int(order[0]), int(order[-1]), RULE_COUNT // 2

    def _measured(self, inputs: Floats) -> Floats:
        return self.profile.measured(inputs, np.full(len(inputs), self.limit_kmh))


_kept_deck = lru_cache(maxsize=4)(Deck)


def deck_for(profile: Profile, unit: SpeedUnit, limit_kmh: float | None = None) -> Deck:
    """The deck on a road with this limit, or else with the town limit of countries that use `unit`."""
    return _kept_deck(profile, limit_kmh or unit.town_limit * unit.kmh)
