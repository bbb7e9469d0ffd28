"""A driver's workload levels: fuzzy C-means on the ratings, with the count chosen by silhouette."""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.workload.examples import spread_over

NO_LEVEL = -1
DEFAULT_MOST_LEVELS = 5
MOST_LEVELS = 9
_NAMES = {
    2: ("low", "high"),
    3: ("low", "medium", "high"),
    4: ("low", "medium low", "medium high", "high"),
    5: ("very low", "low", "medium", "high", "very high"),
}
_SEARCH_QUANTILES, _FINAL_QUANTILES = 400, 4000
"""One-dimensional data is described by its quantiles, so clustering these costs the same at any rate."""
_STARTS = 3
_MEMBERSHIP_TOLERANCE = 5e-4
_HISTOGRAM_BINS = 40


@dataclass(frozen=True, eq=False)
class Levels:
    """In rising order. `means`, `spreads` (standard deviations) and `shares` describe the ratings in each."""

    cuts: Floats
    means: Floats
    spreads: Floats
    shares: Floats

    def __len__(self) -> int:
        return len(self.means)

    @property
    def names(self) -> tuple[str, ...]:
        return _NAMES.get(len(self)) or tuple(f"{rank + 1} of {len(self)}" for rank in range(len(self)))

    @property
    def first_high(self) -> int:
        """Levels from this one up count as high workload: the top quarter of the ranks."""
        return int(np.ceil(0.75 * (len(self) - 1)))

    def classify(self, values: Floats) -> Ints:
        return np.where(np.isnan(values), NO_LEVEL, np.searchsorted(self.cuts, values))


@dataclass(frozen=True, eq=False)
class LevelSearch:
    """The evidence for the levels. `silhouettes[i]` belongs to `counts[i]` levels."""

    counts: Ints
    silhouettes: Floats
    histogram_edges: Floats
    histogram_shares: Floats


def find_levels(
    ratings: Floats, count: int | None = None, most: int = DEFAULT_MOST_LEVELS
) -> tuple[Levels, LevelSearch]:
    """`ratings` must vary. There are fewer than `count` levels only if they take fewer values."""
    from sklearn.metrics import silhouette_score

    ratings = np.sort(ratings, axis=None)
    summary = _summarise(ratings, _SEARCH_QUANTILES)
    squared_distance = (summary[:, None] - summary) ** 2
    found: dict[int, tuple[float, Floats]] = {}
    for tried in range(2, min(max(most, count or 0), len(np.unique(summary)), len(summary) - 1) + 1):
        centres = _best_centres(summary, tried)
        labels = np.searchsorted(_cuts(centres), summary)
        score = silhouette_score(squared_distance, labels, metric="precomputed")
        found[len(np.unique(labels))] = score, centres
    best = min(found, key=lambda k: abs(k - count)) if count else max(found, key=lambda k: found[k][0])
    cuts = _cuts(_c_means(_summarise(ratings, _FINAL_QUANTILES), found[best][1])[1])
    cuts = cuts[np.unique(np.searchsorted(cuts, ratings))[:-1]]  # A cluster can end up with no member.
    found.setdefault(len(cuts) + 1, found[best])
    members = np.split(ratings, np.searchsorted(ratings, cuts, side="right"))
    levels = Levels(cuts, *np.array([(m.mean(), m.std(), len(m) / len(ratings)) for m in members]).T.copy())
    tally, edges = np.histogram(ratings, _HISTOGRAM_BINS)
    counts = sorted(found)
    silhouettes = np.array([found[k][0] for k in counts])
    return levels, LevelSearch(np.array(counts), silhouettes, edges, tally / len(ratings))


def dbscan_cluster_count(ratings: Floats) -> int:
    """The paper's rejected alternative: clusters of at least 3 seconds, 0.5% of the range apart."""
    from sklearn.cluster import DBSCAN

    steps, seconds = np.unique(
        np.round(1000 * (ratings - ratings.min()) / np.ptp(ratings)), return_counts=True
    )
    return int(DBSCAN(eps=5, min_samples=3).fit_predict(steps[:, None], sample_weight=seconds).max() + 1)


def _summarise(ordered: Floats, count: int) -> Floats:
    summary = ordered[spread_over(len(ordered), count)]
    if summary[0] == summary[-1]:  # Rare peaks fell between the quantiles.
        summary[[0, -1]] = ordered[[0, -1]]
    return summary


def _best_centres(ordered: Floats, count: int) -> Floats:
    random, values = np.random.default_rng(count), np.unique(ordered)
    fits = [_c_means(ordered, random.choice(values, count, replace=False)) for _ in range(_STARTS)]
    return min(fits, key=lambda fit: fit[0])[1]


def _c_means(ordered: Floats, first_centres: Floats) -> tuple[float, Floats]:
    """The objective and the rising centres, for fuzzifier m = 2."""
    from skfuzzy import cmeans

    memberships = 1 / (((ordered - first_centres[:, None]) / np.ptp(ordered)) ** 2 + 1e-12)
    memberships /= memberships.sum(axis=0)
    tolerance = _MEMBERSHIP_TOLERANCE * np.sqrt(len(ordered))
    centres, _, _, _, costs, _, _ = cmeans(
        ordered[None], len(first_centres), 2, tolerance, 100, init=memberships
    )
    return costs[-1], np.sort(centres[:, 0])


def _cuts(centres: Floats) -> Floats:
    """Where the highest membership passes from one cluster to the next."""
    return (centres[1:] + centres[:-1]) / 2
