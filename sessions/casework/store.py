"""`study.casework`: the reviews of episodes, and the dates on which drivers were coached."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import astuple, replace
from datetime import date, datetime
from typing import TYPE_CHECKING, Any, NamedTuple

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.sessions.casework.reviews import Decision, Review, StoredReview, Stretch, review_for
from roadjury.sessions.fleet.frames import query_frame
from roadjury.sessions.storage.file_format import Topic
from roadjury.sessions.study_file import StudyFile
from roadjury.sessions.trips.start_times import parse_start_time

if TYPE_CHECKING:
    import pandas as pd

MOST_NOTE_CHARACTERS = 10_000


class CoachingDate(NamedTuple):
    driver: str
    day: date
    note: str


class CaseworkStore:
    def __init__(self, study: StudyFile) -> None:
        self._database = study.database

    def reviews_of(self, trip_id: int, episodes: Iterable[Stretch]) -> list[Review]:
        """The review of each of a trip's episodes. One that nobody has reviewed gets an empty one."""
        stored = self.stored_reviews(trip_id)
        return [found.review if (found := review_for(each, stored)) else Review() for each in episodes]

    def stored_reviews(self, trip_id: int) -> list[StoredReview]:
        rows = self._database.query("SELECT * FROM review WHERE trip_id = ?", (int(trip_id),))
        return [
            StoredReview(
                **{name: row[name] for name in StoredReview._fields[:-1]},
                review=Review(Decision(row["decision"]), row["reason"], row["note"], bool(row["coached"])),
            )
            for row in rows
        ]

    def reviews_table(self) -> "pd.DataFrame":
        """Every stored review, indexed by its id, with the columns of schema/casework.sql."""
        types = {
            "id": int,
            "trip_id": int,
            **dict.fromkeys(("start_s", "end_s", "peak_s"), float),
            "coached": bool,
        }
        types |= dict.fromkeys(("cause", "decision", "reason", "note", "reviewed_at"), str)
        return query_frame(self._database, f"SELECT {', '.join(types)} FROM review", types).set_index("id")

    def reviewed_ids(self) -> set[int]:
        """The ids of the trips that have reviews."""
        return {trip_id for (trip_id,) in self._database.query("SELECT DISTINCT trip_id FROM review")}

    def review(
        self,
        trip_id: int,
        episode: Stretch,
        *,
        decision: Decision | str | None = None,
        reason: str | None = None,
        note: str | None = None,
        coached: bool | None = None,
    ) -> Callable[[], None]:
        """Changes those parts of an episode's review that are given. Returns the function that undoes it.

        Args:
            trip_id: The episode's trip.
            episode: An `Episode`, or a row of the fleet's table of episodes.
            decision: "confirmed", "dismissed", or "" for neither. A dismissed episode stops counting.
            reason: Why it is dismissed. A dismissal needs one.
            note: Any remark.
            coached: Whether it has been discussed with the driver.
        """
        [before] = self.reviews_of(trip_id, [episode])
        given: dict[str, Any] = {"decision": decision, "reason": reason, "note": note, "coached": coached}
        self.put(trip_id, episode, replace(before, **{name: v for name, v in given.items() if v is not None}))
        return lambda: self.put(trip_id, episode, before)

    def put(self, trip_id: int, episode: Stretch, review: Review) -> None:
        """Replaces an episode's whole review. Nothing happens if its trip has been removed."""
        review, trip_id = _checked(review), int(trip_id)
        stretch = float(episode.start_s), float(episode.end_s), float(episode.peak_s), str(episode.cause)
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        with self._database.transaction() as changes:
            changes.execute(
                "DELETE FROM review WHERE (trip_id, start_s, end_s, peak_s, cause) = (?, ?, ?, ?, ?)",
                (trip_id, *stretch),
            )
            # An empty review is kept only to overrule one that was made under other rules.
            if review != Review() or self.reviews_of(trip_id, [episode]) != [review]:
                changes.execute(
                    "INSERT INTO review SELECT NULL, id, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM trip WHERE id = ?",
                    (*stretch, *astuple(review), now, trip_id),
                )
            changes.execute(
                "UPDATE trip SET revision = revision + 1 WHERE id = ?", (trip_id,), Topic.CASEWORK
            )

    def coaching_dates(self, driver: str | None = None) -> list[CoachingDate]:
        """Those of one driver or of all, the earliest first."""
        query = "SELECT driver, day, note FROM coaching WHERE coalesce(driver = ?, 1) ORDER BY day, driver"
        rows = self._database.query(query, (driver,))
        return [CoachingDate(name, date.fromisoformat(day), note) for name, day, note in rows]

    def mark_coaching(self, driver: str, day: date | str, note: str = "") -> None:
        """Notes that the driver was coached on that day."""
        _check_length(note)
        if not self._database.query("SELECT 1 FROM trip WHERE driver = ? LIMIT 1", (driver,)):
            raise InputError(Message("casework.no_such_driver", driver=driver))
        with self._database.transaction() as changes:
            changes.execute("INSERT OR REPLACE INTO coaching VALUES (?, ?, ?)", (driver, _iso_day(day), note))

    def remove_coaching(self, driver: str, day: date | str) -> None:
        with self._database.transaction() as changes:
            changes.execute("DELETE FROM coaching WHERE driver = ? AND day = ?", (driver, _iso_day(day)))

    def follow_renaming(self, old_names: Collection[str], new_name: str) -> None:
        """Hands over the coaching dates of those of the drivers who have no trip left."""
        query = "SELECT DISTINCT driver FROM coaching WHERE driver NOT IN (SELECT driver FROM trip)"
        rows = [(new_name, name) for (name,) in self._database.query(query) if name in old_names]
        with self._database.transaction() as changes:
            changes.executemany(
                "UPDATE OR IGNORE coaching SET driver = ? WHERE driver = ?", rows, Topic.CASEWORK
            )


def _checked(review: Review) -> Review:
    _check_length(review.reason + review.note)
    if review.decision not in tuple(Decision):
        raise InputError(Message("casework.no_such_decision", decision=review.decision))
    is_dismissed = review.decision == Decision.DISMISSED
    if is_dismissed and not review.reason.strip():
        raise InputError(Message("casework.reason_needed"))
    reason = review.reason.strip() if is_dismissed else ""
    return Review(Decision(review.decision), reason, review.note, bool(review.coached))


def _check_length(text: str) -> None:
    if len(text) > MOST_NOTE_CHARACTERS:
        raise InputError(Message("casework.long_note", most=MOST_NOTE_CHARACTERS))


def _iso_day(day: date | str) -> str:
    return parse_start_time(str(day)).date().isoformat()
