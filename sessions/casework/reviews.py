"""A person's review of an episode, and how a stored review finds its episode again."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Protocol

from roadjury.engine.style.explain import CAUSES, SPEED

REASONS = (
    "Sensor or GPS error",
    "Avoided a hazard that another caused",
    "Wrong speed limit",
    "Someone else was driving",
    "Instructed manoeuvre or test",
)
"""The usual reasons for a dismissal. Any other text will do."""
_SLACK_S = 2.0
"""Another filter or profile can move a peak this far beyond the stretch that was reviewed."""


class Decision(StrEnum):
    OPEN = ""
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"


@dataclass(frozen=True)
class Review:
    decision: Decision = Decision.OPEN
    reason: str = ""
    """Why the episode was dismissed."""
    note: str = ""
    coached: bool = False


class Stretch(Protocol):
    """An `Episode`, or a row of a table of episodes."""

    @property
    def start_s(self) -> float: ...
    @property
    def end_s(self) -> float: ...
    @property
    def peak_s(self) -> float: ...
    @property
    def cause(self) -> str: ...


class StoredReview(NamedTuple):
    id: int
    start_s: float
    end_s: float
    peak_s: float
    cause: str
    review: Review


def is_speeding(stretch: Stretch) -> bool:
    return stretch.cause == CAUSES[SPEED]


def review_for(episode: Stretch, reviews: Sequence[StoredReview]) -> StoredReview | None:
    """The latest review of a stretch that holds the episode's peak.

    Mere overlap is not enough: a dismissal must not hide a worse moment that nobody has seen. Speeding and
    manoeuvres are reviewed apart, but one manoeuvre may be braking to one profile and swerving to another.
    """

    def outside_s(stored: StoredReview) -> float:
        return max(stored.start_s - episode.peak_s, episode.peak_s - stored.end_s, 0)

    alike = [
        each for each in reviews if is_speeding(each) == is_speeding(episode) and outside_s(each) <= _SLACK_S
    ]
    return min(alike, key=lambda each: (outside_s(each), -each.id), default=None)
