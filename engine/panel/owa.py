"""Ordered weighted averaging (OWA): many ratings of a rule become one value."""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.panel.scale import TERM_COUNT, TERMS, one_hot

_HALVES = {(0.0, 0.5): ("harsher", "calmer", "aggressive"), (0.5, 1.0): ("calmer", "harsher", "calm")}


@dataclass(frozen=True)
class Quantifier:
    """Q(r) = clip((r - a) / (b - a), 0, 1), where r is a share of the ratings, most aggressive first."""

    a: float
    b: float

    def __post_init__(self) -> None:
        if not 0 <= self.a < self.b <= 1:
            raise InputError(Message("panel.backward_quantifier", a=self.a, b=self.b))

    def __call__(self, share: Floats) -> Floats:
        return np.clip((share - self.a) / (self.b - self.a), 0.0, 1.0)

    def weights(self, count: int) -> Floats:
        """Q(i/n) - Q((i-1)/n) for each of n ratings, most aggressive first."""
        return np.diff(self(np.linspace(0, 1, count + 1)))

    @property
    def name(self) -> str:
        presets = (name for name, preset in PRESETS.items() if preset == self)
        return next(presets, f"quantifier {self.a:g} to {self.b:g}")

    def explain(self) -> str:
        """What it does to a rule's ratings, in plain words."""
        if (self.a, self.b) in _HALVES:
            kept, other, side = _HALVES[self.a, self.b]
            return (
                f"Averages the {kept} half of a rule's ratings and sets the {other} half aside, so it leans "
                f"to the {side} side."
            )
        ends = ((self.a, "most aggressive"), (1 - self.b, "calmest"))
        left_out = " and ".join(f"the {which} {share:.0%}" for share, which in ends if share > 0)
        if not left_out:
            return "Averages all of a rule's ratings, so every opinion counts the same."
        lean = round(self.a + self.b - 1, 9)
        side = "the calm side" if lean > 0 else "the aggressive side"
        effect = f"It leans to {side}." if lean else "It leans to neither side."
        return f"Sets aside {left_out} of ratings and averages the rest. {effect}"


PRESETS = {
    "at least half": Quantifier(0.0, 0.5),
    "most": Quantifier(0.3, 0.8),
    "as many as possible": Quantifier(0.5, 1.0),
    "plain average": Quantifier(0.0, 1.0),
}
DEFAULT_QUANTIFIER = PRESETS["at least half"]


def parse_quantifier(text: str) -> Quantifier:
    """'A,B', or a preset's name."""
    name = text.strip().casefold().replace("_", " ").replace("-", " ")
    if name in PRESETS:
        return PRESETS[name]
    try:
        a, b = map(float, text.split(","))
    except ValueError:
        raise InputError(Message("panel.not_a_quantifier", text=text, presets=list(PRESETS))) from None
    return Quantifier(a, b)


def term_weights(votes: Ints, quantifier: Quantifier) -> Floats:
    """The weight that each term's votes get together. Both have shape (..., 9); NaN without votes.

    Equal ratings are neighbours when sorted, so their weights telescope and nothing needs sorting.
    """
    at_least = np.cumsum(votes[..., ::-1], axis=-1)[..., ::-1]
    total = at_least[..., :1]
    with np.errstate(invalid="ignore"):
        return quantifier(at_least / total) - quantifier((at_least - votes) / total)


def consensus(votes: Ints, quantifier: Quantifier) -> Floats:
    """Each rule's value from 0 to 1, from votes of shape (..., 9). NaN where nobody has voted."""
    return term_weights(votes, quantifier) @ TERMS / TERM_COUNT


def leave_one_out_range(votes: Ints, quantifier: Quantifier) -> tuple[Floats, Floats]:
    """Each rule's least and greatest value when any one of its votes is left out, for votes of shape (n, 9).

    The least comes without the harshest vote, the greatest without the calmest. A lone vote stays.
    """
    is_cast, can_spare = votes > 0, votes.sum(axis=1, keepdims=True) > 1
    harshest, calmest = TERM_COUNT - is_cast[:, ::-1].argmax(axis=1), 1 + is_cast.argmax(axis=1)
    low, high = (consensus(votes - can_spare * one_hot(term), quantifier) for term in (harshest, calmest))
    return low, high
