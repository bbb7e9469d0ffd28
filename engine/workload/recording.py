"""Ratings as they are given with a slider, while a trip replays."""

import numpy as np

from roadjury.engine.workload.levels import Levels
from roadjury.engine.workload.ratings import Ratings

_USUAL_TOP = 1000


class Recording:
    """One unbroken take, from `start_s` of the trip."""

    def __init__(self, start_s: float, rating: float) -> None:
        self.start_s = start_s
        self._changes = {start_s: rating}

    def rate(self, time_s: float, rating: float) -> None:
        """A rating given before the start, during the countdown, is the first."""
        self._changes[max(time_s, self.start_s)] = rating

    def onto(self, earlier: Ratings | None, end_s: float) -> Ratings:
        """The take up to `end_s`, laid over the `earlier` ratings."""
        time_s, values = np.array([change for change in self._changes.items() if change[0] < end_s], float).T
        take = Ratings.until(time_s, values, end_s)
        return earlier.overlaid(take) if earlier else take


def scale_top(ratings: Ratings | None, levels: Levels | None) -> int:
    """The top of the scale that a driver seems to use: the next power of ten."""
    highest = max(np.nanmax(ratings.values) if ratings else 0, levels.means[-1] if levels else 0)
    return int(10 ** np.ceil(np.log10(max(highest, 1)))) if highest > 0 else _USUAL_TOP
