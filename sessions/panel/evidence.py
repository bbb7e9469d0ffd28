"""Gathers a live panel's evidence from its study, and makes the document of any of the study's rule bases."""

from dataclasses import replace
from datetime import datetime

import numpy as np

from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.rules import RULE_COUNT, RuleBase, published_rule_base
from roadjury.engine.messages import Message
from roadjury.engine.panel.agreement import count_wide, measure_agreement, vote_quantile
from roadjury.engine.panel.alpha import estimate_alpha
from roadjury.engine.panel.check.result import CheckResult
from roadjury.engine.panel.check.rules import check_rules
from roadjury.engine.panel.evidence import Exclusion, Exclusions, PanelEvidence, RuleEvidence
from roadjury.engine.panel.panel import Panel
from roadjury.engine.panel.rules_document import RulesDocument
from roadjury.sessions.panel.progress import summarise_rounds
from roadjury.sessions.panel.store import LIVE, PUBLISHED, PanelStore

PUBLISHED_ORIGIN = "The eight experts of Gomes and Wolf (2023)"


def rules_document(store: PanelStore, key: str) -> RulesDocument:
    """One of `store.rule_bases()`, with its profile and evidence. The live one's are those of this moment."""
    if key == PUBLISHED:
        return RulesDocument(published_rule_base(), store.study.profile, PUBLISHED_ORIGIN)
    if key != LIVE:
        return store.frozen.by_key()[key]
    with store.study.transaction():
        if not (panel := store.panel()).has_ratings:
            raise InputError(Message("panel.nothing_rated"))
        base = replace(panel.rule_base, evidence=gather_evidence(store))
        origin = f"{base.name}, round {store.last_round()}; as of {datetime.now():%Y-%m-%d %H:%M}"
        return RulesDocument(base, store.study.profile, origin)


def gather_evidence(store: PanelStore) -> PanelEvidence:
    panel, hide_names = store.panel(), store.name_hider()
    return PanelEvidence(
        panel.quantifier,
        tuple(replace(each, purpose=hide_names(each.purpose)) for each in store.protocols()),
        panel.pseudonyms,
        sum(expert.is_simulated for expert in store.who_rated(store.members())),
        measure_agreement(panel),
        tuple(summarise_rounds(store)),
        measure_exclusions(store),
        check_result(store, panel.rule_base),
        _rule_evidence(store, panel),
    )


def measure_exclusions(store: PanelStore) -> Exclusions | None:
    """Who was left out and why, and the figures had they counted. None if nobody who has rated was."""
    if not (left_out := store.left_out()):
        return None
    everybody, hide_names = store.panel(experts=[*left_out, *store.members()]), store.name_hider()
    rated = np.count_nonzero(everybody.ratings, axis=1).tolist()
    return Exclusions(
        tuple(
            Exclusion(expert.pseudonym, hide_names(expert.exclusion_reason), count)
            for expert, count in zip(left_out, rated, strict=False)
        ),
        estimate_alpha(everybody.own_votes),
        count_wide(everybody.own_votes),
        int((everybody.rule_base.styles != store.panel().rule_base.styles).sum()),
    )


def check_result(store: PanelStore, rule_base: RuleBase) -> CheckResult | None:
    """How `rule_base` fares in the members' latest check round. None until enough clips are rated."""
    with store.study.transaction():
        if not (latest := store.check.latest()):
            return None
        members, answered = store.members(), store.check.answered_counts()
        left_out = [e for e in store.experts(with_removed=True) if e.id in answered and not e.counts]
        groups = [members, [*members, *left_out]] if left_out else [members]
        rated = [(store.check.ratings(experts), store.panel(experts=experts)) for experts in groups]
        later_rounds = store.last_round() - latest.after_round
    result, *wider = (
        check_rules(ratings, rule_base, panel, number=latest.number, later_rounds=later_rounds)
        if ratings
        else None
        for ratings, panel in rated
    )
    if result and wider and (whole := wider[0]):
        return replace(
            result,
            rules_with_everybody=whole.rules_with_experts,
            everybody_with_each_other=whole.experts_with_each_other,
        )
    return result


def _rule_evidence(store: PanelStore, panel: Panel) -> tuple[RuleEvidence, ...]:
    members, last_rounds = [expert.id for expert in store.members()], np.ones(RULE_COUNT, int)
    shifts, kept = np.full((2, RULE_COUNT), np.nan)
    for round_ in store.rounds()[1:]:
        answers, before, after = (
            store.log.sheets(members, round_).terms,
            store.panel(round_ - 1),
            store.panel(round_),
        )
        answered_both = (answers > 0) & (before.ratings > 0)
        rules = np.flatnonzero(answers.any(axis=0))
        last_rounds[rules] = round_
        shifts[rules] = (vote_quantile(after.own_votes, 0.5) - vote_quantile(before.own_votes, 0.5))[rules]
        with np.errstate(invalid="ignore"):
            same = (answered_both & (answers == before.ratings)).sum(axis=0) / answered_both.sum(axis=0)
        kept[rules] = same[rules]
    votes = (map(tuple, each.tolist()) for each in (panel.own_votes, panel.votes - panel.own_votes))
    return tuple(map(RuleEvidence, *votes, last_rounds.tolist(), shifts.tolist(), kept.tolist()))
