"""Episodes: stretches of consecutive aggressive windows."""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Ints, runs
from roadjury.engine.fuzzy.styles import AGGRESSIVE, STYLE_CUTS
from roadjury.engine.style.explain import CAUSES, blame
from roadjury.engine.style.verdicts import Verdicts


@dataclass(frozen=True)
class Episode:
    start_s: float
    end_s: float
    peak_window: int
    peak_score: float
    severity: float
    """The score's excess over the aggressive boundary, times seconds."""
    cause: str


def episode_spans(style: Ints) -> tuple[Ints, Ints]:
    return runs(style == AGGRESSIVE)


def find_episodes(verdicts: Verdicts) -> list[Episode]:
    """The worst first."""
    starts, stops = episode_spans(verdicts.style)
    if not len(starts):
        return []
    blames = blame(verdicts, verdicts.style == AGGRESSIVE)
    totals = np.add.reduceat(blames, np.cumsum(stops - starts) - (stops - starts))
    episodes = []
    for start, stop, cause in zip(starts, stops, totals.argmax(axis=1), strict=True):
        scores = verdicts.score[start:stop]
        start_s, end_s = float(verdicts.windows.start_s[start]), float(verdicts.windows.end_s[stop - 1])
        severity = float(scores.mean() - STYLE_CUTS[1]) * (end_s - start_s)
        peak = int(start + scores.argmax())
        episodes.append(Episode(start_s, end_s, peak, float(scores.max()), severity, CAUSES[cause]))
    return sorted(episodes, key=lambda episode: -episode.severity)
