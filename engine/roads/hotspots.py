"""Places where a fleet's episodes cluster, counted per passage."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.roads.plane import METRES_PER_DEGREE
from roadjury.engine.roads.track import Track

RADIUS_M = 60.0
MOST_HOTSPOTS = 500
_SAMPLE_SPACING_M = 20.0
_AWAY_S = 20.0
"""A vehicle that comes back sooner is still on the same passage."""
_LEAST_PASSAGES = 3
_LEAST_SHARE = 0.25
"""A place is to blame only if at least this share of the passages have an episode."""
_WILSON_Z = 1.645


class PlacedEpisode(NamedTuple):
    trip_id: int
    trip_name: str
    driver: str
    time_s: float
    cause: str
    street: str
    longitude_deg: float
    latitude_deg: float


class Pattern(StrEnum):
    PLACE = "place"
    """Several drivers have episodes here, on many of the passages."""
    DRIVER = "driver"
    """One driver has them repeatedly, and others pass without."""
    UNCLEAR = "unclear"


@dataclass(frozen=True)
class Hotspot:
    episodes: tuple[PlacedEpisode, ...]
    """The first is at the centre."""
    passages: Counter[str]
    """By driver."""
    passages_with_episode: Counter[str]

    @property
    def place_deg(self) -> Floats:
        return np.array(self.episodes[0][-2:])

    @property
    def street(self) -> str:
        names = Counter(episode.street for episode in self.episodes if episode.street)
        return max(names, key=names.__getitem__, default="")

    @property
    def share(self) -> float:
        """Of the passages, those with an episode."""
        return self.passages_with_episode.total() / self.passages.total()

    @property
    def least_share(self) -> float:
        """The share's one-sided 95% Wilson bound, so that one episode in one passage ranks low."""
        count, spread = self.passages.total(), _WILSON_Z**2 / self.passages.total()
        margin = _WILSON_Z * np.sqrt((self.share * (1 - self.share) + spread / 4) / count)
        return float((self.share + spread / 2 - margin) / (1 + spread))

    @property
    def pattern(self) -> Pattern:
        [(driver, own)] = self.passages_with_episode.most_common(1)
        others, others_passages = (
            self.passages_with_episode.total() - own,
            self.passages.total() - self.passages[driver],
        )
        if others and own + others >= _LEAST_PASSAGES and others >= _LEAST_SHARE * others_passages:
            return Pattern.PLACE
        is_habit = own >= max(2, _LEAST_SHARE * self.passages[driver])
        if is_habit and others_passages >= _LEAST_PASSAGES and others <= _LEAST_SHARE**2 * others_passages:
            return Pattern.DRIVER
        return Pattern.UNCLEAR


def find_hotspots(
    episodes: Sequence[PlacedEpisode], tracks: Iterable[tuple[int, str, Track]]
) -> list[Hotspot]:
    """The places with the most episodes, the clearest first. `tracks` has each trip's id and driver."""
    from scipy.spatial import KDTree

    if not episodes:
        return []
    clusters = _clusters(episodes)
    centres = KDTree(_in_space_m(np.array([cluster[0][-2:] for cluster in clusters])))
    spots = [Hotspot(cluster, Counter(), Counter()) for cluster in clusters]
    episode_times_s: dict[int, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for number, cluster in enumerate(clusters):
        for episode in cluster:
            episode_times_s[episode.trip_id][number].append(episode.time_s)
    for trip_id, driver, track in tracks:
        time_s = _sample_times_s(track)
        points_deg = track.at(time_s)
        is_known = np.isfinite(points_deg[:, 0])
        near = centres.sparse_distance_matrix(
            KDTree(_in_space_m(points_deg[is_known])), RADIUS_M, output_type="ndarray"
        )
        own_s, time_s = episode_times_s.get(trip_id, {}), time_s[is_known]
        for number in {*near["i"].tolist(), *own_s}:
            inside_s = np.sort(np.append(time_s[near["j"][near["i"] == number]], own_s.get(number, [])))
            passage = np.cumsum(np.diff(inside_s, prepend=-np.inf) > _AWAY_S)
            spots[number].passages[driver] += int(passage[-1])
            if number in own_s:
                spots[number].passages_with_episode[driver] += len(
                    {*passage[inside_s.searchsorted(own_s[number])]}
                )
    return sorted(spots, key=lambda spot: (spot.pattern == Pattern.UNCLEAR, -spot.least_share))


def _clusters(episodes: Sequence[PlacedEpisode]) -> list[tuple[PlacedEpisode, ...]]:
    """The episode with the most neighbours takes them all, then the next among the rest, and so on."""
    from scipy.spatial import KDTree

    points_m = _in_space_m(np.array([episode[-2:] for episode in episodes]))
    tree, is_free = KDTree(points_m), np.ones(len(episodes), bool)
    clusters = []
    for centre in np.argsort(-tree.query_ball_point(points_m, RADIUS_M, return_length=True), kind="stable"):
        if is_free[centre]:
            is_free[centre] = False
            others = [
                each for each in sorted(tree.query_ball_point(points_m[centre], RADIUS_M)) if is_free[each]
            ]
            is_free[others] = False
            clusters.append(tuple(episodes[each] for each in (centre, *others)))
        if len(clusters) == MOST_HOTSPOTS:
            break
    return clusters


def _sample_times_s(track: Track) -> Floats:
    """Times close enough, in distance and in time, that no passage is missed or split."""
    step_s, step_m = np.diff(track.time_s), abs(np.diff(track.path_m()))
    parts = np.where(
        track.gaps(), 1, np.maximum(step_m / _SAMPLE_SPACING_M, np.minimum(2 * step_s / _AWAY_S, 100))
    )
    counts = np.append(0, np.cumsum(parts))
    return np.interp(np.append(np.arange(counts[-1]), counts[-1]), counts, track.time_s)


def _in_space_m(points_deg: Floats) -> Floats:
    """Points in three dimensions, where short distances are true anywhere on the globe."""
    longitude, latitude = np.radians(points_deg).T
    unit = [np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)]
    return np.column_stack(unit) * np.degrees(METRES_PER_DEGREE)
