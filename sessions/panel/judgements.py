"""Every judgement ever made, and which of them stand.

A judgement names those that it replaces, so copies of the log that grew on different PCs merge by plain
union, whatever their clocks say. Two that disagree, where neither replaces the other, are a conflict.
"""

import hashlib
import json
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from roadjury.engine.arrays import Ints
from roadjury.engine.fuzzy.rules import RULE_COUNT
from roadjury.engine.panel.scale import UNRATED, term_label
from roadjury.sessions.study_file import StudyFile

MAX_ROUNDS = 99
MAX_COMMENT_LENGTH = 2000


class Kind(IntEnum):
    """Files store these numbers."""

    OPEN = 0
    RATED = 1
    ACCEPTED_PROPOSAL = 2
    CANNOT_JUDGE = 3

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")


class Answer(NamedTuple):
    kind: Kind = Kind.OPEN
    term: int = UNRATED
    comment: str = ""

    @property
    def label(self) -> str:
        if self.term:
            return term_label(self.term)
        return "no answer" if self.kind == Kind.OPEN else self.kind.label


class Judgement(NamedTuple):
    """A row of the judgement table; see schema/panel.sql."""

    id: str
    expert: str
    round: int
    rule: int
    kind: int
    term: int
    comment: str
    made_us: int
    replaces: str

    @property
    def answer(self) -> Answer:
        return Answer(Kind(self.kind), self.term, self.comment)

    @property
    def content_id(self) -> str:
        """What `id` must be; damage to a file shows as a difference."""
        return hashlib.sha256(json.dumps(self[1:]).encode()).hexdigest()[:20]


class Sheets(NamedTuple):
    """Standing answers, as arrays of shape (experts, 135)."""

    kinds: Ints
    terms: Ints


Conflict = tuple[Judgement, ...]
"""Rival answers of one expert to one rule in one round. The last is the latest, and stands."""

_COLUMNS = ", ".join(Judgement._fields)
_NOTHING = (0, "")
_BLANK = bytes(2 * RULE_COUNT)


class JudgementLog:
    def __init__(self, study: StudyFile) -> None:
        self._study = study
        self._sheets: dict[tuple[str, int], bytearray] = {}
        """By expert and round: a kind for each rule, then a term for each."""
        self._last_read = _NOTHING

    def record(self, expert: str, round_: int, answers: Mapping[int, Answer]) -> None:
        """Appends `answers`, by rule, in place of whatever stands."""
        with self._study.transaction():
            history = _by_cell(self.select("expert = ? AND round = ?", expert, round_))
            now_us, judgements = time.time_ns() // 1000, []
            for rule, (kind, term, comment) in answers.items():
                replaced = _unreplaced(history[expert, round_, rule])
                made_us = max([now_us, *(each.made_us + 1 for each in replaced)])
                ids = " ".join(each.id for each in replaced)
                new = Judgement("", expert, round_, int(rule), int(kind), int(term), comment, made_us, ids)
                judgements.append(new._replace(id=new.content_id))
            self.absorb(judgements)

    def absorb(self, judgements: Iterable[Judgement]) -> None:
        marks = ", ".join("?" * len(Judgement._fields))
        with self._study.database.transaction() as changes:
            changes.executemany(
                f"INSERT INTO judgement ({_COLUMNS}) VALUES ({marks}) ON CONFLICT (id) DO NOTHING", judgements
            )

    def select(self, condition: str = "TRUE", *parameters: Any) -> list[Judgement]:
        """The judgements that meet an SQL condition, oldest first."""
        query = f"SELECT {_COLUMNS} FROM judgement WHERE {condition} ORDER BY made_us, id"
        return [Judgement(*row) for row in self._study.database.query(query, parameters)]

    def standing(self, condition: str = "TRUE", *parameters: Any) -> list[Judgement]:
        """The latest judgement of each expert, round and rule; `condition` may test those three."""
        return [history[-1] for history in _by_cell(self.select(condition, *parameters)).values()]

    def history(self, expert: str) -> list[Judgement]:
        """All of one expert's judgements, oldest first."""
        return self.select("expert = ?", expert)

    def answers(self, expert: str, round_: int) -> dict[int, Answer]:
        """One expert's standing answers in one round, by rule."""
        return {each.rule: each.answer for each in self.standing("expert = ? AND round = ?", expert, round_)}

    def answer(self, expert: str, round_: int, rule: int) -> Answer:
        standing = self.standing("expert = ? AND round = ? AND rule = ?", expert, round_, rule)
        return standing[0].answer if standing else Answer()

    def commented(self, rule: int | None = None, up_to_round: int = MAX_ROUNDS) -> list[Judgement]:
        """The standing judgements that have a comment, on one rule or on all."""
        cells = """(expert, round, rule) IN (SELECT expert, round, rule FROM judgement
                   WHERE comment != '' AND rule = ifnull(?, rule) AND round <= ?)"""
        return [each for each in self.standing(cells, rule, up_to_round) if each.comment]

    def recent_times_us(self, expert: str, round_: int, count: int) -> list[int]:
        """The times of the expert's last judgements in the round, the latest first."""
        query = "SELECT made_us FROM judgement WHERE expert = ? AND round = ? ORDER BY 1 DESC LIMIT ?"
        return [row[0] for row in self._study.database.query(query, (expert, round_, count))]

    def count(self) -> int:
        """The number of rules answered, over all experts and rounds."""
        query = "SELECT count(*) FROM (SELECT DISTINCT expert, round, rule FROM judgement WHERE kind > 0)"
        return self._study.database.query(query)[0][0]

    def conflicts(self) -> list[Conflict]:
        changed = """(expert, round, rule) IN (
            SELECT expert, round, rule FROM judgement GROUP BY expert, round, rule HAVING count(*) > 1)"""
        rivals = (_unreplaced(history) for history in _by_cell(self.select(changed)).values())
        return [tuple(each) for each in rivals if len({rival.answer for rival in each}) > 1]

    def sheets(self, experts: Sequence[str], round_: int) -> Sheets:
        """The answers given in one round."""
        with self._study.transaction():
            self._catch_up()
            rows = b"".join(self._sheets.get((expert, round_), _BLANK) for expert in experts)
        kinds, terms = np.frombuffer(rows, np.int8).reshape(len(experts), 2, RULE_COUNT).swapaxes(0, 1)
        return Sheets(kinds, terms)

    def latest(self, experts: Sequence[str], up_to_round: int = MAX_ROUNDS) -> Sheets:
        """Each one's answer in the last round in which they gave one."""
        kinds, terms = np.zeros((2, len(experts), RULE_COUNT), np.int8)
        with self._study.transaction():
            self._catch_up()
            for round_ in sorted({round_ for _, round_ in self._sheets if round_ <= up_to_round}):
                later = self.sheets(experts, round_)
                np.copyto(kinds, later.kinds, where=later.kinds > 0)
                np.copyto(terms, later.terms, where=later.kinds > 0)
        return Sheets(kinds, terms)

    def _catch_up(self) -> None:
        """Rebuilds only the sheets that have had something appended."""
        rows = self._study.database.query("SELECT serial, id FROM judgement ORDER BY serial DESC LIMIT 1")
        if (last := tuple(rows[0]) if rows else _NOTHING) == self._last_read:
            return
        if not self._study.database.query(
            "SELECT 1 FROM judgement WHERE serial = ? AND id = ?", self._last_read
        ):
            # What was read last has been rolled back since.
            self._sheets, self._last_read = {}, _NOTHING
        grown = "SELECT DISTINCT expert, round FROM judgement NOT INDEXED WHERE serial > ?"
        answers = "SELECT rule, kind, term FROM judgement WHERE expert = ? AND round = ? ORDER BY made_us, id"
        for expert, round_ in self._study.database.query(grown, self._last_read[:1]):
            sheet = self._sheets[expert, round_] = bytearray(_BLANK)
            for rule, kind, term in self._study.database.query(answers, (expert, round_)):
                sheet[rule], sheet[RULE_COUNT + rule] = kind, term
        self._last_read = last


def _by_cell(judgements: Iterable[Judgement]) -> dict[tuple[str, int, int], list[Judgement]]:
    cells = defaultdict(list)
    for judgement in judgements:
        cells[judgement.expert, judgement.round, judgement.rule].append(judgement)
    return cells


def _unreplaced(history: Sequence[Judgement]) -> list[Judgement]:
    replaced = {id_ for judgement in history for id_ in judgement.replaces.split()}
    return [judgement for judgement in history if judgement.id not in replaced]
