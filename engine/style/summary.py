"""A trip's verdicts in a few figures that add up, so that any group of trips has a summary and a rank."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import numpy as np

from roadjury.engine.arrays import Bools
from roadjury.engine.fuzzy.styles import AGGRESSIVE, CALM, MODERATE
from roadjury.engine.kinematics.windows import Status
from roadjury.engine.messages import Message
from roadjury.engine.style.episodes import Episode, find_episodes
from roadjury.engine.style.everyday import LONGEST_RANKED_STEP_S
from roadjury.engine.style.explain import CAUSES
from roadjury.engine.style.rank import RANK_NAMES, Ranks, rank_sums, ranks
from roadjury.engine.style.verdicts import Verdicts

if TYPE_CHECKING:
    import pandas as pd

UNSCORED_REASONS: dict[Status, Message] = {
    status: Message(f"style.left_out_{status.name.lower()}") for status in Status if status != Status.MOVING
}
LEAST_RATE_KM = 1.0
"""Over a shorter distance, one episode would count as hundreds per 100 km."""
LEAST_SEEN_SHARE = 0.25
"""Where manoeuvres could be seen over less of the distance than this, a rate of episodes would flatter."""
_OVER_LIMIT_KMH = 2.0
"""Speeds closer to the limit than this are within the error of a receiver or of the wheels."""
_NOTED_SHARE = 0.01


@dataclass(frozen=True)
class Summary:
    """Plain numbers: `vars(summary)` is JSON. They add up, except for those in `MAXIMA`."""

    windows: int = 0
    stopped: int = 0
    calm: int = 0
    moderate: int = 0
    aggressive: int = 0
    uncertain: int = 0
    score_sum: float = 0.0

    episodes: int = 0
    speed_episodes: int = 0
    acceleration_episodes: int = 0
    braking_episodes: int = 0
    swerving_episodes: int = 0

    driving_s: int = 0
    limit_known_s: int = 0
    over_limit_s: int = 0
    manoeuvres_seen_km: float = 0.0
    """The distance over which hard braking and acceleration could be seen."""
    swerving_seen_km: float = 0.0
    limit_known_km: float = 0.0

    top_speed_kmh: float = 0.0
    peak_accel_ms2: float = 0.0
    peak_decel_ms2: float = 0.0
    peak_lateral_ms2: float = 0.0
    """Zero if not seen, like the other peaks."""
    worst_severity: float = 0.0

    # The fields of `RankSums`.
    ranked_s: float = 0.0
    excess: float = 0.0
    expected: float = 0.0
    spread: float = 0.0
    chance_variance: float = 0.0
    cornering_excess: float = 0.0
    speeding_excess: float = 0.0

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
        """The mean of the scored windows; NaN with none."""
        return _ratio(self.score_sum, self.scored)

    @property
    def shares(self) -> tuple[float, ...]:
        """Calm, moderate and aggressive, of the scored windows."""
        return tuple(_ratio(count, self.scored) for count in (self.calm, self.moderate, self.aggressive))

    @property
    def over_limit_share(self) -> float:
        """Of the time with a known limit; NaN where speeding was not judged."""
        return _ratio(self.over_limit_s, self.limit_known_s)

    @property
    def style(self) -> int:
        """The style of the rank; `NO_STYLE` with not enough driving."""
        return int(self._rank.style)

    @property
    def style_name(self) -> str:
        return RANK_NAMES[self.style]

    @property
    def percentile(self) -> float:
        return float(self._rank.percentile)

    @property
    def percentile_low(self) -> float:
        return float(self._rank.percentile_low)

    @property
    def percentile_high(self) -> float:
        return float(self._rank.percentile_high)

    @property
    def _rank(self) -> Ranks:
        return ranks(vars(self))

    def episodes_per_100km(self, distance_km: float) -> float:
        """NaN under a kilometre, and for a log that could not show manoeuvres."""
        is_fair = self.manoeuvres_seen_km >= LEAST_SEEN_SHARE * distance_km and distance_km >= LEAST_RATE_KM
        return _ratio(100 * self.episodes, distance_km if is_fair else 0)


SUMMARY_FIELDS = tuple(field.name for field in fields(Summary))
MAXIMA = ("top_speed_kmh", "peak_accel_ms2", "peak_decel_ms2", "peak_lateral_ms2", "worst_severity")


def summarise(
    verdicts: Verdicts, within: Bools | slice = slice(None), episodes: Sequence[Episode] | None = None
) -> Summary:
    """The summary of a trip, or of the windows `within`. `episodes` replaces those that would be found."""
    chosen = np.zeros(len(verdicts.status) + 1, bool)
    chosen[:-1][within] = True
    seconds = chosen[verdicts.window_of_second]
    trace, over_kmh = verdicts.windows.trace.only(seconds), verdicts.over_limit_kmh[seconds]
    counted = [
        each
        for each in (find_episodes(verdicts) if episodes is None else episodes)
        if chosen[each.peak_window]
    ]
    causes, style = Counter(each.cause for each in counted), verdicts.style[within]
    seen_km = trace.speed_kmh @ ~np.isnan(np.column_stack([trace.peaks_ms2[:, 1:], over_kmh])) / 3600
    peaks = np.fmax.reduce(np.column_stack([trace.speed_kmh, trace.peaks_ms2]), axis=0, initial=0).round(2)
    figures: dict[str, Any] = {
        **{f"{cause}_episodes": causes[cause] for cause in CAUSES},
        **dict(
            zip(("manoeuvres_seen_km", "swerving_seen_km", "limit_known_km"), seen_km.tolist(), strict=True)
        ),
        **dict(zip(MAXIMA[:-1], peaks.tolist(), strict=True)),
        **rank_sums(verdicts, seconds)._asdict(),
    }
    return Summary(
        windows=len(style),
        stopped=_count(verdicts.status[within] == Status.STOPPED),
        calm=_count(style == CALM),
        moderate=_count(style == MODERATE),
        aggressive=_count(style == AGGRESSIVE),
        uncertain=_count(verdicts.uncertain[within]),
        score_sum=float(np.nansum(verdicts.score[within])),
        episodes=len(counted),
        driving_s=len(trace),
        limit_known_s=_count(~np.isnan(over_kmh)),
        over_limit_s=_count(over_kmh > _OVER_LIMIT_KMH),
        worst_severity=max((each.severity for each in counted), default=0.0),
        **figures,
    )


def total(summaries: Iterable[Summary]) -> Summary:
    """The summary of several trips together."""
    columns = zip(
        SUMMARY_FIELDS, zip(*(vars(each).values() for each in summaries), strict=True), strict=False
    )
    return Summary(*((max if name in MAXIMA else sum)(values) for name, values in columns))


def summary_frame(summaries: Iterable[Summary]) -> "pd.DataFrame":
    """A row for each summary, and a column for each of `SUMMARY_FIELDS`."""
    import pandas as pd

    frame = pd.DataFrame(list(map(vars, summaries)), columns=list(SUMMARY_FIELDS))
    return frame.astype({field.name: field.type for field in fields(Summary)})


def group_totals(frame: "pd.DataFrame", by: Any) -> "pd.DataFrame":
    """The totals of each group, indexed by `by`, which is anything that `DataFrame.groupby` takes.

    Numeric columns besides the summary's, such as a distance, are summed too.
    """
    groups = frame.groupby(by)
    return groups.sum(numeric_only=True).assign(**groups[list(MAXIMA)].max())


def summary_figures(frame: "pd.DataFrame") -> "pd.DataFrame":
    """For each row of summaries: the rank, the score and shares, time over the limit, and the peaks."""
    import pandas as pd

    rank, scored = ranks(frame), frame.calm + frame.moderate + frame.aggressive
    seen = frame[["driving_s", "manoeuvres_seen_km", "manoeuvres_seen_km", "swerving_seen_km"]].to_numpy() > 0
    columns = {
        **rank._asdict(),
        "style": pd.Series(np.array(RANK_NAMES)[rank.style], frame.index, dtype="str"),
        "scored_share": (scored / (frame.windows - frame.stopped)).fillna(0),
        "score": frame.score_sum / scored,
        **{f"{name}_share": frame[name] / scored for name in ("calm", "moderate", "aggressive")},
        "stopped_share": frame.stopped / frame.windows,
        "limit_known_share": frame.limit_known_s / frame.driving_s,
        "over_limit_share": frame.over_limit_s / frame.limit_known_s,
        **frame[list(MAXIMA[:-1])].where(seen),
    }
    return pd.DataFrame(columns, frame.index)


def verdict_notes(verdicts: Verdicts) -> list[Message]:
    """What was scored, what was not and why, and whether speeding and style could be judged."""
    if not len(verdicts.status):
        return [Message("style.shorter_than_window")]
    counts = np.bincount(verdicts.status, minlength=len(Status)).tolist()
    left_out = [
        Message("style.left_out", count=counts[status], reason=reason)
        for status, reason in UNSCORED_REASONS.items()
        if counts[status]
    ]
    code = "style.scored_some" if left_out else "style.scored_all"
    notes = [Message(code, scored=counts[Status.MOVING], windows=sum(counts), left_out=left_out)]
    notes += verdicts.jury.notes
    trace = verdicts.windows.trace
    if not len(trace):
        return notes
    if (unknown := float(np.isnan(verdicts.over_limit_kmh).mean())) > _NOTED_SHARE:
        code = "style.speeding_not_judged" if unknown == 1 else "style.speeding_partly_judged"
        notes.append(Message(code, share=unknown))
        if verdicts.jury.profile.uses_reference_speed:
            notes.append(Message("style.reference_estimated"))
    if np.median(trace.sparse_step_s) > LONGEST_RANKED_STEP_S:
        notes.append(Message("style.too_sparse_to_rank", most_s=LONGEST_RANKED_STEP_S))
    return notes


def _count(chosen: Bools) -> int:
    return int(np.count_nonzero(chosen))


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else float("nan")
