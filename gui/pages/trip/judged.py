"""A trip with its verdicts, its episodes and their reviews. Qt-free."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from operator import not_

from roadjury.engine.style.episodes import Episode, find_episodes
from roadjury.engine.style.summary import Summary
from roadjury.engine.style.verdicts import Jury, Verdicts, judge
from roadjury.gui.pages.trip.shown import ShownTrip
from roadjury.sessions.casework.reviews import Decision, Review
from roadjury.sessions.fleet.verdict_rows import counted_summary
from roadjury.sessions.study import Study


@dataclass(frozen=True, eq=False)
class JudgedTrip:
    trip: ShownTrip
    verdicts: Verdicts
    episodes: list[Episode]
    """The worst first, dismissed ones included."""
    reviews: list[Review]

    @classmethod
    def of(cls, trip: ShownTrip, jury: Jury, study: Study) -> "JudgedTrip":
        verdicts = judge(trip.measured.windows, jury)
        episodes = find_episodes(verdicts)
        if trip.trip_id is None:
            return cls(trip, verdicts, episodes, [Review()] * len(episodes))
        return cls(trip, verdicts, episodes, study.casework.reviews_of(trip.trip_id, episodes))

    @cached_property
    def dismissed(self) -> list[bool]:
        return [review.decision == Decision.DISMISSED for review in self.reviews]

    @cached_property
    def kept(self) -> list[Episode]:
        """The episodes that count."""
        return list(compress(self.episodes, map(not_, self.dismissed)))

    @cached_property
    def whole(self) -> tuple[Summary, int]:
        """The `summary` of the whole trip."""
        return self.summary(0, self.trip.measured.duration_s)

    def episode_at(self, time_s: float) -> Episode | None:
        """The worst episode that counts and is under way at a moment."""
        return next((each for each in self.kept if each.start_s <= time_s <= each.end_s), None)

    def summary(self, start_s: float, end_s: float) -> tuple[Summary, int]:
        """The summary of the windows that a range touches, and how many dismissed episodes it leaves out."""
        touched, dismissed = (
            self.trip.windows_in(start_s, end_s),
            list(compress(self.episodes, self.dismissed)),
        )
        left_out = sum(bool(touched[each.peak_window]) for each in dismissed)
        return counted_summary(self.verdicts, touched, self.kept, dismissed), left_out
