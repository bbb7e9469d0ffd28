"""A trip's verdicts in a few figures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Bools
from roadjury.engine.fuzzy.styles import AGGRESSIVE, CALM, MODERATE, classify
from roadjury.engine.kinematics.windows import Status
from roadjury.engine.style.episodes import episode_spans
from roadjury.engine.style.verdicts import Verdicts
from roadjury.engine.text import counted

UNSCORED_REASONS = {
    Status.STOPPED: "standing still",
    Status.GAP: "a gap in the log",
    Status.TOO_SPARSE: "too few samples for a window",
    Status.UNRATED_RULE: "a rule that nobody has rated",
}


@dataclass(frozen=True)
class Summary:
    """Counts of windows, so that summaries add up. Shares and the score are NaN with nothing to divide by."""

    windows: int = 0
    stopped: int = 0
    calm: int = 0
    moderate: int = 0
    aggressive: int = 0
    uncertain: int = 0
    episodes: int = 0
    score_sum: float = 0.0

    @property
    def scored(self) -> int:
        return self.calm + self.moderate + self.aggressive

    @property
    def scored_share(self) -> float:
        """Of the windows in which the vehicle was not standing still."""
        return _ratio(self.scored, self.windows - self.stopped) if self.scored else 0.0

    @property
    def stopped_share(self) -> float:
        return _ratio(self.stopped, self.windows)

    @property
    def score(self) -> float:
        return _ratio(self.score_sum, self.scored)

    @property
    def style(self) -> int:
        """Of the mean score."""
        return int(classify(np.array(self.score)))

    @property
    def shares(self) -> tuple[float, ...]:
        """Calm, moderate and aggressive, of the scored windows."""
        return tuple(_ratio(count, self.scored) for count in (self.calm, self.moderate, self.aggressive))

    def episodes_per_100km(self, distance_km: float) -> float:
        """NaN under a kilometre, where one episode would count as hundreds."""
        return _ratio(100 * self.episodes, distance_km if self.scored and distance_km >= 1 else 0)


def summarise(verdicts: Verdicts, within: Bools | slice = slice(None)) -> Summary:
    style = verdicts.style[within]
    calm, moderate, aggressive = (
        int(np.count_nonzero(style == each)) for each in (CALM, MODERATE, AGGRESSIVE)
    )
    return Summary(
        windows=len(style),
        stopped=int(np.count_nonzero(verdicts.status[within] == Status.STOPPED)),
        calm=calm,
        moderate=moderate,
        aggressive=aggressive,
        uncertain=int(np.count_nonzero(verdicts.uncertain[within])),
        episodes=len(episode_spans(style)[0]) if aggressive else 0,
        score_sum=float(np.nansum(verdicts.score[within])),
    )


def total(summaries: Sequence[Summary]) -> Summary:
    return Summary(
        *(sum(counts) for counts in zip(*(vars(each).values() for each in summaries), strict=True))
    )


def verdict_notes(verdicts: Verdicts) -> list[str]:
    """What was scored, what was not and why, and what speed was judged against."""
    if not len(verdicts.status):
        return ["Not scored: the trip is shorter than one window."]
    counts = np.bincount(verdicts.status, minlength=len(Status)).tolist()
    left_out = ", ".join(
        f"{counts[status]} for {why}" for status, why in UNSCORED_REASONS.items() if counts[status]
    )
    scored = f"Scored {counts[Status.MOVING]} of {counted(sum(counts), 'window')}"
    notes = [f"{scored}; left out {left_out}." if left_out else f"{scored}."]
    if verdicts.reference_is_estimate[verdicts.status == Status.MOVING].any():
        notes.append("Where no speed limit is given, the road's reference speed is an estimate.")
    return notes


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else float("nan")
