"""A panel's experts: their names and backgrounds, and who of them counts."""

import re
import unicodedata
import uuid
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Ints
from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.panel.panel import pseudonym
from roadjury.sessions.panel.judgements import Answer, JudgementLog, Kind
from roadjury.sessions.storage.file_format import Topic
from roadjury.sessions.study_file import StudyFile

MAX_EXPERTS = 1000
MAX_NAME_LENGTH = 120
MAX_TEXT_LENGTH = 2000
_NAME_PART = re.compile(r"[^\W\d_]{3,}")
_NOT_A_NAME = {"expert", "simulated", "rules", "ratings", "the", "van", "von", "der", "den", "dos", "del"}


class Expert(NamedTuple):
    """A row of the expert table; see schema/panel.sql."""

    id: str
    number: int
    name: str
    included: bool = True
    removed: bool = False
    invited_round: int = 1
    is_simulated: bool = False
    exclusion_reason: str = ""
    background: str = ""
    consent: str = ""

    @property
    def pseudonym(self) -> str:
        return pseudonym(self.number)

    @property
    def counts(self) -> bool:
        return self.included and not self.removed

    def label(self, *, real_name: bool) -> str:
        """The name or the pseudonym, marked if the expert is simulated."""
        name = self.name if real_name else self.pseudonym
        return f"{name} (simulated)" if self.is_simulated and "simulated" not in name.casefold() else name


class Roster:
    """The experts of a study or a pack. No rating is ever deleted with an expert."""

    def __init__(self, study: StudyFile) -> None:
        self.study = study
        self.log = JudgementLog(study)

    def experts(self, *, with_removed: bool = False) -> list[Expert]:
        rows = self.study.database.query(
            "SELECT * FROM expert WHERE ? OR NOT removed ORDER BY number", (with_removed,)
        )
        return [Expert(*row) for row in rows]

    def members(self) -> list[Expert]:
        """The experts who count, in the order of `panel()`."""
        return [expert for expert in self.experts() if expert.included]

    def left_out(self) -> list[Expert]:
        """The experts who have rated, but were excluded or removed."""
        return self.who_rated([e for e in self.experts(with_removed=True) if not e.counts])

    def who_rated(self, experts: Sequence[Expert]) -> list[Expert]:
        terms = self.log.latest([expert.id for expert in experts]).terms
        return [experts[at] for at in np.flatnonzero(terms.any(axis=1)).tolist()]

    def expert(self, expert_id: str) -> Expert | None:
        rows = self.study.database.query("SELECT * FROM expert WHERE id = ?", (expert_id,))
        return Expert(*rows[0]) if rows else None

    def expert_named(self, name: str) -> Expert | None:
        key = tidy_name(name).casefold()
        rows = self.study.database.query("SELECT id, name FROM expert WHERE NOT removed")
        return next((self.expert(id_) for id_, known in rows if known.casefold() == key), None)

    def add_expert(self, name: str, ratings: Ints | None = None, *, is_simulated: bool = False) -> Expert:
        """A new expert. `ratings`, shape (135,), become their answers in round one."""
        with self.study.transaction():
            expert = self.admit(Expert(uuid.uuid4().hex, 0, self._checked(name), is_simulated=is_simulated))
            if ratings is not None:
                answers = {rule: Answer(Kind.RATED, term) for rule, term in enumerate(ratings) if term}
                self.log.record(expert.id, 1, answers)
        return expert

    def admit(self, expert: Expert, invited_round: int = 1) -> Expert:
        """Adds an expert from another file, under their own number if it is free.

        What the facilitator has noted about them is not copied.
        """
        with self.study.database.transaction() as changes:
            taken = {0, *(row[0] for row in self.study.database.query("SELECT number FROM expert"))}
            if len(taken) > MAX_EXPERTS:
                raise InputError(Message("panel.too_many_experts", most=MAX_EXPERTS))
            number = max(taken) + 1 if expert.number in taken else expert.number
            new = Expert(expert.id, number, expert.name, True, False, invited_round, expert.is_simulated)
            changes.execute(f"INSERT INTO expert VALUES ({', '.join('?' * len(new))})", new)
        return new

    def rename(self, expert: Expert, name: str) -> None:
        self._set([expert], name=self._checked(name, expert.id))

    def describe(self, expert: Expert, *, background: str, consent: str) -> None:
        """Notes the expert's background and consent, for the panel report."""
        self._set([expert], background=limited_text(background), consent=limited_text(consent))

    def exclude(self, experts: Sequence[Expert], reason: str) -> None:
        """Keeps the experts out of the consensus. Reports give the reason, and what it changed."""
        self._leave_out(experts, reason, included=False)

    def needs_reason(self, experts: Sequence[Expert]) -> bool:
        """Whether leaving the experts out would take ratings out of the results."""
        return bool(self.who_rated([expert for expert in experts if expert.included]))

    def include(self, experts: Iterable[Expert]) -> None:
        self._set(experts, included=True, exclusion_reason="")

    def remove(self, experts: Sequence[Expert], reason: str = "") -> None:
        """Takes the experts off the lists. For one who has rated, this is an exclusion too."""
        self._leave_out(experts, reason, removed=True)

    def restore(self, experts: Iterable[Expert]) -> None:
        self._set(experts, removed=False)

    @property
    def shows_pseudonyms(self) -> bool:
        """Whether the window hides the experts' names, as for projecting."""
        return bool(self.study.setting("shows_pseudonyms"))

    @shows_pseudonyms.setter
    def shows_pseudonyms(self, on: bool) -> None:
        self.study.set_setting("shows_pseudonyms", on, Topic.PANEL)

    def name_hider(self, by: str = "") -> Callable[[str], str]:
        """A function that puts pseudonyms, or `by`, in place of the experts' names and their parts."""
        replacements: dict[str, str] = {}
        for expert in self.experts(with_removed=True):
            parts = [part for part in _NAME_PART.findall(expert.name) if part.casefold() not in _NOT_A_NAME]
            for word in {expert.name, *(form for part in parts for form in (part.title(), part.upper()))}:
                is_shared = replacements.get(word, expert.pseudonym) != expert.pseudonym
                replacements[word] = by or ("an expert" if is_shared else expert.pseudonym)
        if not replacements:
            return str
        longest_first = sorted(replacements, key=len, reverse=True)
        pattern = re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, longest_first))})(?![^\W_])")
        return lambda text: pattern.sub(
            lambda found: replacements[found[0]], unicodedata.normalize("NFC", text)
        )

    def _leave_out(self, experts: Sequence[Expert], reason: str, **columns: bool) -> None:
        reason = limited_text(reason)
        if not reason and self.needs_reason(experts):
            raise InputError(Message("panel.reason_needed"))
        self._set(experts, **columns, **({"exclusion_reason": reason} if reason else {}))

    def _set(self, experts: Iterable[Expert], **columns: object) -> None:
        assignments = ", ".join(f"{name} = ?" for name in columns)
        with self.study.database.transaction() as changes:
            rows = [(*columns.values(), expert.id) for expert in experts]
            changes.executemany(f"UPDATE expert SET {assignments} WHERE id = ?", rows)

    def _checked(self, name: str, own_id: str = "") -> str:
        name = tidy_name(name)
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise InputError(Message("panel.expert_name_length", most=MAX_NAME_LENGTH))
        if (namesake := self.expert_named(name)) and namesake.id != own_id:
            raise InputError(Message("panel.expert_name_taken", name=namesake.name))
        return name


def tidy_name(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


def limited_text(text: str) -> str:
    """The text without its outer spaces. One that is too long is refused."""
    if len(text := text.strip()) > MAX_TEXT_LENGTH:
        raise InputError(Message("panel.text_too_long", most=MAX_TEXT_LENGTH))
    return text
