"""A study's panel: its rounds and ratings, and the rule bases that come of them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from datetime import date
from typing import NamedTuple

import numpy as np

from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.rules import RULE_COUNT, RuleBase, published_rule_base
from roadjury.engine.messages import Message
from roadjury.engine.panel.owa import DEFAULT_QUANTIFIER, Quantifier
from roadjury.engine.panel.panel import Panel
from roadjury.engine.panel.protocol import Protocol
from roadjury.sessions.panel.check_round import CheckRoundStore
from roadjury.sessions.panel.frozen import FrozenRuleBases
from roadjury.sessions.panel.judgements import MAX_ROUNDS, Answer, Conflict, Kind
from roadjury.sessions.panel.protocol import CardSettings
from roadjury.sessions.panel.roster import (
    Expert,
    Roster,
    limited_text,
)
from roadjury.sessions.storage.file_format import Topic
from roadjury.sessions.study_file import StudyFile

LIVE, PUBLISHED = "live", "published"
"""Keys of `PanelStore.rule_bases`."""


class Feedback(NamedTuple):
    """What the panel had said about a rule when a further round opened. It names nobody."""

    votes: tuple[int, ...]
    comments: tuple[str, ...]


class Vote(NamedTuple):
    expert: Expert
    answer: Answer
    weight: float


class Sitting(NamedTuple):
    """Where an expert is among a round's cards."""

    deck: tuple[int, ...]
    """The rules on the cards, in this expert's order."""
    position: int
    """The card on show; past the last one comes the review."""
    is_short: bool


class PanelStore(Roster):
    """`study.panel`: the experts, their ratings round by round, the check round and the rule bases."""

    def __init__(self, study: StudyFile) -> None:
        super().__init__(study)
        self.check = CheckRoundStore(study)
        self.frozen = FrozenRuleBases(study)

    # What the facilitator settles

    @property
    def card_settings(self) -> CardSettings:
        return CardSettings(**self.study.setting("cards", {}))

    @card_settings.setter
    def card_settings(self, settings: CardSettings) -> None:
        if settings.road_limit_kmh != self.card_settings.road_limit_kmh and self.has_ratings():
            raise InputError(Message("panel.road_limit_fixed"))
        self.study.set_setting("cards", asdict(settings), Topic.PANEL)

    def protocols(self) -> tuple[Protocol, ...]:
        """Every protocol that has applied, oldest first. Until one is set, the default."""
        return tuple(Protocol(**each) for each in self.study.setting("protocols", [{}]))

    def set_protocol(self, protocol: Protocol) -> None:
        """Dates the protocol. An earlier one stays on record if anybody has rated since it was set."""
        answers = self.log.count()
        new = replace(protocol, purpose=limited_text(protocol.purpose), set_on="", answers_before=0)
        if (last := self.protocols()[-1]).set_on and replace(last, set_on="", answers_before=0) == new:
            return
        kept = [each for each in self.protocols() if each.set_on and each.answers_before < answers]
        kept.append(replace(new, set_on=date.today().isoformat(), answers_before=answers))
        self.study.set_setting("protocols", list(map(asdict, kept)), Topic.PANEL)

    @property
    def quantifier(self) -> Quantifier:
        stored = self.study.setting("quantifier")
        return Quantifier(*stored) if stored else DEFAULT_QUANTIFIER

    @quantifier.setter
    def quantifier(self, quantifier: Quantifier) -> None:
        self.study.set_setting("quantifier", [quantifier.a, quantifier.b], Topic.PANEL)

    @property
    def agenda(self) -> list[int]:
        """The rules that the facilitator has put on the next round's agenda."""
        return self.study.setting("agenda", [])

    @agenda.setter
    def agenda(self, rules: Iterable[int]) -> None:
        self.study.set_setting("agenda", sorted(set(map(int, rules))), Topic.PANEL)

    # Rounds

    def rounds(self) -> list[int]:
        further = self.study.database.query("SELECT DISTINCT round FROM round_rule ORDER BY 1")
        return [1, *(row[0] for row in further)]

    def last_round(self) -> int:
        return self.study.database.query("SELECT ifnull(max(round), 1) FROM round_rule")[0][0]

    def round_for(self, expert: Expert) -> int:
        """The expert's present round: the latest, but a latecomer finishes the blind first round first."""
        is_ready = expert.invited_round > 1 or self.log.sheets([expert.id], 1).kinds.all()
        return self.last_round() if is_ready else 1

    def round_rules(self, round_: int) -> list[int]:
        if round_ == 1:
            return list(range(RULE_COUNT))
        rows = self.study.database.query(
            "SELECT rule FROM round_rule WHERE round = ? ORDER BY rule", (round_,)
        )
        return [row[0] for row in rows]

    def feedback(self, round_: int, *, with_held: bool = False) -> dict[int, Feedback]:
        """What the experts see of the panel, by rule, without the held-back comments."""
        held = set() if with_held else self.held_comments()
        rows = self.study.database.query(
            "SELECT rule, votes, comments FROM round_rule WHERE round = ?", (round_,)
        )
        return {
            rule: Feedback(
                tuple(json.loads(votes)), tuple(t for t in json.loads(texts) if (rule, t) not in held)
            )
            for rule, votes, texts in rows
        }

    def open_round(self, rules: Iterable[int], number: int | None = None) -> int:
        """Opens a further round on `rules`, by default the next, and returns its number."""
        number = number or self.last_round() + 1
        if number > MAX_ROUNDS:
            raise InputError(Message("panel.too_many_rounds", most=MAX_ROUNDS))
        votes, comments = self.panel(number - 1).votes, self.members_comments(number - 1)
        feedback = {
            rule: Feedback(tuple(votes[rule].tolist()), tuple(comments.get(rule, ())))
            for rule in map(int, rules)
        }
        with self.study.database.transaction() as changes:
            self.add_feedback(number, feedback)
            self.agenda = set(self.agenda).difference(feedback)
            begun = "id IN (SELECT expert FROM judgement WHERE kind > 0)"
            changes.execute(f"UPDATE expert SET invited_round = ? WHERE {begun}", (number,))
        return number

    def add_feedback(self, round_: int, feedback: dict[int, Feedback]) -> None:
        rows = [(round_, rule, json.dumps(f.votes), json.dumps(f.comments)) for rule, f in feedback.items()]
        with self.study.database.transaction() as changes:
            changes.executemany("INSERT INTO round_rule VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", rows)

    def sitting(self, expert: Expert, round_: int) -> Sitting | None:
        query = "SELECT deck, position, is_short FROM sitting WHERE expert = ? AND round = ?"
        rows = self.study.database.query(query, (expert.id, round_))
        return next((Sitting(tuple(deck), position, bool(short)) for deck, position, short in rows), None)

    def save_sitting(self, expert: Expert, round_: int, sitting: Sitting) -> None:
        with self.study.database.transaction() as changes:
            row = (expert.id, round_, sitting.is_short, bytes(sitting.deck), sitting.position)
            changes.execute("INSERT OR REPLACE INTO sitting VALUES (?, ?, ?, ?, ?)", row)
            if sitting.position:
                self.note_profile_of_cards()

    @property
    def rated_under(self) -> str:
        """The label of each profile whose cards were rated. Plain tables are taken to follow the study's."""
        return " and ".join(self.study.setting("rated_under", [self.study.profile.label]))

    def note_profile_of_cards(self) -> None:
        """Remembers that cards of the present profile have been rated, in case the profile changes."""
        if (label := self.study.profile.label) not in (labels := self.study.setting("rated_under", [])):
            self.study.set_setting("rated_under", [*labels, label], Topic.PANEL)

    # Ratings and comments

    def panel(self, up_to_round: int = MAX_ROUNDS, experts: Sequence[Expert] | None = None) -> Panel:
        """The ratings of `experts`, by default the members. Later rounds replace earlier ones."""
        experts = self.members() if experts is None else experts
        kinds, terms = self.log.latest([expert.id for expert in experts], up_to_round)
        names, pseudonyms = tuple(e.name for e in experts), tuple(e.pseudonym for e in experts)
        is_proposal = kinds == Kind.ACCEPTED_PROPOSAL.value
        return Panel(names, pseudonyms, terms, self.quantifier, is_proposal, self.rated_under)

    def has_ratings(self) -> bool:
        """Whether anybody on the list has rated, even if they are excluded."""
        return bool(self.who_rated(self.experts()))

    def unanswered_count(self) -> int:
        """The number of rules that no member has answered. "Cannot judge" is an answer."""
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
        """Each expert's comment of the last round in which they left one, by rule and expert's id."""
        found: dict[int, dict[str, str]] = {}
        for judgement in sorted(self.log.commented(rule, up_to_round), key=lambda each: each.round):
            found.setdefault(judgement.rule, {})[judgement.expert] = judgement.comment
        return found

    def members_comments(self, up_to_round: int = MAX_ROUNDS) -> dict[int, list[str]]:
        """The members' comments by rule, in alphabetical order, so that no place gives an author away."""
        members = {expert.id for expert in self.members()}
        return {
            rule: sorted({text for expert_id, text in texts.items() if expert_id in members})
            for rule, texts in sorted(self.comments(up_to_round=up_to_round).items())
        }

    def held_comments(self) -> set[tuple[int, str]]:
        """The rule and text of each comment that the facilitator keeps from the other experts."""
        return {(rule, text) for rule, text in self.study.database.query("SELECT * FROM held_comment")}

    def hold_comment(self, rule: int, text: str, *, held: bool = True) -> None:
        hold = "INSERT OR IGNORE INTO held_comment VALUES (?, ?)"
        release = "DELETE FROM held_comment WHERE rule = ? AND comment = ?"
        with self.study.database.transaction() as changes:
            changes.execute(hold if held else release, (rule, text))

    def conflicts(self) -> list[Conflict]:
        present = {expert.id for expert in self.experts()}
        return [conflict for conflict in self.log.conflicts() if conflict[0].expert in present]

    # Rule bases

    def rule_bases(self) -> dict[str, RuleBase]:
        """The live consensus once somebody has rated, the published rules, then the frozen ones, by key."""
        panel = self.panel()
        bases = {LIVE: panel.rule_base} if panel.has_ratings else {}
        frozen = {key: each.rule_base for key, each in self.frozen.by_key().items()}
        return bases | {PUBLISHED: published_rule_base()} | frozen

    def in_use(self) -> tuple[str, RuleBase]:
        """The key and rule base that judge the trips: those chosen, else the panel's once it is complete."""
        bases = self.rule_bases()
        key = self.study.setting("rule_base") or (PUBLISHED if self.unanswered_count() else LIVE)
        return (key, bases[key]) if key in bases else (PUBLISHED, bases[PUBLISHED])

    def rule_base(self) -> RuleBase:
        return self.in_use()[1]

    def use_rule_base(self, key: str) -> None:
        self.study.set_setting("rule_base", key, Topic.PANEL)

    def freeze(self, name: str) -> str:
        """Keeps the live consensus and its evidence under `name`, for good. Returns its key."""
        from roadjury.sessions.panel.evidence import rules_document

        with self.study.transaction():
            return self.frozen.add(rules_document(self, LIVE), name)
