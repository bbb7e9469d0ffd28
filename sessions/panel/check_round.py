"""The check rounds of a study or a pack: their clips, and the experts' ratings of them."""

import json
import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.panel.check.drawing import showing_order
from roadjury.engine.panel.check.ratings import ClipRatings
from roadjury.engine.panel.clips import Clip
from roadjury.sessions.panel.roster import Expert
from roadjury.sessions.study_file import StudyFile

_REPEAT = " again"
_SIGNALS = ("speed_kmh", "accel_long_ms2", "accel_lat_ms2")


class CheckRound(NamedTuple):
    """A row of the check_round table; see schema/panel_check.sql."""

    number: int
    after_round: int
    drawn_on: str


class Showing(NamedTuple):
    """One turn of a clip before an expert. A repeated clip has two."""

    id: str
    clip: Clip
    place: int
    """The clip's, among the check round's."""
    is_repeat: bool


@dataclass(frozen=True)
class ClipSource:
    """Where a clip was cut, and what was measured in its window. It never leaves the study."""

    trip_id: int
    start_s: float
    """Of the clip, in the trip."""
    features: Sequence[float]
    peaks_ms2: Sequence[float]
    reference_kmh: float


class CheckRoundStore:
    """`study.panel.check`. Earlier check rounds stay in the file, but only the latest counts."""

    def __init__(self, study: StudyFile) -> None:
        self._study, self._query = study, study.database.query

    def latest(self) -> CheckRound | None:
        rows = self._query("SELECT * FROM check_round ORDER BY number DESC LIMIT 1")
        return CheckRound(*rows[0]) if rows else None

    def begin(self, clips: Sequence[tuple[Clip, ClipSource]], repeated: int, after_round: int) -> None:
        """Begins a check round on `clips`, of which the first `repeated` are shown twice."""
        with self._study.database.transaction() as changes:
            number = latest.number + 1 if (latest := self.latest()) else 1
            changes.execute(
                "INSERT INTO check_round VALUES (?, ?, ?)", (number, after_round, date.today().isoformat())
            )
            for place, (clip, source) in enumerate(clips):
                row = (clip_id := uuid.uuid4().hex, number, place, place < repeated, _clip_json(clip))
                changes.execute("INSERT INTO clip VALUES (?, ?, ?, ?, ?)", row)
                changes.execute("INSERT INTO clip_source VALUES (?, ?)", (clip_id, json.dumps(vars(source))))

    def clips(self) -> list[Clip]:
        return [_parsed_clip(row[0]) for row in self._clip_rows("signals")]

    def sources(self) -> list[ClipSource]:
        """In the order of `clips`. A pack has none."""
        rows = self._clip_rows("(SELECT source FROM clip_source WHERE clip = id)")
        return [ClipSource(**json.loads(row[0])) for row in rows if row[0]]

    def source(self, showing_id: str) -> tuple[int, float] | None:
        """The id of the clip's trip and the clip's start in it, in seconds. None in a pack."""
        rows = self._query("SELECT source FROM clip_source WHERE clip = ?", (_key(showing_id)[0],))
        source = ClipSource(**json.loads(rows[0][0])) if rows else None
        return (source.trip_id, source.start_s) if source else None

    def showings(self, expert: Expert) -> list[Showing]:
        """The clips in this expert's own order, which is the same on every PC."""
        rows, clips = self._clip_rows("id, is_repeated"), self.clips()
        repeated = [place for place, row in enumerate(rows) if row["is_repeated"]]
        order = showing_order(len(rows), repeated, " ".join([expert.id, *(row["id"] for row in rows[:1])]))
        return [Showing(rows[at]["id"] + _REPEAT * again, clips[at], at, again) for at, again in order]

    def showing_count(self) -> int:
        return sum(1 + row[0] for row in self._clip_rows("is_repeated"))

    def answers(self, expert: Expert) -> dict[str, int]:
        """The expert's standing term for each showing that they have answered. 0 is "cannot judge"."""
        rows = self._query(
            f"SELECT clip, is_repeat, term {_LATEST_RATINGS} AND expert = ? ORDER BY made_us", (expert.id,)
        )
        return {clip + _REPEAT * is_repeat: term for clip, is_repeat, term in rows}

    def progress(self, expert: Expert) -> tuple[int, int]:
        """Showings answered, and showings in all."""
        return len(self.answers(expert)), self.showing_count()

    def answered_counts(self) -> dict[str, int]:
        """The number of showings answered, by expert's id."""
        count = "count(DISTINCT 2 * place + is_repeat)"
        return dict(map(tuple, self._query(f"SELECT expert, {count} {_LATEST_RATINGS} GROUP BY expert")))

    def record(self, expert: Expert, showing_id: str, term: int) -> None:
        """Appends a rating in place of whatever stands, even if the clock has gone back."""
        key = (expert.id, *_key(showing_id))
        with self._study.database.transaction() as changes:
            last = (
                "SELECT ifnull(max(made_us), 0) FROM clip_rating WHERE (expert, clip, is_repeat) = (?, ?, ?)"
            )
            made_us = max(time.time_ns() // 1000, self._query(last, key)[0][0] + 1)
            changes.execute("INSERT INTO clip_rating VALUES (?, ?, ?, ?, ?)", (*key, made_us, int(term)))

    def ratings(self, experts: Sequence[Expert]) -> ClipRatings | None:
        """The experts' standing ratings, with the clips' inputs under the study's present profile."""
        if not (sources := self.sources()):
            return None
        rows = {expert.id: row for row, expert in enumerate(experts)}
        terms = np.zeros((2, len(experts), len(sources)), np.int8)
        query = f"SELECT expert, place, is_repeat, term {_LATEST_RATINGS} ORDER BY made_us"
        for expert_id, place, is_repeat, term in self._query(query):
            if expert_id in rows:
                terms[is_repeat, rows[expert_id], place] = term
        return ClipRatings(self._inputs(sources), self._study.profile.variables, *terms)

    def hand_out(self, expert: Expert, pack: "CheckRoundStore") -> None:
        """Copies the latest clips, without their sources, and the expert's own ratings of them."""
        if latest := self.latest():
            ratings = self._query(f"SELECT clip_rating.* {_LATEST_RATINGS} AND expert = ?", (expert.id,))
            with pack._study.database.transaction() as changes:
                changes.execute("INSERT INTO check_round VALUES (?, ?, ?)", latest)
                changes.executemany(
                    "INSERT INTO clip VALUES (?, ?, ?, ?, ?)", map(tuple, self._clip_rows("*"))
                )
                pack.absorb(list(map(tuple, ratings)))

    def unseen(self, pack: "CheckRoundStore") -> list[tuple]:
        """The rows of a pack's ratings that this study lacks, of the clips that it knows."""
        rows = map(tuple, pack._query("SELECT * FROM clip_rating"))
        is_new = """SELECT 1 FROM clip WHERE id = ?2 AND NOT EXISTS (
            SELECT 1 FROM clip_rating WHERE (expert, clip, is_repeat, made_us) = (?1, ?2, ?3, ?4))"""
        return [row for row in rows if self._query(is_new, row[:4])]

    def knows_clips_of(self, pack: "CheckRoundStore") -> bool:
        """Whether this study drew every clip that the pack has a rating of."""
        rated = pack._query("SELECT DISTINCT clip FROM clip_rating")
        return all(self._query("SELECT 1 FROM clip WHERE id = ?", tuple(row)) for row in rated)

    def absorb(self, rows: Sequence[tuple]) -> None:
        with self._study.database.transaction() as changes:
            changes.executemany("INSERT INTO clip_rating VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", rows)

    def _clip_rows(self, columns: str) -> list:
        return self._query(f"SELECT {columns} FROM clip WHERE {_IS_LATEST} ORDER BY place")

    def _inputs(self, sources: Sequence[ClipSource]) -> Floats:
        features, peaks_ms2, reference_kmh = (
            np.array([getattr(source, name) for source in sources])
            for name in ("features", "peaks_ms2", "reference_kmh")
        )
        has_no_limit = np.array([row[0] is None for row in self._clip_rows("signals ->> 'limit_kmh'")])
        profile = self._study.profile
        return profile.inputs(profile.values_used(features, peaks_ms2), reference_kmh, has_no_limit)


_IS_LATEST = "check_round = (SELECT max(number) FROM check_round)"
_LATEST_RATINGS = f"FROM clip_rating JOIN clip ON clip = id WHERE {_IS_LATEST}"


def _key(showing_id: str) -> tuple[str, bool]:
    return showing_id.removesuffix(_REPEAT), showing_id.endswith(_REPEAT)


def _clip_json(clip: Clip) -> str:
    signals = {
        name: None if np.isnan(each := getattr(clip, name)).any() else each.tolist() for name in _SIGNALS
    }
    return json.dumps(signals | {"judged_s": clip.judged_s, "limit_kmh": clip.limit_kmh})


def _parsed_clip(text: str) -> Clip:
    """The clip of a row. A damaged one raises ValueError, TypeError or KeyError."""
    data = json.loads(text)
    speed_kmh = np.array(data["speed_kmh"], float)
    if speed_kmh.ndim != 1 or len(speed_kmh) < 2 or not np.isfinite(speed_kmh).all():
        raise ValueError("a clip needs a speed trace")
    along, across = (np.broadcast_to(np.array(data[name], float), speed_kmh.shape) for name in _SIGNALS[1:])
    (start_s, end_s), limit_kmh = map(float, data["judged_s"]), data["limit_kmh"]
    return Clip(speed_kmh, along, across, (start_s, end_s), None if limit_kmh is None else float(limit_kmh))
