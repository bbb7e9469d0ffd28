"""The rule bases that a study keeps for good: those frozen from its panel, and those imported."""

from dataclasses import replace
from functools import lru_cache
from itertools import count

from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.rules import published_rule_base
from roadjury.engine.messages import Message
from roadjury.engine.panel.rules_document import RulesDocument
from roadjury.sessions.panel.roster import MAX_NAME_LENGTH, tidy_name
from roadjury.sessions.study_file import StudyFile

_parsed = lru_cache(maxsize=256)(RulesDocument.from_json)


class FrozenRuleBases:
    def __init__(self, study: StudyFile) -> None:
        self._study = study

    def by_key(self) -> dict[str, RulesDocument]:
        rows = self._study.database.query("SELECT name, document FROM frozen_rule_base ORDER BY rowid")
        return {frozen_key(name): _parsed(document) for name, document in rows}

    def add(self, document: RulesDocument, name: str) -> str:
        """Keeps the document under a new name, and returns its key."""
        name = tidy_name(name)
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise InputError(Message("panel.rules_name_length", most=MAX_NAME_LENGTH))
        if self._is_taken(name):
            raise InputError(Message("panel.rules_name_taken", name=name))
        renamed = replace(document, rule_base=replace(document.rule_base, name=name))
        with self._study.database.transaction() as changes:
            changes.execute("INSERT INTO frozen_rule_base VALUES (?, ?)", (name, renamed.to_json()))
        return frozen_key(name)

    def adopt(self, document: RulesDocument) -> str:
        """The key of a document from a file, which is added under a free name unless the study has it."""
        for key, known in self.by_key().items():
            if (known.origin, known.rule_base.fingerprint) == (
                document.origin,
                document.rule_base.fingerprint,
            ):
                return key
        stem = tidy_name(document.rule_base.name)[: MAX_NAME_LENGTH - 8]
        names = (f"{stem} ({number})" if number > 1 else stem for number in count(1))
        return self.add(document, next(name for name in names if not self._is_taken(name)))

    def _is_taken(self, name: str) -> bool:
        bases = [published_rule_base(), *(each.rule_base for each in self.by_key().values())]
        return name.casefold() in (base.name.casefold() for base in bases)


def frozen_key(name: str) -> str:
    return f"frozen:{name}"
