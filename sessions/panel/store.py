"""A study's panel: its experts, rounds and ratings, and the rule bases that come of them."""

import json
import unicodedata
import uuid
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Ints
from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.rules import RULE_COUNT, RuleBase, published_rule_base
from roadjury.engine.panel.owa import DEFAULT_QUANTIFIER, Quantifier
from roadjury.engine.panel.panel import Panel, pseudonym
from roadjury.sessions.panel.judgements import MAX_ROUNDS, Answer, Conflict, JudgementLog, Kind
from roadjury.sessions.storage.file_format import Topic
from roadjury.sessions.study_file import StudyFile

MAX_EXPERTS = 1000
MAX_NAME_LENGTH = 120
LIVE, PUBLISHED = "live", "published"
"""Keys of `PanelStore.rule_bases`."""


class Expert(NamedTuple):
    """A row of the expert table; see schema/panel.sql."""

    id: str
    number: int
    name: str
    included: bool
    removed: bool
    invited_round: int
    is_simulated: bool = False

    @property
    def pseudonym(self) -> str:
        return pseudonym(self.number)


class Feedback(NamedTuple):
    """What the panel had said about a rule when a further round opened. It names nobody."""

    votes: tuple[int, ...]
    comments: tuple[str, ...]


class Vote(NamedTuple):
    expert: Expert
    answer: Answer
    weight: float


class PanelStore:
    """`study.panel`: the experts, their ratings round by round, and the rule bases."""

    def __init__(self, study: StudyFile) -> None:
        self.study = study
        self.log = JudgementLog(study)

    # Experts

    def experts(self, *, with_removed: bool = False) -> list[Expert]:
        rows = self.study.database.query(
            "SELECT * FROM expert WHERE ? OR NOT removed ORDER BY number", (with_removed,)
        )
        return [Expert(*row) for row in rows]

    def expert(self, expert_id: str) -> Expert | None:
        rows = self.study.database.query("SELECT * FROM expert WHERE id = ?", (expert_id,))
        return Expert(*rows[0]) if rows else None

    def expert_named(self, name: str) -> Expert | None:
        key = tidy_name(name).casefold()
        rows = self.study.database.query("SELECT id, name FROM expert WHERE NOT removed")
        return next((self.expert(id_) for id_, known in rows if known.casefold() == key), None)

    def add_expert(self, name: str, ratings: Ints | None = None, *, is_simulated: bool = False) -> Expert:
        """`ratings`, shape (135,), become their answers in round one."""
        with self.study.transaction():
            expert = self.admit(uuid.uuid4().hex, self._checked_name(name))._replace(
                is_simulated=is_simulated
            )
            self.update([expert], "is_simulated", is_simulated)
            if ratings is not None:
                answers = {rule: Answer(Kind.RATED, term) for rule, term in enumerate(ratings) if term}
                self.log.record(expert.id, 1, answers)
        return expert

    def admit(self, expert_id: str, name: str, number: int | None = None) -> Expert:
        """An expert who has an id already. They keep their number too if it is free."""
        with self.study.database.transaction() as changes:
            taken = {row[0] for row in self.study.database.query("SELECT number FROM expert")}
            if len(taken) >= MAX_EXPERTS:
                raise InputError(f"A study holds at most {MAX_EXPERTS:,} experts.")
            if number is None or number in taken:
                number = max(taken, default=0) + 1
            changes.execute(
                "INSERT INTO expert (id, number, name) VALUES (?, ?, ?)", (expert_id, number, name)
            )
        return Expert(expert_id, number, name, True, False, 1)

    def rename(self, expert: Expert, name: str) -> None:
        self.update([expert], "name", self._checked_name(name, expert.id))

    def update(self, experts: Iterable[Expert], column: str, value: object) -> None:
        """Sets `included`, `removed` or another column. No rating is ever deleted."""
        with self.study.database.transaction() as changes:
            changes.executemany(
                f"UPDATE expert SET {column} = ? WHERE id = ?", [(value, e.id) for e in experts]
            )

    def _checked_name(self, name: str, own_id: str = "") -> str:
        name = tidy_name(name)
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise InputError(f"An expert needs a name of 1 to {MAX_NAME_LENGTH} characters.")
        if (namesake := self.expert_named(name)) and namesake.id != own_id:
            raise InputError(f"The panel already has an expert called “{namesake.name}”.")
        return name

    # Rounds

    def rounds(self) -> list[int]:
        return [
            1,
            *(
                row[0]
                for row in self.study.database.query("SELECT DISTINCT round FROM round_rule ORDER BY 1")
            ),
        ]

    def last_round(self) -> int:
        return self.study.database.query("SELECT ifnull(max(round), 1) FROM round_rule")[0][0]

    def round_for(self, expert: Expert) -> int:
        """The latest, but a latecomer finishes the blind first round before seeing others' answers."""
        is_ready = expert.invited_round > 1 or self.log.sheets([expert.id], 1).kinds.all()
        return self.last_round() if is_ready else 1

    def round_rules(self, round_: int) -> list[int]:
        if round_ == 1:
            return list(range(RULE_COUNT))
        rows = self.study.database.query(
            "SELECT rule FROM round_rule WHERE round = ? ORDER BY rule", (round_,)
        )
        return [row[0] for row in rows]

    def feedback(self, round_: int) -> dict[int, Feedback]:
        """By rule; nothing in round one."""
        rows = self.study.database.query(
            "SELECT rule, votes, comments FROM round_rule WHERE round = ?", (round_,)
        )
        return {rule: Feedback(tuple(json.loads(v)), tuple(json.loads(c))) for rule, v, c in rows}

    def open_round(self, rules: Iterable[int], number: int | None = None) -> int:
        """A further round on `rules`, by default the next. Returns its number."""
        number = number or self.last_round() + 1
        if number > MAX_ROUNDS:
            raise InputError(f"A study holds at most {MAX_ROUNDS} rounds.")
        votes = self.panel(number - 1).votes
        comments = self.comments(up_to_round=number - 1)
        members = {expert.id for expert in self.members()}
        feedback = {}
        for rule in map(int, rules):
            texts = {text for expert_id, text in comments.get(rule, {}).items() if expert_id in members}
            # In alphabetical order, so that a comment's place does not give its author away.
            feedback[rule] = Feedback(tuple(votes[rule].tolist()), tuple(sorted(texts)))
        with self.study.database.transaction() as changes:
            self.add_feedback(number, feedback)
            begun = "id IN (SELECT expert FROM judgement WHERE kind > 0)"
            changes.execute(f"UPDATE expert SET invited_round = ? WHERE {begun}", (number,))
        return number

    def add_feedback(self, round_: int, feedback: dict[int, Feedback]) -> None:
        rows = [(round_, rule, json.dumps(f.votes), json.dumps(f.comments)) for rule, f in feedback.items()]
        with self.study.database.transaction() as changes:
            changes.executemany("INSERT INTO round_rule VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", rows)

    # Ratings

    @property
    def quantifier(self) -> Quantifier:
        stored = self.study.setting("quantifier")
        return Quantifier(*stored) if stored else DEFAULT_QUANTIFIER

    @quantifier.setter
    def quantifier(self, quantifier: Quantifier) -> None:
        self.study.set_setting("quantifier", [quantifier.a, quantifier.b], Topic.PANEL)

    def members(self) -> list[Expert]:
        """The experts who count, in the order of `panel()`."""
        return [expert for expert in self.experts() if expert.included]

    def panel(self, up_to_round: int = MAX_ROUNDS) -> Panel:
        """An answer in a later round takes the place of the same expert's earlier one."""
        members = self.members()
        ratings = self.log.latest([expert.id for expert in members], up_to_round).terms
        names, pseudonyms = tuple(e.name for e in members), tuple(e.pseudonym for e in members)
        return Panel(names, pseudonyms, ratings, self.quantifier)

    def has_ratings(self) -> bool:
        """Excluded experts' ratings count here."""
        return bool(self.log.latest([expert.id for expert in self.experts()]).terms.any())

    def unanswered_count(self) -> int:
        """Of the rules that no included expert has answered. "Cannot judge" is an answer."""
        kinds = self.log.latest([expert.id for expert in self.members()]).kinds
        return int(np.count_nonzero(~kinds.any(axis=0)))

    def votes(self, rule: int) -> list[Vote]:
        """The answers and comments on one rule, most aggressive first. An excluded expert weighs nothing."""
        experts, comments = self.experts(), self.comments(rule).get(rule, {})
        latest = self.log.latest([expert.id for expert in experts])
        weights = dict(zip(self.members(), self.panel().weights(rule).tolist(), strict=True))
        votes = [
            Vote(expert, Answer(Kind(kind), int(term), comments.get(expert.id, "")), weights.get(expert, 0.0))
            for expert, kind, term in zip(experts, latest.kinds[:, rule], latest.terms[:, rule], strict=True)
        ]
        return sorted((vote for vote in votes if any(vote.answer)), key=lambda vote: -vote.answer.term)

    def comments(self, rule: int | None = None, up_to_round: int = MAX_ROUNDS) -> dict[int, dict[str, str]]:
        """By rule and expert's id: their comment of the last round in which they left one."""
        commented = """(expert, round, rule) IN (SELECT expert, round, rule FROM judgement
                       WHERE comment != '' AND rule = ifnull(?, rule) AND round <= ?)"""
        found: dict[int, dict[str, str]] = {}
        for judgement in sorted(self.log.standing(commented, rule, up_to_round), key=lambda j: j.round):
            if judgement.comment:
                found.setdefault(judgement.rule, {})[judgement.expert] = judgement.comment
        return found

    def conflicts(self) -> list[Conflict]:
        present = {expert.id for expert in self.experts()}
        return [conflict for conflict in self.log.conflicts() if conflict[0].expert in present]

    # Rule bases

    def rule_bases(self) -> dict[str, RuleBase]:
        """By key: the live consensus once somebody has rated, the published one, then the frozen ones."""
        panel = self.panel()
        bases = {LIVE: panel.rule_base} if panel.has_ratings else {}
        bases[PUBLISHED] = published_rule_base()
        for name, values in self.study.database.query(
            "SELECT name, rule_values FROM frozen_rule_base ORDER BY rowid"
        ):
            bases[frozen_key(name)] = RuleBase(name, np.frombuffer(values, "<f8"))
        return bases

    def in_use(self) -> tuple[str, RuleBase]:
        """The key and rule base that judge the trips: those chosen, else the panel's once it is complete."""
        bases = self.rule_bases()
        key = self.study.setting("rule_base") or (PUBLISHED if self.unanswered_count() else LIVE)
        return (key, bases[key]) if key in bases else (PUBLISHED, bases[PUBLISHED])

    def rule_base(self) -> RuleBase:
        return self.in_use()[1]

    def use_rule_base(self, key: str) -> None:
        self.study.set_setting("rule_base", key, Topic.PANEL)

    def freeze(self, name: str) -> None:
        """Keeps the live consensus under `name`, for good."""
        name, live = tidy_name(name), self.panel().rule_base
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise InputError(f"A rule base needs a name of 1 to {MAX_NAME_LENGTH} characters.")
        if name.casefold() in (base.name.casefold() for base in self.rule_bases().values()):
            raise InputError(f"There is already a rule base called “{name}”. Choose another name.")
        origin = f"{live.name}, round {self.last_round()}; frozen {datetime.now():%Y-%m-%d %H:%M}"
        with self.study.database.transaction() as changes:
            values = live.values.astype("<f8").tobytes()
            changes.execute("INSERT INTO frozen_rule_base VALUES (?, ?, ?)", (name, values, origin))

    def origins(self) -> dict[str, str]:
        """By key: when, and from what, each frozen rule base was made."""
        return {
            frozen_key(n): o
            for n, o in self.study.database.query("SELECT name, origin FROM frozen_rule_base")
        }


def frozen_key(name: str) -> str:
    return f"frozen:{name}"


def tidy_name(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))
