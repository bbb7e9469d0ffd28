"""Who has rated what, and what each round has changed."""

from dataclasses import dataclass

import numpy as np

from roadjury.engine.panel.alpha import ordinal_alpha
from roadjury.engine.panel.evidence import RoundSummary
from roadjury.engine.panel.panel import flipped_rules
from roadjury.sessions.panel.judgements import Kind
from roadjury.sessions.panel.roster import Expert
from roadjury.sessions.panel.store import PanelStore


@dataclass(frozen=True)
class ExpertProgress:
    expert: Expert
    round: int
    answered: int
    asked: int
    accepted_proposals: int
    cannot_judge: int


def expert_progress(store: PanelStore) -> list[ExpertProgress]:
    """Each expert's answers in their present round, and their proposals and abstentions in all."""
    experts = store.experts()
    rules = {round_: store.round_rules(round_) for round_ in store.rounds()}
    progress = []
    for expert, kinds in zip(experts, store.log.latest([each.id for each in experts]).kinds, strict=True):
        round_, counts = store.round_for(expert), np.bincount(kinds, minlength=len(Kind)).tolist()
        answered = int(np.count_nonzero(store.log.sheets([expert.id], round_).kinds[0, rules[round_]]))
        accepted, abstained = counts[Kind.ACCEPTED_PROPOSAL], counts[Kind.CANNOT_JUDGE]
        progress.append(ExpertProgress(expert, round_, answered, len(rules[round_]), accepted, abstained))
    return progress


def summarise_rounds(store: PanelStore) -> list[RoundSummary]:
    """Each round's response and effect, among the members."""
    members, protocol, summaries = store.members(), store.protocols()[-1], []
    invited_rounds = np.array([expert.invited_round for expert in members])
    before = store.panel(0, members)
    for round_ in store.rounds():
        rules, after = store.round_rules(round_), store.panel(round_, members)
        answered = store.log.sheets([expert.id for expert in members], round_).kinds[:, rules] > 0
        summaries.append(
            RoundSummary(
                round_,
                len(rules),
                int((answered.any(axis=1) | (invited_rounds >= round_)).sum()),
                int(answered.any(axis=1).sum()),
                int(answered.all(axis=1).sum()),
                int(((before.ratings > 0) & (before.ratings != after.ratings)).sum()),
                len(flipped_rules(before.rule_base, after.rule_base)),
                float(ordinal_alpha(before.own_votes[rules])),
                float(ordinal_alpha(after.own_votes[rules])),
                float(ordinal_alpha(after.own_votes)),
                int(protocol.is_settled(after.own_votes).sum()),
            )
        )
        before = after
    return summaries
