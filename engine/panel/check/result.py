"""The results of a check round, as plain data. Figures that cannot be measured are NaN."""

from collections.abc import Iterator
from dataclasses import dataclass

from roadjury.engine.fuzzy.rules import INPUT_LABELS
from roadjury.engine.messages import Message
from roadjury.engine.panel.alpha import Estimate
from roadjury.engine.panel.owa import Quantifier

_NOTABLE_LEAN_STEPS = 0.5


@dataclass(frozen=True)
class ClipAgreement:
    """How well two sides agree on the clips."""

    alpha: Estimate
    same_class: Estimate
    """The share of the pairs that agree on calm, moderate or aggressive."""


@dataclass(frozen=True)
class QuantifierScore:
    quantifier: Quantifier
    error_steps: float
    """The mean distance from the rules' value to an expert's rating, on all clips."""
    chosen_share: float
    """How often it is the best on the other clips, when each clip in turn is left out."""


@dataclass(frozen=True)
class QuantifierChoice:
    scores: tuple[QuantifierScore, ...]
    """The best first."""
    held_out_error_steps: Estimate
    """The error on each clip of the quantifier that was chosen without that clip."""
    gain_steps: Estimate
    """How far that lies below the error of the panel's own quantifier."""

    def statement(self) -> Message:
        best, gain = self.scores[0].quantifier.name, self.gain_steps
        code = "panel.quantifier_better" if gain.low > 0 else "panel.quantifier_no_better"
        return Message(code, best=best, error=self.held_out_error_steps.text(), gain=gain.text("z.2f"))


@dataclass(frozen=True)
class ExpertCheck:
    pseudonym: str
    clips_rated: int
    repeat_gap_steps: float
    """The mean distance between the two ratings of a repeated clip."""
    cards_gap_steps: float
    """The mean distance between a clip's rating and what the expert's own cards give for it."""
    severity_steps: float
    """How far the expert rates the clips above the typical other expert."""
    is_erratic: bool
    is_extreme: bool
    """Whether the severity is far from the others', to either side."""
    contradicts_cards: bool
    ignored_on_cards: tuple[int, ...]
    ignored_in_clips: tuple[int, ...]
    """Positions in `INPUT_LABELS`."""

    @property
    def findings(self) -> list[Message]:
        found = [Message("panel.erratic")] * self.is_erratic
        if self.is_extreme:
            code = "panel.severe" if self.severity_steps > 0 else "panel.lenient"
            found.append(Message(code, steps=abs(self.severity_steps)))
        for at, name in enumerate(INPUT_LABELS):
            places = ["on cards"] * (at in self.ignored_on_cards) + ["in clips"] * (
                at in self.ignored_in_clips
            )
            found += [Message("panel.ignores", input=name, places=places)] * bool(places)
        return found + [Message("panel.contradicts_cards")] * self.contradicts_cards


@dataclass(frozen=True)
class ClipResult:
    clip: int
    """Its number in the check round, from 0."""
    votes: tuple[int, ...]
    experts_median: float
    rules_value: float
    """On the experts' scale of 1 to 9."""
    rule: int
    """The rule that does most to set the two apart."""

    @property
    def gap_steps(self) -> float:
        return self.rules_value - self.experts_median


@dataclass(frozen=True)
class CheckResult:
    number: int
    """Which of the study's check rounds this is, from 1."""
    later_rounds: int
    """Rounds of cards that opened after the clips were drawn."""
    rules_with_experts: ClipAgreement
    experts_with_each_other: ClipAgreement
    alpha_lead: Estimate
    """The first alpha less the second."""
    lean_steps: Estimate
    """How far the rules' value lies above an expert's rating."""
    quantifiers: QuantifierChoice | None
    experts: tuple[ExpertCheck, ...]
    clips: tuple[ClipResult, ...]
    """Those that were rated and that the rules can score, the widest gap first."""
    rules_with_everybody: ClipAgreement | None = None
    everybody_with_each_other: ClipAgreement | None = None
    """The two agreements, had the clip ratings of the experts who were left out counted too."""

    @property
    def headline(self) -> Message:
        """How the rules compare with the experts, and which way they lean if they clearly do."""
        lean = self.lean_steps
        if not (lean.low > _NOTABLE_LEAN_STEPS or lean.high < -_NOTABLE_LEAN_STEPS):
            return self._comparison()
        code = "panel.check_harsher" if lean.value > 0 else "panel.check_calmer"
        return Message(code, comparison=self._comparison(), steps=abs(lean.value))

    def _comparison(self) -> Message:
        lead = self.alpha_lead
        if lead.low != lead.low:
            return Message("panel.check_no_yardstick")
        if lead.high < 0:
            return Message("panel.check_worse")
        return Message("panel.check_better" if lead.low > 0 else "panel.check_alike")

    def statements(self) -> Iterator[Message]:
        """The sentences that a report quotes."""
        yield Message(
            "panel.check_figures",
            number=self.number,
            experts=len(self.experts),
            clips=len(self.clips),
            rules=self.rules_with_experts.alpha.text(),
            panel=self.experts_with_each_other.alpha.text(),
            headline=self.headline,
        )
        yield from self.caveats()

    def caveats(self) -> Iterator[Message]:
        """What could make the figures look better than they are."""
        if (rules := self.rules_with_everybody) and (panel := self.everybody_with_each_other):
            yield Message("panel.check_with_left_out", rules=rules.alpha.text(), panel=panel.alpha.text())
        if self.later_rounds:
            yield Message("panel.check_before_round")
