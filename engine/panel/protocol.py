"""The consensus criterion and the stopping rule, which a Delphi study should set before anybody rates."""

from dataclasses import dataclass

from roadjury.engine.arrays import Bools, Ints
from roadjury.engine.panel.agreement import share_near_median
from roadjury.engine.text import counted


@dataclass(frozen=True)
class Protocol:
    agreeing_percent: int = 75
    within_steps: int = 1
    settled_percent: int = 80
    most_rounds: int = 3
    purpose: str = ""
    set_on: str = ""
    """An ISO date. Empty for the defaults, which describe a panel but were not chosen by anybody."""
    answers_before: int = 0
    """How many answers the study held when this was set."""

    def is_settled(self, votes: Ints) -> Bools:
        """Whether each rule meets the consensus criterion."""
        return (100 * share_near_median(votes, self.within_steps)).round(9) >= self.agreeing_percent

    @property
    def criterion(self) -> str:
        return (
            f"A rule is settled when at least {self.agreeing_percent}% of its ratings lie within "
            f"{counted(self.within_steps, 'step')} of their median."
        )

    @property
    def stopping_rule(self) -> str:
        return (
            f"The panel stops when {self.settled_percent}% of the rules are settled, or after "
            f"{counted(self.most_rounds, 'round')}."
        )

    @property
    def timing(self) -> str:
        """Whether it was set beforehand, as a sentence."""
        if not self.set_on:
            return "No criterion or stopping rule was set beforehand; these are RoadJury's defaults."
        if self.answers_before:
            return (
                f"Set on {self.set_on}, not beforehand: {counted(self.answers_before, 'answer')} came first."
            )
        return f"Set on {self.set_on}, before anybody had rated."
