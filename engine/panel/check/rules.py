"""How well a rule base agrees with the experts' ratings of the clips. Intervals resample the clips."""

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.fuzzy.inference import infer
from roadjury.engine.fuzzy.rules import RuleBase
from roadjury.engine.fuzzy.styles import classify
from roadjury.engine.panel.agreement import vote_quantile
from roadjury.engine.panel.alpha import Estimate, bootstrap_alpha, bootstrap_weights, coincidences
from roadjury.engine.panel.check.experts import check_experts
from roadjury.engine.panel.check.ratings import FEWEST_RATED_CLIPS, ClipRatings
from roadjury.engine.panel.check.result import (
    CheckResult,
    ClipAgreement,
    ClipResult,
    QuantifierChoice,
    QuantifierScore,
)
from roadjury.engine.panel.owa import PRESETS, consensus
from roadjury.engine.panel.panel import Panel
from roadjury.engine.panel.scale import TERM_COUNT, TERMS, one_hot

_TERM_STYLES = classify(TERMS / TERM_COUNT)
_IS_SAME_CLASS = _TERM_STYLES[:, None] == _TERM_STYLES


def check_rules(
    ratings: ClipRatings, rule_base: RuleBase, panel: Panel, *, number: int = 1, later_rounds: int = 0
) -> CheckResult | None:
    """The results of a check round, or None while too few clips are both rated and scored.

    `panel` holds the same experts' cards, in the order of `ratings`.
    """
    all_values = ratings.on_scale(rule_base.values)
    clips = np.flatnonzero(np.isfinite(all_values) & ratings.votes.any(axis=1))
    if len(clips) < FEWEST_RATED_CLIPS:
        return None
    votes, values = ratings.votes[clips], all_values[clips]
    counts = votes.sum(axis=1)
    verdicts = classify(infer(ratings.inputs[clips], ratings.variables, rule_base.styles).score)

    # The rules are a further rater, paired with each expert in turn.
    with_rules = one_hot(np.floor(values.round(6) + 0.5))[:, :, None] * votes[:, None, :]
    rules_alpha = bootstrap_alpha(with_rules + with_rules.swapaxes(1, 2))
    rules_same = _ratio((votes * (verdicts[:, None] == _TERM_STYLES)).sum(axis=1), counts)
    among_experts = coincidences(votes)
    experts_alpha = bootstrap_alpha(among_experts)
    experts_same = _ratio(among_experts[:, _IS_SAME_CLASS].sum(axis=1), among_experts.sum(axis=(1, 2)))
    return CheckResult(
        number,
        later_rounds,
        ClipAgreement(Estimate.of(rules_alpha), rules_same),
        ClipAgreement(Estimate.of(experts_alpha), experts_same),
        Estimate.of(rules_alpha - experts_alpha),
        _ratio(values * counts - votes @ TERMS, counts),
        choose_quantifier(ratings, panel),
        check_experts(ratings, panel),
        _clip_results(ratings, rule_base, clips, values),
    )


def choose_quantifier(ratings: ClipRatings, panel: Panel) -> QuantifierChoice | None:
    """The quantifiers by their error on the clips, and the error of choosing one, by leave-one-clip-out."""
    # The panel's own comes first, so that it wins a tie.
    candidates = list(dict.fromkeys([panel.quantifier, *PRESETS.values()]))
    values = ratings.on_scale(np.array([consensus(panel.votes, each) for each in candidates]))
    usable = np.isfinite(values[0]) & ratings.votes.any(axis=1)
    if usable.sum() < FEWEST_RATED_CLIPS:
        return None
    votes = ratings.votes[usable]
    counts, errors = votes.sum(axis=1), (np.abs(values[:, usable, None] - TERMS) * votes).sum(axis=2)
    totals = errors.sum(axis=1)
    chosen = (totals[:, None] - errors).round(9).argmin(axis=0)
    held_out = errors[chosen, np.arange(len(chosen))]
    scores = [
        QuantifierScore(candidates[at], float(totals[at] / counts.sum()), float((chosen == at).mean()))
        for at in np.argsort(totals.round(9), kind="stable")
    ]
    return QuantifierChoice(tuple(scores), _ratio(held_out, counts), _ratio(errors[0] - held_out, counts))


def _ratio(amounts: Floats, counts: Floats | Ints) -> Estimate:
    """The sum of the clips' `amounts` over that of their `counts`."""
    weights = bootstrap_weights(len(counts))
    with np.errstate(invalid="ignore"):
        return Estimate.of((weights @ amounts.astype(float)) / (weights @ counts.astype(float)))


def _clip_results(
    ratings: ClipRatings, rule_base: RuleBase, clips: Ints, values: Floats
) -> tuple[ClipResult, ...]:
    votes, shares = ratings.votes[clips], ratings.rule_shares[:, clips]
    medians = vote_quantile(votes, 0.5)
    pulls = shares * (TERM_COUNT * rule_base.values[:, None] - medians) * np.where(values < medians, -1, 1)
    rules = np.where(shares > 0, pulls, -np.inf).argmax(axis=0)
    columns = clips.tolist(), map(tuple, votes.tolist()), medians.tolist(), values.tolist(), rules.tolist()
    return tuple(sorted(map(ClipResult, *columns), key=lambda each: -abs(each.gap_steps)))
