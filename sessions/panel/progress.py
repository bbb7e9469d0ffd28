"""Who has rated what, and what each round has changed."""

from dataclasses import dataclass, replace

import numpy as np

from roadjury.engine.panel.alpha import ordinal_alpha
from roadjury.engine.panel.owa import Quantifier
from roadjury.engine.panel.panel import flipped_rules
from roadjury.sessions.panel.judgements import Kind
from roadjury.sessions.panel.store import Expert, PanelStore


@dataclass(frozen=True)
class ExpertProgress:
    expert: Expert
    round: int
    answered: int
    asked: int
    accepted_proposals: int
    cannot_judge: int


@dataclass(frozen=True)
class RoundSummary:
    """Of the included experts. An alpha that cannot be measured is NaN."""

    round: int
    rules: int
    experts_done: int
    ratings_changed: int
    classes_changed: int
    alpha_before: float
    """On this round's rules."""
    alpha_after: float
    alpha_all_rules: float


def expert_progress(store: PanelStore) -> list[ExpertProgress]:
    """Answers in each expert's present round; proposals and abstentions over all rounds."""
    experts = store.experts()
    rules = {round_: store.round_rules(round_) for round_ in store.rounds()}
    progress = []
    for expert, kinds in zip(experts, store.log.latest([each.id for each in experts]).kinds, strict=True):
        round_, counts = store.round_for(expert), np.bincount(kinds, minlength=len(Kind)).tolist()
        answered = int(np.count_nonzero(store.log.sheets([expert.id], round_).kinds[0, rules[round_]]))
        accepted, abstained = counts[Kind.ACCEPTED_PROPOSAL], counts[Kind.CANNOT_JUDGE]
        progress.append(ExpertProgress(expert, round_, answered, len(rules[round_]), accepted, abstained))
    return progress


def summarise_rounds(store: PanelStore, quantifier: Quantifier) -> list[RoundSummary]:
    members, summaries = [expert.id for expert in store.members()], []
    before = replace(store.panel(0), quantifier=quantifier)
    for round_ in store.rounds():
        rules, after = store.round_rules(round_), replace(store.panel(round_), quantifier=quantifier)
        summaries.append(
            RoundSummary(
                round_,
                len(rules),
                int(store.log.sheets(members, round_).kinds[:, rules].all(axis=1).sum()),
                int(((before.ratings > 0) & (before.ratings != after.ratings)).sum()),
                len(flipped_rules(before.rule_base, after.rule_base)),
                float(ordinal_alpha(before.votes[rules])),
                float(ordinal_alpha(after.votes[rules])),
                float(ordinal_alpha(after.votes)),
            )
        )
        before = after
    return summaries
