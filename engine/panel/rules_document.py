"""`rules.json`: a rule base with its profile and its evidence. Studies keep frozen ones in this form."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.rules import INPUTS, RULE_COUNT, RULE_INDEX, RULES, RuleBase
from roadjury.engine.fuzzy.styles import style_names
from roadjury.engine.messages import Message
from roadjury.engine.panel.evidence import PanelEvidence
from roadjury.engine.panel.owa import consensus, leave_one_out_range
from roadjury.engine.panel.plain_data import from_plain, to_plain
from roadjury.engine.panel.scale import TERM_COUNT
from roadjury.engine.style.profile import Profile
from roadjury.engine.style.profile_file import readable_json

KIND, FORMAT = "RoadJury rules", 1
MAX_BYTES = 8 * 2**20
_SAME_VALUE = 1e-6
_LONGEST_LINE = 2000


@dataclass(frozen=True)
class RulesDocument:
    rule_base: RuleBase
    profile: Profile | None
    """The profile to judge with. None for a rule base that a study of format 1 froze."""
    origin: str
    """When and from what it was made, in words."""

    @property
    def evidence(self) -> PanelEvidence | None:
        return self.rule_base.evidence

    def statements(self) -> list[Message]:
        """The sentences that a report quotes on how the rules were reached."""
        if self.evidence:
            return list(self.evidence.statements())
        return [Message("panel.no_evidence" if self.profile else "panel.kept_no_evidence")]

    def to_json(self) -> str:
        base, evidence = self.rule_base, to_plain(self.evidence)
        columns = {"value": base.values, "low": base.low, "high": base.high}
        rules = [
            dict(zip(INPUTS, terms, strict=True))
            | {name: _number(values[rule]) for name, values in columns.items() if values is not None}
            | {"style": style}
            for rule, (terms, style) in enumerate(zip(RULES, style_names(base.styles), strict=True))
        ]
        for rule, known in zip(rules, evidence.pop("rules") if evidence else (), strict=False):
            rule |= known
        return readable_json(
            {
                "kind": KIND,
                "format": FORMAT,
                "name": base.name,
                "fingerprint": base.fingerprint,
                "origin": self.origin,
                "rated_under": base.rated_under,
                "profile": self.profile and json.loads(self.profile.to_json()),
                "evidence": evidence,
                "rules": rules,
            }
        )

    @classmethod
    def from_json(cls, text: str | bytes) -> "RulesDocument":
        data = _parsed(text)
        rules = _in_order(data.get("rules"))
        values, low, high = (_values(rules, name) for name in ("value", "low", "high"))
        if np.isnan(values).all():
            raise InputError(Message("panel.rules_damaged", place="rules"))
        name, origin = _one_line(data, "name"), _one_line(data, "origin")
        rated_under = None if data.get("rated_under") is None else _one_line(data, "rated_under")
        base = RuleBase(name, values, np.minimum(low, values), np.maximum(high, values), rated_under)
        if (evidence := data.get("evidence")) is not None:
            whole = evidence | {"rules": rules} if isinstance(evidence, dict) else evidence
            base = _with_evidence(base, from_plain(PanelEvidence, whole, "evidence"))
        profile = data.get("profile")
        return cls(base, None if profile is None else Profile.from_json(json.dumps(profile)), origin)


def load_rules(path: Path) -> RulesDocument:
    """The contents of a `rules.json`."""
    try:
        with path.open("rb") as file:
            return RulesDocument.from_json(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise InputError(Message("files.cannot_read", cause=error.strerror), path) from error
    except InputError as error:
        raise InputError(error.cause, path) from error


def is_rules_file(path: Path) -> bool:
    """Tells a `rules.json` from a trip log by the kind that it names."""
    try:
        is_candidate = path.suffix.lower() == ".json" and path.stat().st_size <= MAX_BYTES
        # Dropping the zero bytes makes UTF-16 match too.
        return is_candidate and f'"{KIND}"'.encode() in path.read_bytes().replace(b"\0", b"")
    except OSError:
        return False


def _number(value: float) -> float | None:
    return None if np.isnan(value) else float(value)


def _parsed(text: str | bytes) -> dict[str, Any]:
    if len(text) > MAX_BYTES:
        raise InputError(Message("panel.rules_too_large", mib=MAX_BYTES >> 20))
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(Message("panel.rules_not_json")) from error
    if not isinstance(data, dict) or data.get("kind") != KIND:
        raise InputError(Message("panel.not_rules"))
    if (number := from_plain(int, data.get("format"), "format")) > FORMAT:
        raise InputError(Message("panel.rules_newer", format=number))
    return data


def _one_line(data: dict[str, Any], key: str) -> str:
    """A text that results will repeat, so it must be short."""
    if not 0 < len(text := " ".join(from_plain(str, data.get(key), key).split())) <= _LONGEST_LINE:
        raise InputError(Message("panel.rules_damaged", place=key))
    return text


def _in_order(rules: Any) -> list[dict[str, Any]]:
    """The file's rules, which it names by their terms, in the order of `RULES`."""
    entries = [each for each in rules if isinstance(each, dict)] if isinstance(rules, list) else []
    found = {RULE_INDEX.get(tuple(str(each.get(name)) for name in INPUTS)): each for each in entries}
    if len(entries) != RULE_COUNT or found.keys() != set(range(RULE_COUNT)):
        raise InputError(Message("panel.rules_incomplete", count=RULE_COUNT))
    return [found[rule] for rule in range(RULE_COUNT)]


def _values(rules: list[dict[str, Any]], name: str) -> np.ndarray:
    values = np.array([from_plain(float, each.get(name), f"rules, {name}") for each in rules])
    if ((values < 0) | (values > 1 + _SAME_VALUE)).any():
        raise InputError(Message("panel.rules_out_of_range", name=name))
    return values


def _with_evidence(base: RuleBase, evidence: PanelEvidence) -> RuleBase:
    """The rule base with its evidence, which must be whole and must give its values."""
    check = evidence.check
    counts = [each for rule in evidence.rules for each in (rule.votes, rule.accepted_proposals)]
    is_whole = (
        evidence.protocols
        and evidence.rounds
        and len(evidence.pseudonyms) == len(evidence.agreement.experts)
        and all(len(each) == TERM_COUNT for each in counts)
        and not (check and any(clip.rule >= RULE_COUNT for clip in check.clips))
        and not (check and check.quantifiers and not check.quantifiers.scores)
    )
    if not is_whole:
        raise InputError(Message("panel.rules_damaged", place="evidence"))
    voted = consensus(evidence.votes, evidence.quantifier)
    if not np.allclose(voted, base.values, rtol=0, atol=_SAME_VALUE, equal_nan=True):
        raise InputError(Message("panel.rules_edited"))
    low, high = leave_one_out_range(evidence.votes, evidence.quantifier)
    return replace(base, low=low, high=high, evidence=evidence)
