"""A panel's rules, ratings and statistics as tables and JSON. Experts have pseudonyms unless asked."""

from datetime import UTC, datetime
from typing import Any

import numpy as np
import pandas as pd

from roadjury.engine.fuzzy.rules import INPUTS, RULES, RuleBase
from roadjury.engine.fuzzy.styles import STYLE_NAMES, style_names
from roadjury.engine.panel.agenda import draw_up_agenda
from roadjury.engine.panel.agreement import spans, vote_quantile
from roadjury.engine.panel.evidence import PanelEvidence
from roadjury.engine.panel.plain_data import to_plain
from roadjury.engine.panel.scale import TERMS, term_name
from roadjury.sessions.panel.store import PanelStore

_RATING_COLUMNS = ("expert", "round", *INPUTS, "rating", "rating_in_words", "kind", "comment", "time_utc")


def rules_table(rule_base: RuleBase) -> pd.DataFrame:
    """A row for each rule, with the votes behind its value if the rule base carries its evidence."""
    table = pd.DataFrame(RULES, columns=INPUTS)
    table = table.assign(value=rule_base.values.round(9), style=style_names(rule_base.styles))
    evidence: PanelEvidence | None = rule_base.evidence
    if not evidence:
        return table.assign(rule_base=rule_base.label)
    votes = evidence.own_votes
    agenda = draw_up_agenda(votes, rule_base.values)
    return table.assign(
        experts=evidence.votes.sum(axis=1),
        span_steps=spans(votes),
        spread_steps=agenda.spread_steps.round(3),
        boundary_steps=agenda.boundary_steps.round(3),
        priority=agenda.priority.round(3),
        **{f"votes_{term}": evidence.votes[:, term - 1] for term in TERMS},
        rule_base=rule_base.label,
        ratings=votes.sum(axis=1),
        accepted_proposals=(evidence.votes - votes).sum(axis=1),
        value_low=np.round(np.array(rule_base.low), 9),
        value_high=np.round(np.array(rule_base.high), 9),
        median=vote_quantile(votes, 0.5),
        settled=evidence.protocols[-1].is_settled(votes),
    )


def ratings_table(store: PanelStore, *, real_names: bool = False) -> pd.DataFrame:
    """The standing answers of the included experts, in every round. It can be imported again."""
    experts, hide_names = {e.id: e for e in store.members()}, str if real_names else store.name_hider()
    judgements = sorted(
        (each for each in store.log.standing() if each.expert in experts and any(each.answer)),
        key=lambda each: (experts[each.expert].number, each.round, each.rule),
    )
    rows = [
        (
            experts[each.expert].label(real_name=real_names),
            each.round,
            *RULES[each.rule],
            each.answer.label if each.kind and not each.term else str(each.term or ""),
            term_name(each.term) if each.term else "",
            each.answer.kind.label,
            hide_names(each.comment),
            f"{datetime.fromtimestamp(each.made_us / 1e6, UTC):%Y-%m-%d %H:%M:%S}",
        )
        for each in judgements
    ]
    return pd.DataFrame(rows, columns=_RATING_COLUMNS)


def panel_statistics(store: PanelStore, rule_base: RuleBase, *, real_names: bool = False) -> dict[str, Any]:
    """The contents of `panel.json`, for the live rule base with its evidence. NaN becomes None."""
    evidence: PanelEvidence = rule_base.evidence
    agreement, quantifier = to_plain(evidence.agreement), evidence.quantifier
    experts = [
        {"name": expert.name if real_names else expert.pseudonym, "simulated": bool(expert.is_simulated)}
        | figures
        | {"rules_changed_without": len(figures["rules_changed_without"])}
        for expert, figures in zip(store.members(), agreement["experts"], strict=True)
    ]
    return {
        "rule_base": rule_base.label,
        "quantifier": {"a": quantifier.a, "b": quantifier.b, "name": quantifier.name},
        **{name: agreement[name] for name in ("alpha", "alpha_low", "alpha_high")},
        "rounds": to_plain(evidence.rounds),
        "expert_count": len(experts),
        "rating_count": int(evidence.own_votes.sum()),
        "accepted_proposal_count": int((evidence.votes - evidence.own_votes).sum()),
        "rules": {name: int((rule_base.styles == style).sum()) for style, name in enumerate(STYLE_NAMES)}
        | {"unrated": int(np.isnan(rule_base.values).sum())},
        "rules_spanning_four_steps": agreement["wide_rules"],
        "unsettled_conflicts": len(store.conflicts()),
        "experts": experts,
        "exclusions": to_plain(evidence.exclusions),
        "check": to_plain(evidence.check),
    }
