"""The episodes that the inbox lists, with the reviews made since they were listed. Qt-free."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING

import pandas as pd

from roadjury.engine.style.episodes import Episode
from roadjury.sessions.casework.reviews import Decision, Review
from roadjury.sessions.fleet.verdict_rows import episode_of

if TYPE_CHECKING:
    from roadjury.sessions.fleet.tables import Fleet

COACHED = "coached"
STATES = {
    "To review": Decision.OPEN.value,
    "Confirmed": Decision.CONFIRMED.value,
    "Coached": COACHED,
    "Dismissed": Decision.DISMISSED.value,
    "All": None,
}


@dataclass(frozen=True)
class Item:
    trip_id: int
    trip: str
    driver: str
    start: datetime | None
    episode: Episode
    review: Review


class EpisodeQueue:
    """The worst first. A reviewed episode keeps its row, so that the list does not move under the user."""

    def __init__(self, fleet: "Fleet", state: str | None, cause: str | None) -> None:
        """`state` is one of the values of `STATES`. None lets every state or cause through."""
        self.fleet, table = fleet, fleet.episodes
        if cause:
            table = table[table.cause == cause]
        self.counts: Counter[str] = Counter(table.decision.value_counts().to_dict())
        """Of each decision, among the episodes of any state."""
        if state is not None:
            table = table[table.coached if state == COACHED else table.decision == state]
        self._table = table
        self._items: dict[int, Item] = {}

    def __len__(self) -> int:
        return len(self._table)

    def __getitem__(self, row: int) -> Item:
        if row not in self._items:
            own = self._table.iloc[row]
            review = Review(Decision(own.decision), own.reason, own.note, bool(own.coached))
            start = None if pd.isna(own.start) else own.start.to_pydatetime()
            self._items[row] = Item(int(own.trip_id), own.trip, own.driver, start, episode_of(own), review)
        return self._items[row]

    def row_of(self, item: Item) -> int | None:
        table, episode = self._table, item.episode
        same = (table.trip_id == item.trip_id) & (table.start_s == episode.start_s)
        rows = [
            row for row in same.to_numpy().nonzero()[0].tolist() if self[row].episode.cause == episode.cause
        ]
        return rows[0] if rows else None

    def set_review(self, row: int, review: Review) -> None:
        self.counts[self[row].review.decision] -= 1
        self.counts[review.decision] += 1
        self._items[row] = replace(self[row], review=review)

    def trip_ids_from(self, row: int, count: int) -> list[int]:
        """The trips of `count` rows from this one on, each once."""
        return list(dict.fromkeys(self._table.trip_id.iloc[row : row + count].tolist()))
