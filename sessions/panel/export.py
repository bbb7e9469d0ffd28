"""A panel's rules, ratings and statistics as tables and JSON. Experts have pseudonyms unless asked."""

from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import Any

import numpy as np

from roadjury.engine.fuzzy.rules import INPUTS, RULES, RuleBase
from roadjury.engine.fuzzy.styles import STYLE_NAMES, style_names
from roadjury.engine.panel.agenda import draw_up_agenda
from roadjury.engine.panel.agreement import measure_agreement, spans
from roadjury.engine.panel.owa import Quantifier
from roadjury.engine.panel.panel import Panel
from roadjury.engine.panel.scale import TERMS, term_name
from roadjury.sessions.panel.progress import summarise_rounds
from roadjury.sessions.panel.store import PanelStore


def rules_table(rule_base: RuleBase, panel: Panel | None = None) -> dict[str, Any]:
    """With the votes behind each value, if the rule base is `panel`'s."""
    table: dict[str, Any] = {name: [terms[at] for terms in RULES] for at, name in enumerate(INPUTS)}
    table |= {"value": rule_base.values.round(9), "style": style_names(rule_base.styles)}
    if panel:
        agenda = draw_up_agenda(panel)
        table |= {
            "experts": panel.votes.sum(axis=1),
            "span_steps": spans(panel.votes),
            "spread_steps": agenda.spread_steps.round(3),
            "boundary_steps": agenda.boundary_steps.round(3),
            "priority": agenda.priority.round(3),
        }
        table |= {f"votes_{term}": panel.votes[:, term - 1] for term in TERMS}
    return table | {"rule_base": [rule_base.label] * len(RULES)}


def ratings_table(store: PanelStore, *, real_names: bool = False) -> dict[str, Any]:
    """The standing answers of the included experts, in every round. It can be imported again."""
    experts = {expert.id: expert for expert in store.members()}
    rows = sorted(
        (each for each in store.log.standing() if each.expert in experts and any(each.answer)),
        key=lambda each: (experts[each.expert].number, each.round, each.rule),
    )
    return {
        "expert": [experts[r.expert].name if real_names else experts[r.expert].pseudonym for r in rows],
        "round": [row.round for row in rows],
        **{name: [RULES[row.rule][at] for row in rows] for at, name in enumerate(INPUTS)},
        "rating": [row.answer.label if row.kind and not row.term else str(row.term or "") for row in rows],
        "rating_in_words": [term_name(row.term) if row.term else "" for row in rows],
        "kind": [row.answer.kind.label for row in rows],
        "comment": [row.comment for row in rows],
        "time_utc": [f"{datetime.fromtimestamp(row.made_us / 1e6, UTC):%Y-%m-%d %H:%M:%S}" for row in rows],
    }


def panel_statistics(
    store: PanelStore, quantifier: Quantifier, *, real_names: bool = False
) -> dict[str, Any]:
    """Ready for JSON: what cannot be measured is None."""
    panel = replace(store.panel(), quantifier=quantifier)
    agreement, styles = measure_agreement(panel), panel.rule_base.styles
    return {
        "rule_base": panel.rule_base.label,
        "quantifier": {"a": quantifier.a, "b": quantifier.b, "name": quantifier.name},
        "alpha": _figure(agreement.alpha),
        "alpha_low": _figure(agreement.alpha_low),
        "alpha_high": _figure(agreement.alpha_high),
        "rounds": [
            {name: _figure(value) for name, value in asdict(summary).items()}
            for summary in summarise_rounds(store, quantifier)
        ],
        "expert_count": len(panel),
        "rating_count": int(panel.votes.sum()),
        "rules": {name: int((styles == style).sum()) for style, name in enumerate(STYLE_NAMES)}
        | {"unrated": int(np.isnan(panel.rule_base.values).sum())},
        "rules_spanning_four_steps": agreement.wide_rules,
        "unsettled_conflicts": len(store.conflicts()),
        "experts": [
            {
                "name": name,
                "rated": figures.rated,
                "mean_rating": _figure(figures.mean_rating),
                "severity": _figure(figures.severity),
                "reversals": figures.reversals,
                "alpha_without": _figure(figures.alpha_without),
                "rules_changed_without": len(figures.rules_changed_without),
            }
            for name, figures in zip(
                panel.names if real_names else panel.pseudonyms, agreement.experts, strict=True
            )
        ],
    }


def _figure(value: float) -> float | None:
    return None if np.isnan(value) else round(value, 9)
