"""The evidence for a rule base: how its panel reached it. Experts appear only by their pseudonyms."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Ints
from roadjury.engine.fuzzy.rules import RULE_COUNT
from roadjury.engine.messages import Message
from roadjury.engine.panel.agreement import Agreement
from roadjury.engine.panel.alpha import Estimate, describe_alpha
from roadjury.engine.panel.check.result import CheckResult
from roadjury.engine.panel.owa import Quantifier
from roadjury.engine.panel.protocol import Protocol


@dataclass(frozen=True)
class RoundSummary:
    """What a round brought. An alpha that cannot be measured is NaN."""

    round: int
    rules: int
    experts_asked: int
    experts_begun: int
    experts_done: int
    ratings_changed: int
    classes_changed: int
    alpha_before: float
    """On this round's rules."""
    alpha_after: float
    alpha_all_rules: float
    rules_settled: int
    """Of all 135, by the protocol's criterion."""

    def meets_stopping_rule(self, protocol: Protocol) -> bool:
        """A round counts towards the most rounds only once everybody who was asked has finished it."""
        rounds_done = self.round - (self.experts_done < self.experts_asked)
        is_settled = 100 * self.rules_settled >= protocol.settled_percent * RULE_COUNT
        return is_settled or rounds_done >= protocol.most_rounds


@dataclass(frozen=True)
class Exclusion:
    pseudonym: str
    reason: str
    rated: int


@dataclass(frozen=True)
class Exclusions:
    """The experts whose ratings were left out, and the panel's figures had they counted."""

    experts: tuple[Exclusion, ...]
    alpha_with: Estimate
    wide_rules_with: int
    rules_changed: int


@dataclass(frozen=True)
class RuleEvidence:
    """What is known of one rule."""

    votes: tuple[int, ...]
    """For each of the nine terms, the experts' own ratings."""
    accepted_proposals: tuple[int, ...]
    last_round: int
    """The last round in which the rule was asked."""
    median_shift: float
    """Steps by which that round moved the median; NaN for round 1."""
    kept_share: float
    """The share of the experts who gave the same answer in that round as before it; NaN for round 1."""


@dataclass(frozen=True)
class PanelEvidence:
    quantifier: Quantifier
    protocols: tuple[Protocol, ...]
    """Every protocol that the study has had. The last one applies."""
    pseudonyms: tuple[str, ...]
    """Of the experts who count, in the order of `agreement.experts`."""
    simulated_experts: int
    agreement: Agreement
    rounds: tuple[RoundSummary, ...]
    exclusions: Exclusions | None
    check: CheckResult | None
    rules: tuple[RuleEvidence, ...]

    @property
    def own_votes(self) -> Ints:
        """Shape (135, 9), without accepted proposals."""
        return np.array([rule.votes for rule in self.rules])

    @property
    def votes(self) -> Ints:
        """Shape (135, 9): all that counts in the consensus."""
        return self.own_votes + np.array([rule.accepted_proposals for rule in self.rules])

    @property
    def alpha(self) -> Estimate:
        return Estimate(self.agreement.alpha, self.agreement.alpha_low, self.agreement.alpha_high)

    def statements(self) -> Iterator[Message]:
        """The sentences that a report quotes."""
        experts, alpha = self.agreement.experts, self.alpha
        yield Message(
            "panel.evidence_size",
            experts=sum(bool(each.rated + each.accepted_proposals) for each in experts),
            ratings=sum(each.rated for each in experts),
            rounds=len(self.rounds),
            method=self.quantifier.name,
            meaning=self.quantifier.explain(),
        )
        if self.simulated_experts:
            yield Message("panel.evidence_simulated", count=self.simulated_experts)
        if proposals := sum(each.accepted_proposals for each in experts):
            yield Message("panel.evidence_proposals", count=proposals)
        if np.isfinite(alpha.value):
            yield Message("panel.evidence_alpha", alpha=alpha.text(), words=describe_alpha(alpha.value))
        yield from self.exclusion_statements() if self.exclusions else [Message("panel.no_exclusions")]
        yield from self.check.statements() if self.check else [Message("panel.no_check")]

    def exclusion_statements(self) -> Iterator[Message]:
        if not (left_out := self.exclusions):
            return
        yield Message(
            "panel.exclusions",
            count=len(left_out.experts),
            alpha=self.alpha.text(),
            alpha_with=left_out.alpha_with.text(),
            changed=left_out.rules_changed,
        )
        for each in left_out.experts:
            code = "panel.exclusion" if each.reason else "panel.exclusion_without_reason"
            yield Message(code, expert=each.pseudonym, reason=each.reason)
